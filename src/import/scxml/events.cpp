#include "import/scxml/events.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "import/js/finish.hpp"
#include "import/scxml/send.hpp"

namespace fsmcheck::scxml {
namespace {

using js::kAnyOtherEvent;
using syntax::Name;

/// `a`, `a.` and `a.*` are one descriptor.
std::string normalised(std::string descriptor) {
  if (descriptor.ends_with(".*")) descriptor.pop_back();
  if (descriptor.ends_with('.')) descriptor.pop_back();
  return descriptor.empty() ? kAnyOtherEvent : descriptor;
}

bool matches(const std::string& descriptor, const std::string& event) {
  return descriptor == kAnyOtherEvent || (event + ".").starts_with(descriptor + ".");
}

bool canBeDone(const Document& document, Element state) {
  if (document.nameOf(state) != "parallel") return !document.children(state, "final").empty();
  const std::vector<Element> all = document.children(state);
  return std::all_of(all.begin(), all.end(), [&](Element child) {
    const std::string_view name = document.nameOf(child);
    return (name != "state" && name != "parallel") || canBeDone(document, child);
  });
}

bool mayBeActiveTogether(const Document& document, Element a, Element b) {
  Element common = a;
  while (!liesWithin(b, common)) common = common.parent();
  return common == a || common == b || document.nameOf(common) == "parallel";
}

/// The states for which an action may be meant: its own, and the targets of its transition.
std::vector<Element> statesServedBy(const Document& document, Element action, const StateNames& states) {
  std::vector<Element> served;
  for (; !states.contains(action) && action != document.root(); action = action.parent()) {
    for (const Name& target :
         document.nameOf(action) == "transition" ? document.words(action, "target") : std::vector<Name>()) {
      for (const auto& [state, name] : states) {
        if (name == target.text) served.push_back(state);
      }
    }
  }
  served.push_back(action);
  return served;
}

}  // namespace

Events::Events(const Document& document, const StateNames& states, bool readsNames) : document_(document) {
  for (const Element transition : document.elements("transition")) {
    for (const Name& word : document.words(transition, "event")) descriptors_.insert(normalised(word.text));
  }
  findTimeouts(states);
  for (const Element element : document.elements()) {
    if (states.contains(element) && canBeDone(document, element))
      add({"done.state." + states.at(element), document.place(element)}).doneOf = element;
  }
  // A descriptor is an event too, and stands for the longer names that the chart does not mention.
  for (const Element element : document.elements()) {
    const std::string_view kind = document.nameOf(element);
    if (kind == "raise" || kind == "send") addSent(element);
    const std::string end = fmt::format("done.invoke.{}", element.attribute("id").value());
    if (kind == "invoke" && element.attribute("id") && isTaken(end))
      add({end, document.place(element)}).invoker = element.parent();
    for (const Name& word : kind == "transition" ? document.words(element, "event") : std::vector<Name>()) {
      const std::string name = normalised(word.text);
      const bool isInternal = add({name, word.place}).internal;
      if (readsNames && name != kAnyOtherEvent && !isInternal) add({name + ".*", word.place});
    }
  }
  const auto addError = [&](const std::string& name, bool isPossible) {
    if (!isPossible) return;
    const bool isNew = !has(name);
    Event& error = add({name, document.place(document.root())});
    error.added = isNew;
    error.raised = true;
  };
  const bool acts = !document.elements("assign").empty() || !document.elements("script").empty();
  addError(kExecutionError, isAwaited(kExecutionError) || (acts && isTaken(kExecutionError)));
  addError(kCommunicationError, isAwaited(kCommunicationError) && !document.elements("send").empty());
  for (Event& event : events_) event.raised |= raisesAny_;
}

Event& Events::add(Name name) {
  const auto [entry, isNew] = positions_.try_emplace(name.text, events_.size());
  const bool isInternal = name.text == kExecutionError || matches("done.state", name.text) || isTimeout(name.text);
  if (isNew) events_.push_back({.name = std::move(name), .internal = isInternal});
  return events_[entry->second];
}

void Events::addSent(Element element) {
  const Send send(element);
  raisesAny_ |= send.mayRaise() && !send.event;
  if (!send.event || send.to == Send::To::Outside || (send.to != Send::To::Internal && !isTaken(*send.event))) return;
  Event& event = add({*send.event, document_.place(element, "event")});
  if (event.doneOf) fail(event.name.place, fmt::format("the event '{}' is the processor's own to raise", *send.event));
  event.raised = true;
}

/// An event is taken for a timeout if a delayed send serves each state that waits for it, and nothing else may send it.
void Events::findTimeouts(const StateNames& states) {
  std::map<std::string, std::vector<Element>> served;
  std::set<std::string> sentOtherwise;
  for (const Element element : document_.elementsOfFile("send")) {
    const Send send(element);
    const bool isOwn = document_.owns(element);
    if (send.to == (isOwn ? Send::To::Outside : Send::To::Self) || send.to == Send::To::Internal) continue;
    if (!send.event) return timeouts_.clear();
    if (!isOwn || send.to == Send::To::Anywhere) {
      sentOtherwise.insert(*send.event);
    } else if (send.isDelayed() && isTaken(*send.event)) {
      timeouts_.try_emplace(*send.event, document_.place(element, "event"));
      for (const Element state : statesServedBy(document_, element, states)) served[*send.event].push_back(state);
    }
  }
  for (const Element transition : document_.elements("transition")) {
    const auto isNear = [&](Element state) { return mayBeActiveTogether(document_, state, transition.parent()); };
    for (const Name& word : document_.words(transition, "event")) {
      const std::string descriptor = normalised(word.text);
      for (const auto& [event, near] : served) {
        if (descriptor != kAnyOtherEvent && matches(descriptor, event) &&
            std::none_of(near.begin(), near.end(), isNear))
          sentOtherwise.insert(event);
      }
    }
  }
  std::erase_if(timeouts_, [&](const auto& entry) { return sentOtherwise.contains(entry.first); });
}

bool Events::isAwaited(const std::string& name) const {
  for (size_t end = name.size(); end != std::string::npos && end > 0; end = name.rfind('.', end - 1)) {
    if (descriptors_.contains(name.substr(0, end))) return true;
  }
  return false;
}

std::vector<const Event*> Events::matching(const std::vector<Name>& descriptors) const {
  std::set<size_t> found;
  for (const Name& written : descriptors) {
    const std::string descriptor = normalised(written.text);
    const std::string prefix = descriptor == kAnyOtherEvent ? "" : descriptor;
    for (auto entry = positions_.lower_bound(prefix); entry != positions_.end() && entry->first.starts_with(prefix);
         ++entry) {
      if (matches(descriptor, entry->first)) found.insert(entry->second);
    }
  }
  std::vector<const Event*> events;
  events.reserve(found.size());
  for (const size_t position : found) events.push_back(&events_[position]);
  return events;
}

syntax::Variable flagNamed(const Name& name) {
  return {.name = name,
          .type = {.kind = syntax::Type::Kind::Bool, .place = name.place},
          .initial = js::truthValue(false),
          .added = true};
}

}  // namespace fsmcheck::scxml
