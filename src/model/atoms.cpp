#include "model/atoms.hpp"

#include <algorithm>
#include <vector>

#include "model/chart.hpp"

namespace fsmcheck::model {
namespace {

Term isInStateWith(const Model& model, uint32_t machine, bool State::*mark) {
  const std::vector<State>& states = model.machines[machine].states;
  std::vector<Term> cases;
  for (uint32_t i = 0; i < states.size(); ++i) {
    if (states[i].*mark) cases.push_back(isIn(model, machine, i));
  }
  return cases.size() == states.size() ? model.terms->boolean(true) : model.terms->any(cases);
}

}  // namespace

Term isIn(const Model& model, uint32_t machine, uint32_t state) {
  if (model.machines[machine].chart) return isActive(model, model.machines[machine], state);
  return equal(model.slots[model.machines[machine].control].term, state);
}

Term enters(const Model& model, uint32_t machine, uint32_t state) {
  if (const auto& chart = model.machines[machine].chart)
    return model.terms->leaf(Role::Takes, chart->firstEntry + state);
  std::vector<Term> takes;
  for (uint32_t i = 0; i < model.transitions.size(); ++i) {
    const Transition& row = model.transitions[i];
    if (row.machine == machine && row.target == state) takes.push_back(model.terms->leaf(Role::Takes, i));
  }
  return model.terms->any(takes);
}

/// In a rendezvous one move stands for several machines, and a signal for each says that it is among them.
Term moves(const Model& model, uint32_t machine) {
  const auto isSync = [](const Channel& channel) { return channel.kind == Channel::Kind::Sync; };
  const Term own = model.terms->leaf(Role::Moves, machine);
  if (std::none_of(model.channels.begin(), model.channels.end(), isSync)) return own;
  return own || model.terms->leaf(Role::Takes, kFirstRendezvousSignal + machine);
}

Term isTerminal(const Model& model, uint32_t machine) {
  const auto& chart = model.machines[machine].chart;
  if (!chart) return isInStateWith(model, machine, &State::terminal);
  return isFinished(*chart, *model.terms, [&](uint32_t state) { return isIn(model, machine, state); });
}

Term isAccepting(const Model& model, uint32_t machine) {
  const auto& chart = model.machines[machine].chart;
  if (chart && chart->acceptsWhenFinished) return isTerminal(model, machine);
  return isInStateWith(model, machine, &State::accepting);
}

Term stoppingAllowed(const Model& model) {
  std::vector<Term> machines;
  for (uint32_t i = 0; i < model.machines.size(); ++i)
    machines.push_back(isTerminal(model, i) || isAccepting(model, i));
  return model.terms->all(machines);
}

std::vector<Term> scalarsOf(const Event& event) {
  std::vector<Term> scalars;
  scalars.reserve(event.parameters.size());
  for (const Parameter& each : event.parameters) scalars.push_back(each.term);
  return scalars;
}

std::vector<Field> argumentsOf(const Event& event) {
  std::vector<Field> arguments;
  for (size_t i = 0; i < event.parameters.size(); i += arguments.back().type->width)
    arguments.push_back(*event.parameters[i].argument);
  return arguments;
}

std::string describe(const Interval& range) { return range.low->toString() + ".." + range.high->toString(); }

}  // namespace fsmcheck::model
