// Which values search tries for an input.
//
// An input that no move from the current state reads needs one value, as do one that a guard fixes and a choice in a
// branch that is not taken. One that is only compared needs one on each side of each comparison. None of that misses
// anything. One that is stored takes every value if there are few enough. Otherwise it is sampled around the
// comparisons that the stored value will meet, and the search can find a witness but prove nothing.
#pragma once

#include <span>
#include <vector>

#include "space/space.hpp"

namespace fsmcheck::search {

class Domains {
 public:
  explicit Domains(Space& space) : space_(space) {}

  /// A compound with the domains of the action's arguments, and where each is to be used.
  Compound ofAction(const Action& action);
  std::vector<Domain> ofChoices(uint32_t effect);
  /// For each variable's first value, written to the state after a firing.
  std::vector<Domain> ofStart();

 private:
  /// For inputs that are chosen in this order, and read by these guards and effects.
  std::vector<Domain> ofInputs(std::span<const Term> inputs, std::vector<Term> guards,
                               std::span<const uint32_t> effects, bool areArguments);
  std::vector<Compound::Use> usesOf(const Action& action, const Part& part, std::span<const Move> moves,
                                    Compound& compound);
  std::vector<Mark> shownMarksOf(const Effect& effect) const;
  Domain sampled(Term leaf, Field field, std::span<const Term> points, bool exact);
  /// Some of the comparisons, anywhere in the system or the view, that read a variable.
  const std::vector<Term>& comparisonsOf(uint32_t variable);

  Space& space_;
  std::vector<std::vector<Term>> comparisons_;
};

}  // namespace fsmcheck::search
