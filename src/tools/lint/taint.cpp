#include "tools/lint/taint.hpp"

#include <algorithm>

#include "system/firing.hpp"
#include "system/timing.hpp"
#include "term/walk.hpp"

namespace fsmcheck {

Taint::Taint(const LoadedSpec& spec, const Execution& execution)
    : system_(spec.system), execution_(execution), tainted_(spec.system.variables.size()) {
  for (const model::FreeChoice& choice : spec.model.freeChoices) {
    if (choice.inGuard || choice.term.is(Role::Input)) {
      free_.insert(choice.term);
    } else {
      tainted_[choice.term.index()] = true;
    }
  }
  follow(execution.unsettledStart, execution.settling);
  for (size_t i = 0; i < execution.steps.size() && !steered_; ++i) {
    taintedBefore_ = tainted_;
    if (!execution.steps[i].isPause())
      follow(advanced(system_, execution.state(i), execution.steps[i].wait()), execution.steps[i].firings);
  }
}

bool Taint::decides(const Goal& goal) const {
  if (steered_ || execution_.faults()) return steered_;
  const size_t last = execution_.steps.size();
  // With time, Enabled stays in a goal, and hides the guards that it reads.
  const auto atEnd = [&](Term term) {
    return term.mentionsEnabled() || isOpen(term, execution_.state(last), nullptr, tainted_);
  };
  if (const auto* stranded = std::get_if<StrandedGoal>(&goal.what)) return atEnd(stranded->premise);
  const auto* reach = std::get_if<ReachGoal>(&goal.what);
  return reach &&
         (atEnd(reach->state) || (last > 0 && isOpen(reach->step, execution_.state(last - 1),
                                                     &execution_.steps.back().firings.front(), taintedBefore_)));
}

bool Taint::lingers(const Goal& goal) const {
  const std::vector<bool> relevant = relevantVariables(system_, termsOf(goal));
  for (size_t i = 0; i < relevant.size(); ++i) {
    if (relevant[i] && tainted_[i]) return true;
  }
  return false;
}

void Taint::follow(const State& from, const std::vector<Firing>& firings) {
  Step step{.after = from};
  for (const Firing& firing : firings) {
    const std::vector<Part>& parts = system_.actions[firing.action].parts;
    std::vector<bool> after = tainted_;
    for (size_t i = 0; i < parts.size(); ++i) {
      if (parts[i].machine != kNone) follow(parts[i], firing.moves[i], step.after, firing, after);
    }
    tainted_ = std::move(after);
    fire(system_, firing, step);
  }
  if (!step.fault && !firings.empty()) steered_ |= isOpen(system_.unsettled, step.after, nullptr, tainted_);
}

void Taint::follow(const Part& part, uint32_t picked, const State& state, const Firing& firing,
                   std::vector<bool>& after) {
  const auto open = [&](Term term) { return isOpen(term, state, &firing, tainted_); };
  steered_ |= part.control != kNone && tainted_[part.control];
  if (picked == kNone) {
    steered_ |= std::any_of(part.moves.begin(), part.moves.end(), [&](const Move& move) {
      return (move.source == kNone || state[part.control] == move.source) && open(move.guard);
    });
    return;
  }
  const Effect& effect = system_.effects[part.moves[picked].effect];
  steered_ |= open(part.moves[picked].guard);
  for (const Hazard& hazard : effect.hazards) steered_ |= open(hazard.when);
  for (const Mark& mark : effect.transitions) steered_ |= open(mark.when);
  for (const auto& [variable, value, when] : effect.assignments)
    after[variable] = open(ite(when, value, system_.variables[variable].term));
}

/// Whether a free choice or a tainted variable is left in the term once every other value is filled in.
bool Taint::isOpen(Term term, const State& state, const Firing* firing, const std::vector<bool>& tainted) const {
  const auto isFree = [&](Term leaf) {
    return free_.contains(leaf) || (leaf.is(Role::State) && tainted[leaf.index()]);
  };
  const auto fill = [&](Term leaf) {
    if (isFree(leaf) || !(leaf.is(Role::State) || (firing && leaf.is(Role::Input)))) return Term();
    return system_.terms->constant(leaf.sort(), leaf.is(Role::State) ? state[leaf.index()] : firing->valueOf(leaf));
  };
  TermMap<Term> done;
  const Term rest = rewrite(term, *system_.terms, fill, done);
  const std::vector<Term> parts = subterms({&rest, 1});
  return std::any_of(parts.begin(), parts.end(), isFree);
}

}  // namespace fsmcheck
