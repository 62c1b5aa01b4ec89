// What an engine is asked to find. Terms here hold no Enabled, unless the system tracks time.
//
// A state term reads State and Latch leaves. A step term may also read signals, and an event's arguments where that
// event's signal holds; it is only ever asked of a step that does not fault.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include <absl/functional/function_ref.h>

#include "term/clocks.hpp"

namespace fsmcheck {

/// Where a term of a goal is read. With clocks, a state is read as its wait ends, unless it is on arrival.
enum class ReadAt : uint8_t { State, Step, Arrival };

/// A Bool that rides along with the state. A lasso closes on latches too.
struct Latch {
  bool initial = false;
  Term next;  // A step term: the value after that step.
};

/// A trace whose last state satisfies `state`, or whose last step satisfies `step`.
struct ReachGoal {
  Term state;
  Term step;
};

/// A subformula that may be owed at a position. In `step` and `fulfils`, the Promise leaf i means that promise i is
/// owed at the next position; such leaves stand under And and Or only, so owing more never hurts there.
struct Promise {
  Term step;     // What owing it demands of a position that a step leaves.
  Term last;     // What owing it demands of the last position of a finite trace: a state term.
  Term fulfils;  // Null, unless it must not be put off for ever. It implies `step`.
};

struct FairnessCondition {
  Term taken;    // A step term.
  Term enabled;  // A state term.
  bool strong = false;

  /// `enabled` can only turn false as time passes, so some instant has it just if the first does.
  ReadAt readAt() const { return strong ? ReadAt::Arrival : ReadAt::State; }
};

/// A trace that keeps its promises, where promise 0 is owed at the first position. It is either
///  - finite, with `last` true at its last position for each promise owed there, and `finish` too; or, with `lassos`,
///  - a loop back to an earlier position with the same state, latches and owed promises, in which each promise with a
///    `fulfils` is somewhere not owed or fulfilled, each weak item is somewhere taken or not enabled, and each strong
///    item is somewhere taken or nowhere enabled.
/// With `lassos`, a proof must also rule out infinite traces of that kind that never repeat a state. With no bound, a
/// loop need close only on the `relevantVariables`, for then it can be repeated for ever.
struct TraceGoal {
  std::vector<Promise> promises;
  Term finish;
  bool exactLength = false;  // Only a trace of exactly the bound counts.
  bool lassos = false;
  std::vector<FairnessCondition> fairness;
};

/// A trace to a state where `premise` holds and from which no trace of any length reaches `target`. The premise is a
/// state term; the target reads no latch.
struct StrandedGoal {
  Term premise;
  Term target;
  bool orTimePasses = false;  // Whether a trace in which one unit of time passes is as good as reaching the target.
};

/// A clock that rides along with the state. It starts at 0.
struct Stopwatch {
  Term restart;  // A step term: whether that step sets it to 0.
  Term matters;  // A state term. Where it is false, nothing reads the stopwatch, and each step restarts it.
  /// Whether a pause restarts it at an instant of the position that it leads to. If not, at one of that which it
  /// leaves.
  bool startsOnArrival = false;

  static Term leaf(Terms& store) { return clockLeaf(store, Role::Latch, UINT32_MAX); }
};

struct Goal {
  std::variant<ReachGoal, TraceGoal, StrandedGoal> what;
  std::vector<Latch> latches;     // The Latch leaf i is latches[i].
  std::optional<uint64_t> bound;  // The most steps.
  bool faults = false;            // Whether a trace whose last step faults is a witness too.
  std::optional<Stopwatch> stopwatch;
  bool isSymmetric = false;  // Whether each of its terms is known to be left as it is by the system's symmetries.
};

/// Every term of the goal.
std::vector<Term> termsOf(Goal goal, std::optional<ReadAt> only = std::nullopt);
void forEachTerm(Goal& goal, absl::FunctionRef<void(Term&, ReadAt)> visit);

/// Whether two states have the same values in the chosen variables.
bool agreeOn(const std::vector<bool>& chosen, std::span<const Number> a, std::span<const Number> b);

}  // namespace fsmcheck
