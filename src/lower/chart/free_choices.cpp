// An unknown in an action is one more choice of its effect. An unknown in a guard is a variable: every firing clears
// them all, and an internal firing then picks a value for each whose transition has an active source. So no other
// lowering knows of them, and the ones that cannot matter split no states.
#include "lower/chart/free_choices.hpp"

#include <algorithm>
#include <map>

#include <absl/container/flat_hash_set.h>

#include "lower/chart/hidden.hpp"
#include "model/atoms.hpp"
#include "system/enabledness.hpp"
#include "system/firing.hpp"

namespace fsmcheck::chart {
namespace {

void declareChoices(const model::Model& model, System& system) {
  absl::flat_hash_set<Term> inputs;
  for (const model::FreeChoice& choice : model.freeChoices) {
    if (choice.term.is(Role::Input)) inputs.insert(choice.term);
  }
  if (inputs.empty()) return;
  for (Effect& effect : system.effects) {
    for (const Term input : leaves(termsOf(effect), Role::Input)) {
      if (inputs.contains(input)) effect.choices.push_back(input);
    }
  }
}

Part partOfOneMove(Term guard, uint32_t effect, bool listens) {
  return {kNone, kNone, listens, {{kNone, kNone, guard, effect, kNone}}};
}

}  // namespace

std::map<uint32_t, Term> whereConsulted(const model::Model& model) {
  std::map<uint32_t, Term> consulted;
  for (const model::FreeChoice& choice : model.freeChoices) {
    if (choice.inGuard) consulted[choice.term.index()] = model.terms->boolean(false);
  }
  if (consulted.empty()) return consulted;
  for (const model::Transition& transition : model.transitions) {
    const model::Checked& guard = model.behaviours[transition.behaviour].guard;
    std::vector<Term> roots = {guard.term};
    for (const Hazard& hazard : guard.hazards) roots.push_back(hazard.when);
    for (const Term leaf : leaves(roots, Role::State)) {
      const auto found = consulted.find(leaf.index());
      if (found == consulted.end()) continue;
      Term live = !model::isTerminal(model, transition.machine);
      if (transition.source != model::Transition::kEverySource) {
        live = live && model::isIn(model, transition.machine, transition.source);
      }
      found->second = found->second || live;
    }
  }
  return consulted;
}

Effect chooseAfresh(const model::Model& model, const System& system) {
  const Term yes = system.terms->boolean(true);
  Effect effect;
  for (const model::FreeChoice& choice : model.freeChoices) {
    if (choice.inGuard) effect.assignments.push_back({choice.term.index(), !yes, yes});
  }
  // The flag that says so is the last variable to be added.
  if (!effect.assignments.empty()) effect.assignments.push_back({system.variables.back().term.index(), yes, yes});
  return effect;
}

void addFreeChoices(const model::Model& model, System& system) {
  declareChoices(model, system);
  const std::map<uint32_t, Term> consulted = whereConsulted(model);
  if (consulted.empty()) return;
  const Term yes = system.terms->boolean(true);
  const Term stale = addHiddenFlag(system, "stale", true);

  const uint32_t clear = addEffect(system, chooseAfresh(model, system));
  for (Action& action : system.actions) addToEveryFiring(action, action.internal ? !stale : yes, clear, system);

  Action choose;
  choose.internal = true;
  choose.parts.push_back(partOfOneMove(stale, addEffect(system, {{}, {{stale.index(), !yes, yes}}}), false));
  for (const auto& [slot, when] : consulted) {
    const Term choice = addBoolChoice(system);
    choose.parts.push_back(partOfOneMove(when, addEffect(system, {{choice}, {{slot, choice, yes}}}), true));
  }
  system.actions.push_back(std::move(choose));
  system.unsettled = system.unsettled || stale;
  const bool isBounded = system.settlesWithin < System::kMaxSettling / 2;
  system.settlesWithin = isBounded ? 2 * system.settlesWithin + 1 : kNone;
}

}  // namespace fsmcheck::chart
