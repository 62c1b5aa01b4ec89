// Facts about every reachable state of a system, found once and kept for later goals.
#pragma once

#include <map>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "prove/infer/candidates.hpp"
#include "prove/symbolic_engine.hpp"

namespace fsmcheck {

class Invariants {
 public:
  /// Those about the variables of one layout. It starts with what can be had without a solver.
  class Set {
   public:
    Set(const System& system, const Layout& layout, const Budget& budget);

    std::vector<Lemma> lemmas(Encoding& encoding) const;
    /// The kind of light solver that can make use of them.
    SolverKind solver() const { return solver_; }
    /// Guesses more, and keeps those that are inductive. Whether there were any.
    bool guess(const Task& task, Reach reach, const Budget& budget);

   private:
    const System& system_;
    SolverKind solver_;
    std::vector<Lemma> lemmas_;  // Over the system's variables.
    absl::flat_hash_set<Term> proved_;
    absl::flat_hash_set<std::vector<Term>> tried_;
  };

  explicit Invariants(const System& system) : system_(system) {}

  Set& of(const EncodingOptions& options, const Budget& budget) {
    return sets_.try_emplace({options.layout, options.settling}, system_, options.layout, budget).first->second;
  }

 private:
  const System& system_;
  std::map<std::pair<Layout, uint32_t>, Set> sets_;  // A guess may hold only while steps settle soon.
};

}  // namespace fsmcheck
