#include "tools/cover/tour/network.hpp"

namespace fsmcheck::search {

ShortestWalks::ShortestWalks(const Network& network)
    : tail(network.edges()), last(network.nodes()), depth(network.nodes()) {
  uint32_t next = Network::kOrigin + 1;
  for (uint32_t node = 0; node < network.nodes(); ++node) {
    for (uint32_t edge = network.heads.begin(node); edge < network.heads.end(node); ++edge) {
      tail[edge] = node;
      if (network.head(edge) != next) continue;
      last[next] = edge;
      depth[next++] = depth[node] + 1;
    }
  }
}

Walk ShortestWalks::to(uint32_t node) const {
  Walk walk(depth[node]);
  for (auto edge = walk.rbegin(); edge != walk.rend(); ++edge) {
    *edge = last[node];
    node = tail[*edge];
  }
  return walk;
}

}  // namespace fsmcheck::search
