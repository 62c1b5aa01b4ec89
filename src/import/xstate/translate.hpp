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
  bool added = false;                 // See syntax::Transition.
  js::Evaluator::Thrown guardThrows;  // When trying it stops the machine.

  /// It is tried only where the condition holds.
  void require(const ExprPtr& condition) {
    guard = js::both(condition, guard);
    guardThrows.when = js::both(condition, guardThrows.when);
  }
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
  std::vector<syntax::Name> flags;        // Variables for what XState itself keeps track of, which start false,
  std::set<std::string> setAtStart;       // apart from these.
  std::string crashed;                    // A flag, unless nothing can crash the machine.
  std::map<const Event*, double> delays;  // Of the timeouts whose keys do not give them.

  /// Returns its name, which differs from the one that is asked for if that is taken.
  std::string addFlag(js::Data& data, const std::string& name, Place place);
  const std::string& crashFlag(js::Data& data, Place place);
  void forEachBlock(const std::function<void(Block&)>& visit);
};

/// The states whose being done a move waits for.
std::set<const StateNode*> completionsOf(const Draft& draft);
size_t countRaises(const Block& block);

// The passes, in order.

Draft translate(Setting& setting);

/// These report an error where the version follows no rule that a chart could state.
void checkVersion4(const Setting& setting, const Draft& draft);
void checkVersion5(const Setting& setting, const Draft& draft);
void refuseForVersion4(const Setting& setting, Place place, std::string_view what);

/// Makes each timeout and invocation end once, also where no transition takes that.
void addEndings(Setting& setting, Draft& draft);

/// Keeps timeouts in the order that real timers guarantee.
void orderTimeouts(Setting& setting, Draft& draft);

/// Rewrites version 4's transitions so that version 5's rules give them their own meaning.
void rewriteForVersion4(Setting& setting, Draft& draft);

/// Adds what an action with no implementation can bring about by raising events.
void allowOvertaking(Setting& setting, Draft& draft);

/// Keeps eventless transitions whose guards are not known from going round for ever. Each event must run the result.
Block stopCircling(Setting& setting, Draft& draft);

/// Lets a pure guard that is not translated keep its value while the data that it reads stays the same.
void rememberGuards(Setting& setting, Draft& draft);

/// Makes each free choice's identity depend on the code that gives it its data, for comparing it with another file's.
void includeWriters(const Setting& setting, Draft& draft);

/// Stops the machine where code throws, and after any crash.
void addCrashes(Setting& setting, Draft& draft);
/// A finding for `lint` that holds if the machine can crash, on that event if there is one. It has no message yet.
syntax::Remark crashRemark(std::string rule, Place place, const std::string& crashed, const Event* event);

syntax::Machine assemble(const Setting& setting, Draft draft);

/// Says what a proof about the finished machine takes on trust, beyond what any JavaScript data calls for.
void addAssumptions(const Setting& setting, const std::string& crashFlag, syntax::Machine& machine);

}  // namespace fsmcheck::xstate
