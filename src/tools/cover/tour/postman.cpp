// A node that more edges enter than leave must be left again, by edges taken twice or by a restart. Which ones is a
// minimum-cost flow, found by successive shortest paths, many in each round. The tour is then an Euler circuit.
#include "tools/cover/tour/postman.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace fsmcheck::search {
namespace {

constexpr uint32_t kEnd = UINT32_MAX;

/// An arc is an edge, which costs 1, or after those a node's restart, which leads to the origin for nothing.
class Postman {
 public:
  Postman(const Network& network, const ShortestWalks& shortest, const Budget& budget)
      : network_(network),
        shortest_(shortest),
        budget_(budget),
        edges_(network.edges()),
        nodes_(network.nodes()),
        potential_(network.nodes()),
        repeats_(edges_ + network.nodes()) {
    for (uint32_t edge = 0; edge < edges_; ++edge) {
      ++nodes_[network.head(edge)].surplus;
      --nodes_[shortest.tail[edge]].surplus;
    }
  }

  std::vector<Walk> tour() {
    while (!isCloseEnough()) {
      reprice();
      for (uint32_t node = 0; node < nodes_.size(); ++node) {
        while (nodes_[node].surplus > 0 && work_ < kMostWork && send(node)) {
        }
      }
    }
    restartTheRest();
    return circuit();
  }

 private:
  static constexpr uint64_t kLittleWork = 5'000'000;
  static constexpr uint64_t kMostWork = 500'000'000;

  struct Node {
    int64_t surplus = 0;
    uint32_t firstUndo = kEnd;
    uint32_t edgeCursor = 0;  // What `send` tries next in this round.
    uint32_t undoCursor = kEnd;
    bool isOnPath = false;
  };
  /// An arc that has been repeated, in a list at the node that it enters.
  struct Undo {
    uint32_t arc;
    uint32_t next;
  };
  struct Hop {
    uint32_t to;
    uint32_t arc;
    bool undoes;
  };

  Hop forward(uint32_t node, uint32_t edge) const {
    return edge < network_.heads.end(node) ? Hop{network_.head(edge), edge, false}
                                           : Hop{Network::kOrigin, edges_ + node, false};
  }
  Hop backward(uint32_t arc) const { return {arc < edges_ ? shortest_.tail[arc] : arc - edges_, arc, true}; }
  bool isOpen(const Hop& hop) const { return !hop.undoes || repeats_[hop.arc] > 0; }
  /// The cost as the potentials see it, which is never negative.
  uint32_t slack(uint32_t from, const Hop& hop) const {
    const uint32_t cost = hop.arc < edges_ ? 1 : 0;
    return potential_[from] - potential_[hop.to] + (hop.undoes ? -cost : cost);
  }

  bool isCloseEnough() const {
    uint64_t costOfRest = 0;
    bool isBalanced = true;
    for (uint32_t node = 0; node < nodes_.size(); ++node) {
      if (nodes_[node].surplus >= 0) continue;
      isBalanced = false;
      costOfRest += -nodes_[node].surplus * shortest_.depth[node];
    }
    return isBalanced || work_ >= kMostWork || budget_.stopped() || (work_ > kLittleWork && costOfRest < edges_ / 25);
  }

  /// Adds each node's distance from a surplus to its potential, so that shortest paths have no slack.
  void reprice() {
    std::vector<uint32_t> distance(nodes_.size(), kEnd);
    std::vector<std::vector<uint32_t>> byDistance(1);
    for (uint32_t node = 0; node < nodes_.size(); ++node) {
      if (nodes_[node].surplus <= 0) continue;
      distance[node] = 0;
      byDistance[0].push_back(node);
    }
    for (uint32_t near = 0; near < byDistance.size(); ++near) {
      for (size_t i = 0; i < byDistance[near].size(); ++i) {
        const uint32_t node = byDistance[near][i];
        if (distance[node] != near) continue;
        const auto relax = [&](const Hop& hop) {
          const uint32_t far = near + slack(node, hop);
          if (far >= distance[hop.to] || !isOpen(hop)) return;
          distance[hop.to] = far;
          if (far >= byDistance.size()) byDistance.resize(far + 1);
          byDistance[far].push_back(hop.to);
        };
        for (uint32_t edge = network_.heads.begin(node); edge <= network_.heads.end(node); ++edge)
          relax(forward(node, edge));
        for (uint32_t at = nodes_[node].firstUndo; at != kEnd; at = undos_[at].next) relax(backward(undos_[at].arc));
      }
    }
    for (uint32_t node = 0; node < nodes_.size(); ++node) {
      potential_[node] += distance[node];
      nodes_[node].edgeCursor = network_.heads.begin(node);
      nodes_[node].undoCursor = nodes_[node].firstUndo;
    }
    work_ += 2 * repeats_.size();
  }

  /// Sends some of a node's surplus to a node that lacks it, along hops with no slack.
  bool send(uint32_t source) {
    path_ = {{source, kEnd, false}};
    nodes_[source].isOnPath = true;
    while (!path_.empty() && nodes_[path_.back().to].surplus >= 0) {
      const uint32_t at = path_.back().to;
      Node& node = nodes_[at];
      const bool hasEdge = node.edgeCursor <= network_.heads.end(at);
      if (!hasEdge && node.undoCursor == kEnd) {
        node.isOnPath = false;
        path_.pop_back();
        if (!path_.empty()) skipHop(path_.back().to);
        continue;
      }
      const Hop hop = hasEdge ? forward(at, node.edgeCursor) : backward(undos_[node.undoCursor].arc);
      if (slack(at, hop) == 0 && isOpen(hop) && !nodes_[hop.to].isOnPath) {
        nodes_[hop.to].isOnPath = true;
        path_.push_back(hop);
      } else {
        skipHop(at);
      }
    }
    if (path_.empty()) return false;

    int64_t amount = std::min(nodes_[source].surplus, -nodes_[path_.back().to].surplus);
    for (const Hop& hop : path_) {
      nodes_[hop.to].isOnPath = false;
      if (hop.undoes) amount = std::min<int64_t>(amount, repeats_[hop.arc]);
    }
    for (const Hop& hop : std::span(path_).subspan(1)) repeat(hop, amount);
    nodes_[source].surplus -= amount;
    nodes_[path_.back().to].surplus += amount;
    work_ += path_.size();
    return true;
  }

  void skipHop(uint32_t at) {
    Node& node = nodes_[at];
    if (node.edgeCursor <= network_.heads.end(at)) {
      ++node.edgeCursor;
    } else {
      node.undoCursor = undos_[node.undoCursor].next;
    }
  }

  void repeat(const Hop& hop, uint32_t times) {
    repeats_[hop.arc] += hop.undoes ? -times : times;
    if (isListed_[hop.arc]) return;
    isListed_[hop.arc] = true;
    undos_.push_back({hop.arc, nodes_[hop.to].firstUndo});
    nodes_[hop.to].firstUndo = undos_.size() - 1;
  }

  /// What is still out of balance restarts, and goes the shortest way to where it is lacking.
  void restartTheRest() {
    std::vector<uint32_t> lacking(nodes_.size());
    for (uint32_t node = nodes_.size() - 1; node != Network::kOrigin; --node) {
      const int64_t surplus = nodes_[node].surplus;
      (surplus > 0 ? repeats_[edges_ + node] : lacking[node]) += std::abs(surplus);
      repeats_[shortest_.last[node]] += lacking[node];
      lacking[shortest_.tail[shortest_.last[node]]] += lacking[node];
    }
  }

  /// Hierholzer's algorithm, which finds the circuit from its end.
  std::vector<Walk> circuit() {
    for (uint32_t edge = 0; edge < edges_; ++edge) ++repeats_[edge];
    budget_.require(3 * sizeof(uint32_t) * std::accumulate(repeats_.begin(), repeats_.end(), uint64_t{0}));
    std::vector<uint32_t> cursors(nodes_.size());
    for (uint32_t node = 0; node < nodes_.size(); ++node) cursors[node] = network_.heads.begin(node);
    std::vector<Walk> walks;
    std::vector<std::pair<uint32_t, uint32_t>> open;  // Each arc that is not yet placed, and the node that it leaves.
    for (uint32_t at = Network::kOrigin;;) {
      uint32_t& cursor = cursors[at];
      while (cursor < network_.heads.end(at) && repeats_[cursor] == 0) ++cursor;
      if (const Hop hop = forward(at, cursor); repeats_[hop.arc] > 0) {
        --repeats_[hop.arc];
        open.emplace_back(hop.arc, std::exchange(at, hop.to));
        continue;
      }
      if (open.empty()) break;
      if (open.back().first >= edges_) {
        walks.emplace_back();
      } else {
        walks.back().push_back(open.back().first);
      }
      at = open.back().second;
      open.pop_back();
    }
    for (Walk& walk : walks) std::reverse(walk.begin(), walk.end());
    std::reverse(walks.begin(), walks.end());
    return walks;
  }

  const Network& network_;
  const ShortestWalks& shortest_;
  const Budget& budget_;
  const uint32_t edges_;
  std::vector<Node> nodes_;
  std::vector<uint32_t> potential_;
  std::vector<uint32_t> repeats_;  // By arc.
  std::vector<bool> isListed_ = std::vector<bool>(repeats_.size());
  std::vector<Undo> undos_;
  std::vector<Hop> path_;
  uint64_t work_ = 0;
};

}  // namespace

std::vector<Walk> postmanTour(const Network& network, const ShortestWalks& shortest, const Budget& budget) {
  return Postman(network, shortest, budget).tour();
}

}  // namespace fsmcheck::search
