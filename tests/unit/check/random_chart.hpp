// Seeded random statecharts, as plain data and as .fsm text.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fsmcheck::testing {

/// Its one variable, `x`, is a running hash of the actions, so it shows which ran and in what order.
struct RandomChart {
  static constexpr int kModulus = 31;
  static constexpr int kRoot = 0;
  enum class Kind : uint8_t { Plain, Parallel, Final, Shallow, Deep };

  struct Act {
    int mix = 0;        // x := (3 * x + mix) % kModulus
    int onlyIn = -1;    // A state that must be active, or -1.
    std::string raise;  // In place of the assignment, if it is not empty.
  };
  using Block = std::vector<Act>;

  struct Transition {
    int source = 0;
    std::string event;  // Empty if it is eventless; `*` for any; `done.s3`.
    int divisor = 0;    // If it is not 0, it must divide x.
    int onlyIn = -1;
    std::vector<int> targets;
    bool internal = false;
    Block action;
  };

  /// They are numbered in document order.
  struct State {
    Kind kind = Kind::Plain;
    int parent = -1;
    std::vector<int> children;
    std::vector<int> histories;
    std::vector<int> initial;
    Block initialAction;
    Block entry;
    Block exit;
  };

  explicit RandomChart(uint32_t seed);
  /// `priority` is a line of the machine, which may be empty.
  std::string text(const std::string& priority) const;

  bool isHistory(int state) const { return states[state].kind == Kind::Shallow || states[state].kind == Kind::Deep; }
  bool isCompound(int state) const { return states[state].kind == Kind::Plain && !states[state].children.empty(); }
  bool isDescendant(int state, int ancestor) const;

  std::vector<State> states;
  std::vector<Transition> transitions;
};

/// How many charts a test tries: `usual`, unless the environment's FSMCHECK_CHARTS asks for a longer run.
uint32_t chartCount(uint32_t usual);

}  // namespace fsmcheck::testing
