// The positions of a goal that follows conditions through its waits, as system/waits.hpp has them, on zones.
#pragma once

#include "system/waits.hpp"
#include "zones/schedule.hpp"

namespace fsmcheck::zones {

/// For each threshold, the limit that says on which side of it the clock is, or that it is just there.
using Band = std::vector<Limit>;

/// What stays the same for as long as a position lasts.
struct Phase {
  Band band;
  const Residual* enabled = nullptr;    // The values of the Enabled atoms that are followed.
  const Residual* onArrival = nullptr;  // What the goal's terms that are read on arrival were then.

  bool operator==(const Phase&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const Phase& phase) {
    return Hash::combine(std::move(hash), phase.band, phase.enabled, phase.onArrival);
  }
};

class Positions {
 public:
  using Arrivals = absl::FunctionRef<void(Zone, const Phase&)>;

  /// `watch` must leave the latches in the residuals. The references must outlive it.
  Positions(const Skeleton& skeleton, const ClockMaxima& maxima, const Goal& goal, Watch watch, search::Effort& effort);

  Automaton& automaton() { return automaton_; }

  /// Divides the values with which a location is reached by the phase that they begin.
  void begin(uint32_t location, Zone zone, Arrivals take);
  /// The values of the zone that have the phase.
  Federation within(uint32_t location, Zone zone, const Phase& phase);
  /// The first values of the next phase, from those of the zone that are among the last of theirs.
  void pause(const Edge& edge, Zone zone, const Phase& phase, Arrivals take);

  /// Adds a position to a run. The leg's `atEnd` need not mind the phase, which must outlive the run.
  void addLegs(std::vector<Leg>& legs, Leg leg, const Phase& phase);

 private:
  enum Group : uint8_t { kBounds, kEnabled, kOnArrival };

  Watch completed(Watch watch, const Goal& goal) const;
  const Residual& residual(uint32_t location, Group group) { return *automaton_.residual(location, groups_ + group); }
  /// Divides by phase the values that a wait leads to, up to the next band in which the phase may be another.
  void advance(uint32_t location, Zone zone, Arrivals take);
  /// Each as the limit that the clock is just there.
  std::vector<Limit> thresholdsAt(uint32_t location);
  /// The same, with those at which an Enabled may turn false.
  std::vector<Limit> changesAt(uint32_t location);

  const Followed followed_;
  const bool restartsOnArrival_;
  const size_t groups_;  // Of the caller's state terms.
  Automaton automaton_;
};

}  // namespace fsmcheck::zones
