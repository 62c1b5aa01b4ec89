// Variables, inputs and effects of the system that the spec does not declare.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "system/system.hpp"

namespace fsmcheck::chart {

/// It starts at 0.
inline Term addHiddenNumber(System& system, std::string name, int64_t most) {
  const Term term = system.terms->leaf(Role::State, system.variables.size(), Sort::Int, {Number(0), Number(most)});
  system.variables.push_back({std::move(name), term, {Number(0)}});
  return term;
}

inline Term addHiddenFlag(System& system, std::string name, bool initial) {
  const Term term = system.terms->leaf(Role::State, system.variables.size());
  system.variables.push_back({std::move(name), term, {Number(initial ? 1 : 0)}});
  return term;
}

inline Term addBoolChoice(System& system) { return system.terms->leaf(Role::Input, system.inputCount++); }

inline uint32_t addEffect(System& system, Effect effect) {
  system.effects.push_back(std::move(effect));
  return system.effects.size() - 1;
}

}  // namespace fsmcheck::chart
