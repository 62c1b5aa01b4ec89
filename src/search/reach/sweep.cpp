#include "search/reach/sweep.hpp"

#include <future>
#include <stdexcept>

namespace fsmcheck::search {
namespace {

constexpr size_t kBlockStates = 64;
/// A thread is worth starting for this many tasks.
constexpr size_t kTasksPerThread = 24;

}  // namespace

Sweep::Worker::Worker(const Space& space, Compressor& compressor, const RuleFilter* filter)
    : expander(space), unkeyed(compressor), frame(std::max<size_t>(space.frameWords(), compressor.treeWords())) {
  expander.filter = filter;
}

Sweep::Sweep(const Watches& watches, Effort& effort, Pruning pruning)
    : watches_(watches),
      space_(watches.space),
      pruning_(pruning),
      compressor_(space_.words),
      seen_(space_.words == 1 ? space_.bits : 64, *effort.budget),
      hits_(watches.size() + 1),
      sighted_(hits_.size()) {
  Worker& worker = workers_.emplace_back(space_, compressor_, pruning_.filter);
  size_t count = 0;
  worker.expander.starts(effort, [&](const Word* start) {
    if (!start) return;
    Word* const tree = worker.frame.data();
    std::copy_n(start, space_.words, tree);
    if (pruning_.symmetries) pruning_.symmetries->normalise(tree);
    worker.batch[count] = compressor_.keyOf(tree, nullptr, tree, *effort.budget);
    if (++count == StateSet::kLargestBatch) keep(worker, std::exchange(count, 0), {}, *effort.budget);
  });
  keep(worker, count, {}, *effort.budget);
  finishLevel(-1);
}

void Sweep::advance(Effort& effort, std::span<const uint32_t> wanted, Headway* headway) {
  const size_t worthwhile =
      effort.isUnlimited() ? (tasks_.size() - std::min(tasks_.size(), nextTask_.load())) / kTasksPerThread : 1;
  const auto threadsNow = [&] { return worthwhile < 2 ? 1 : std::clamp<size_t>(effort.budget->jobs(), 1, worthwhile); };
  const size_t threads = threadsNow();
  const auto goesOn = [&] {
    if (headway) {
      const uint64_t expanded = expanded_;
      headway->waiting = (headway->states = states()) - expanded;
    }
    const auto isHit = [&](uint32_t watch) { return sighted_[watch].load(std::memory_order_relaxed); };
    return intact_ && std::none_of(wanted.begin(), wanted.end(), isHit) && threadsNow() == threads;
  };
  while (workers_.size() < threads) workers_.emplace_back(space_, compressor_, pruning_.filter);
  {
    std::vector<std::future<void>> helpers;
    for (size_t i = 1; i < threads; ++i) {
      helpers.push_back(
          std::async(std::launch::async, [&, i, own = effort]() mutable { work(workers_[i], own, goesOn); }));
    }
    work(workers_[0], effort, goesOn);
    for (auto& helper : helpers) helper.get();
  }
  if (nextTask_ < tasks_.size()) return;
  finishLevel(static_cast<int64_t>(depth_++));
}

void Sweep::work(Worker& worker, Effort& effort, absl::FunctionRef<bool()> goesOn) {
  const auto expandTask = space_.words == 1   ? &Sweep::expand<1>
                          : space_.words == 2 ? &Sweep::expand<2>
                                              : &Sweep::expand<0>;
  while (goesOn()) {
    // Neighbouring tasks reach many of the same states, so in a long level a thread takes several at once.
    constexpr size_t kLongLevel = 256;
    const size_t claimed = effort.isUnlimited() && tasks_.size() > kLongLevel ? 16 : 1;
    const size_t first = nextTask_.fetch_add(claimed);
    if (first >= tasks_.size()) return;
    uint64_t steps = 0;
    uint64_t expanded = 0;
    try {
      for (size_t i = first; i < std::min(first + claimed, tasks_.size()); ++i) {
        steps += (this->*expandTask)(worker, tasks_[i], effort);
        for (const Block& block : std::span(blocks_).subspan(tasks_[i].first, tasks_[i].count)) expanded += block.count;
      }
    } catch (...) {
      intact_ = false;
      throw;
    }
    expanded_ += expanded;
    effort.spend(steps);
  }
}

template <size_t kWords>
uint64_t Sweep::expand(Worker& worker, Blocks task, Effort& effort) {
  const size_t treeWords = kWords == 1 ? 1 : compressor_.treeWords();
  const bool isOwnKey = kWords == 1 && !pruning_.symmetries;
  const bool watchesSteps = !watches_.inSteps.empty();
  Word* const batch = worker.batch.data();
  size_t count = 0;
  uint64_t steps = 1;
  const auto flush = [&] {
    if (!isOwnKey) count += worker.unkeyed.flush(batch + count, *effort.budget);
    if (count + (isOwnKey ? 1 : Compressor::Batch::kMost) > StateSet::kLargestBatch)
      keep(worker, std::exchange(count, 0), task, *effort.budget);
  };
  for (const Block& block : std::span(blocks_).subspan(task.first, task.count)) {
    const Blocks parents{block.firstParent, block.parentCount};
    const auto take = [&](const Word* state, const Word* after) __attribute__((always_inline)) {
      if (!after) [[unlikely]]
        return sight(faults(), true, state, parents);
      if (watchesSteps) [[unlikely]] {
        for (const auto& [watch, condition] : watches_.inSteps) {
          if (!sighted_[watch] && worker.expander.holds(condition)) sight(watch, true, state, parents);
        }
      }
      ++steps;
      if (isOwnKey) {
        batch[count] = after[0];
        if (++count == StateSet::kLargestBatch) flush();
      } else if (!sameWords(after, state, kWords ? kWords : space_.words)) {
        Word* const copy = worker.unkeyed.add(after, state);
        if (pruning_.symmetries) pruning_.symmetries->normalise(copy);
        if (worker.unkeyed.isFull()) flush();
      }
    };
    if constexpr (kWords != 1) {
      worker.trees.resize(std::max(worker.trees.size(), block.count * treeWords));
      for (size_t i = 0; i < block.count; ++i) compressor_.unpack(block.keys[i], &worker.trees[i * treeWords]);
    }
    worker.expander.expandAll<kWords>(kWords == 1 ? block.keys : worker.trees.data(), block.count, treeWords, effort,
                                      take);
    flush();
  }
  keep(worker, count, task, *effort.budget);
  return steps * space_.stepCost();
}

void Sweep::keep(Worker& worker, size_t count, Blocks parents, const Budget& budget) {
  if (worker.storage.empty() || worker.used + count > worker.storage.back().size()) {
    worker.storage.emplace_back(worker.storage.empty() ? Pages::kHugeWords / 8 : Pages::kHugeWords, budget);
    worker.used = 0;
  }
  Word* const fresh = worker.storage.back().data() + worker.used;
  const size_t added = seen_.add(worker.batch.data(), count, fresh, budget);
  worker.used += added;

  const size_t blocks = (added + kBlockStates - 1) / kBlockStates;
  for (size_t i = 0; i < blocks; ++i) {
    const size_t first = added * i / blocks;
    worker.found.push_back({fresh + first, static_cast<uint16_t>(added * (i + 1) / blocks - first),
                            static_cast<uint16_t>(parents.count), parents.first});
  }
  Word* const frame = worker.frame.data();
  for (const Word key : std::span(fresh, watches_.size() > 0 ? added : 0)) {
    compressor_.unpack(key, frame);
    watches_.inStates.forEach(space_.programs, frame, [&](uint32_t watch) { sight(watch, false, frame, parents); });
  }
}

void Sweep::sight(uint32_t watch, bool inStep, const Word* state, Blocks parents) {
  if (sighted_[watch].load(std::memory_order_relaxed) || sighted_[watch].exchange(true)) return;
  hits_[watch] = Hit{tasks_.empty() ? 0 : depth_ + 1, inStep, {state, state + space_.words}, parents};
}

void Sweep::finishLevel(int64_t exactIfSampled) {
  tasks_.clear();
  nextTask_ = 0;
  size_t inTask = kBlockStates;
  for (Worker& worker : workers_) {
    if (worker.expander.sampled && !exactThrough_) exactThrough_ = exactIfSampled;
    for (const Block& block : worker.found) {
      if (inTask >= kBlockStates / 4 * 3) {
        tasks_.push_back({static_cast<uint32_t>(blocks_.size()), 0});
        inTask = 0;
      }
      inTask += block.count;
      ++tasks_.back().count;
      blocks_.push_back(block);
    }
    worker.found.clear();
  }
}

uint64_t Sweep::statesApartFrom(std::span<const uint32_t> variables, const Budget& budget) {
  StateSet distinct(64, budget);
  std::vector<Word> tree(compressor_.treeWords());
  std::array<Word, kBlockStates> keys;
  for (const Block& block : blocks_) {
    for (size_t i = 0; i < block.count; ++i) {
      compressor_.unpack(block.keys[i], tree.data());
      for (const uint32_t variable : variables) space_.variables[variable].write(tree.data(), 0);
      keys[i] = compressor_.keyOf(tree.data(), nullptr, tree.data(), budget);
    }
    distinct.add(keys.data(), block.count, workers_[0].batch.data(), budget);
  }
  return distinct.size();
}

std::vector<std::vector<Word>> Sweep::statesTo(const Hit& found, const Budget& budget) const {
  Expander expander(space_);
  Effort effort{.budget = &budget, .doubles = false};
  std::vector<std::vector<Word>> states = {found.state};
  std::vector<Word> tree(compressor_.treeWords());
  const auto stepBack = [&](Blocks parents) -> Blocks {
    for (const Block& block : std::span(blocks_).subspan(parents.first, parents.count)) {
      for (const Word key : std::span(block.keys, block.count)) {
        compressor_.unpack(key, tree.data());
        bool leadsThere = false;
        expander.expand(tree.data(), effort, [&](const Word* after) { leadsThere |= standsFor(states.back(), after); });
        if (!leadsThere) continue;
        states.emplace_back(tree.begin(), tree.begin() + space_.words);
        return {block.firstParent, block.parentCount};
      }
    }
    throw std::logic_error("a state that search found has no parent");
  };
  for (Blocks parents = found.parents; parents.count > 0;) parents = stepBack(parents);
  std::reverse(states.begin(), states.end());
  return states;
}

bool Sweep::standsFor(const std::vector<Word>& kept, const Word* state) const {
  if (!state || !pruning_.symmetries) return state && sameWords(state, kept.data(), space_.words);
  std::vector<Word> normal(state, state + space_.words);
  pruning_.symmetries->normalise(normal.data());
  return normal == kept;
}

// Under symmetry each kept state is a permutation of the run's, so every swap that led to it is undone.
Path Sweep::pathTo(uint32_t watch, const Budget& budget) const {
  const Hit& found = *hits_[watch];
  Expander expander(space_);
  Path path;
  std::vector<Word> last;  // Of the run.
  const auto take = [&](absl::FunctionRef<bool(const Word*)> isWanted) {
    if (!expander.follow(last.empty() ? nullptr : last.data(), budget, path, isWanted))
      throw Undecided("search cannot retrace its steps through symmetric states");
  };
  std::vector<uint32_t> swaps;
  const Word* previous = nullptr;
  for (const std::vector<Word>& kept : statesTo(found, budget)) {
    std::vector<Word> next = kept;
    if (pruning_.symmetries) {
      Path unused;
      expander.follow(std::exchange(previous, kept.data()), budget, unused, [&](const Word* after) {
        if (!standsFor(kept, after)) return false;
        std::copy_n(after, space_.words, next.begin());
        pruning_.symmetries->normalise(next.data(), &swaps);
        return true;
      });
      pruning_.symmetries->undo(next.data(), swaps);
    }
    take([&](const Word* after) { return after && sameWords(after, next.data(), space_.words); });
    last = std::move(next);
  }
  if (found.inStep) {
    const auto condition = std::find_if(watches_.inSteps.begin(), watches_.inSteps.end(),
                                        [&](const auto& entry) { return entry.first == watch; });
    take([&](const Word* after) { return watch == faults() ? !after : after && expander.holds(condition->second); });
  }
  return path;
}

}  // namespace fsmcheck::search
