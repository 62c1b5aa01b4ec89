// Finds the guards that hold without trying them all. Guards that pin the same variable share one table look-up on it,
// and so on within each value, which makes a forest of decision trees. Control states are the usual case.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/explicit/space/compiler.hpp"

namespace fsmcheck::search {

class Dispatch {
 public:
  /// Collects guards, each with a number of the caller's.
  class Builder {
   public:
    explicit Builder(Compiler& compiler) : compiler_(compiler) {}
    void add(uint32_t item, Term guard, std::span<const Pin> pins = {});
    Dispatch build();

   private:
    struct Guard {
      uint32_t item;
      uint32_t firstPin;
      uint32_t pinCount;  // Those that no look-up has tested yet.
      Term rest;
    };
    void fill(Dispatch& dispatch, uint32_t branch, std::span<Guard> guards);
    std::span<Pin> pinsOf(const Guard& guard) { return {pins_.data() + guard.firstPin, guard.pinCount}; }

    Compiler& compiler_;
    std::vector<Guard> guards_;
    std::vector<Pin> pins_;
  };

  /// Calls `visit(item)` for each guard that holds.
  template <class Visit>
  [[gnu::always_inline]] void forEach(const Programs& programs, Word* memory, Visit&& visit) const {
    const Branch* const branches = branches_.data();
    const Check* const checks = checks_.data();
    const Switch* const switches = switches_.data();
    for (const Branch* branch = branches;;) {
      for (const Check *check = checks + branch->firstCheck, *end = checks + branch->endCheck; check != end; ++check) {
        if (programs.run(check->guard, memory)) visit(check->item);
      }
      if (branch->next == kEnd) return;
      const Switch& look = switches[branch->next];
      branch = branches + look.firstBranch + (memory[look.word] >> look.shift & look.mask);
    }
  }

 private:
  static constexpr uint32_t kEnd = UINT32_MAX;

  struct Check {
    Entry guard;
    uint32_t item;
  };
  /// The forest is threaded: each branch names the look-up that follows it, be that its own or an ancestor's next.
  struct Branch {
    uint32_t firstCheck = 0;
    uint32_t endCheck = 0;
    uint32_t next = kEnd;
  };
  struct Switch {
    uint32_t word;
    uint32_t shift;
    uint32_t mask;
    uint32_t firstBranch;
  };

  std::vector<Check> checks_;
  std::vector<Branch> branches_ = {{}};
  std::vector<Switch> switches_;
};

}  // namespace fsmcheck::search
