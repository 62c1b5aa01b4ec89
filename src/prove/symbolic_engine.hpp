// What the symbolic engines share: they work on a relation, and take a finer one when a run of it shows nothing.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/engine.hpp"
#include "solver/certificate.hpp"
#include "solver/encode/encoding.hpp"

namespace fsmcheck {

/// That a relation's endless runs could not be argued away.
struct MayBeEndless {};

/// A run to something bad, or word that there is none.
using Finding = std::variant<Run, Outcome, MayBeEndless>;

/// One goal, encoded.
struct Task {
  const Goal& goal;
  Encoding& encoding;
  const Budget& budget;
  Headway& headway;

  const Relation& relation() const { return encoding.relation(); }
  /// Reports that no run of up to `steps` steps is bad.
  void clear(uint64_t steps) const;
  Outcome boundedPass() const;
  Outcome proof(std::string method, std::vector<Lemma> lemmas, uint32_t depth, SolverKind solver) const;

  /// What rules out the relation's endless runs, if it has any.
  std::vector<Inference> argument;
  SolverKind argumentSolver = SolverKind::Sat;
};

enum class Aim {
  Witnesses,  // Every run must be one of the system, at the cost of a larger relation.
  Proofs,     // The smallest relation in which an infinite trace cannot hide.
  Arguments,  // The same, but first with infinite traces left for the engine to argue away.
};

class SymbolicEngine : public Engine {
 public:
  const char* name() const final { return kind_ == SolverKind::Smt ? "smt" : "sat"; }
  bool suits(const Goal& goal) const final;
  Outcome solve(const Goal& goal, const Budget& budget, Headway& headway) final;

 protected:
  SymbolicEngine(const System& system, SolverKind kind, Aim aim) : system_(system), kind_(kind), aim_(aim) {}

  virtual Finding examine(const Task& task) = 0;

  const System& system_;
  const SolverKind kind_;

 private:
  Layout firstLayout(const Goal& goal) const;

  const Aim aim_;
};

bool wantsExactLength(const Goal& goal);

}  // namespace fsmcheck
