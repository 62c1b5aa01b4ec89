// Finds where a product can go round for ever. A component that offers a strong item and never takes it is split again
// without the places that offer it, as in the usual emptiness check for Streett automata.
#include <algorithm>
#include <stdexcept>

#include <absl/container/flat_hash_set.h>

#include "search/trace/product.hpp"

namespace fsmcheck::search {
namespace {

using Arc = Product::Arc;
using Members = std::vector<uint32_t>;

/// What a loop that takes some arcs still lacks.
class Debts {
 public:
  explicit Debts(const Product& product)
      : product_(product),
        fairness_(product.automaton.goal().fairness),
        served_(fairness_.size()),
        offered_(fairness_.size()) {}

  void take(uint32_t place, const Arc& arc) {
    const Automaton::Set& delayed = product_.automaton[arc.delayed];
    if (!delayed_) delayed_ = delayed;
    std::erase_if(*delayed_,
                  [&](uint32_t promise) { return !std::binary_search(delayed.begin(), delayed.end(), promise); });
    if (fairness_.empty()) return;
    const uint32_t label = product_.labelOf(place, arc);
    if (!labels_.insert(label).second) return;
    for (size_t item = 0; item < fairness_.size(); ++item) {
      if (serves(item, label)) served_[item] = true;
      if (offers(item, label)) offered_[item] = true;
    }
  }

  /// Whether taking the arc would pay something off. A strong item counts as owed even before it has been offered.
  bool isHelpedBy(uint32_t place, const Arc& arc) const {
    if (!delayed_) return true;
    const Automaton::Set& delayed = product_.automaton[arc.delayed];
    if (!std::includes(delayed.begin(), delayed.end(), delayed_->begin(), delayed_->end())) return true;
    for (size_t item = 0; item < fairness_.size(); ++item) {
      if (!served_[item] && serves(item, product_.labelOf(place, arc))) return true;
    }
    return false;
  }

  /// Whether no loop within the arcs taken can do: it has none, or some promise or weak item is never seen to.
  bool isHopeless() const {
    for (size_t item = 0; item < fairness_.size(); ++item) {
      if (!fairness_[item].strong && !served_[item]) return true;
    }
    return !delayed_ || !delayed_->empty();
  }

  /// The strong items that were offered and not taken.
  std::vector<size_t> starved() const {
    std::vector<size_t> items;
    for (size_t item = 0; item < fairness_.size(); ++item) {
      if (offered_[item] && !served_[item]) items.push_back(item);
    }
    return items;
  }

  bool offers(size_t item, uint32_t label) const {
    return product_.graph.labelHas(label, Automaton::enabledAtom(item));
  }

 private:
  bool serves(size_t item, uint32_t label) const {
    return product_.graph.labelHas(label, Automaton::takenAtom(item)) ||
           (!fairness_[item].strong && !offers(item, label));
  }

  const Product& product_;
  const std::vector<FairnessCondition>& fairness_;
  std::optional<Automaton::Set> delayed_;  // By every arc so far.
  std::vector<bool> served_;
  std::vector<bool> offered_;
  absl::flat_hash_set<uint32_t> labels_;
};

/// Path-based strong components (Gabow), without recursion.
class Splitter {
 public:
  Splitter(const Product& product, Effort& effort)
      : product_(product), effort_(effort), order_(product.places.size(), kOutside) {}

  /// Sorts the components among `places` into those that are fair and those to split again.
  void split(const Members& places, std::vector<Members>& fair, std::vector<Members>& again) {
    for (const uint32_t place : places) order_[place] = kUnseen;
    for (const uint32_t root : places) {
      if (order_[root] == kUnseen) enter(root);
      while (!path_.empty()) {
        const uint32_t place = path_.back().first;
        const std::span<const Arc> arcs = product_.arcs(place);
        if (const uint32_t next = path_.back().second++; next < arcs.size()) {
          const uint32_t seen = order_[arcs[next].target];
          if (seen == kUnseen) enter(arcs[next].target);
          while (seen < kUnseen && seen < roots_.back()) roots_.pop_back();
          continue;
        }
        path_.pop_back();
        if (roots_.back() != order_[place]) continue;
        judge(roots_.back(), fair, again);
        for (size_t i = roots_.back(); i < stack_.size(); ++i) order_[stack_[i]] = kOutside;
        stack_.resize(roots_.back());
        roots_.pop_back();
      }
    }
  }

 private:
  static constexpr uint32_t kOutside = kNone;
  static constexpr uint32_t kUnseen = kNone - 1;

  void enter(uint32_t place) {
    effort_.spend(1);
    roots_.push_back(order_[place] = stack_.size());
    stack_.push_back(place);
    path_.emplace_back(place, 0);
  }

  /// The component is the stack from `first` on.
  void judge(uint32_t first, std::vector<Members>& fair, std::vector<Members>& again) const {
    const std::span<const uint32_t> component = std::span(stack_).subspan(first);
    std::optional<Debts> debts;
    for (const uint32_t place : component) {
      for (const Arc& arc : product_.arcs(place)) {
        if (order_[arc.target] < kUnseen) (debts ? *debts : debts.emplace(product_)).take(place, arc);
      }
    }
    if (!debts || debts->isHopeless()) return;
    const std::vector<size_t> starved = debts->starved();
    Members& kept = (starved.empty() ? fair : again).emplace_back(component.begin(), component.end());
    std::erase_if(kept, [&](uint32_t place) {
      const uint32_t label = product_.labelOf(place, product_.arcs(place).front());
      return std::any_of(starved.begin(), starved.end(), [&](size_t item) { return debts->offers(item, label); });
    });
  }

  const Product& product_;
  Effort& effort_;
  std::vector<uint32_t> order_;  // For a place on the stack, its index there.
  Members stack_;
  std::vector<uint32_t> roots_;
  std::vector<std::pair<uint32_t, uint32_t>> path_;  // Members, each with the next of its arcs to follow.
};

using Walk = std::vector<std::pair<uint32_t, const Arc*>>;

/// A shortest walk within `inside` whose last arc is wanted.
Walk walkTo(const Product& product, const absl::flat_hash_set<uint32_t>& inside, uint32_t from,
            absl::FunctionRef<bool(uint32_t, const Arc&)> isWanted) {
  absl::flat_hash_map<uint32_t, Walk::value_type> cameBy = {{from, {}}};
  Members queue = {from};
  for (size_t next = 0; next < queue.size(); ++next) {
    const uint32_t place = queue[next];
    for (const Arc& arc : product.arcs(place)) {
      if (!inside.contains(arc.target)) continue;
      if (isWanted(place, arc)) {
        Walk walk = {{place, &arc}};
        while (walk.back().first != from) walk.push_back(cameBy.at(walk.back().first));
        std::reverse(walk.begin(), walk.end());
        return walk;
      }
      if (cameBy.try_emplace(arc.target, place, &arc).second) queue.push_back(arc.target);
    }
  }
  throw std::logic_error("a fair component has no fair loop");
}

}  // namespace

std::vector<Members> fairComponents(const Product& product, Effort& effort) {
  std::vector<Members> fair;
  std::vector<Members> pending(1);
  for (uint32_t place = 0; place < product.places.size(); ++place) pending[0].push_back(place);
  Splitter splitter(product, effort);
  while (!pending.empty()) {
    const Members places = std::move(pending.back());
    pending.pop_back();
    splitter.split(places, fair, pending);
  }
  for (Members& component : fair) std::sort(component.begin(), component.end());
  std::sort(fair.begin(), fair.end());
  return fair;
}

Route lassoThrough(const Product& product, std::span<const uint32_t> component) {
  const absl::flat_hash_set<uint32_t> inside(component.begin(), component.end());
  const uint32_t entry = component.front();
  Route route = product.routeTo(entry);
  route.loop = route.edges.size();
  Debts debts(product);
  for (uint32_t at = entry;;) {
    const bool isPaid = !debts.isHopeless() && debts.starved().empty();
    if (isPaid && at == entry) return route;
    const auto isWanted = [&](uint32_t place, const Arc& arc) {
      return isPaid ? arc.target == entry : debts.isHelpedBy(place, arc);
    };
    for (const auto& [place, arc] : walkTo(product, inside, at, isWanted)) {
      debts.take(place, *arc);
      route.edges.push_back(arc->edge);
      at = arc->target;
    }
  }
}

}  // namespace fsmcheck::search
