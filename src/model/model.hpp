// A spec with its names resolved, its types checked, and its constants, families and loops expanded.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "fsmcheck/spec.hpp"
#include "model/data/type.hpp"
#include "model/formula.hpp"
#include "term/term.hpp"

namespace fsmcheck::syntax {
struct Comparison;
struct Query;
}  // namespace fsmcheck::syntax

namespace fsmcheck::model {

constexpr uint32_t kNone = UINT32_MAX;

/// One value of the state: a machine's control state, or one of the scalars that store a variable.
struct Slot {
  std::string name;             // As a trace shows it: `count`, `Door.count`, `fork[2]`, or the machine's.
  Term term;                    // The State leaf whose index is this slot's. It carries the sort and the range.
  std::vector<Number> initial;  // Empty for any value.
  TypePtr type;                 // As in `Scalar`; null if it belongs to no variable.

  Labels labels() const { return type ? type->labels : nullptr; }
};

/// A declared variable, or what a channel holds. Its slots are consecutive, as model/data/layout.hpp lays them out.
struct Variable {
  std::string name;  // Bare where that is unambiguous.
  uint32_t firstSlot = 0;
  TypePtr type;
  uint32_t machine = kNone;
  Place place;
  bool added = false;  // By a reader, as in the syntax tree; likewise for events, transitions and states.

  uint32_t size() const { return type->width; }
};

/// One of the scalars that hold an event's arguments.
struct Parameter {
  std::string name;                       // `n`, `vote.ballot`
  Term term;                              // An Input leaf that no other event has.
  Labels labels;                          // If the argument is an enum.
  std::shared_ptr<const Field> argument;  // As declared. Its scalars are consecutive.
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

/// The Scratch leaves from this index on are locals: values that a statement has named or chosen.
constexpr uint32_t kFirstLocal = uint32_t{1} << 30;

/// Its terms read locals, and the slots as the action's earlier statements left them.
struct Statement {
  enum class Kind : uint8_t {
    Assign,   // Stores `values` in the variable `index`, from the slot `places[value]` on.
    Let,      // Gives `values` to `locals`.
    Choose,   // Gives `locals` any values: between the two `values`, if there are some.
    If,       // Runs `body` or `otherwise`, as `value` says.
    Output,   // Gives the output `index`.
    Raise,    // Raises the event `index` in a statechart.
    Send,     // Sends the message `index` with the scalars `values`; `body` stores it, unless `value` says it is lost.
    Receive,  // Likewise; `body` removes it, unless `value` says that it stays.
  };
  Kind kind = Kind::Assign;
  uint32_t index = 0;
  Checked value;  // Its hazards are those of the whole statement, apart from the bodies.
  std::vector<uint32_t> places;
  std::vector<Term> locals;
  std::vector<Term> values;
  std::vector<Statement> body;
  std::vector<Statement> otherwise;
  Place place;
};

/// An event, or one member of an indexed event, or one machine's receiving of a message. Its signal is the Event
/// leaf of its index.
struct Event {
  std::string name;  // Unique: `PUT`, `Phil[2].PUT`, `C[0]`. Bare where that is unambiguous.
  std::vector<Parameter> parameters;
  uint32_t machine = kNone;  // kNone if it is shared.
  Place place;
  bool internal = false;  // Only a statechart raises it, within a step: it is never a step's own event.
  bool added = false;
  uint32_t message = kNone;        // The one that it receives.
  Term possible;                   // If not null, it happens only where this holds of the state and the parameters.
  std::vector<Statement> receipt;  // What receiving does to the channel, before any action runs.
};

/// The guard, outputs and action of a transition. Transitions with the same ones may share it.
struct Behaviour {
  /// With what given arguments, blocking sends and a rendezvous demand, which is all that it holds for an `[else]`.
  Checked guard;
  bool isElse = false;        // The guard `[else]`.
  uint32_t receives = kNone;  // The event, if its transitions receive a message.
  std::vector<uint32_t> outputs;
  /// The start of the action, up to a send on a `sync` channel. It runs before a statechart's exit actions.
  std::vector<Statement> offer;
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
  bool isStateless = false;  // It declares no states, and the one that it has is not shown.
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
  std::string identity;  // The same just for the same code. Empty if only `text` tells.
  std::string tie;       // If it is not empty, the machine's guards share it among all with that tie.
};

struct Fairness {
  Term step;  // Whether a step is this item's: over Event and Moves signals, arguments and the state.
  bool strong = false;
  Place place;
  Term offered;  // These two are null, or as in the system's Fairness.
  Term hasRoom;
};

/// A channel, or one member of a family of them.
struct Channel {
  enum class Kind : uint8_t { Fifo, Bag, Set, Sync };
  std::string name;  // `data`, `link[2]`
  Kind kind = Kind::Fifo;
  bool blocking = false;
  bool lossy = false;
  bool duplicating = false;
  TypePtr messages;  // The model's messages from `firstMessage` on are its fields.
  uint32_t firstMessage = 0;
  uint32_t variable = kNone;  // What it holds, unless it is `sync`.
  Place place;
  bool isMeasured = false;  // Whether the spec reads its size.
};

/// One kind of message on one channel.
struct Message {
  /// What a step may do with it. Each has a Takes signal for each value in `universe`, or just one if there is none.
  enum class Signal : uint8_t { Sent, Stored, Removed, Count };

  std::string name;  // `link[2].CLAIM`
  uint32_t channel = 0;
  TypePtr type;                              // A record of its arguments.
  std::shared_ptr<const Universe> universe;  // Null if it has too many values to list.
  uint32_t firstSignal = 0;
  std::vector<uint32_t> events;  // One for each machine that receives it.
  bool isFair = false;
  Place place;

  uint32_t signal(Signal what, uint32_t value) const {
    return firstSignal + value * static_cast<uint32_t>(Signal::Count) + static_cast<uint32_t>(what);
  }
};

/// Machines or channels, from `first` on, whose index is of a symmetric type.
struct SymmetricFamily {
  TypePtr index;
  uint32_t first = 0;
  bool ofChannels = false;
};

/// An `init`, or that a variable with no initial value starts at a value of its type.
struct StartCondition {
  Checked condition;
  Place place;
  bool isWritten = false;
};

/// One upper bound of an `invariant`: while `when` holds, so does `limit`, which compares a clock or is false.
struct Invariant {
  uint32_t machine = 0;
  uint32_t state = kNone;  // kNone for `*`.
  Term when;               // That the state is active, and any condition that the invariant itself puts.
  Term limit;
  std::string text;  // Of the whole invariant, as it is written.
  Place place;
};

struct Timeout {
  uint32_t event = 0;
  uint32_t machine = 0;
  uint32_t state = 0;               // The statechart's root for `*`.
  std::optional<int64_t> earliest;  // Empty if the delay is only a name.
  std::optional<int64_t> latest;
  Place place;
};

/// See syntax::Delay.
struct Delay {
  uint32_t event = 0;
  Term counter;
  int64_t time = 0;
  Place place;
};

/// What a spec says about time. Its clocks are among the variables.
struct Time {
  /// No time passes while the condition holds. It is about a state, or is an Enabled.
  struct Urgency {
    Term condition;
    Place place;
  };
  bool hasClocks = false;
  std::vector<Invariant> invariants;
  std::vector<Urgency> urgent;
  std::vector<Term> committed;  // Empty, or for each machine whether it is in a committed state.
  std::vector<Timeout> timeouts;
  std::vector<Delay> delays;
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
  std::vector<Channel> channels;
  std::vector<Message> messages;
  std::vector<StartCondition> startConditions;
  Time time;
  std::vector<TypePtr> symmetricTypes;
  std::vector<SymmetricFamily> symmetricFamilies;
  uint32_t inputCount = 0;  // The Input leaves below this index are the events' parameters and free choices.

  Term terminal;   // Every machine is in a terminal state.
  Term accepting;  // Every machine is in an accepting state.

  const Channel& channelOf(uint32_t message) const { return channels[messages[message].channel]; }
  /// Whether it receives from a `sync` channel, and so happens only within the sender's step.
  bool isRendezvous(const Event& event) const {
    return event.message != kNone && channelOf(event.message).kind == Channel::Kind::Sync;
  }
};

}  // namespace fsmcheck::model
