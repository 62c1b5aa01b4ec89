#include "import/dot/substates.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "import/core/text.hpp"

namespace fsmcheck::dot {
namespace {

using Id = Chart::Id;

/// The id of the node whose substates a cluster holds, or nothing for a cluster that only groups.
std::string_view ownerOf(const Cluster& cluster) {
  constexpr std::string_view kPrefix = "cluster";
  if (!cluster.id.starts_with(kPrefix)) return "";
  const std::string_view id = std::string_view(cluster.id).substr(kPrefix.size());
  if (cluster.label.starts_with("Substates of\n") && id.starts_with('_')) return id.substr(1);  // Stateless for Go.
  return cluster.label.substr(0, cluster.label.find('\n')) == id ? id : "";                     // For .NET.
}

}  // namespace

bool addDescription(Chart& chart, Id state, std::string_view label, LabelReader& labels) {
  if (label.find_first_of("/:") == std::string_view::npos) return false;
  if (label.starts_with('{') && label.ends_with('}')) label = label.substr(1, label.size() - 2);
  const Place place = chart.name(state).place;
  bool any = false;
  std::vector<std::string_view> lines;
  for (std::string_view line : splitTrimmed(label, '\n')) {
    // Each field of a record may hold an action.
    for (size_t bar = line.find('|'); bar != kNowhere; bar = line.find('|', bar + 1)) {
      const std::string_view next = line.substr(bar + 1);
      const std::string_view word = trim(next.substr(0, next.find('/')));
      if (word != "entry" && word != "exit" && word != "do") continue;
      lines.push_back(trim(line.substr(0, bar)));
      line = trim(next);
      bar = 0;
    }
    lines.push_back(line);
  }
  for (std::string_view line : lines) {
    // A record's first field is the name.
    if (const size_t bar = line.find('|'); bar < line.find_first_of("/[")) line = trim(line.substr(bar + 1));
    if (chart.addStateActions(state, line, place)) {
      any = true;
    } else if (line != trim(label)) {  // All on its own, it is a name or has a Moore output.
      labels.passOver(line, place);
    }
  }
  return any;
}

void Substates::read(const Graph& graph, const Roles& roles, const std::vector<Id>& states, LabelReader& labels,
                     Doubts& doubts) {
  const auto& nodes = roles.nodes;
  if (graph.clusters.empty() && std::find(nodes.begin(), nodes.end(), Role::SubstateStart) == nodes.end()) return;
  absl::flat_hash_map<std::string_view, uint32_t> nodeNamed;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node] == Role::State) nodeNamed.emplace(graph.nodes[node].id, node);
  }

  std::vector<Id> owners;  // By cluster. A parent comes before its children.
  for (const Cluster& cluster : graph.clusters) {
    const Id around = cluster.parent == kNoCluster ? Chart::kTop : owners[cluster.parent];
    const std::string_view name = ownerOf(cluster);
    const auto owner = name.empty() ? nodeNamed.end() : nodeNamed.find(name);
    const uint32_t ownersCluster = owner == nodeNamed.end() ? kNoCluster : graph.nodes[owner->second].cluster;
    // Stateless for .NET puts every cluster at the top, even that of a superstate which is a node in another.
    const bool nests =
        owner != nodeNamed.end() &&
        (ownersCluster == kNoCluster || ownersCluster == cluster.parent ||
         (graph.nodes[owner->second].shape == "Mrecord" && !graph.isWithin(owner->second, owners.size())));
    owners.push_back(nests ? states[owner->second] : around);
    // Stateless for .NET, whose nodes are records, has no node for a superstate that no transition names.
    const auto member = std::find_if(graph.nodes.begin(), graph.nodes.end(),
                                     [&](const Node& node) { return node.cluster == owners.size() - 1; });
    const bool implied =
        !name.empty() && owner == nodeNamed.end() && member != graph.nodes.end() && member->shape == "Mrecord";
    if (implied) owners.back() = chart_.addImpliedState(std::string(name), member->place, around);
    if ((!nests && !implied) || chart_.contains(owners.back(), around)) continue;
    chart_.setParent(owners.back(), around);
    if (const syntax::State& state = chart_.state(owners.back()); state.entry.empty() && state.exit.empty())
      addDescription(chart_, owners.back(), cluster.label, labels);
  }
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    const uint32_t cluster = graph.nodes[node].cluster;
    if (nodes[node] != Role::State || cluster == kNoCluster || chart_.contains(states[node], owners[cluster])) continue;
    chart_.setParent(states[node], owners[cluster]);
  }

  for (const Edge& edge : graph.edges) {
    if (nodes[edge.from] != Role::SubstateStart || nodes[edge.to] != Role::State) continue;
    const std::string_view name = ownerOfSubstateStart(graph.nodes[edge.from]);
    const auto owner = nodeNamed.find(name);
    if (owner != nodeNamed.end() && owner->second != edge.to &&
        chart_.contains(states[owner->second], states[edge.to])) {
      defaults_.emplace(states[owner->second], states[edge.to]);
    } else {
      doubts.warn(edge.place,
                  fmt::format("'{}' is no substate of '{}', so this initial transition is left out",
                              graph.nodes[edge.to].id, name),
                  "");
    }
  }

  // With no initial transition a superstate is active on its own.
  for (Id state = 0, drawn = chart_.size(); state < drawn; ++state) {
    const Id parent = chart_.parent(state);
    if (parent == Chart::kTop) continue;
    if (!defaults_.contains(parent)) defaults_.emplace(parent, chart_.addItself(parent));
    chart_.addInitial(parent, defaults_.at(parent));
  }
}

void Substates::keepSuperstateActive(syntax::Transition& transition, Id from, Id to) const {
  if (from == to || defaults_.empty()) return;
  if (chart_.contains(from, to)) transition.scope = syntax::Scope::Internal;
  // Aiming at the default substate, in place of the superstate, keeps the way inside it.
  if (chart_.contains(to, from)) transition.targets[0].text = chart_.name(defaults_.at(to)).text;
}

}  // namespace fsmcheck::dot
