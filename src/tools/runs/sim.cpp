// A simulation is a layer of runs for each event given.
#include "fsmcheck/sim.hpp"

#include <deque>

#include "base/diagnostics.hpp"
#include "check/describe.hpp"
#include "check/event_text.hpp"
#include "system/stepper.hpp"
#include "tools/runs/run_layer.hpp"

namespace fsmcheck {
namespace {

struct Layer {
  RunLayer runs;
  TraceStep ifIgnored;
};

}  // namespace

class Simulation::Runs {
 public:
  explicit Runs(Spec spec)
      : spec_(std::move(spec)), model_(spec_.loaded().model), steps_(spec_.loaded()), reader_(model_) {
    RunLayer first(kMaxStates, nullptr);
    first.addStarts(steps_);
    push({std::move(first), {}});
  }

  Outcome take(std::string_view text) {
    const std::optional<EventCall> call = reader_.read(text);
    const bool mayIgnore = steps_.mayBeIgnored(call ? call->event : kNone);
    if (!call && !mayIgnore) reader_.refuse(text);

    RunLayer layer = last().next();
    std::vector<const RunEnd*> idle;
    for (const RunEnd& end : last().ends) {
      std::vector<Step> steps;
      if (call) steps = steps_.from(end.state(), steps_.actionOf(call->event), call->arguments, layer.isComplete);
      if (steps.empty()) idle.push_back(&end);
      for (Step& step : steps) layer.add(&end, std::move(step));
    }
    Outcome outcome = !layer.ends.empty() ? Outcome::Taken : layer.faulting ? Outcome::Faults : Outcome::Ignored;
    TraceStep ifIgnored;
    if (mayIgnore) {
      ifIgnored = call ? describeIgnored(*call) : TraceStep{.event = std::string(text)};
      for (const RunEnd* end : idle) {
        for (State& state : steps_.afterIgnoring(end->state())) layer.add(end, {.after = std::move(state)});
      }
      if (outcome == Outcome::Faults && !idle.empty()) outcome = Outcome::Ignored;
    }
    if (layer.ends.empty() && !layer.faulting) return layer.isComplete ? Outcome::Refused : Outcome::Unknown;
    push({std::move(layer), std::move(ifIgnored)});
    return outcome;
  }

  bool undo() {
    if (layers_.size() == 1) return false;
    layers_.pop_back();
    return true;
  }

  Trace trace() const {
    const RunEnd* end = acceptingEnd();
    return traceTo(end ? *end : last().ends.empty() ? last().faulting.value() : last().ends.front());
  }

  std::vector<std::string> possibleEvents() const {
    std::vector<State> states;
    for (const RunEnd& node : last().ends) states.push_back(node.state());
    return steps_.possibleEvents(states);
  }

  std::optional<bool> accepts() const {
    if (acceptingEnd()) return true;
    return model_.accepting.isFalse() || !last().isComplete ? std::nullopt : std::optional(false);
  }

  std::optional<Diagnostic> fault() const {
    for (const Layer& layer : layers_) {
      if (layer.runs.faulting) return traceTo(*layer.runs.faulting).fault;
    }
    return std::nullopt;
  }

 private:
  const RunLayer& last() const { return layers_.back().runs; }

  void push(Layer layer) {
    layers_.emplace_back(std::move(layer)).runs.close(steps_, [](const Step&) { return true; });
  }

  TraceStep describeIgnored(const EventCall& call) const {
    const model::Event& event = model_.events[call.event];
    return {.event = event.name, .arguments = describe(call.arguments, event.parameters)};
  }

  const RunEnd* acceptingEnd() const {
    for (const RunEnd& node : last().ends) {
      if (evaluate(model_.accepting, node.state()).isTrue()) return &node;
    }
    return nullptr;
  }

  Trace traceTo(const RunEnd& end) const {
    const std::vector<const RunEnd*> way = end.way();
    Trace trace = describe(spec_.loaded(), Execution{way.front()->state()});
    size_t events = 0;
    for (const RunEnd* node : std::span(way).subspan(1)) {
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
  std::deque<Layer> layers_;  // The start's, then one for each event.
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
