#include "zones/reach.hpp"

#include <deque>

#include "base/assert.hpp"
#include "base/plural.hpp"
#include "zones/schedule.hpp"
#include "zones/symmetry.hpp"

namespace fsmcheck::zones {
namespace {

class ZoneSearch {
 public:
  /// With a `track`, it takes only the runs that begin with those locations, and then one more edge at most.
  ZoneSearch(Automaton& automaton, const Quarry& quarry, search::Effort& effort, Headway& headway,
             std::vector<uint32_t> track = {})
      : automaton_(automaton),
        quarry_(quarry),
        byDepth_(quarry.order == Order::ByDepth || quarry.bound),
        effort_(effort),
        headway_(headway),
        track_(std::move(track)) {
    if (quarry.isSymmetric && track_.empty() && symmetries_.emplace(automaton).isEmpty()) symmetries_.reset();
  }

  Outcome run() {
    for (uint32_t start = 0; start < automaton_.starts() && !found_; ++start) {
      next_ = Zone::zero(automaton_.shape(start).clocks.size());
      if (automaton_.wait(start, next_)) visit({.location = start, .place = start});
    }
    bool isCut = false;
    while (!waiting_.empty() && !found_) {
      const uint32_t index = waiting_.front();
      waiting_.pop_front();
      Node& node = nodes_[index];
      if (node.zone.size() == 0) continue;
      if (byDepth_) headway_.clear(node.depth);
      isCut = node.depth == quarry_.bound;
      if (isCut) break;
      node.isExpanded = true;
      expand(index);
      headway_.states.store(kept_, std::memory_order_relaxed);
    }
    if (found_) return {.witness = std::move(found_), .shortest = byDepth_ && automaton_.isExact()};
    return withNoWitness(automaton_, !isCut, kept_);
  }

 private:
  struct Node {
    Zone zone;  // After the wait. It has size 0 once it has been dropped.
    uint32_t location = 0;
    uint32_t parent = kNone;
    uint32_t place = 0;  // Of the edge from the parent; or the start, if it has none.
    uint32_t depth = 0;
    uint32_t sibling = kNone;  // The location's next.
    bool isExpanded = false;
  };

  void expand(uint32_t index) {
    // A successor may replace the node.
    zone_ = nodes_[index].zone;
    const uint32_t location = nodes_[index].location;
    edges_.clear();
    automaton_.listEdges(location, edges_);
    for (uint32_t place = 0; place < edges_.size() && !found_; ++place) {
      const Edge& edge = edges_[place];
      if (edge.target == kNone) {
        if (quarry_.faults && automaton_.enable(edge, next_ = zone_)) finish(index, {{location, edge, place}});
        continue;
      }
      if (!automaton_.arrive(edge, zone_, next_) || !automaton_.wait(edge.target, next_)) continue;
      if (!edge.step->isFalse() && isWanted(edge)) {
        const auto atEnd = [&](const Zone& zone) { return automaton_.where(location, zone, *edge.step); };
        return finish(index, {{location, edge, place, atEnd}, {edge.target}});
      }
      visit({.location = edge.target, .parent = index, .place = place, .depth = nodes_[index].depth + 1});
    }
  }

  bool isWanted(const Edge& edge) {
    Zone arrival;
    const Federation wanted = automaton_.where(edge.source, zone_, *edge.step);
    return std::any_of(wanted.begin(), wanted.end(), [&](const Zone& zone) {
      return automaton_.arrive(edge, zone, arrival) && automaton_.wait(edge.target, arrival);
    });
  }

  /// The node's zone is `next_`.
  void visit(Node node) {
    if (symmetries_) symmetries_->normalise(node.location, next_);
    if (!track_.empty() && (node.depth >= track_.size() || node.location != track_[node.depth])) return;
    const std::span<const Maxima> maxima = automaton_.shape(node.location).maxima;
    const uint32_t list = track_.empty() ? node.location : node.depth;
    if (list >= firstAt_.size()) firstAt_.resize(2 * list + 1, kNone);
    uint64_t compared = 0;
    for (uint32_t other = firstAt_[list]; other != kNone; other = nodes_[other].sibling) {
      ++compared;
      if (nodes_[other].zone.simulates(next_, maxima)) return spendOnVisit(effort_, next_, compared);
    }
    spendOnVisit(effort_, next_, 2 * compared);
    if (compared == 0 && quarry_.onLocation) quarry_.onLocation(node.location);

    bool replacesExpanded = false;
    for (uint32_t* link = &firstAt_[list]; *link != kNone;) {
      Node& other = nodes_[*link];
      const bool isDueSooner = byDepth_ && !other.isExpanded && other.depth < node.depth;
      if (isDueSooner || !next_.simulates(other.zone, maxima)) {
        link = &other.sibling;
        continue;
      }
      replacesExpanded |= other.isExpanded;
      node.zone = std::exchange(other.zone, {});
      *link = other.sibling;
      --kept_;
    }
    const auto index = static_cast<uint32_t>(nodes_.size());
    node.zone = next_;
    node.sibling = std::exchange(firstAt_[list], index);
    const uint32_t location = nodes_.emplace_back(std::move(node)).location;
    ++kept_;
    // Its successors will replace those of the old node, so the sooner the better (Herbreteau and Tran 2015).
    (replacesExpanded || quarry_.order == Order::Deep) && !byDepth_ ? waiting_.push_front(index)
                                                                    : waiting_.push_back(index);
    const auto wanted = [&](const Zone& zone) {
      return quarry_.where(location, zone, *automaton_.residual(location, 0));
    };
    if (quarry_.where && !wanted(next_).empty()) finish(index, {{.location = location, .atEnd = wanted}});
  }

  /// `last` are the legs from that node on.
  void finish(uint32_t index, std::vector<Leg> last) {
    const size_t steps = nodes_[index].depth;
    std::vector<Leg> legs(last.rbegin(), last.rend());
    for (; nodes_[index].parent != kNone; index = nodes_[index].parent) {
      const uint32_t source = nodes_[nodes_[index].parent].location;
      std::vector<Edge> edges;
      automaton_.listEdges(source, edges);
      legs.push_back({source, edges[nodes_[index].place], nodes_[index].place});
    }
    std::reverse(legs.begin(), legs.end());
    found_ = symmetries_ ? unpermuted(nodes_[index].place, std::span(legs).first(steps))
                         : schedule(automaton_, legs, std::nullopt, *effort_.budget);
  }

  /// The real run that those legs are permutations of. An edge's image need not be one edge, for moves are split as
  /// their guards are written, so its locations are worked out and then searched along.
  Path unpermuted(uint32_t start, std::span<const Leg> legs) {
    std::vector<uint32_t> track;
    std::vector<uint32_t> made;
    Zone zone = Zone::zero(automaton_.shape(start).clocks.size());
    for (size_t at = 0; at <= legs.size(); ++at) {
      uint32_t location = at == 0 ? start : legs[at - 1].edge->target;
      track.push_back(symmetries_->undo(location, made));
      const bool isTaken =
          (at == 0 || automaton_.arrive(*legs[at - 1].edge, Zone(zone), zone)) && automaton_.wait(location, zone);
      FSMCHECK_ASSERT(isTaken);
      symmetries_->normalise(location, zone, &made);
    }
    Headway unshared;
    search::Effort ample{.budget = effort_.budget, .doubles = false};
    return ZoneSearch(automaton_, quarry_, ample, unshared, std::move(track)).run().witness.value();
  }

  Automaton& automaton_;
  const Quarry& quarry_;
  const bool byDepth_;
  search::Effort& effort_;
  Headway& headway_;
  const std::vector<uint32_t> track_;
  std::optional<ZoneSymmetries> symmetries_;
  std::deque<Node> nodes_;
  std::vector<uint32_t> firstAt_;  // By location, or by depth on a track.
  std::deque<uint32_t> waiting_;
  uint64_t kept_ = 0;
  std::optional<Path> found_;
  std::vector<Edge> edges_;
  Zone zone_;
  Zone next_;
};

}  // namespace

Outcome reach(Automaton& automaton, const Quarry& quarry, search::Effort& effort, Headway& headway) {
  return ZoneSearch(automaton, quarry, effort, headway).run();
}

Outcome withNoWitness(const Automaton& automaton, bool isWhole, uint64_t zones) {
  if (!automaton.isExact()) throw Undecided("an argument or free value has too many values to try them all");
  return {.proved = isWhole, .method = (isWhole ? "exhaustive search of " : "search of ") + plural(zones, "zone")};
}

void spendOnVisit(search::Effort& effort, const Zone& zone, uint64_t comparisons) {
  constexpr uint64_t kBoundsPerStep = 64;
  effort.spend(1 + comparisons / 4 + uint64_t{zone.size()} * zone.size() / kBoundsPerStep);
}

std::vector<uint32_t> reachedLocations(Automaton& automaton, search::Effort& effort) {
  std::vector<uint32_t> reached;
  Headway unshared;
  reach(automaton, {.onLocation = [&](uint32_t location) { reached.push_back(location); }}, effort, unshared);
  return reached;
}

}  // namespace fsmcheck::zones
