// Whether a witness would be one whatever the untranslated code does, by following each free choice's value along it.
#pragma once

#include <vector>

#include <absl/container/flat_hash_set.h>

#include "check/loaded_spec.hpp"
#include "system/execution.hpp"
#include "system/goal.hpp"

namespace fsmcheck {

class Taint {
 public:
  /// Both must outlive it.
  Taint(const LoadedSpec& spec, const Execution& execution);

  /// Whether a free choice decides which transitions it takes, or that it meets a ReachGoal or a premise at its end.
  bool decides(const Goal& goal) const;
  /// Whether a value that came of a free choice may still steer what follows its end.
  bool lingers(const Goal& goal) const;

 private:
  void follow(const State& from, const std::vector<Firing>& firings);
  void follow(const Part& part, uint32_t picked, const State& state, const Firing& firing, std::vector<bool>& after);
  bool isOpen(Term term, const State& state, const Firing* firing, const std::vector<bool>& tainted) const;

  const System& system_;
  const Execution& execution_;
  absl::flat_hash_set<Term> free_;   // The leaves of the unknowns in guards and actions.
  std::vector<bool> tainted_;        // By variable: its value now came of a free choice.
  std::vector<bool> taintedBefore_;  // The same before the last step.
  bool steered_ = false;
};

}  // namespace fsmcheck
