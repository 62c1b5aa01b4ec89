// A system compiled for search: packed states, and rules that are found by look-up.
//
// Programs run on a frame of words: the state before a firing, the state after it, the inputs, then temporaries. Each
// of the two states is followed by the signals that the step has raised so far and by the claims on contested
// variables.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "space/cases.hpp"
#include "space/dispatch.hpp"
#include "space/effort.hpp"
#include "system/execution.hpp"
#include "system/goal.hpp"
#include "system/system.hpp"

namespace fsmcheck::search {

/// What a search needs of a space.
struct View {
  std::vector<Term> observed;  // The terms that it will test.
  std::vector<Latch> latches;
  bool slice = true;              // Whether to leave out the variables that nothing observed depends on.
  uint64_t mostValues = 1 << 16;  // An input with more values than this is sampled.
  /// Whether steps that differ only in their arguments are all listed. Otherwise one stands for those that do the same.
  bool everyArgument = false;
  /// By action, if it is not empty: whether only `Expander::expandWith` fires it.
  std::vector<bool> given;
  bool isLong = false;     // Whether the search is worth some milliseconds more of compiling.
  uint32_t spareBits = 0;  // Room in each state for the search's own use.
};

/// The values that search gives an argument, a choice or a free initial value.
struct Domain {
  Term leaf;
  Field field;
  uint64_t count = 0;          // Every value, from the lowest; or, if 0,
  std::vector<Entry> samples;  // programs that each write one, or answer false.
  bool exact = true;           // Whether no behaviour is missed.
  Entry admits = kTrue;        // Of a start: the parts of `System::start` that this value is the last to be read by.
  Entry matters = kTrue;       // Of a choice: false where it makes no difference, so that its default will do.
};

/// A firing, or one part's share of one, with its guard left to a Dispatch.
struct Rule {
  std::array<Patch, 1> patches;  // Constants are written by these if they fit, and all else by a program.
  Entry effect = kTrue;          // It answers false for a fault.
  uint32_t action = 0;
  uint32_t firstMove = 0;     // In `Space::moves`: one for each part, or a share's own.
  uint32_t inputs = 0;        // In `Space::inputs`: those that were fixed when it was compiled.
  uint32_t compound = kNone;  // If set, the rule only says that this action is worth trying.
  bool isShare = false;
};

/// An action with too many combinations of arguments, moves and choices for a rule each. It is put together as it
/// fires.
struct Compound {
  /// An argument that a part's moves from some source read, with the index of the domain to take it from.
  struct Use {
    uint32_t argument;
    uint32_t domain;
  };

  /// First one for each argument where no move reads it, then one for each where some move does. The rest are narrower:
  /// the values that the guards from one source allow.
  std::vector<Domain> domains;
  /// By part and source, with kNone for a part that has moves from any.
  std::vector<absl::flat_hash_map<uint32_t, std::vector<Use>>> uses;
  std::vector<Dispatch> parts;  // Of rules for single moves.
};

class Space {
 public:
  /// `system` must outlive it.
  Space(const System& system, View view);
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;

  /// Where a leaf is read. A variable that was sliced away reads as a constant.
  Field fieldOf(Term leaf) const;
  /// Whether an argument's value must be left in the frame, for the search to read.
  bool shows(Term argument) const { return view.everyArgument || isObserved(argument); }
  bool isObserved(Term input) const { return observedInputs_.contains(input); }
  /// For the terms of `View::observed`. Compile them all before making an Expander.
  Compiler& compiler() { return *compiler_; }
  uint32_t frameWords() const { return compiler_->words(); }
  /// How many steps of an Effort one of its own counts as.
  uint64_t stepCost() const { return 1 + words / kWordsPerStep; }
  /// About how many times as long as usual a step takes to work out, by the length of the rules' code.
  uint64_t slowness() const {
    constexpr size_t kUsualInstructions = 16;
    return 1 + programs.code.size() / kUsualInstructions / (rules.size() + 1);
  }
  /// A variable that was sliced away has its `someInitial` value.
  State unpack(const Word* state) const;
  /// The same field in the state after a firing.
  Field after(Field field) const {
    field.word += spanWords;
    return field;
  }

  const System& system;
  const View view;
  Programs programs;

  uint32_t words = 0;        // Of a state.
  uint32_t bits = 0;         // Of its first word that are in use.
  uint32_t signalWords = 0;  // Of a state and its signals.
  uint32_t spanWords = 0;    // Of a state, its signals and its claims.
  std::vector<bool> kept;    // By variable.
  std::vector<Field> variables;
  std::vector<Field> latches;
  Field spare;                                                    // It starts at 0, and steps leave it as it is.
  absl::flat_hash_map<std::pair<Role, uint32_t>, Field> signals;  // Those that are observed.
  absl::flat_hash_map<uint32_t, Field> claims;                    // By variable.

  std::vector<Rule> rules;
  std::vector<uint32_t> moves;
  std::vector<Case> cases;  // By rule, for a long search. That of a compound is empty.
  std::vector<Inputs> inputs = {{}};
  std::vector<Compound> compounds;
  absl::flat_hash_map<uint32_t, uint32_t> compoundRules;       // By action.
  absl::flat_hash_map<uint32_t, std::vector<Domain>> choices;  // By effect, for compounds.
  std::vector<Domain> start;                                   // For each variable that is kept.
  Dispatch visible;
  Dispatch internal;
  Entry unsettled = kFalse;
  Entry updateLatches = kTrue;

 private:
  absl::flat_hash_set<Term> observedInputs_;
  std::optional<Compiler> compiler_;
};

size_t countMoves(const System& system);

/// Fills in the space's rules, compounds and dispatches.
void compileRules(Space& space);

}  // namespace fsmcheck::search
