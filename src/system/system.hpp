// Variables and guarded actions: what every engine works on. Tiers, `else`, `*`, statement order and nesting are gone.
//
// An action fires from a state as follows. Its arguments take any values of their ranges. Each part picks one move
// whose source and guard hold; a part that has none blocks the action, unless it listens, and at least one part must
// move. The picked effects' choices take any values. The firing faults if one of their hazards holds, or if two parts
// assign one variable. Otherwise every assignment happens at once, and each part's control variable takes its move's
// target.
//
// A step is one firing of an ordinary action, then firings of internal actions for as long as `unsettled` holds. A
// start is settled in the same way. Queries, bounds and traces see settled states only. A step that faults counts as
// enabled and leads nowhere.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/formula.hpp"
#include "term/term.hpp"

namespace fsmcheck {

using model::Formula;
using model::Hazard;

constexpr uint32_t kNone = UINT32_MAX;

struct Variable {
  std::string name;
  Term term;                    // The State leaf of this variable's index, with its sort and range.
  std::vector<Number> initial;  // Empty for any value of the range.
};

struct Assignment {
  uint32_t variable = 0;
  Term value;  // Within the variable's range whenever `when` holds and no hazard of the effect does.
  Term when;
};

/// An output that is given, or a transition that is taken, if `when` holds.
struct Mark {
  uint32_t index = 0;
  Term when;

  bool isEntry() const { return index >= model::kFirstEntry; }
};

/// A message that is sent or received if `when` holds. It is for traces: what that does is among the assignments.
struct Transfer {
  uint32_t message = 0;
  uint32_t machine = 0;
  bool isSend = false;
  Term when;
  Term isVoid;  // The channel stays as it was: a send loses its message, or a receive leaves it in place.
  std::vector<Term> values;
};

/// Every term reads the state before the firing, the action's arguments and `choices`.
struct Effect {
  std::vector<Term> choices;            // Input leaves that no other part of the same action uses.
  std::vector<Assignment> assignments;  // At most one for each variable, and none for the part's own control variable.
  std::vector<Hazard> hazards;          // In the order of evaluation: the first that holds is the one to report.
  std::vector<Mark> outputs;
  /// Those taken besides the move's own, and the signals of states that are entered and of messages.
  std::vector<Mark> transitions;
  std::vector<Transfer> transfers;
};

/// One way for a machine to take an action. It is plain data, so a large table costs no terms.
struct Move {
  uint32_t source = kNone;  // A value of the part's control variable, or kNone for every value.
  uint32_t target = kNone;  // kNone leaves the control variable as it is.
  Term guard;               // Over the state and the arguments. A guard that faults is a move whose effect always does.
  uint32_t effect = 0;
  uint32_t transition = kNone;  // The model's, for the Takes signal and for reports.
};

/// One machine's share in an action.
struct Part {
  uint32_t machine = kNone;  // For the Moves signal.
  uint32_t control = kNone;  // An Int variable that counts from 0. With kNone, no move has a source or a target.
  bool listens = false;
  std::vector<Move> moves;  // In order of source, so those for every source stand last.

  /// The moves whose source is exactly `source`, which may be kNone.
  std::span<const Move> movesFrom(uint32_t source) const;
};

struct Action {
  uint32_t event = kNone;       // kNone for a silent or internal action. No two actions have the same event.
  std::vector<Term> arguments;  // Input leaves.
  std::vector<Part> parts;
  bool internal = false;  // Fires only while the state is unsettled, and then no other does.
};

struct Fairness {
  Term step;  // Whether a step is this item's.
  bool strong = false;
  /// If these are not null, they stand in for the step's being enabled: it is due if steps where `offered` holds, and
  /// states where `hasRoom` does, both come again and again.
  Term offered;
  Term hasRoom;
};

/// A type whose values are interchangeable. Permuting them maps starts to starts, steps to steps and faults to faults,
/// and leaves every formula of the language as it is. A goal about one transition, event or variable need not be so.
struct Symmetry {
  uint32_t size = 0;
  std::vector<uint32_t> holders;  // The variables whose values are of the type. One outside 0..size-1 never changes.
  /// When the values k and k + 1 trade places, `swaps[k][v]` is the variable that takes what v held.
  std::vector<std::vector<uint32_t>> swaps;
};

/// Consecutive variables that store a channel or a set, as model/data/layout.hpp lays them out.
struct Collection {
  enum class Kind : uint8_t { Fifo, Bag, Set };
  Kind kind = Kind::Set;
  uint32_t first = 0;
  uint32_t count = 0;
  bool isChannel = false;

  // Of a channel.
  /// What a send does if it is full. `NeverIs` says that some other fault comes first.
  enum class Full : uint8_t { Faults, Blocks, Loses, NeverIs };
  Full whenFull = Full::Faults;
  bool isMeasured = false;  // Whether anything but its own sends and receives reads it.
  uint32_t firstMessage = 0;
  uint32_t messages = 0;

  bool carries(uint32_t message) const { return message - firstMessage < messages; }
};

struct Timing;

struct System {
  /// A step that has not settled after this many internal firings faults, as does one that revisits a state.
  static constexpr uint32_t kMaxSettling = 1000;

  std::shared_ptr<Terms> terms;
  std::vector<Variable> variables;  // The model's slots, index for index, then any hidden ones.
  std::vector<Action> actions;
  std::vector<Effect> effects;
  std::vector<Fairness> fairness;
  uint32_t inputCount = 0;  // Every Input leaf has an index below this.

  /// Over the state; false where there is no internal action. While it holds some internal action is enabled, and
  /// settling a start never faults.
  Term unsettled;
  uint32_t settlesWithin = 0;      // No step has more internal firings than this; kNone where no bound is known.
  std::vector<Mark> startEntries;  // The statecharts' states that the initial values enter, where no firing does.
  Place settlingPlace;             // Where to report a step that never settles.

  /// If not null, only those initial values are a start that satisfy this. It reads no variable that has just one.
  Term start;
  std::vector<Number> someStart;  // Initial values that satisfy `start`, where they have been found.
  std::vector<Symmetry> symmetries;
  std::vector<Collection> collections;
  std::shared_ptr<const Timing> timing;  // Null unless it tracks time: see timing.hpp.
};

/// Makes `state` the only start.
void startOnlyAt(System& system, std::span<const Number> state);

/// For each variable, the conjuncts of `start` that read it and no later one, or null. With these, a listing of the
/// starts can drop a choice of values before it is complete.
std::vector<Term> startTests(const System& system);

/// Whether a step may fault, as far as is plain without search.
bool mayFault(const System& system);

/// The variables that more than one part of the action may assign.
std::vector<uint32_t> contestedVariables(const System& system, const Action& action);

/// The message of the fault in which two of them do.
std::string clashOver(const System& system, uint32_t variable);

/// For each variable, whether it can influence a guard, a hazard, settling or one of `observed`. The others can be left
/// out of a search with no change to which steps there are, but a lasso must close on them too.
std::vector<bool> relevantVariables(const System& system, std::span<const Term> observed);

/// A value that it may start with, for a trace in which it does not matter.
Number someInitial(const Variable& variable);

}  // namespace fsmcheck
