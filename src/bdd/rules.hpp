// A system and a goal as rules that each touch few variables, which is what keeps their diagrams small.
#pragma once

#include <vector>

#include "solver/encode/layout.hpp"
#include "space/cases.hpp"
#include "system/goal.hpp"
#include "system/system.hpp"

namespace fsmcheck::bdds {

/// Its terms read the state and `unknowns`, and hold no Select.
struct Rule {
  uint32_t action = 0;
  std::vector<Term> picks;     // For each part, as `transformerOf` takes them.
  search::Inputs inputs;       // Those that are not among the unknowns.
  std::vector<Term> unknowns;  // Picks and inputs that have too many values for a rule each.
  std::vector<Term> guard;     // Conjuncts.
  Term faults;
  Term ends;                                  // Whether the step ends a witness.
  std::vector<std::pair<Term, Term>> writes;  // A leaf of the state, and its next value.
};

struct Rules {
  std::vector<Term> state;  // The variables that matter, then the goal's latches.
  Term start;
  Term target;  // A witness ends in such a state,
  Term escape;  // unless this is not null and some trace leads on from there to where it holds.
  std::vector<Rule> all;
};

/// Throws Undecided if there would be too many.
Rules rulesOf(const System& system, const Goal& goal, const Layout& layout);

}  // namespace fsmcheck::bdds
