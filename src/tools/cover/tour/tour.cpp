// Where every edge has a mark of its own the postman's tour is the shortest. Where a mark lies on many edges the
// shortest is NP-hard, and going to the nearest new mark each time comes close.
#include "tools/cover/tour/tour.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "tools/cover/tour/postman.hpp"

namespace fsmcheck::search {
namespace {

constexpr uint32_t kNoEdge = UINT32_MAX;

/// The marks that are still to be picked up.
class Missing {
 public:
  Missing(const Network& network, std::vector<bool> wanted) : network_(network), wanted_(std::move(wanted)) {}

  bool isOn(uint32_t edge) const {
    const auto marks = network_.marks[edge];
    return std::any_of(marks.begin(), marks.end(), [&](uint32_t mark) { return wanted_[mark]; });
  }
  /// Whether the edge brought anything.
  bool pickUp(uint32_t edge) {
    const bool brings = isOn(edge);
    for (const uint32_t mark : network_.marks[edge]) wanted_[mark] = false;
    return brings;
  }

 private:
  const Network& network_;
  std::vector<bool> wanted_;
};

class NearestFirst {
 public:
  NearestFirst(const Network& network, const ShortestWalks& shortest, const std::vector<bool>& wanted)
      : network_(network), shortest_(shortest), missing_(network, wanted), visits_(network.nodes()) {}

  std::vector<Walk> tour() {
    for (uint32_t first = 0; first < network_.edges();) {
      if (!missing_.isOn(first)) {
        ++first;
        continue;
      }
      const uint32_t at = walks_.empty() ? Network::kOrigin : network_.head(walks_.back().back());
      Walk way = searchFrom(at);
      if (way.empty()) {
        way = shortest_.to(shortest_.tail[first]);
        way.push_back(first);
      }
      if (shortest_.tail[way[0]] == Network::kOrigin) walks_.emplace_back();
      for (const uint32_t edge : way) {
        missing_.pickUp(edge);
        walks_.back().push_back(edge);
      }
    }
    return std::move(walks_);
  }

 private:
  struct Visit {
    uint32_t search = 0;
    uint32_t by = kNoEdge;
  };

  /// The edges to the nearest new mark, from `start` or from the origin. Nothing once searching has cost too much.
  Walk searchFrom(uint32_t start) {
    constexpr int64_t kWorkForEachSearch = 200;
    work_ += kWorkForEachSearch;
    ++searches_;
    queue_ = {start, Network::kOrigin};
    for (const uint32_t node : queue_) visits_[node] = {searches_, kNoEdge};
    for (size_t i = 0; i < queue_.size() && work_ > 0; ++i) {
      const uint32_t node = queue_[i];
      if (uint32_t edge = bestEdgeFrom(node); edge != kNoEdge) {
        Walk way;
        for (; edge != kNoEdge; edge = visits_[shortest_.tail[edge]].by) way.push_back(edge);
        std::reverse(way.begin(), way.end());
        return way;
      }
      for (uint32_t edge = network_.heads.begin(node); edge < network_.heads.end(node); ++edge, --work_) {
        Visit& visit = visits_[network_.head(edge)];
        if (visit.search == searches_) continue;
        visit = {searches_, edge};
        queue_.push_back(network_.head(edge));
      }
    }
    return {};
  }

  /// Among those with a new mark: one that stays, else one to where there is more to pick up, else any.
  uint32_t bestEdgeFrom(uint32_t node) const {
    uint32_t any = kNoEdge;
    uint32_t onward = kNoEdge;
    for (uint32_t edge = network_.heads.begin(node); edge < network_.heads.end(node); ++edge) {
      if (!missing_.isOn(edge)) continue;
      if (network_.head(edge) == node) return edge;
      if (any == kNoEdge) any = edge;
      if (onward == kNoEdge && hasMore(network_.head(edge))) onward = edge;
    }
    return onward == kNoEdge ? any : onward;
  }

  bool hasMore(uint32_t node) const {
    for (uint32_t edge = network_.heads.begin(node); edge < network_.heads.end(node); ++edge) {
      if (missing_.isOn(edge)) return true;
    }
    return false;
  }

  const Network& network_;
  const ShortestWalks& shortest_;
  Missing missing_;
  std::vector<Visit> visits_;
  std::vector<uint32_t> queue_;
  std::vector<Walk> walks_;
  uint32_t searches_ = 0;
  int64_t work_ = 50'000'000;
};

/// Cuts off what brings nothing, and breaks a long walk where a restart adds little: a short test is easier to debug.
std::vector<Walk> tidied(const std::vector<Walk>& walks, const Network& network, const ShortestWalks& shortest,
                         const std::vector<bool>& wanted) {
  constexpr size_t kLong = 1000;
  constexpr size_t kEdgesForEachAdded = 50;
  Missing missing(network, wanted);
  std::vector<Walk> kept;
  Walk piece;
  size_t useful = 0;
  const auto endPiece = [&] {
    piece.resize(std::exchange(useful, 0));
    if (!piece.empty()) kept.push_back(std::exchange(piece, {}));
  };
  for (const Walk& walk : walks) {
    for (const uint32_t edge : walk) {
      if (piece.size() >= kLong && shortest.depth[shortest.tail[edge]] <= piece.size() / kEdgesForEachAdded) {
        endPiece();
        piece = shortest.to(shortest.tail[edge]);
      }
      piece.push_back(edge);
      if (missing.pickUp(edge)) useful = piece.size();
    }
    endPiece();
  }
  return kept;
}

size_t lengthOf(const std::vector<Walk>& walks) {
  return std::accumulate(walks.begin(), walks.end(), size_t{0},
                         [](size_t sum, const Walk& walk) { return sum + walk.size(); });
}

/// How many steps have no wanted mark of their own.
uint32_t countSpareEdges(const Network& network, const std::vector<bool>& wanted) {
  std::vector<uint8_t> carriers(wanted.size());
  for (const uint32_t mark : network.marks.items()) carriers[mark] = std::min(carriers[mark] + 1, 2);
  const auto isOwn = [&](uint32_t mark) { return wanted[mark] && carriers[mark] == 1; };
  uint32_t spare = 0;
  for (uint32_t edge = network.heads.end(Network::kOrigin); edge < network.edges(); ++edge) {
    spare += std::none_of(network.marks[edge].begin(), network.marks[edge].end(), isOwn);
  }
  return spare;
}

}  // namespace

std::vector<Walk> tour(const Network& network, const std::vector<bool>& wanted, const Budget& budget) {
  const ShortestWalks shortest(network);
  const uint32_t spare = countSpareEdges(network, wanted);
  std::optional<std::vector<Walk>> best;
  const auto consider = [&](const std::vector<Walk>& walks) {
    std::vector<Walk> tidy = tidied(walks, network, shortest, wanted);
    if (!best || lengthOf(tidy) < lengthOf(*best)) best = std::move(tidy);
  };
  if (spare <= network.edges() / 2) consider(postmanTour(network, shortest, budget));
  if (spare > 0 || network.heads[Network::kOrigin].size() > 1) consider(NearestFirst(network, shortest, wanted).tour());
  return std::move(*best);
}

}  // namespace fsmcheck::search
