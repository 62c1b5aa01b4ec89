// Turns an XState chart into the syntax tree's statechart.
#pragma once

#include <map>
#include <vector>

#include "import/xstate/behaviour.hpp"

namespace fsmcheck::xstate {

/// A transition for one event, or none.
struct Move {
  const StateNode* source = nullptr;
  const Event* event = nullptr;
  ExprPtr guard;
  States targets;
  syntax::Scope scope = syntax::Scope::Internal;
  Block action;
  Place place;
};

struct StateActions {
  Block entry;
  Block exit;
  Block initial;
};

struct Draft {
  std::map<const StateNode*, StateActions> actions;  // Of every state.
  std::vector<Move> moves;                           // State by state, in the order in which they are tried.
};

Draft translate(Setting& setting);

/// Rewrites version 4's transitions so that version 5's rules give them their own meaning, and throws an InputError
/// where that cannot be done.
void adaptVersion4(const Setting& setting, Draft& draft);

/// Throws an InputError where version 5 follows no rule that the chart could state.
void checkVersion5(const Draft& draft);

syntax::Machine assemble(const Setting& setting, Draft draft);

}  // namespace fsmcheck::xstate
