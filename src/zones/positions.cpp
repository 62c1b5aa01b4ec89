#include "zones/positions.hpp"

#include <algorithm>

namespace fsmcheck::zones {
namespace {

Limit pointAt(uint32_t clock, int64_t time) { return {clock, atMost(time), atMost(-time)}; }
bool isPoint(const Limit& limit) { return plus(limit.upper, limit.lower) == atMost(0); }

std::array<Limit, 3> sidesOf(const Limit& point) {
  return {Limit{point.clock, negated(point.lower)}, point, Limit{point.clock, kUnbounded, negated(point.upper)}};
}

void divideIntoBands(Zone zone, std::span<const Limit> points, absl::FunctionRef<void(Zone, const Band&)> take,
                     Band band = {}) {
  if (points.empty()) return take(std::move(zone), band);
  band.emplace_back();
  for (const Limit& side : sidesOf(points[0])) {
    band.back() = side;
    if (Zone part = zone; part.restrict({&side, 1})) divideIntoBands(std::move(part), points.subspan(1), take, band);
  }
}

/// Limits that end with the next band. A clock that is just at a threshold passes it before any comes to its own.
Band upToNext(Band band) {
  const bool leavesPoint = std::any_of(band.begin(), band.end(), isPoint);
  for (Limit& limit : band) {
    if (isPoint(limit)) limit = sidesOf(limit)[2];
    if (!leavesPoint && limit.upper != kUnbounded) limit.upper = atMost(constantOf(limit.upper));
  }
  return band;
}

}  // namespace

Positions::Positions(const Skeleton& skeleton, const ClockMaxima& maxima, const Goal& goal, Watch watch,
                     search::Effort& effort)
    : followed_(followedBy(goal)),
      restartsOnArrival_(goal.stopwatch && goal.stopwatch->startsOnArrival),
      groups_(watch.ofStates.size()),
      automaton_(skeleton, maxima, completed(std::move(watch), goal), effort) {}

Watch Positions::completed(Watch watch, const Goal& goal) const {
  std::vector<Term> bounds;
  bounds.reserve(followed_.thresholds.size());
  for (const ClockLimit& each : followed_.thresholds) bounds.push_back(each.bound);
  watch.ofStates.insert(watch.ofStates.end(), {bounds, followed_.enabled, termsOf(goal, ReadAt::Arrival)});
  return watch;
}

std::vector<Limit> Positions::thresholdsAt(uint32_t location) {
  std::vector<Limit> points;
  if (followed_.thresholds.empty()) return points;
  const Residual& bounds = residual(location, kBounds);
  for (size_t i = 0; i < bounds.terms.size(); ++i) {
    const int64_t time = timeOf(bounds.terms[i].value());
    if (time >= 0) points.push_back(pointAt(automaton_.placeOf(location, followed_.thresholds[i].clock), time));
  }
  return points;
}

// A wait enters a zone where some clock comes to its lower bound.
std::vector<Limit> Positions::changesAt(uint32_t location) {
  std::vector<Limit> points = thresholdsAt(location);
  if (followed_.enabled.empty()) return points;
  for (const Term atom : residual(location, kEnabled).terms) {
    if (atom.op() != Op::Enabled) continue;
    for (const Zone& zone : automaton_.disabled(location, atom)) {
      for (uint32_t clock = 1; clock < zone.size(); ++clock) {
        const Limit point = pointAt(clock, -constantOf(zone(0, clock)));
        if (zone(0, clock) < atMost(0) && std::ranges::count(points, point) == 0) points.push_back(point);
      }
    }
  }
  return points;
}

void Positions::begin(uint32_t location, Zone zone, Arrivals take) {
  if (!zone.restrict(automaton_.shape(location).invariant)) return;
  divideIntoBands(std::move(zone), thresholdsAt(location), [&](Zone banded, const Band& band) {
    automaton_.divide(location, std::move(banded), residual(location, kEnabled),
                      [&](Zone part, const Residual& enabled) {
                        automaton_.divide(location, std::move(part), residual(location, kOnArrival),
                                          [&](Zone first, const Residual& read) {
                                            take(std::move(first), {band, &enabled, &read});
                                          });
                      });
  });
}

Federation Positions::within(uint32_t location, Zone zone, const Phase& phase) {
  if (!zone.restrict(phase.band)) return {};
  return automaton_.whereLeft(location, std::move(zone), residual(location, kEnabled), *phase.enabled);
}

void Positions::advance(uint32_t location, Zone zone, Arrivals take) {
  const std::vector<Limit> changes = changesAt(location);
  if (changes.empty()) return;
  divideIntoBands(std::move(zone), changes, [&](Zone last, const Band& band) {
    if (automaton_.wait(location, last) && last.restrict(upToNext(band))) begin(location, std::move(last), take);
  });
}

void Positions::pause(const Edge& edge, Zone zone, const Phase& phase, Arrivals take) {
  const auto restartIf = [&](bool isNow, Zone values) {
    Zone restarted;
    if (isNow && edge.restarts && automaton_.arrive(edge, values, restarted)) values = std::move(restarted);
    return values;
  };
  advance(edge.source, restartIf(!restartsOnArrival_, std::move(zone)), [&](Zone first, const Phase& next) {
    if (next.band != phase.band || next.enabled != phase.enabled)
      take(restartIf(restartsOnArrival_, std::move(first)), next);
  });
}

void Positions::addLegs(std::vector<Leg>& legs, Leg leg, const Phase& phase) {
  const uint32_t location = leg.location;
  const bool isAfterPause = !legs.empty() && legs.back().place == kNone;
  Leg leadIn{.location = location, .edge = automaton_.pause(location), .isLeadIn = true};
  if (isAfterPause && restartsOnArrival_) std::swap(leadIn.edge->restarts, legs.back().edge->restarts);
  leadIn.atEnd = [this, location, isAfterPause, &phase](const Zone& zone) {
    Federation found;
    const auto keep = [&](Zone first, const Phase& begun) {
      if (begun == phase) add(found, std::move(first));
    };
    isAfterPause ? advance(location, zone, keep) : begin(location, zone, keep);
    return found;
  };
  legs.push_back(std::move(leadIn));

  // Each zone from which a pause sets out must have one next band.
  const std::vector<Limit> changes = leg.edge && leg.place == kNone ? changesAt(location) : std::vector<Limit>();
  leg.atEnd = [this, location, changes, &phase, atEnd = std::move(leg.atEnd)](const Zone& zone) {
    Federation found;
    for (const Zone& part : within(location, zone, phase)) {
      for (Zone& end : atEnd ? atEnd(part) : Federation{part})
        divideIntoBands(std::move(end), changes, [&](Zone last, const Band&) { add(found, std::move(last)); });
    }
    return found;
  };
  legs.push_back(std::move(leg));
}

}  // namespace fsmcheck::zones
