#include "prove/ic3/ic3.hpp"

#include <deque>
#include <set>

#include <absl/cleanup/cleanup.h>

#include "base/tuning.hpp"
#include "prove/engines.hpp"
#include "prove/ic3/generalize.hpp"
#include "prove/infer/exclusions.hpp"

namespace fsmcheck {

Finding Ic3::run(const Budget& budget) {
  frames_.spend(&budget);
  const absl::Cleanup release = [&] { frames_.spend(nullptr); };
  const Relation& relation = task_.relation();
  for (;;) {
    const bool last = task_.encoding.options().loops != Loops::Counted && frames_.top() == task_.goal.bound;
    while (std::optional<Predecessor> bad = frames_.find(last ? relation.target : relation.bad())) {
      std::optional<Run> witness = block(std::move(*bad));
      if (!witness) continue;
      if (witness->inputs.size() <= task_.goal.bound.value_or(UINT64_MAX) || task_.encoding.onlyLaps(*witness)) {
        return std::move(*witness);
      }
      if (!std::exchange(looksAhead_, false)) throw Undecided("a witness exists beyond the bound");
    }
    task_.clear(frames_.top());
    if (last) return task_.boundedPass();
    frames_.addLevel();
    if (const std::optional<size_t> level = propagate()) return proof(*level);
  }
}

std::optional<Run> Ic3::block(Predecessor bad) {
  std::deque<Obligation> all;
  std::set<std::pair<size_t, ptrdiff_t>> queue;  // The lowest level first, and there the newest.
  const auto add = [&](Predecessor states, const Obligation* successor, size_t level) {
    queue.emplace(level, -std::ssize(all));
    return frames_.meetsStart(all.emplace_back(Obligation{std::move(states), successor}).states.cube);
  };
  if (add(std::move(bad), nullptr, frames_.top())) return runFrom(all.back());
  while (!queue.empty()) {
    auto [level, key] = *queue.begin();
    Obligation& obligation = all[-key];
    const Cube& cube = obligation.states.cube;
    if (!frames_.isBlocked(cube, level)) {
      if (frames_.isEntered(cube, level)) {
        ++obligation.predecessors;
        if (add(frames_.predecessor(cube), &obligation, level - 1)) return runFrom(all.back());
        continue;
      }
      level = learn(frames_, cube, level,
                    obligation.successor && obligation.successor->predecessors >= tuning::kStalledPredecessors);
    }
    queue.erase(queue.begin());
    if (looksAhead_ && level < frames_.top()) queue.emplace(level + 1, key);
  }
  return {};
}

Run Ic3::runFrom(const Obligation& first) {
  const Relation& relation = task_.relation();
  Run run = {frames_.startWithin(first.states.cube).value()};
  const auto addState = [&](Term Register::*value) {
    std::vector<Number> state;
    for (const Register& slot : relation.registers) state.push_back(run.valueAt(run.states.size() - 1, slot.*value));
    run.states.push_back(std::move(state));
  };
  addState(&Register::initial);
  for (const Obligation* at = &first; !run.valueAt(run.inputs.size(), relation.target).isTrue(); at = at->successor) {
    task_.budget.check();
    run.inputs.push_back(at->states.inputs);
    if (!at->successor) break;
    addState(&Register::next);
  }
  return run;
}

std::optional<size_t> Ic3::propagate() {
  for (size_t level = 1; level < frames_.top(); ++level) {
    for (const Cube& cube : std::vector(frames_.blockedAt(level))) {
      if (frames_.isBlocked(cube, level + 1) || frames_.isEntered(cube, level + 1)) continue;
      const Cube core = frames_.core(cube);
      frames_.block(core, level + 1, core == cube ? level + 1 : 1);
    }
    if (frames_.blockedAt(level).empty()) return level;
  }
  return {};
}

Outcome Ic3::proof(size_t level) {
  std::vector<Term> clauses;
  for (; level <= frames_.top(); ++level) {
    for (const Cube& cube : frames_.blockedAt(level)) clauses.push_back(frames_.outside(cube));
  }
  std::vector<Lemma> lemmas = lemmas_;
  if (!clauses.empty()) lemmas.push_back({task_.relation().terms->all(clauses), kind_});
  return task_.proof("an inductive invariant from IC3", std::move(lemmas), 0, kind_);
}

namespace {

class Ic3Engine final : public SymbolicEngine {
 public:
  explicit Ic3Engine(const System& system) : SymbolicEngine(system, SolverKind::Sat, Aim::Proofs) {}

 private:
  Finding examine(const Task& task) override {
    Term& known = exclusions_[task.encoding.layout()];
    if (known.isNull()) known = exclusions(system_, task.encoding.layout(), task.budget);
    std::vector<Lemma> lemmas;
    if (!known.isTrue()) lemmas.push_back({task.encoding.lift(known), kind_});
    return Ic3(task, std::move(lemmas), kind_).run(task.budget);
  }

  absl::flat_hash_map<Layout, Term> exclusions_;
};

}  // namespace

std::unique_ptr<Engine> makeIc3(const System& system) { return std::make_unique<Ic3Engine>(system); }

}  // namespace fsmcheck
