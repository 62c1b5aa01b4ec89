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
  Unseen unseen;
};

struct StateActions {
  Block entry;
  Block exit;
  Block initial;
  Unseen unseenOnEntry;
  Unseen unseenOnExit;
};

struct Draft {
  std::map<const StateNode*, StateActions> actions;  // Of every state.
  std::vector<Move> moves;                           // Each state's in the order in which they are tried.
  std::vector<syntax::Name> flags;  // Variables for what XState itself keeps track of, which start false.

  /// Returns its name, which differs from the one that is asked for if that is taken.
  std::string addFlag(js::Data& data, const std::string& name, Place place);
};

/// The states whose being done a move waits for.
std::set<const StateNode*> completionsOf(const Draft& draft);
size_t countRaises(const Block& block);

// The passes, in order.

Draft translate(Setting& setting);

/// Makes each timeout and invocation end once, also where no transition takes that.
void addEndings(Setting& setting, Draft& draft);

/// Rewrites version 4's transitions so that version 5's rules give them their own meaning, and throws an InputError
/// where that cannot be done.
void adaptVersion4(const Setting& setting, Draft& draft);

/// Throws an InputError where version 5 follows no rule that the chart could state.
void checkVersion5(const Draft& draft);

/// Adds what an action with no implementation can bring about by raising events.
void allowOvertaking(Setting& setting, Draft& draft);

/// Keeps eventless transitions whose guards are not known from going round for ever. Each event must run the result.
Block stopCircling(Setting& setting, Draft& draft);

syntax::Machine assemble(const Setting& setting, Draft draft);

}  // namespace fsmcheck::xstate
