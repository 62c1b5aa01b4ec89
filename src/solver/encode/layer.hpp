// One firing of some action, as terms. A step is a layer of the ordinary actions and then layers of the internal ones.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include "solver/encode/layout.hpp"
#include "solver/encode/symbolic.hpp"
#include "system/execution.hpp"
#include "system/system.hpp"

namespace fsmcheck {

/// A value for each variable that is not Absent.
using SymbolicState = std::vector<Symbolic>;

/// What all the layers of one relation work with.
struct LayerContext {
  const System& system;
  const Layout& layout;
  Choices& choices;  // It is told what makes a firing possible.
  Pulse& pulse;
};

class Layer {
 public:
  /// Where `active` holds exactly one action fires; elsewhere the state stays. `prefix` starts the names of its leaves.
  Layer(const LayerContext& context, SymbolicState before, bool internal, Term active, std::string prefix);
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;

  /// Meaningless where it faults.
  const SymbolicState& after() const { return after_; }
  Term faults() const { return faults_; }
  /// This firing's share in an Event, Output, Moves or Takes leaf.
  Term signal(Term leaf);
  /// The value of one of the system's Input leaves.
  const Symbolic& input(Term leaf);

  /// What fired in a model, if anything did.
  std::optional<Firing> decode(absl::FunctionRef<Number(Term)> valueOf) const;

 private:
  struct Option {
    uint32_t action;
    Term fires;
    std::vector<std::vector<Term>> taken;  // By part and move.
  };
  /// Conditions under which a variable is given each value.
  struct Writes {
    std::vector<std::pair<Term, Term>> assignments;  // The condition, and the system's term.
    std::vector<Symbolic::Case> arrivals;
    std::vector<Symbolic::Case> departures;
    std::vector<Term> overwrites;  // It is written whatever its value.
  };

  Option offer(uint32_t action, Term fires);
  std::vector<Term> takeMove(const Part& part, size_t position, Term fires, std::vector<Term>& movers);
  void noteConflicts(const Option& option);
  void carryOut();
  Symbolic nextListed(uint32_t variable, Writes& writes);
  Symbolic nextPlain(uint32_t variable, const Writes& writes);

  LayerContext context_;
  Terms& store_;
  std::string prefix_;
  SymbolicState before_;
  SymbolicState after_;
  Lifter lift_;
  absl::node_hash_map<Term, Symbolic> inputs_;
  absl::flat_hash_map<std::pair<size_t, size_t>, std::vector<Term>> picks_;
  std::vector<Option> options_;
  std::vector<Term> effectRuns_;  // By effect.
  Term faults_;
};

}  // namespace fsmcheck
