// Sorts an action's arguments into classes that do the same from some states, so that counting follows one of each.
//
// The arguments take their values one after another, and the terms that read them fold. Values that leave the same
// terms are one class, as in a decision diagram. A range is halved until the terms no longer read it.
#pragma once

#include <span>
#include <vector>

#include "system/execution.hpp"
#include "system/system.hpp"
#include "term/walk.hpp"

namespace fsmcheck {

class ArgumentClasses {
 public:
  struct Class {
    std::vector<Number> arguments;  // Of one member.
    Number size = 1;
  };

  /// Whether the action's arguments have finitely many values, but so many that listing them would cost more.
  static bool suits(const Action& action);

  /// Throws Undecided where there are more than `most` classes, or as many pieces of one argument's range.
  ArgumentClasses(const System& system, uint64_t most) : system_(system), most_(most) {}

  /// Valid until the next call.
  const std::vector<Class>& of(uint32_t action, std::span<const State> states);

 private:
  using Left = std::vector<Term>;  // What is left of the terms that read the arguments.

  void addTerms(const Part& part, const State& state, Left& terms) const;
  std::vector<Class> classify(std::span<const Term> arguments, const Left& terms) const;

  const System& system_;
  const uint64_t most_;
  absl::flat_hash_map<std::pair<uint32_t, Left>, std::vector<Class>> known_;  // By action and terms.
};

}  // namespace fsmcheck
