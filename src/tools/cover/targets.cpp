#include "tools/cover/targets.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "model/atoms.hpp"
#include "model/chart.hpp"
#include "system/firing.hpp"
#include "system/stepper.hpp"
#include "term/walk.hpp"

namespace fsmcheck {

using model::Transition;

Targets::Targets(const LoadedSpec& spec, bool withPairs) : spec_(spec), model_(spec.model) {
  firstStates_.push_back(model_.transitions.size());
  for (const model::Machine& machine : model_.machines) {
    firstStates_.push_back(firstStates_.back() + machine.states.size());
    if (machine.chart) machinesByEntry_[machine.chart->firstEntry] = activities_.size();
    std::vector<Term>& active = activities_.emplace_back();
    for (uint32_t state = 0; machine.chart && state < machine.states.size(); ++state)
      active.push_back(model::isActive(model_, machine, state));
  }
  if (withPairs) listSuccessors();
}

void Targets::listSuccessors() {
  std::vector<std::vector<uint32_t>> leaving(firstPair() - firstState());
  std::vector<std::vector<uint32_t>> starred(model_.machines.size());
  std::vector<std::vector<uint32_t>> all(model_.machines.size());
  for (uint32_t index = 0; index < model_.transitions.size(); ++index) {
    const Transition& row = model_.transitions[index];
    const bool isStarred = row.source >= model_.machines[row.machine].states.size();
    (isStarred ? starred[row.machine] : leaving[ofState(row.machine, row.source) - firstState()]).push_back(index);
    all[row.machine].push_back(index);
  }
  std::vector<uint32_t> next;
  for (const Transition& row : model_.transitions) {
    const model::Machine& machine = model_.machines[row.machine];
    const uint32_t state = row.target == Transition::kStay ? row.source : row.target;
    next.clear();
    if (row.added) {
      successors_.close();
      continue;
    }
    if (machine.chart) {
      addSuccessorsInChart(row);
    } else if (state == Transition::kEverySource) {
      next = all[row.machine];
    } else if (!machine.states[state].terminal) {
      const std::vector<uint32_t>& own = leaving[ofState(row.machine, state) - firstState()];
      std::merge(own.begin(), own.end(), starred[row.machine].begin(), starred[row.machine].end(),
                 std::back_inserter(next));
    }
    for (const uint32_t second : next) {
      if (isAuthored(second)) successors_.add(second);
    }
    successors_.close();
    if (successors_.items().size() > kMaxPairs) {
      throw InputError(fmt::format("{} has more than the limit of {} pairs of transitions", spec_.path, kMaxPairs),
                       "cover its transitions instead");
    }
  }
}

/// Those that leave the state that it ends in, a state within that, or one around it.
void Targets::addSuccessorsInChart(const Transition& first) {
  const model::Chart& chart = *model_.machines[first.machine].chart;
  uint32_t end = std::min(first.target == Transition::kStay ? first.source : first.target, chart.root());
  if (chart.nodes[end].isHistory()) end = chart.nodes[end].parent;
  for (uint32_t index = chart.firstTransition; index < chart.firstTransition + chart.routes.size(); ++index) {
    const uint32_t source = std::min(model_.transitions[index].source, chart.root());
    if (isAuthored(index) && !isWithinStep(index) && (chart.contains(source, end) || chart.contains(end, source)))
      successors_.add(index);
  }
}

uint32_t Targets::ofPair(uint32_t first, uint32_t second) const {
  const std::span<const uint32_t> next = successors_[first];
  const auto found = std::lower_bound(next.begin(), next.end(), second);
  if (found == next.end() || *found != second) return kNone;
  return firstPair() + successors_.begin(first) + (found - next.begin());
}

std::pair<uint32_t, uint32_t> Targets::stateOf(uint32_t target) const {
  const uint32_t machine =
      std::upper_bound(firstStates_.begin(), firstStates_.end(), target) - firstStates_.begin() - 1;
  return {machine, target - firstStates_[machine]};
}

uint32_t Targets::ofEntry(uint32_t signal) const {
  const auto machine = std::prev(machinesByEntry_.upper_bound(signal));
  return ofState(machine->second, signal - machine->first);
}

bool Targets::isAuthored(uint32_t target) const {
  if (target < firstState()) return !model_.transitions[target].added;
  if (target >= firstPair()) return true;
  const auto [machine, state] = stateOf(target);
  return !model_.machines[machine].states[state].added && !isHistory(machine, state);
}

bool Targets::mayBePassedThrough(uint32_t target) const { return target >= firstState() && mayComeBeforeStart(target); }

bool Targets::isHistory(uint32_t machine, uint32_t state) const {
  const auto& chart = model_.machines[machine].chart;
  return chart && chart->nodes[state].isHistory();
}

bool Targets::isWithinStep(uint32_t transition) const {
  const Transition& row = model_.transitions[transition];
  const auto& chart = model_.machines[row.machine].chart;
  return chart && (chart->route(transition).eventless ||
                   (row.event < model_.events.size() && model_.events[row.event].internal));
}

bool Targets::mayComeBeforeStart(uint32_t target) const {
  if (spec_.system.unsettled.isFalse() || target >= firstPair()) return false;
  const uint32_t machine = target < firstState() ? model_.transitions[target].machine : stateOf(target).first;
  return model_.machines[machine].chart != nullptr;
}

Goal Targets::goalOf(uint32_t target) const {
  Terms& terms = *model_.terms;
  const Term never = terms.boolean(false);
  const auto takes = [&](uint32_t transition) { return terms.leaf(Role::Takes, transition); };
  if (target < firstState()) return {ReachGoal{never, takes(target)}};
  if (target < firstPair()) {
    const auto [index, state] = stateOf(target);
    const model::Machine& machine = model_.machines[index];
    if (!machine.chart) return {ReachGoal{equal(model_.slots[machine.control].term, state), never}};
    return {ReachGoal{activities_[index][state], model::enters(model_, index, state)}};
  }
  const uint32_t item = target - firstPair();
  uint32_t first = 0;
  for (uint32_t end = successors_.size(); first + 1 < end;) {
    const uint32_t middle = first + (end - first) / 2;
    (successors_.begin(middle) <= item ? first : end) = middle;
  }
  const Term wasLast = terms.leaf(Role::Latch, 0);
  const Term moves = model::moves(model_, model_.transitions[first].machine);
  return {ReachGoal{never, wasLast && takes(successors_.items()[item])},
          {{false, takes(first) || (wasLast && !moves)}}};
}

std::vector<Term> Targets::observed() const {
  std::vector<Term> terms;
  for (uint32_t machine = 0; machine < model_.machines.size(); ++machine) {
    terms.push_back(model_.slots[model_.machines[machine].control].term);
    terms.insert(terms.end(), activities_[machine].begin(), activities_[machine].end());
  }
  return terms;
}

void Targets::forEachState(std::span<const uint32_t> taken, absl::FunctionRef<Number(uint32_t)> valueOf,
                           Sink sink) const {
  for (uint32_t machine = 0; machine < model_.machines.size(); ++machine) {
    if (!model_.machines[machine].chart) sink(ofState(machine, valueOf(model_.machines[machine].control).small()));
    for (uint32_t state = 0; state < activities_[machine].size(); ++state) {
      if (evaluate(activities_[machine][state], [&](Term leaf) { return valueOf(leaf.index()); }).isTrue())
        sink(ofState(machine, state));
    }
  }
  for (const uint32_t index : taken) {
    const Transition& row = model_.transitions[index];
    const auto& chart = model_.machines[row.machine].chart;
    for (uint32_t state : {row.source, row.target}) {
      for (; chart && state < chart->root(); state = chart->nodes[state].parent) sink(ofState(row.machine, state));
    }
  }
}

search::Network Targets::withStates(const search::StepGraph& graph) const {
  const search::Network& steps = graph.network();
  search::Network network{steps.heads};
  for (uint32_t edge = 0; edge < steps.edges(); ++edge) {
    forEachState(
        steps.marks[edge], [&](uint32_t slot) { return graph.valueOf(steps.head(edge), slot); },
        [&](uint32_t target) { network.marks.add(target); });
    network.marks.close();
  }
  return network;
}

void Targets::forEachReached(const Path& path, const Execution& execution, Sink sink) const {
  const auto visit = [&](const Step& step) {
    for (const uint32_t transition : step.transitions) sink(transition);
    for (const uint32_t entry : step.entries) {
      if (entry < model::kFirstMessageSignal) sink(ofEntry(entry));
    }
    forEachState(
        step.transitions, [&](uint32_t slot) { return step.after[slot]; }, sink);
  };
  Step settling{.after = path.start};
  for (const Mark& entry : spec_.system.startEntries) {
    if (evaluate(entry.when, path.start).isTrue()) settling.entries.push_back(entry.index);
  }
  for (const Firing& firing : path.firings) {
    if (!spec_.system.actions[firing.action].internal) break;
    fire(spec_.system, firing, settling);
  }
  visit(settling);

  std::vector<const Step*> lastSteps(model_.machines.size());
  for (const Step& step : execution.steps) {
    visit(step);
    if (successors_.size() == 0) continue;
    for (const uint32_t second : step.transitions) {
      const Step* last = lastSteps[model_.transitions[second].machine];
      for (const uint32_t first : last ? std::span(last->transitions) : std::span<const uint32_t>()) {
        if (const uint32_t pair = ofPair(first, second); pair != kNone) sink(pair);
      }
    }
    for (const uint32_t transition : step.transitions) lastSteps[model_.transitions[transition].machine] = &step;
  }
}

PairNetwork::PairNetwork(const search::Network& graph, const model::Model& model, uint32_t machine,
                         const Targets& targets, const Budget& budget) {
  // What the machine takes on each edge, as an index into `doings`, where 0 is nothing.
  std::vector<std::vector<uint32_t>> doings(1);
  absl::flat_hash_map<std::vector<uint32_t>, uint32_t> doingIndices = {{{}, 0}};
  std::vector<uint32_t> doingOf;
  for (uint32_t edge = 0; edge < graph.edges(); ++edge) {
    std::vector<uint32_t> own(graph.marks[edge].begin(), graph.marks[edge].end());
    std::erase_if(own, [&](uint32_t transition) { return model.transitions[transition].machine != machine; });
    const auto [entry, isNew] = doingIndices.try_emplace(own, doings.size());
    if (isNew) doings.push_back(std::move(own));
    doingOf.push_back(entry->second);
  }

  std::vector<std::pair<uint32_t, uint32_t>> nodes = {{search::Network::kOrigin, 0}};
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, uint32_t> nodeIndices;
  for (size_t next = 0; next < nodes.size(); ++next) {
    constexpr size_t kWeighEvery = 1 << 16;
    if ((next + 1) % kWeighEvery == 0) budget.require(0);
    const auto [node, last] = nodes[next];
    for (uint32_t edge = graph.heads.begin(node); edge < graph.heads.end(node); ++edge) {
      for (const uint32_t second : doings[doingOf[edge]]) {
        network.marks.add(second);
        for (const uint32_t first : doings[last]) {
          if (const uint32_t pair = targets.ofPair(first, second); pair != kNone) network.marks.add(pair);
        }
      }
      network.marks.close();
      const bool isStep = node != search::Network::kOrigin;
      const std::pair head{graph.head(edge), isStep && doingOf[edge] != 0 ? doingOf[edge] : last};
      const auto [entry, isNew] = nodeIndices.try_emplace(head, nodes.size());
      if (isNew) nodes.push_back(head);
      network.heads.add(entry->second);
      origins.push_back(edge);
    }
    network.heads.close();
  }
}

}  // namespace fsmcheck
