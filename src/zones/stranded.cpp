#include "zones/stranded.hpp"

#include <deque>

#include "zones/reach.hpp"

namespace fsmcheck::zones {
namespace {

/// Those at which the spare clock, which is the last, is 0, and then with any value for that clock.
Federation withTimerStarted(const Federation& values) {
  Federation started;
  for (Zone zone : values) {
    const uint32_t spare = zone.size() - 1;
    if (!zone.constrain(spare, 0, atMost(0))) continue;
    zone.release(spare);
    add(started, std::move(zone));
  }
  return started;
}

}  // namespace

absl::flat_hash_map<uint32_t, Federation> strandedValues(Automaton& automaton, bool timePassing,
                                                         search::Effort& effort) {
  const std::vector<uint32_t> reached = reachedLocations(automaton, effort);
  struct Place {
    Federation leadThere;
    bool isWhole = false;  // Every value does.
    std::vector<Edge> into;
  };
  absl::flat_hash_map<uint32_t, Place> places;
  for (const uint32_t location : reached) places[location];
  std::deque<std::pair<uint32_t, Zone>> pending;
  const auto note = [&](uint32_t location, Zone zone) {
    Place& place = places.at(location);
    effort.spend(1 + place.leadThere.size());
    automaton.unwait(location, zone);
    if (!add(place.leadThere, zone)) return;
    place.isWhole = zone.includes(automaton.allowed(location)[0]);
    pending.emplace_back(location, std::move(zone));
  };
  for (const uint32_t location : reached) {
    const Zone all = automaton.allowed(location)[0];
    if (Zone late = all; timePassing && late.constrain(0, all.size() - 1, atMost(-1))) note(location, std::move(late));
    if (places.at(location).isWhole) continue;
    for (Zone& zone : automaton.where(location, all, *automaton.residual(location, 1))) note(location, std::move(zone));
    std::vector<Edge> edges;
    if (!places.at(location).isWhole) automaton.listEdges(location, edges);
    for (const Edge& edge : edges) {
      if (const auto target = places.find(edge.target); target != places.end()) target->second.into.push_back(edge);
    }
  }
  for (; !pending.empty(); pending.pop_front()) {
    const auto& [location, zone] = pending.front();
    for (const Edge& edge : places.at(location).into) {
      if (places.at(edge.source).isWhole) continue;
      if (std::optional<Zone> leaving = automaton.before(edge, zone)) note(edge.source, std::move(*leaving));
    }
  }

  absl::flat_hash_map<uint32_t, Federation> stranded;
  for (const auto& [location, place] : places) {
    if (place.isWhole) continue;
    Federation rest = automaton.allowed(location);
    for (const Zone& zone : place.leadThere) subtract(rest, zone);
    if (timePassing) rest = withTimerStarted(rest);
    if (!rest.empty()) stranded[location] = std::move(rest);
  }
  return stranded;
}

}  // namespace fsmcheck::zones
