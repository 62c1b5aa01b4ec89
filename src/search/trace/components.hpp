// Depth-first search for a fair loop, by path-based strong components (Couvreur). It stores no arc but those that it
// has yet to follow, and stops as soon as the part of a component that it has seen holds such a loop.
//
// A component that offers a strong item and never takes it is searched again without the places that offer it.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "search/trace/places.hpp"

namespace fsmcheck::search {

/// A `Store` says what is known of a place: it is new, done with, or live at some index of the search's own stack.
inline constexpr uint32_t kNewPlace = kNone;
inline constexpr uint32_t kDonePlace = kNone - 1;

using PlaceMap = absl::flat_hash_map<std::pair<Word, uint32_t>, uint32_t>;

/// The store for searching one component again. All other places are done with.
class ComponentStore {
 public:
  ComponentStore(std::span<const Place> members, absl::FunctionRef<bool()> goesOn) : goesOn(goesOn) {
    for (const Place& place : members) indices_[{place.key, place.set}] = kNewPlace;
  }
  void prefetch(const Place& /*place*/) const {}
  static bool claim(const Place& /*place*/) { return false; }
  uint32_t find(const Place& place, std::span<const Place> /*live*/) const {
    const auto found = indices_.find({place.key, place.set});
    return found == indices_.end() ? kDonePlace : found->second;
  }
  void enter(const Place& place, uint32_t index) { indices_[{place.key, place.set}] = index; }
  void finish(const Place& place, uint32_t /*index*/) { indices_.erase({place.key, place.set}); }

  absl::FunctionRef<bool()> goesOn;

 private:
  PlaceMap indices_;
};

template <class Store>
class ComponentSearch {
 public:
  enum class End : uint8_t { Exhausted, Stopped, Found };

  /// With a seed other than 0 it follows arcs in a random order. It leaves no place that offers an `avoided` mark.
  ComponentSearch(Places::Lister& lister, Store& store, Word required, unsigned seed, Word avoided = 0)
      : lister_(lister), store_(store), required_(required), avoided_(avoided), seed_(seed), random_(seed) {}

  /// Searches all that the arcs lead to, and is not done with. `trail` is the way to them.
  End run(std::span<const PlaceArc> arcs, std::span<const Place> trail = {}) {
    trail_ = trail;
    pending_.assign(arcs.begin(), arcs.end());
    sift(0);
    while (!pending_.empty() || !frames_.empty()) {
      if (!frames_.empty() && frames_.back().firstArc == pending_.size()) {
        if (const End end = leave(); end != End::Exhausted) return end;
        continue;
      }
      const PlaceArc arc = pending_.back();
      pending_.pop_back();
      const uint32_t index = arc.target.mayRecur ? store_.find(arc.target, live_) : kNewPlace;
      if (index == kDonePlace) continue;
      if (index == kNewPlace ? enter(arc) : merge(index, arc.marks)) return End::Found;
      if (index == kNewPlace && !store_.goesOn()) return End::Stopped;
    }
    return End::Exhausted;
  }

  /// Once it has found one, the places that hold a witness.
  std::vector<Place> region() const {
    std::vector<Place> places(trail_.begin(), trail_.end());
    for (const Frame& frame : frames_) places.push_back(frame.place);
    if (!roots_.empty()) places.insert(places.end(), live_.begin() + roots_.back().index, live_.end());
    return places;
  }
  size_t depth() const { return frames_.size(); }
  const Place& latest() const { return frames_.back().place; }
  uint64_t bytes() const {
    return pending_.size() * sizeof(PlaceArc) + live_.size() * sizeof(Root) + depth() * sizeof(Frame);
  }

 private:
  struct Frame {
    Place place;
    uint32_t index;  // Among the live, if it may recur.
    uint32_t firstArc;
  };
  /// The first place of a component, as far as that is known.
  struct Root {
    uint32_t index;
    bool hasLoop;
    Word entry;  // The marks of the arc that led here.
    Word marks;
    Word offered;
  };

  /// Like `merge` and `sift`, it gives whether it has found a witness.
  bool enter(const PlaceArc& arc) {
    const size_t first = pending_.size();
    if (std::max(first, live_.size()) >= kDonePlace) throw Undecided("there are too many states to number");
    const auto index = static_cast<uint32_t>(live_.size());
    frames_.push_back({arc.target, index, static_cast<uint32_t>(first)});
    const auto [isWitness, offered] = lister_.list(arc.target, pending_);
    if ((offered & avoided_) != 0) pending_.resize(first);
    if (arc.target.mayRecur) {
      store_.enter(arc.target, index);
      live_.push_back(arc.target);
      roots_.push_back({index, false, arc.marks, 0, offered});
    }
    return isWitness || sift(first);
  }

  /// Follows at once those of the latest arcs that close loops, and keeps those that lead to something new.
  bool sift(size_t first) {
    const std::span<PlaceArc> arcs = std::span(pending_).subspan(first);
    for (const PlaceArc& arc : arcs) store_.prefetch(arc.target);
    size_t kept = 0;
    for (const PlaceArc& arc : arcs) {
      const uint32_t index = arc.target.mayRecur        ? store_.find(arc.target, live_)
                             : store_.claim(arc.target) ? kNewPlace
                                                        : kDonePlace;
      if (index == kNewPlace) arcs[kept++] = arc;
      if (index < kDonePlace && merge(index, arc.marks)) return true;
    }
    if (kept > 1) {
      const auto end = arcs.begin() + static_cast<ptrdiff_t>(kept);
      // The last is followed first.
      std::reverse(arcs.begin(), end);
      if (seed_ != 0) std::swap(arcs[random_() % kept], arcs[kept - 1]);
      const auto recurs = [](const PlaceArc& arc) { return arc.target.mayRecur; };
      const auto last = std::make_reverse_iterator(end);
      if (const auto best = std::find_if(last, arcs.rend(), recurs); best != arcs.rend()) std::iter_swap(best, last);
    }
    pending_.resize(first + kept);
    return false;
  }

  bool merge(uint32_t index, Word marks) {
    Word offered = 0;
    for (; roots_.back().index > index; roots_.pop_back()) {
      marks |= roots_.back().marks | roots_.back().entry;
      offered |= roots_.back().offered;
    }
    Root& root = roots_.back();
    root.hasLoop = true;
    root.marks |= marks;
    root.offered |= offered;
    return ((required_ | root.offered) & ~root.marks) == 0;
  }

  End leave() {
    const Frame& frame = frames_.back();
    if (frame.place.mayRecur && roots_.back().index == frame.index) {
      const Root& root = roots_.back();
      if (root.hasLoop && (required_ & ~root.marks) == 0) {
        if (const End end = searchAgain(root); end != End::Exhausted) return end;
      }
      constexpr uint32_t kAhead = 8;
      for (uint32_t index = root.index; index < live_.size(); ++index) {
        if (index + kAhead < live_.size()) store_.prefetch(live_[index + kAhead]);
        store_.finish(live_[index], index);
      }
      live_.resize(root.index);
      roots_.pop_back();
    }
    frames_.pop_back();
    return End::Exhausted;
  }

  End searchAgain(const Root& root) {
    const std::span<const Place> members = std::span(live_).subspan(root.index);
    const auto goesOn = [this] { return store_.goesOn(); };
    ComponentStore store(members, goesOn);
    std::vector<PlaceArc> entries;
    for (const Place& member : members) entries.push_back({member});
    ComponentSearch<ComponentStore> search(lister_, store, required_, seed_, avoided_ | (root.offered & ~root.marks));
    return static_cast<End>(search.run(entries));
  }

  Places::Lister& lister_;
  Store& store_;
  const Word required_;
  const Word avoided_;
  const unsigned seed_;
  std::minstd_rand random_;
  std::span<const Place> trail_;
  std::vector<Frame> frames_;
  std::vector<PlaceArc> pending_;
  std::vector<Place> live_;  // The places that may recur and whose component is not complete, in the order found.
  std::vector<Root> roots_;
};

}  // namespace fsmcheck::search
