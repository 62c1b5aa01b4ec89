// Adding to and taking from the queue of raised events.
#include "lower/chart/queue.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "lower/chart/hidden.hpp"

namespace fsmcheck::chart {

Queue::Queue(const model::Machine& machine, std::vector<uint32_t> events, uint32_t length, System& system)
    : events_(std::move(events)), mayOverflow_(length > kMaxLength) {
  for (uint32_t i = 0; i < std::min(length, kMaxLength); ++i) {
    places_.push_back(addHiddenNumber(system, fmt::format("{}.raised[{}]", machine.name, i), events_.size()));
  }
}

Number Queue::codeOf(uint32_t event) const {
  const auto found = std::lower_bound(events_.begin(), events_.end(), event);
  return found == events_.end() || *found != event ? 0 : found - events_.begin() + 1;
}

void Queue::assumeEmpty(Focus& focus) const {
  for (const Term place : places_) focus.assume(place, focus.terms().integer(0));
}

void Queue::update(const Focus& focus, bool pops, std::span<const Mark> raised, Term finished, Effect& effect) const {
  Terms& terms = focus.terms();
  const Term nothing = terms.integer(0);
  std::vector<Term> next;
  std::vector<Term> isFull;
  for (size_t i = pops ? 1 : 0; next.size() < places_.size(); ++i) {
    next.push_back(i < places_.size() ? focus.simplify(places_[i]) : nothing);
    isFull.push_back(!equal(next.back(), nothing));
  }
  std::vector<Term> overflows;
  for (const Mark& event : raised) {
    const Number code = codeOf(event.index);
    if (code == 0) continue;
    if (mayOverflow_) overflows.push_back(event.when && isFull.back());
    for (size_t i = next.size(); i-- > 0;) {
      const Term reaches = i == 0 ? event.when : event.when && isFull[i - 1];
      next[i] = ite(reaches && !isFull[i], terms.integer(code), next[i]);
      isFull[i] = isFull[i] || reaches;
    }
  }
  if (const Term overflow = terms.any(overflows) && !finished; !overflow.isFalse()) {
    effect.hazards.push_back(
        {overflow, focus.machine().place, fmt::format("more than {} raised events wait at once", kMaxLength), {}});
  }
  for (size_t i = 0; i < places_.size(); ++i) {
    const Term value = ite(finished, nothing, next[i]);
    if (value != focus.simplify(places_[i]))
      effect.assignments.push_back({places_[i].index(), value, terms.boolean(true)});
  }
}

}  // namespace fsmcheck::chart
