#include "tools/equiv/divergence.hpp"

#include <algorithm>

#include <absl/container/flat_hash_set.h>

namespace fsmcheck::equiv {

Divergence::Known& Divergence::known(uint32_t node) {
  if (node >= known_.size()) known_.resize(2 * size_t{node} + 1);
  return known_[node];
}

/// Depth first. A node counts as diverging while it is on the stack, since a step back to it closes a loop.
bool Divergence::startsAt(uint32_t node) {
  std::vector<std::pair<uint32_t, std::vector<uint32_t>>> stack;
  for (uint32_t next = node; known(next) != Known::Diverges;) {
    if (known(next) == Known::Nothing) {
      stack.emplace_back(next, targets_(next));
      known(next) = Known::Diverges;
    }
    for (; !stack.empty() && stack.back().second.empty(); stack.pop_back()) known(stack.back().first) = Known::Ends;
    if (stack.empty()) return false;
    next = stack.back().second.back();
    stack.back().second.pop_back();
  }
  return true;
}

/// It turns back as soon as it can, and else goes to the node that was found first, which tends to make it short.
std::vector<uint32_t> Divergence::lassoFrom(uint32_t node) {
  std::vector<uint32_t> lasso = {node};
  for (absl::flat_hash_set<uint32_t> passed; passed.insert(lasso.back()).second;) {
    std::vector<uint32_t> targets = targets_(lasso.back());
    std::erase_if(targets, [&](uint32_t target) { return !startsAt(target); });
    lasso.push_back(*std::min_element(targets.begin(), targets.end(), [&](uint32_t a, uint32_t b) {
      return std::pair(!passed.contains(a), a) < std::pair(!passed.contains(b), b);
    }));
  }
  return lasso;
}

}  // namespace fsmcheck::equiv
