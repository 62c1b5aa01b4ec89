// One breadth-first sweep of a space, a level at a time, that can be paused and resumed.
//
// States are kept in the order found, in small blocks. A block remembers only which few blocks its states came from,
// and a trace is rebuilt by expanding those again. So a state, however wide, costs its key of one word
// and a slot of the table.
#pragma once

#include <atomic>
#include <deque>
#include <optional>
#include <vector>

#include "engine/engine.hpp"
#include "search/reach/watches.hpp"
#include "space/expander.hpp"
#include "space/reduce/symmetries.hpp"
#include "space/store/compressor.hpp"
#include "space/store/state_set.hpp"

namespace fsmcheck::search {

class Sweep {
 public:
  /// Consecutive blocks. None stands for the start.
  struct Blocks {
    uint32_t first = 0;
    uint32_t count = 0;
  };

  /// The first sighting of a watched goal, or of a fault.
  struct Hit {
    uint64_t length = 0;
    bool inStep = false;  // Whether it is a step from `state`, rather than `state` itself.
    std::vector<Word> state;
    Blocks parents;
  };

  /// Either may be null. With a filter, depths and lengths are not the least.
  struct Pruning {
    const Symmetries* symmetries;
    const RuleFilter* filter;
  };

  /// Adds the starts.
  Sweep(const Watches& watches, Effort& effort, Pruning pruning = {});

  /// Goes on with the next level until that is complete, one of `wanted` is hit, the effort is spent or the number of
  /// jobs changes. If it throws, and `isIntact()` no longer holds, it cannot be resumed.
  void advance(Effort& effort, std::span<const uint32_t> wanted, Headway* headway = nullptr);

  /// Stands in place of a goal's index.
  uint32_t faults() const { return watches_.size(); }
  const std::optional<Hit>& hit(uint32_t watch) const { return hits_[watch]; }
  Path pathTo(uint32_t watch, const Budget& budget) const;

  uint64_t states() const { return seen_.size(); }
  /// How many differ in some other variable than these.
  uint64_t statesApartFrom(std::span<const uint32_t> variables, const Budget& budget);
  /// Every trace of this many steps has been seen, apart from sampling.
  uint64_t depth() const { return depth_; }
  /// If values have been sampled, the most steps within which none was; -1 for the starts.
  std::optional<int64_t> exactThrough() const { return exactThrough_; }
  bool isExhausted() const { return tasks_.empty(); }
  bool isIntact() const { return intact_; }

 private:
  struct Block {
    const Word* keys;
    uint16_t count;
    uint16_t parentCount;
    uint32_t firstParent;
  };

  struct alignas(64) Worker {
    Worker(const Space& space, Compressor& compressor, const RuleFilter* filter);
    Expander expander;
    std::array<Word, StateSet::kLargestBatch> batch;  // Of keys.
    std::vector<Word> trees;                          // Of the block in hand.
    Compressor::Batch unkeyed;
    std::vector<Word> frame;  // For testing new states while the expander is busy.
    std::vector<Pages> storage;
    size_t used = 0;  // Words of the last of the storage.
    std::vector<Block> found;
  };

  void work(Worker& worker, Effort& effort, absl::FunctionRef<bool()> goesOn);
  /// Gives how many steps it looked at.
  template <size_t kWords>
  uint64_t expand(Worker& worker, Blocks task, Effort& effort);
  /// The states from a start to that of a hit, each a step from the last once that is normalised.
  std::vector<std::vector<Word>> statesTo(const Hit& found, const Budget& budget) const;
  /// Whether `state`, which may be null, is kept as `kept`.
  bool standsFor(const std::vector<Word>& kept, const Word* state) const;
  void keep(Worker& worker, size_t count, Blocks parents, const Budget& budget);
  void sight(uint32_t watch, bool inStep, const Word* state, Blocks parents);
  void finishLevel(int64_t exactIfSampled);

  const Watches& watches_;
  const Space& space_;
  const Pruning pruning_;
  Compressor compressor_;
  StateSet seen_;
  std::deque<Worker> workers_;
  std::vector<Block> blocks_;
  std::vector<Blocks> tasks_;  // The level being expanded.
  uint64_t depth_ = 0;
  std::optional<int64_t> exactThrough_;
  std::atomic<bool> intact_ = true;
  std::vector<std::optional<Hit>> hits_;
  std::vector<std::atomic<bool>> sighted_;
  alignas(64) std::atomic<size_t> nextTask_ = 0;
  std::atomic<uint64_t> expanded_ = 0;  // States.
};

}  // namespace fsmcheck::search
