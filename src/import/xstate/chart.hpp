// The states and transitions of a machine's configuration, with their guards and actions still as JavaScript values.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "import/xstate/version.hpp"

namespace fsmcheck::xstate {

struct StateNode;
using States = std::vector<const StateNode*>;

struct Edge {
  enum class Cause : uint8_t { Event, Always, Done, After, InvokeDone, InvokeError, InvokeSnapshot };
  Cause cause = Cause::Event;
  std::string key;    // The event descriptor or the delay.
  size_t invoke = 0;  // Which of its state's.
  Place place;
  ValuePtr config;  // Null where only a target is given.
  const StateNode* source = nullptr;
  States targets;
  syntax::Scope scope = syntax::Scope::Internal;
  /// Where the text leaves open which transition is meant, the condition for this one. Otherwise null.
  js::ExprPtr premise;
  bool added = false;  // It is one of all the transitions that unknown code may stand for.
  /// A wildcard that is not tried for an event which its state names, as before XState 5.32.2.
  bool yields = false;
  bool isFirst = false;  // A wildcard that stands for unknown transitions, which may come before any other.
};

struct StateNode {
  using Kind = syntax::State::Kind;

  std::string key;
  std::string id;
  std::string name;  // In the spec: its key if no other state has that, else its path.
  Place place;
  ValuePtr config;
  Kind kind = Kind::Plain;
  const StateNode* parent = nullptr;
  States children;
  States initial;  // For a history state, what it enters when it remembers nothing.
  Values invokes;
  std::vector<Edge> edges;      // In the order in which version 4 tries them.
  bool added = false;           // The configuration implies it, and has no key for it.
  bool isVague = false;         // It may have a name, an id or children that the text does not show.
  bool standsForNone = false;   // It is active where version 4 has entered none of its parent's children.
  bool choosesInitial = false;  // It is left at once for one of the states that may be its parent's initial one.

  bool isHistory() const { return kind == Kind::ShallowHistory || kind == Kind::DeepHistory; }
  bool isParallel() const { return kind == Kind::Parallel; }
  bool isRegion() const { return parent && parent->isParallel(); }
  bool liesInRegion() const { return isRegion() || (parent && parent->liesInRegion()); }
  /// Whether `inner` is this state or lies within it.
  bool contains(const StateNode* inner) const;
  /// Its child that contains `inner`, or null.
  const StateNode* towards(const StateNode* inner) const;
};

class Chart {
 public:
  /// Throws an InputError with all the faults of the configuration.
  Chart(const ValuePtr& config, const Runtime& runtime, Diagnostics& diagnostics);
  Chart(const Chart&) = delete;
  Chart& operator=(const Chart&) = delete;

  const StateNode& root() const { return states_.front(); }
  /// Each before its children, and those that are written in document order.
  const std::deque<StateNode>& states() const { return states_; }
  /// Follows `a.b` from a state, or `#id.a.b`. Null if there is no such state.
  const StateNode* find(const StateNode& start, const std::string& path) const;
  /// Whether it may have states that `find` does not know.
  bool isVague() const { return isVague_; }

 private:
  class EdgeReader;  // In edges.cpp.

  StateNode& add(const js::Field& field, const StateNode* parent, size_t depth);
  StateNode& addImplied(StateNode& parent, const std::string& key, const ValuePtr& config);
  void addChildren(StateNode& state, size_t depth);
  StateNode::Kind kindOf(const StateNode& state, bool hasChildren);
  void name();
  void readInitial(StateNode& state);
  void readHistory(StateNode& state);
  void readEdges();
  /// Says what is made of a part that only running the code would tell.
  void noteUnknown(Node node, std::string_view what, std::string_view outcome);
  void reportMissing(const StateNode& start, const ValuePtr& path);

  const Runtime& runtime_;
  Diagnostics& diagnostics_;
  bool isVague_ = false;
  std::deque<StateNode> states_;
  std::map<std::string, const StateNode*> byId_;
  std::map<std::pair<const StateNode*, std::string>, const StateNode*> byKey_;
};

/// Whether it has the final states that it takes.
bool canBeDone(const StateNode& state);
const StateNode* commonAncestor(const StateNode* a, const StateNode* b);
/// Whether they lie in different regions of a parallel state.
bool areOrthogonal(const StateNode* a, const StateNode* b);
bool mayBeActiveTogether(const StateNode* a, const StateNode* b);
/// The states that may be entered within `domain` on the way to `targets`. With no domain, the root is one of them.
States enteredWithin(const StateNode& root, const StateNode* domain, const States& targets);
/// The innermost state that a transition to these targets neither exits nor enters. Null if it re-enters the root.
const StateNode* domainOf(const StateNode& source, const States& targets, syntax::Scope scope);

/// Throws an InputError unless the value is an object whose keys are all known. `what` names it in the message.
void requireObject(const ValuePtr& value, std::string_view what);
const std::string& requireText(const ValuePtr& value, std::string_view what);

}  // namespace fsmcheck::xstate
