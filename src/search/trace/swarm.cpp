#include "search/trace/swarm.hpp"

#include <future>
#include <thread>

#include "base/tuning.hpp"
#include "search/trace/components.hpp"
#include "space/store/state_map.hpp"

namespace fsmcheck::search {
namespace {

struct Swarm {
  Places& places;
  const bool shuffles;
  const uint64_t deepest;
  const Budget& budget;
  Headway& headway;

  /// The low half of a state's word has a bit for each set with which it is done. The high half is where one thread has
  /// one of its places on its stack, plus one.
  StateMap map{budget};
  std::vector<PlaceArc> starts;
  std::atomic<unsigned> running = 0;  // Threads that are using a job.
  std::atomic<bool> isFirstDone = false;
  std::atomic<bool> isOver = false;  // Some thread has a witness, or has given up.
  std::atomic<bool> hasSampled = false;
  std::mutex finding;
  std::vector<Place> region;
};

/// One thread, which is also its search's store.
class Member {
 public:
  Member(Swarm& swarm, unsigned number)
      : swarm_(swarm),
        number_(number),
        visitor_(swarm.map),
        lister_(swarm.places, swarm.budget),
        search_(lister_, *this, swarm.places.required(), number > 0 || swarm.shuffles ? number + 1 : 0) {
    ++swarm_.running;
  }
  Member(const Member&) = delete;
  Member& operator=(const Member&) = delete;
  ~Member() { --swarm_.running; }

  /// The first goes from the starts, and calls `onGrowth` now and then.
  void lead(absl::FunctionRef<void()> onGrowth) {
    onGrowth_.emplace(onGrowth);
    lister_.starts(swarm_.starts);
    conclude(search_.run(swarm_.starts));
  }

  /// The others walk at random through what is known, and search whatever they meet that is not.
  void help() {
    std::minstd_rand random(number_);
    std::vector<Place> trail;
    for (std::vector<PlaceArc> arcs; !swarm_.isFirstDone && goesOn();) {
      if (arcs.empty() || trail.size() == tuning::kLongestTrail) {
        if (!trail.empty()) rest();
        trail.clear();
        arcs = swarm_.starts;
      }
      trail.push_back(arcs[random() % arcs.size()].target);
      arcs.clear();
      lister_.list(trail.back(), arcs);
      conclude(search_.run(arcs, trail));
    }
  }

  void prefetch(const Place& place) const { visitor_.prefetch(place.key); }

  bool claim(const Place& place) {
    const std::atomic_ref<Word> word = wordOf(place);
    const Word bit = bitOf(place);
    return (word.load(std::memory_order_relaxed) & bit) == 0 &&
           (word.fetch_or(bit, std::memory_order_relaxed) & bit) == 0;
  }

  uint32_t find(const Place& place, std::span<const Place> live) {
    const Word word = wordOf(place).load(std::memory_order_relaxed);
    if ((word & bitOf(place)) != 0) return kDonePlace;
    if (const auto index = static_cast<uint32_t>(word >> 32) - 1; index < live.size() && live[index] == place)
      return index;
    if (crowded_.empty()) return kNewPlace;
    const auto found = crowded_.find({place.key, place.set});
    return found == crowded_.end() ? kNewPlace : found->second;
  }

  void enter(const Place& place, uint32_t index) {
    const std::atomic_ref<Word> word = wordOf(place);
    for (Word seen = word.load(std::memory_order_relaxed); seen >> 32 == 0;) {
      if (word.compare_exchange_weak(seen, seen | Word{index + 1} << 32, std::memory_order_relaxed)) return;
    }
    crowded_[{place.key, place.set}] = index;
  }

  void finish(const Place& place, uint32_t /*index*/) {
    const Word kept = !crowded_.empty() && crowded_.erase({place.key, place.set}) > 0 ? ~Word{0} : UINT32_MAX;
    const std::atomic_ref<Word> word = wordOf(place);
    for (Word seen = word.load(std::memory_order_relaxed);
         !word.compare_exchange_weak(seen, (seen & kept) | bitOf(place), std::memory_order_relaxed);) {
    }
  }

  bool goesOn() { return ++places_ % tuning::kPlacesPerLook != 0 ? !isOver_ : lookUp(); }

 private:
  static Word bitOf(const Place& place) { return Word{1} << place.set % Place::kSetsPerKey; }
  std::atomic_ref<Word> wordOf(const Place& place) { return visitor_.at(place.key, swarm_.budget); }

  void conclude(ComponentSearch<Member>::End end) {
    if (lister_.hasSampled()) swarm_.hasSampled = true;
    if (end == ComponentSearch<Member>::End::Exhausted) return;
    swarm_.isOver = isOver_ = true;
    const std::lock_guard lock(swarm_.finding);
    if (end == ComponentSearch<Member>::End::Found && swarm_.region.empty()) swarm_.region = search_.region();
  }

  /// Attends to the budget and to the other threads.
  bool lookUp() {
    visitor_.away(swarm_.budget, [&] { swarm_.budget.check(); });
    if (places_ % (tuning::kPlacesPerLook * 64) == 0) swarm_.budget.require(search_.bytes());
    swarm_.headway.states = swarm_.map.size();
    if (onGrowth_) (*onGrowth_)();
    const bool isFutile = lister_.hasSampled() && swarm_.map.size() > tuning::kMostSampledStates;
    if (isFutile || search_.depth() > swarm_.deepest) swarm_.isOver = true;
    // Following the first thread through one large component only costs memory.
    const auto isFollowing = [&] {
      return number_ > 0 && !swarm_.isFirstDone && crowded_.size() > tuning::kMostCrowdedPlaces &&
             find(search_.latest(), {}) != kDonePlace;
    };
    while (!swarm_.isOver && (isFollowing() || (number_ > 0 && swarm_.running > swarm_.budget.jobs()))) rest();
    isOver_ = swarm_.isOver;
    return !isOver_;
  }

  void rest() {
    visitor_.away(swarm_.budget, [&] {
      --swarm_.running;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      ++swarm_.running;
      swarm_.budget.check();
    });
  }

  Swarm& swarm_;
  const unsigned number_;
  StateMap::Visitor visitor_;
  Places::Lister lister_;
  ComponentSearch<Member> search_;
  PlaceMap crowded_;  // The live places whose state's word was in use.
  std::optional<absl::FunctionRef<void()>> onGrowth_;
  uint64_t places_ = 0;
  bool isOver_ = false;
};

}  // namespace

SwarmResult searchInSwarm(Places& places, bool shuffles, uint64_t deepest, const Budget& budget, Headway& headway) {
  Swarm swarm{places, shuffles, deepest, budget, headway};
  const auto orGiveUp = [&](absl::FunctionRef<void()> work) {
    try {
      work();
    } catch (...) {
      swarm.isOver = true;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  const auto addHelper = [&] {
    if (helpers.size() + 1 >= budget.jobs()) return;
    helpers.push_back(std::async(
        std::launch::async, [&, number = helpers.size() + 1] { orGiveUp([&] { Member(swarm, number).help(); }); }));
  };
  orGiveUp([&] { Member(swarm, 0).lead(addHelper); });
  swarm.isFirstDone = true;
  for (auto& helper : helpers) helper.get();
  return {std::move(swarm.region), !swarm.isOver && !swarm.hasSampled, swarm.map.size()};
}

}  // namespace fsmcheck::search
