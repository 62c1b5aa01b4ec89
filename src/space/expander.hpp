// Lists the steps from a packed state. Each thread needs its own.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <vector>

#include <absl/functional/function_ref.h>

#include "base/budget.hpp"
#include "space/effort.hpp"
#include "space/space.hpp"

namespace fsmcheck::search {

/// Picks, among the rules that a state enables, those that are to be fired.
class RuleFilter {
 public:
  virtual ~RuleFilter() = default;
  /// The low half of each match is a rule's index, and the high half says which of the states in hand it is of. It
  /// moves those to be kept to the front, and gives their end.
  virtual Word* narrow(Word* frame, Word* first, Word* end) const = 0;
};

class Expander {
 public:
  /// Takes the state after a step, or null for a step that faults.
  using Sink = absl::FunctionRef<void(const Word*)>;

  explicit Expander(const Space& space);

  const Space& space() const { return space_; }

  /// Gives `sink` each settled start.
  void starts(Effort& effort, Sink sink);

  /// Gives `sink` each step from `state`. It charges `effort` only for inputs, of which one state may have very many.
  template <class Take>
  void expand(const Word* state, Effort& effort, Take&& sink) {
    std::copy_n(state, space_.words, source_.begin());  // The sink may move the original.
    expandAll(source_.data(), 1, 0, effort, [&](const Word* /*state*/, const Word* after) { sink(after); });
  }

  /// The same for states that lie `stride` words apart, in order, and `sink` takes the state too. `kWords` is the size
  /// of a state, or 0 if that is not known at compile time. Finding the rules for many states before firing any keeps
  /// both loops predictable.
  template <size_t kWords = 0, class Take>
  [[gnu::always_inline]] void expandAll(const Word* states, size_t count, size_t stride, Effort& effort, Take&& sink) {
    const size_t words = kWords ? kWords : space_.words;
    Word* const before = first_;
    Word* const after = before + space_.spanWords;
    Word* const matches = matches_.data();
    const Rule* const rules = space_.rules.data();
    const bool settles = space_.unsettled != kFalse;
    const bool hasMore = space_.spanWords > words || space_.updateLatches != kTrue;
    effort_ = &effort;
    for (size_t next = 0; next < count;) {
      Word* end = matches;
      for (; next < count && end < matches + kMatchesAtOnce; ++next) {
        for (size_t i = 0; i < words; ++i) before[i] = states[next * stride + i];
        Word* const first = std::exchange(end, space_.visible.collect(space_.programs, before, Word{next} << 32, end));
        if (filter && end - first > 1) end = filter->narrow(before, first, end);
      }
      for (const Word* match = matches; match != end; ++match) {
        const Word* const state = states + (*match >> 32) * stride;
        const Rule& rule = rules[static_cast<uint32_t>(*match)];
        for (size_t i = 0; i < words; ++i) before[i] = state[i];
        if (settles || rule.compound != kNone) [[unlikely]] {
          fire(0, rule, [&sink, state](const Word* reached) { sink(state, reached); });
          continue;
        }
        plainRule_ = &rule;
        for (size_t i = 0; i < words; ++i) after[i] = state[i];
        if (hasMore) std::fill(after + words, after + space_.spanWords, 0);
        for (const Patch& patch : rule.patches) patch.apply(before);
        const bool succeeds = space_.programs.run(rule.effect, before);
        if (hasMore && succeeds) space_.programs.run(space_.updateLatches, before);
        sink(state, succeeds ? after : nullptr);
      }
    }
  }

  /// Gives `sink` each step of an action of `View::given`, with these arguments. They must lie in their ranges.
  void expandWith(const Word* state, uint32_t action, std::span<const Number> arguments, Effort& effort, Sink sink);

  /// Within a sink, whether a step term holds.
  bool holds(Entry condition) { return space_.programs.run(condition, first_); }
  /// Within a sink for a step, the index of the rule of its visible firing.
  uint32_t visibleRule() const { return (plainRule_ ? plainRule_ : frames_[0].rule) - space_.rules.data(); }
  uint32_t action() const { return space_.rules[visibleRule()].action; }
  /// Within a sink for a step, one of its arguments, which the space must show.
  Number argument(size_t index) const {
    return space_.programs.numbers.decode(
        space_.fieldOf(space_.system.actions[action()].arguments[index]).read(first_));
  }
  /// Within a sink, adds the firings of its step, or the start and those that settled it, to `path`.
  void record(Path& path) const;
  /// Adds to `path` the first step from `state` that is wanted, or with no state the first such start, if there is one.
  /// `isWanted` is called as a sink would be.
  bool follow(const Word* state, const Budget& budget, Path& path, absl::FunctionRef<bool(const Word*)> isWanted);
  /// Outside a sink, makes `state` the one that `holds` reads, and gives its frame.
  Word* load(const Word* state) {
    std::copy_n(state, space_.words, first_);
    return first_;
  }

  /// Whether some value of an input, or some start, has been left out.
  bool sampled = false;
  /// With none, every step is listed.
  const RuleFilter* filter = nullptr;
  /// If it is set, an input that has `count` values takes only the one at the index that this gives.
  std::function<uint64_t(uint64_t count)> pick;

 private:
  static constexpr size_t kMatchesAtOnce = 256;

  /// One firing: the visible one at depth 0, and those that settle it below.
  struct Frame {
    std::vector<Word> memory;
    const Rule* rule = nullptr;
    std::vector<const Rule*> shares;  // For a compound, each part's; null for a listener that has no move.
  };

  void fire(size_t depth, const Rule& rule, Sink sink);
  void chooseArguments(size_t depth, Sink sink);
  void pickShares(size_t depth, Sink sink);
  using Choice = absl::InlinedVector<const Domain*, 8>;
  void chooseValues(Word* memory, std::span<const Domain* const> domains, absl::FunctionRef<void()> then);
  void apply(size_t depth, std::span<const Rule* const> rules, Sink sink);
  void settle(size_t depth, Sink sink);
  Firing firingOf(const Frame& frame, const Rule& rule) const;

  const Space& space_;
  std::deque<Frame> frames_;
  Word* first_ = nullptr;
  Effort* effort_ = nullptr;
  std::vector<Word> source_;
  std::vector<Word> matches_;  // The index of a state, then of a rule that it enables.

  // The step that the sink has been given.
  const Rule* plainRule_ = nullptr;  // If it was fired the quick way.
  size_t depth_ = 0;                 // Of its last firing.
  bool starting_ = false;
  std::vector<Word> start_;
};

}  // namespace fsmcheck::search
