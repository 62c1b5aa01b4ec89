// The product of a space and an automaton, worked out as a depth-first search goes. A place is a state with a set of
// owed promises.
#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "search/trace/automaton.hpp"
#include "space/store/compressor.hpp"

namespace fsmcheck::search {

struct Place {
  /// A state has room in one word for this many sets. The rest of a set's number is kept in its spare bits.
  static constexpr uint32_t kSetsPerKey = 32;

  Word key = 0;
  uint32_t set = 0;
  bool mayRecur = false;  // Whether it may lie on a loop that keeps its promises. Then so may all that it leads to.

  bool operator==(const Place&) const = default;
};

struct PlaceArc {
  Place target;
  Word marks = 0;  // A bit for each promise that it does not put off, and each fairness item that it serves.
};

/// What the threads of one search share.
class Places {
 public:
  /// It heeds as many promises and, if `isFair`, fairness items as there are bits for marks. If it
  /// `watchesFaults`, a step that faults is a witness, as far as the automaton follows a trace.
  Places(Graph& graph, Automaton& automaton, const RuleFilter* filter, bool isFair, bool watchesFaults);

  static uint32_t spareBitsFor(const TraceGoal& goal);
  /// The marks that a loop must have, besides that of each strong item that it offers.
  Word required() const { return required_; }
  /// The state of a key, as the graph has it.
  std::vector<Word> stateOf(Word key) const;

  /// One thread's means to list arcs.
  class Lister {
   public:
    Lister(Places& places, const Budget& budget);

    void starts(std::vector<PlaceArc>& arcs);
    struct Found {
      bool isWitness = false;  // A trace may stop here, or a step faults.
      Word offered = 0;        // The marks of the strong items that are enabled.
    };
    /// Appends the place's arcs.
    Found list(const Place& place, std::vector<PlaceArc>& arcs);
    bool hasSampled() const { return expander_.sampled; }

   private:
    struct Way {
      uint32_t set;
      bool mayRecur;
      Word marks;
    };
    /// What must be asked of a state, and of a step, where some set is owed.
    struct Questions {
      bool isKnown = false;
      std::vector<Entry> stopsIf;
      std::vector<uint32_t> ofState;  // Edge atoms.
      std::vector<uint32_t> ofStep;
    };

    const Questions& questionsOf(uint32_t set);
    void ask(std::span<const uint32_t> atoms);
    /// For the set and the atoms that `label_` has.
    std::span<const Way> ways();
    Word takenMarks(const Word* after);
    Word keyOf(const Word* state, uint32_t set, const Word* like);

    Places& places_;
    const Space& space_;
    Expander expander_;
    Effort effort_;
    std::vector<Word> tree_;  // Of the state in hand.
    std::vector<Word> scratch_;
    std::deque<Questions> questions_;
    std::vector<Word> label_;  // A bit for each edge atom, and then a word for the set.
    StateIndex labels_;
    std::vector<std::vector<Way>> ways_;        // By label.
    std::vector<std::pair<Word, Word>> taken_;  // By rule: the signals that it last raised, and their marks.
  };

 private:
  struct Item {
    Entry taken;
    Entry enabled;
    Word mark;
    bool strong;
  };

  Graph& graph_;
  Automaton& automaton_;
  std::mutex asking_;  // For the automaton and the graph's labels, which grow as they are used.
  Compressor compressor_;
  const RuleFilter* filter_;
  const bool watchesFaults_;
  std::vector<Word> promiseMarks_;
  std::vector<Item> items_;
  bool takesBySignals_;  // Whether one word of signals tells which items a step takes.
  Word required_ = 0;
};

}  // namespace fsmcheck::search
