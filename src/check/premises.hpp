// The premises of a check, each with what it takes for a run to meet it.
#pragma once

#include <vector>

#include "model/formula.hpp"

namespace fsmcheck {

struct WrittenPremise {
  Place place;
  model::Formula met;  // Holds at the start of a run that meets it, together with the premises that it stands under.
  bool isNested = false;
};

/// Every `p` of a `p implies q` that the formula asserts, outermost first. The cases of a quantifier share one, which a
/// run meets by meeting any of them. An implication that is denied, or is an operand of `iff`, asserts nothing.
std::vector<WrittenPremise> premisesOf(const model::Formula& formula);

}  // namespace fsmcheck
