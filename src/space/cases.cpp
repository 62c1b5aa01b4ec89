#include "space/cases.hpp"

#include <algorithm>

#include "base/tuning.hpp"
#include "term/eliminate.hpp"
#include "term/linear.hpp"

namespace fsmcheck::search {
namespace {

bool readsInput(Term term) { return term.mentions(Role::Input); }

bool readsLeaf(Term term, Term leaf) {
  const std::vector<Term> found = leaves(term, leaf.role());
  return std::find(found.begin(), found.end(), leaf) != found.end();
}

/// The value that a single conjunct fixes.
Term solve(Term conjunct, Term input) {
  const bool truth = conjunct.op() != Op::Not;
  const Term atom = truth ? conjunct : conjunct[0];
  if (atom == input) return input.store().boolean(truth);
  if (atom.op() != Op::Equal) return {};
  if (atom[0].sort() == Sort::Bool) {
    const Term other = atom[0] == input ? atom[1] : atom[1] == input ? atom[0] : input;
    return readsLeaf(other, input) ? Term() : truth ? other : !other;
  }
  if (!truth || input.sort() == Sort::Bool) return {};
  Linear rest = Linear::of(atom[0]);
  rest.add(atom[1], -1);
  const Number slope = rest.coefficient(input);
  if (slope == 0) return {};
  rest.add(input, -slope);
  rest.scale(Number(-1) / slope);
  const Term value = rest.toTerm(input.store());
  return value.sort() > input.sort() || readsLeaf(value, input) ? Term() : value;
}

Term withoutInputs(Term guard) {
  std::vector<Term> conjuncts = split(Op::And, guard);
  std::erase_if(conjuncts, readsInput);
  return guard.store().all(conjuncts);
}

/// How many values a variable has, if they are at most `most` and its field holds them as they are.
std::optional<uint64_t> countPlainValues(Term leaf, uint64_t most) {
  const auto count = countValues(leaf, most);
  return count && Interval{INT32_MIN, INT32_MAX}.contains(*leaf.range().low) ? count : std::nullopt;
}

/// A variable with few values that picks an array's element to read or to write.
Term indexVariable(const Case& whole, uint64_t most) {
  std::vector<Term> roots = whole.effectTerms();
  roots.push_back(whole.guard);
  std::vector<Term> indices;
  for (const Term term : subterms(roots)) {
    if (term.op() != Op::Select) continue;
    for (const Term leaf : leaves(term[0], Role::State)) indices.push_back(leaf);
  }
  // A store to an array is a conditional assignment to each element.
  constexpr int kFewestElements = 3;
  TermMap<int> conditions;
  absl::flat_hash_set<Term> seen;
  for (const Update& update : whole.updates) {
    if (update.when.isConstant() || !seen.insert(update.when).second) continue;
    for (const Term leaf : leaves(update.when, Role::State)) {
      if (++conditions[leaf] == kFewestElements) indices.push_back(leaf);
    }
  }
  // Within an index that is itself an element, the inner index is the one that was listed first.
  const auto found =
      std::find_if(indices.begin(), indices.end(), [&](Term leaf) { return countPlainValues(leaf, most); });
  return found == indices.end() ? Term() : *found;
}

/// A variable that the effect reads, if all of those have so few values that it can be made constant.
Term valueVariable(const Case& whole, uint64_t most) {
  const std::vector<Term> read = leaves(whole.effectTerms(), Role::State);
  for (const Term leaf : read) most /= countPlainValues(leaf, most).value_or(most + 1);
  return read.empty() || most == 0 ? Term() : read[0];
}

/// A variable that the guard allows one value, with that value.
std::pair<Term, Term> pinnedVariable(const Case& whole) {
  for (const Term conjunct : split(Op::And, whole.guard)) {
    if (conjunct.op() == Op::Equal && conjunct[0].is(Role::State) && conjunct[1].isConstant() &&
        countPlainValues(conjunct[0], UINT32_MAX)) {
      return {conjunct[0], conjunct[1]};
    }
  }
  return {};
}

}  // namespace

std::vector<Term> Case::effectTerms() const {
  std::vector<Term> terms = {failure};
  for (const Update& update : updates) terms.insert(terms.end(), {update.value, update.when});
  return terms;
}

Term valueFixedBy(Term guard, Term input) {
  for (const Term conjunct : split(Op::And, guard)) {
    if (!readsInput(conjunct)) continue;
    if (const Term value = solve(conjunct, input); !value.isNull()) return value;
  }
  return {};
}

Case CaseSplitter::withValue(const Case& whole, Term leaf, Term value) {
  TermMap<Term> done;
  const auto put = [&](Term term) {
    if (!term.mentions(leaf.role())) return term;
    const auto replace = [&](Term inner) {
      return inner == leaf ? value : inner.mentions(leaf.role()) ? Term() : inner;
    };
    return rewrite(term, leaf.store(), replace, done);
  };
  Case part{whole.before, whole.after, put(whole.guard)};
  if (leaf.sort() != Sort::Bool && !(value.isConstant() && leaf.range().contains(value.value())))
    part.guard = part.guard && within(value, leaf.range());
  if (part.guard.isFalse()) return part;
  part.failure = put(whole.failure);
  for (const Update& update : whole.updates) {
    if (const Term when = put(update.when); !when.isFalse())
      part.updates.push_back({update.leaf, put(update.value), when});
  }
  for (const auto& [input, earlier] : whole.inputs) part.inputs.emplace_back(input, put(earlier));
  if (leaf.is(Role::Input)) {
    part.inputs.emplace_back(leaf, value);
  } else {
    part.before.emplace_back(leaf.index(), value.value().small());
    rebuilt_ += std::ssize(done);
  }
  return part;
}

bool CaseSplitter::splitInputs(const Case& whole, int64_t& room, Take take) {
  seen_.clear();
  return splitFurther(whole, room, take);
}

bool CaseSplitter::splitFurther(const Case& whole, int64_t& room, Take take) {
  if (whole.guard.isFalse()) return true;
  std::vector<Term> terms = whole.effectTerms();
  const std::vector<Term> inEffect = leaves(terms, Role::Input);
  const std::vector<Term> inGuard = leaves(whole.guard, Role::Input);
  terms.push_back(whole.guard);
  for (const Update& update : whole.updates) terms.push_back(update.leaf);
  if (!seen_.insert(terms).second) return true;
  if (inGuard.empty() && inEffect.empty()) {
    take(whole);
    return true;
  }
  for (const Term input : inGuard) {
    const Term value = valueFixedBy(whole.guard, input);
    if (!value.isNull()) return splitFurther(withValue(whole, input, value), room, take);
  }

  const Term input = inGuard.empty() ? inEffect[0] : inGuard[0];
  const int64_t cost = 1 + std::ssize(subterms(terms)) / tuning::kTermsPerCase;
  const auto count = countValues(input, std::max<int64_t>(room, 0) / cost);
  if (!count) return false;
  room -= static_cast<int64_t>(*count) * cost;
  // Where only the guard reads the inputs, one value that always satisfies it does for all.
  const Term weakest = inEffect.empty() ? withoutInputs(whole.guard) : Term();
  std::vector<Case> parts;
  for (const Number& value : valuesOf(input)) {
    parts.push_back(withValue(whole, input, input.store().constant(input.sort(), value)));
    if (parts.back().guard == weakest) return splitFurther(parts.back(), room, take);
  }
  return std::all_of(parts.begin(), parts.end(), [&](const Case& part) { return splitFurther(part, room, take); });
}

void CaseSplitter::splitVariables(const Case& whole, Take take) {
  splitVariables(whole, tuning::kMostIndexCases, take);
}

void CaseSplitter::splitVariables(const Case& whole, uint64_t room, Take take) {
  if (whole.guard.isFalse()) return;
  if (rebuilt_ > tuning::kSplittingWork) return take(whole);
  if (const auto [leaf, value] = pinnedVariable(whole); !leaf.isNull())
    return splitVariables(withValue(whole, leaf, value), room, take);
  Term leaf = indexVariable(whole, room);
  if (leaf.isNull()) leaf = valueVariable(whole, std::min(room, tuning::kMostValueCases));
  if (leaf.isNull()) return take(whole);
  const std::vector<Number> values = valuesOf(leaf);
  for (const Number& value : values)
    splitVariables(withValue(whole, leaf, leaf.store().constant(leaf.sort(), value)), room / values.size(), take);
}

}  // namespace fsmcheck::search
