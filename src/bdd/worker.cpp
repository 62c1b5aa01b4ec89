// The worker's side. Saturation says whether there is a witness, and a breadth-first search then finds the shortest.
#include <fmt/core.h>

#include "base/tuning.hpp"
#include "bdd/diagrams.hpp"
#include "bdd/saturation.hpp"

namespace fsmcheck::bdds {
namespace {

class Solution {
 public:
  Solution(const Problem& problem, Link& link) : problem_(problem), link_(link), diagrams_(problem) {}

  void run() {
    if (problem_.bound > tuning::kShortBddBound || problem_.escape != 0) {
      const bdd reached = saturate(diagrams_.start, diagrams_.groups);
      targets_ = diagrams_.where(reached, problem_.target);
      if (problem_.escape != 0) *targets_ -= leadingTo(diagrams_.where(reached, problem_.escape), reached);
      if (isEmpty(*targets_) && !diagrams_.endingFrom(reached)) return prove(reached);
    }
    searchBreadthFirst();
  }

 private:
  /// The states of `within` from which some trace leads into `set`.
  bdd leadingTo(bdd set, const bdd& within) const {
    for (bdd known; known.id() != set.id();) {
      known = set;
      for (const Group& group : diagrams_.groups) set |= group.before(set) & within;
    }
    return set;
  }

  /// Takes nothing on trust from the search that found the states.
  void prove(const bdd& reached) {
    bool isClosed = isEmpty(diagrams_.start - reached);
    for (const Group& group : diagrams_.groups) isClosed = isClosed && isEmpty(group.after(reached) - reached);
    link_.put(isClosed ? kProved : kNotClosed);
    link_.put(fmt::format("{}", diagrams_.binaryLogarithmOfSize(reached)));
  }

  void searchBreadthFirst() {
    bdd reached = diagrams_.start;
    for (levels_ = {reached};; reached |= levels_.back()) {
      const bdd& level = levels_.back();
      const bdd found = targets_ ? level & *targets_ : diagrams_.where(level, problem_.target);
      if (!isEmpty(found)) return putWitness(diagrams_.memberOf(found), {});
      link_.put(kCleared);
      link_.put(static_cast<uint32_t>(levels_.size() - 1));
      link_.flush();
      if (levels_.size() > problem_.bound) return link_.put(kWithinBound);
      if (const std::optional<Arrow> last = diagrams_.endingFrom(level)) return putWitness(last->bits, {*last});
      bdd next = bddfalse;
      for (const Group& group : diagrams_.groups) next |= group.after(level);
      next -= reached;
      if (isEmpty(next)) return prove(reached);
      levels_.push_back(next);
    }
  }

  /// `state` is in the last level, and `arrows` are the steps after it.
  void putWitness(std::string state, std::vector<Arrow> arrows) {
    for (size_t level = levels_.size() - 1; level-- > 0;) {
      state = arrows.emplace_back(diagrams_.arrowInto(state, levels_[level])).bits;
    }
    link_.put(kWitness);
    link_.put(state);
    link_.put(static_cast<uint32_t>(arrows.size()));
    for (auto arrow = arrows.rbegin(); arrow != arrows.rend(); ++arrow) {
      link_.put(arrow->firing);
      link_.put(arrow->bits);
    }
  }

  const Problem& problem_;
  Link& link_;
  Diagrams diagrams_;
  std::optional<bdd> targets_;  // Those that are reachable, once that is known.
  std::vector<bdd> levels_;     // The states at each distance from the start.
};

void serve(Link& link) {
  const Problem problem = Problem::receive(link);
  Solution solution(problem, link);
  solution.run();
  link.flush();
}

}  // namespace

Worker::Job job() {
  return {[] {}, serve};
}

}  // namespace fsmcheck::bdds
