// A state S with children is the cluster `cluster_S`. Its edges join a point, which is alone in `cluster_S_root`, and
// which has no width if the children are parallel. The model's current state is highlighted.
#include "import/dot/python.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "import/core/chart.hpp"
#include "import/core/label_reader.hpp"
#include "import/core/text.hpp"

namespace fsmcheck::dot {
namespace {

class PythonReader {
  using Id = Chart::Id;
  static constexpr Id kTop = Chart::kTop;

 public:
  PythonReader(const syntax::Name& name, const Graph& graph, Doubts& doubts)
      : graph_(graph), doubts_(doubts), chart_(name) {}

  syntax::File read(const LoadOptions& options) && {
    if (graph_.nodes.empty()) fail(graph_.place, "this graph has no states", "add an edge such as `a -> b`");
    if (!options.stopState.empty())
      throw InputError("-k is not for a graph from Python's transitions", "add --dialect drawn");
    addStates();
    addDefaults();
    addStart(!options.initial.empty());
    for (const Edge& edge : graph_.edges) {
      for (const Label& label : readPythonLabel(edge.label.shown)) {
        // One with no trigger marks a default child, or the automatic transition that the model last took.
        if (!label.event.empty()) addTransition(states_[edge.from], states_[edge.to], label, edge.place);
      }
    }
    refuseRaces();
    doubtPythonDrawing(graph_.place, doubts_);
    return std::move(chart_).finish();
  }

 private:
  /// The cluster that the node stands for, if it is such a point.
  uint32_t clusterOf(const Node& node) const {
    if (node.shape != "point" || node.cluster == kNoCluster) return kNoCluster;
    const Cluster& root = graph_.clusters[node.cluster];
    const bool isRoot = root.parent != kNoCluster && root.id == graph_.clusters[root.parent].id + "_root";
    return isRoot && root.id.starts_with("cluster_") ? root.parent : kNoCluster;
  }

  void addStates() {
    std::vector<Id> owners(graph_.clusters.size(), kTop);
    std::map<std::string, Id> byName;
    for (const Node& node : graph_.nodes) {
      const uint32_t own = clusterOf(node);
      const Cluster* cluster = own == kNoCluster ? nullptr : &graph_.clusters[own];
      const std::string name = cluster ? cluster->id.substr(cluster->id.find('_') + 1) : node.id;
      const auto [known, isNew] = byName.try_emplace(name, chart_.size());
      const Id state = states_.emplace_back(isNew ? chart_.addState(name, node.place) : known->second);
      if (cluster) owners[own] = state;
      if (cluster && node.hasNoWidth) chart_.state(state).kind = syntax::State::Kind::Parallel;
      for (const std::string& fill : {node.fill, cluster ? cluster->fill : ""}) hasMoved_ |= fill == "azure";
      if (node.doubleBorder || node.fill == "darksalmon" || (cluster && cluster->fill == "darksalmon"))
        active_.push_back(state);
      doubtCallbacks(cluster ? cluster->label : node.label.value_or(Text()).shown, state);
    }
    for (size_t index = 0; index < graph_.nodes.size(); ++index) {
      const uint32_t own = clusterOf(graph_.nodes[index]);
      uint32_t around = own == kNoCluster ? graph_.nodes[index].cluster : graph_.clusters[own].parent;
      while (around != kNoCluster && owners[around] == kTop) around = graph_.clusters[around].parent;
      if (around != kNoCluster && !chart_.contains(states_[index], owners[around]))
        chart_.setParent(states_[index], owners[around]);
    }
  }

  void doubtCallbacks(std::string_view label, Id state) {
    if (label.find("\n- ") == kNowhere) return;
    const syntax::Name& name = chart_.name(state);
    const bool moves =
        label.find("+ to_") != kNowhere || label.find("(to_") != kNowhere || label.find(", to_") != kNowhere;
    (doubts_.*(moves ? &Doubts::warn : &Doubts::note))(
        name.place, fmt::format("the callbacks of '{}' are not read", name.text),
        "a trigger that a callback fires is a step of its own, and only if it is drawn");
  }

  bool isParallel(Id state) { return state != kTop && chart_.state(state).kind == syntax::State::Kind::Parallel; }

  void addDefaults() {
    for (const Edge& edge : graph_.edges) {
      const Id from = states_[edge.from], to = states_[edge.to];
      const Labels labels = readPythonLabel(edge.label.shown);
      const auto isBare = [](const Label& label) { return label.event.empty(); };
      if (chart_.parent(to) == from && !isParallel(from) && std::any_of(labels.begin(), labels.end(), isBare))
        defaults_.emplace(from, to);
    }
    std::vector<bool> hasChildren(chart_.size());
    for (Id state = 0; state < hasChildren.size(); ++state) {
      if (chart_.parent(state) != kTop) hasChildren[chart_.parent(state)] = true;
    }
    for (Id state = 0; state < hasChildren.size(); ++state) {
      if (!hasChildren[state]) chart_.state(state).kind = syntax::State::Kind::Plain;
      if (!hasChildren[state] || isParallel(state)) continue;
      if (!defaults_.contains(state)) defaults_.emplace(state, chart_.addItself(state));
      chart_.addInitial(state, defaults_.at(state));
    }
  }

  void addStart(bool isGiven) {
    for (const Id state : active_) {
      const auto isInside = [&](Id other) { return other != state && chart_.contains(state, other); };
      if (std::none_of(active_.begin(), active_.end(), isInside)) chart_.addInitial(kTop, state);
    }
    if (active_.empty()) chart_.addInitial(kTop, 0);
    if (isGiven || (!active_.empty() && !hasMoved_)) return;
    const syntax::Name& name = chart_.name(active_.empty() ? 0 : active_[0]);
    doubts_.warn(
        name.place,
        fmt::format("{}, so the machine starts in '{}'",
                    active_.empty() ? "no state is highlighted" : "this was drawn after a transition", name.text),
        "draw the model before it moves, or give --initial");
  }

  /// The package exits no more than it must to reach the destination, where a statechart would exit a whole parallel
  /// state. So a transition that stays within one is made to stay within its region.
  void addTransition(Id from, Id to, const Label& label, Place place) {
    syntax::Transition& transition = chart_.connect(from, to, label, place);
    if (label.kind == Label::Kind::Internal) return uses_.push_back({from, from, label.event, place});
    uses_.push_back({from, to, label.event, place});
    for (Id region = to; region != kTop; region = chart_.parent(region)) {
      if (!isParallel(chart_.parent(region)) || chart_.contains(region, from)) continue;
      fail(place, fmt::format("'{}' leads into the region '{}' from outside it", label.event, chart_.name(region).text),
           "transitions would enter no other region, which a statechart cannot say; aim at the parallel state");
    }
    if (chart_.contains(from, to)) transition.scope = syntax::Scope::Internal;
    if (from == to || !chart_.contains(to, from) || !isParallel(chart_.parent(to))) return;
    if (isParallel(to)) {
      fail(place,
           fmt::format("'{}' enters the parallel region '{}' again from within", label.event, chart_.name(to).text),
           "a statechart would restart its sibling regions too; draw the transition from the region itself");
    }
    transition.targets[0].text = chart_.name(defaults_.at(to)).text;
  }

  /// The package takes the regions' transitions one after another, even once one of them has left the parallel state.
  void refuseRaces() {
    for (const Use& use : uses_) {
      for (Id region = use.from; region != kTop; region = chart_.parent(region)) {
        const Id parallel = chart_.parent(region);
        if (!isParallel(parallel) || chart_.contains(region, use.to)) continue;
        const auto races = [&](const Use& other) {
          return other.event == use.event && other.from != parallel && chart_.contains(parallel, other.from) &&
                 !chart_.contains(region, other.from) && other.to != use.to;
        };
        if (std::none_of(uses_.begin(), uses_.end(), races)) continue;
        fail(use.place,
             fmt::format("'{}' leaves '{}' here, and another of its regions takes that trigger differently", use.event,
                         chart_.name(parallel).text),
             "the outcome depends on the order of the regions; give one of the two another trigger");
      }
    }
  }

  struct Use {
    Id from;
    Id to;
    std::string_view event;
    Place place;
  };

  const Graph& graph_;
  Doubts& doubts_;
  Chart chart_;
  std::vector<Id> states_;  // By node.
  std::vector<Id> active_;
  std::map<Id, Id> defaults_;  // What entering each state with children enters, unless it is parallel.
  std::vector<Use> uses_;
  bool hasMoved_ = false;
};

}  // namespace

syntax::File readPythonGraph(const syntax::Name& name, const Graph& graph, const LoadOptions& options, Doubts& doubts) {
  return PythonReader(name, graph, doubts).read(options);
}

}  // namespace fsmcheck::dot
