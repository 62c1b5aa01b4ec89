// The events that a chart can tell apart, and where each may come from.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "import/scxml/document.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck::scxml {

inline const std::string kExecutionError = "error.execution";
inline const std::string kCommunicationError = "error.communication";

using StateNames = std::map<Element, std::string>;

struct Event {
  syntax::Name name;
  Element doneOf;         // The state whose being done it is, if any.
  Element invoker;        // The state whose invocation it ends, if any.
  bool raised = false;    // The chart may queue it, so its payload is not known.
  bool internal = false;  // The environment does not send it.
  bool added = false;     // No attribute names it.
};

class Events {
 public:
  /// With `readsNames`, code can tell a descriptor from the longer names that it stands for.
  Events(const Document& document, const StateNames& states, bool readsNames);

  const std::vector<Event>& all() const { return events_; }
  bool has(const std::string& name) const { return positions_.contains(name); }
  std::vector<const Event*> matching(const std::vector<syntax::Name>& descriptors) const;
  /// Whether some transition's descriptor matches it.
  bool isTaken(const std::string& name) const { return isAwaited(name) || descriptors_.contains("*"); }
  /// Whether one other than `*` does.
  bool isAwaited(const std::string& name) const;
  /// Whether only the chart's own delayed `<send>` is taken to send it.
  bool isTimeout(const std::string& name) const { return timeouts_.contains(name); }
  /// Each with the place of a `<send>`.
  const std::map<std::string, Place>& timeouts() const { return timeouts_; }

  /// Lets the environment send an event that would be internal.
  void open(const std::string& name) { events_[positions_.at(name)].internal = false; }

 private:
  Event& add(syntax::Name name);
  void findTimeouts(const StateNames& states);
  void addSent(Element element);

  const Document& document_;
  std::vector<Event> events_;
  std::map<std::string, size_t> positions_;  // In `events_`.
  std::set<std::string> descriptors_;
  std::map<std::string, Place> timeouts_;
  bool raisesAny_ = false;
};

/// A variable of the reader's own that starts false.
syntax::Variable flagNamed(const syntax::Name& name);

}  // namespace fsmcheck::scxml
