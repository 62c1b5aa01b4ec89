#include "prove/infer/invariants.hpp"

#include "prove/infer/conservation.hpp"
#include "prove/infer/exclusions.hpp"
#include "prove/infer/houdini.hpp"
#include "prove/infer/walks.hpp"

namespace fsmcheck {

Invariants::Set::Set(const System& system, const Layout& layout, const Budget& budget)
    : system_(system), solver_(preferredSolver(system, layout)) {
  if (const Term pairs = exclusions(system, layout, budget); !pairs.isTrue()) lemmas_.push_back({pairs, solver_});
  if (const Term laws = conservationLaws(system, layout, budget); !laws.isTrue()) {
    // Sums are hard for SAT however narrow they are.
    solver_ = SolverKind::Smt;
    lemmas_.push_back({laws, solver_});
  }
}

std::vector<Lemma> Invariants::Set::lemmas(Encoding& encoding) const {
  std::vector<Lemma> lifted = lemmas_;
  for (Lemma& lemma : lifted) lemma.holds = encoding.lift(lemma.holds);
  return lifted;
}

bool Invariants::Set::guess(const Task& task, Reach reach, const Budget& budget) {
  std::vector<Term> guesses = candidates(system_, task.encoding.layout(), task.goal, reach, budget);
  const auto dropProved = [&] { std::erase_if(guesses, [&](Term guess) { return proved_.contains(guess); }); };
  dropProved();
  if (guesses.empty() || tried_.contains(guesses)) return false;

  const std::vector<Term> asked = guesses;
  dropRefuted(system_, guesses, budget);

  // What holds under one goal's promises need not hold under another's.
  const Term never = system_.terms->boolean(false);
  std::optional<Encoding> plain;
  if (!std::holds_alternative<ReachGoal>(task.goal.what)) {
    plain.emplace(system_, Goal{ReachGoal{never, never}}, task.encoding.options(), budget);
  }
  Encoding& encoding = plain ? *plain : task.encoding;
  std::vector<Term> lifted;
  lifted.reserve(guesses.size());
  for (const Term guess : guesses) lifted.push_back(encoding.lift(guess));
  std::vector<Term> kept;
  for (const size_t index : inductiveSubset(encoding.relation(), lemmas(encoding), lifted, solver_, budget)) {
    kept.push_back(guesses[index]);
  }

  proved_.insert(kept.begin(), kept.end());
  guesses = asked;
  dropProved();
  tried_.insert(std::move(guesses));
  if (!kept.empty()) lemmas_.push_back({system_.terms->all(kept), solver_});
  return !kept.empty();
}

}  // namespace fsmcheck
