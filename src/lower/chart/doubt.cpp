// Adds to a system a flag that every firing sets where a free choice may decide what it does.
#include "lower/chart/doubt.hpp"

#include <algorithm>

#include "lower/chart/free_choices.hpp"
#include "lower/chart/hidden.hpp"
#include "system/enabledness.hpp"
#include "term/influence.hpp"
#include "term/walk.hpp"

namespace fsmcheck::chart {

DoubtingSystem::DoubtingSystem(const model::Model& model, const System& system, const Goal& goal)
    : system_(system), goal_(goal) {
  Terms& terms = *system.terms;
  const Term yes = terms.boolean(true);
  const std::vector<bool> relevant = relevantVariables(system, termsOf(goal));
  bool startsInDoubt = false;
  for (const model::FreeChoice& choice : model.freeChoices) {
    if (choice.inGuard || choice.term.is(Role::Input)) {
      free_.insert(choice.term);
    } else {
      startsInDoubt = startsInDoubt || relevant[choice.term.index()];
    }
  }
  paused_ = addHiddenFlag(system_, "paused", false);
  doubted_ = addHiddenFlag(system_, "doubted", startsInDoubt);
  for (Action& action : system_.actions) {
    const Term when = leans(action, relevant) || isOpen(system.unsettled);
    if (when.isFalse()) continue;
    addToEveryFiring(action, yes, addEffect(system_, {{}, {{doubted_.index(), yes, when}}}), system_);
  }

  Effect pause = chooseAfresh(model, system);
  pause.assignments.push_back({paused_.index(), yes, yes});
  pause.assignments.push_back({doubted_.index(), !yes, yes});
  const Move move{kNone, kNone, !paused_, addEffect(system_, std::move(pause)), kNone};
  system_.actions.push_back({kNone, {}, {{kNone, kNone, false, {move}}}, false});

  const Term isPause = terms.leaf(Role::After, paused_.index()) && !paused_;
  for (uint32_t i = 0; i < goal_.latches.size(); ++i) {
    goal_.latches[i].next = ite(isPause, terms.leaf(Role::Latch, i), goal_.latches[i].next);
  }
  goal_.faults = false;
}

Goal DoubtingSystem::surelyReached() const {
  Goal goal = goal_;
  auto& [state, step] = std::get<ReachGoal>(goal.what);
  const Term isSure = !paused_ && !doubted_ && !isOpen(system_.unsettled);
  state = mustHold(state) && isSure;
  step = mustHold(step) && afterStep(isSure);
  return goal;
}

Goal DoubtingSystem::surelyStranded() const {
  Goal goal = goal_;
  auto& [premise, target, orTimePasses] = std::get<StrandedGoal>(goal.what);
  premise = mustHold(premise) && !paused_ && !doubted_ && !isOpen(system_.unsettled);
  target = mayHold(target);
  return goal;
}

Goal DoubtingSystem::perhapsStranded() const {
  Goal goal = goal_;
  auto& [premise, target, orTimePasses] = std::get<StrandedGoal>(goal.what);
  premise = mayHold(premise) && paused_ && !doubted_;
  target = mustHold(target) && !doubted_ && !isOpen(system_.unsettled);
  if (goal.bound) ++*goal.bound;
  return goal;
}

Term DoubtingSystem::mustHold(Term condition) const {
  struct Bounds {
    Term must;
    Term may;
  };
  Terms& terms = condition.store();
  TermMap<Bounds> open;  // For the subterms that read a free choice.
  const auto boundsOf = [&](Term term) { return open.contains(term) ? open.at(term) : Bounds{term, term}; };
  for (const Term term : subterms({&condition, 1})) {
    const auto operands = term.operands();
    const auto isListed = [&](Term operand) { return open.contains(operand); };
    if (!free_.contains(term) && std::none_of(operands.begin(), operands.end(), isListed)) continue;
    Bounds bounds{terms.boolean(false), terms.boolean(true)};
    if (term.op() == Op::Not) {
      bounds = {!boundsOf(term[0]).may, !boundsOf(term[0]).must};
    } else if (term.op() == Op::And || term.op() == Op::Or) {
      std::vector<Term> musts;
      std::vector<Term> mays;
      for (const Term operand : operands) {
        musts.push_back(boundsOf(operand).must);
        mays.push_back(boundsOf(operand).may);
      }
      bounds = {terms.make(term.op(), musts), terms.make(term.op(), mays)};
    }
    open[term] = bounds;
  }
  return boundsOf(condition).must;
}

/// Whether a free choice may decide which moves the action has, or a value that matters.
Term DoubtingSystem::leans(const Action& action, const std::vector<bool>& relevant) const {
  const auto isFree = [&](Term leaf) { return free_.contains(leaf); };
  const auto isKnown = [&](Term leaf) {
    return !isFree(leaf) && !leaf.isClock() && (leaf.is(Role::State) || std::ranges::count(action.arguments, leaf) > 0);
  };
  std::vector<Term> cases;
  for (const Part& part : action.parts) {
    for (const Move& move : part.moves) {
      std::vector<Term> results;
      for (const auto& [variable, value, when] : system_.effects[move.effect].assignments) {
        if (relevant[variable]) results.push_back(ite(when, value, system_.variables[variable].term));
      }
      const Term assignsFree = mayInfluence(*system_.terms, results, isFree, isKnown);
      const Term open = mayHold(move.guard) && (assignsFree || !mustHold(move.guard));
      cases.push_back(move.source == kNone ? open : open && equal(system_.variables[part.control].term, move.source));
    }
  }
  return system_.terms->any(cases);
}

}  // namespace fsmcheck::chart
