// The states that some transitions exit and enter: computeExitSet and computeEntrySet of the W3C's algorithm, with a
// condition on each state in place of a set for each configuration.
#pragma once

#include <map>
#include <span>
#include <vector>

#include <absl/functional/function_ref.h>

#include "lower/chart/domain.hpp"

namespace fsmcheck::chart {

/// The states that are exited, in the order in which they are.
std::vector<Mark> exitedStates(const Focus& focus, std::span<const Exit> exits);

class Entries {
 public:
  struct Entry {
    uint32_t state = 0;
    Term entered;
    Term byDefault;  // Whether its default is used. This is all that a history state has.
  };

  /// `read` gives a memory's variable as the exits have left it.
  Entries(const Chart& chart, const Memories& memories, absl::FunctionRef<Term(Term)> read)
      : chart_(chart), memories_(memories), read_(read) {}

  void add(uint32_t domain, std::span<const uint32_t> targets, Term when) { descend(domain, targets, when, {}); }
  /// By rank in the document.
  const std::map<uint32_t, Entry>& all() const { return entries_; }

 private:
  /// XState runs no initial action for a state that a history restores, or for a region beside a transition's targets.
  struct Quiet {
    bool state = false;
    bool targets = false;
  };

  Entry& entry(uint32_t state, Term when);
  void enter(uint32_t state, std::span<const uint32_t> targets, Term when, Quiet quiet);
  void descend(uint32_t state, std::span<const uint32_t> targets, Term when, Quiet quiet);
  void restore(uint32_t history, Term when);
  void restoreDeep(uint32_t history, uint32_t state, Term when);

  const Chart& chart_;
  const Memories& memories_;
  absl::FunctionRef<Term(Term)> read_;
  std::map<uint32_t, Entry> entries_;
};

}  // namespace fsmcheck::chart
