// Which processes must stand still, besides a given one, for what a rule touches to be left alone.
//
// The two ends of a queue count as two variables here. Where it is empty or full, they are tied together separately.
#pragma once

#include <vector>

#include "space/reduce/accesses.hpp"
#include "space/reduce/queues.hpp"

namespace fsmcheck::search {

class Sharing {
 public:
  explicit Sharing(const Space& space);

  /// Those that may change a variable, as the rule sees it.
  Word changers(uint32_t rule, uint32_t variable, Word besides) const;
  /// Those that may change what the rule reads, or touch what it changes.
  Word conflicts(uint32_t rule, Word besides) const;

  struct End {
    const Queue* queue;
    bool receives;
    Word others;  // Those that use its other end.
  };
  /// The ends of queues that the rule uses.
  std::vector<End> endsOf(uint32_t rule, Word besides) const;

  const Processes processes;
  const std::vector<Access> accesses;

 private:
  /// The processes of each rule that does so.
  struct Users {
    std::vector<Word> reading;
    std::vector<Word> changing;
  };

  bool receives(uint32_t rule, uint32_t queue) const { return queues_[queue].receives[space_.rules[rule].action]; }
  size_t indexOfEnd(uint32_t queue, bool receives) const {
    return space_.kept.size() + size_t{2} * queue + (receives ? 1 : 0);
  }
  /// In `users_`.
  size_t indexOf(uint32_t rule, uint32_t variable) const;

  const Space& space_;
  const std::vector<Queue> queues_;
  std::vector<uint32_t> queueOf_;  // By variable, or kNone.
  std::vector<Users> users_;       // By variable, and then by end.
};

}  // namespace fsmcheck::search
