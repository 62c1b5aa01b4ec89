// Variables seldom fill their declared ranges, and many never change. A copy of the system with the ranges that they
// really have has smaller states, and rules that fold further.
//
// What constants and copies can give a variable is worked out. What arithmetic can give it is guessed from random
// walks, and a step that leaves a guessed range faults in the copy. If search meets no such step, the guess was right;
// if it does, the ranges are widened and it starts again.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "space/reduce/queues.hpp"
#include "space/space.hpp"

namespace fsmcheck::search {

class Narrowing {
 public:
  /// Only the variables that `view` keeps are narrowed. If it slices, dead variables are reset too. For a search that
  /// `reorders` steps, it also guesses which channels have room for all the sends of a run.
  Narrowing(const System& system, const View& view, const Budget& budget, bool reorders);

  /// It has the same actions and moves, and the same variables before any of its own.
  const System& system() const { return *narrowed_; }
  /// The same path of the original.
  Path restore(Path path) const;
  /// The same term or goal of the narrowed system.
  Term translate(Term term);
  std::vector<Term> translate(std::vector<Term> terms);
  Goal translate(Goal goal);
  /// A very large table is left as it is: going over it again would cost more than searching it.
  bool simplifies() const { return sampled_.has_value(); }

  /// Whether `system()` may fault where the original does not.
  bool guesses() const { return guesses_; }
  /// Takes a state of a space of `system()` from which a step faults. If that step only leaves a guessed range, it
  /// makes room for it and gives true.
  bool widensAt(const Space& space, const Word* state, const Budget& budget);
  /// After this or a widening, `system()` is another, and what was made of the last may only be destroyed.
  void stopGuessing();

 private:
  struct Range {
    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;
    bool isOpen = true;  // Whether it may be narrowed at all.
    bool isComputed = false;
    unsigned widenings = 0;

    bool include(int64_t from, int64_t to);
  };
  struct Copy {
    uint32_t from;
    uint32_t to;
  };

  struct Counted {
    Queue queue;
    int64_t sent = 0;  // In the walk in hand.
    bool fits = true;
  };

  void widen(const State& state, const Budget& budget);
  void noteSymmetries();
  void noteSources(uint32_t variable, Term value);
  void sample(const Word* from, const Budget& budget);
  void roundUp(uint32_t variable, unsigned moreBits);
  void followCopies();
  void rebuild();

  System original_;  // But for its dead variables.
  std::optional<Space> sampled_;
  std::vector<Range> ranges_;
  std::vector<Copy> copies_;
  std::vector<Counted> counted_;
  unsigned widenings_ = 0;
  bool guesses_ = false;
  System copy_;
  const System* narrowed_;
  TermMap<Term> translated_;
};

}  // namespace fsmcheck::search
