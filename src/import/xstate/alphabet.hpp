// The events that a machine can tell apart, and which of them each transition takes.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "import/xstate/chart.hpp"

namespace fsmcheck::xstate {

struct Event {
  std::string type;   // As XState names it. A pattern such as `a.*` stands for all its events that have no other.
  syntax::Name name;  // As the spec does.
  syntax::Trigger::Kind kind = syntax::Trigger::Kind::Event;  // Or Done or After, which the language declares.
  std::string delay;
  States owners;  // If there are any, it is the event of their timeout, invocation or completion.
  bool isPattern = false;
};

class Alphabet {
 public:
  Alphabet(const Chart& chart, Version version);

  /// Adds an event that is raised or declared, if it is new.
  const Event& add(const syntax::Name& type);
  /// Adds the event of a state's completion, timeout or invocation, if it is new.
  const Event& addOwn(const Edge& cause);
  /// Null if it is none of the events.
  const Event* find(const Edge& edge) const;
  /// The one that the spec calls so.
  const Event* named(const std::string& name) const { return byName_.at(name); }
  const std::deque<Event>& events() const { return events_; }

  /// A state's transitions in the order in which they are tried.
  std::vector<const Edge*> candidates(const StateNode& state) const;
  bool isEventless(const Edge& edge) const { return edge.cause == Edge::Cause::Always || typeOf(edge).empty(); }
  bool isWildcard(const Edge& edge) const;
  std::vector<const Event*> eventsOf(const Edge& edge) const;

 private:
  std::string typeOf(const Edge& edge) const;
  Event& insert(const std::string& type, syntax::Name name);

  Version version_;
  std::deque<Event> events_;
  std::map<std::string, Event*> byType_;
  std::map<std::string, Event*> byName_;
};

}  // namespace fsmcheck::xstate
