#include "term/clocks.hpp"

#include <algorithm>

#include "term/linear.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

Linear differenceOf(Term comparison) {
  Linear difference = Linear::of(comparison[0]);
  difference.add(comparison[1], -1);
  return difference;
}

Term isolatedComparison(Term comparison) {
  if (!comparison.mentionsClock() || !comparesNumbers(comparison)) return comparison;
  Terms& store = comparison.store();
  const Linear difference = differenceOf(comparison);
  for (const auto& [part, coefficient] : difference.parts) {
    if ((part.op() != Op::Ite && part.op() != Op::Select) || !carriesClock(part)) continue;
    std::vector<Term> operands = {part[0]};
    for (const Term option : part.operands().subspan(1))
      operands.push_back(isolateClocks(substitute(comparison, {{part, option}})));
    return store.make(part.op(), operands);
  }
  if (comparison.op() != Op::Equal || !carriesClock(difference.toTerm(store))) return comparison;
  return lessEqual(comparison[0], comparison[1]) && !less(comparison[0], comparison[1]);
}

}  // namespace

bool carriesClock(Term number) {
  if (number.sort() == Sort::Bool || !number.mentionsClock()) return false;
  return number.isClock() || std::any_of(number.operands().begin(), number.operands().end(), carriesClock);
}

Term ClockLimit::toTerm() const {
  const Term upper = strict ? less(clock, bound) : lessEqual(clock, bound);
  return isUpper ? upper : !upper;
}

std::optional<ClockLimit> limitOf(Term condition) {
  if (condition.op() == Op::Not) {
    const std::optional<ClockLimit> limit = limitOf(condition[0]);
    return limit ? std::optional(!*limit) : std::nullopt;
  }
  if (!condition.mentionsClock() || (condition.op() != Op::LessEqual && condition.op() != Op::Less)) return {};
  Linear rest = differenceOf(condition);
  const auto found =
      std::find_if(rest.parts.begin(), rest.parts.end(), [](auto& part) { return part.first.isClock(); });
  if (found == rest.parts.end()) return {};
  const auto [clock, coefficient] = *found;
  rest.parts.erase(found);
  rest.scale(Number(-1) / coefficient);
  const Term bound = rest.toTerm(condition.store());
  if (carriesClock(bound)) return {};
  // `bound <= clock` is the negation of `clock < bound`.
  const bool isUpper = coefficient > 0;
  return ClockLimit{clock, bound, (condition.op() == Op::Less) == isUpper, isUpper};
}

Term isolateClocks(Term term) {
  if (!term.mentionsClock()) return term;
  TermMap<Term> done;
  const auto isolated = [&](Term part) { return part.mentionsClock() ? done.at(part) : part; };
  for (const Term part : subterms({&term, 1})) {
    if (!part.mentionsClock()) continue;
    std::vector<Term> operands;
    for (const Term operand : part.operands()) operands.push_back(isolated(operand));
    const bool isSame = std::equal(operands.begin(), operands.end(), part.operands().begin());
    const Term rebuilt = isSame ? part : term.store().make(part.op(), operands);
    done[part] = rebuilt.op() == Op::Not ? !isolatedComparison(rebuilt[0]) : isolatedComparison(rebuilt);
  }
  return isolated(term);
}

std::vector<Term> clockAtoms(std::span<const Term> roots) {
  std::vector<Term> atoms;
  std::copy_if(roots.begin(), roots.end(), std::back_inserter(atoms), [](Term root) { return root.mentionsClock(); });
  atoms = subterms(atoms);
  std::erase_if(atoms, [](Term part) { return part.op() == Op::Not || !limitOf(part); });
  return atoms;
}

}  // namespace fsmcheck
