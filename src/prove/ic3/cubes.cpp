#include "prove/ic3/cubes.hpp"

#include <algorithm>

#include "base/tuning.hpp"

namespace fsmcheck {

Vocabulary::Vocabulary(const Relation& relation) : relation_(relation) {
  // Naming the values that a variable does not have lets one lemma speak of several that it may.
  std::vector<size_t> values(relation.registers.size());
  for (const std::vector<uint32_t>& oneHot : relation.oneHots) {
    for (const uint32_t index : oneHot) values[index] = oneHot.size();
  }
  for (const Register& slot : relation.registers) {
    if (slot.leaf.sort() != Sort::Bool) {
      numbers_.push_back(slot.leaf);
      continue;
    }
    const size_t count = values[slot.leaf.index()];
    Atom& atom = atoms_.emplace_back(Atom{slot.leaf});
    if (count == 0 || count > tuning::kMostNegatedValues) atom.holds = intern(slot.leaf);
    if (count <= tuning::kMostNegatedValues) atom.fails = intern(!slot.leaf);
  }
  // A lemma about `x <= y` stands for one about each pair of values.
  for (const Term term : relation.comparisons()) {
    if (term[0].op() == Op::Leaf && term[1].isConstant() && term[0].sort() == Sort::Int) continue;
    const Atom& atom = atoms_.emplace_back(Atom{term, intern(term), intern(!term)});
    literals_[*atom.holds].activity = literals_[*atom.fails].activity = reward_;
  }
}

uint32_t Vocabulary::intern(Term condition) {
  const auto [entry, isNew] = indices_.try_emplace(condition, literals_.size());
  if (isNew) {
    const Term next = relation_.after(condition, next_);
    const Term atStart = relation_.replaceRegisters(condition, &Register::initial, atStart_);
    literals_.push_back({condition, !condition, next, !next, atStart});
  }
  return entry->second;
}

std::optional<uint32_t> Vocabulary::literalOf(const Bound& bound) {
  const Term limit = relation_.terms->real(bound.limit);
  const Term condition = bound.sign > 0 ? lessEqual(bound.number, limit) : lessEqual(limit, bound.number);
  if (condition.isTrue()) return {};
  const uint32_t index = intern(condition);
  literals_[index].bound = bound;
  return index;
}

Cube Vocabulary::stateIn(Solver& solver) {
  Cube cube;
  for (const Atom& atom : atoms_) {
    if (const auto literal = solver.holds(atom.condition) ? atom.holds : atom.fails) cube.push_back(*literal);
  }
  for (const Term number : numbers_) {
    for (const int sign : {1, -1}) {
      if (const auto literal = literalOf({number, sign, solver.value(number)})) cube.push_back(*literal);
    }
  }
  std::sort(cube.begin(), cube.end());
  cube.erase(std::unique(cube.begin(), cube.end()), cube.end());
  return cube;
}

std::vector<uint32_t> Vocabulary::byActivity(Cube cube) const {
  std::sort(cube.begin(), cube.end(), [&](uint32_t a, uint32_t b) {
    return std::pair(literals_[b].activity, a) < std::pair(literals_[a].activity, b);
  });
  return cube;
}

void Vocabulary::reward(const Cube& cube) {
  constexpr double kHuge = 1e100;
  for (const uint32_t index : cube) literals_[index].activity += reward_;
  if ((reward_ *= 1.01) < kHuge) return;
  reward_ /= kHuge;
  for (Literal& literal : literals_) literal.activity /= kHuge;
}

}  // namespace fsmcheck
