#include "system/preimage.hpp"

#include "base/budget.hpp"
#include "system/enabledness.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck {
namespace {

Term before(const System& system, const Firing& firing, Term after) {
  Terms& store = *system.terms;
  const Transformer transformer = transformerOf(system, firing);
  const Term condition = transformer.enabled && !transformer.faults && substitute(after, transformer.values);
  const std::vector<Term> inputs = leaves(condition, Role::Input);
  try {
    return exists(inputs, condition);
  } catch (const Undecided&) {
    TermMap<Term> own;
    for (const Term input : inputs) own[input] = store.constant(input.sort(), firing.valueOf(input));
    return substitute(condition, own);
  }
}

}  // namespace

Transformer transformerOf(const System& system, const Firing& firing) {
  Terms& store = *system.terms;
  const Action& action = system.actions[firing.action];
  std::vector<Term> needs = {action.internal ? system.unsettled : !system.unsettled};
  std::vector<Term> faults;
  TermMap<Term> values;
  TermMap<Term> assigned;
  for (size_t i = 0; i < action.parts.size(); ++i) {
    const Part& part = action.parts[i];
    if (firing.moves[i] == kNone) {
      needs.push_back(!hasMove(system, part));
      continue;
    }
    const Move& move = part.moves[firing.moves[i]];
    needs.push_back(move.guard);
    if (move.source != kNone) needs.push_back(equal(system.variables[part.control].term, move.source));
    if (move.target != kNone) values[system.variables[part.control].term] = store.integer(move.target);
    for (const Hazard& hazard : system.effects[move.effect].hazards) faults.push_back(hazard.when);
    for (const auto& [variable, value, when] : system.effects[move.effect].assignments) {
      const Term leaf = system.variables[variable].term;
      Term& already = assigned.try_emplace(leaf, store.boolean(false)).first->second;
      faults.push_back(already && when);
      already = already || when;
      Term& next = values.try_emplace(leaf, leaf).first->second;
      next = ite(when, value, next);
    }
  }
  return {store.all(needs), store.any(faults), std::move(values)};
}

Term preimage(const System& system, const Step& step, Term after) {
  // From another state the same firings may leave more to settle, and then the step does not end with them.
  Term condition = after && !system.unsettled;
  for (auto firing = step.firings.rbegin(); firing != step.firings.rend(); ++firing) {
    condition = before(system, *firing, condition);
  }
  return condition;
}

}  // namespace fsmcheck
