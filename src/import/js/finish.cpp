#include "import/js/finish.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "import/js/assumptions.hpp"
#include "import/js/fingerprint.hpp"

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
  retry.guard = both(retry.guard, unknown("an ignored event makes the eventless guards run again", retry.place));
  const auto isAnyOther = [](const syntax::Event& event) { return event.name.text == kAnyOtherEvent; };
  if (std::none_of(body.events.begin(), body.events.end(), isAnyOther))
    body.events.push_back({.name = {kAnyOtherEvent, retry.place}, .added = true});
  for (const syntax::Event& event : body.events) {
    if (!event.internal) retry.triggers.push_back({event.name});
  }
  body.transitions.push_back(std::move(retry));
}

/// Gives the choices that have no identity one by their code's whole text, and ties those that guards share.
class ChoiceMarker {
 public:
  void run(syntax::Body& body) {
    const auto complete = [&](const ExprPtr& choice) { return completed(choice); };
    for (syntax::Variable& variable : body.variables) variable.initial = replaceUnknowns(variable.initial, complete);
    run(body.states);
    std::map<std::string, size_t> counts;
    for (syntax::Transition& transition : body.transitions) {
      transition.guard = replaceUnknowns(transition.guard, complete);
      replaceUnknowns(transition.action, complete);
      forEachNode(transition.guard, [&](const syntax::Expr& expr) {
        if (expr.kind == ExprKind::Unknown) ++counts[identityOf(expr)];
      });
    }
    std::map<std::string, size_t> ties;
    for (syntax::Transition& transition : body.transitions) {
      transition.guard = replaceUnknowns(transition.guard, [&](const ExprPtr& choice) {
        const std::string identity = identityOf(*choice);
        if (counts[identity] == 1) return choice;
        return identified(choice, identity, std::to_string(ties.try_emplace(identity, ties.size() + 1).first->second));
      });
    }
  }

 private:
  void run(std::vector<syntax::State>& states) {
    for (syntax::State& state : states) {
      for (Block* block : {&state.entry, &state.exit, &state.initialAction})
        replaceUnknowns(*block, [&](const ExprPtr& choice) { return completed(choice); });
      run(state.children);
    }
  }

  ExprPtr completed(const ExprPtr& choice) {
    if (!identityOf(*choice).empty()) return choice;
    Fingerprint print;
    print.add(choice->text);
    if (choice->text.ends_with("...") && choice->place.source) print.add(choice->place.text());
    print.add(std::to_string(occurrences_[print.hash]++));
    return identified(choice, identityOf(print));
  }

  std::map<uint64_t, size_t> occurrences_;
};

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
      statement.target ? add(statement.target->text, statement.value) : add(statement.value);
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
  ChoiceMarker().run(body);
  file.machines.front().assumptions = assumptionsOf(file.machines.front(), data);
  return file;
}

}  // namespace fsmcheck::js
