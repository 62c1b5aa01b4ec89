#include "tools/replay/follower.hpp"

#include <algorithm>
#include <utility>

#include "tools/runs/shown.hpp"

namespace fsmcheck::logs {
namespace {

constexpr size_t kMostPositions = (1 << 18) + 1;  // With this many, some may be missing.

}  // namespace

Follower::Follower(const LoadedSpec& spec, const Budget& budget)
    : spec_(spec),
      effort_{.budget = &budget, .doubles = false},
      graph_(spec, {.listed = std::vector(spec.system.actions.size(), false), .keepsTransitions = true}, effort_),
      taken_(spec.model.transitions.size()) {}

Follower::Run Follower::start(const std::optional<StateDemand>& state) {
  if (!start_) {
    graph_.assumeComplete();
    start_ = Run();
    for (const uint32_t node : graph_.starts()) start_->positions.push_back({node});
    start_->isComplete = graph_.isComplete();
  }
  Run run = *start_;
  if (!state) return run;
  run.showsSilentSteps = true;
  std::erase_if(run.positions, [&](const Position& at) { return !state->isMetBy(spec_.model, graph_.state(at.node)); });
  if (run.positions.empty() && !run.isComplete) {
    if (auto solved = state->solve(spec_, nullptr, {})) run.positions = {{graph_.nodeOf(solved->start)}};
  }
  // A state that is recorded in full leaves no other run.
  run.isComplete |= !run.positions.empty() && state->slots.size() == spec_.system.variables.size();
  return run;
}

bool Follower::advance(Run& run, const Observation& seen) {
  const EventSteps& steps = graph_.steps();
  graph_.assumeComplete();
  if (fault) fault.reset();
  before_ = run.positions;
  if (!run.showsSilentSteps && !steps.silentActions().empty()) addSilentSteps(run);

  next_.clear();
  for (const Position& from : before_) {
    if (seen.isSilent) {
      for (const uint32_t action : steps.silentActions()) fire(run, from, action, seen);
    } else if (seen.event == kNone || !fire(run, from, steps.actionOf(seen.event), seen)) {
      ignore(run, from, seen);
    }
  }
  run.isComplete &= graph_.isComplete();
  if (seen.after) {
    for (size_t i = 0; i < before_.size() && next_.positions.empty() && !graph_.isComplete(); ++i)
      solve(run, before_[i], seen);
    run.isComplete |= !next_.positions.empty() && seen.after->slots.size() == spec_.system.variables.size();
  }
  if (next_.positions.empty()) return false;
  run.positions.swap(next_.positions);
  if (run.positions.size() == 1) finish(run);
  return true;
}

void Follower::finish(Run& run) {
  for (Position& position : run.positions) {
    for (const uint32_t transition : position.pending) taken_[transition] = true;
    position.pending.clear();
  }
}

Refusal Follower::explain(const Run&, const Observation&, std::string_view, std::string_view) const {
  Refusal refusal;
  for (const Position& position : before_) refusal.states.push_back(graph_.state(position.node));
  return refusal;
}

void Follower::forget(std::span<Run* const> runs) {
  std::vector<uint32_t*> nodes;
  for (Run* run : runs) {
    for (Position& position : run->positions) nodes.push_back(&position.node);
  }
  if (start_) {
    for (Position& position : start_->positions) nodes.push_back(&position.node);
  }
  constexpr size_t kWordsOfANode = 32, kWordsOfATransition = 256;
  graph_.forget(nodes);
  spareRoom_ = 4 * graph_.weight() + kWordsOfANode * nodes.size() + kWordsOfATransition * taken_.size();
}

void Follower::gather(Gathering& into, Run& run, uint32_t node, std::span<const uint32_t> pending,
                      std::span<const uint32_t> more) {
  if (into.positions.size() == kMostPositions) {
    run.isComplete = false;
    return;
  }
  const auto [index, isNew] = into.set.add(node);
  if (isNew) into.positions.emplace_back().node = node;
  std::vector<uint32_t>& own = into.positions[index].pending;
  const size_t before = own.size();
  for (const std::span<const uint32_t> transitions : {pending, more}) {
    for (const uint32_t transition : transitions) {
      if (taken_[transition]) continue;
      const auto at = std::lower_bound(own.begin(), own.end(), transition);
      if (at == own.end() || *at != transition) own.insert(at, transition);
    }
  }
  if (own.size() > before) into.set.revisit(index);
}

void Follower::addSilentSteps(Run& run) {
  closed_.clear();
  for (const Position& position : run.positions) gather(closed_, run, position.node, position.pending, {});
  closed_.set.close([&](uint32_t index) {
    const Position from = closed_.positions[index];
    for (const uint32_t action : graph_.steps().silentActions()) {
      for (const EventGraph::Edge& edge : graph_.edges(from.node, action)) {
        if (edge.target == kNone) {
          noteFault(from.node, action, {});
        } else {
          gather(closed_, run, edge.target, from.pending, graph_.transitions(edge));
        }
      }
    }
    effort_.spend(1);
  });
  before_ = closed_.positions;
}

/// False if the action has no step from there, fitting or not.
bool Follower::fire(Run& run, const Position& from, uint32_t action, const Observation& seen) {
  effort_.spend(1);
  if (action == kNone) return false;
  const std::span<const EventGraph::Edge> edges = graph_.edges(from.node, graph_.callOf(action, seen.arguments));
  for (const EventGraph::Edge& edge : edges) {
    if (edge.target == kNone) {
      noteFault(from.node, action, seen.arguments);
    } else if ((!seen.hasOutputs || graph_.outputs(edge.outputs) == seen.outputs) && fits(edge.target, seen)) {
      gather(next_, run, edge.target, from.pending, graph_.transitions(edge));
    }
  }
  return !edges.empty();
}

void Follower::ignore(Run& run, const Position& from, const Observation& seen) {
  if (!seen.outputs.empty() || !graph_.steps().mayBeIgnored(seen.event)) return;
  for (const uint32_t node : graph_.afterIgnoring(from.node)) {
    if (fits(node, seen)) gather(next_, run, node, from.pending, {});
  }
}

void Follower::solve(Run& run, const Position& from, const Observation& seen) {
  if (std::count(seen.outputs.begin(), seen.outputs.end(), kNone) > 0) return;
  Term step = isEvent(spec_, seen.event, seen.arguments);
  if (seen.hasOutputs) step = step && givesExactly(spec_, seen.outputs);
  const State state = graph_.state(from.node);
  if (const std::optional<Execution> solved = seen.after.value().solve(spec_, &state, step)) {
    gather(next_, run, graph_.nodeOf(solved->steps[0].after), from.pending, solved->steps[0].transitions);
  }
}

bool Follower::fits(uint32_t node, const Observation& seen) const {
  return !seen.after || seen.after->isMetBy(spec_.model, graph_.state(node));
}

void Follower::noteFault(uint32_t node, uint32_t action, std::span<const Number> arguments) {
  if (fault) return;
  bool isComplete = true;
  for (Step& step : graph_.steps().from(graph_.state(node), action, arguments, isComplete)) {
    if (step.fault && !fault) fault = Execution{graph_.state(node), {std::move(step)}};
  }
}

}  // namespace fsmcheck::logs
