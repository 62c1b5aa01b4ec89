#include "solver/certificate.hpp"

namespace fsmcheck {

Term resists(Term measure, Term after) {
  if (measure.sort() == Sort::Bool) return !measure && after;
  // Any floor and any least fall would do. These are beyond what a spec is likely to say.
  Terms& store = measure.store();
  const Number huge = int64_t{1} << 50;
  Term unending = less(measure, store.integer(-huge));
  if (measure.sort() == Sort::Real) unending = unending || less(measure - after, store.real(Number(1) / huge));
  return less(measure, after) || (unending && less(after, measure));
}

}  // namespace fsmcheck
