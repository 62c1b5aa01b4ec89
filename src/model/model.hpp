// A spec with its names resolved, its types checked, and its constants, families and loops expanded.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "fsmcheck/spec.hpp"
#include "model/formula.hpp"
#include "term/term.hpp"

namespace fsmcheck::syntax {
struct Comparison;
struct Query;
}  // namespace fsmcheck::syntax

namespace fsmcheck::model {

constexpr uint32_t kNone = UINT32_MAX;

/// The members of an enum, whose values count from 0. Null for other types.
using Labels = std::shared_ptr<const std::vector<std::string>>;

/// One value of the state: a machine's control state, a variable, or an array's element.
struct Slot {
  std::string name;             // As a trace shows it: `count`, `Door.count`, `fork[2]`, or the machine's.
  Term term;                    // The State leaf whose index is this slot's. It carries the sort and the range.
  std::vector<Number> initial;  // Empty for any value.
  Labels labels;
};

/// A declared variable: a slot, or an array of consecutive ones with the last index running fastest.
struct Variable {
  std::string name;  // Bare where that is unambiguous.
  uint32_t firstSlot = 0;
  std::vector<uint32_t> dimensions;
  uint32_t machine = kNone;
  Place place;
  bool added = false;  // By a reader, as in the syntax tree; likewise for events, transitions and states.

  /// How many slots its dimensions from `first` on span.
  uint32_t size(size_t first = 0) const {
    uint32_t product = 1;
    for (size_t i = first; i < dimensions.size(); ++i) product *= dimensions[i];
    return product;
  }
};

struct Parameter {
  std::string name;
  Term term;  // An Input leaf that no other event has.
  Labels labels;
};

/// An event, or one member of an indexed event. Its signal is the Event leaf of its index.
struct Event {
  std::string name;  // Unique: `PUT`, `Phil[2].PUT`, `C[0]`. Bare where that is unambiguous.
  std::vector<Parameter> parameters;
  uint32_t machine = kNone;  // kNone if it is shared.
  Place place;
  bool internal = false;  // Only a statechart raises it, within a step: it is never a step's own event.
  bool added = false;
};

struct Output {
  std::string name;  // Bare where that is unambiguous.
  Place place;
  uint32_t machine = kNone;
};

/// An expression's value, and what may go wrong on the way to it.
struct Checked {
  Term term;
  std::vector<Hazard> hazards;
};

/// Its terms read the slots as the action's earlier statements left them.
struct Statement {
  enum class Kind : uint8_t { Assign, Choose, If, Output, Raise };
  Kind kind = Kind::Assign;
  uint32_t index = 0;  // The variable that is assigned, the output, or the event that a statechart raises.
  Checked offset;      // Of the assigned slot from the variable's first.
  Checked value;       // What is assigned, or an If's condition.
  Checked low;         // The range of a Choose; null terms for the whole of the variable's type.
  Checked high;
  std::vector<Statement> body;
  std::vector<Statement> otherwise;
  Place place;
};

/// The guard, outputs and action of a transition. Transitions with the same ones may share it.
struct Behaviour {
  Checked guard;        // True if none is written.
  bool isElse = false;  // The guard `[else]`.
  std::vector<uint32_t> outputs;
  std::vector<Statement> action;
  std::string guardText;  // As its author wrote it, for labels and messages; empty if there is none.
  std::string actionText;
  Place guardPlace;
};

/// One source with one event: a written transition that lists several is several of these.
struct Transition {
  static constexpr uint32_t kEverySource = kNone;
  static constexpr uint32_t kSilent = kNone;
  static constexpr uint32_t kElse = kNone - 1;
  static constexpr uint32_t kStay = kNone;

  uint32_t machine = 0;
  uint32_t source = 0;
  uint32_t event = 0;
  uint32_t target = 0;
  uint32_t behaviour = 0;
  bool added = false;
  Place place;
};

struct State {
  std::string name;
  bool terminal = false;
  bool accepting = false;  // With the default applied: the terminal states, if the machine names none.
  bool added = false;
  Place place;
};

struct Chart;

/// A machine, or one member of a family.
struct Machine {
  std::string name;      // `Door`, `Phil[2]`
  uint32_t control = 0;  // The slot that holds the index of its state.
  std::vector<State> states;
  std::vector<uint32_t> listens;
  bool ignoresUnhandled = false;
  Place place;
  /// Null for a flat machine. A statechart has more states than `control` has values, and several are active at once:
  /// see model/chart.hpp.
  std::shared_ptr<const Chart> chart;
};

/// An `unknown`: foreign code that could not be translated.
struct FreeChoice {
  std::string text;
  Term term;  // In a guard or an initial value, a slot's leaf. In an action, an Input leaf.
  uint32_t machine = kNone;
  bool inGuard = false;  // Its slot belongs to no variable, and is chosen afresh in each state.
  Place place;
};

struct Fairness {
  Term step;  // Whether a step is this item's: over Event and Moves signals, arguments and the state.
  bool strong = false;
  Place place;
};

struct Query {
  std::string name;
  QueryKind kind = QueryKind::Run;
  Formula formula;  // The And of its lines, or the one line itself.
  std::optional<uint64_t> steps;
  std::optional<bool> expect;
  Place place;
  std::shared_ptr<const syntax::Comparison> comparison;  // For an `equiv`, whose formula is true.
  std::shared_ptr<const syntax::Query> written;
};

class Symbols;

struct Model {
  std::shared_ptr<Terms> terms;
  std::shared_ptr<const Symbols> symbols;
  std::vector<Slot> slots;
  std::vector<Variable> variables;
  std::vector<Event> events;
  std::vector<Output> outputs;
  std::vector<Machine> machines;
  std::vector<Transition> transitions;  // Machine by machine.
  std::vector<Behaviour> behaviours;
  std::vector<Fairness> fairness;
  std::vector<Query> queries;
  std::vector<FreeChoice> freeChoices;
  uint32_t inputCount = 0;  // The Input leaves below this index are the events' parameters and free choices.

  Term terminal;   // Every machine is in a terminal state.
  Term accepting;  // Every machine is in an accepting state.
};

}  // namespace fsmcheck::model
