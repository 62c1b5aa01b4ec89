#include "tools/diff/pairing.hpp"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <tuple>

namespace fsmcheck::diffs {

std::vector<std::pair<size_t, size_t>> pairByLikeness(std::vector<Features> gone, std::vector<Features> come) {
  constexpr size_t kMostPairs = 1 << 18;
  if (gone.size() * come.size() > kMostPairs) return {};
  for (Features& each : gone) std::sort(each.begin(), each.end());
  for (Features& each : come) std::sort(each.begin(), each.end());

  std::vector<std::tuple<double, size_t, size_t>> candidates;  // The share of features that differ, and the two.
  std::vector<std::string_view> shared;
  for (size_t i = 0; i < gone.size(); ++i) {
    for (size_t k = 0; k < come.size(); ++k) {
      shared.clear();
      std::set_intersection(gone[i].begin(), gone[i].end(), come[k].begin(), come[k].end(), std::back_inserter(shared));
      const size_t all = gone[i].size() + come[k].size();
      if (shared.empty() || 4 * shared.size() < all) continue;
      candidates.emplace_back(1 - 2 * static_cast<double>(shared.size()) / static_cast<double>(all), i, k);
    }
  }
  std::sort(candidates.begin(), candidates.end());
  std::vector<bool> hasGone(gone.size(), true), hasCome(come.size(), true);
  std::vector<std::pair<size_t, size_t>> pairs;
  for (const auto& [distance, i, k] : candidates) {
    if (!hasGone[i] || !hasCome[k]) continue;
    hasGone[i] = hasCome[k] = false;
    pairs.emplace_back(i, k);
  }
  return pairs;
}

}  // namespace fsmcheck::diffs
