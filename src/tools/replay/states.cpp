#include "tools/replay/states.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/atoms.hpp"
#include "model/chart.hpp"
#include "portfolio/portfolio.hpp"
#include "term/walk.hpp"

namespace fsmcheck::logs {

bool StateDemand::isMetBy(const model::Model& model, const State& state) const {
  const auto hasValue = [&](const auto& slot) { return state[slot.first] == slot.second; };
  const auto hasLeaves = [&](const auto& chart) {
    std::vector<uint32_t> leaves = model::activeLeaves(model.machines[chart.first], state);
    std::sort(leaves.begin(), leaves.end());
    return leaves == chart.second;
  };
  return std::all_of(slots.begin(), slots.end(), hasValue) && std::all_of(charts.begin(), charts.end(), hasLeaves);
}

std::optional<Execution> StateDemand::solve(const LoadedSpec& spec, const State* from, Term step) const {
  System system = spec.system;
  Terms& store = *system.terms;
  std::vector<Term> conditions;
  for (const auto& [slot, value] : slots) conditions.push_back(equal(system.variables[slot].term, value));
  for (const auto& [machine, leaves] : charts) {
    for (const uint32_t leaf : leaves) conditions.push_back(model::isIn(spec.model, machine, leaf));
  }
  Goal goal{.what = ReachGoal{store.all(conditions), store.boolean(false)}, .bound = 0};
  if (from) {
    startOnlyAt(system, *from);
    goal = {.what = ReachGoal{store.boolean(false), step && afterStep(store.all(conditions))}, .bound = 1};
  }
  constexpr double kMostSeconds = 10;
  const SolveOptions options{.timeoutSeconds = kMostSeconds};
  return Portfolio(system, options).solve(goal, Budget(options)).witness;
}

StateReader::StateReader(const model::Model& model) : model_(model) {
  uint32_t column = 0;
  for (const model::Machine& machine : model.machines) {
    columns_.try_emplace(machine.name, column++);
    auto& states = states_.emplace_back();
    for (uint32_t i = 0; i < machine.states.size(); ++i) states[machine.states[i].name] = i;
  }
  for (const model::Variable& variable : model.variables) columns_.try_emplace(variable.name, column++);
}

StateDemand StateReader::read(const RecordedState& recorded) {
  StateDemand demand;
  for (const Column& column : recorded) {
    const auto found = columns_.find(column.name);
    if (found == columns_.end() && (column.name == "time" || column.name == "(time)")) {
      demand.time = Number::parse(column.text);
      if (demand.time) continue;
    }
    if (found == columns_.end()) {
      if (stranger.empty()) stranger = column.name;
      continue;
    }
    const auto require = [&](bool isPossible) {
      if (!isPossible) throw InputError(fmt::format("{} is never {}", column.name, fmt::join(column.values, ", ")));
    };
    const uint32_t index = found->second;
    if (index >= states_.size()) {
      const model::Variable& variable = model_.variables[index - states_.size()];
      std::vector<Number> scalars(variable.size());
      if (!model::readValue(column.text, *variable.type, *model_.terms, scalars))
        throw InputError(fmt::format("{} is never {}", column.name, shortened(column.text)));
      for (uint32_t i = 0; i < scalars.size(); ++i)
        demand.slots.emplace_back(variable.firstSlot + i, std::move(scalars[i]));
      continue;
    }
    std::vector<uint32_t> leaves;
    for (const std::string_view name : column.values) {
      require(states_[index].contains(name));
      leaves.push_back(states_[index][name]);
    }
    if (model_.machines[index].chart) {
      std::sort(leaves.begin(), leaves.end());
      demand.charts.emplace_back(index, std::move(leaves));
    } else {
      require(leaves.size() == 1);
      demand.slots.emplace_back(model_.machines[index].control, leaves[0]);
    }
  }
  return demand;
}

}  // namespace fsmcheck::logs
