#include "import/dot/edges.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "import/core/label_reader.hpp"
#include "import/core/text.hpp"

namespace fsmcheck::dot {
namespace {

void mergeParallelEdges(Graph& graph, Doubts& doubts) {
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, size_t> firstOf;
  std::vector<Edge> merged;
  for (Edge& edge : graph.edges) {
    const auto [first, isNew] = firstOf.try_emplace({edge.from, edge.to}, merged.size());
    if (isNew) {
      merged.push_back(std::move(edge));
      continue;
    }
    Edge& kept = merged[first->second];
    kept.invisible |= edge.invisible;
    if (edge.label.shown.empty() || edge.label.shown == kept.label.shown) continue;
    if (!kept.label.shown.empty()) {
      doubts.warn(
          edge.place,
          fmt::format("the graph is strict, so '{}' replaces the label '{}'", edge.label.shown, kept.label.shown),
          "remove the word `strict` to keep both edges");
    }
    kept.label = std::move(edge.label);
  }
  graph.edges = std::move(merged);
}

/// With its options, TLC's dump also has a legend, stuttering steps, and the steps that its model does not take.
void keepStepsOfTlc(Graph& graph, Doubts& doubts) {
  std::vector<bool> isLeft(graph.nodes.size());
  for (const Edge& edge : graph.edges) isLeft[edge.from] = true;
  for (uint32_t index = 0; index < graph.nodes.size(); ++index) {
    Node& node = graph.nodes[index];
    node.isScaffold = (node.cluster != kNoCluster && graph.clusters[node.cluster].id == "cluster_legend") ||
                      (node.fill == "lightyellow" && !isLeft[index]);
  }
  std::erase_if(graph.edges, [&](const Edge& edge) {
    // A second line is the condition that failed.
    const bool isExcluded = graph.nodes[edge.to].isScaffold || edge.label.shown.find('\n') != kNowhere;
    if (isExcluded) {
      doubts.warn(edge.place, "the steps that TLC draws as outside its model are left out",
                  "dump without `constrained`");
    } else if (edge.dashed) {
      doubts.note(edge.place, "TLC's stuttering steps are left out", "");
    }
    return isExcluded || edge.dashed;
  });
}

void passDecisions(Graph& graph, Doubts& doubts) {
  struct Decision {
    std::vector<Edge> in;
    std::vector<Edge> out;
  };
  std::map<uint32_t, Decision> decisions;
  for (uint32_t node = 0; node < graph.nodes.size(); ++node) {
    if (graph.nodes[node].shape == "diamond" && namesDecision(graph.nodes[node].id)) decisions.try_emplace(node);
  }
  if (decisions.empty()) return;
  for (const Edge& edge : graph.edges) {
    if (decisions.contains(edge.to)) decisions[edge.to].in.push_back(edge);
    if (decisions.contains(edge.from)) decisions[edge.from].out.push_back(edge);
  }
  const auto isRecord = [&](uint32_t node) { return graph.nodes[node].shape == "Mrecord"; };
  std::erase_if(decisions, [&](const auto& entry) {
    const auto& [in, out] = entry.second;
    // Stateless repeats the trigger on each edge out, which tells its diamonds from those drawn by hand.
    const std::string_view trigger = in.size() == 1 && isRecord(in[0].from) ? parseLabel(in[0].label.shown).event : "";
    return trigger.empty() || !std::all_of(out.begin(), out.end(), [&](const Edge& edge) {
             return isRecord(edge.to) && edge.label.shown.starts_with(trigger);
           });
  });
  std::erase_if(graph.edges,
                [&](const Edge& edge) { return decisions.contains(edge.from) || decisions.contains(edge.to); });
  for (auto& [node, decision] : decisions) {
    const Edge& in = decision.in[0];
    graph.nodes[node].isScaffold = true;
    const bool hasDestinations = !decision.out.empty();
    doubtDecision(graph.nodes[node].id, hasDestinations, in.place, doubts);
    for (uint32_t state = 0; !hasDestinations && state < graph.nodes.size(); ++state) {
      if (isRecord(state)) decision.out.push_back({.to = state, .place = in.place});
    }
    for (const Edge& out : decision.out) {
      graph.edges.push_back({.from = in.from,
                             .to = out.to,
                             .label = {labelThroughDecision(in.label.shown, out.label.shown)},
                             .place = out.place});
    }
  }
}

bool isPointOrUnseen(const Node& node) { return (node.shape == "point" || node.invisible) && !node.doubleBorder; }

void dropNotes(Graph& graph) {
  std::vector<bool> hasArrow(graph.nodes.size());
  for (const Edge& edge : graph.edges) {
    if (!edge.hasNoHead && !edge.invisible) hasArrow[edge.from] = hasArrow[edge.to] = true;
  }
  const auto isNote = [&](uint32_t node) { return !hasArrow[node] && graph.nodes[node].shape == "note"; };
  for (uint32_t node = 0; node < graph.nodes.size(); ++node) graph.nodes[node].isScaffold |= isNote(node);
  std::erase_if(graph.edges, [&](const Edge& edge) { return isNote(edge.from) || isNote(edge.to); });
}

/// To bend an arrow, people draw a line with no head to a point, and the arrow from there.
void passBends(Graph& graph) {
  struct Ways {
    std::vector<size_t> in;
    std::vector<size_t> out;
  };
  std::map<uint32_t, Ways> bends;
  for (const Edge& edge : graph.edges) {
    if (edge.hasNoHead && isPointOrUnseen(graph.nodes[edge.to])) bends.try_emplace(edge.to);
  }
  if (bends.empty()) return;
  for (size_t index = 0; index < graph.edges.size(); ++index) {
    const Edge& edge = graph.edges[index];
    if (edge.invisible) continue;
    if (bends.contains(edge.to)) bends[edge.to].in.push_back(index);
    if (bends.contains(edge.from)) bends[edge.from].out.push_back(index);
  }
  std::set<uint32_t> passed;
  for (auto& bend : bends) {
    const auto& ways = bend.second;
    const auto runsThrough = [&](size_t index) { return graph.edges[index].hasNoHead && index != ways.out[0]; };
    if (ways.out.size() != 1 || !std::all_of(ways.in.begin(), ways.in.end(), runsThrough)) continue;
    const Edge& onward = graph.edges[ways.out[0]];
    for (const size_t index : ways.in) {
      Edge& edge = graph.edges[index];
      edge.label.shown = std::string(trim(fmt::format("{} {}", trim(edge.label.shown), trim(onward.label.shown))));
      std::tie(edge.to, edge.toCluster, edge.hasNoHead) = std::tie(onward.to, onward.toCluster, onward.hasNoHead);
      if (const auto next = bends.find(onward.to); next != bends.end()) next->second.in.push_back(index);
    }
    graph.nodes[bend.first].isScaffold = true;
    passed.insert(bend.first);
  }
  std::erase_if(graph.edges, [&](const Edge& edge) { return passed.contains(edge.from); });
}

void doubtLines(const Graph& graph, Doubts& doubts) {
  for (const Edge& edge : graph.edges) {
    if (!edge.hasNoHead) continue;
    doubts.warn(edge.place,
                fmt::format("this line has no arrowhead, and is read as a transition from '{}' to '{}'",
                            graph.nodes[edge.from].id, graph.nodes[edge.to].id),
                "give it dir=both for two transitions, or style=invis for none");
  }
}

/// Graphviz only cuts an edge at a border that it crosses. But a point that is no state can only mean its cluster.
void keepCrossedBorders(Graph& graph, Doubts& doubts) {
  for (Edge& edge : graph.edges) {
    const auto crosses = [&](uint32_t cluster, uint32_t inside, uint32_t outside) {
      return cluster != kNoCluster && graph.isWithin(inside, cluster) &&
             (graph.nodes[inside].invisible || !graph.isWithin(outside, cluster));
    };
    if (!crosses(edge.toCluster, edge.to, edge.from)) edge.toCluster = kNoCluster;
    if (edge.fromCluster == kNoCluster || edge.invisible) continue;
    const std::string& cluster = graph.clusters[edge.fromCluster].id;
    if (!crosses(edge.fromCluster, edge.from, edge.to)) {
      doubts.warn(edge.place,
                  fmt::format("this edge does not leave '{}', so it starts from '{}' alone", cluster,
                              graph.nodes[edge.from].id),
                  "Graphviz ignores its `ltail` too");
      edge.fromCluster = kNoCluster;
    } else if (!graph.isCompound) {
      doubts.warn(edge.place, fmt::format("this edge is read as leaving every state of '{}'", cluster),
                  "Graphviz draws it from one node, unless the graph has compound=true");
    }
  }
}

/// An edge cannot join a cluster, so people put a point in it, join that, and cut the edge at the border. Bare edges
/// from such a point, or from a marker in the cluster, show where the cluster is entered.
class Anchors {
 public:
  Anchors(Graph& graph, Doubts& doubts) : graph_(graph), doubts_(doubts), entries_(graph.clusters.size()) {}

  void pass() && {
    findAnchors();
    refuseRegions();
    findEntries();
    std::vector<Edge> edges;
    for (const Edge& edge : graph_.edges) {
      if (graph_.nodes[edge.from].isScaffold && edge.fromCluster == kNoCluster) continue;
      for (const uint32_t target : targetsOf(edge)) edges.emplace_back(edge).to = target;
    }
    graph_.edges = std::move(edges);
  }

 private:
  bool isPoint(uint32_t index) const {
    const Node& node = graph_.nodes[index];
    return node.cluster != kNoCluster && isPointOrUnseen(node) && !node.id.ends_with("-init");
  }

  bool isEntry(const Edge& edge) const {
    const uint32_t cluster = graph_.nodes[edge.from].cluster;
    return isPoint(edge.from) && !edge.invisible && edge.fromCluster == kNoCluster && trim(edge.label.shown).empty() &&
           graph_.isWithin(edge.to, cluster) && !(isPoint(edge.to) && graph_.nodes[edge.to].cluster == cluster);
  }

  void findAnchors() {
    std::vector<bool> isCutAt(graph_.nodes.size()), isState(graph_.nodes.size()), isEntered(graph_.clusters.size());
    for (const Edge& edge : graph_.edges) {
      if (edge.invisible) continue;
      if (edge.fromCluster != kNoCluster) isCutAt[edge.from] = true;
      if (edge.toCluster != kNoCluster) isCutAt[edge.to] = isEntered[edge.toCluster] = true;
      if (edge.fromCluster == kNoCluster && !isEntry(edge)) isState[edge.from] = true;
      if (edge.toCluster == kNoCluster) isState[edge.to] = true;
    }
    for (uint32_t index = 0; index < graph_.nodes.size(); ++index) {
      Node& node = graph_.nodes[index];
      node.isScaffold |= isPoint(index) && !isState[index] && (isCutAt[index] || isEntered[node.cluster]);
    }
  }

  /// Statechart tools draw the regions of a parallel state as dashed clusters within one that has a point.
  void refuseRegions() const {
    std::vector<size_t> regions(graph_.clusters.size());
    for (const Cluster& cluster : graph_.clusters) {
      if (cluster.dashed && cluster.parent != kNoCluster) ++regions[cluster.parent];
    }
    for (const Node& node : graph_.nodes) {
      if (!node.invisible || node.cluster == kNoCluster || regions[node.cluster] < 2) continue;
      fail(node.place,
           fmt::format("'{}' is drawn with parallel regions, which are not read from DOT",
                       graph_.clusters[node.cluster].id),
           "export it as SCXML or Mermaid; clusters that only group states must not be dashed");
    }
  }

  void findEntries() {
    std::multimap<uint32_t, const Edge*, std::greater<>> innermostFirst;
    for (const Edge& edge : graph_.edges) {
      const Node& from = graph_.nodes[edge.from];
      if (from.isScaffold && isEntry(edge)) innermostFirst.emplace(from.cluster, &edge);
    }
    for (const auto& [cluster, edge] : innermostFirst) entries_[cluster].merge(targetsOf(*edge));
  }

  std::set<uint32_t> targetsOf(const Edge& edge) {
    if (edge.toCluster == kNoCluster || edge.invisible) return {edge.to};
    if (!entries_[edge.toCluster].empty()) return entries_[edge.toCluster];
    if (!graph_.nodes[edge.to].isScaffold) return {edge.to};
    const std::string& cluster = graph_.clusters[edge.toCluster].id;
    for (uint32_t node = 0; node < graph_.nodes.size(); ++node) {
      if (isPoint(node) || graph_.nodes[node].isScaffold || !graph_.isWithin(node, edge.toCluster)) continue;
      doubts_.warn(
          edge.place,
          fmt::format("nothing marks where '{}' starts, so this edge enters '{}'", cluster, graph_.nodes[node].id),
          "draw an edge with no label from the cluster's point to its first state");
      return {node};
    }
    fail(edge.place, fmt::format("this edge enters '{}', which has no states", cluster));
  }

  Graph& graph_;
  Doubts& doubts_;
  std::vector<std::set<uint32_t>> entries_;  // By cluster: the states in which it is entered.
};

}  // namespace

void resolveEdges(Graph& graph, std::optional<Dialect> dialect, Doubts& doubts) {
  // TLC calls its graph strict, but each of its edges is a step.
  if (dialect == Dialect::Tlc) return keepStepsOfTlc(graph, doubts);
  if (graph.isStrict) mergeParallelEdges(graph, doubts);
  const bool isDrawn = dialect.value_or(Dialect::Drawn) == Dialect::Drawn;
  if (isDrawn) {
    dropNotes(graph);
    passBends(graph);
    passDecisions(graph, doubts);
  }
  doubtLines(graph, doubts);
  if (graph.clusters.empty()) return;
  keepCrossedBorders(graph, doubts);
  if (isDrawn) Anchors(graph, doubts).pass();
}

}  // namespace fsmcheck::dot
