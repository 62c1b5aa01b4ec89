#include "tools/runs/event_graph.hpp"

#include <algorithm>
#include <numeric>

#include "system/firing.hpp"
#include "system/stepper.hpp"
#include "term/eliminate.hpp"
#include "tools/runs/shown.hpp"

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
    return !action.internal && action.arguments.empty() && action.parts.size() == 1 &&
           std::all_of(action.parts[0].moves.begin(), action.parts[0].moves.end(), isPlainMove);
  };
  return std::all_of(system.effects.begin(), system.effects.end(), isPlainEffect) &&
         std::all_of(system.actions.begin(), system.actions.end(), isPlainAction);
}

struct TooManySteps : Undecided {
  TooManySteps() : Undecided("a state has too many steps to list") {}
};

}  // namespace

bool EventGraph::hasMoreInputsThan(const System& system, uint64_t most) {
  const auto areTooMany = [&](std::span<const Term> inputs) {
    double combinations = 1;
    for (const Term input : inputs) combinations *= static_cast<double>(countValues(input, kMostSteps).value_or(1));
    return combinations > static_cast<double>(most);
  };
  return std::any_of(system.actions.begin(), system.actions.end(),
                     [&](const Action& each) { return areTooMany(each.arguments); }) ||
         std::any_of(system.effects.begin(), system.effects.end(),
                     [&](const Effect& each) { return areTooMany(each.choices); });
}

EventGraph::Scope EventGraph::everyStep(const System& system, uint64_t most) {
  constexpr uint64_t kFewValues = 16;
  return {.listed = std::vector(system.actions.size(), true),
          .mostValues = hasMoreInputsThan(system, most) ? kFewValues : kMostSteps};
}

EventGraph::EventGraph(const LoadedSpec& spec, Scope scope, search::Effort& effort)
    : spec_(spec), scope_(std::move(scope)), effort_(effort), steps_(spec), actionCount_(spec.system.actions.size()) {
  outputs_.add({});
  if (isPlainTable(spec)) {
    readTable();
  } else {
    compile();
  }
  for (uint32_t action = 0; action < actionCount_; ++action) {
    if (!isListed(action) && !spec.system.actions[action].internal) unlisted_.push_back(action);
  }
}

void EventGraph::readTable() {
  const System& system = spec_.system;
  std::vector<uint32_t> outputsOf;
  for (const Effect& effect : system.effects) {
    numbers_.clear();
    for (const Mark& mark : effect.outputs) numbers_.push_back(mark.index);
    outputsOf.push_back(numberOutputs(numbers_));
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

void EventGraph::compile() {
  const System& system = spec_.system;
  Terms& store = *system.terms;
  std::vector<Term> outputs, transitions;
  for (uint32_t i = 0; i < spec_.model.outputs.size(); ++i) outputs.push_back(store.leaf(Role::Output, i));
  absl::flat_hash_set<uint32_t> marked;
  for (size_t i = 0; scope_.keepsTransitions && i < system.effects.size(); ++i) {
    for (const Mark& mark : system.effects[i].transitions) {
      if (!mark.isEntry() && marked.insert(mark.index).second)
        transitions.push_back(store.leaf(Role::Takes, mark.index));
    }
  }

  const bool slices = !scope_.observed.isNull();
  search::View view{
      .observed = outputs, .slice = slices, .mostValues = scope_.mostValues, .everyArgument = scope_.everyArgument};
  view.observed.insert(view.observed.end(), transitions.begin(), transitions.end());
  if (slices) view.observed.push_back(scope_.observed);
  for (uint32_t i = 0; i < actionCount_; ++i) view.given.push_back(!isListed(i) && !system.actions[i].internal);
  graph_ = std::make_unique<search::StateGraph>(system, std::move(view), std::bind_front(&EventGraph::labelOf, this));

  search::Compiler& compiler = graph_->space().compiler();
  const auto signalsOf = [&](const std::vector<Term>& leaves) {
    Signals signals;
    for (const Term leaf : leaves) signals.emplace_back(leaf.index(), compiler.condition(leaf));
    return signals;
  };
  outputSignals_ = signalsOf(outputs);
  transitionSignals_ = signalsOf(transitions);
  anyOutput_ = compiler.condition(store.any(outputs));
  if (slices) observed_ = compiler.condition(scope_.observed);
}

uint32_t EventGraph::callOf(uint32_t action, std::span<const Number> arguments) {
  if (arguments.empty()) return action;
  call_.first = action;
  call_.second.assign(arguments.begin(), arguments.end());
  return actionCount_ + calls_.add(call_);
}

std::span<const Number> EventGraph::argumentsOf(uint32_t call) const {
  return call < actionCount_ ? std::span<const Number>() : calls_[call - actionCount_].second;
}

uint32_t EventGraph::numberOutputs(std::vector<uint32_t>& outputs) {
  if (outputs.empty()) return 0;
  std::sort(outputs.begin(), outputs.end());
  outputs.erase(std::unique(outputs.begin(), outputs.end()), outputs.end());
  return outputs_.add(outputs);
}

void EventGraph::countStep() {
  if (++stepsOfState_ > kMostSteps) throw TooManySteps();
}

/// All but its call.
EventGraph::Edge EventGraph::edgeOf(search::Expander& step, uint32_t target) {
  countStep();
  Edge edge{.target = target};
  if (target == kNone) return edge;
  const auto collect = [&](const Signals& signals) {
    numbers_.clear();
    for (const auto& [index, isRaised] : signals) {
      if (step.holds(isRaised)) numbers_.push_back(index);
    }
  };
  if (anyOutput_ != search::kFalse && step.holds(anyOutput_)) {
    collect(outputSignals_);
    edge.outputs = numberOutputs(numbers_);
  }
  if (!scope_.keepsTransitions) return edge;
  collect(transitionSignals_);
  path_.firings.clear();
  step.record(path_);
  for (const Firing& firing : path_.firings) {
    for (size_t i = 0; i < firing.moves.size(); ++i) {
      if (firing.moves[i] == kNone) continue;
      const Move& move = spec_.system.actions[firing.action].parts[i].moves[firing.moves[i]];
      if (move.transition != kNone) numbers_.push_back(move.transition);
    }
  }
  edge.taken = taken_.add(numbers_);
  return edge;
}

EventGraph::Edge EventGraph::edgeOf(const Step& step) {
  const uint32_t call = callOf(step.firings.front().action, fsmcheck::argumentsOf(spec_.system, step));
  if (step.fault) return {call, kNone};
  numbers_ = step.outputs;
  return {call, nodeOf(step.after), numberOutputs(numbers_),
          scope_.keepsTransitions ? taken_.add(step.transitions) : 0};
}

uint32_t EventGraph::labelOf(search::Expander& step, uint32_t source, uint32_t target) {
  Edge edge = edgeOf(step, target);
  absl::InlinedVector<Number, 4> arguments(spec_.system.actions[step.action()].arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = step.argument(i);
  edge.call = callOf(step.action(), {arguments.data(), arguments.size()});
  if (target == kNone) faults_[source].push_back(edge);
  const auto [entry, isNew] = labelNumbers_.try_emplace({edge.call, edge.outputs, edge.taken}, labels_.size());
  if (isNew) labels_.push_back(edge);
  return entry->second;
}

std::vector<uint32_t> EventGraph::starts() {
  std::vector<uint32_t> nodes;
  for (const State& state : steps_.starts(isComplete_)) nodes.push_back(nodeOf(state));
  std::sort(nodes.begin(), nodes.end());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

std::span<const EventGraph::Edge> EventGraph::listed(uint32_t node) {
  found_.clear();
  if (isTable()) {
    const std::span<const Edge> row = std::span(edges_).subspan(rows_[node], rows_[node + 1] - rows_[node]);
    if (unlisted_.empty()) return row;
    std::copy_if(row.begin(), row.end(), std::back_inserter(found_),
                 [&](const Edge& edge) { return isListed(edge.call); });
    return found_;
  }
  stepsOfState_ = 0;
  for (const search::StateGraph::Edge& edge : graph_->expand(node, effort_)) {
    found_.emplace_back(labels_[edge.label]).target = edge.target;
  }
  isComplete_ &= graph_->isExact();
  if (const auto faults = faults_.empty() ? faults_.end() : faults_.find(node); faults != faults_.end()) {
    found_.insert(found_.end(), faults->second.begin(), faults->second.end());
  }
  return found_;
}

std::span<const EventGraph::Edge> EventGraph::edges(uint32_t node, uint32_t call) {
  if (isTable()) {
    const Edge* const end = edges_.data() + rows_[node + 1];
    const Edge* const first = std::partition_point(std::as_const(edges_).data() + rows_[node], end,
                                                   [&](const Edge& edge) { return edge.call < call; });
    return {first, std::find_if(first, end, [&](const Edge& edge) { return edge.call != call; })};
  }
  if (isListed(actionOf(call))) {
    listed(node);
    std::erase_if(found_, [&](const Edge& edge) { return edge.call != call; });
    return found_;
  }
  const uint64_t key = uint64_t{node} << 32 | call;
  auto found = known_.find(key);
  if (found == known_.end()) found = known_.emplace(key, workOut(node, call)).first;
  isComplete_ &= found->second.isComplete;
  return {edges_.data() + found->second.first, found->second.count};
}

EventGraph::Known EventGraph::workOut(uint32_t node, uint32_t call) {
  Known known{static_cast<uint32_t>(edges_.size())};
  search::Expander& expander = graph_->expander();
  expander.sampled = false;
  stepsOfState_ = 0;
  try {
    expander.expandWith(graph_->state(node), actionOf(call), argumentsOf(call), effort_,
                        [&](const search::Word* after) {
                          edges_.emplace_back(edgeOf(expander, after ? graph_->nodeOf(after) : kNone)).call = call;
                        });
    known.isComplete = !std::exchange(expander.sampled, false);
  } catch (const TooManySteps&) {
    // The stepper merges the ways that a step can settle, and takes a few values of choices that are too many together.
    edges_.resize(known.first);
    for (const Step& step : steps_.from(state(node), actionOf(call), argumentsOf(call), known.isComplete)) {
      edges_.push_back(edgeOf(step));
    }
  }
  known.count = edges_.size() - known.first;
  effort_.spend(known.count + 1);
  return known;
}

void EventGraph::addUnlisted(uint32_t node, std::vector<uint32_t>& actions) const {
  const auto blocks = [&](const Part& part) {
    return !part.listens && part.control != kNone && part.movesFrom(kNone).empty() &&
           part.movesFrom(isTable() ? node : graph_->valueOf(node, part.control).small()).empty();
  };
  for (const uint32_t action : unlisted_) {
    const std::vector<Part>& parts = spec_.system.actions[action].parts;
    if (std::none_of(parts.begin(), parts.end(), blocks)) actions.push_back(action);
  }
}

absl::InlinedVector<uint32_t, 4> EventGraph::afterIgnoring(uint32_t node) {
  if (spec_.model.freeChoices.empty()) return {node};
  const auto [entry, isNew] = ignoring_.try_emplace(node);
  if (isNew) {
    for (const State& each : steps_.afterIgnoring(state(node))) entry->second.push_back(nodeOf(each));
  }
  return entry->second;
}

bool EventGraph::isObserved(uint32_t node) const {
  if (!isTable()) return graph_->holds(node, observed_);
  if (scope_.observed == spec_.model.accepting) return spec_.model.machines[0].states[node].accepting;
  return evaluate(scope_.observed, state(node)).isTrue();
}

std::vector<Step> EventGraph::carryOut(const State& state) {
  const System& system = spec_.system;
  if (isTable()) return stepsFrom(system, state);
  search::Expander& expander = graph_->expander();
  std::vector<Step> steps;
  stepsOfState_ = 0;
  expander.expand(graph_->state(nodeOf(state)), effort_, [&](const search::Word*) {
    countStep();
    path_.firings.clear();
    expander.record(path_);
    Step& step = steps.emplace_back(Step{.after = state});
    for (const Firing& firing : path_.firings) {
      if (!isEnabled(system, step.after, firing)) throw std::logic_error("search fires what the stepper does not");
      fire(system, firing, step);
    }
  });
  isComplete_ &= graph_->isExact();
  std::stable_sort(steps.begin(), steps.end(), [&](const Step& a, const Step& b) {
    const Firing &first = a.firings.front(), &second = b.firings.front();
    if (first.action != second.action) return first.action < second.action;
    return std::pair(fsmcheck::argumentsOf(system, a), first.moves) <
           std::pair(fsmcheck::argumentsOf(system, b), second.moves);
  });
  return steps;
}

size_t EventGraph::weight() const {
  if (isTable()) return 0;
  constexpr size_t kWordsOfAnEntry = 4, kWordsOfACall = 24;
  return graph_->size() * (kWordsOfAnEntry + graph_->space().words) +
         (known_.size() + edges_.size()) * kWordsOfAnEntry + (size_t{calls_.size()} + taken_.size()) * kWordsOfACall;
}

void EventGraph::forget(std::span<uint32_t* const> nodes) {
  if (isTable()) return;
  // The space goes too, since it keeps every large number that it has met.
  const std::unique_ptr<search::StateGraph> old = std::move(graph_);
  compile();
  for (uint32_t* node : nodes) *node = nodeOf(old->unpack(*node));
  calls_ = {};
  taken_ = {};
  labels_.clear();
  labelNumbers_.clear();
  faults_.clear();
  edges_.clear();
  known_.clear();
  ignoring_.clear();
}

}  // namespace fsmcheck
