#include "prove/backward/boxes.hpp"

#include <algorithm>
#include <bit>

#include "base/budget.hpp"
#include "base/tuning.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck::backward {
namespace {

void checkSize(size_t boxes, size_t most = tuning::kMostBoxes) {
  if (boxes > most) throw Undecided("a condition has too many cases to follow backwards");
}

/// Nothing if they share no state.
std::optional<Box> intersect(const Box& a, const Box& b) {
  Box both;
  auto other = b.begin();
  for (Side side : a) {
    for (; other != b.end() && other->variable < side.variable; ++other) both.push_back(*other);
    if (other != b.end() && other->variable == side.variable) side.values &= other++->values;
    if (side.values == 0) return std::nullopt;
    both.push_back(side);
  }
  both.insert(both.end(), other, b.end());
  return both;
}

}  // namespace

std::vector<Box> intersect(const std::vector<Box>& as, const std::vector<Box>& bs) {
  std::vector<Box> all;
  for (const Box& a : as) {
    for (const Box& b : bs) {
      if (auto both = intersect(a, b)) all.push_back(std::move(*both));
    }
    checkSize(all.size());
  }
  return all;
}

bool liesWithin(const Box& inner, const Box& outer) {
  auto own = inner.begin();
  for (const Side& side : outer) {
    while (own != inner.end() && own->variable < side.variable) ++own;
    if (own == inner.end() || own->variable != side.variable || (own->values & ~side.values) != 0) return false;
  }
  return true;
}

uint32_t Boxes::countOf(uint32_t variable) const {
  return countValues(system_.variables[variable].term, kMostValues).value_or(1);
}

Number Boxes::valueOf(uint32_t variable, uint32_t index) const {
  return system_.variables[variable].term.range().low.value_or(0) + index;
}

uint32_t Boxes::indexOf(uint32_t variable, const Number& value) const { return (value - valueOf(variable, 0)).small(); }

const std::vector<Box>& Boxes::of(Term condition) {
  if (const auto found = known_.find(condition); found != known_.end()) return *found->second;
  checkSize(known_.size(), tuning::kMostBoxedConditions);
  auto boxes = std::make_unique<const std::vector<Box>>(expand(condition));
  return *(known_[condition] = std::move(boxes));
}

std::vector<Box> Boxes::expand(Term condition) {
  if (condition.isConstant()) return std::vector<Box>(condition.isTrue() ? 1 : 0);
  const bool negated = condition.op() == Op::Not;
  const Term inner = negated ? condition[0] : condition;
  const std::vector<Term> read = leaves(condition, Role::State);
  std::vector<Box> boxes;
  if (read.size() > 1 && (inner.op() == Op::And || inner.op() == Op::Or)) {
    const bool needsAll = (inner.op() == Op::And) != negated;
    if (needsAll) boxes.emplace_back();
    for (const Term operand : inner.operands()) {
      const std::vector<Box>& more = of(negated ? !operand : operand);
      if (needsAll) boxes = intersect(boxes, more);
      if (!needsAll) boxes.insert(boxes.end(), more.begin(), more.end());
    }
    checkSize(boxes.size());
    return boxes;
  }

  // Split on one variable, keeping together the values that leave the same to be met.
  checkSize(read.size(), tuning::kMostBoxedVariables);
  const uint32_t variable = read[0].index();
  std::vector<std::pair<Term, Values>> cases;
  for (uint32_t index = 0; index < countOf(variable); ++index) {
    const Term rest =
        substitute(condition, {{read[0], condition.store().constant(read[0].sort(), valueOf(variable, index))}});
    auto same = std::find_if(cases.begin(), cases.end(), [&](const auto& known) { return known.first == rest; });
    (same == cases.end() ? cases.emplace_back(rest, 0) : *same).second |= Values{1} << index;
  }
  for (const auto& [rest, values] : cases) {
    const std::vector<Box> more = intersect({values == allOf(variable) ? Box() : Box{{variable, values}}}, of(rest));
    boxes.insert(boxes.end(), more.begin(), more.end());
    checkSize(boxes.size());
  }
  return boxes;
}

Term Boxes::allows(const Side& side, Term value) const {
  const bool listsOthers = 2U * std::popcount(side.values) > countOf(side.variable);
  std::vector<Term> listed;
  for (uint32_t index = 0; index < countOf(side.variable); ++index) {
    if (((side.values >> index & 1) != 0) != listsOthers) listed.push_back(equal(value, valueOf(side.variable, index)));
  }
  const Term isListed = system_.terms->any(listed);
  return listsOthers ? !isListed : isListed;
}

Term Boxes::termOf(const Box& box) const {
  std::vector<Term> sides;
  for (const Side& side : box) sides.push_back(allows(side, system_.variables[side.variable].term));
  return system_.terms->all(sides);
}

}  // namespace fsmcheck::backward
