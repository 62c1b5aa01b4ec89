// Finds the guards that hold without trying them all. Guards that pin the same variable share one table look-up on it,
// and so on within each value, which makes a forest of decision trees. Control states are the usual case.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "space/compiler.hpp"

namespace fsmcheck::search {

class Dispatch {
 public:
  /// Collects guards, each with a number of the caller's.
  class Builder {
   public:
    explicit Builder(Compiler& compiler) : compiler_(compiler) {}
    void reserve(size_t guards);
    void add(uint32_t item, Term guard, std::span<const Pin> pins = {});
    Dispatch build();

   private:
    /// A pin in half the room.
    struct ShortPin {
      Word bits;
      uint32_t key;  // Of its field.
    };
    struct Guard {
      uint32_t item;
      uint32_t firstPin;
      uint32_t pinCount;  // Those that no look-up has tested yet.
      uint32_t split;
    };
    /// A guard's conjuncts that are pins, and the others.
    struct Split {
      std::vector<Pin> pins;
      Term rest;
    };
    uint32_t splitOf(Term guard);
    void addPin(const Pin& pin);
    void addCheck(Dispatch& dispatch, const Guard& guard);
    /// Gives the most guards of the branch that can be tried for one state.
    size_t fill(Dispatch& dispatch, uint32_t branch, std::span<Guard> guards);
    uint32_t openingOf(Dispatch& dispatch, Entry guard);
    std::span<ShortPin> pinsOf(const Guard& guard) { return {pins_.data() + guard.firstPin, guard.pinCount}; }

    Compiler& compiler_;
    std::vector<Guard> guards_;
    std::vector<ShortPin> pins_;
    absl::flat_hash_map<uint32_t, Field> fields_;  // By key.
    std::vector<Split> splits_;
    TermMap<uint32_t> splitIndices_;
    absl::flat_hash_map<Entry, uint32_t> openings_;
  };

  /// Calls `visit(item)` for each guard that holds.
  template <class Visit>
  [[gnu::always_inline]] void forEach(const Programs& programs, Word* memory, Visit&& visit) const {
    walk(memory, [&](const Check& check) {
      if (programs.run(check.guard, memory)) visit(check.item);
    });
  }

  /// Appends `tag | item` for each guard that holds; `out` needs room for `mostMatches()`. Whether a guard holds is the
  /// one thing in a search that a processor cannot predict, so for a short guard this does not branch on it.
  [[gnu::always_inline]] Word* collect(const Programs& programs, Word* memory, Word tag, Word* out) const {
    const Opening* const openings = openings_.data();
    walk(memory, [&](const Check& check) {
      const Opening& opening = openings[check.opening];
      Entry next = opening.next[int{opening.first.holds(memory)} * 2 + int{opening.second.holds(memory)}];
      if (next > kTrue) next = Entry{programs.run(next, memory)};
      *out = tag | check.item;
      out += next;
    });
    return out;
  }
  size_t mostMatches() const { return mostMatches_; }

 private:
  static constexpr uint32_t kEnd = UINT32_MAX;

  struct Test {
    Word mask = 0;
    Word low = 0;
    Word span = 0;
    uint32_t word = 0;

    bool holds(const Word* memory) const { return (memory[word] & mask) - low <= span; }
  };
  /// The first two tests of a guard's program, and where it goes on for each pair of outcomes.
  struct Opening {
    Test first;
    Test second;
    std::array<Entry, 4> next{};
  };
  struct Check {
    Entry guard;
    uint32_t item;
    uint32_t opening;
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

  template <class Visit>
  [[gnu::always_inline]] void walk(const Word* memory, Visit&& visit) const {
    const Branch* const branches = branches_.data();
    const Check* const checks = checks_.data();
    const Switch* const switches = switches_.data();
    for (const Branch* branch = branches;;) {
      for (const Check *check = checks + branch->firstCheck, *end = checks + branch->endCheck; check != end; ++check) {
        visit(*check);
      }
      if (branch->next == kEnd) return;
      const Switch& look = switches[branch->next];
      branch = branches + look.firstBranch + (memory[look.word] >> look.shift & look.mask);
    }
  }

  size_t mostMatches_ = 0;
  std::vector<Opening> openings_;
  std::vector<Check> checks_;
  std::vector<Branch> branches_ = {{}};
  std::vector<Switch> switches_;
};

}  // namespace fsmcheck::search
