#include "prove/infer/promise_lemma.hpp"

#include "prove/infer/houdini.hpp"

namespace fsmcheck {

Lemma lemmaOfPromises(const Task& task, std::span<const Lemma> lemmas, SolverKind kind, const Budget& budget) {
  const Relation& relation = task.relation();
  Terms& store = *relation.terms;
  const std::vector<Promise>& promises = std::get<TraceGoal>(task.goal.what).promises;
  const std::vector<Term>& owed = task.encoding.owed();

  // A promise may be owed early and needlessly, so it says something only once those that can raise it are gone.
  std::vector<Term> raisers(owed.size(), store.boolean(false));
  for (size_t round = 0; round < owed.size(); ++round) {
    for (size_t i = 0; i < owed.size(); ++i) {
      for (const Term raised : leaves(promises[i].step, Role::Promise)) {
        if (raised.index() != i) raisers[raised.index()] = raisers[raised.index()] || owed[i] || raisers[i];
      }
    }
  }
  std::vector<Term> atoms = relation.comparisons();
  for (const Register& slot : relation.registers) {
    if (slot.leaf.sort() == Sort::Bool) atoms.push_back(slot.leaf);
  }
  // The last demand is that no promise has been broken.
  const Term unfaithful = !relation.endless->back().met;
  std::vector<Term> guesses = {unfaithful || store.any(owed)};
  for (size_t i = 0; i < owed.size(); ++i) {
    budget.check();
    const Term excused = unfaithful || raisers[i];
    guesses.push_back(excused || owed[i]);
    for (const Term atom : atoms)
      guesses.insert(guesses.end(), {excused || !owed[i] || atom, excused || !owed[i] || !atom});
  }
  std::erase_if(guesses, [](Term guess) { return guess.isConstant(); });
  std::vector<Term> kept;
  for (const size_t index : inductiveSubset(relation, lemmas, guesses, kind, budget)) kept.push_back(guesses[index]);
  return {store.all(kept), kind};
}

}  // namespace fsmcheck
