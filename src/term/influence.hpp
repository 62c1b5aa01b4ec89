// Where the values of some leaves can make a difference to some terms.
#pragma once

#include <span>

#include <absl/functional/function_ref.h>

#include "term/term.hpp"

namespace fsmcheck {

/// A condition on the known leaves, of which none `varies`. Where it is false, the leaves that do vary make no
/// difference to any root, whatever the rest are.
Term mayInfluence(Terms& store, std::span<const Term> roots, absl::FunctionRef<bool(Term)> varies,
                  absl::FunctionRef<bool(Term)> isKnown);

}  // namespace fsmcheck
