#include "search/trace/closing.hpp"

#include <algorithm>
#include <map>

#include "base/tuning.hpp"
#include "system/firing.hpp"

namespace fsmcheck::search {

std::optional<Path> closed(const System& system, const Goal& goal, Path path) {
  if (!path.loop) return path;
  const auto isVisible = [&](const Firing& firing) { return !system.actions[firing.action].internal; };
  auto entry = std::find_if(path.firings.begin(), path.firings.end(), isVisible);
  for (size_t step = 0; step < *path.loop; ++step) entry = std::find_if(entry + 1, path.firings.end(), isVisible);
  const std::vector<Firing> loop(entry, path.firings.end());
  const auto length = static_cast<size_t>(std::count_if(loop.begin(), loop.end(), isVisible));
  path.firings.erase(entry, path.firings.end());

  const auto after = [&](State state, std::span<const Firing> firings) {
    for (const Firing& firing : firings) {
      Step step{.after = std::move(state)};
      fire(system, firing, step);
      state = std::move(step.after);
    }
    return state;
  };
  const auto withRounds = [&](size_t before, size_t all) {
    for (size_t round = 0; round < all; ++round) path.firings.insert(path.firings.end(), loop.begin(), loop.end());
    *path.loop += before * length;
    return std::move(path);
  };
  std::vector<State> entries = {after(path.start, path.firings)};
  std::map<State, size_t> rounds = {{entries[0], 0}};
  for (size_t round = 1; round <= 2 + tuning::kMostClosingSteps / length; ++round) {
    const auto [earlier, isNew] = rounds.try_emplace(entries.emplace_back(after(entries.back(), loop)), round);
    if (!isNew) return withRounds(earlier->second, round);
  }
  const std::vector<bool> matters = relevantVariables(system, termsOf(goal));
  for (size_t round = 0; round + 1 < entries.size(); ++round) {
    if (agreeOn(matters, entries[round], entries[round + 1])) return withRounds(round, round + 1);
  }
  return std::nullopt;
}

}  // namespace fsmcheck::search
