#include "zones/zone.hpp"

#include <algorithm>

#include "base/budget.hpp"

namespace fsmcheck::zones {

Zone Zone::everything(uint32_t size) {
  Zone zone(size, kUnbounded);
  for (uint32_t i = 0; i < size; ++i) zone.at(0, i) = zone.at(i, i) = atMost(0);
  return zone;
}

bool Zone::includes(const Zone& other) const {
  return std::equal(bounds_.begin(), bounds_.end(), other.bounds_.begin(), std::greater_equal());
}

bool Zone::simulates(const Zone& other, std::span<const Maxima> maxima) const {
  for (uint32_t y = 0; y < size_; ++y) {
    const Bound* const own = &bounds_[y * size_];
    const Bound* const theirs = &other.bounds_[y * size_];
    const Bound pastLower = below(-maxima[y].lower);
    for (uint32_t x = 0; x < size_; ++x) {
      if (own[x] >= theirs[x]) continue;
      if (other(0, x) >= atMost(-maxima[x].upper) && plus(own[x], pastLower) < other(0, x)) return false;
    }
  }
  return true;
}

void Zone::relax(uint32_t i, Bound toThrough, uint32_t through) {
  if (toThrough == kUnbounded) return;
  Bound* const row = &bounds_[i * size_];
  const Bound* const onward = &bounds_[through * size_];
  for (uint32_t j = 0; j < size_; ++j) row[j] = std::min(row[j], plus(toThrough, onward[j]));
}

// A shortest path passes clock 0 once at most, so any number of limits cost one pass over the matrix.
bool Zone::restrict(std::span<const Limit> limits) {
  bool changes = false;
  for (const Limit& limit : limits) {
    if (limit.lower >= at(0, limit.clock)) continue;
    if (!meets(limit)) return false;
    relax(0, limit.lower, limit.clock);
    changes = true;
  }
  for (const Limit& limit : limits) {
    if (limit.upper >= at(limit.clock, 0)) continue;
    if (!meets(limit)) return false;
    for (uint32_t i = 1; i < size_; ++i) at(i, 0) = std::min(at(i, 0), plus(at(i, limit.clock), limit.upper));
    changes = true;
  }
  for (uint32_t i = 1; changes && i < size_; ++i) relax(i, at(i, 0), 0);
  return true;
}

bool Zone::constrain(uint32_t i, uint32_t j, Bound bound) {
  if (bound >= at(i, j)) return true;
  if (plus(bound, at(j, i)) < atMost(0)) return false;
  for (uint32_t from = 0; from < size_; ++from) relax(from, plus(at(from, i), bound), j);
  return true;
}

bool Zone::intersect(const Zone& other) {
  for (uint32_t i = 0; i < size_; ++i) {
    for (uint32_t j = 0; j < size_; ++j) {
      if (!constrain(i, j, other(i, j))) return false;
    }
  }
  return true;
}

void Zone::release(uint32_t clock) {
  for (uint32_t other = 0; other < size_; ++other) {
    if (other == clock) continue;
    at(clock, other) = kUnbounded;
    at(other, clock) = at(other, 0);
  }
}

void Zone::delay() {
  for (uint32_t i = 1; i < size_; ++i) {
    // Constants are far smaller, so only a run of a million steps can come to this.
    if (at(0, i) < -kUnbounded / 8) throw Undecided("a clock has grown too large");
    at(i, 0) = kUnbounded;
  }
}

void Zone::undelay() {
  for (uint32_t j = 1; j < size_; ++j) {
    at(0, j) = atMost(0);
    for (uint32_t i = 1; i < size_; ++i) at(0, j) = std::min(at(0, j), at(i, j));
  }
}

void Zone::assign(const Zone& source, std::span<const Origin> origins) {
  size_ = origins.size();
  bounds_.resize(size_t{size_} * size_);
  for (uint32_t i = 0; i < size_; ++i) {
    Bound* const row = &bounds_[i * size_];
    const auto [clock, offset] = origins[i];
    if (clock == Origin::kFree) {
      std::fill_n(row, size_, kUnbounded);
      row[i] = atMost(0);
      continue;
    }
    const Bound* const from = &source.bounds_[clock * source.size_];
    for (uint32_t j = 0; j < size_; ++j) {
      // A free clock is least at 0.
      const Bound bound = from[origins[j].clock == Origin::kFree ? 0 : origins[j].clock];
      row[j] = bound == kUnbounded ? bound : bound + 2 * (offset - origins[j].offset);
    }
  }
}

void Zone::extrapolate(std::span<const Maxima> maxima) {
  bool changes = false;
  const auto widen = [&](Bound& bound, Bound wider) { changes |= std::exchange(bound, wider) != wider; };
  const auto exceeds = [&](uint32_t clock, int64_t constant) { return at(0, clock) < below(-constant); };
  for (uint32_t i = 1; i < size_; ++i) {
    for (uint32_t j = 0; j < size_; ++j) {
      if (i != j && (at(i, j) > atMost(maxima[i].lower) || exceeds(i, maxima[i].lower) || exceeds(j, maxima[j].upper)))
        widen(at(i, j), kUnbounded);
    }
  }
  for (uint32_t j = 1; j < size_; ++j) {
    if (exceeds(j, maxima[j].upper)) widen(at(0, j), std::min(atMost(0), below(-maxima[j].upper)));
  }
  for (uint32_t through = 0; changes && through < size_; ++through) {
    for (uint32_t i = 0; i < size_; ++i) relax(i, at(i, through), through);
  }
}

bool add(Federation& federation, Zone zone) {
  if (std::any_of(federation.begin(), federation.end(), [&](const Zone& member) { return member.includes(zone); }))
    return false;
  std::erase_if(federation, [&](const Zone& member) { return zone.includes(member); });
  federation.push_back(std::move(zone));
  return true;
}

void subtract(Federation& federation, const Zone& zone) {
  Federation rest;
  for (Zone& member : federation) {
    Budget::tick(member.size());
    if (zone.includes(member)) continue;
    if (Zone common = member; !common.intersect(zone)) {
      rest.push_back(std::move(member));
      continue;
    }
    for (uint32_t i = 0; i < zone.size(); ++i) {
      for (uint32_t j = 0; j < zone.size(); ++j) {
        if (zone(i, j) >= member(i, j)) continue;
        if (Zone outside = member; outside.constrain(j, i, negated(zone(i, j)))) add(rest, std::move(outside));
        (void)member.constrain(i, j, zone(i, j));
      }
    }
  }
  federation = std::move(rest);
}

Federation intersection(const Federation& federation, const Zone& zone) {
  Federation common;
  for (Zone member : federation) {
    if (member.intersect(zone)) add(common, std::move(member));
  }
  return common;
}

}  // namespace fsmcheck::zones
