#include "system/footprint.hpp"

#include <algorithm>

#include "term/walk.hpp"

namespace fsmcheck {

Footprint footprintOf(const System& system, const Part& part, const Move& move) {
  const Effect& effect = system.effects[move.effect];
  std::vector<Term> terms = termsOf(effect);
  terms.push_back(move.guard);
  if (move.source != kNone) terms.push_back(system.variables[part.control].term);
  Footprint footprint;
  for (const Term leaf : leaves(terms, Role::State)) footprint.reads.push_back(leaf.index());
  const auto write = [&](uint32_t variable, bool surely) {
    footprint.writes.push_back(variable);
    if (surely) footprint.overwrites.push_back(variable);
  };
  for (const Assignment& assignment : effect.assignments) write(assignment.variable, assignment.when.isTrue());
  if (move.target != kNone) write(part.control, true);
  std::sort(footprint.writes.begin(), footprint.writes.end());
  std::sort(footprint.overwrites.begin(), footprint.overwrites.end());
  return footprint;
}

}  // namespace fsmcheck
