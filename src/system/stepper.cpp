#include "system/stepper.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <absl/functional/function_ref.h>
#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/diagnostics.hpp"
#include "system/firing.hpp"
#include "system/timing.hpp"
#include "term/eliminate.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

constexpr uint64_t kMostListed = 1 << 18;
constexpr uint64_t kMostUnmerged = 1 << 9;

/// A step under way.
struct Settling {
  Step step;
  std::vector<State> unsettled;  // The states that it has passed through.

  /// Whether another internal firing is due. A step that cannot settle gets its fault here.
  bool goesOn(const System& system) {
    if (step.fault || !evaluate(system.unsettled, step.after).isTrue()) return false;
    if (std::find(unsettled.begin(), unsettled.end(), step.after) != unsettled.end()) {
      step.fault = Fault{system.settlingPlace, "this step never settles: its eventless or raised transitions loop"};
    } else if (unsettled.size() == System::kMaxSettling) {
      step.fault = Fault{system.settlingPlace,
                         fmt::format("this step has not settled after {} internal steps", System::kMaxSettling)};
    }
    unsettled.push_back(step.after);
    return !step.fault;
  }
};

Settling startAt(const State& state) { return {Step{.event = kNone, .after = state}}; }

/// Lists the values of a leaf. Samples are taken around the comparisons in `conditions`.
std::vector<Number> valuesOf(Term leaf, Wide wide, std::span<const Term> conditions,
                             absl::FunctionRef<Number(Term)> valueOf) {
  constexpr uint64_t kMostUnsampled = 16;
  if (countValues(leaf, wide == Wide::Sample ? kMostUnsampled : kMostListed)) return fsmcheck::valuesOf(leaf);
  if (wide == Wide::Refuse) throw Undecided("an argument or free value has too many values to list");
  std::vector<Number> values;
  for (const Term point : testPoints(leaf, conditions).values) values.push_back(valueOf(point));
  std::erase_if(values, [&](const Number& value) { return !isValueOf(leaf, value); });
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// Lists steps by trying every argument, move and choice in turn.
class Lister {
 public:
  Lister(const System& system, Wide wide) : system_(system), wide_(wide) {}

  void withAnyArguments(const Settling& from, uint32_t index) {
    const Action& action = system_.actions[index];
    std::vector<Term> guards;
    if (wide_ == Wide::Sample && !action.arguments.empty()) {
      for (const Part& part : action.parts) {
        for (const Move& move : part.moves) guards.push_back(move.guard);
      }
    }
    Firing firing{index};
    chooseInputs(action.arguments, guards, from.step.after, firing, [&] { chooseMoves(from, firing); });
  }

  void chooseMoves(const Settling& from, Firing& firing) {
    const auto& parts = system_.actions[firing.action].parts;
    if (firing.moves.size() == parts.size()) {
      if (std::count(firing.moves.begin(), firing.moves.end(), kNone) == std::ssize(parts)) return;
      Settling next = from;
      fire(system_, firing, next.step);
      return settle(std::move(next));
    }
    const Part& part = parts[firing.moves.size()];
    std::vector<uint32_t> moves = enabledMoves(part, from.step.after, firing);
    if (moves.empty() && part.listens) moves.push_back(kNone);
    for (const uint32_t move : moves) {
      std::span<const Term> choices;
      if (move != kNone) choices = system_.effects[part.moves[move].effect].choices;
      firing.moves.push_back(move);
      chooseInputs(choices, {}, from.step.after, firing, [&] { chooseMoves(from, firing); });
      firing.moves.pop_back();
    }
  }

  void settle(Settling from) {
    Budget::tick(std::ssize(from.step.after) + std::ssize(from.step.firings));
    const bool goesOn = from.goesOn(system_);
    const size_t depth = from.unsettled.size();
    std::vector<Number> key;
    if (depth > 0 && ++settled_ > kMostUnmerged) {
      // The ways through a web of internal firings are exponentially many, so those that look alike go on as one.
      const auto known = heights_.find(key = appearance(from.step));
      if (known != heights_.end() && (!goesOn || isOverlong_ || depth + known->second < System::kMaxSettling)) {
        deepest_ = std::max(deepest_, depth + known->second);
        return;
      }
    }
    const size_t deepestBefore = std::exchange(deepest_, depth);
    if (goesOn) {
      for (uint32_t action = 0; action < system_.actions.size(); ++action) {
        if (system_.actions[action].internal) withAnyArguments(from, action);
      }
    } else {
      isOverlong_ |= depth > System::kMaxSettling;
      if (from.step.fault || keepsInvariants(system_, from.step.after)) steps.push_back(std::move(from.step));
    }
    if (!key.empty()) heights_[std::move(key)] = deepest_ - depth;
    deepest_ = std::max(deepest_, deepestBefore);
  }

  std::vector<Step> steps;

 private:
  /// All that a query can tell of a step so far.
  std::vector<Number> appearance(const Step& step) const {
    std::vector<Number> key = step.after;
    key.emplace_back(step.fault.has_value());
    if (!step.firings.empty()) {
      const Firing& visible = step.firings.front();
      key.emplace_back(visible.action);
      for (const Term argument : system_.actions[visible.action].arguments) key.push_back(visible.valueOf(argument));
    }
    std::vector<uint32_t> taken = step.transitions;
    std::sort(taken.begin(), taken.end());
    taken.erase(std::unique(taken.begin(), taken.end()), taken.end());
    for (const auto* list : {&step.machines, &step.outputs, &std::as_const(taken)}) {
      key.insert(key.end(), list->begin(), list->end());
      key.emplace_back(-1);
    }
    return key;
  }

  void chooseInputs(std::span<const Term> inputs, std::span<const Term> conditions, const State& state, Firing& firing,
                    absl::FunctionRef<void()> then) {
    if (inputs.empty()) return then();
    const auto valueOf = [&](Term term) { return evaluate(term, state, firing); };
    for (Number& value : valuesOf(inputs[0], wide_, conditions, valueOf)) {
      if (++tried_ > kMostListed) throw Undecided("a state has too many steps to list");
      firing.inputs.emplace_back(inputs[0].index(), std::move(value));
      chooseInputs(inputs.subspan(1), conditions, state, firing, then);
      firing.inputs.pop_back();
    }
  }

  const System& system_;
  Wide wide_;
  uint64_t tried_ = 0;
  uint64_t settled_ = 0;
  /// By appearance: how many more firings the longest way on took, so that a step that is too long is not missed.
  absl::flat_hash_map<std::vector<Number>, size_t> heights_;
  size_t deepest_ = 0;
  bool isOverlong_ = false;
};

bool isStart(const System& system, const State& state) {
  const auto allows = [](const Variable& variable, const Number& value) {
    const auto& listed = variable.initial;
    return listed.empty() ? isValueOf(variable.term, value) : std::count(listed.begin(), listed.end(), value) > 0;
  };
  return std::equal(system.variables.begin(), system.variables.end(), state.begin(), state.end(), allows) &&
         (system.start.isNull() || evaluate(system.start, state).isTrue());
}

}  // namespace

Number evaluate(Term term, const State& state, const Step* step) {
  return evaluate(term, [&](Term leaf) { return valueOf(leaf, state, step); });
}

Number valueOf(Term leaf, const State& state, const Step* step) {
  if (leaf.is(Role::State)) return state[leaf.index()];
  if (!step) throw std::logic_error("a term reads a step where there is none");
  const auto among = [&](const std::vector<uint32_t>& list) {
    return std::count(list.begin(), list.end(), leaf.index()) > 0;
  };
  switch (leaf.role()) {
    case Role::Input: return step->firings.front().valueOf(leaf);
    case Role::After: return step->after[leaf.index()];
    case Role::Event: return step->event == leaf.index();
    case Role::Output: return among(step->outputs);
    case Role::Moves: return among(step->machines);
    case Role::Takes: return among(leaf.index() < model::kFirstEntry ? step->transitions : step->entries);
    default: throw std::logic_error("a term reads a leaf that no step has");
  }
}

std::optional<Execution> execute(const System& system, const Path& path) {
  if (!isStart(system, path.start)) return std::nullopt;
  auto next = path.firings.begin();
  const auto fireNext = [&](Step& step) {
    if (next == path.firings.end() || !isEnabled(system, step.after, *next)) return false;
    fire(system, *next++, step);
    return true;
  };
  const auto settle = [&](Settling& settling) {
    while (settling.goesOn(system)) {
      if (!fireNext(settling.step)) return false;
    }
    return true;
  };

  Settling start = startAt(path.start);
  if (!settle(start) || start.step.fault || !keepsInvariants(system, start.step.after)) return std::nullopt;
  Execution execution{std::move(start.step.after), {}, path.loop, path.start, std::move(start.step.firings)};
  while (next != path.firings.end() && !execution.faults()) {
    const State& state = execution.state(execution.steps.size());
    if (!allowsWait(system, state, next->wait)) return std::nullopt;
    Settling settling = startAt(advanced(system, state, next->wait));
    if (next->isPause() && system.timing) {
      settling.step.firings.push_back(*next++);
    } else if (!fireNext(settling.step) || !settle(settling)) {
      return std::nullopt;
    }
    if (!settling.step.fault && !keepsInvariants(system, settling.step.after)) return std::nullopt;
    execution.steps.push_back(std::move(settling.step));
  }
  // An engine may follow a step that never settles for longer than it takes to know that.
  const auto isInternal = [&](const Firing& f) {
    return f.action < system.actions.size() && system.actions[f.action].internal;
  };
  if (!std::all_of(next, path.firings.end(), isInternal)) return std::nullopt;
  const size_t length = execution.steps.size();
  if (path.loop && (execution.faults() || *path.loop >= length ||
                    !agreeApartFromClocks(system, execution.state(*path.loop), execution.state(length)))) {
    return std::nullopt;
  }
  if (!system.timing) return execution;
  execution.timed = &system;
  if (!execution.faults()) execution.lastWait = path.lastWait;
  return allowsWait(system, execution.state(length), execution.lastWait) ? std::optional(std::move(execution))
                                                                         : std::nullopt;
}

std::vector<State> initialStates(const System& system, Wide wide) {
  const std::vector<Term> tests = startTests(system);
  std::vector<State> starts(1);
  for (const Variable& variable : system.variables) {
    std::vector<Number> values = variable.initial;
    if (values.empty()) values = valuesOf(variable.term, wide, {}, [](Term point) { return point.value(); });
    const size_t count = starts.size();
    constexpr size_t kMostSamples = 256;
    if (wide == Wide::Sample && count >= kMostSamples) values.resize(1);
    if (count * values.size() > kMostListed) throw Undecided("there are too many initial states to list");
    Budget::tick(std::ssize(starts));
    for (size_t i = count; i < count * values.size(); ++i) {
      Budget::tick(std::ssize(starts[0]));
      starts.push_back(starts[i % count]);
    }
    for (size_t i = 0; i < starts.size(); ++i) starts[i].push_back(values[i / count]);
    if (const Term test = tests[variable.term.index()]; !test.isNull())
      std::erase_if(starts, [&](const State& start) { return !evaluate(test, start).isTrue(); });
  }
  if (starts.empty()) {
    if (system.someStart.empty()) throw Undecided("none of the initial values that were tried satisfy 'init'");
    starts.push_back(system.someStart);
  }
  if (system.unsettled.isFalse() && !system.timing) return starts;

  Lister lister(system, wide);
  for (const State& start : starts) lister.settle(startAt(start));
  starts.clear();
  for (Step& step : lister.steps) {
    if (step.fault) fail(step.fault->place, "the machine faults as it starts: " + step.fault->message);
    starts.push_back(std::move(step.after));
  }
  std::sort(starts.begin(), starts.end());
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
  return starts;
}

std::vector<Step> stepsFrom(const System& system, const State& state, uint32_t action,
                            std::span<const Number> arguments, Wide wide) {
  Firing firing{action};
  for (size_t i = 0; i < arguments.size(); ++i) {
    firing.inputs.emplace_back(system.actions[action].arguments[i].index(), arguments[i]);
  }
  Lister lister(system, wide);
  lister.chooseMoves(startAt(state), firing);
  return std::move(lister.steps);
}

std::vector<Step> stepsFrom(const System& system, const State& state, Wide wide) {
  Lister lister(system, wide);
  const Settling from = startAt(state);
  for (uint32_t action = 0; action < system.actions.size(); ++action) {
    if (!system.actions[action].internal) lister.withAnyArguments(from, action);
  }
  return std::move(lister.steps);
}

}  // namespace fsmcheck
