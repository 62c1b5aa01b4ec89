// For equivalence a pair is skipped once it follows from others by transitivity, so two tables of n states take about
// 2n pairs and not n * n (Hopcroft and Karp, 1971). The first difference is still a shortest one: whatever tells a
// skipped pair apart also tells apart one of the pairs that it follows from, and those are no deeper.
//
// For refinement only the second side needs sets. The first is followed state by state, and a pair is skipped if its
// state has been met with a subset of its set, which allows no more (the antichain method).
#include "tools/equiv/pair_search.hpp"

#include <algorithm>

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
        isKnown_(alphabet.isFullyKnown(0) && alphabet.isFullyKnown(1)),
        effort_{&budget, steps},
        labels_(alphabet),
        sides_{Side(alphabet, 0, followsStates() ? Side::Sets::Single : Side::Sets::Closed, labels_, effort_),
               Side(alphabet, 1, Side::Sets::Closed, labels_, effort_)},
        hasDoubt_(alphabet.how.byFailures && !isKnown_) {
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
  using Moves = std::span<const Side::Move>;

  struct Pair {
    std::array<uint32_t, 2> sets = {Side::kEmpty, Side::kEmpty};
    uint32_t parent = kNone;
    Label label;                                // Of the move from the parent.
    std::array<bool, 2> isSure = {true, true};  // Whether the side gets here whatever untranslated code decides.
  };

  bool followsStates() const { return alphabet_.how.refines && isKnown_; }
  bool isExact() const {
    return triesEveryArgument_ && sides_[0].graph().isComplete() && sides_[1].graph().isComplete();
  }

  void search() {
    const uint32_t others = sides_[1].starts().front();
    for (const uint32_t start : sides_[0].starts()) {
      if (!visit({{start, others}})) return;
    }
    size_t next = 0;
    for (uint64_t depth = 0; next < pairs_.size(); ++depth) {
      for (size_t index = next; followsStates() && index < pairs_.size(); ++index) {
        if (!takeHiddenSteps(index)) return;
      }
      if (isExact() && !hasDoubt_) finding_.clearedSteps = static_cast<int64_t>(depth);
      if (depth == alphabet_.how.steps) break;
      for (const size_t end = pairs_.size(); next < end; ++next) {
        if (!expand(next)) return;
      }
    }
    finding_.dependsOnFreeChoice = hasDoubt_ && isExact();
    finding_.proved = next == pairs_.size() && isExact() && !hasDoubt_;
    finding_.isFirstFaultless = finding_.proved && followsStates();
    finding_.method = isExact() ? fmt::format("searched {} of states", plural(next, "pair"))
                                : "an argument or free value has too many values to try them all";
  }

  /// False, here and below, once a word is found.
  bool takeHiddenSteps(uint32_t index) {
    if (alphabet_.silentActions[0].empty()) return true;
    const std::array<uint32_t, 2> sets = pairs_[index].sets;
    const Moves moves = sides_[0].moves(sets[0]);
    if (sides_[0].fault == kNone) return isFaultless(index);
    return std::all_of(moves.begin(), moves.end(), [&](const Side::Move& move) {
      return !move.label.isHidden() || visit({{move.target, sets[1]}, index});
    });
  }

  bool expand(uint32_t index) {
    const std::array<uint32_t, 2> sets = pairs_[index].sets;
    if (!follow(index, {sides_[0].moves(sets[0]), sides_[1].moves(sets[1])})) return false;
    const std::vector<uint32_t> letters = unlistedLetters(sets, alphabet_.directions());
    return std::all_of(letters.begin(), letters.end(), [&](uint32_t letter) {
      return follow(index, {sides_[0].moves(sets[0], letter), sides_[1].moves(sets[1], letter)});
    });
  }

  /// Those that are worth trying, of the events that the first `sides` may take.
  std::vector<uint32_t> unlistedLetters(std::array<uint32_t, 2> sets, size_t sides) {
    std::vector<uint32_t> events, letters;
    for (size_t side = 0; side < sides; ++side) sides_[side].addUnlisted(sets[side], events);
    std::sort(events.begin(), events.end());
    events.erase(std::unique(events.begin(), events.end()), events.end());
    for (const uint32_t event : events) {
      for (std::vector<Number>& values : argumentsToTry(alphabet_, event, sides_, sets, triesEveryArgument_)) {
        letters.push_back(labels_.letters.add({event, std::move(values)}));
      }
    }
    return letters;
  }

  bool follow(uint32_t index, std::array<Moves, 2> moves) {
    effort_.spend(moves[0].size() + 1);
    if (!isFaultless(index)) return false;
    const std::array<bool, 2> wasSure = pairs_[index].isSure;
    while (!moves[0].empty() || (!moves[1].empty() && !alphabet_.how.refines)) {
      const size_t first = moves[0].empty() || (!moves[1].empty() && moves[1][0].label < moves[0][0].label) ? 1 : 0;
      Pair pair{.parent = index, .label = moves[first][0].label};
      const bool repeats = moves[0].size() > 1 && moves[0][1].label == pair.label;
      for (size_t side = 0; side < 2; ++side) {
        const bool takesIt = !moves[side].empty() && moves[side][0].label == pair.label;
        const Side::Move move = takesIt ? moves[side][0] : Side::Move();
        pair.sets[side] = move.target;
        pair.isSure[side] = wasSure[side] && move.isSure;
        if (takesIt && (side == 0 || !repeats)) moves[side] = moves[side].subspan(1);
      }
      if (!pair.label.isHidden() && !visit(pair)) return false;
    }
    return true;
  }

  bool isFaultless(uint32_t index) {
    const std::optional<uint32_t> letter = sides_[0].fault ? sides_[0].fault : sides_[1].fault;
    return !letter || found({.parent = index, .label = {*letter}});
  }

  bool visit(const Pair& pair) {
    const bool byTraces = !alphabet_.how.byLanguage;
    for (size_t side = 0; side < alphabet_.directions(); ++side) {
      const uint32_t own = pair.sets[side], others = pair.sets[1 - side];
      Side& other = sides_[1 - side];
      if (byTraces && own != Side::kEmpty) {
        if (others == Side::kEmpty && pair.isSure[side]) return found(pair);
        hasDoubt_ |= others == Side::kEmpty || !pair.isSure[1 - side];
      }
      if (sides_[side].accepts(own)) {
        if (!other.accepts(others) && pair.isSure[side] && sides_[side].surelyAccepts(own)) return found(pair);
        hasDoubt_ |= !pair.isSure[1 - side] || !other.surelyAccepts(others);
      }
    }
    const bool isOver = (pair.sets[0] == Side::kEmpty && (byTraces || alphabet_.how.refines)) ||
                        (pair.sets[1] == Side::kEmpty && byTraces);
    if (isOver || !isNew(pair)) return true;
    pairs_.push_back(pair);
    for (size_t side = 0; alphabet_.how.byFailures && isKnown_ && side < alphabet_.directions(); ++side) {
      if (!failsNoMore(pair, side)) return false;
    }
    return true;
  }

  /// Whether the other side can diverge and refuse wherever this one can. To diverge is to refuse everything.
  bool failsNoMore(const Pair& pair, size_t side) {
    Side &own = sides_[side], &other = sides_[1 - side];
    if (other.diverges(pair.sets[1 - side])) return true;
    if (own.diverges(pair.sets[side])) return found(pair, {.diverges = true});
    const std::vector<uint32_t> unlisted = unlistedLetters(pair.sets, 2);
    for (const Side::Offer& offer : own.stableOffers(pair.sets[side], unlisted)) {
      std::vector<uint32_t> refused;  // Something that each of the other's stable states offers.
      const auto offersMore = [&](const Side::Offer& others) {
        if (std::find_first_of(others.begin(), others.end(), refused.begin(), refused.end()) != others.end())
          return true;
        const auto extra = std::find_if(others.begin(), others.end(), [&](uint32_t letter) {
          return !std::binary_search(offer.begin(), offer.end(), letter);
        });
        if (extra != others.end()) refused.push_back(*extra);
        return extra != others.end();
      };
      const std::vector<Side::Offer>& offers = other.stableOffers(pair.sets[1 - side], unlisted);
      if (!std::all_of(offers.begin(), offers.end(), offersMore)) continue;
      Suspect suspect;
      for (const uint32_t letter : refused) suspect.refused.push_back(labels_.symbolOf({letter}));
      return found(pair, std::move(suspect));
    }
    return true;
  }

  bool found(const Pair& last, Suspect suspect = {}) {
    std::vector<uint32_t> way;
    if (followsStates() && suspect.diverges) way = sides_[0].lassoFrom(sides_[0].members(last.sets[0]).front());
    for (const Pair* pair = &last; pair; pair = pair->parent == kNone ? nullptr : &pairs_[pair->parent]) {
      if (!pair->label.isHidden()) suspect.word.push_back(labels_.symbolOf(pair->label));
      if (followsStates() && pair->sets[0] != Side::kEmpty) way.push_back(sides_[0].members(pair->sets[0]).front());
    }
    std::reverse(suspect.word.begin(), suspect.word.end());
    for (const uint32_t node : way) suspect.way.push_back(sides_[0].graph().state(node));
    finding_.suspects.push_back(std::move(suspect));
    return false;
  }

  bool isNew(const Pair& pair) {
    if (isKnown_ && !alphabet_.how.refines) {
      const uint32_t first = leaderOf(2 * pair.sets[0]), second = leaderOf(2 * pair.sets[1] + 1);
      leaders_[std::max(first, second)] = std::min(first, second);
      return first != second;
    }
    if (followsStates() && isSubsumed(pair)) return false;
    const auto half = [&](size_t side) { return uint64_t{pair.sets[side]} << 1 | (pair.isSure[side] ? 1 : 0); };
    return seen_.insert(half(0) << 32 | half(1)).second;
  }

  /// Only a state's few least sets are kept, since a whole antichain can take quadratic time.
  bool isSubsumed(const Pair& pair) {
    constexpr size_t kMostKept = 32;
    if (pair.sets[0] >= least_.size()) least_.resize(2 * size_t{pair.sets[0]} + 1);
    auto& least = least_[pair.sets[0]];
    const Side& other = sides_[1];
    if (std::any_of(least.begin(), least.end(), [&](uint32_t set) { return other.includes(pair.sets[1], set); }))
      return true;
    least.erase(
        std::remove_if(least.begin(), least.end(), [&](uint32_t set) { return other.includes(set, pair.sets[1]); }),
        least.end());
    if (least.size() < kMostKept) least.push_back(pair.sets[1]);
    return false;
  }

  uint32_t leaderOf(uint32_t item) {
    while (leaders_.size() <= item) leaders_.push_back(leaders_.size());
    while (leaders_[item] != item) item = leaders_[item] = leaders_[leaders_[item]];
    return item;
  }

  const Alphabet& alphabet_;
  const bool isKnown_;
  search::Effort effort_;
  Labels labels_;
  std::array<Side, 2> sides_;
  bool hasDoubt_;  // Whether some word tells them apart or not as untranslated code decides.
  bool triesEveryArgument_ = true;
  Finding finding_{.engine = "explicit"};

  std::vector<Pair> pairs_;
  std::vector<uint32_t> leaders_;                        // Union-find over the sets of both sides, taken in turn.
  std::vector<absl::InlinedVector<uint32_t, 4>> least_;  // By the first side's set.
  absl::flat_hash_set<uint64_t> seen_;
};

}  // namespace

Finding searchPairs(const Alphabet& alphabet, const Budget& budget, uint64_t steps) {
  return PairSearch(alphabet, budget, steps).run();
}

}  // namespace fsmcheck::equiv
