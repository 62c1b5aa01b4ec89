#include "prove/infer/houdini.hpp"

#include <numeric>
#include <optional>

#include "base/assert.hpp"

namespace fsmcheck {

std::vector<size_t> inductiveSubset(const Relation& relation, std::span<const Lemma> lemmas,
                                    std::span<const Term> guesses, SolverKind kind, const Budget& budget) {
  std::vector<size_t> alive(guesses.size());
  std::iota(alive.begin(), alive.end(), 0);
  const auto those = [&](std::span<const Term> terms) {
    std::vector<Term> some;
    some.reserve(alive.size());
    for (const size_t i : alive) some.push_back(terms[i]);
    return some;
  };
  // Drops the guesses that are false in some state that the registers' `value` can be.
  const auto prune = [&](Solver& solver, Term Register::*value, bool assumesGuesses) {
    TermMap<Term> done;
    std::vector<Term> fails(guesses.size());
    for (const size_t i : alive) fails[i] = !relation.replaceRegisters(guesses[i], value, done);
    std::erase_if(alive, [&](size_t i) { return fails[i].isTrue() && !assumesGuesses; });
    while (!alive.empty() && solver.check(assumesGuesses ? those(guesses) : std::vector<Term>(), those(fails))) {
      std::vector<std::optional<Number>> state(relation.registers.size());
      const auto valueOf = [&](Term leaf) {
        std::optional<Number>& known = state[leaf.index()];
        if (!known) known = solver.value(relation.registers[leaf.index()].*value);
        return *known;
      };
      const auto isRefuted = [&](size_t i) {
        try {
          return !evaluate(guesses[i], valueOf).isTrue();
        } catch (const Irrational&) {
          return solver.holds(fails[i]);
        }
      };
      const size_t refuted = std::erase_if(alive, isRefuted);
      FSMCHECK_ASSERT(refuted > 0);
    }
  };

  const std::unique_ptr<Solver> start = makeLightSolver(kind, budget);
  start->add(relation.starts);
  prune(*start, &Register::initial, false);

  const std::unique_ptr<Solver> step = makeLightSolver(kind, budget);
  step->add(relation.wellFormed && relation.advances);
  for (const Lemma& lemma : lemmas) step->add(lemma.holds);
  prune(*step, &Register::next, true);
  return alive;
}

}  // namespace fsmcheck
