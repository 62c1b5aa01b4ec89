// Which states a move may exit and enter, whatever else is active.
#pragma once

#include "import/xstate/translate.hpp"

namespace fsmcheck::xstate {

class Passage {
 public:
  Passage(const StateNode& root, const Move& move);

  const States& entered() const { return entered_; }
  bool mayExit(const StateNode* state) const;
  bool mayBeActiveAfter(const StateNode* state) const;

 private:
  const StateNode* source_;
  bool hasTargets_;
  const StateNode* kept_;  // The innermost state that is neither exited nor entered. Null if the root is.
  States entered_;
};

/// The machine's start, as a move that enters the root.
Move startOf(const StateNode& root);

}  // namespace fsmcheck::xstate
