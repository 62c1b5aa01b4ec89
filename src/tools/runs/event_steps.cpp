#include "tools/runs/event_steps.hpp"

#include <algorithm>

#include "check/event_text.hpp"
#include "lower/chart/free_choices.hpp"
#include "system/enabledness.hpp"

namespace fsmcheck {

EventSteps::EventSteps(const LoadedSpec& spec, std::span<const uint32_t> silent)
    : model_(spec.model),
      system_(spec.system),
      actionOf_(model_.events.size(), kNone),
      consulted_(chart::whereConsulted(model_)) {
  for (uint32_t i = 0; i < system_.actions.size(); ++i) {
    const Action& action = system_.actions[i];
    if (action.internal) continue;
    if (action.event == kNone) {
      silentActions_.push_back(i);
    } else {
      actionOf_[action.event] = i;
    }
  }
  if (!silent.empty()) silentActions_.assign(silent.begin(), silent.end());
  const auto hasArguments = [&](uint32_t action) { return !system_.actions[action].arguments.empty(); };
  if (std::none_of(silentActions_.begin(), silentActions_.end(), hasArguments)) return;
  std::vector<Action>& actions = onlySilent_.emplace(system_).actions;
  for (Action& action : actions) {
    if (!action.internal) action = {};
  }
  for (const uint32_t action : silentActions_) actions[action] = system_.actions[action];
}

std::vector<State> EventSteps::starts(bool& isComplete) const {
  return allOrSome(isComplete, [&](Wide wide) { return initialStates(system_, wide); });
}

std::vector<Step> EventSteps::from(const State& state, uint32_t action, std::span<const Number> arguments,
                                   bool& isComplete) const {
  if (action == kNone) return {};
  return allOrSome(isComplete, [&](Wide wide) { return stepsFrom(system_, state, action, arguments, wide); });
}

std::vector<Step> EventSteps::silentFrom(const State& state, bool& isComplete) const {
  if (onlySilent_) return allOrSome(isComplete, [&](Wide wide) { return stepsFrom(*onlySilent_, state, wide); });
  std::vector<Step> steps;
  for (const uint32_t action : silentActions_) {
    std::vector<Step> own = from(state, action, {}, isComplete);
    std::move(own.begin(), own.end(), std::back_inserter(steps));
  }
  return steps;
}

bool EventSteps::mayBeIgnored(uint32_t event) const {
  const auto ignores = [](const model::Machine& machine) { return machine.ignoresUnhandled; };
  if (event != kNone && model_.events[event].machine != kNone) {
    return ignores(model_.machines[model_.events[event].machine]);
  }
  if (std::none_of(model_.machines.begin(), model_.machines.end(), ignores)) return false;
  if (event == kNone || actionOf_[event] == kNone) return true;
  const std::vector<Part>& parts = system_.actions[actionOf_[event]].parts;
  return std::all_of(parts.begin(), parts.end(), [&](const Part& part) {
    return part.listens || part.machine == kNone || ignores(model_.machines[part.machine]);
  });
}

std::vector<State> EventSteps::afterIgnoring(const State& state) const {
  std::vector<State> states = {state};
  for (const auto& [slot, when] : consulted_) {
    if (!evaluate(when, state).isTrue()) continue;
    for (size_t i = 0, end = states.size(); i < end; ++i) {
      State flipped = states[i];
      flipped[slot] = flipped[slot].isTrue() ? 0 : 1;
      if (!evaluate(system_.unsettled, flipped).isTrue()) states.push_back(std::move(flipped));
    }
  }
  return states;
}

std::vector<std::string> EventSteps::possibleEvents(std::span<const State> states) const {
  std::vector<std::string> events;
  for (uint32_t event = 0; event < model_.events.size(); ++event) {
    if (actionOf_[event] != kNone && isPossible(event, states)) events.push_back(signatureOf(model_.events[event]));
  }
  return events;
}

bool EventSteps::isPossible(uint32_t event, std::span<const State> states) const {
  if (model_.events[event].parameters.empty()) {
    return std::any_of(states.begin(), states.end(), [&](const State& state) {
      return !stepsFrom(system_, state, actionOf_[event], {}, Wide::Sample).empty();
    });
  }
  try {
    // With clocks `enabled` would count a step after a wait too.
    if (system_.timing) {
      return std::ranges::any_of(states, [&](const State& state) {
        return std::ranges::count(stepsFrom(system_, state, Wide::Sample), event, &Step::event) > 0;
      });
    }
    const Term possible = Enabledness(system_).resolve(enabled(system_.terms->leaf(Role::Event, event)));
    return std::any_of(states.begin(), states.end(),
                       [&](const State& state) { return evaluate(possible, state).isTrue(); });
  } catch (const Undecided&) {
    return !states.empty();
  }
}

}  // namespace fsmcheck
