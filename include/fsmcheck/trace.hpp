// A trace of a spec, in the spec's own names.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fsmcheck/diagnostic.hpp"

namespace fsmcheck {

struct Value {
  /// A List is an array, or a machine's active leaf states where there are several. A Sequence is a list, or what a
  /// `fifo` or a `bag` holds.
  enum class Kind : uint8_t { Bool, Int, Real, Name, List, Sequence, None, Set, Record, Message };
  Kind kind = Kind::Int;
  /// Exact, and as a spec writes it: `true`, `-12`, `1/3`, `red`, `none`, `{0, 2}`, `Vote(1, red)`. Empty for a List
  /// and a Sequence.
  std::string text;
  std::vector<Value> items;       ///< The elements, members or fields.
  std::vector<std::string> keys;  ///< The fields' names, or an array's indices unless they count from 0.

  bool operator==(const Value&) const = default;
};

struct Argument {
  std::string name;
  Value value;
};

/// A transition that a step took.
struct TakenTransition {
  uint32_t index = 0;  ///< Among all the transitions of the spec.
  std::string machine;
  Location location;
};

struct TraceStep {
  std::optional<std::string> event;  ///< Empty for a silent step.
  std::vector<Argument> arguments;
  std::vector<std::string> outputs;
  std::vector<TakenTransition> by;
  /// The free choices that this step leans on: guards and values of a foreign file that could not be translated.
  std::vector<Diagnostic> assumptions;
  bool isWait = false;         ///< Nothing happens but that time passes. It has no event, and no bound counts it.
  std::vector<size_t> resets;  ///< The columns of the clocks that it sets back, or on.
};

struct Execution;

/// Where and why a trace refutes a query.
struct Failure {
  size_t step = 0;                 ///< 0 is the start.
  std::string part;                ///< The innermost part of the formula that is to blame, as it is written.
  Location location;               ///< Of that part.
  std::vector<Argument> bindings;  ///< The values of the quantifiers around it, outermost first.
  std::string message;             ///< What the trace does to it, with the values that it reads.
};

/// An expression of `Question::show`.
struct ShownExpression {
  std::string text;
  std::vector<Value> values;  ///< One for each state. It is the name `(fault)` where the expression faults.
};

/// A message that was sent on a channel. Steps count from 0, as in `Trace::steps`.
struct TraceMessage {
  struct Receipt {
    std::string machine;
    size_t step = 0;
  };
  std::string channel;
  Value value;
  std::string sender;
  std::optional<size_t> sent;     ///< The step; empty if a statechart sent it as it started.
  bool isLost = false;            ///< In the step that sent it.
  std::vector<Receipt> receipts;  ///< Several on a `duplicating` channel or a `set`. On a `sync` one, in the same step.
};

struct Trace {
  struct Column {
    std::string name;  ///< Bare where that is unambiguous, else `Machine.name`.
    bool isMachine = false;
    bool isTime = false;  ///< Where time is tracked, the last column has the time at which each state is reached.
    bool isClock = false;
  };
  std::vector<Column> columns;             ///< The machines that declare states, then the channels and variables.
  std::vector<std::vector<Value>> states;  ///< One value for each column.
  std::vector<TraceStep> steps;            ///< Step i leaves state i. A step that faults has no state after it.
  std::optional<size_t> loop;              ///< The earlier state that the last one equals.
  bool ends = false;                       ///< Whether the last state is known to allow no step.
  std::optional<Diagnostic> fault;         ///< What went wrong in the last step, or in a query's condition.
  std::vector<Diagnostic> assumptions;     ///< The free choices that its start leans on.
  std::vector<std::string> machines;       ///< All of them, with or without states.
  std::vector<TraceMessage> messages;      ///< In the order sent.
  /// For the library's own functions. Only a trace of an XState machine has it.
  std::shared_ptr<const Execution> execution;
  std::optional<Failure> failure;  ///< Of a counterexample.
  std::vector<ShownExpression> shown;
};

}  // namespace fsmcheck
