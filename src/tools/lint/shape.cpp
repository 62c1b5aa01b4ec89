#include "tools/lint/shape.hpp"

#include <algorithm>

#include "model/chart.hpp"

namespace fsmcheck {

std::vector<uint32_t> lineage(const model::Machine& machine, uint32_t state) {
  if (!machine.chart) return {state};
  std::vector<uint32_t> states;
  for (; state != machine.chart->root(); state = machine.chart->nodes[state].parent) states.push_back(state);
  return states;
}

std::vector<uint32_t> activeWith(const model::Machine& machine, uint32_t target) {
  if (!machine.chart) return {target};
  const model::Chart& chart = *machine.chart;
  if (chart.nodes[target].isHistory()) target = chart.nodes[target].parent;
  std::vector<uint32_t> states = lineage(machine, target);
  std::vector<uint32_t> pending = chart.nodes[target].children;
  for (const uint32_t state : states) {
    const model::Chart::Node& parent = chart.nodes[chart.nodes[state].parent];
    if (parent.kind != model::Chart::Kind::Parallel) continue;
    std::copy_if(parent.children.begin(), parent.children.end(), std::back_inserter(pending),
                 [&](uint32_t region) { return region != state; });
  }
  while (!pending.empty()) {
    const std::vector<uint32_t>& children = chart.nodes[states.emplace_back(pending.back())].children;
    pending.pop_back();
    pending.insert(pending.end(), children.begin(), children.end());
  }
  return states;
}

std::vector<uint32_t> targetsOf(const model::Model& model, uint32_t transition) {
  const model::Transition& row = model.transitions[transition];
  if (const auto& chart = model.machines[row.machine].chart) return chart->route(transition).targets;
  return row.target == model::Transition::kStay ? std::vector<uint32_t>() : std::vector{row.target};
}

std::vector<bool> statesAfter(const model::Model& model, uint32_t machine, std::span<const uint32_t> leaves) {
  const model::Machine& own = model.machines[machine];
  const uint32_t everyState = own.states.size();
  std::vector<std::vector<uint32_t>> leaving(everyState + 1);
  for (uint32_t index = 0; index < model.transitions.size(); ++index) {
    const model::Transition& row = model.transitions[index];
    if (row.machine == machine) leaving[std::min(row.source, everyState)].push_back(index);
  }
  std::vector<bool> found(everyState);
  std::vector<uint32_t> pending = {everyState};
  const auto add = [&](const std::vector<uint32_t>& states) {
    for (const uint32_t state : states) {
      if (!found[state]) pending.push_back(state);
      found[state] = true;
    }
  };
  for (const uint32_t leaf : leaves) add(lineage(own, leaf));
  while (!pending.empty()) {
    const uint32_t source = pending.back();
    pending.pop_back();
    for (const uint32_t index : leaving[source]) {
      for (const uint32_t target : targetsOf(model, index)) add(activeWith(own, target));
    }
  }
  return found;
}

bool isFinal(const model::Machine& machine, uint32_t state) {
  return machine.chart && machine.chart->nodes[state].kind == model::Chart::Kind::Final;
}

bool isFinishing(const model::Machine& machine, uint32_t state) {
  return std::ranges::count(machine.chart->finishing, state) > 0;
}

bool isEnding(const model::Machine& machine, uint32_t state) {
  if (machine.states[state].terminal || machine.states[state].accepting) return true;
  if (!isFinal(machine, state)) return false;
  const std::vector<model::Chart::Node>& nodes = machine.chart->nodes;
  uint32_t done = nodes[state].parent;
  while (!isFinishing(machine, done) && done != machine.chart->root() &&
         nodes[nodes[done].parent].kind == model::Chart::Kind::Parallel)
    done = nodes[done].parent;
  return isFinishing(machine, done);
}

}  // namespace fsmcheck
