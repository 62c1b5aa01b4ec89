// For equivalence a pair is skipped once it follows from others by transitivity, so two tables of n states take about
// 2n pairs and not n * n (Hopcroft and Karp, 1971). The first difference is still a shortest one: whatever tells a
// skipped pair apart also tells apart one of the pairs that it follows from, and those are no deeper.
#include "tools/equiv/pair_search.hpp"

#include <algorithm>
#include <numeric>

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "base/plural.hpp"
#include "tools/equiv/arguments.hpp"

namespace fsmcheck::equiv {
namespace {

class PairSearch {
 public:
  PairSearch(const Alphabet& alphabet, const Budget& budget, uint64_t steps)
      : alphabet_(alphabet),
        effort_{&budget, steps},
        sides_{Subsets(alphabet, 0, outputs_, effort_), Subsets(alphabet, 1, outputs_, effort_)},
        isTransitive_(!alphabet.how.refines && alphabet.isFullyKnown(0) && alphabet.isFullyKnown(1)) {
    outputs_.add({});
    arguments_.add({});
    if (sides_[0].graph().isTable() && sides_[1].graph().isTable()) effort_.steps = UINT64_MAX;
  }

  Finding run() {
    try {
      search();
    } catch (const Undecided& undecided) {
      finding_.method = undecided.what();
    }
    return std::move(finding_);
  }

 private:
  struct Pair {
    std::array<uint32_t, 2> sets = {Subsets::kEmpty, Subsets::kEmpty};
    std::array<bool, 2> isSure = {true, true};  // Whether the side gets here whatever untranslated code decides.
    uint32_t parent = kNone;
    uint32_t event = kNone;  // The symbol that leads here from the parent.
    uint32_t arguments = 0;
    uint32_t outputs = 0;
  };

  void search() {
    if (!visit({{sides_[0].start(), sides_[1].start()}})) return;
    size_t next = 0;
    for (uint64_t depth = 0; next < pairs_.size(); ++depth) {
      if (isExact() && !hasDoubt_) finding_.clearedSteps = static_cast<int64_t>(depth);
      if (depth == alphabet_.how.steps) break;
      for (const size_t end = pairs_.size(); next < end; ++next) {
        if (!expand(next)) return;
      }
    }
    finding_.dependsOnFreeChoice = hasDoubt_ && isExact();
    finding_.proved = next == pairs_.size() && isExact() && !hasDoubt_;
    finding_.method = isExact() ? fmt::format("searched {} of states", plural(next, "pair"))
                                : "an argument or free value has too many values to try them all";
  }

  bool isExact() const { return triesEveryArgument_ && sides_[0].graph().isComplete && sides_[1].graph().isComplete; }

  /// False, here and below, once a word is found.
  bool expand(uint32_t index) {
    const std::array<uint32_t, 2> sets = pairs_[index].sets;
    events_.clear();
    for (size_t side = 0; side < alphabet_.directions(); ++side) sides_[side].addEvents(sets[side], events_);
    std::sort(events_.begin(), events_.end());
    events_.erase(std::unique(events_.begin(), events_.end()), events_.end());
    for (const uint32_t event : events_) {
      if (event == kNone || alphabet_.events[event].parameters.empty()) {
        if (!follow(index, event, 0)) return false;
        continue;
      }
      for (const std::vector<Number>& values : argumentsToTry(alphabet_, event, sides_, sets, triesEveryArgument_)) {
        if (!follow(index, event, arguments_.add(values))) return false;
      }
    }
    return true;
  }

  bool follow(uint32_t index, uint32_t event, uint32_t arguments) {
    const Pair from = pairs_[index];
    for (size_t side = 0; side < 2; ++side) {
      sides_[side].listMoves(from.sets[side], event, arguments_[arguments], moves_[side]);
    }
    std::array<size_t, 2> at = {0, 0};
    const auto outputsAt = [&](size_t side) {
      return at[side] < moves_[side].size() ? moves_[side][at[side]].outputs : kNone;
    };
    Pair pair{.parent = index, .event = event, .arguments = arguments};
    if (moves_[0].empty() && moves_[1].empty()) return !faults() || found(pair);
    while ((pair.outputs = std::min(outputsAt(0), outputsAt(1))) != kNone) {
      for (size_t side = 0; side < 2; ++side) {
        const Subsets::Move move = outputsAt(side) == pair.outputs ? moves_[side][at[side]++] : Subsets::Move();
        pair.sets[side] = move.target;
        pair.isSure[side] = from.isSure[side] && move.isSure;
      }
      if (!visit(pair)) return false;
    }
    return true;
  }

  bool visit(const Pair& pair) {
    const bool byTraces = !alphabet_.how.byLanguage;
    for (size_t side = 0; side < alphabet_.directions(); ++side) {
      const uint32_t own = pair.sets[side], others = pair.sets[1 - side];
      const Subsets& other = sides_[1 - side];
      if (byTraces && own != Subsets::kEmpty) {
        if (others == Subsets::kEmpty && pair.isSure[side]) return found(pair);
        hasDoubt_ |= others == Subsets::kEmpty || !pair.isSure[1 - side];
      }
      if (sides_[side].accepts(own)) {
        if (!other.accepts(others) && pair.isSure[side] && sides_[side].surelyAccepts(own)) return found(pair);
        hasDoubt_ |= !pair.isSure[1 - side] || !other.surelyAccepts(others);
      }
    }
    if (faults()) return found(pair);
    const bool isOver = (pair.sets[0] == Subsets::kEmpty && (byTraces || alphabet_.how.refines)) ||
                        (pair.sets[1] == Subsets::kEmpty && byTraces);
    if (!isOver && isNew(pair)) pairs_.push_back(pair);
    return true;
  }

  bool faults() const { return sides_[0].faults() || sides_[1].faults(); }

  bool found(const Pair& last) {
    Word& word = finding_.words.emplace_back();
    for (const Pair* pair = &last; pair->parent != kNone; pair = &pairs_[pair->parent]) {
      word.push_back({pair->event, arguments_[pair->arguments], outputs_[pair->outputs]});
    }
    std::reverse(word.begin(), word.end());
    return false;
  }

  bool isNew(const Pair& pair) {
    if (!isTransitive_) {
      const auto half = [&](size_t side) { return uint64_t{pair.sets[side]} << 1 | (pair.isSure[side] ? 1 : 0); };
      return seen_.insert(half(0) << 32 | half(1)).second;
    }
    const uint32_t first = leaderOf(2 * pair.sets[0]), second = leaderOf(2 * pair.sets[1] + 1);
    leaders_[std::max(first, second)] = std::min(first, second);
    return first != second;
  }

  uint32_t leaderOf(uint32_t item) {
    while (leaders_.size() <= item) leaders_.push_back(leaders_.size());
    while (leaders_[item] != item) item = leaders_[item] = leaders_[leaders_[item]];
    return item;
  }

  const Alphabet& alphabet_;
  search::Effort effort_;
  Numbering<std::vector<uint32_t>> outputs_;
  Numbering<std::vector<Number>> arguments_;
  std::array<Subsets, 2> sides_;
  const bool isTransitive_;
  bool triesEveryArgument_ = true;
  bool hasDoubt_ = false;  // Whether some word tells them apart or not as untranslated code decides.
  Finding finding_{.engine = "explicit"};

  std::vector<Pair> pairs_;
  std::vector<uint32_t> leaders_;  // Union-find over the sets of both sides, taken in turn.
  absl::flat_hash_set<uint64_t> seen_;
  std::vector<uint32_t> events_;
  std::array<std::vector<Subsets::Move>, 2> moves_;
};

}  // namespace

Finding searchPairs(const Alphabet& alphabet, const Budget& budget, uint64_t steps) {
  return PairSearch(alphabet, budget, steps).run();
}

}  // namespace fsmcheck::equiv
