// Solvers take no Select.
#pragma once

#include "term/walk.hpp"

namespace fsmcheck {

/// The term with each Select as a chain of conditions. `done` carries results from call to call.
Term withoutSelects(Term term, TermMap<Term>& done);

}  // namespace fsmcheck
