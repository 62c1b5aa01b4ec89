// One breadth-first sweep of a space, a level at a time, that can be paused and resumed.
//
// States are kept in the order found, in small blocks. A block remembers only which few blocks its states came from,
// and a trace is rebuilt by expanding those again. So a state costs its own words and a slot of the table, and no more.
#pragma once

#include <atomic>
#include <deque>
#include <optional>
#include <vector>

#include "search/reach/watches.hpp"
#include "space/expander.hpp"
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

  /// Adds the starts.
  Sweep(const Watches& watches, Effort& effort);

  /// Goes on with the next level until that is complete, one of `wanted` is hit or the effort is spent. If it throws,
  /// and `isIntact()` no longer holds, it cannot be resumed.
  void advance(Effort& effort, std::span<const uint32_t> wanted);

  /// Stands in place of a goal's index.
  uint32_t faults() const { return watches_.size(); }
  const std::optional<Hit>& hit(uint32_t watch) const { return hits_[watch]; }
  Path pathTo(uint32_t watch, const Budget& budget) const;

  uint64_t states() const { return seen_.size(); }
  /// How many differ in some other variable than these.
  uint64_t statesApartFrom(std::span<const uint32_t> variables, const Budget& budget) const;
  /// Every trace of this many steps has been seen, apart from sampling.
  uint64_t depth() const { return depth_; }
  /// If values have been sampled, the most steps within which none was; -1 for the starts.
  std::optional<int64_t> exactThrough() const { return exactThrough_; }
  bool isExhausted() const { return tasks_.empty(); }
  bool isIntact() const { return intact_; }

 private:
  struct Block {
    const Word* states;
    uint16_t count;
    uint16_t parentCount;
    uint32_t firstParent;
  };

  struct alignas(64) Worker {
    explicit Worker(const Space& space) : expander(space), batch(StateSet::kLargestBatch * space.words) {}
    Expander expander;
    std::vector<Word> batch;
    std::vector<Word> frame;  // For testing new states while the expander is busy.
    std::vector<Pages> storage;
    size_t used = 0;  // Words of the last of the storage.
    std::vector<Block> found;
  };

  void work(Worker& worker, Effort& effort, std::span<const uint32_t> wanted);
  /// Gives how many steps it looked at.
  template <size_t kWords>
  uint64_t expand(Worker& worker, Blocks task, Effort& effort);
  void keep(Worker& worker, size_t count, Blocks parents, const Budget& budget);
  void sight(uint32_t watch, bool inStep, const Word* state, Blocks parents);
  void finishLevel(int64_t exactIfSampled);

  const Watches& watches_;
  const Space& space_;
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
};

}  // namespace fsmcheck::search
