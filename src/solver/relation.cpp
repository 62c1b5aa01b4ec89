#include "solver/relation.hpp"

#include "base/tuning.hpp"
#include "solver/solver.hpp"

namespace fsmcheck {

Term Relation::replaceRegisters(Term term, Term Register::*by, TermMap<Term>& done) const {
  const auto replace = [&](Term inner) { return inner.is(Role::State) ? registers[inner.index()].*by : Term(); };
  return rewrite(term, *terms, replace, done);
}

std::vector<Term> Relation::comparisons() const {
  std::vector<Term> roots = {bad(), advances};
  for (const Register& slot : registers) roots.push_back(slot.next);
  std::vector<Term> found = subterms(roots);
  std::erase_if(found, [](Term term) { return !comparesNumbers(term) || term.mentions(Role::Input); });
  if (found.size() > tuning::kMostComparisons) found.resize(tuning::kMostComparisons);
  return found;
}

Number Run::valueAt(size_t position, Term term) const {
  return evaluate(term, [&](Term leaf) {
    if (leaf.is(Role::Scratch)) return startChoices[leaf.index()];
    return (leaf.is(Role::State) ? states : inputs)[position][leaf.index()];
  });
}

}  // namespace fsmcheck
