// What the tests of the engines share: brute force, and a check of every claim.
#pragma once

#include <cstdlib>

#include "certify/invariant.hpp"
#include "certify/witness.hpp"
#include "engine/engine.hpp"
#include "support/catch.hpp"
#include "system/stepper.hpp"

namespace fsmcheck {

constexpr uint64_t kSteps = 3;

/// FSMCHECK_SEEDS asks for a longer soak.
inline unsigned seeds(unsigned usual) {
  const char* asked = std::getenv("FSMCHECK_SEEDS");
  return asked ? std::stoul(asked) : usual;
}

/// The length of the shortest witness within the bound, found by trying every path and every loop.
class BruteForce {
 public:
  BruteForce(const System& system, const Goal& goal) : system_(system), goal_(goal) {
    for (const State& start : initialStates(system)) {
      states_ = {start};
      extend({start}, false);
    }
  }

  std::optional<size_t> shortest;

 private:
  void extend(Path path, bool faulted) {
    const size_t length = states_.size() - 1;
    if (shortest && *shortest <= length) return;
    for (size_t loop = 0; loop <= length; ++loop) {
      path.loop = loop < length ? std::optional(loop) : std::nullopt;
      if (states_[loop] == states_.back() && certify(system_, goal_, path)) shortest = length;
    }
    if (faulted || length == goal_.bound) return;
    for (const Step& step : stepsFrom(system_, states_.back())) {
      Path longer = path;
      longer.firings.insert(longer.firings.end(), step.firings.begin(), step.firings.end());
      states_.push_back(step.after);
      extend(std::move(longer), step.fault.has_value());
      states_.pop_back();
    }
  }

  const System& system_;
  const Goal& goal_;
  std::vector<State> states_;
};

struct Judged {
  std::optional<size_t> length;
  Outcome outcome;
};

/// Solves, and checks the witness or the certificate.
inline Judged judged(Engine& engine, const System& system, const Goal& goal, std::optional<double> seconds = {}) {
  const Budget unlimited;
  Headway headway;
  Judged verdict = {{}, engine.solve(goal, Budget(&unlimited, seconds), headway)};
  if (verdict.outcome.witness) {
    const std::optional<Execution> execution = certify(system, goal, *verdict.outcome.witness);
    REQUIRE(execution);
    verdict.length = execution->steps.size();
    REQUIRE(headway.clearedSteps < std::ssize(execution->steps));
  }
  if (verdict.outcome.certificate) REQUIRE(recheck(*verdict.outcome.certificate, unlimited));
  return verdict;
}

inline bool isFinite(const System& system) { return system.variables[4].term.range().isBounded(); }

/// Two counters that rise together, as far as 9.
inline System twins() {
  System system = {std::make_shared<Terms>()};
  Terms& store = *system.terms;
  system.unsettled = store.boolean(false);
  Effect& effect = system.effects.emplace_back();
  for (uint32_t i = 0; i < 2; ++i) {
    const Term leaf = store.leaf(Role::State, i, Sort::Int, {0, 50});
    system.variables.push_back({i == 0 ? "left" : "right", leaf, {0}});
    effect.assignments.push_back({i, leaf + store.integer(1), store.boolean(true)});
    effect.hazards.push_back({equal(leaf, 50)});
  }
  const Move move = {kNone, kNone, less(system.variables[0].term, store.integer(9))};
  system.actions.push_back({0, {}, {Part{0, kNone, false, {move}}}});
  return system;
}

inline Goal reach(Term condition) { return {ReachGoal{condition, condition.store().boolean(false)}}; }

}  // namespace fsmcheck
