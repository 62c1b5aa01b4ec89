#include "bdd/saturation.hpp"

#include <absl/container/flat_hash_map.h>

namespace fsmcheck::bdds {
namespace {

class Saturation {
 public:
  explicit Saturation(std::span<const Group> groups) : groups_(groups) {}

  /// Closes the set under the groups from `first` on.
  bdd close(const bdd& set, size_t first) {
    if (first == groups_.size() || isEmpty(set) || set.id() == bddtrue.id()) return set;
    if (const auto known = closures_.find({set.id(), first}); known != closures_.end()) return known->second.second;
    bdd closed;
    if (const int variable = bdd_var(set); variable < groups_[first].top) {
      const bdd low = close(bdd_low(set), first);
      closed = bdd_ite(bdd_ithvar(variable), close(bdd_high(set), first), low);
    } else {
      closed = closeAtTop(set, first);
    }
    // What is remembered cannot be collected, so it is kept in proportion to BuDDy's table.
    if (std::ssize(closures_) > bdd_getallocnum() / 2) closures_.clear();
    closures_.try_emplace({set.id(), first}, set, closed);
    closures_.try_emplace({closed.id(), first}, closed, closed);
    return closed;
  }

 private:
  bdd closeAtTop(bdd set, size_t first) {
    size_t lower = first;
    while (lower < groups_.size() && groups_[lower].top == groups_[first].top) ++lower;
    set = close(set, lower);
    for (size_t group = first, idle = 0; idle < lower - first; group = group + 1 == lower ? first : group + 1) {
      // A union of closed sets is closed.
      const bdd more = set | close(groups_[group].after(set), lower);
      idle = more.id() == set.id() ? idle + 1 : 0;
      set = more;
    }
    return set;
  }

  std::span<const Group> groups_;
  absl::flat_hash_map<std::pair<int, size_t>, std::pair<bdd, bdd>> closures_;  // Each holds on to its key's diagram.
};

}  // namespace

bdd saturate(const bdd& start, std::span<const Group> groups) { return Saturation(groups).close(start, 0); }

}  // namespace fsmcheck::bdds
