// The sides of `equiv` queries within one spec. Two sides are never composed, in their own query or in any other.
#pragma once

#include <span>
#include <vector>

#include "syntax/tree.hpp"

namespace fsmcheck {

/// The machines that stay out of the spec's other queries, each named where a query makes it so. They are the right
/// side of each comparison whose two sides would otherwise meet.
std::vector<syntax::Name> referenceMachines(const syntax::File& file);

/// `file`, which has been checked whole, without these machines and the fairness that speaks of them.
syntax::File withoutMachines(syntax::File file, std::span<const syntax::Name> machines);

}  // namespace fsmcheck
