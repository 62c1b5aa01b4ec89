#include "tools/runs/event_graph.hpp"

#include <algorithm>
#include <numeric>

#include "system/stepper.hpp"

namespace fsmcheck {
namespace {

/// One flat machine whose moves only change its state and give outputs.
bool isPlainTable(const LoadedSpec& spec) {
  const System& system = spec.system;
  if (system.variables.size() != 1 || spec.model.machines.size() != 1 || spec.model.machines[0].chart) return false;
  const auto isPlainEffect = [](const Effect& effect) {
    return effect.assignments.empty() && effect.hazards.empty() && effect.transitions.empty() &&
           std::all_of(effect.outputs.begin(), effect.outputs.end(), [](const Mark& m) { return m.when.isTrue(); });
  };
  const Term always = system.terms->boolean(true);
  const auto isPlainMove = [&](const Move& move) { return move.source != kNone && move.guard == always; };
  const auto isPlainAction = [&](const Action& action) {
    return !action.internal && action.parts.size() == 1 &&
           std::all_of(action.parts[0].moves.begin(), action.parts[0].moves.end(), isPlainMove);
  };
  return std::all_of(system.effects.begin(), system.effects.end(), isPlainEffect) &&
         std::all_of(system.actions.begin(), system.actions.end(), isPlainAction);
}

}  // namespace

EventGraph::EventGraph(const LoadedSpec& spec, std::vector<bool> kept)
    : spec_(spec), steps_(spec), kept_(std::move(kept)) {
  outputs_.add({});
  if (isPlainTable(spec)) readTable();
}

void EventGraph::readTable() {
  const System& system = spec_.system;
  std::vector<uint32_t> outputsOf;
  for (const Effect& effect : system.effects) {
    std::vector<uint32_t> outputs;
    for (const Mark& mark : effect.outputs) outputs.push_back(mark.index);
    outputsOf.push_back(numberOutputs(std::move(outputs)));
  }
  rows_.resize(spec_.model.machines[0].states.size() + 1);
  for (const Action& action : system.actions) {
    for (const Move& move : action.parts[0].moves) ++rows_[move.source + 1];
  }
  std::partial_sum(rows_.begin(), rows_.end(), rows_.begin());
  edges_.resize(rows_.back());
  std::vector<uint32_t> next = rows_;
  for (uint32_t action = 0; action < system.actions.size(); ++action) {
    for (const Move& move : system.actions[action].parts[0].moves) {
      const uint32_t target = move.target == kNone ? move.source : move.target;
      edges_[next[move.source]++] = {action, target, outputsOf[move.effect], move.transition};
    }
  }
}

uint32_t EventGraph::numberOutputs(std::vector<uint32_t> outputs) {
  if (outputs.empty()) return 0;
  std::sort(outputs.begin(), outputs.end());
  outputs.erase(std::unique(outputs.begin(), outputs.end()), outputs.end());
  return outputs_.add(outputs);
}

std::vector<uint32_t> EventGraph::starts() {
  std::vector<uint32_t> nodes;
  for (State& state : steps_.starts(isComplete)) nodes.push_back(nodeOf(std::move(state)));
  std::sort(nodes.begin(), nodes.end());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

void EventGraph::addActions(uint32_t node, std::vector<uint32_t>& actions) const {
  if (isTable()) {
    for (uint32_t i = rows_[node]; i < rows_[node + 1]; ++i) {
      if (i == rows_[node] || edges_[i].action != edges_[i - 1].action) actions.push_back(edges_[i].action);
    }
    return;
  }
  const auto blocks = [&](const Part& part) {
    return !part.listens && part.control != kNone && part.movesFrom(kNone).empty() &&
           part.movesFrom(states_[node][part.control].small()).empty();
  };
  for (uint32_t i = 0; i < spec_.system.actions.size(); ++i) {
    const Action& action = spec_.system.actions[i];
    if (!action.internal && std::none_of(action.parts.begin(), action.parts.end(), blocks)) actions.push_back(i);
  }
}

std::span<const EventGraph::Edge> EventGraph::edges(uint32_t node, uint32_t action, std::span<const Number> arguments) {
  if (isTable()) {
    const Edge* const end = edges_.data() + rows_[node + 1];
    const Edge* const first = std::partition_point(std::as_const(edges_).data() + rows_[node], end,
                                                   [&](const Edge& edge) { return edge.action < action; });
    return {first, std::find_if(first, end, [&](const Edge& edge) { return edge.action != action; })};
  }
  scratch_.assign(arguments.begin(), arguments.end());
  const uint32_t values = arguments.empty() ? 0 : arguments_.add(scratch_);
  const std::pair<uint64_t, uint32_t> key = {uint64_t{node} << 32 | action, values};
  auto found = known_.find(key);
  if (found == known_.end()) found = known_.emplace(key, workOut(node, action, arguments)).first;
  isComplete &= found->second.isComplete;
  return {edges_.data() + found->second.first, found->second.count};
}

EventGraph::Known EventGraph::workOut(uint32_t node, uint32_t action, std::span<const Number> arguments) {
  Known known{static_cast<uint32_t>(edges_.size())};
  for (Step& step : steps_.from(states_[node], action, arguments, known.isComplete)) {
    const uint32_t target = step.fault ? kNone : nodeOf(std::move(step.after));
    edges_.push_back({action, target, numberOutputs(std::move(step.outputs)), taken_.add(step.transitions)});
    ++known.count;
  }
  return known;
}

absl::InlinedVector<uint32_t, 4> EventGraph::afterIgnoring(uint32_t node) {
  if (spec_.model.freeChoices.empty()) return {node};
  const auto [entry, isNew] = ignoring_.try_emplace(node);
  if (isNew) {
    for (State& each : steps_.afterIgnoring(state(node))) entry->second.push_back(nodeOf(std::move(each)));
  }
  return entry->second;
}

uint32_t EventGraph::nodeOf(State state) {
  if (isTable()) return state[0].small();
  for (size_t i = 0; i < kept_.size(); ++i) {
    if (!kept_[i]) state[i] = defaultValue(spec_.system.variables[i].term);
  }
  return states_.add(state);
}

bool EventGraph::accepts(uint32_t node) const {
  if (isTable()) return spec_.model.machines[0].states[node].accepting;
  return evaluate(spec_.model.accepting, states_[node]).isTrue();
}

size_t EventGraph::weight() const {
  if (isTable()) return 0;
  constexpr size_t kWordsOfAnEntry = 8, kWordsOfANumber = sizeof(Number) / sizeof(uint64_t);
  return states_.size() * (kWordsOfAnEntry + kWordsOfANumber * spec_.system.variables.size()) +
         (known_.size() + edges_.size() + 2 * size_t{arguments_.size()}) * kWordsOfAnEntry;
}

void EventGraph::forget(std::span<uint32_t* const> nodes) {
  if (isTable()) return;
  const Numbering<State> old = std::exchange(states_, {});
  for (uint32_t* node : nodes) *node = states_.add(old[*node]);
  taken_ = {};
  arguments_ = {};
  known_.clear();
  ignoring_.clear();
  edges_.clear();
}

}  // namespace fsmcheck
