// When a move leads to code that throws, in its own micro-step or in a later one of the same step.
#pragma once

#include <span>

#include "import/xstate/translate.hpp"

namespace fsmcheck::xstate {

class Throws {
 public:
  Throws(const Setting& setting, const Draft& draft);

  /// In terms of the state before the move, given that its guard holds.
  struct Found {
    ExprPtr when = js::truthValue(false);
    Place place;         // Of the first code that may.
    bool isOwn = false;  // That code runs in the move's own micro-step.
  };
  Found after(const Move& move) const;
  bool inStates() const { return inStates_; }

 private:
  class Step;

  /// Whether the other may be taken in the same micro-step.
  static bool goesWith(const Move& move, const Move& other);
  std::span<const Move* const> movesOn(const Event* event) const;
  /// Null if no move waits for it.
  const Event* completionOf(const StateNode* state) const;

  // These go by the text alone, whatever the data. The place has no source if no code may throw.
  /// Of the move's actions. `queued` gains the events that it may raise.
  Place firstThrowOf(const Move& move, std::set<const Event*>& queued) const;
  /// Of the micro-steps that may follow these moves.
  Place firstThrowAfter(std::vector<const Move*> taken) const;

  const Setting& setting_;
  const Draft& draft_;
  std::map<const Event*, std::vector<const Move*>> byEvent_;  // Those of inner states first.
  std::set<const StateNode*> transient_;                      // Those in which no step ends.
  bool inStates_ = false;
  bool anywhere_ = false;
  bool hasRegions_ = false;
};

}  // namespace fsmcheck::xstate
