#include "search/reach/sweep.hpp"

#include <future>
#include <stdexcept>

namespace fsmcheck::search {
namespace {

constexpr size_t kBlockStates = 64;
/// A thread is worth starting for this many tasks.
constexpr size_t kTasksPerThread = 24;

}  // namespace

Sweep::Sweep(const Watches& watches, Effort& effort)
    : watches_(watches),
      space_(watches.space),
      seen_(space_.words, space_.bits, *effort.budget),
      hits_(watches.size() + 1),
      sighted_(hits_.size()) {
  Worker& worker = workers_.emplace_back(space_);
  size_t count = 0;
  worker.expander.starts(effort, [&](const Word* start) {
    if (!start) return;
    std::copy_n(start, space_.words, &worker.batch[count * space_.words]);
    if (++count == StateSet::kLargestBatch) keep(worker, std::exchange(count, 0), {}, *effort.budget);
  });
  keep(worker, count, {}, *effort.budget);
  finishLevel(-1);
}

void Sweep::advance(Effort& effort, std::span<const uint32_t> wanted) {
  const size_t worthwhile = effort.isUnlimited() ? tasks_.size() / kTasksPerThread : 1;
  const size_t threads = std::clamp<size_t>(worthwhile, 1, effort.budget->jobs());
  while (workers_.size() < threads) workers_.emplace_back(space_);
  {
    std::vector<std::future<void>> helpers;
    for (size_t i = 1; i < threads; ++i) {
      helpers.push_back(
          std::async(std::launch::async, [&, i, own = effort]() mutable { work(workers_[i], own, wanted); }));
    }
    work(workers_[0], effort, wanted);
    for (auto& helper : helpers) helper.get();
  }
  if (nextTask_ < tasks_.size()) return;
  finishLevel(static_cast<int64_t>(depth_++));
}

void Sweep::work(Worker& worker, Effort& effort, std::span<const uint32_t> wanted) {
  const auto isHit = [&](uint32_t watch) { return sighted_[watch].load(std::memory_order_relaxed); };
  const auto expandTask = space_.words == 1   ? &Sweep::expand<1>
                          : space_.words == 2 ? &Sweep::expand<2>
                                              : &Sweep::expand<0>;
  while (intact_ && std::none_of(wanted.begin(), wanted.end(), isHit)) {
    // Neighbouring tasks reach many of the same states, so in a long level a thread takes several at once.
    constexpr size_t kLongLevel = 256;
    const size_t claimed = effort.isUnlimited() && tasks_.size() > kLongLevel ? 16 : 1;
    const size_t first = nextTask_.fetch_add(claimed);
    if (first >= tasks_.size()) return;
    uint64_t steps = 0;
    try {
      for (size_t i = first; i < std::min(first + claimed, tasks_.size()); ++i) {
        steps += (this->*expandTask)(worker, tasks_[i], effort);
      }
    } catch (...) {
      intact_ = false;
      throw;
    }
    effort.spend(steps);
  }
}

template <size_t kWords>
uint64_t Sweep::expand(Worker& worker, Blocks task, Effort& effort) {
  const size_t words = kWords ? kWords : space_.words;
  const bool watchesSteps = !watches_.inSteps.empty();
  Word* const batch = worker.batch.data();
  size_t count = 0;
  uint64_t steps = 1;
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
      for (size_t i = 0; i < words; ++i) batch[count * words + i] = after[i];
      if (++count < StateSet::kLargestBatch) [[likely]]
        return;
      steps += count;
      keep(worker, std::exchange(count, 0), task, *effort.budget);
    };
    worker.expander.expandAll<kWords>(block.states, block.count, effort, take);
  }
  keep(worker, count, task, *effort.budget);
  return steps + count;
}

void Sweep::keep(Worker& worker, size_t count, Blocks parents, const Budget& budget) {
  const size_t words = space_.words;
  if (worker.storage.empty() || worker.used + count * words > worker.storage.back().size()) {
    const size_t size = worker.storage.empty() ? Pages::kHugeWords / 8 : Pages::kHugeWords;
    worker.storage.emplace_back(std::max(size, 4 * StateSet::kLargestBatch * words), budget);
    worker.used = 0;
    worker.frame.resize(space_.frameWords());
  }
  Word* const fresh = worker.storage.back().data() + worker.used;
  const size_t added = seen_.add(worker.batch.data(), count, fresh, budget);
  worker.used += added * words;

  const size_t blocks = (added + kBlockStates - 1) / kBlockStates;
  for (size_t i = 0; i < blocks; ++i) {
    const size_t first = added * i / blocks;
    worker.found.push_back({fresh + first * words, static_cast<uint16_t>(added * (i + 1) / blocks - first),
                            static_cast<uint16_t>(parents.count), parents.first});
  }
  Word* const frame = worker.frame.data();
  for (const Word *state = fresh, *end = fresh + added * words; state != end; state += words) {
    frame[0] = state[0];
    for (size_t i = 1; i < words; ++i) frame[i] = state[i];
    watches_.inStates.forEach(space_.programs, frame, [&](uint32_t watch) { sight(watch, false, state, parents); });
  }
}

void Sweep::sight(uint32_t watch, bool inStep, const Word* state, Blocks parents) {
  if (sighted_[watch].load(std::memory_order_relaxed) || sighted_[watch].exchange(true)) return;
  hits_[watch] = Hit{tasks_.empty() ? 0 : depth_ + 1, inStep, {state, state + space_.words}, parents};
}

void Sweep::finishLevel(int64_t exactIfSampled) {
  tasks_.clear();
  nextTask_ = 0;
  size_t states = kBlockStates;
  for (Worker& worker : workers_) {
    if (worker.expander.sampled && !exactThrough_) exactThrough_ = exactIfSampled;
    for (const Block& block : worker.found) {
      if (states >= kBlockStates / 4 * 3) {
        tasks_.push_back({static_cast<uint32_t>(blocks_.size()), 0});
        states = 0;
      }
      states += block.count;
      ++tasks_.back().count;
      blocks_.push_back(block);
    }
    worker.found.clear();
  }
}

uint64_t Sweep::statesApartFrom(std::span<const uint32_t> variables, const Budget& budget) const {
  StateSet distinct(space_.words, space_.bits, budget);
  std::deque<std::vector<Word>> kept;
  for (const Block& block : blocks_) {
    std::vector<Word> states(block.states, block.states + block.count * space_.words);
    for (size_t i = 0; i < states.size(); i += space_.words) {
      for (const uint32_t variable : variables) space_.variables[variable].write(&states[i], 0);
    }
    distinct.add(states.data(), block.count, kept.emplace_back(states.size()).data(), budget);
  }
  return distinct.size();
}

Path Sweep::pathTo(uint32_t watch, const Budget& budget) const {
  const Hit& found = *hits_[watch];
  Expander expander(space_);
  std::vector<Path> pieces;  // Last first.
  const auto tryFrom = [&](const Word* state, absl::FunctionRef<bool(const Word*)> isWanted) {
    Path piece;
    const bool leadsThere = expander.follow(state, budget, piece, isWanted);
    if (leadsThere) pieces.push_back(std::move(piece));
    return leadsThere;
  };

  const Word* target = found.state.data();
  if (found.inStep) {
    const auto condition = std::find_if(watches_.inSteps.begin(), watches_.inSteps.end(),
                                        [&](const auto& entry) { return entry.first == watch; });
    tryFrom(target,
            [&](const Word* after) { return watch == faults() ? !after : after && expander.holds(condition->second); });
  }
  const auto isTarget = [&](const Word* after) {
    return after && after[0] == target[0] && std::equal(after, after + space_.words, target);
  };
  const auto stepBack = [&](Blocks parents) -> Blocks {
    for (const Block& block : std::span(blocks_).subspan(parents.first, parents.count)) {
      for (size_t i = 0; i < block.count; ++i) {
        if (!tryFrom(block.states + i * space_.words, isTarget)) continue;
        target = block.states + i * space_.words;
        return {block.firstParent, block.parentCount};
      }
    }
    throw std::logic_error("a state that search found has no parent");
  };
  for (Blocks parents = found.parents; parents.count > 0;) parents = stepBack(parents);
  tryFrom(nullptr, isTarget);

  Path path = std::move(pieces.back());
  for (auto piece = pieces.rbegin() + 1; piece != pieces.rend(); ++piece) {
    std::move(piece->firings.begin(), piece->firings.end(), std::back_inserter(path.firings));
  }
  return path;
}

}  // namespace fsmcheck::search
