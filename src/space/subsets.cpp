#include "space/subsets.hpp"

#include <absl/hash/hash.h>

namespace fsmcheck::search {

void NodeSet::close(absl::FunctionRef<void(uint32_t)> follow) {
  again_.clear();
  for (followed_ = 0; followed_ < nodes_.size() || !again_.empty();) {
    const bool isFirstTurn = followed_ < nodes_.size();
    const uint32_t index = isFirstTurn ? followed_++ : again_.back();
    if (!isFirstTurn) again_.pop_back();
    follow(index);
  }
  followed_ = 0;
}

uint32_t Subsets::closure(std::span<const uint32_t> nodes) {
  if (nodes.size() != 1) return nodes.empty() ? kEmpty : close(nodes);
  const uint32_t node = nodes[0];
  if (node >= setOfNode_.size()) setOfNode_.resize(2 * size_t{node} + 1, kEmpty);
  if (setOfNode_[node] == kEmpty) setOfNode_[node] = silent_ ? close(nodes) : append(nodes);
  return setOfNode_[node];
}

uint32_t Subsets::close(std::span<const uint32_t> nodes) {
  closing_.clear();
  for (const uint32_t node : nodes) closing_.add(node);
  if (silent_) closing_.close([&](uint32_t index) { silent_(closing_.nodes()[index], closing_); });
  sorted_ = closing_.nodes();
  if (!silent_ && sorted_.size() == 1) return closure(sorted_);
  std::sort(sorted_.begin(), sorted_.end());
  uint32_t& last = lastWithHash_[absl::Hash<std::vector<uint32_t>>()(sorted_)];
  for (uint32_t set = last; set != kEmpty; set = sets_[set].sameHash) {
    const std::span<const uint32_t> known = members(set);
    if (std::equal(known.begin(), known.end(), sorted_.begin(), sorted_.end())) return set;
  }
  const uint32_t set = append(sorted_);
  sets_[set].sameHash = std::exchange(last, set);
  return set;
}

uint32_t Subsets::append(std::span<const uint32_t> nodes) {
  Set& set = sets_.emplace_back(Set{members_.size(), static_cast<uint32_t>(nodes.size())});
  for (const uint32_t node : nodes) set.summary |= uint64_t{1} << (node % 64);
  members_.insert(members_.end(), nodes.begin(), nodes.end());
  return sets_.size() - 1;
}

bool Subsets::includes(uint32_t set, uint32_t subset) const {
  if (sets_[subset].size >= sets_[set].size) return subset == set;
  if ((sets_[subset].summary & ~sets_[set].summary) != 0) return false;
  const std::span<const uint32_t> all = members(set), some = members(subset);
  return std::includes(all.begin(), all.end(), some.begin(), some.end());
}

}  // namespace fsmcheck::search
