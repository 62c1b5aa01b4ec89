// Partial-order reduction by stubborn sets (Valmari), taken a process at a time.
//
// Some processes are closed in a state if, whatever the others do without them, none of their disabled rules becomes
// enabled, and their enabled ones neither read what the others change nor change what the others touch. Then their
// steps commute with all that the others can do, and it is enough to take those first, unless one is sticky.
//
// That keeps every fault, every end of a trace, and every order in which the visible terms change. It does not keep
// lengths or fairness, nor anything that lies beyond a step that faults.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "space/expander.hpp"
#include "space/reduce/reducing.hpp"

namespace fsmcheck::search {

/// What must be visible for a search to tell whether any of these state terms ever holds. That is all of them, except
/// where they need the trace to have ended: it ends in the same state in whatever order its steps are taken.
std::vector<Term> visibleParts(const System& system, std::span<const Term> wanted);

class Sharing;

class StubbornSets final : public RuleFilter {
 public:
  /// Null if it would not be sound, or not worthwhile. It compiles into the space, which must be for a long search.
  static std::unique_ptr<StubbornSets> make(Space& space, std::span<const Term> visible, Reducing reducing,
                                            const Budget& budget);

  StubbornSets(Space& space, std::span<const Term> visible);

  Word* narrow(Word* frame, Word* first, Word* end) const override;

 private:
  /// A conjunct of a guard that other processes can change.
  struct Wait {
    Entry condition;
    Word changers;
  };
  /// A rule of a process that ties it to others, wherever the rest of its guard holds.
  struct Tie {
    std::vector<Wait> waits;
    Word conflicts = 0;  // The processes that it ties in if it is enabled.
  };
  struct Traits {
    Word processes = 0;
    Word stuck = 0;  // The same, if it is sticky.
    Word alone = 0;  // The same, if its one process is closed by itself wherever it is enabled.
  };

  /// These add the rule's ties for one of its processes, and give whether it has any.
  bool tieByVariables(Space& space, uint32_t rule, Word process, const Sharing& sharing, Dispatch::Builder& ties);
  bool tieByQueues(Space& space, uint32_t rule, Word process, const Sharing& sharing, Dispatch::Builder& ties);
  void markAlone(const Space& space, const std::vector<bool>& isTied);
  /// Decides on `triesSeveral_`, and gives whether either kind of set is worth looking for.
  bool weigh(const Space& space, const Budget& budget);
  Word tiedTo(uint32_t process, Word* frame) const;
  /// The closed processes with the fewest of these steps, or all.
  Word smallestClosure(Word* frame, std::span<const Word> matches) const;

  const Programs& programs_;
  std::vector<Traits> traits_;  // By rule.
  std::vector<Tie> ties_;
  std::vector<Dispatch> tiesOf_;                                        // By process.
  absl::flat_hash_set<std::tuple<Word, Term, Entry, Word>> queueTies_;  // Those that have been added.
  bool triesSeveral_ = true;
};

}  // namespace fsmcheck::search
