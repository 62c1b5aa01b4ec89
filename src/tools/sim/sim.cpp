// A simulation is a layer of runs for each event given.
#include "fsmcheck/sim.hpp"

#include <deque>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "check/describe.hpp"
#include "check/event_text.hpp"
#include "check/show.hpp"
#include "syntax/exit_values.hpp"
#include "system/timing.hpp"
#include "tools/replay/recording.hpp"
#include "tools/runs/event_graph.hpp"
#include "tools/runs/run_layer.hpp"
#include "tools/runs/shown.hpp"
#include "tools/sim/refusal.hpp"
#include "tools/sim/waiting.hpp"

namespace fsmcheck {
namespace {

constexpr std::string_view kWait = "wait ";

struct Layer {
  RunLayer runs;
  TraceStep ifIgnored;
  std::optional<size_t> shown;
  std::optional<size_t> loadedSteps;   // How many steps of the loaded run lead here, if no others do.
  std::optional<size_t> beforeSilent;  // How many ends it had before silent steps were added, which waits for a need.
  std::optional<RunLayer> during;      // The silent steps within a wait.
  bool isPart = false;                 // Of the step that the next layer ends.
};

logs::Recording recordingNamed(std::vector<logs::Recording> recordings, const std::string& path,
                               const std::string& name) {
  std::vector<std::string> names;
  for (logs::Recording& each : recordings) {
    if (!name.empty() && names.emplace_back(each.name) != name) continue;
    if (each.staleness) throw InputError({*each.staleness});
    return std::move(each);
  }
  if (names.empty()) throw InputError(fmt::format("{} holds no trace", path));
  throw InputError(fmt::format("{} has no run called '{}'", path, name), suggest(name, names));
}

Spec withTime(Spec spec, bool tracksTime) {
  return tracksTime && !spec.loaded().system.timing ? Spec(trackingTime(spec.loaded())) : std::move(spec);
}

}  // namespace

class Simulation::Runs {
 public:
  explicit Runs(Spec spec)
      : spec_(std::move(spec)), model_(spec_.loaded().model), steps_(spec_.loaded()), reader_(model_) {
    layers_.push_back({RunLayer(kMaxStates, nullptr)});
    layers_.back().runs.addStarts(steps_);
  }

  const Spec& spec() const { return spec_; }

  Outcome take(std::string_view text) {
    if (const std::optional<Number> length = waitOf(text)) return wait(*length, true);
    const std::optional<EventCall> call = callOf(text);
    return advance(call ? logs::Observation{.event = call->event, .arguments = call->arguments} : logs::Observation(),
                   text, true);
  }

  bool undo() {
    if (layers_.size() == 1) return false;
    do {
      layers_.pop_back();
    } while (layers_.back().isPart);
    return true;
  }

  size_t stateCount() const { return layers_.back().beforeSilent.value_or(layers_.back().runs.ends.size()); }
  void show(size_t index) {
    if (index < stateCount()) layers_.back().shown = index;
  }

  bool showsAccepting() { return evaluate(model_.accepting, shownEnd().state()).isTrue(); }

  Value valueOf(const std::string& text) { return StateExpression(spec_.loaded(), text).valueIn(shownEnd().state()); }

  bool hasNumberedEvents() const {
    return std::any_of(model_.events.begin(), model_.events.end(),
                       [](const model::Event& event) {
                         return event.name.find_first_not_of("0123456789") == std::string::npos;
                       }) ||
           reader_.isDeclared(jade::kOtherEvent);
  }

  std::vector<Trace> steps() {
    std::vector<Trace> traces;
    const State& state = shownEnd().state();
    for (Step& step : listSteps()) traces.push_back(describe(spec_.loaded(), Execution{state, {std::move(step)}}));
    return traces;
  }

  Outcome choose(size_t index) {
    Layer layer{.runs = RunLayer(kMaxStates, nullptr), .shown = 0};
    layer.runs.add(&shownEnd(), std::move(listSteps().at(index)));
    return layers_.emplace_back(std::move(layer)).runs.faulting ? Outcome::Faults : Outcome::Taken;
  }

  std::vector<Diagnostic> whyRefused(std::string_view text) {
    if (const std::optional<Number> length = waitOf(text))
      return explainWait(spec_.loaded(), shownEnd().state(), *length);
    const std::optional<EventCall> call = callOf(text);
    return call ? explainRefusal(spec_.loaded(), steps_, shownEnd().state(), *call) : std::vector<Diagnostic>();
  }

  void load(logs::Recording recording) {
    RunLayer all(kMaxStates, nullptr), fitting(kMaxStates, nullptr);
    all.addStarts(steps_);
    for (const RunEnd& end : all.ends) {
      if (!recording.start || recording.start->isMetBy(model_, end.state())) fitting.add(nullptr, end.step);
    }
    if (fitting.ends.empty() && !all.isComplete) {
      if (auto solved = recording.start.value().solve(spec_.loaded(), nullptr, {}))
        fitting.add(nullptr, {.after = solved->start});
    }
    if (fitting.ends.empty()) throw InputError("the spec does not start in the state that is recorded");
    fitting.isComplete = all.isComplete || recording.start;
    layers_.clear();
    layers_.push_back({.runs = std::move(fitting), .shown = 0, .loadedSteps = 0});
    loaded_ = std::move(recording);
  }

  std::optional<size_t> stepsLeft() const {
    const std::optional<size_t> taken = layers_.back().loadedSteps;
    return taken ? std::optional(loaded_.steps.size() - *taken) : std::nullopt;
  }

  const auto& upcoming() const { return loaded_.steps.at(layers_.back().loadedSteps.value()); }

  Outcome next() {
    const size_t taken = layers_.back().loadedSteps.value(), before = layers_.size();
    const logs::Observation& seen = upcoming().first;
    const Outcome outcome = spec_.loaded().system.timing ? advanceInTime(seen, upcoming().second)
                                                         : advance(seen, upcoming().second, !loaded_.start);
    if (layers_.size() > before) {
      layers_.back().loadedSteps = taken + 1;
      show(0);
    }
    return outcome;
  }

  Trace trace() { return traceTo(shownEnd()); }

  std::vector<std::string> possibleEvents() {
    std::vector<State> states;
    for (const RunEnd& end : closed().ends) states.push_back(end.state());
    return steps_.possibleEvents(states);
  }

  std::optional<std::vector<std::string>> eventsAfterWait() {
    const System& system = spec_.loaded().system;
    if (!system.timing) return std::nullopt;
    std::vector<State> later;
    for (const RunEnd& end : closed().ends) {
      for (const Step& step : soonestSteps(system, end.state())) {
        if (step.wait() != 0) later.push_back(advanced(system, end.state(), step.wait()));
      }
    }
    if (later.empty()) return std::nullopt;
    std::vector<std::string> events = steps_.possibleEvents(later);
    for (const std::string& event : possibleEvents()) std::erase(events, event);
    return events;
  }

  std::optional<bool> accepts() {
    if (model_.accepting.isFalse()) return std::nullopt;
    if (acceptingEnd()) return true;
    return closed().isComplete ? std::optional(false) : std::nullopt;
  }

  std::optional<Diagnostic> fault() {
    closed();
    for (const Layer& layer : layers_) {
      if (layer.runs.faulting) return traceTo(*layer.runs.faulting).fault;
    }
    return std::nullopt;
  }

 private:
  /// Nothing for an event that the spec does not know, but lets pass.
  std::optional<EventCall> callOf(std::string_view text) const {
    std::optional<EventCall> call = reader_.read(text);
    if (!call && !steps_.mayBeIgnored(kNone)) reader_.refuse(text);
    return call;
  }

  std::optional<Number> waitOf(std::string_view text) const {
    if (!isWait(text) || reader_.isDeclared(text)) return std::nullopt;
    std::optional<Number> length = Number::parse(trimmed(trimmed(text).substr(kWait.size())));
    if (!length || *length < 0)
      throw InputError(fmt::format("'{}' has no length of time", shortened(text)), "write 'wait 100' or 'wait 2.5'");
    if (spec_.loaded().system.timing) return length;
    throw InputError(fmt::format("{} has no clock, so no time is tracked", spec_.path()),
                     "to time its timeouts, start with --time");
  }

  Outcome wait(const Number& length, bool assumesSilentSteps) {
    Layer layer{layers_.back().runs.next()};
    letTimePass(spec_.loaded().system, steps_, sources(false), length, assumesSilentSteps,
                layer.during.emplace(layer.runs.next()), layer.runs);
    return push(std::move(layer), Outcome::Taken);
  }

  Outcome push(Layer layer, Outcome outcome) {
    if (layer.runs.ends.empty() && !layer.runs.faulting)
      return layer.runs.isComplete ? Outcome::Refused : Outcome::Unknown;
    return layers_.emplace_back(std::move(layer)).runs.ends.empty() ? Outcome::Faults : outcome;
  }

  /// A recorded step is a wait and then its event. Where it has no time, the first wait that fits is taken.
  Outcome advanceInTime(const logs::Observation& seen, std::string_view text) {
    const System& system = spec_.loaded().system;
    const State& state = shownEnd().state();
    const std::vector<Number> lengths =
        seen.time ? std::vector{*seen.time - state[system.timing->now()]} : tellingWaits(system, state);
    for (const Number& length : lengths) {
      const size_t before = layers_.size();
      const bool waits = length != 0 || (seen.mayBeWait && !seen.isSilent);
      const Outcome waited = waits ? wait(length, !loaded_.start) : Outcome::Taken;
      if (waited != Outcome::Taken || (seen.mayBeWait && !seen.isSilent)) return waited;
      const Outcome outcome = advance(seen, text, !loaded_.start);
      if (outcome != Outcome::Refused && outcome != Outcome::Unknown) {
        layers_[before].isPart = waits;
        return outcome;
      }
      if (waits && seen.mayBeWait && seen.after.value().isMetBy(model_, shownEnd().state())) return waited;
      if (waits) layers_.pop_back();
    }
    return Outcome::Refused;
  }

  const RunLayer& closed() {
    Layer& layer = layers_.back();
    if (!layer.beforeSilent) {
      layer.beforeSilent = layer.runs.ends.size();
      layer.runs.close(steps_, [](const Step&) { return true; });
    }
    return layer.runs;
  }

  /// The shown one first, so that the run that is shown goes on if it can.
  std::vector<const RunEnd*> sources(bool afterSilentSteps) {
    std::vector<const RunEnd*> ends;
    for (const RunEnd& end : (afterSilentSteps ? closed() : layers_.back().runs).ends) ends.push_back(&end);
    if (!afterSilentSteps) ends.resize(stateCount());
    if (!ends.empty()) std::swap(ends[0], ends[layers_.back().shown.value_or(0)]);
    return ends;
  }

  Outcome advance(const logs::Observation& seen, std::string_view text, bool assumesSilentSteps) {
    const std::vector<const RunEnd*> ends = sources(assumesSilentSteps);
    Layer layer{layers_.back().runs.next()};
    RunLayer& runs = layer.runs;
    // Where states are recorded, the step that has none after it is the one that faults.
    const auto leadsTo = [&](const State& state) {
      return seen.after ? seen.after->isMetBy(model_, state) : assumesSilentSteps;
    };
    std::vector<const RunEnd*> idle;
    for (const RunEnd* end : ends) {
      std::vector<Step> steps;
      if (seen.isSilent) steps = steps_.silentFrom(end->state(), runs.isComplete);
      if (seen.event != kNone)
        steps = steps_.from(end->state(), steps_.actionOf(seen.event), seen.arguments, runs.isComplete);
      if (steps.empty()) idle.push_back(end);
      for (Step& step : steps) {
        const bool givesOutputs = !seen.hasOutputs || std::is_permutation(step.outputs.begin(), step.outputs.end(),
                                                                          seen.outputs.begin(), seen.outputs.end());
        if (step.fault ? !seen.after : givesOutputs && leadsTo(step.after)) runs.add(end, std::move(step));
      }
    }
    for (size_t i = 0; seen.after && runs.ends.empty() && !runs.isComplete && i < ends.size(); ++i) {
      auto solved =
          seen.after->solve(spec_.loaded(), &ends[i]->state(), isEvent(spec_.loaded(), seen.event, seen.arguments));
      if (solved) runs.add(ends[i], std::move(solved->steps[0]));
    }
    Outcome outcome = !runs.ends.empty() ? Outcome::Taken : runs.faulting ? Outcome::Faults : Outcome::Ignored;
    if (!seen.isSilent && steps_.mayBeIgnored(seen.event)) {
      layer.ifIgnored = {.event = std::string(text)};
      if (seen.event != kNone) {
        layer.ifIgnored = {model_.events[seen.event].name,
                           describe(seen.arguments, model_.events[seen.event].parameters)};
      }
      for (const RunEnd* end : idle) {
        for (State& state : steps_.afterIgnoring(end->state())) {
          if (leadsTo(state)) runs.add(end, {.after = std::move(state)});
        }
      }
      if (outcome == Outcome::Faults && !runs.ends.empty()) outcome = Outcome::Ignored;
    }
    return push(std::move(layer), outcome);
  }

  std::vector<Step> listSteps() {
    if (layers_.back().runs.ends.empty()) return {};
    if (spec_.loaded().system.timing) return soonestSteps(spec_.loaded().system, shownEnd().state());
    if (!graph_) {
      constexpr uint64_t kMostReadable = 64, kMostListed = 1 << 12;
      const System& system = spec_.loaded().system;
      EventGraph::Scope scope = EventGraph::everyStep(system, kMostReadable);
      scope.everyArgument = !EventGraph::hasMoreInputsThan(system, kMostListed);
      graph_.emplace(spec_.loaded(), std::move(scope), effort_);
    }
    std::vector<Step> steps = graph_->carryOut(shownEnd().state());
    // Several ways through one step may come to the same.
    absl::flat_hash_set<std::tuple<std::vector<Number>, State, std::vector<uint32_t>>> seen;
    std::erase_if(steps, [&](const Step& step) {
      return !seen.emplace(looksOf(spec_.loaded().system, {}, step), step.after, step.transitions).second;
    });
    return steps;
  }

  const RunEnd* acceptingEnd() {
    for (const RunEnd& end : closed().ends) {
      if (evaluate(model_.accepting, end.state()).isTrue()) return &end;
    }
    return nullptr;
  }

  const RunEnd& shownEnd() {
    const Layer& layer = layers_.back();
    if (layer.runs.ends.empty()) return layer.runs.faulting.value();
    const RunEnd* accepting = layer.shown || model_.accepting.isFalse() ? nullptr : acceptingEnd();
    return accepting ? *accepting : layer.runs.ends[layer.shown.value_or(0)];
  }

  Trace traceTo(const RunEnd& last) const {
    const std::vector<const RunEnd*> way = last.way();
    Execution execution{way.front()->state()};
    std::vector<std::pair<size_t, const TraceStep*>> ignored;
    auto layer = layers_.begin();
    for (size_t i = 1; i < way.size(); ++i) {
      if (!way[i]->step.firings.empty()) {
        Step step = way[i]->step;
        const auto waitsForIt = [&](const Layer& each) { return each.isPart && each.runs.holds(*way[i - 1]); };
        if (way[i - 1]->step.isPause() && std::ranges::any_of(layers_, waitsForIt)) {
          step.firings.front().wait = execution.steps.back().wait();
          execution.steps.pop_back();
        }
        execution.steps.push_back(std::move(step));
        continue;
      }
      while (!layer->runs.holds(*way[i])) ++layer;
      ignored.emplace_back(execution.steps.size() + ignored.size(), &layer->ifIgnored);
      (execution.steps.empty() ? execution.start : execution.steps.back().after) = way[i]->state();
    }
    if (spec_.loaded().system.timing) execution.timed = &spec_.loaded().system;
    Trace trace = describe(spec_.loaded(), execution);
    for (const auto& [index, step] : ignored) {
      trace.steps.insert(trace.steps.begin() + static_cast<ptrdiff_t>(index), *step);
      trace.states.insert(trace.states.begin() + static_cast<ptrdiff_t>(index), trace.states[index]);
      for (TraceMessage& message : trace.messages) {
        if (message.sent >= index) ++*message.sent;
        for (TraceMessage::Receipt& receipt : message.receipts) receipt.step += receipt.step >= index ? 1 : 0;
      }
    }
    return trace;
  }

  Spec spec_;
  const model::Model& model_;
  EventSteps steps_;
  EventReader reader_;
  std::deque<Layer> layers_;  // The start's, then one for each event or step.
  logs::Recording loaded_;
  const Budget budget_;
  search::Effort effort_{&budget_};
  std::optional<EventGraph> graph_;  // For listing steps, since it finds the arguments that guards ask for.
};

Simulation::Simulation(Spec spec, bool tracksTime)
    : runs_(std::make_unique<Runs>(withTime(std::move(spec), tracksTime))) {}
bool Simulation::isWait(std::string_view event) {
  event = trimmed(event);
  return event.starts_with(kWait) && event.back() >= '0' && event.back() <= '9';
}
Simulation::~Simulation() = default;
Simulation::Outcome Simulation::take(std::string_view event) { return runs_->take(event); }
bool Simulation::undo() { return runs_->undo(); }
size_t Simulation::stateCount() const { return runs_->stateCount(); }
void Simulation::show(size_t index) { runs_->show(index); }
Value Simulation::valueOf(const std::string& expression) const { return runs_->valueOf(expression); }
bool Simulation::showsAccepting() const { return runs_->showsAccepting(); }
bool Simulation::hasNumberedEvents() const { return runs_->hasNumberedEvents(); }
std::vector<Trace> Simulation::steps() { return runs_->steps(); }
Simulation::Outcome Simulation::choose(size_t index) { return runs_->choose(index); }
std::vector<Diagnostic> Simulation::whyRefused(std::string_view event) const { return runs_->whyRefused(event); }
void Simulation::load(const std::string& path, const std::string& run, std::optional<std::string_view> json) {
  logs::Recording recording = recordingNamed(logs::readRecordings(runs_->spec(), path, json), path, run);
  auto runs = std::make_unique<Runs>(withTime(runs_->spec(), recording.hasTime));
  runs->load(std::move(recording));
  runs_ = std::move(runs);
}
std::optional<size_t> Simulation::stepsLeft() const { return runs_->stepsLeft(); }
const std::string& Simulation::nextEvent() const { return runs_->upcoming().second; }
Simulation::Outcome Simulation::next() { return runs_->next(); }
Trace Simulation::trace() const { return runs_->trace(); }
std::vector<std::string> Simulation::possibleEvents() const { return runs_->possibleEvents(); }
std::optional<std::vector<std::string>> Simulation::eventsAfterWait() const { return runs_->eventsAfterWait(); }
std::optional<bool> Simulation::accepts() const { return runs_->accepts(); }
std::optional<Diagnostic> Simulation::fault() const { return runs_->fault(); }

std::vector<std::string> splitEvents(std::string_view list) { return splitAtCommas(list); }

}  // namespace fsmcheck
