// The sweeps of a search that has proved long, over a system that is simplified and reduced for its goals.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "search/reach/sweep.hpp"
#include "space/reduce/narrowing.hpp"
#include "space/reduce/stubborn_sets.hpp"

namespace fsmcheck::search {

class LongSweep {
 public:
  struct Scope {
    std::vector<ReachGoal> goals;
    std::vector<Latch> latches;
    bool isSymmetric = false;
    bool countsStates = false;  // Then no two states are taken for one, and none is left out.
    Reducing reducing = Reducing::WhereWorthwhile;
  };

  /// `system` must outlive it.
  LongSweep(const System& system, Scope scope, const Budget& budget);

  /// Makes the sweeps fit to be read, which may start them again. It must be called after each `advance`. A goal that
  /// `endsAtFault` asks nothing of what lies beyond the first.
  void review(bool endsAtFault, Effort& effort);
  /// It takes every order of steps, so its depths are true.
  Sweep& exact() { return *exact_; }
  /// With partial-order reduction, or null.
  Sweep* reduced() { return reduced_ ? &*reduced_ : nullptr; }
  /// Goes on with one of them, as `Sweep::advance` does.
  void advance(Sweep& sweep, Effort& effort, std::vector<uint32_t> wanted, Headway* headway = nullptr) const;

  Path restore(Path path) const { return narrowing_.restore(std::move(path)); }
  /// False if `review` was cut short.
  bool isIntact() const { return isIntact_; }
  uint64_t states() const { return (exact_ ? exact_->states() : 0) + (reduced_ ? reduced_->states() : 0); }

 private:
  void compile(const Budget& budget);
  void discard();

  const Scope scope_;
  bool mayReorder_;
  Narrowing narrowing_;
  std::vector<Term> visible_;
  bool isIntact_ = true;
  std::optional<Watches> watches_;
  std::optional<Symmetries> symmetries_;
  std::unique_ptr<StubbornSets> stubborn_;
  std::optional<Sweep> exact_;
  std::optional<Sweep> reduced_;
};

}  // namespace fsmcheck::search
