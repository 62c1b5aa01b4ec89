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

/// Every term that an effect reads.
inline std::vector<Term> termsOf(const Effect& effect) {
  std::vector<Term> terms = effect.choices;
  for (const Assignment& each : effect.assignments) terms.insert(terms.end(), {each.value, each.when});
  for (const Hazard& each : effect.hazards) {
    terms.push_back(each.when);
    if (!each.value.isNull()) terms.push_back(each.value);
  }
  for (const Mark& each : effect.outputs) terms.push_back(each.when);
  for (const Mark& each : effect.transitions) terms.push_back(each.when);
  return terms;
}

}  // namespace fsmcheck::chart
