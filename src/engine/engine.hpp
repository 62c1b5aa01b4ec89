// The one interface of every engine.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/budget.hpp"
#include "system/execution.hpp"
#include "system/goal.hpp"
#include "system/system.hpp"

namespace fsmcheck {

struct Certificate;

struct Outcome {
  std::optional<Path> witness;  // If there is none, the engine claims that none exists within the goal's bound.
  bool shortest = false;        // No witness has fewer steps.
  bool proved = false;          // No witness exists at any length.
  std::string method;           // How it is known that none exists, as in "searched all 120 reachable states".
  /// Required of a proof by induction, which is not believed until this has been checked.
  std::shared_ptr<const Certificate> certificate;
  bool isClosureChecked = false;  // A second pass has confirmed that no step leaves the states that were found.
};

/// How far one engine has come with a goal. The race reads it, and no other engine does.
struct Headway {
  std::atomic<uint64_t> states = 0;
  std::atomic<uint64_t> waiting = 0;       // Of those, found breadth first and not yet expanded.
  std::atomic<int64_t> clearedSteps = -1;  // No witness has this many steps or fewer.

  void clear(int64_t steps) {
    int64_t known = clearedSteps;
    while (known < steps && !clearedSteps.compare_exchange_weak(known, steps)) {
    }
  }
};

/// Works on one system, which must outlive it, and may keep what it learns from goal to goal. Making one costs nothing.
/// One thread uses it at a time, though not always the same one.
class Engine {
 public:
  virtual ~Engine() = default;

  /// `explicit`, `zones`, `bdd`, `smt` or `sat`.
  virtual const char* name() const = 0;
  /// Whether it is worth calling `solve`. It is quick, and starts no solver.
  virtual bool suits(const Goal& goal) const = 0;
  /// Throws Undecided if it gives up, and within milliseconds once the budget stops. It stays usable afterwards.
  virtual Outcome solve(const Goal& goal, const Budget& budget, Headway& headway) = 0;
};

}  // namespace fsmcheck
