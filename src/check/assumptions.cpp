// A term leans on the free choices that are left in it once every other value is filled in.
#include "check/assumptions.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "system/enabledness.hpp"
#include "system/firing.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

class Assumptions {
 public:
  explicit Assumptions(const LoadedSpec& spec) : system_(spec.system) {
    for (const model::FreeChoice& choice : spec.model.freeChoices) {
      if (choice.inGuard || choice.term.is(Role::Input)) choices_[choice.term] = &choice;
    }
  }

  void ofTerm(Term term, const State& state, const Firing* firing, std::vector<Diagnostic>& into) const {
    const auto valueOf = [&](Term leaf) { return leaf.is(Role::State) ? state[leaf.index()] : firing->valueOf(leaf); };
    const auto fill = [&](Term leaf) {
      const bool isKnown = leaf.is(Role::State) || (firing && leaf.is(Role::Input));
      return isKnown && !choices_.contains(leaf) ? system_.terms->constant(leaf.sort(), valueOf(leaf)) : Term();
    };
    TermMap<Term> done;
    const Term rest = rewrite(term, *system_.terms, fill, done);
    for (const Term leaf : subterms({&rest, 1})) {
      if (const auto choice = choices_.find(leaf); choice != choices_.end()) add(*choice->second, valueOf(leaf), into);
    }
  }

  void ofFirings(const State& from, const std::vector<Firing>& firings, std::vector<Diagnostic>& into) const {
    Step step{.after = from};
    for (const Firing& firing : firings) {
      const std::vector<Part>& parts = system_.actions[firing.action].parts;
      for (size_t i = 0; i < parts.size(); ++i) {
        if (parts[i].machine == kNone) continue;
        for (const Term term : deciding(parts[i], firing.moves[i], step.after)) ofTerm(term, step.after, &firing, into);
      }
      fire(system_, firing, step);
    }
    if (!step.fault && !firings.empty()) ofTerm(system_.unsettled, step.after, nullptr, into);
  }

  static void add(const model::FreeChoice& choice, const Number& value, std::vector<Diagnostic>& into) {
    const bool isBool = choice.term.sort() == Sort::Bool;
    const char* outcome = !isBool ? "gives the value shown" : value.isTrue() ? "is true" : "is false";
    Diagnostic note = diagnose(Diagnostic::Severity::Note, choice.place, fmt::format("'{}' {}", choice.text, outcome));
    const auto isSame = [&](const Diagnostic& other) {
      return other.message == note.message && other.location.line == note.location.line;
    };
    if (std::none_of(into.begin(), into.end(), isSame)) into.push_back(std::move(note));
  }

 private:
  /// What made the part pick this move, or none, and what the move does.
  std::vector<Term> deciding(const Part& part, uint32_t picked, const State& state) const {
    std::vector<Term> terms;
    if (picked == kNone) {
      for (const Move& move : part.moves) {
        if (move.source == kNone || state[part.control] == move.source) terms.push_back(move.guard);
      }
      return terms;
    }
    const Effect& effect = system_.effects[part.moves[picked].effect];
    terms.push_back(part.moves[picked].guard);
    for (const auto& [variable, value, when] : effect.assignments) {
      terms.push_back(ite(when, value, system_.variables[variable].term));
    }
    for (const Hazard& hazard : effect.hazards) terms.push_back(hazard.when);
    for (const Mark& mark : effect.outputs) terms.push_back(mark.when);
    for (const Mark& mark : effect.transitions) terms.push_back(mark.when);
    return terms;
  }

  const System& system_;
  TermMap<const model::FreeChoice*> choices_;
};

}  // namespace

void addAssumptions(const LoadedSpec& spec, const Execution& execution, Trace& trace) {
  if (spec.model.freeChoices.empty()) return;
  const Assumptions assumptions(spec);
  assumptions.ofFirings(execution.unsettledStart, execution.settling, trace.assumptions);
  for (size_t i = 0; i < execution.steps.size(); ++i) {
    assumptions.ofFirings(execution.state(i), execution.steps[i].firings, trace.steps[i].assumptions);
  }
}

void addAssumptions(const LoadedSpec& spec, const Execution& execution, const Goal& goal, Trace& trace) {
  if (spec.model.freeChoices.empty()) return;
  const std::vector<bool> relevant = relevantVariables(spec.system, termsOf(goal));
  for (const model::FreeChoice& choice : spec.model.freeChoices) {
    if (choice.inGuard || !choice.term.is(Role::State) || !relevant[choice.term.index()]) continue;
    Assumptions::add(choice, execution.unsettledStart[choice.term.index()], trace.assumptions);
  }
  if (execution.faults()) return;

  const Assumptions assumptions(spec);
  const size_t last = execution.steps.size();
  const auto at = [&](size_t position, Term term) {
    assumptions.ofTerm(term, execution.state(position), nullptr,
                       position == 0 ? trace.assumptions : trace.steps[position - 1].assumptions);
  };
  for (size_t position = 0; position < last; ++position) {
    for (const Latch& latch : goal.latches) at(position, latch.next);
  }
  if (const auto* reach = std::get_if<ReachGoal>(&goal.what)) {
    at(last, reach->state);
    if (last > 0) at(last - 1, reach->step);
  } else if (const auto* whole = std::get_if<TraceGoal>(&goal.what)) {
    for (const Promise& promise : whole->promises) {
      for (size_t position = 0; position < last; ++position) at(position, promise.step);
      if (!execution.loop) at(last, promise.last);
    }
    // A run that is shorter than its bound ends.
    const bool endsEarly = whole->exactLength && goal.bound != last;
    if (!execution.loop) at(last, endsEarly ? Enabledness(spec.system).ended() : whole->finish);
    for (size_t position = execution.loop.value_or(last); position < last; ++position) {
      for (const FairnessCondition& item : whole->fairness) at(position, item.enabled);
    }
  }
}

}  // namespace fsmcheck
