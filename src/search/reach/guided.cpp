// Best-first search. It takes turns between the state that seems nearest the goal and the one that is most novel, and
// drops every state from which the goal certainly lies beyond the bound. If none is left, that is an answer too.
#include <array>
#include <queue>

#include "search/engines.hpp"
#include "search/outcomes.hpp"
#include "search/reach/distance.hpp"
#include "search/reach/novelty.hpp"
#include "search/reach/watches.hpp"
#include "space/expander.hpp"
#include "space/store/state_index.hpp"

namespace fsmcheck {
namespace {

using namespace search;

/// Trying every value of a wider input would drown the queues.
constexpr uint64_t kMostValues = 32;

class BestFirst {
 public:
  BestFirst(const System& system, const Goal& goal, Effort effort)
      : goal_(goal),
        effort_(effort),
        watches_(system, {&std::get<ReachGoal>(goal.what), 1}, {.latches = goal.latches, .mostValues = kMostValues}),
        space_(watches_.space),
        distance_(watches_.space, std::get<ReachGoal>(goal.what), goal.faults),
        novelty_(space_),
        expander_(space_),
        states_(space_.words),
        frame_(space_.frameWords()) {}

  Outcome run(Headway& headway) {
    expander_.starts(effort_, [&](const Word* start) {
      if (start) visit(start, kNone, nullptr);
    });
    // The bound on the distance is sound only over every start.
    const uint32_t least = expander_.sampled ? 0 : leastFromStart_;
    if (least < Distance::kNever) headway.clear(int64_t{least} - 1);

    for (size_t turn = 0; !found_ && !(queues_[0].empty() && queues_[1].empty()); ++turn) {
      Queue& queue = queues_[queues_[turn % 2].empty() ? 1 - turn % 2 : turn % 2];
      const uint32_t index = queue.top().second;
      queue.pop();
      if (!std::exchange(nodes_[index].expanded, true)) expand(index);
    }
    if (found_) {
      size_t length = 0;
      Path path = pathTo(*found_, length);
      return {std::move(path), length == least};
    }
    if (expander_.sampled) throw Undecided(kSampled);
    if (cutByBound_) return {.method = "the machines cannot get there in so few steps"};
    return {.proved = true, .method = "searched every state from which the machines could get there"};
  }

 private:
  struct Node {
    uint32_t parent = kNone;
    uint32_t depth = 0;
    bool expanded = false;
  };
  struct Found {
    uint32_t state;
    bool inStep;
  };
  /// The least key first, and of those the latest state, which dives.
  using Queue = std::priority_queue<std::pair<int64_t, uint32_t>>;

  bool isWantedStep(const Word* after) {
    return after ? !watches_.inSteps.empty() && expander_.holds(watches_.inSteps[0].second) : goal_.faults;
  }

  void expand(uint32_t index) {
    const std::vector<Word> state(states_[index], states_[index] + space_.words);
    expander_.expand(state.data(), effort_, [&](const Word* after) {
      if (found_) return;
      if (isWantedStep(after)) {
        found_ = {index, true};
      } else if (after) {
        visit(after, index, state.data());
      }
    });
  }

  void visit(const Word* state, uint32_t parent, const Word* parentState) {
    effort_.spend(1 + space_.variables.size() / kWordsPerStep / kWordsPerStep);
    const uint32_t depth = parent == kNone ? 0 : nodes_[parent].depth + 1;
    const auto [index, isNew] = states_.add(state);
    if (isNew) nodes_.emplace_back();
    // Under a bound, a shorter way to a state may let it get further.
    if (!isNew && (!goal_.bound || depth >= nodes_[index].depth)) return;
    nodes_[index] = {parent, depth};

    std::copy_n(state, space_.words, frame_.begin());
    bool isGoal = false;
    watches_.inStates.forEach(space_.programs, frame_.data(), [&](uint32_t) { isGoal = true; });
    if (isGoal && !found_) found_ = {index, false};
    const Distance::Estimate estimate = distance_.measure(frame_.data());
    const uint32_t least = isGoal ? 0 : std::max(estimate.least, 1U);
    if (parent == kNone) leastFromStart_ = std::min(leastFromStart_, least);
    if (least == Distance::kNever) return;
    if (goal_.bound && uint64_t{depth} + least > *goal_.bound) {
      cutByBound_ = true;
      return;
    }
    queues_[0].emplace(-int64_t{estimate.guess}, index);
    if (const unsigned rating = novelty_.rate(state, parentState); rating < Novelty::kNothingNew) {
      queues_[1].emplace(-(int64_t{rating} << 32 | estimate.guess), index);
    }
  }

  Path pathTo(Found found, size_t& length) {
    std::vector<uint32_t> chain;
    for (uint32_t index = found.state; index != kNone; index = nodes_[index].parent) chain.push_back(index);
    length = chain.size() - (found.inStep ? 0 : 1);
    Path path;
    const Word* from = nullptr;
    for (auto index = chain.rbegin(); index != chain.rend(); from = states_[*index++]) {
      expander_.follow(from, *effort_.budget, path, [&](const Word* after) {
        return after && std::equal(after, after + space_.words, states_[*index]);
      });
    }
    if (found.inStep)
      expander_.follow(from, *effort_.budget, path, [&](const Word* after) { return isWantedStep(after); });
    return path;
  }

  const Goal& goal_;
  Effort effort_;
  Watches watches_;
  const Space& space_;
  Distance distance_;
  Novelty novelty_;
  Expander expander_;
  StateIndex states_;
  std::vector<Word> frame_;
  std::vector<Node> nodes_;
  std::array<Queue, 2> queues_;
  std::optional<Found> found_;
  uint32_t leastFromStart_ = Distance::kNever;
  bool cutByBound_ = false;
};

class GuidedSearch : public SearchEngine {
 public:
  explicit GuidedSearch(const System& system) : system_(system) {}

  bool suits(const Goal& goal) const override { return std::holds_alternative<ReachGoal>(goal.what); }

  Outcome search(const Goal& goal, const Budget& budget, Headway& headway, uint64_t steps) override {
    return BestFirst(system_, goal, {&budget, steps}).run(headway);
  }

 private:
  const System& system_;
};

}  // namespace

std::unique_ptr<SearchEngine> makeGuidedSearch(const System& system) { return std::make_unique<GuidedSearch>(system); }

}  // namespace fsmcheck
