// Where a leaf's value can make a difference to some terms.
#pragma once

#include <span>

#include <absl/functional/function_ref.h>

#include "term/term.hpp"

namespace fsmcheck {

/// A condition on the known leaves, which `leaf` is not among. Where it is false, each root has the same value for
/// every value of `leaf`, whatever the other leaves are.
Term mayInfluence(Term leaf, std::span<const Term> roots, absl::FunctionRef<bool(Term)> isKnown);

}  // namespace fsmcheck
