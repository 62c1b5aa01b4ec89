#include "solver/sparse_row.hpp"

#include <algorithm>

namespace fsmcheck {

SparseRow addMultiple(const SparseRow& a, const Number& factor, const SparseRow& b) {
  SparseRow sum;
  sum.reserve(a.size() + b.size());
  auto rest = a.begin();
  for (const auto& [unknown, coefficient] : b) {
    while (rest != a.end() && rest->first < unknown) sum.push_back(*rest++);
    Number total = factor * coefficient;
    if (rest != a.end() && rest->first == unknown) total = total + rest++->second;
    if (total != 0) sum.emplace_back(unknown, std::move(total));
  }
  sum.insert(sum.end(), rest, a.end());
  return sum;
}

const Number* coefficientOf(const SparseRow& row, uint32_t unknown) {
  const auto found = std::partition_point(row.begin(), row.end(), [&](const auto& e) { return e.first < unknown; });
  return found != row.end() && found->first == unknown ? &found->second : nullptr;
}

Number primitiveFactor(const SparseRow& row) {
  // Euclid's algorithm works on fractions too.
  Number divisor;
  for (const auto& entry : row) {
    for (Number other = entry.second < 0 ? -entry.second : entry.second; other != 0;) {
      divisor = std::exchange(other, divisor - other * (divisor / other).floor());
    }
  }
  return row.empty() ? 1 : Number(1) / divisor;
}

}  // namespace fsmcheck
