#include "import/dot/roles.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "import/core/label_reader.hpp"
#include "import/core/text.hpp"

namespace fsmcheck::dot {
namespace {

constexpr std::string_view kSubstateStartPrefix = "cluster_";
constexpr std::string_view kSubstateStartSuffix = "-init";

bool isBorderless(const Node& node) { return node.shape == "none" || node.shape.starts_with("plain"); }

bool showsNothing(const Node& node) { return node.shape == "point" || node.invisible || trim(node.shown()).empty(); }

bool isLearnedStart(const Node& node) { return node.id.starts_with("__start") && isDigit(node.id.back()); }

bool saysStart(const Node& node) {
  const std::string_view shown = trim(node.shown());
  return startsWithAnyCase(shown, "start") || startsWithAnyCase(shown, "init") || startsWithAnyCase(shown, "begin");
}

bool isBox(const Node& node) { return node.shape == "box" || node.shape.starts_with("rect") || node.shape == "square"; }

struct Degree {
  uint32_t in = 0;
  uint32_t out = 0;
  bool pointsLikeMarker = false;
};

std::vector<Degree> degreesOf(const Graph& graph) {
  std::vector<Degree> degrees(graph.nodes.size());
  std::vector<bool> blank, borderless;
  for (const Node& node : graph.nodes) {
    blank.push_back(showsNothing(node));
    borderless.push_back(isBorderless(node));
  }
  for (const Edge& edge : graph.edges) {
    if (edge.invisible) continue;
    ++degrees[edge.from].out;
    ++degrees[edge.to].in;
    if (!blank[edge.from] && !borderless[edge.from]) continue;
    // Where the states look the same, being blank or borderless marks nothing.
    const Node& from = graph.nodes[edge.from];
    const Node& to = graph.nodes[edge.to];
    const bool standsOut = blank[edge.from]
                               ? !blank[edge.to] || from.invisible ||
                                     (from.shape != to.shape && (from.shape == "point" || borderless[edge.from]))
                               : !borderless[edge.to] && edge.label.shown.empty();
    if (standsOut) degrees[edge.from].pointsLikeMarker = true;
  }
  return degrees;
}

Role roleOf(const Node& node, const Degree& degree) {
  if (node.isScaffold) return Role::Decoration;
  if (isLearnedStart(node)) return degree.in == 0 ? Role::Start : Role::State;
  if (degree.in > 0) return Role::State;
  if (degree.out == 0) {
    const bool isLegend = node.id == "legend" && isBorderless(node);
    return isLegend || node.invisible || node.shape == "point" ? Role::Decoration : Role::State;
  }
  if (node.id.starts_with(kSubstateStartPrefix) && node.id.ends_with(kSubstateStartSuffix)) return Role::SubstateStart;
  if (namesAnyState(node.shown())) return Role::AnyState;
  return degree.pointsLikeMarker ? Role::Start : Role::State;
}

Dialect dialectNamed(const std::string& name) {
  if (name == "gv2fsm") return Dialect::Gv2fsm;
  if (name == "learned") return Dialect::Learned;
  if (name == "drawn") return Dialect::Drawn;
  if (name == "transitions") return Dialect::Python;
  if (name == "tlc") return Dialect::Tlc;
  throw InputError(fmt::format("there is no dialect '{}'", name),
                   "the dialects are gv2fsm, learned, transitions, tlc and drawn");
}

Dialect detectDialect(const Graph& graph, const Roles& roles, size_t sources) {
  const auto namesFunction = [](const Edge& edge) {
    const std::string& text = edge.label.shown;
    return text.empty() || text == "#" || (isIdentifier(text) && !mayBeEmptyWord(text) && text != "Σ");
  };
  const bool allStates =
      std::all_of(roles.nodes.begin(), roles.nodes.end(), [](Role role) { return role == Role::State; });
  return allStates && sources == 1 && std::all_of(graph.edges.begin(), graph.edges.end(), namesFunction)
             ? Dialect::Gv2fsm
             : Dialect::Drawn;
}

/// Where a marker stands outside a cluster, one inside it only shows how that cluster is entered.
void keepOutermostMarkers(const Graph& graph, Roles& roles, Doubts& doubts) {
  std::vector<bool> hasMarker(graph.clusters.size() + 1);  // By cluster, after the top level.
  for (uint32_t node = 0; node < graph.nodes.size(); ++node) {
    if (roles.nodes[node] == Role::Start) hasMarker[graph.nodes[node].cluster + 1] = true;
  }
  for (uint32_t node = 0; node < graph.nodes.size(); ++node) {
    for (uint32_t around = graph.nodes[node].cluster; around != kNoCluster && roles.nodes[node] == Role::Start;) {
      around = graph.clusters[around].parent;
      if (!hasMarker[around + 1]) continue;
      roles.nodes[node] = Role::Decoration;
      doubts.warn(graph.nodes[node].place,
                  fmt::format("'{}' is read as the start of its cluster, and not of the machine", graph.nodes[node].id),
                  "an edge with `lhead` enters the cluster there");
    }
  }
}

/// In a Petri net, each bare edge joins a place and a box, which stands for a step.
bool isPetriNet(const Graph& graph) {
  return std::all_of(graph.edges.begin(), graph.edges.end(), [&](const Edge& edge) {
    return edge.label.shown.empty() && isBox(graph.nodes[edge.from]) != isBox(graph.nodes[edge.to]);
  });
}

/// For the nodes of a drawn graph that are read as states, but look like something else.
void doubtStates(const Graph& graph, const Roles& roles, const std::vector<Degree>& degrees, Doubts& doubts) {
  const bool isNet = isPetriNet(graph);
  std::map<std::string_view, uint32_t> leftByLabel;  // The states that an edge leaves.
  for (uint32_t index = 0; index < graph.nodes.size(); ++index) {
    if (degrees[index].out > 0 && !showsNothing(graph.nodes[index]))
      leftByLabel.emplace(graph.nodes[index].shown(), index);
  }
  for (uint32_t index = 0; index < graph.nodes.size(); ++index) {
    const Node& node = graph.nodes[index];
    if (roles.nodes[index] != Role::State) continue;
    if (node.cluster != kNoCluster) doubtHistory(node.id, node.shown(), node.place, doubts);
    const bool isBar = isBox(node) && (isNet || (node.filled && showsNothing(node)));
    if (isBar && std::max(degrees[index].in, degrees[index].out) > 1) {
      doubts.warn(node.place, fmt::format("'{}' is read as a state, so its edges are alternatives", node.id),
                  "forks, joins and Petri nets are not read from DOT; Mermaid has <<fork>> and <<join>>");
    } else if (degrees[index].out == 0 && leftByLabel.contains(node.shown())) {
      doubts.warn(node.place,
                  fmt::format("'{}' is read as a state with no way out, and not as '{}' drawn again", node.id,
                              graph.nodes[leftByLabel.at(node.shown())].id),
                  "nodes are told apart by their names, and not by their labels");
    } else if (node.shape == "note") {
      doubts.warn(node.place, fmt::format("the note '{}' is read as a state", node.id),
                  "attach a note by a line with `arrowhead=none`");
    } else if (node.invisible || (isBorderless(node) && showsNothing(node))) {
      doubts.warn(
          node.place, fmt::format("'{}' cannot be seen, but is read as a state", node.id),
          "an accepting state is a doublecircle, and an arrow bends at a point that a line with no head leads to");
    }
  }
}

/// A caption with an arrow looks like a marker, and `fdp` takes a node that has a cluster's name for that cluster.
void doubtRoles(const Graph& graph, const Roles& roles, Doubts& doubts) {
  std::set<std::string_view> clusters;
  for (const auto& cluster : graph.clusters) clusters.insert(cluster.id);
  std::set<uint32_t> started;  // The clusters that have a marker.
  for (uint32_t index = 0; index < graph.nodes.size(); ++index) {
    const Node& node = graph.nodes[index];
    if (roles.nodes[index] == Role::AnyState) doubtAnyState(node.id, node.place, doubts);
    if (roles.nodes[index] == Role::Start && started.insert(node.cluster).second && started.size() > 1) {
      doubts.warn(node.place, fmt::format("'{}' is read as another way for the one machine to start", node.id),
                  "for machines that run side by side, import a file for each into a .fsm file");
    }
    if (roles.nodes[index] == Role::Start && !showsNothing(node) && !isLearnedStart(node) && !saysStart(node)) {
      doubts.warn(node.place, fmt::format("'{}' is read as marking an initial state, and is no state itself", node.id),
                  "give a state a border, and a caption's edge style=invis; or give --initial");
    } else if (roles.nodes[index] == Role::State && clusters.contains(node.id) && !showsNothing(node)) {
      doubts.warn(node.place, fmt::format("'{}' is read as a state of its own, and not as the cluster", node.id),
                  "join a node of the cluster, with `ltail` or `lhead`");
    }
  }
}

}  // namespace

std::optional<Dialect> statedDialect(const Graph& graph, const LoadOptions& options) {
  if (!options.dialect.empty()) return dialectNamed(options.dialect);
  if (std::any_of(graph.nodes.begin(), graph.nodes.end(), isLearnedStart)) return Dialect::Learned;
  if (graph.name == "DiskGraph") return Dialect::Tlc;
  return graph.isFromPython ? std::optional(Dialect::Python) : std::nullopt;
}

Roles assignRoles(const Graph& graph, const LoadOptions& options, Doubts& doubts) {
  const std::optional<Dialect> stated = statedDialect(graph, options);
  const std::vector<Degree> degrees = degreesOf(graph);
  Roles roles;
  std::vector<uint32_t> sources;
  for (uint32_t node = 0; node < graph.nodes.size(); ++node) {
    const Node& drawn = graph.nodes[node];
    // gv2fsm and TLC know no markers.
    const bool isState = (stated == Dialect::Gv2fsm || stated == Dialect::Tlc) && !drawn.isScaffold;
    roles.nodes.push_back(isState ? Role::State : roleOf(drawn, degrees[node]));
    if (isState && stated == Dialect::Tlc && drawn.filled && drawn.fill.empty()) roles.initial.push_back(node);
    if (roles.nodes[node] == Role::State && degrees[node].in == 0 && degrees[node].out > 0) sources.push_back(node);
  }
  const size_t first = std::find(roles.nodes.begin(), roles.nodes.end(), Role::State) - roles.nodes.begin();
  if (first == roles.nodes.size()) fail(graph.place, "this graph has no states", "add an edge such as `a -> b`");
  roles.dialect = stated ? *stated : detectDialect(graph, roles, sources.size());

  keepOutermostMarkers(graph, roles, doubts);
  doubtRoles(graph, roles, doubts);
  if (!stated || stated == Dialect::Drawn) doubtStates(graph, roles, degrees, doubts);
  for (const Edge& edge : graph.edges) {
    if (roles.nodes[edge.from] == Role::Start && roles.nodes[edge.to] == Role::State) roles.initial.push_back(edge.to);
  }
  if (!roles.initial.empty() || !options.initial.empty()) return roles;

  roles.initial.push_back(sources.size() == 1 ? sources[0] : first);
  constexpr std::string_view kHint = "point an arrow at it from a node with shape=point, or give --initial";
  const Node& firstNode = graph.nodes[first];
  if (sources.size() != 1) {
    doubts.warn(firstNode.place,
                fmt::format("nothing marks the initial state, so it is the first node, '{}'", firstNode.id), kHint);
  } else if (roles.dialect == Dialect::Gv2fsm && sources[0] != first) {
    const std::string& start = graph.nodes[sources[0]].id;
    doubts.warn(
        firstNode.place,
        fmt::format("the initial state is '{}', but gv2fsm's code starts at the first node, '{}'", start, firstNode.id),
        fmt::format("name '{}' first", start));
  } else if (const Node& source = graph.nodes[sources[0]];
             sources[0] != first && sources[0] != graph.edges[0].from && !saysStart(source)) {
    doubts.warn(source.place,
                fmt::format("nothing marks the initial state, so it is '{}', which no edge enters", source.id), kHint);
  }
  return roles;
}

std::string_view ownerOfSubstateStart(const Node& node) {
  std::string_view id = node.id;
  id.remove_prefix(kSubstateStartPrefix.size());
  return id.substr(0, id.size() - kSubstateStartSuffix.size());
}

}  // namespace fsmcheck::dot
