#include "prove/distances.hpp"

#include <algorithm>
#include <optional>

#include "base/distances.hpp"
#include "base/tuning.hpp"

namespace fsmcheck {
namespace {

/// Adds the members of the set of which one must hold if `condition` does. False if it can tell no such thing.
bool collectNeeded(Term condition, const std::vector<uint32_t>& oneHot, int depth, std::vector<uint32_t>& found) {
  if (condition.isFalse()) return true;
  if (condition.is(Role::State)) {
    const bool member = std::binary_search(oneHot.begin(), oneHot.end(), condition.index());
    if (member) found.push_back(condition.index());
    return member;
  }
  if (depth == 0 || (condition.op() != Op::And && condition.op() != Op::Or)) return false;
  const auto collect = [&](Term operand) { return collectNeeded(operand, oneHot, depth - 1, found); };
  const auto operands = condition.operands();
  if (condition.op() == Op::Or) {
    const size_t before = found.size();
    if (std::all_of(operands.begin(), operands.end(), collect)) return true;
    found.resize(before);
    return false;
  }
  // Of several conjuncts that would do, the one that leaves the fewest.
  std::optional<std::vector<uint32_t>> fewest;
  for (const Term operand : operands) {
    std::vector<uint32_t> some;
    if (!collectNeeded(operand, oneHot, depth - 1, some)) continue;
    if (!fewest || some.size() < fewest->size()) fewest = std::move(some);
    if (fewest->size() <= 1) break;
  }
  if (fewest) found.insert(found.end(), fewest->begin(), fewest->end());
  return fewest.has_value();
}

std::vector<uint32_t> needed(Term condition, const std::vector<uint32_t>& oneHot) {
  std::vector<uint32_t> found;
  return collectNeeded(condition, oneHot, tuning::kDeepestSourceTest, found) ? found : oneHot;
}

}  // namespace

Distances::Distances(const Relation& relation, const Budget& budget) : distances_(relation.registers.size()) {
  Pulse pulse(budget);
  for (const std::vector<uint32_t>& oneHot : relation.oneHots) {
    if (oneHot.size() >= tuning::kLeastPrunedStates) measure(relation, oneHot, pulse);
  }
}

void Distances::measure(const Relation& relation, const std::vector<uint32_t>& oneHot, Pulse& pulse) {
  const auto placeOf = [&](uint32_t index) -> uint32_t {
    return std::lower_bound(oneHot.begin(), oneHot.end(), index) - oneHot.begin();
  };
  std::vector<uint32_t> seeds;
  for (const Term ending : {relation.target, relation.finalStep, relation.breaks}) {
    for (const uint32_t index : needed(ending, oneHot)) seeds.push_back(placeOf(index));
  }
  const auto found = distancesFrom(seeds, oneHot.size(), [&](uint32_t place, const auto& visit) {
    for (const uint32_t index : needed(relation.registers[oneHot[place]].next, oneHot)) {
      pulse.beat();
      visit(placeOf(index));
    }
  });
  for (size_t place = 0; place < oneHot.size(); ++place) {
    distances_[oneHot[place]] = found[place] == kUnreachable ? kNever : found[place];
    if (found[place] != kUnreachable) farthest_ = std::max<uint64_t>(farthest_, found[place]);
  }
  uint64_t nearest = kNever;
  for (const uint32_t index : oneHot) {
    if (!relation.registers[index].initial.isFalse()) nearest = std::min(nearest, distances_[index]);
  }
  fromStart_ = std::max(fromStart_, nearest);
}

std::vector<uint32_t> Distances::beyond(uint64_t steps) const {
  std::vector<uint32_t> found;
  for (uint32_t i = 0; i < distances_.size(); ++i) {
    if (distances_[i] > steps || distances_[i] == kNever) found.push_back(i);
  }
  return found;
}

}  // namespace fsmcheck
