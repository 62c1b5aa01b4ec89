// Which of SCXML's elements and attributes are read.
#pragma once

#include "base/diagnostics.hpp"
#include "import/scxml/document.hpp"

namespace fsmcheck::scxml {

/// Throws an InputError that lists every element which is out of place or lacks what it needs. An attribute that SCXML
/// does not have is a finding.
void checkVocabulary(const Document& document, Diagnostics& diagnostics);

}  // namespace fsmcheck::scxml
