// The syntax tree of a spec. The .fsm parser and every importer make one; names in it are not yet resolved.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/inlined_vector.h>

#include "base/source.hpp"
#include "fsmcheck/spec.hpp"
#include "syntax/assumption.hpp"
#include "syntax/expression.hpp"
#include "syntax/remark.hpp"

namespace fsmcheck::syntax {

/// Most transitions have one source, one trigger and one target, and a file may hold a million of them.
template <class T>
using Few = absl::InlinedVector<T, 1>;

struct Type {
  /// An Enum is any type that is given by its name. A Symmetric one stands only as the whole of a `type`, and a
  /// Clock only as that of a variable.
  enum class Kind : uint8_t { Bool, Int, Real, Enum, Symmetric, Optional, Set, List, Clock };
  Kind kind = Kind::Int;
  std::optional<Range> range;       // `a..b` and `real in a..b`.
  Name enumeration;                 // For Kind::Enum.
  std::vector<ExprPtr> dimensions;  // It is an array of the above: each is a size, a type or a Span, outermost first.
  Place place;
  std::shared_ptr<const Type> element;  // `element?`, `set of element`, `list size of element`
  ExprPtr size;                         // Of a List or a Symmetric.
};

struct Statement {
  enum class Kind : uint8_t {
    Assign,  // target := value
    Choose,  // target := any, or `any in range`
    If,      // if value { body } else { otherwise }
    For,     // for name in range { body }
    Raise,   // raise name: queues an event within a statechart's run to completion
    Output,  // output name
    Let,     // let name = value
    Assert,  // assert value
    Call,    // value, which is an action's name with any arguments
    Send,    // send value
  };
  Kind kind = Kind::Assign;
  ExprPtr target;
  ExprPtr value;
  std::optional<Range> range;
  Name name;
  std::vector<Statement> body;
  std::vector<Statement> otherwise;
  Place place;
};
using Block = std::vector<Statement>;

/// What may follow an event in a transition: `link[i].message(arguments)`.
struct Pattern {
  std::optional<Name> message;     // With no index before it, it is part of the trigger's name instead.
  std::vector<ExprPtr> arguments;  // The name `_` is any value.
};

/// A timeout is the event `after.DELAY.STATE`, and a state's being done is the internal event `done.STATE`. Unless the
/// priority is Tiers, Else stands in order among a state's other transitions and takes these and internal events too.
struct Trigger {
  enum class Kind : uint8_t {
    Event,
    Else,    // Every event that the machine has.
    Done,    // `done`: the source state has reached a final child, or every region of it has.
    After,   // `after 500`: a timeout that may strike while the source is active. `name` is the delay as written.
    DoneOf,  // `done Work`: as Done, of the state `name`, which need not be the source.
  };
  Name name;
  ExprPtr index;  // The first brackets after an event: its index, or the guard if the event is declared with none.
  Kind kind = Kind::Event;
  std::shared_ptr<const Pattern> pattern;  // Mostly null.
  /// A timeout's earliest and perhaps latest time. If it is null the name gives the earliest, where that is a whole
  /// number or a constant; any other name stands for a delay that is not known.
  std::shared_ptr<const Range> delay;
};

/// Where a statechart's transition starts exiting states.
enum class Scope : uint8_t {
  External,  // Exits its source, as SCXML's default and XState's `reenter` do.
  Internal,  // If every target is the source or lies within it, exits only the source's descendants.
};

struct Transition {
  Few<Name> sources;      // Empty for `*`, which in a statechart is the parent of the top-level states.
  Few<Trigger> triggers;  // Empty for a silent or eventless transition.
  ExprPtr guard;          // May be null. ExprKind::Else is `[else]`.
  Few<Name> targets;      // Empty to stay. Several enter several regions of a parallel state.
  Few<Name> outputs;
  Block action;
  Place place;
  bool eventless = false;  // Taken as soon as its guard holds, within the step that enabled it. A silent one is a step.
  Scope scope = Scope::External;
  /// A reader made it up to model what the format does, and no author wrote it: `lint`, `cover` and `draw` leave it
  /// out. Likewise for events, variables and states.
  bool added = false;
};

/// Transitions that are known to parse and stay as text, which takes a tenth of the room. See syntax/table.hpp.
struct Table {
  std::vector<Place> stretches;  // Each holds nothing but rows.
  size_t rows = 0;
  size_t rowsWithCode = 0;  // With brackets or an action.
  bool needsChart = false;
};

struct Parameter {
  Name name;
  Type type;
};

struct Event {
  Name name;
  std::optional<Range> indices;
  std::vector<Parameter> parameters;
  bool internal = false;  // Only ever raised by the statechart: the environment cannot send it.
  bool added = false;
};

struct Variable {
  Name name;
  Type type;
  ExprPtr initial;  // May be null.
  bool added = false;
};

struct Definition {
  Name name;
  std::vector<Name> parameters;
  ExprPtr body;
};

/// Named statements.
struct Action {
  Name name;
  std::vector<Name> parameters;
  Block body;
};

struct Fairness {
  ExprPtr item;  // An event or a machine, perhaps indexed or with a condition on its arguments.
  bool strong = false;
};

/// A timer that a reader keeps in a variable, which counts its pending events: 0, 1, or 2 for any number. `event` comes
/// only once one of its timers has been pending for `time`. Assigning 1 starts a timer afresh. It has no syntax.
struct Delay {
  Name event;
  Name counter;
  int64_t time = 0;
};

struct Invariant {
  std::vector<Name> states;  // Empty for `*`.
  ExprPtr condition;
};

/// State names are unique within a machine at any depth, so importers qualify those that clash.
struct State {
  enum class Kind : uint8_t { Plain, Parallel, Final, ShallowHistory, DeepHistory };
  Name name;
  Kind kind = Kind::Plain;
  std::vector<State> children;
  /// What entering this state enters by default, else its first child. For a history state, what it enters when it
  /// remembers nothing. Several names enter several regions.
  std::vector<Name> initial;
  Block initialAction;  // Runs when that default is used.
  Block entry;
  Block exit;
  bool added = false;
};

struct Repetition;
struct Machine;

/// One side of an `equiv` query.
struct Compared {
  enum class Kind : uint8_t { Machines, File, Regex };
  Kind kind = Kind::Machines;
  std::vector<Name> names;  // The machines, or the one path or expression.
};

struct Comparison {
  std::array<Compared, 2> sides;
  bool refines = false;
  bool byLanguage = false;
  bool byFailures = false;
  std::vector<ExprPtr> hidden;  // Events, channels and outputs, perhaps indexed or with their machine's name.
};

struct Query {
  QueryKind kind = QueryKind::Run;
  Name name;
  std::vector<ExprPtr> formulas;
  ExprPtr steps;  // May be null.
  std::optional<bool> expect;
  std::optional<Comparison> comparison;  // For an `equiv`, which has no formulas.
};

/// The declarations of the top level, a machine or a `for`.
struct Body {
  std::vector<Variable> variables;
  std::vector<Event> events;
  std::vector<Name> outputs;
  std::vector<Definition> definitions;
  std::vector<Action> actions;
  std::vector<ExprPtr> inits;
  std::vector<Fairness> fairness;
  std::vector<ExprPtr> urgent;  // States, and events as in Fairness.
  std::vector<Repetition> repetitions;

  // In a machine only. Transitions stand here whatever the depth of their states.
  std::vector<State> states;
  std::vector<Name> initial;   // Any of them; all of them, if they lie in different regions of a parallel state.
  std::vector<Name> terminal;  // A top-level Final state is so anyway. A state with children is so once it is done.
  std::vector<Name> accepting;
  std::vector<Name> committed;
  std::vector<Invariant> invariants;
  std::vector<Delay> delays;
  std::vector<Trigger> listens;
  std::vector<Transition> transitions;
  Table table;  // The rest of them. Only `parseOutline` leaves any here.
};

struct Repetition {
  Name variable;
  Range range;
  Body body;
};

/// Which of several enabled transitions a machine takes.
enum class Priority : uint8_t {
  Tiers,  // The language's own: any of the first tier that has one.
  Scxml,  // For each active leaf, the first in order of the nearest state that has one; conflicts as the W3C says.
  // As Scxml, but a parallel state's own transitions are skipped when any of its regions takes the event. XState's
  // other departures come with it: a transition between regions does not exit their parallel state, done events climb
  // through nested parallel states, and an eventless transition that assigns and changes nothing is not repeated.
  Xstate,
};

struct Machine {
  Name name;
  std::optional<Name> index;  // A family's, over `indices`.
  std::optional<Range> indices;
  Body body;
  Priority priority = Priority::Tiers;
  bool ignoresUnhandled = false;  // `sim` and `replay` accept an event that it cannot take, and nothing changes.
  std::vector<Assumption> assumptions;
  std::vector<Name> unmodelled;  // Foreign code of which the machine keeps nothing, or not all. Each is an identity.
};

struct Constant {
  Name name;
  ExprPtr value;
};

struct Enumeration {
  Name name;
  std::vector<Name> members;
};

/// `type name = type`, or with `fields`, a `record`.
struct TypeDeclaration {
  Name name;
  Type type;
  std::vector<Parameter> fields;
};

struct Channel {
  enum class Kind : uint8_t { Fifo, Bag, Set, Sync };
  Name name;
  std::optional<Range> indices;
  Kind kind = Kind::Fifo;
  ExprPtr capacity;  // Of a fifo or a bag.
  bool blocking = false;
  bool lossy = false;
  bool duplicating = false;
  std::vector<Event> messages;
};

constexpr std::array<std::string_view, 4> kChannelKinds = {"fifo", "bag", "set", "sync"};

struct Import {
  Name path;
  std::optional<Name> alias;
  std::string machine;  // Which one, where the file holds several.
  std::vector<Name> initial;
  std::vector<Name> accepting;
};

struct File {
  std::vector<Import> imports;
  std::vector<Constant> constants;
  std::vector<Enumeration> enumerations;
  std::vector<TypeDeclaration> types;
  std::vector<Channel> channels;
  Body body;
  std::vector<Machine> machines;
  std::vector<Query> queries;
  std::vector<Remark> remarks;
  bool isExcerpt = false;  // It has only some machines of a checked spec, so an unused `def` may not fit.
};

}  // namespace fsmcheck::syntax
