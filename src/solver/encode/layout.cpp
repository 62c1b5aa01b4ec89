#include "solver/encode/layout.hpp"

#include <algorithm>

#include "base/tuning.hpp"
#include "term/eliminate.hpp"
#include "term/post_order.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

/// Whether the value may be the result of adding or multiplying, rather than a name or a position in a ring.
bool counts(Term value) {
  bool found = false;
  TermMap<bool> seen;
  const auto enter = [&](Term term) {
    found = found || term.op() == Op::Add || term.op() == Op::Multiply;
    return (term.op() == Op::Ite || term.op() == Op::Select) && seen.emplace(term, true).second;
  };
  postOrder(value, enter, [](Term) {});
  return found;
}

bool allVariables(const System& system, const Layout& layout, absl::FunctionRef<bool(Term)> test) {
  return std::all_of(system.variables.begin(), system.variables.end(), [&](const Variable& variable) {
    return layout[variable.term.index()] != Form::Plain || test(variable.term);
  });
}

bool allInputs(const System& system, absl::FunctionRef<bool(Term)> test) {
  const auto all = [&](const std::vector<Term>& inputs) { return std::all_of(inputs.begin(), inputs.end(), test); };
  return std::all_of(system.actions.begin(), system.actions.end(), [&](const Action& a) { return all(a.arguments); }) &&
         std::all_of(system.effects.begin(), system.effects.end(), [&](const Effect& e) { return all(e.choices); });
}

bool isNarrow(Term leaf) { return countValues(leaf, tuning::kMostNarrowValues).has_value(); }

Layout layOutAll(const System& system) {
  std::vector<bool> assigned(system.variables.size());
  std::vector<bool> counted(system.variables.size());
  std::vector<bool> control(system.variables.size());
  for (const Effect& effect : system.effects) {
    for (const Assignment& assignment : effect.assignments) {
      assigned[assignment.variable] = true;
      if (counts(assignment.value)) counted[assignment.variable] = true;
    }
  }
  for (const Action& action : system.actions) {
    for (const Part& part : action.parts) {
      if (part.control != kNone) control[part.control] = true;
    }
  }
  Layout layout;
  for (const Variable& variable : system.variables) {
    const uint32_t i = variable.term.index();
    const bool listable =
        variable.term.sort() == Sort::Int && !counted[i] && countValues(variable.term, tuning::kMostListedValues);
    const bool fixed = !assigned[i] && !control[i] && variable.initial.size() == 1;
    layout.push_back(fixed ? Form::Fixed : control[i] || listable ? Form::Listed : Form::Plain);
  }
  return layout;
}

}  // namespace

Layout layOut(const System& system, const Goal& goal, bool slice) {
  Layout layout = layOutAll(system);
  // Whether settling revisits a state depends on every variable.
  if (!slice || system.settlesWithin > System::kMaxSettling) return layout;
  const std::vector<bool> relevant = relevantVariables(system, termsOf(goal));
  for (size_t i = 0; i < layout.size(); ++i) {
    if (!relevant[i] && layout[i] != Form::Fixed) layout[i] = Form::Absent;
  }
  return layout;
}

bool hasFiniteStates(const System& system, const Layout& layout) { return allVariables(system, layout, isFinite); }

bool fitsBits(const System& system, const Layout& layout) {
  return hasFiniteStates(system, layout) && allInputs(system, isFinite);
}

bool hasNarrowInputs(const System& system) { return allInputs(system, isNarrow); }

SolverKind preferredSolver(const System& system, const Layout& layout) {
  return allVariables(system, layout, isNarrow) && hasNarrowInputs(system) ? SolverKind::Sat : SolverKind::Smt;
}

SolverKind preferredSolver(const System& system) { return preferredSolver(system, layOutAll(system)); }

}  // namespace fsmcheck
