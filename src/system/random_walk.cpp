#include "system/random_walk.hpp"

#include "system/stepper.hpp"

namespace fsmcheck {

Number RandomWalk::valueOf(Term leaf, int64_t parts) {
  const auto& [least, most] = leaf.range();
  const Number low = least ? *least : most.value_or(parts / 2) - parts;
  const Number value = low + (most.value_or(low + parts) - low) * below(parts + 1) / parts;
  return leaf.sort() == Sort::Real ? value : (value + Number(1) / 2).floor();
}

std::optional<Step> RandomWalk::step(const State& state) {
  std::vector<Step> steps = stepsFrom(system_, state, Wide::Sample);
  return steps.empty() ? std::nullopt : std::optional(pick(std::move(steps)));
}

std::optional<Step> RandomWalk::quickStep(const State& state) {
  for (size_t tries = 0; tries < 4 * system_.actions.size(); ++tries) {
    const uint32_t action = below(system_.actions.size());
    if (system_.actions[action].internal) continue;
    std::vector<Number> arguments;
    for (const Term argument : system_.actions[action].arguments) arguments.push_back(valueOf(argument, 2));
    if (auto steps = stepsFrom(system_, state, action, arguments, Wide::Sample); !steps.empty())
      return pick(std::move(steps));
  }
  return std::nullopt;
}

}  // namespace fsmcheck
