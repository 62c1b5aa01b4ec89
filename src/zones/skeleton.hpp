// A timed system without its clocks, which the space layer can compile. Each move is split into pieces, within each of
// which every comparison of a clock has one value, and what a piece asks of the clocks and does to them is kept aside.
#pragma once

#include <vector>

#include "system/timing.hpp"

namespace fsmcheck::zones {

/// Its terms read the state before the firing, but no clock and no input.
struct Piece {
  uint32_t move = kNone;  // Of the timed system; kNone for a listener that has none at these clock values.
  std::vector<ClockLimit> limits;
  std::vector<Assignment> resets;
  std::vector<std::pair<uint32_t, Number>> choices;  // Those that the limits or resets depend on, which it has fixed.

  std::vector<Term> terms() const;
};

class Skeleton {
 public:
  /// `timed` must outlive it. Throws Undecided if a move has too many pieces.
  explicit Skeleton(const System& timed);

  const System& timed;
  /// It has the same variables, actions and parts. A clock is always 0 in it, and its symmetries hold only with the
  /// clocks.
  System system;

  const Piece& piece(uint32_t action, size_t part, uint32_t move) const { return pieces_[action][part][move]; }
  /// The timed system's firing that one of the skeleton stands for.
  Firing original(Firing firing) const;
  /// A term of a goal, with its clocks isolated and its signals as the skeleton raises them.
  Term observed(Term term) const;

 private:
  std::vector<std::vector<std::vector<Piece>>> pieces_;  // By action, part and move of the skeleton.
  std::vector<uint32_t> listeners_;                      // The machines that a mark says take part.
};

}  // namespace fsmcheck::zones
