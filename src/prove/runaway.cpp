#include "prove/runaway.hpp"

#include "system/firing.hpp"
#include "system/stepper.hpp"

namespace fsmcheck {
namespace {

std::optional<Firing> firstInternal(const System& system, const State& state) {
  for (uint32_t action = 0; action < system.actions.size(); ++action) {
    if (!system.actions[action].internal) continue;
    Firing firing = {action};
    for (const Part& part : system.actions[action].parts) {
      const std::vector<uint32_t> moves = enabledMoves(part, state, firing);
      firing.moves.push_back(moves.empty() ? kNone : moves[0]);
    }
    if (isEnabled(system, state, firing)) return firing;
  }
  return {};
}

}  // namespace

std::optional<Path> runAway(const System& system, Path path) {
  Step step = {.after = path.start};
  for (const Firing& firing : path.firings) fire(system, firing, step);
  for (uint32_t count = 0; count < System::kMaxSettling && !step.fault; ++count) {
    const std::optional<Firing> firing = firstInternal(system, step.after);
    if (!firing) break;
    fire(system, path.firings.emplace_back(*firing), step);
  }
  const std::optional<Execution> execution = execute(system, path);
  return execution && execution->faults() ? std::optional(std::move(path)) : std::nullopt;
}

}  // namespace fsmcheck
