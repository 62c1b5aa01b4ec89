#include "import/xstate/alphabet.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace fsmcheck::xstate {
namespace {

using Cause = Edge::Cause;
using TriggerKind = syntax::Trigger::Kind;

/// `a.*` matches `a` too.
bool matches(const std::string& pattern, const std::string& type) {
  return (type + ".").starts_with(std::string_view(pattern).substr(0, pattern.size() - 1));
}

/// Empty unless the invocation has an id of its own.
std::string idOf(const Edge& edge) {
  const ValuePtr id = option(edge.source->invokes[edge.invoke], "id");
  return id ? id->text : std::string();
}

std::string eventName(const Edge& edge) {
  const std::string& state = edge.source->name;
  if (edge.cause == Cause::Done) return "done." + state;
  if (edge.cause == Cause::After) return fmt::format("after.{}.{}", edge.key, state);
  const std::string id = !idOf(edge).empty() ? idOf(edge)
                         : edge.invoke == 0  ? state
                                             : fmt::format("{}.{}", state, edge.invoke);
  return fmt::format("{}.invoke.{}",
                     edge.cause == Cause::InvokeDone    ? "done"
                     : edge.cause == Cause::InvokeError ? "error"
                                                        : "snapshot",
                     id);
}

}  // namespace

Alphabet::Alphabet(const Chart& chart, Version version) : version_(version) {
  std::set<std::string> descriptors;
  std::set<std::string> patterns;
  for (const StateNode& state : chart.states()) {
    for (const Edge& edge : state.edges) (isWildcard(edge) ? patterns : descriptors).insert(typeOf(edge));
  }
  // The events that XState itself sends matter only where a transition takes them, by name or by a wildcard.
  const auto addIfTaken = [&](const Edge& cause) {
    const std::string type = typeOf(cause);
    const auto takes = [&](const std::string& pattern) { return matches(pattern, type); };
    if (descriptors.contains(type) || std::any_of(patterns.begin(), patterns.end(), takes)) addOwn(cause);
  };
  for (const StateNode& state : chart.states()) {
    if (state.parent && canBeDone(state)) addIfTaken({.cause = Cause::Done, .place = state.place, .source = &state});
    for (const Edge& edge : state.edges) {
      if (edge.cause == Cause::After || edge.cause == Cause::InvokeSnapshot) addIfTaken(edge);
    }
    for (size_t i = 0; i < state.invokes.size(); ++i) {
      for (const Cause cause : {Cause::InvokeDone, Cause::InvokeError}) {
        addIfTaken({.cause = cause, .invoke = i, .place = state.invokes[i]->node.place(), .source = &state});
      }
    }
  }
  for (const StateNode& state : chart.states()) {
    for (const Edge& edge : state.edges) {
      if (edge.cause == Cause::Event && !isEventless(edge))
        insert(edge.key, {edge.key, edge.place}).isPattern = isWildcard(edge);
    }
  }
}

Event& Alphabet::insert(const std::string& type, syntax::Name name) {
  Event*& event = byType_[type];
  if (event) return *event;
  while (byName_.contains(name.text)) name.text += '_';
  event = &events_.emplace_back(Event{type, std::move(name)});
  byName_[event->name.text] = event;
  return *event;
}

const Event& Alphabet::add(const syntax::Name& type) { return insert(type.text, type); }

const Event& Alphabet::addOwn(const Edge& cause) {
  Event& event = insert(typeOf(cause), {eventName(cause), cause.place});
  event.kind = cause.cause == Cause::Done    ? TriggerKind::Done
               : cause.cause == Cause::After ? TriggerKind::After
                                             : TriggerKind::Event;
  event.delay = cause.key;
  if (event.owners.empty() || event.owners.back() != cause.source) event.owners.push_back(cause.source);
  return event;
}

const Event* Alphabet::find(const Edge& edge) const {
  const auto event = byType_.find(typeOf(edge));
  return event == byType_.end() ? nullptr : event->second;
}

std::string Alphabet::typeOf(const Edge& edge) const {
  const bool isNew = version_ == Version::V5;
  const std::string& state = edge.source->id;
  if (edge.cause == Cause::Event || edge.cause == Cause::Always) return edge.key;
  if (edge.cause == Cause::Done) return (isNew ? "xstate.done.state." : "done.state.") + state;
  if (edge.cause == Cause::After) {
    return isNew ? fmt::format("xstate.after.{}.{}", edge.key, state)
                 : fmt::format("xstate.after({})#{}", edge.key, state);
  }
  std::string id = idOf(edge);
  if (id.empty())
    id = isNew ? fmt::format("{}.{}", edge.invoke, state) : fmt::format("{}:invocation[{}]", state, edge.invoke);
  if (edge.cause == Cause::InvokeDone) return (isNew ? "xstate.done.actor." : "done.invoke.") + id;
  if (edge.cause == Cause::InvokeError) return (isNew ? "xstate.error.actor." : "error.platform.") + id;
  return "xstate.snapshot." + id;
}

bool Alphabet::isWildcard(const Edge& edge) const {
  return edge.cause == Cause::Event && (edge.key == "*" || (version_ == Version::V5 && edge.key.ends_with(".*")));
}

std::vector<const Edge*> Alphabet::candidates(const StateNode& state) const {
  std::vector<const Edge*> edges;
  for (const Edge& edge : state.edges) edges.push_back(&edge);
  if (version_ == Version::V4) return edges;
  // `onDone` and `onError` replace what `on` says of the same event.
  std::set<std::string> replaced;
  for (const Edge* edge : edges) {
    if (edge->cause != Cause::Event && edge->cause != Cause::After) replaced.insert(typeOf(*edge));
  }
  std::erase_if(edges, [&](const Edge* edge) { return edge->cause == Cause::Event && replaced.contains(edge->key); });
  const auto precision = [&](const Edge* edge) {
    return isWildcard(*edge) && !edge->isFirst ? edge->key.size() : SIZE_MAX;
  };
  std::stable_sort(edges.begin(), edges.end(),
                   [&](const Edge* a, const Edge* b) { return precision(a) > precision(b); });
  return edges;
}

std::vector<const Event*> Alphabet::eventsOf(const Edge& edge) const {
  std::vector<const Event*> found;
  if (!isWildcard(edge)) {
    if (const Event* event = find(edge)) found.push_back(event);
    return found;
  }
  std::set<std::string> named;
  if (edge.yields) {
    for (const Edge& other : edge.source->edges) named.insert(isWildcard(other) ? "" : typeOf(other));
  }
  for (const Event& event : events_) {
    if (matches(edge.key, event.type) && !named.contains(event.type)) found.push_back(&event);
  }
  return found;
}

}  // namespace fsmcheck::xstate
