// Which of SCXML's elements and attributes are read.
#pragma once

#include "base/diagnostics.hpp"
#include "import/scxml/document.hpp"

namespace fsmcheck::scxml {

/// Throws an InputError at what cannot be translated, and warns of attributes that SCXML does not have.
void checkVocabulary(const Document& document, Diagnostics& diagnostics);

}  // namespace fsmcheck::scxml
