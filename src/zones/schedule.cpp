// A clock's value is the time since it was assigned, plus what it was assigned. So each demand on clocks bounds the
// difference of two instants, and shortest paths solve those.
#include "zones/schedule.hpp"

#include <algorithm>
#include <numeric>

#include "base/assert.hpp"

namespace fsmcheck::zones {
namespace {

/// Instant 0 is the start, and instant i + 1 the end of the wait of leg i.
struct Difference {
  size_t later;
  size_t earlier;
  Bound bound;  // On `later` minus `earlier`.
};

/// For each leg, one zone at which its wait can end, such that the run can go through them all.
std::vector<Zone> chooseZones(Automaton& automaton, std::span<const Leg> legs) {
  struct Choice {
    Zone zone;
    size_t previous;
  };
  std::vector<std::vector<Choice>> choices(legs.size());
  for (size_t at = 0; at < legs.size(); ++at) {
    const Leg& leg = legs[at];
    for (size_t from = 0; from < (at == 0 ? 1 : choices[at - 1].size()); ++from) {
      Budget::tick();
      Zone zone = Zone::zero(automaton.shape(leg.location).clocks.size());
      if (at > 0 && !automaton.arrive(*legs[at - 1].edge, choices[at - 1][from].zone, zone)) continue;
      if (!leg.isLeadIn && !automaton.wait(leg.location, zone)) continue;
      if (leg.edge && !automaton.enable(*leg.edge, zone)) continue;
      for (Zone& part : leg.atEnd ? leg.atEnd(zone) : Federation{zone}) {
        const auto includes = [&](const Choice& other) { return other.zone.includes(part); };
        if (std::none_of(choices[at].begin(), choices[at].end(), includes))
          choices[at].push_back({std::move(part), from});
      }
    }
    FSMCHECK_ASSERT(!choices[at].empty());
  }
  std::vector<Zone> zones(legs.size());
  for (size_t at = legs.size(), index = 0; at-- > 0; index = choices[at][index].previous)
    zones[at] = std::move(choices[at][index].zone);
  return zones;
}

std::vector<Difference> differencesOf(Automaton& automaton, std::span<const Leg> legs) {
  struct Assigned {
    size_t instant = 0;
    int64_t value = 0;
  };
  std::vector<Assigned> last(automaton.spareClock() + 1);
  std::vector<Difference> differences;
  const std::vector<Zone> zones = chooseZones(automaton, legs);
  for (size_t at = 0; at < legs.size(); ++at) {
    const Shape& shape = automaton.shape(legs[at].location);
    const auto add = [&](size_t now, uint32_t i, uint32_t j, Bound bound) {
      last[0].instant = now;
      const Assigned& a = last[shape.clocks[i]];
      const Assigned& b = last[shape.clocks[j]];
      if (bound != kUnbounded && a.instant != b.instant)
        differences.push_back({b.instant, a.instant, bound + 2 * (b.value - a.value)});
    };
    differences.push_back({at, at + 1, atMost(0)});
    const bool isAfterPause = at > 0 && legs[at - 1].place == kNone;
    if (shape.isUrgent || (legs[at].isLeadIn && !isAfterPause)) differences.push_back({at + 1, at, atMost(0)});
    // With no choice among zones, the bounds between two clocks follow from the rest.
    for (uint32_t i = 0; i < zones[at].size(); ++i) {
      for (uint32_t j = 0; j < zones[at].size(); ++j) {
        if (i == 0 || j == 0 || legs[at].atEnd) add(at + 1, i, j, zones[at](i, j));
      }
    }
    for (uint32_t clock = 1; legs[at].edge && clock < last.size(); ++clock) {
      if (const auto value = automaton.assigned(*legs[at].edge, clock)) last[clock] = {at + 1, *value};
    }
  }
  return differences;
}

/// The earliest instants that are multiples of `grain`, if there are any.
std::optional<std::vector<Number>> earliest(size_t count, std::span<const Difference> differences,
                                            const Number& grain) {
  std::vector<Number> most;  // In grains.
  for (const Difference& each : differences) {
    const Number exact = Number(constantOf(each.bound)) / grain;
    most.push_back(isStrict(each.bound) ? exact.ceiling() - 1 : exact.floor());
  }
  std::vector<Number> instants(count);
  std::vector<size_t> pushes(
      count);  // How long a chain of bounds has led to each. One that repeats is a contradiction.
  for (bool changed = true, forwards = true; std::exchange(changed, false); forwards = !forwards) {
    Budget::tick(std::ssize(differences));
    for (size_t k = 0; k < differences.size(); ++k) {
      const size_t i = forwards ? k : differences.size() - 1 - k;
      const auto [later, earlier, bound] = differences[i];
      if (instants[later] - most[i] <= instants[earlier]) continue;
      instants[earlier] = instants[later] - most[i];
      pushes[earlier] = pushes[later] + 1;
      if (earlier == 0 || pushes[earlier] >= count) return std::nullopt;
      changed = true;
    }
  }
  for (Number& instant : instants) instant = instant * grain;
  return instants;
}

std::optional<std::vector<Number>> roundest(size_t count, std::span<const Difference> differences) {
  int64_t common = 0;
  for (const Difference& each : differences) common = std::gcd(common, constantOf(each.bound));
  Number grain = 1;
  for (; common != 0 && common % 10 == 0; common /= 10) grain = grain * 10;
  // Each strict bound on a cycle costs one grain, so one that is fine enough does if any does.
  for (;; grain = grain / 10) {
    if (auto instants = earliest(count, differences, grain)) return instants;
    if (auto instants = earliest(count, differences, grain / 2)) return instants;
    if (grain * static_cast<int64_t>(count) <= 1) return std::nullopt;
  }
}

}  // namespace

Path schedule(Automaton& automaton, std::span<const Leg> legs, std::optional<size_t> loop, const Budget& budget) {
  std::vector<Difference> differences = differencesOf(automaton, legs);
  std::vector<size_t> positions;  // Their legs.
  for (size_t at = 0; at < legs.size(); ++at) {
    if (!legs[at].isLeadIn) positions.push_back(at);
  }
  std::optional<std::vector<Number>> instants;
  if (loop) {
    differences.push_back({positions[*loop], positions.back(), below(0)});
    instants = roundest(legs.size() + 1, differences);
    differences.pop_back();
  }
  if (!instants) instants = roundest(legs.size() + 1, differences);
  FSMCHECK_ASSERT(instants.has_value());

  std::vector<uint32_t> edges;
  for (const Leg& leg : legs) {
    if (leg.place != kNone) edges.push_back(leg.place);
  }
  Path untimed = automaton.pathOf(legs[0].location, edges, budget);
  Path path{std::move(untimed.start), {}, loop};
  auto next = untimed.firings.begin();
  const auto addSettling = [&] {
    while (next != untimed.firings.end() && automaton.isInternal(*next)) path.firings.push_back(std::move(*next++));
  };
  addSettling();
  for (const size_t at : positions) {
    const Number held = (*instants)[at + 1] - (*instants)[at];
    if (!legs[at].edge) {
      if (!loop) path.lastWait = held;
    } else if (legs[at].place == kNone) {
      path.firings.push_back({.action = Firing::kPause, .wait = (*instants)[at + 2] - (*instants)[at], .held = held});
    } else {
      path.firings.emplace_back(std::move(*next++)).wait = held;
      addSettling();
    }
  }
  return path;
}

}  // namespace fsmcheck::zones
