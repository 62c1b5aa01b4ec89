#include "import/js/finish.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace fsmcheck::js {
namespace {

using syntax::Statement;

/// Eventless transitions are tried again after every event, even an ignored one, and a guard that is not translated may
/// have come true by then. So any event may be a step in a state that has one.
void retryEventless(syntax::Body& body) {
  syntax::Transition retry{.guard = truthValue(false), .added = true};
  std::set<std::string> sources;
  for (const syntax::Transition& transition : body.transitions) {
    if (!transition.eventless || !hasUnknown(transition.guard)) continue;
    if (sources.empty()) retry.place = transition.place;
    const std::string source = transition.sources.empty() ? "" : transition.sources[0].text;
    if (!sources.insert(source).second) continue;
    retry.guard = either(retry.guard, source.empty() ? truthValue(true) : inState(source, transition.place));
  }
  if (sources.empty()) return;
  retry.guard =
      both(retry.guard, identified(unknown("an ignored event makes the eventless guards run again", retry.place), "0"));
  const auto isAnyOther = [](const syntax::Event& event) { return event.name.text == kAnyOtherEvent; };
  if (std::none_of(body.events.begin(), body.events.end(), isAnyOther))
    body.events.push_back({.name = {kAnyOtherEvent, retry.place}, .added = true});
  for (const syntax::Event& event : body.events) {
    if (!event.internal) retry.triggers.push_back({event.name});
  }
  body.transitions.push_back(std::move(retry));
}

struct Notes {
  Diagnostics& diagnostics;

  void add(const ExprPtr& condition) const {
    forEachNode(condition, [&](const syntax::Expr& expr) {
      if (expr.kind != ExprKind::Unknown) return;
      diagnostics.note(expr.place, fmt::format("not translated, so it may be true or false: {}", expr.text));
    });
  }

  void add(const std::string& variable, const ExprPtr& value) const {
    if (!value || value->kind != ExprKind::Unknown) return add(value);
    diagnostics.note(value->place, fmt::format("not translated, so '{}' may get any value: {}", variable, value->text));
  }

  void add(const Block& block) const {
    forEachStatement(block, [&](const Statement& statement) {
      add(statement.target ? statement.target->text : "", statement.value);
    });
  }

  void add(const std::vector<syntax::State>& states) const {
    for (const syntax::State& state : states) {
      for (const Block* block : {&state.entry, &state.exit, &state.initialAction}) add(*block);
      add(state.children);
    }
  }
};

}  // namespace

void checkTransitionCount(size_t count, Place place) {
  constexpr size_t kMaxTransitions = 1'500'000;
  if (count <= kMaxTransitions) return;
  fail(place, fmt::format("more transitions than the limit of {}", kMaxTransitions),
       "a wildcard counts once for each event that it takes");
}

syntax::File finishChart(syntax::Machine machine, const Block& onEachEvent, Data& data, Diagnostics& diagnostics) {
  machine.ignoresUnhandled = true;
  syntax::File file;
  syntax::Body& body = file.machines.emplace_back(std::move(machine)).body;
  data.declare(file);

  const Notes notes{diagnostics};
  for (const syntax::Variable& variable : body.variables) notes.add(variable.name.text, variable.initial);
  notes.add(body.states);
  for (const syntax::Transition& transition : body.transitions) {
    notes.add(transition.guard);
    notes.add(transition.action);
  }
  notes.add(onEachEvent);
  retryEventless(body);
  for (syntax::Transition& transition : body.transitions) {
    if (!transition.eventless) append(transition.action, onEachEvent);
  }
  return file;
}

}  // namespace fsmcheck::js
