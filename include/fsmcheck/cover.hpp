// A short test suite that takes every transition, and a proof for each that cannot be taken.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "fsmcheck/spec.hpp"

namespace fsmcheck {

enum class Criterion : uint8_t {
  States,
  Transitions,
  Pairs,  ///< Every transition, and each two that one machine can take in a row.
};

/// How a state, a transition or a pair is accounted for.
struct Account {
  enum class Status : uint8_t {
    Covered,
    Dead,    ///< Proved: no trace of any length has it.
    Unknown  ///< Undecided within the limits.
  };
  Status status = Status::Unknown;
  uint32_t test = 0;  ///< If it is covered, the first test that does so, counted from 0.
  /// What blocks a dead state or transition, placed at the guard if that is what does; or why it is unknown.
  std::shared_ptr<const Diagnostic> reason;
};

/// A suite may speak of a million transitions, so the names in it are views into `spec`.
struct Coverage {
  struct Transition {
    uint32_t index = 0;  ///< As in TakenTransition.
    std::string_view machine;
    std::string_view source;                ///< `*` for every state.
    std::optional<std::string_view> event;  ///< Empty if it is silent; `else` for every event.
    std::string_view guard;
    std::string_view target;  ///< The source, if it stays.
    std::string_view file;
    uint32_t line = 0;
    Account account;
  };
  struct State {
    std::string_view machine;
    std::string_view name;
    std::string_view file;
    uint32_t line = 0;
    Account account;
  };
  struct Pair {
    uint32_t first = 0;  ///< Indices into `transitions`.
    uint32_t second = 0;
    Account account;
  };
  /// A transition taken just as a clock meets a bound of its guard, its timeout or its source's invariant. Where that
  /// very instant is ruled out, it is taken within one unit of time of it.
  struct Boundary {
    uint32_t transition = 0;  ///< An index into `transitions`.
    std::string condition;    ///< As in `t at 100`.
    Account account;
  };

  Spec spec;
  Criterion criterion = Criterion::Transitions;
  std::vector<Transition>
      transitions;            ///< All that were written; for Criterion::States, only those that the suite takes.
  std::vector<State> states;  ///< For Criterion::States.
  std::vector<Pair> pairs;    ///< For Criterion::Pairs.
  std::vector<Trace> tests;   ///< Each has been replayed by the exact stepper.
  size_t testCount = 0;
  uint64_t stepCount = 0;
  std::optional<Trace> fault;        ///< A trace into a fault, if the spec has one. No test takes a step that faults.
  std::string faultsUnknown;         ///< If it is undecided whether there is one, why.
  std::vector<Boundary> boundaries;  ///< Of the transitions that are not dead, unless the criterion is States.
};

/// `options.timeoutSeconds` is for the whole search. With `onTest`, each test goes there as soon as it is made and
/// `tests` stays empty. Throws InputError for too many pairs.
Coverage cover(const Spec& spec, Criterion criterion = Criterion::Transitions, const SolveOptions& options = {},
               const std::function<void(const Trace&)>& onTest = {});

}  // namespace fsmcheck
