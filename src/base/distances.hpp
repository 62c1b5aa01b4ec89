// How far the nodes of a graph are from some of them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace fsmcheck {

constexpr uint32_t kUnreachable = UINT32_MAX;

/// For each of `count` nodes, the fewest edges that lead to it from a seed. `follow(node, visit)` must call `visit`
/// with the far end of each of the node's edges.
template <class Follow>
std::vector<uint32_t> distancesFrom(std::span<const uint32_t> seeds, size_t count, Follow follow) {
  std::vector<uint32_t> distances(count, kUnreachable);
  std::vector<uint32_t> queue;
  uint32_t steps = 0;
  const auto visit = [&](uint32_t node) {
    if (distances[node] != kUnreachable) return;
    distances[node] = steps;
    queue.push_back(node);
  };
  for (const uint32_t seed : seeds) visit(seed);
  for (size_t next = 0; next < queue.size() && queue.size() < count; ++next) {
    steps = distances[queue[next]] + 1;
    follow(queue[next], visit);
  }
  return distances;
}

}  // namespace fsmcheck
