#include "lower/start_condition.hpp"

#include <algorithm>
#include <map>

#include "base/budget.hpp"
#include "term/eliminate.hpp"
#include "term/interval.hpp"

namespace fsmcheck {
namespace {

constexpr uint64_t kMostTried = 4096;

/// Few values, among which are all that satisfy `condition`, which reads this variable alone. Empty if there are many.
std::vector<Number> candidatesFor(const Variable& variable, Term condition) {
  const Term leaf = variable.term;
  if (!variable.initial.empty()) return variable.initial;
  if (countValues(leaf, kMostTried)) return valuesOf(leaf);
  if (leaf.sort() != Sort::Int) return {};
  std::vector<Number> points;
  for (const Term point : testPoints(leaf, {&condition, 1}).values) {
    if (leaf.range().contains(point.value()) && substitute(condition, {{leaf, point}}).isTrue())
      points.push_back(point.value());
  }
  if (points.empty()) return {};
  const auto [least, most] = std::minmax_element(points.begin(), points.end());
  const Interval hull{*least - 1, *most + 1};
  try {
    if (*most - *least > int64_t{kMostTried} || !exists({&leaf, 1}, condition && !within(leaf, hull)).isFalse())
      return {};
  } catch (const Undecided&) {
    return {};
  }
  std::vector<Number> values;
  for (Number value = *hull.low; value <= *hull.high; value = value + 1) {
    if (leaf.range().contains(value)) values.push_back(value);
  }
  return values;
}

Term withFixedValues(Term condition, const System& system) {
  TermMap<Term> fixed;
  for (const Term leaf : leaves(condition, Role::State)) {
    const std::vector<Number>& initial = system.variables[leaf.index()].initial;
    if (initial.size() == 1) fixed[leaf] = system.terms->constant(leaf.sort(), initial.front());
  }
  return substitute(condition, fixed);
}

}  // namespace

void restrictStarts(Term condition, const model::Model& model, System& system) {
  for (size_t i = 0; i < model.slots.size(); ++i) system.variables[i].initial = model.slots[i].initial;
  std::map<uint32_t, std::vector<Term>> ofOne;  // By variable.
  std::vector<Term> rest;
  for (const Term part : split(Op::And, withFixedValues(condition, system))) {
    const std::vector<Term> read = leaves(part, Role::State);
    (read.size() == 1 ? ofOne[read.front().index()] : rest).push_back(part);
  }
  for (const auto& [index, parts] : ofOne) {
    Variable& variable = system.variables[index];
    const Term own = system.terms->all(parts);
    std::vector<Number> values = candidatesFor(variable, own);
    std::erase_if(values, [&](const Number& value) { return !evaluate(own, [&](Term) { return value; }).isTrue(); });
    if (values.empty()) {
      rest.push_back(own);
    } else {
      variable.initial = std::move(values);
    }
  }
  const Term left = withFixedValues(system.terms->all(rest), system);
  system.start = left.isTrue() ? Term() : left;
}

void addStartCondition(const model::Model& model, System& system) {
  std::vector<Term> conditions;
  for (const model::StartCondition& each : model.startConditions) conditions.push_back(each.condition.term);
  if (!conditions.empty()) restrictStarts(system.terms->all(conditions), model, system);
}

}  // namespace fsmcheck
