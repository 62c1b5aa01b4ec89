#include "zones/residual.hpp"

#include <absl/container/flat_hash_set.h>

#include "term/clocks.hpp"

namespace fsmcheck::zones {
namespace {

std::vector<Term> substituted(std::vector<Term> terms, const TermMap<Term>& binding) {
  for (Term& term : terms) term = substitute(term, binding);
  return terms;
}

}  // namespace

const Residual* Residuals::of(std::vector<Term> terms) {
  const auto [entry, isNew] = known_.try_emplace(std::move(terms));
  Residual& residual = entry->second;
  if (!isNew) return &residual;
  residual.terms = entry->first;
  // An Enabled hides its operand, whose comparisons are about a later instant.
  TermMap<Term> done;
  for (const Term term : residual.terms) {
    const auto look = [&](Term part) {
      if (part.op() == Op::Enabled && residual.atom.isNull()) residual.atom = part;
      return part.op() == Op::Enabled || !part.mentionsEnabled() ? part : Term();
    };
    rewrite(term, term.store(), look, done);
  }
  if (!residual.atom.isNull()) return &residual;
  if (const std::vector<Term> atoms = clockAtoms(residual.terms); !atoms.empty()) residual.atom = atoms[0];
  return &residual;
}

const Residual* Residuals::given(const Residual& residual, bool value) {
  const Residual*& branch = residual.branches[value ? 1 : 0];
  if (branch) return branch;
  return branch = of(substituted(residual.terms, {{residual.atom, residual.atom.store().boolean(value)}}));
}

const Residual* Residuals::withLatches(const Residual& residual, const std::vector<bool>& latches) {
  const Residual*& known = withLatches_[{&residual, latches}];
  if (known) return known;
  Terms& store = residual.terms[0].store();
  TermMap<Term> binding;
  for (uint32_t i = 0; i < latches.size(); ++i) binding[store.leaf(Role::Latch, i)] = store.boolean(latches[i]);
  return known = of(substituted(residual.terms, binding));
}

Reader::Reader(std::vector<Term> terms, bool readsLatches) : terms_(std::move(terms)) {
  const auto collect = [&](Term part) {
    if (part.isConstant() || part.op() == Op::Enabled) return part;
    if (part.mentionsClock() || part.mentionsEnabled() || part.mentions(Role::Promise) ||
        (!readsLatches && part.mentions(Role::Latch)))
      return Term();
    return parts_.emplace_back(part);
  };
  TermMap<Term> done;
  for (const Term term : terms_) rewrite(term, term.store(), collect, done);
  values_.resize(parts_.size());
}

void Reader::compile(search::Space& space) {
  for (const Term part : parts_)
    programs_.push_back(part.sort() == Sort::Bool ? space.compiler().condition(part) : search::kFalse);
}

const Residual* Reader::read(Residuals& residuals, search::Expander& frame, Values valueOf) {
  for (size_t i = 0; i < parts_.size(); ++i)
    values_[i] = parts_[i].sort() == Sort::Bool ? Number(frame.holds(programs_[i]) ? 1 : 0) : valueOf(parts_[i]);
  return filledIn(residuals);
}

const Residual* Reader::read(Residuals& residuals, Values valueOf) {
  for (size_t i = 0; i < parts_.size(); ++i) values_[i] = valueOf(parts_[i]);
  return filledIn(residuals);
}

const Residual* Reader::filledIn(Residuals& residuals) {
  const Residual*& known = parts_.empty() ? only_ : byValues_[values_];
  if (known) return known;
  TermMap<Term> done;
  for (size_t i = 0; i < parts_.size(); ++i) done[parts_[i]] = parts_[i].store().constant(parts_[i].sort(), values_[i]);
  const auto keepsEnabled = [](Term part) { return part.op() == Op::Enabled ? part : Term(); };
  std::vector<Term> terms = terms_;
  for (Term& term : terms) term = rewrite(term, term.store(), keepsEnabled, done);
  return known = residuals.of(std::move(terms));
}

}  // namespace fsmcheck::zones
