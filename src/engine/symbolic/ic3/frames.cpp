#include "engine/symbolic/ic3/frames.hpp"

#include <algorithm>

namespace fsmcheck {
namespace {

bool liesWithin(const Cube& inner, const Cube& outer) {
  return outer.size() <= inner.size() && std::includes(inner.begin(), inner.end(), outer.begin(), outer.end());
}

}  // namespace

Frames::Frames(const Relation& relation, std::span<const Lemma> lemmas, SolverKind kind, const Budget& budget)
    : vocabulary(relation), relation_(relation), lemmas_(lemmas), kind_(kind), budget_(budget), blocked_(1) {
  switches_.push_back(relation.terms->leaf(Role::Latch, 0));
  rebuild();
}

void Frames::rebuild() {
  solver_.reset();
  solver_ = kind_ == SolverKind::Sat ? makeLightSolver(kind_, budget_) : makeSolver(kind_, budget_);
  questions_ = 0;
  solver_->add(relation_.wellFormed);
  for (const Lemma& lemma : lemmas_) solver_->add(lemma.holds);
  solver_->add(relation_.starts);
  for (const Register& slot : relation_.registers) solver_->add(implies(switches_[0], equal(slot.leaf, slot.initial)));
  for (size_t level = 1; level <= top(); ++level) {
    solver_->add(implies(switches_[level - 1], switches_[level]));
    for (const Cube& cube : blocked_[level]) assertBlocked(cube, level);
  }
}

void Frames::addLevel() {
  blocked_.emplace_back();
  switches_.push_back(relation_.terms->leaf(Role::Latch, top()));
  solver_->add(implies(switches_[top() - 1], switches_[top()]));
}

Term Frames::outside(const Cube& cube) const {
  std::vector<Term> clause;
  for (const uint32_t literal : cube) clause.push_back(vocabulary[literal].notNow);
  return relation_.terms->any(clause);
}

void Frames::assertBlocked(const Cube& cube, size_t level) { solver_->add(implies(switches_[level], outside(cube))); }

void Frames::block(const Cube& cube, size_t level) {
  for (size_t below = 1; below <= level; ++below) {
    std::erase_if(blocked_[below], [&](const Cube& other) { return liesWithin(other, cube); });
  }
  blocked_[level].push_back(cube);
  assertBlocked(cube, level);
}

bool Frames::isBlocked(const Cube& cube, size_t level) const {
  return std::any_of(blocked_.begin() + level, blocked_.end(), [&](const std::vector<Cube>& cubes) {
    return std::any_of(cubes.begin(), cubes.end(), [&](const Cube& other) { return liesWithin(cube, other); });
  });
}

bool Frames::meetsStart(const Cube& cube) {
  const auto atStart = [&](uint32_t literal) { return vocabulary[literal].atStart; };
  if (std::any_of(cube.begin(), cube.end(), [&](uint32_t literal) { return atStart(literal).isFalse(); })) return false;
  return std::all_of(cube.begin(), cube.end(), [&](uint32_t literal) { return atStart(literal).isTrue(); }) ||
         startWithin(cube);
}

std::optional<std::vector<Number>> Frames::startWithin(const Cube& cube) {
  std::vector<Term> assumptions;
  for (const uint32_t literal : cube) assumptions.push_back(vocabulary[literal].atStart);
  if (!solver_->check(assumptions, {})) return {};
  std::vector<Number> choices;
  for (const Term choice : relation_.startChoices) choices.push_back(solver_->value(choice));
  return choices;
}

std::optional<Predecessor> Frames::find(Term condition) {
  if (!solver_->check(std::array{switches_.back(), condition}, {})) return {};
  return lift(std::array{!condition});
}

bool Frames::isEntered(const Cube& cube, size_t level) {
  // Dropped cubes and the bounds of past questions slow every answer.
  constexpr size_t kFreshEvery = 3000;
  if (++questions_ > kFreshEvery) rebuild();
  std::vector<Term> assumptions = {switches_[level - 1], relation_.advances};
  std::vector<Term> notInside = {relation_.terms->boolean(false)};
  for (const uint32_t literal : vocabulary.byActivity(cube)) {
    assumptions.push_back(vocabulary[literal].next);
    notInside.push_back(vocabulary[literal].notNow);
  }
  return solver_->check(assumptions, notInside);
}

Cube Frames::core(const Cube& cube) {
  Cube kept = cube;
  std::erase_if(kept, [&](uint32_t literal) { return !solver_->needed(vocabulary[literal].next); });
  if (kept.size() == cube.size() || !meetsStart(kept)) return kept;
  for (const uint32_t literal : vocabulary.byActivity(cube)) {
    if (!vocabulary[literal].atStart.isFalse()) continue;
    kept.insert(std::upper_bound(kept.begin(), kept.end(), literal), literal);
    return kept;
  }
  return cube;
}

Cube Frames::heldBefore(const Cube& cube) {
  Cube held = cube;
  std::erase_if(held, [&](uint32_t literal) { return !solver_->holds(vocabulary[literal].now); });
  return held;
}

Predecessor Frames::predecessor(const Cube& cube) {
  std::vector<Term> failures = {!relation_.advances};
  for (const uint32_t literal : cube) failures.push_back(vocabulary[literal].notNext);
  return lift(failures);
}

Predecessor Frames::lift(std::span<const Term> failures) {
  Predecessor found = {vocabulary.stateIn(*solver_)};
  for (const Term input : relation_.inputs) found.inputs.push_back(solver_->value(input));
  std::vector<Term> assumptions;
  for (const Term input : relation_.inputs) {
    const Number& value = found.inputs[input.index()];
    assumptions.push_back(input.sort() != Sort::Bool ? equal(input, value) : value.isTrue() ? input : !input);
  }
  for (const uint32_t literal : vocabulary.byActivity(found.cube)) assumptions.push_back(vocabulary[literal].now);
  if (solver_->check(assumptions, failures)) throw Undecided("a solver's model does not hold");
  std::erase_if(found.cube, [&](uint32_t literal) { return !solver_->needed(vocabulary[literal].now); });
  return found;
}

}  // namespace fsmcheck
