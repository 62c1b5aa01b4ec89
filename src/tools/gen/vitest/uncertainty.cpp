#include "tools/gen/vitest/uncertainty.hpp"

#include <algorithm>

#include "model/chart.hpp"
#include "system/firing.hpp"
#include "term/walk.hpp"

namespace fsmcheck::gen {

Uncertainty::Uncertainty(const model::Model& model, const model::Machine& machine)
    : model_(model),
      machine_(machine),
      inputs_(model.inputCount),
      slots_(model.slots.size()),
      isBookkeeping_(model.slots.size()),
      behaviours_(model.behaviours.size()),
      entries_(machine.states.size()),
      exits_(machine.states.size()) {
  for (const model::FreeChoice& choice : model.freeChoices) {
    if (choice.term.is(Role::Input)) inputs_[choice.term.index()] = true;
    if (choice.inGuard) slots_[choice.term.index()] = true;
  }
  for (const model::Variable& variable : model.variables) isBookkeeping_[variable.firstSlot] = variable.added;
  do {
    hasSpread_ = false;
    for (size_t index = 0; index < model.behaviours.size(); ++index)
      behaviours_[index] = spread(model.behaviours[index].action, false);
    for (size_t state = 0; machine.chart && state < machine.states.size(); ++state) {
      const model::Chart::Node& node = machine.chart->nodes[state];
      const bool byDefault = spread(node.initialAction, false);
      entries_[state] = spread(node.entry, false) || byDefault;
      exits_[state] = spread(node.exit, false);
    }
  } while (hasSpread_);
}

bool Uncertainty::reads(Term term, bool withBookkeeping) const {
  if (term.isNull()) return false;
  const std::vector<Term> all = subterms({&term, 1});
  return std::any_of(all.begin(), all.end(), [&](Term leaf) {
    if (leaf.is(Role::Input)) return static_cast<bool>(inputs_[leaf.index()]);
    return leaf.is(Role::State) && slots_[leaf.index()] && (withBookkeeping || !isBookkeeping_[leaf.index()]);
  });
}

bool Uncertainty::spread(const std::vector<model::Statement>& block, bool isConditional) {
  using Kind = model::Statement::Kind;
  bool raises = false;
  for (const model::Statement& statement : block) {
    const bool depends = isConditional || statement.kind == Kind::Choose || reads(statement.value.term);
    if (statement.kind == Kind::If) {
      for (const auto* branch : {&statement.body, &statement.otherwise}) raises |= spread(*branch, depends);
    } else if (statement.kind == Kind::Raise) {
      raises |= depends;
    } else if (statement.kind != Kind::Output && depends) {
      const uint32_t slot = model_.variables[statement.index].firstSlot;
      hasSpread_ |= !slots_[slot];
      slots_[slot] = true;
    }
  }
  return raises;
}

bool Uncertainty::ofGuard(const model::Transition& transition) const {
  return reads(model_.behaviours[transition.behaviour].guard.term, false);
}

bool Uncertainty::ofRaising(const Step& step, const State& before) const {
  const auto raises = [&](uint32_t transition) { return behaviours_[model_.transitions[transition].behaviour]; };
  if (std::any_of(step.transitions.begin(), step.transitions.end(), raises)) return true;
  for (uint32_t state = 0; machine_.chart && state < machine_.states.size(); ++state) {
    if (!entries_[state] && !exits_[state]) continue;
    const bool isEntered = std::count(step.entries.begin(), step.entries.end(), machine_.chart->firstEntry + state) > 0;
    const Term isActive = model::isActive(model_, machine_, state);
    const bool wasActive = evaluate(isActive, before, {}).isTrue(),
               staysActive = evaluate(isActive, step.after, {}).isTrue();
    const bool isExited = isEntered ? wasActive || !staysActive : wasActive && !staysActive;
    if ((entries_[state] && isEntered) || (exits_[state] && isExited)) return true;
  }
  return false;
}

}  // namespace fsmcheck::gen
