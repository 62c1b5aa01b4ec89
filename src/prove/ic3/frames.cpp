#include "prove/ic3/frames.hpp"

#include <algorithm>

#include "base/tuning.hpp"

namespace fsmcheck {
namespace {

bool liesWithin(const Cube& inner, const Cube& outer) {
  return outer.size() <= inner.size() && std::includes(inner.begin(), inner.end(), outer.begin(), outer.end());
}

}  // namespace

Frames::Frames(const Relation& relation, std::span<const Lemma> lemmas, SolverKind kind)
    : vocabulary(relation), relation_(relation), lemmas_(lemmas), kind_(kind) {
  addLevel();
}

void Frames::spend(const Budget* budget) {
  budget_ = budget;
  steps_ = std::vector<Oracle>(steps_.size());
  top_ = {};
  anywhere_ = {};
}

Solver& Frames::ask(Oracle& oracle, std::optional<size_t> level, Term given) {
  if (oracle.solver && ++oracle.questions < tuning::kQuestionsPerSolver) return *(last_ = oracle.solver.get());
  oracle = {makeLightSolver(kind_, *budget_)};
  Solver& solver = *(last_ = oracle.solver.get());
  solver.add(relation_.wellFormed);
  for (const Lemma& lemma : lemmas_) solver.add(lemma.holds);
  solver.add(given);
  if (level == 0U) {
    solver.add(relation_.starts);
    for (const Register& slot : relation_.registers) solver.add(equal(slot.leaf, slot.initial));
  } else if (level) {
    for (size_t above = *level; above <= top(); ++above) {
      for (const Cube& cube : blocked_[above]) solver.add(outside(cube));
    }
  }
  return solver;
}

void Frames::addLevel() {
  blocked_.emplace_back();
  steps_.emplace_back();
  top_ = {};
}

Term Frames::outside(const Cube& cube) const {
  std::vector<Term> clause;
  for (const uint32_t literal : cube) clause.push_back(vocabulary[literal].notNow);
  return relation_.terms->any(clause);
}

void Frames::block(const Cube& cube, size_t level, size_t from) {
  for (size_t below = 1; below <= level; ++below) {
    std::erase_if(blocked_[below], [&](const Cube& other) { return liesWithin(other, cube); });
  }
  blocked_[level].push_back(cube);
  const Term clause = outside(cube);
  for (; from <= level; ++from) {
    if (steps_[from].solver) steps_[from].solver->add(clause);
  }
  if (level == top() && top_.solver) top_.solver->add(clause);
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
  Solver& solver = ask(anywhere_, {}, relation_.starts);
  if (!solver.check(assumptions, {})) return {};
  std::vector<Number> choices;
  for (const Term choice : relation_.startChoices) choices.push_back(solver.value(choice));
  return choices;
}

std::optional<Predecessor> Frames::find(Term condition) {
  if (!ask(top_, top(), relation_.terms->boolean(true)).allows(condition)) return {};
  return lift(std::array{!condition});
}

bool Frames::isEntered(const Cube& cube, size_t level) {
  std::vector<Term> assumptions;
  std::vector<Term> notInside = {relation_.terms->boolean(false)};
  for (const uint32_t literal : vocabulary.byActivity(cube)) {
    assumptions.push_back(vocabulary[literal].next);
    notInside.push_back(vocabulary[literal].notNow);
  }
  return ask(steps_[level - 1], level - 1, relation_.advances).check(assumptions, notInside);
}

Cube Frames::core(const Cube& cube) {
  Cube kept = cube;
  std::erase_if(kept, [&](uint32_t literal) { return !last_->needed(vocabulary[literal].next); });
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
  std::erase_if(held, [&](uint32_t literal) { return !last_->holds(vocabulary[literal].now); });
  return held;
}

Predecessor Frames::predecessor(const Cube& cube) {
  std::vector<Term> failures = {!relation_.advances};
  for (const uint32_t literal : cube) failures.push_back(vocabulary[literal].notNext);
  return lift(failures);
}

Predecessor Frames::lift(std::span<const Term> failures) {
  Predecessor found = {vocabulary.stateIn(*last_)};
  for (const Term input : relation_.inputs) found.inputs.push_back(last_->value(input));
  std::vector<Term> assumptions;
  for (const Term input : relation_.inputs) {
    const Number& value = found.inputs[input.index()];
    assumptions.push_back(input.sort() != Sort::Bool ? equal(input, value) : value.isTrue() ? input : !input);
  }
  for (const uint32_t literal : vocabulary.byActivity(found.cube)) assumptions.push_back(vocabulary[literal].now);
  if (ask(anywhere_, {}, relation_.starts).check(assumptions, failures))
    throw Undecided("a solver's model does not hold");
  std::erase_if(found.cube, [&](uint32_t literal) { return !last_->needed(vocabulary[literal].now); });
  return found;
}

}  // namespace fsmcheck
