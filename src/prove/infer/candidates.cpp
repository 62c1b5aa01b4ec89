#include "prove/infer/candidates.hpp"

#include <algorithm>
#include <set>

#include <absl/container/flat_hash_set.h>

#include "base/tuning.hpp"
#include "solver/pulse.hpp"
#include "term/eliminate.hpp"
#include "term/linear.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

/// Terms in the order in which they were first added.
struct TermList {
  std::vector<Term> terms;
  absl::flat_hash_set<Term> seen;

  void add(Term term) {
    if (!term.isConstant() && terms.size() < tuning::kMostCandidates && seen.insert(term).second) terms.push_back(term);
  }
};

class Guesser {
 public:
  Guesser(const System& system, const Layout& layout, Reach reach, const Budget& budget)
      : system_(system), layout_(layout), reach_(reach), pulse_(budget), modes_(layout.size()) {}

  std::vector<Term> guess(const Goal& goal) {
    if (const auto* reach = std::get_if<ReachGoal>(&goal.what)) {
      for (const Term clause : split(Op::Or, reach->state)) {
        if (readsOnlyVariables(clause)) guesses_.add(!clause);
      }
    }
    if (std::none_of(system_.variables.begin(), system_.variables.end(),
                     [&](const Variable& v) { return isNumber(v.term); })) {
      return guesses_.terms;
    }
    for (const Variable& variable : system_.variables) {
      if (isNumber(variable.term) && !variable.initial.empty()) {
        const auto [least, most] = std::minmax_element(variable.initial.begin(), variable.initial.end());
        atoms_.add(within(variable.term, {*least, {}}));
        atoms_.add(within(variable.term, {{}, *most}));
      }
    }
    for (const Term term : subterms(termsOf(goal))) {
      if (comparesNumbers(term)) compareBothWays(term[0] - term[1]);
    }
    readMoves();

    for (const Term atom : atoms_.terms) guesses_.add(atom);
    for (const Term atom : atoms_.terms) offerInModes(atom);
    return guesses_.terms;
  }

 private:
  bool isNumber(Term term) const {
    return term.is(Role::State) && term.sort() != Sort::Bool && layout_[term.index()] == Form::Plain;
  }

  bool readsOnlyVariables(Term term) const {
    if (term.mentionsStep() || term.mentions(Role::Latch) || term.mentions(Role::Promise)) return false;
    const std::vector<Term> read = leaves(term, Role::State);
    return std::none_of(read.begin(), read.end(), [&](Term leaf) { return layout_[leaf.index()] == Form::Absent; });
  }

  std::vector<Term> numbersIn(std::span<const Term> terms) const {
    std::vector<Term> read = leaves(terms, Role::State);
    std::erase_if(read, [&](Term leaf) { return !isNumber(leaf); });
    return read;
  }

  void compareBothWays(Term difference) {
    pulse_.beat();
    if (!readsOnlyVariables(difference) || numbersIn({&difference, 1}).empty()) return;
    const Term zero = system_.terms->integer(0);
    for (const Term atom : {lessEqual(difference, zero), less(difference, zero)}) {
      atoms_.add(atom);
      atoms_.add(!atom);
    }
  }

  /// After `[x < 10] { x := x + n }` with n up to 3, x is below 13.
  void compareAtInputEnds(Term difference) {
    if (!difference.mentions(Role::Input)) return;
    for (const auto end : {&Interval::low, &Interval::high}) {
      TermMap<Term> ends;
      for (const Term input : leaves(difference, Role::Input)) {
        if (const auto& value = input.range().*end) ends[input] = system_.terms->constant(input.sort(), *value);
      }
      compareBothWays(substitute(difference, ends));
    }
  }

  void readMoves() {
    absl::flat_hash_set<std::tuple<Term, uint32_t, uint32_t>> seen;
    for (const Action& action : system_.actions) {
      for (const Part& part : action.parts) {
        for (const Move& move : part.moves) {
          pulse_.beat();
          if (seen.emplace(move.guard, move.effect, part.control).second) readMove(part, move);
        }
      }
    }
  }

  void readMove(const Part& part, const Move& move) {
    const Effect& effect = system_.effects[move.effect];
    std::vector<Term> conditions = {move.guard};
    std::vector<Term> written;
    std::vector<uint32_t> modes;
    if (part.control != kNone) modes.push_back(part.control);
    for (const Hazard& hazard : effect.hazards) conditions.push_back(hazard.when);
    for (const Assignment& assignment : effect.assignments) {
      if (layout_[assignment.variable] == Form::Absent) continue;
      const Term variable = system_.variables[assignment.variable].term;
      conditions.insert(conditions.end(), {assignment.when, assignment.value});
      isNumber(variable) ? written.push_back(variable) : modes.push_back(assignment.variable);
    }
    std::vector<Term> numbers = numbersIn(conditions);
    numbers.insert(numbers.end(), written.begin(), written.end());
    for (const Term number : numbers) modes_[number.index()].insert(modes.begin(), modes.end());
    if (reach_ == Reach::Near) return;

    // What a comparison says after the move, where that only adds to a number or copies an argument into it.
    TermMap<Term> undo;
    for (const Assignment& assignment : effect.assignments) {
      const Term variable = system_.variables[assignment.variable].term;
      if (!isNumber(variable)) continue;
      const Term change = assignment.value - variable;
      if (assignment.value.is(Role::Input)) undo[assignment.value] = variable;
      if (Linear::of(assignment.value).coefficient(variable) == 1) {
        undo[variable] = variable - change;
      } else {
        compareBothWays(change);
      }
    }
    for (const Term term : subterms(conditions)) {
      if (!comparesNumbers(term)) continue;
      compareBothWays(term[0] - term[1]);
      const Term moved = substitute(term[0] - term[1], undo);
      compareBothWays(moved);
      compareAtInputEnds(moved);
    }
    for (const Term variable : written) {
      for (size_t i = 0; i < numbers.size() && numbers.size() <= tuning::kMostComparedNumbers; ++i)
        compareBothWays(variable - numbers[i]);
    }
  }

  void offerInModes(Term atom) {
    std::set<uint32_t> modes;
    for (const Term number : numbersIn({&atom, 1}))
      modes.insert(modes_[number.index()].begin(), modes_[number.index()].end());
    for (const uint32_t mode : modes) {
      const Term variable = system_.variables[mode].term;
      if (guesses_.terms.size() == tuning::kMostCandidates || !countValues(variable, tuning::kMostModes)) continue;
      for (const Number& value : valuesOf(variable)) {
        pulse_.beat();
        guesses_.add(implies(equal(variable, value), atom));
      }
    }
  }

  const System& system_;
  const Layout& layout_;
  Reach reach_;
  Pulse pulse_;
  std::vector<std::set<uint32_t>> modes_;  // For each number, the listed variables that change where it is used.
  TermList atoms_;
  TermList guesses_;
};

}  // namespace

std::vector<Term> candidates(const System& system, const Layout& layout, const Goal& goal, Reach reach,
                             const Budget& budget) {
  return Guesser(system, layout, reach, budget).guess(goal);
}

}  // namespace fsmcheck
