// From a system and a goal to a relation, and from a run of that back to a path.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>

#include "solver/encode/layer.hpp"
#include "solver/encode/relation_builder.hpp"
#include "system/goal.hpp"

namespace fsmcheck {

/// What stands for a goal's fair infinite traces.
enum class Loops {
  Closed,   // A lasso.
  Counted,  // A run that does all that a loop must do, several times over.
  Endless,  // They are left as they are, in `Relation::endless`.
};

struct EncodingOptions {
  Layout layout;
  /// How many internal firings a step may have, where the system knows no small bound.
  uint32_t settling = 4;
  Loops loops = Loops::Closed;
  uint32_t laps = 1;  // How many are Counted.
};

class Encoding {
 public:
  /// The goal is a ReachGoal or a TraceGoal. The system and the budget must outlive it.
  Encoding(const System& system, const Goal& goal, EncodingOptions options, const Budget& budget);

  const Relation& relation() const { return *builder_.relation(); }
  std::shared_ptr<const Relation> shared() const { return builder_.relation(); }
  const EncodingOptions& options() const { return options_; }
  const Layout& layout() const { return options_.layout; }
  /// The register of each promise.
  const std::vector<Term>& owed() const { return owed_; }
  /// A term over the system's variables and the goal's latches, as a state term of the relation.
  Term lift(Term term) { return lift_(term); }

  bool mayStayUnsettled() const { return mayStayUnsettled_; }
  /// Whether the witness stops in a step that needs more `settling`, and so shows nothing.
  bool isUnsettled(const Run& witness) const;
  /// Whether it only runs the `laps`.
  bool onlyLaps(const Run& witness) const;
  Path decode(const Run& witness) const;

 private:
  /// The firings of one step or of the start.
  struct Cascade {
    std::deque<Layer> layers;
    SymbolicState after;
    Term faults;
    Term unsettled;  // It does not fault, and is still not over.
  };

  void encodeStart(const Budget& budget);
  void encodeState();
  void encodeStep();
  void closeRegisters();
  /// Gives what each step must do to keep the promises.
  Term encodeTraceGoal(const TraceGoal& goal, bool faults);
  Term holdsIn(const SymbolicState& state, Term condition);
  Term unsettled(const SymbolicState& state) { return holdsIn(state, system_.unsettled); }
  void settleOnce(Cascade& cascade, Choices& choices, const std::string& prefix);
  Symbolic valueOf(Term leaf);

  const System& system_;
  EncodingOptions options_;
  Pulse pulse_;
  RelationBuilder builder_;
  SymbolicState unsettledStart_;
  SymbolicState state_;
  Cascade start_;
  Cascade step_;
  bool mayStayUnsettled_ = false;
  std::vector<Term> latches_;
  std::vector<Term> owed_;
  std::vector<Term> promisedNext_;
  Lifter lift_;
  Term ends_;    // A state term: a finite witness ends here.
  Term inLoop_;  // A step term: a lasso's loop has begun with this step or before.
};

}  // namespace fsmcheck
