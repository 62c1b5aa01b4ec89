// A system and a goal as one symbolic transition relation, in which every goal is a matter of reaching something.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "term/term.hpp"
#include "term/walk.hpp"

namespace fsmcheck {

struct Register {
  Term leaf;
  Term initial;  // Over the start's choices.
  Term next;     // A step term. It lies in the leaf's range wherever `advances` holds.
};

/// A fair infinite run has steps where `met` holds again and again, or, if `unless` is not null, from some point on no
/// state where that does.
struct LoopDemand {
  Term met;
  Term unless;
};

/// A state term reads registers. A step term also reads inputs, which together with the state fix the next state.
struct Relation {
  std::shared_ptr<Terms> terms = std::make_shared<Terms>();
  std::vector<Register> registers;  // The State leaves, by index.
  std::vector<Term> inputs;         // The Input leaves, by index, chosen anew in each step.
  std::vector<Term> startChoices;   // The Scratch leaves, by index, chosen once.
  TermMap<std::string> names;       // Of every leaf.
  /// Sets of Bool registers of which exactly one holds: the values of one variable.
  std::vector<std::vector<uint32_t>> oneHots;

  Term starts;      // What the start's choices must satisfy.
  Term wellFormed;  // A state term that says which values of the registers stand for a state at all.
  Term advances;    // A step term: it is possible, and leads to a state.

  // A witness is a run that ends in one of these three ways.
  Term target;     // A state term.
  Term finalStep;  // A step term.
  Term breaks;     // A step term: it faults, or takes longer to settle than was allowed for.

  /// If this is set, an infinite run that meets these demands is a witness too.
  std::optional<std::vector<LoopDemand>> endless;

  /// Whether a witness ends at this state or with this step.
  Term bad() const { return target || finalStep || breaks; }
  /// A state term's value at the start or after a step. `done` carries results from call to call.
  Term replaceRegisters(Term term, Term Register::*by, TermMap<Term>& done) const;
  Term after(Term term, TermMap<Term>& done) const { return replaceRegisters(term, &Register::next, done); }
  /// The comparisons of numbers that occur in it and read no input, or the first 200.
  std::vector<Term> comparisons() const;
};

/// Values of a relation's leaves, by index.
struct Run {
  std::vector<Number> startChoices;
  std::vector<std::vector<Number>> states;
  std::vector<std::vector<Number>> inputs;  // For each step. After a step that ends the witness there is no state.

  /// The value of a term at a position.
  Number valueAt(size_t position, Term term) const;
};

}  // namespace fsmcheck
