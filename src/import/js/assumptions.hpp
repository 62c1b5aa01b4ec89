// What any chart with JavaScript data takes on trust.
#pragma once

#include <vector>

#include "import/js/data.hpp"

namespace fsmcheck::js {

using syntax::Assumption;

/// That the declared types which the machine relies on are true, and that rounding is as it is modelled.
std::vector<Assumption> assumptionsOf(const syntax::Machine& machine, const Data& data);

}  // namespace fsmcheck::js
