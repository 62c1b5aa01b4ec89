#include "prove/infer/facts.hpp"

#include <algorithm>

#include "base/tuning.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck {

Facts::Facts(const System& system, const Layout& layout, Pulse& pulse)
    : system_(system), layout_(layout), pulse_(pulse) {
  for (const Variable& variable : system.variables) {
    const Form form = layout[variable.term.index()];
    const bool small = form == Form::Listed || (form == Form::Plain && variable.term.sort() == Sort::Bool);
    const uint64_t values =
        small && size() < tuning::kMostFacts ? countValues(variable.term, tuning::kMostFactValues).value_or(0) : 0;
    first_.push_back(size());
    variableOf_.insert(variableOf_.end(), values, variable.term.index());
    tracked_ += values > 1;
  }
  first_.push_back(size());
}

Number Facts::valueOf(uint32_t fact) const {
  return *system_.variables[variableOf(fact)].term.range().low + (fact - first(variableOf(fact)));
}

uint32_t Facts::factOf(uint32_t variable, const Number& value) const {
  const Interval& range = system_.variables[variable].term.range();
  if (first(variable) == first(variable + 1) || !range.contains(value)) return kNone;
  return first(variable) + (value - *range.low).small();
}

void Facts::addAll(uint32_t variable, FactSet& set) const {
  for (uint32_t fact = first(variable); fact < first(variable + 1); ++fact) set.add(fact);
}

FactSet Facts::initial() const {
  FactSet set(size());
  for (uint32_t fact = 0; fact < size(); ++fact) {
    const std::vector<Number>& values = system_.variables[variableOf(fact)].initial;
    if (values.empty() || std::find(values.begin(), values.end(), valueOf(fact)) != values.end()) set.add(fact);
  }
  return set;
}

bool Facts::tabulate(Term term, absl::FunctionRef<void(uint32_t, const Number&)> visit) const {
  if (term.mentionsStep()) return false;
  const auto isFixed = [&](Term leaf) { return layout_[leaf.index()] == Form::Fixed; };
  std::vector<Term> read = leaves(term, Role::State);
  std::erase_if(read, isFixed);
  if (read.size() != 1 || first(read[0].index()) == first(read[0].index() + 1)) return false;
  for (uint32_t fact = first(read[0].index()); fact < first(read[0].index() + 1); ++fact) {
    visit(fact, evaluate(term, [&](Term leaf) {
            return isFixed(leaf) ? system_.variables[leaf.index()].initial[0] : valueOf(fact);
          }));
  }
  return true;
}

FactSet Facts::allowedBy(Term condition, bool wanted, int depth) {
  if (condition.isConstant()) return FactSet(size(), condition.isTrue() == wanted);
  if (condition.op() == Op::Not) return allowedBy(condition[0], !wanted, depth);
  if (const auto found = allowed_.find({condition, wanted}); found != allowed_.end()) return found->second;
  pulse_.beat();
  FactSet set(size(), true);
  if ((condition.op() == Op::And || condition.op() == Op::Or) && depth > 0) {
    const bool each = (condition.op() == Op::And) == wanted;
    set = FactSet(size(), each);
    for (const Term operand : condition.operands()) {
      const FactSet one = allowedBy(operand, wanted, depth - 1);
      each ? set &= one : set |= one;
    }
  } else {
    tabulate(condition, [&](uint32_t fact, const Number& value) {
      if (value.isTrue() != wanted) set.remove(fact);
    });
  }
  return allowed_[{condition, wanted}] = set;
}

std::optional<std::vector<ActionOutline>> Facts::outlines() {
  std::vector<ActionOutline> all;
  size_t work = 0;
  for (const Action& action : system_.actions) {
    const FactSet phase = allowedBy(system_.unsettled, action.internal);
    for (const TermMap<Term>& arguments : settingsOf(action.arguments, tuning::kMostOutlinedArguments)) {
      size_t moves = 0;
      for (const Part& part : action.parts) moves += part.moves.size();
      // Each move is paired with those of the other parts.
      work += moves + (action.parts.size() > 1 ? moves * moves / 16 : 0);
      if (work > tuning::kMostOutlinedMoves) return {};
      ActionOutline& parts = all.emplace_back();
      for (const Part& part : action.parts) parts.push_back(outline(part, phase, arguments));
    }
  }
  return all;
}

PartOutline Facts::outline(const Part& part, const FactSet& phase, const TermMap<Term>& arguments) {
  PartOutline out = {{}, FactSet(size())};
  Way idle = {.allows = phase, .erases = FactSet(size())};
  for (const Move& move : part.moves) {
    addWays(part, move, phase, arguments, out);
    if (!part.listens) continue;
    const Term guard = substitute(move.guard, arguments);
    if (move.source == kNone) {
      idle.allows &= allowedBy(guard, false);
    } else if (const uint32_t source = factOf(part.control, move.source); source != kNone && guard.isTrue()) {
      idle.allows.remove(source);
    }
  }
  if (part.listens) finish(std::move(idle), out);
  return out;
}

void Facts::addWays(const Part& part, const Move& move, const FactSet& phase, const TermMap<Term>& arguments,
                    PartOutline& out) {
  const Term guard = substitute(move.guard, arguments);
  if (guard.isFalse()) return;
  Way common = {.allows = allowedBy(guard, true), .erases = FactSet(size())};
  common.allows &= phase;
  if (const uint32_t source = move.source == kNone ? kNone : factOf(part.control, move.source); source != kNone) {
    for (uint32_t fact = first(part.control); fact < first(part.control + 1); ++fact) {
      if (fact != source) common.allows.remove(fact);
    }
  }

  std::vector<Assignment> writes;
  Terms& store = *system_.terms;
  if (move.target != kNone && move.target != move.source) {
    writes.push_back({part.control, store.integer(move.target), store.boolean(true)});
  }
  // Assignments under one condition happen together, so the first few conditions are each tried both ways.
  std::vector<Term> splits;
  for (const auto& [variable, value, when] : system_.effects[move.effect].assignments) {
    if (first(variable) == first(variable + 1)) continue;
    const Term condition =
        writes.emplace_back(Assignment{variable, substitute(value, arguments), substitute(when, arguments)}).when;
    const bool isNew = std::find(splits.begin(), splits.end(), condition) == splits.end();
    if (isNew && !condition.isConstant() && splits.size() < tuning::kMostOutlinedConditions)
      splits.push_back(condition);
  }
  for (size_t setting = 0; setting < size_t{1} << splits.size(); ++setting) {
    pulse_.beat();
    const auto holds = [&](size_t split) { return ((setting >> split) & 1) != 0; };
    Way way = common;
    for (size_t i = 0; i < splits.size(); ++i) way.allows &= allowedBy(splits[i], holds(i));
    for (const auto& [variable, value, when] : writes) {
      const size_t split = std::find(splits.begin(), splits.end(), when) - splits.begin();
      if (when.isFalse() || (split < splits.size() && !holds(split))) continue;
      if (when.isTrue() || split < splits.size()) addAll(variable, way.erases);
      addAll(variable, out.touches);
      addProducts(variable, value, way);
    }
    finish(std::move(way), out);
  }
}

void Facts::addProducts(uint32_t variable, Term value, Way& way, int depth) const {
  const auto add = [&](uint32_t given, const Number& number) {
    if (const uint32_t fact = factOf(variable, number); fact != kNone) way.makes.push_back({fact, given});
  };
  if (value.isConstant()) return add(kNone, value.value());
  if (tabulate(value, add)) return;
  if (value.op() == Op::Ite && depth > 0) {
    addProducts(variable, value[1], way, depth - 1);
    return addProducts(variable, value[2], way, depth - 1);
  }
  for (uint32_t fact = first(variable); fact < first(variable + 1); ++fact) {
    if (value.range().contains(valueOf(fact))) way.makes.push_back({fact, kNone});
  }
}

void Facts::finish(Way way, PartOutline& out) const {
  (FactSet(size(), true) -= way.allows).forEach([&](uint32_t fact) {
    if (way.tested.empty() || way.tested.back() != variableOf(fact)) way.tested.push_back(variableOf(fact));
  });
  out.ways.push_back(std::move(way));
}

}  // namespace fsmcheck
