// Temporal formulas over terms.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "term/term.hpp"

namespace fsmcheck::model {

/// A Takes signal from this index on stands for no transition: it says that the step enters a state of a statechart.
constexpr uint32_t kFirstEntry = uint32_t{1} << 30;
/// From here on it says what the step does with a message (see `Message`), and from the next on, on a `sync` channel.
constexpr uint32_t kFirstMessageSignal = uint32_t{3} << 29;
constexpr uint32_t kFirstRendezvousSignal = uint32_t{7} << 28;

/// Something that may go wrong when an expression is evaluated or an action runs.
struct Hazard {
  Term when;
  Place place;
  std::string message;  // If `value` is not null, the first `{}` stands for it.
  Term value;
};

/// The `p` of a written `p implies q` that has been folded into an atom.
struct Premise {
  Term met;  // It holds, and so do the premises around it.
  Place place;
  bool negated = false;   // The implication stands under an odd number of negations and premises within the atom.
  bool isNested = false;  // It stands under another premise.
};

/// A part that speaks of one state alone is a single StateAtom. Connectives above a step atom or a temporal operator
/// stay as they were written, unfolded, because the rules for the last position of a trace depend on that shape.
struct Formula {
  enum class Kind : uint8_t {
    StateAtom,  // `atom` has no signal or input outside Enabled.
    StepAtom,   // An event, with any condition on its arguments; an output; a comparison that holds a signal.
    Not,
    And,  // Any number of operands, as for Or.
    Or,
    Implies,
    Iff,
    Always,
    Eventually,
    Next,
    Until,
    Previously,
    Once,
    Since,
    Initially,  // Its operand may look forward only where it stands under nothing but connectives.
    Possibly,   // Only as Always(Possibly q) or Always(Implies(p, Possibly q)); q is a StateAtom, p is about no step.
  };
  Kind kind = Kind::StateAtom;
  Term atom;
  std::vector<Hazard> hazards;  // Of the atom.
  std::vector<Formula> operands;
  Place place;
  Place premise;                  // Of an Implies that was written as one, where its first operand is.
  std::vector<Premise> premises;  // Of the atom.
  std::optional<int64_t> within;  // Of an Always or an Eventually that is a deadline: see model/deadline.hpp.
};

inline bool isFuture(Formula::Kind kind) {
  using Kind = Formula::Kind;
  return kind == Kind::Always || kind == Kind::Eventually || kind == Kind::Next || kind == Kind::Until ||
         kind == Kind::Possibly;
}

}  // namespace fsmcheck::model
