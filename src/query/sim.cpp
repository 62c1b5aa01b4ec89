// A simulation is a layer of states for each event given: the subset construction, with a way back from each state.
#include "fsmcheck/sim.hpp"

#include <algorithm>
#include <deque>

#include <absl/container/flat_hash_set.h>

#include "base/diagnostics.hpp"
#include "query/describe.hpp"
#include "query/event_text.hpp"
#include "query/runs/event_steps.hpp"
#include "system/stepper.hpp"

namespace fsmcheck {
namespace {

/// The end of a run.
struct Node {
  const Node* parent = nullptr;
  Step step;  // From the parent. At a start, or after an event that was ignored, it has only the state.
  const State& state() const { return step.after; }
};

/// Where the runs are after some event, the nearest first.
struct Layer {
  TraceStep ifIgnored;
  std::deque<Node> nodes;
  std::optional<Node> faulting;
  bool isComplete = true;  // Whether every run is followed.
};

}  // namespace

class Simulation::Runs {
 public:
  explicit Runs(Spec spec)
      : spec_(std::move(spec)), model_(spec_.loaded().model), steps_(spec_.loaded()), reader_(model_) {
    Layer& first = layers_.emplace_back();
    for (State& state : steps_.starts(first.isComplete)) {
      add(first, {nullptr, {.after = std::move(state)}});
    }
    addSilentSteps(first);
  }

  Outcome take(std::string_view text) {
    const std::optional<EventCall> call = reader_.read(text);
    const bool mayIgnore = steps_.mayBeIgnored(call ? call->event : kNone);
    if (!call && !mayIgnore) reader_.refuse(text);

    const Layer& before = layers_.back();
    Layer layer{.isComplete = before.isComplete};
    seen_.clear();
    std::vector<const Node*> idle;
    for (const Node& node : before.nodes) {
      if (!call || !fire(layer, node, steps_.actionOf(call->event), call->arguments)) idle.push_back(&node);
    }
    Outcome outcome = !layer.nodes.empty() ? Outcome::Taken : layer.faulting ? Outcome::Faults : Outcome::Ignored;
    if (mayIgnore) {
      layer.ifIgnored = call ? describeIgnored(*call) : TraceStep{.event = std::string(text)};
      for (const Node* node : idle) ignore(layer, *node);
      if (outcome == Outcome::Faults && !idle.empty()) outcome = Outcome::Ignored;
    }
    if (layer.nodes.empty() && !layer.faulting) return layer.isComplete ? Outcome::Refused : Outcome::Unknown;
    addSilentSteps(layers_.emplace_back(std::move(layer)));
    return outcome;
  }

  bool undo() {
    if (layers_.size() == 1) return false;
    layers_.pop_back();
    return true;
  }

  Trace trace() const {
    const Layer& last = layers_.back();
    const Node* end = acceptingNode();
    return traceTo(end ? *end : last.nodes.empty() ? last.faulting.value() : last.nodes.front());
  }

  std::vector<std::string> possibleEvents() const {
    std::vector<State> states;
    for (const Node& node : layers_.back().nodes) states.push_back(node.state());
    return steps_.possibleEvents(states);
  }

  std::optional<bool> accepts() const {
    if (acceptingNode()) return true;
    return model_.accepting.isFalse() || !layers_.back().isComplete ? std::nullopt : std::optional(false);
  }

  std::optional<Diagnostic> fault() const {
    for (const Layer& layer : layers_) {
      if (layer.faulting) return traceTo(*layer.faulting).fault;
    }
    return std::nullopt;
  }

 private:
  void add(Layer& layer, Node node) {
    if (node.step.fault) {
      if (!layer.faulting) layer.faulting = std::move(node);
    } else if (layer.nodes.size() >= kMaxStates) {
      layer.isComplete = false;
    } else if (seen_.insert(node.state()).second) {
      layer.nodes.push_back(std::move(node));
    }
  }

  /// False if the action, which may be kNone, has no step from there.
  bool fire(Layer& layer, const Node& from, uint32_t action, const std::vector<Number>& arguments) {
    std::vector<Step> steps = steps_.from(from.state(), action, arguments, layer.isComplete);
    for (Step& step : steps) add(layer, {&from, std::move(step)});
    return !steps.empty();
  }

  void addSilentSteps(Layer& layer) {
    for (size_t i = 0; i < layer.nodes.size(); ++i) {
      for (const uint32_t action : steps_.silentActions()) fire(layer, layer.nodes[i], action, {});
    }
  }

  void ignore(Layer& layer, const Node& from) {
    for (State& state : steps_.afterIgnoring(from.state())) add(layer, {&from, {.after = std::move(state)}});
  }

  TraceStep describeIgnored(const EventCall& call) const {
    const model::Event& event = model_.events[call.event];
    TraceStep step{.event = event.name};
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      const model::Parameter& parameter = event.parameters[i];
      step.arguments.push_back({parameter.name, describe(call.arguments[i], parameter.term.sort(), parameter.labels)});
    }
    return step;
  }

  const Node* acceptingNode() const {
    for (const Node& node : layers_.back().nodes) {
      if (evaluate(model_.accepting, node.state()).isTrue()) return &node;
    }
    return nullptr;
  }

  Trace traceTo(const Node& end) const {
    std::vector<const Node*> way;
    for (const Node* node = &end; node; node = node->parent) way.push_back(node);
    std::reverse(way.begin(), way.end());

    Trace trace = describe(spec_.loaded(), Execution{way.front()->state()});
    size_t events = 0;
    for (const Node* node : std::span(way).subspan(1)) {
      if (node->step.firings.empty()) {
        trace.steps.push_back(layers_[++events].ifIgnored);
        trace.states.push_back(trace.states.back());
        continue;
      }
      if (node->step.event != kNone) ++events;
      Trace piece = describe(spec_.loaded(), Execution{node->parent->state(), {node->step}});
      trace.steps.push_back(std::move(piece.steps.front()));
      if (piece.states.size() > 1) trace.states.push_back(std::move(piece.states.back()));
      trace.fault = std::move(piece.fault);
    }
    return trace;
  }

  Spec spec_;
  const model::Model& model_;
  EventSteps steps_;
  EventReader reader_;
  std::deque<Layer> layers_;         // The start's, then one for each event.
  absl::flat_hash_set<State> seen_;  // The states of the layer that is being made.
};

Simulation::Simulation(Spec spec) : runs_(std::make_unique<Runs>(std::move(spec))) {}
Simulation::~Simulation() = default;
Simulation::Outcome Simulation::take(std::string_view event) { return runs_->take(event); }
bool Simulation::undo() { return runs_->undo(); }
Trace Simulation::trace() const { return runs_->trace(); }
std::vector<std::string> Simulation::possibleEvents() const { return runs_->possibleEvents(); }
std::optional<bool> Simulation::accepts() const { return runs_->accepts(); }
std::optional<Diagnostic> Simulation::fault() const { return runs_->fault(); }

std::vector<std::string> splitEvents(std::string_view list) { return splitAtCommas(list); }

}  // namespace fsmcheck
