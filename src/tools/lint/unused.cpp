// What is written and never used. In a family or a loop, it is a finding only if it is so for every member.
#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "fsmcheck/formats.hpp"
#include "term/walk.hpp"
#include "tools/cover/blame.hpp"
#include "tools/lint/causes.hpp"
#include "tools/lint/dialect.hpp"
#include "tools/lint/linter.hpp"

namespace fsmcheck {
namespace {

using Standing = Survey::Standing;

/// Of `items`, the first of each group that has none reached, with the least that is known of the group.
template <class KeyOf, class StandingOf>
std::vector<std::pair<uint32_t, Standing>> unusedGroups(const std::vector<uint32_t>& items, KeyOf keyOf,
                                                        StandingOf standingOf) {
  std::vector<std::pair<uint32_t, Standing>> groups;
  absl::flat_hash_map<decltype(keyOf(0)), size_t> indices;
  for (const uint32_t item : items) {
    if (standingOf(item) == Standing::Reached) continue;
    const auto [entry, isNew] = indices.try_emplace(keyOf(item), groups.size());
    if (isNew) groups.emplace_back(item, standingOf(item));
    if (standingOf(item) == Standing::Open) groups[entry->second] = {item, Standing::Open};
  }
  for (size_t i = 0; i < items.size() && !groups.empty(); ++i) {
    if (standingOf(items[i]) != Standing::Reached) continue;
    if (const auto found = indices.find(keyOf(items[i])); found != indices.end())
      groups[found->second].second = Standing::Reached;
  }
  std::erase_if(groups, [](const auto& group) { return group.second == Standing::Reached; });
  return groups;
}

bool reads(const Formula& formula, uint32_t slot) {
  const std::vector<Term> read = formula.atom.isNull() ? std::vector<Term>() : leaves(formula.atom, Role::State);
  return std::any_of(read.begin(), read.end(), [&](Term leaf) { return leaf.index() == slot; }) ||
         std::any_of(formula.operands.begin(), formula.operands.end(),
                     [&](const Formula& f) { return reads(f, slot); });
}

class Unused {
 public:
  Unused(Linter& linter, const Budget& budget)
      : linter_(linter), model_(linter.model), survey_(linter.survey), targets_(survey_.targets()), budget_(budget) {}

  void find() {
    std::vector<uint32_t> transitions;
    std::vector<uint32_t> states;
    std::vector<bool> monitors;
    for (uint32_t machine = 0; machine < model_.machines.size(); ++machine) {
      monitors.push_back(isMonitor(machine));
      isCode_.push_back(dialectOf(model_.machines[machine]) != Dialect::Spec);
      for (uint32_t state = 0; !monitors[machine] && state < model_.machines[machine].states.size(); ++state) {
        if (targets_.isAuthored(targets_.ofState(machine, state))) states.push_back(targets_.ofState(machine, state));
      }
    }
    for (uint32_t index = 0; index < model_.transitions.size(); ++index) {
      if (!monitors[model_.transitions[index].machine] && targets_.isAuthored(index)) transitions.push_back(index);
    }
    std::vector<uint32_t> wanted = states;
    wanted.insert(wanted.end(), transitions.begin(), transitions.end());
    survey_.settle(wanted, budget_);
    reportStates(states);
    if (linter_.wants("unused-event")) reportEvents();
    if (linter_.wants("dead-transition") || linter_.wants("dead-timeout")) reportTransitions(transitions);
    for (const auto& [machine, unused] : inCode_) reportByCause(linter_, machine, unused.states, unused.transitions);
  }

 private:
  struct InCode {
    std::vector<uint32_t> states;
    std::vector<uint32_t> transitions;
  };

  /// Code may use one piece of text in several states, so there a place alone says which are the same.
  bool isCode(uint32_t machine) const { return isCode_[machine]; }

  /// A monitor is there to have states that are never reached.
  bool isMonitor(uint32_t machine) const {
    const auto watches = [&](const model::Query& query) {
      return reads(query.formula, model_.machines[machine].control);
    };
    return linter_.onlyListens(machine) && std::any_of(model_.queries.begin(), model_.queries.end(), watches);
  }

  void reportStates(const std::vector<uint32_t>& targets) {
    const auto stateOf = [&](uint32_t target) -> const model::State& {
      const auto [machine, state] = targets_.stateOf(target);
      return model_.machines[machine].states[state];
    };
    const auto keyOf = [&](uint32_t target) {
      const std::string_view name = stateOf(target).name;
      return std::pair(writtenAt(stateOf(target).place),
                       isCode(targets_.stateOf(target).first) ? name.substr(name.rfind('.') + 1) : name);
    };
    for (const auto& [target, standing] :
         unusedGroups(targets, keyOf, [&](uint32_t t) { return survey_.standing(t); })) {
      const model::State& state = stateOf(target);
      if (standing == Standing::Open) {
        linter_.leaveOpen("unreachable-state", state.place, fmt::format("whether '{}' is ever reached", state.name),
                          survey_.method(target));
      } else if (const auto [machine, index] = targets_.stateOf(target); isCode(machine)) {
        inCode_[machine].states.push_back(index);
      } else {
        linter_.report("unreachable-state", {state.place, fmt::format("the state '{}' is unreachable", state.name)},
                       survey_.method(target));
      }
    }
  }

  void reportTransitions(const std::vector<uint32_t>& indices) {
    const auto keyOf = [&](uint32_t index) {
      const model::Transition& row = model_.transitions[index];
      if (isCode(row.machine)) return std::tuple(writtenAt(row.place), std::string_view(), Written());
      const Place event = row.event < model_.events.size() ? model_.events[row.event].place : Place();
      return std::tuple(writtenAt(row.place), sourceName(model_, row), writtenAt(event));
    };
    std::vector<uint32_t> dead;
    for (const auto& [index, standing] :
         unusedGroups(indices, keyOf, [&](uint32_t t) { return survey_.standing(t); })) {
      const model::Transition& row = model_.transitions[index];
      if (standing == Standing::Dead) {
        (isCode(row.machine) ? inCode_[row.machine].transitions : dead).push_back(index);
      } else {
        linter_.leaveOpen("dead-transition", row.place,
                          fmt::format("whether {} is ever taken", isCode(row.machine) ? transitionInWords(model_, index)
                                                                                      : transitionText(model_, row)),
                          survey_.method(index));
      }
    }
    const std::vector<Blame> blames = blame(survey_, dead);
    for (size_t i = 0; i < dead.size(); ++i) {
      const std::string text = transitionText(model_, model_.transitions[dead[i]]);
      const bool isTimeout = blames[i].cause == Blame::Cause::Time;
      linter_.report(isTimeout ? "dead-timeout" : "dead-transition",
                     {blames[i].place,
                      fmt::format("{} {}: {}", text, isTimeout ? "never strikes" : "is dead", blames[i].text),
                      {},
                      text},
                     survey_.method(dead[i]));
    }
  }

  /// Code's events are those that its transitions name, and those of a type that other machines may share.
  bool isOfCode(const model::Event& event) const {
    if (event.machine != kNone) return isCode(event.machine);
    const bool isDeclared =
        event.place.source && event.place.source->path() == linter_.spec.path && isNative(linter_.spec.path);
    return !isDeclared && std::ranges::count(isCode_, true) > 0;
  }

  /// An event happens if one of its own transitions is taken. The others may still by way of an `else`.
  void reportEvents() {
    std::vector<Standing> standings(model_.events.size());
    for (uint32_t index = 0; index < model_.transitions.size(); ++index) {
      const uint32_t event = model_.transitions[index].event;
      if (event < standings.size() && survey_.standing(index) == Standing::Reached)
        standings[event] = Standing::Reached;
    }
    std::vector<uint32_t> events;
    std::vector<uint32_t> open;
    std::vector<Goal> goals;
    for (uint32_t event = 0; event < model_.events.size(); ++event) {
      if (model_.events[event].internal || model_.events[event].added || isOfCode(model_.events[event])) continue;
      if (model_.isRendezvous(model_.events[event])) continue;  // It is no step's own event.
      if (std::ranges::count(model_.time.timeouts, event, &model::Timeout::event) > 0) continue;
      events.push_back(event);
      if (standings[event] == Standing::Reached) continue;
      open.push_back(event);
      goals.push_back({ReachGoal{model_.terms->boolean(false), model_.terms->leaf(Role::Event, event)}});
    }
    std::vector<std::string> methods(model_.events.size());
    const auto take = [&](size_t i, Answer answer) {
      standings[open[i]] = answer.witness ? Standing::Reached : answer.proved ? Standing::Dead : Standing::Open;
      methods[open[i]] = std::move(answer.method);
    };
    survey_.solve(
        goals, budget_, [](size_t) { return true; }, take);

    const auto keyOf = [&](uint32_t event) { return writtenAt(model_.events[event].place); };
    for (const auto& [index, standing] : unusedGroups(events, keyOf, [&](uint32_t e) { return standings[e]; })) {
      const model::Event& event = model_.events[index];
      if (standing == Standing::Open) {
        linter_.leaveOpen("unused-event", event.place, fmt::format("whether '{}' ever happens", event.name),
                          methods[index]);
      } else {
        linter_.report("unused-event", {event.place, fmt::format("the event '{}' never happens", event.name)},
                       methods[index]);
      }
    }
  }

  Linter& linter_;
  const model::Model& model_;
  Survey& survey_;
  const Targets& targets_;
  const Budget& budget_;
  std::vector<bool> isCode_;           // By machine.
  std::map<uint32_t, InCode> inCode_;  // By machine, what is reported by its cause.
};

}  // namespace

void findUnused(Linter& linter, const Budget& budget) {
  if (linter.wants("unreachable-state") || linter.wants("dead-transition") || linter.wants("dead-timeout") ||
      linter.wants("unused-event"))
    Unused(linter, budget).find();
}

}  // namespace fsmcheck
