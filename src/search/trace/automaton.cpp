#include "search/trace/automaton.hpp"

#include <algorithm>

namespace fsmcheck::search {
namespace {

using Set = Automaton::Set;

bool includes(const Set& larger, const Set& smaller) {
  return std::includes(larger.begin(), larger.end(), smaller.begin(), smaller.end());
}

void addWay(std::vector<Set>& ways, Set way) {
  constexpr size_t kMostWays = 4096;
  if (std::any_of(ways.begin(), ways.end(), [&](const Set& other) { return includes(way, other); })) return;
  std::erase_if(ways, [&](const Set& other) { return includes(other, way); });
  if (ways.size() == kMostWays) throw Undecided("the formula has too many ways to be met for search");
  ways.push_back(std::move(way));
}

std::vector<Set> both(const std::vector<Set>& as, const std::vector<Set>& bs) {
  std::vector<Set> ways;
  for (const Set& a : as) {
    for (const Set& b : bs) {
      Set way;
      std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(way));
      addWay(ways, std::move(way));
    }
  }
  return ways;
}

bool renews(const Promise& promise, uint32_t index) {
  const std::vector<Term> owed = leaves(promise.step, Role::Promise);
  return std::any_of(owed.begin(), owed.end(), [&](Term leaf) { return leaf.index() == index; });
}

/// Those that renew themselves and need never be fulfilled, and all that they may owe.
std::vector<bool> lastingPromises(const std::vector<Promise>& promises) {
  std::vector<uint32_t> pending;
  for (uint32_t i = 0; i < promises.size(); ++i) {
    if (promises[i].fulfils.isNull() && renews(promises[i], i)) pending.push_back(i);
  }
  std::vector<bool> lasts(promises.size());
  while (!pending.empty()) {
    const uint32_t index = pending.back();
    pending.pop_back();
    if (lasts[index]) continue;
    lasts[index] = true;
    for (const Term term : {promises[index].step, promises[index].fulfils}) {
      if (term.isNull()) continue;
      for (const Term leaf : leaves(term, Role::Promise)) pending.push_back(leaf.index());
    }
  }
  return lasts;
}

/// Whether owing that promise is enough for the term, whatever the step.
bool isMetByOwing(Term term, uint32_t promise) {
  const auto isMet = [&](Term operand) { return isMetByOwing(operand, promise); };
  if (!term.mentions(Role::Promise)) return term.isTrue();
  if (term.op() == Op::Leaf) return term.index() == promise;
  const std::span<const Term> operands = term.operands();
  return term.op() == Op::And ? std::all_of(operands.begin(), operands.end(), isMet)
                              : std::any_of(operands.begin(), operands.end(), isMet);
}

}  // namespace

Automaton::Automaton(const TraceGoal& goal) : goal_(goal), lasts_(lastingPromises(goal.promises)) {
  for (const FairnessCondition& item : goal.fairness) edgeAtoms_.insert(edgeAtoms_.end(), {item.taken, item.enabled});
  for (const Promise& promise : goal.promises) {
    nodeAtoms_.push_back(promise.last);
    collectAtoms(promise.step);
    if (!promise.fulfils.isNull()) collectAtoms(promise.fulfils);
  }
  nodeAtoms_.push_back(goal.finish);
}

void Automaton::collectAtoms(Term term) {
  const bool isAtom = !term.mentions(Role::Promise);
  if (!atomOf_.try_emplace(term, isAtom ? edgeAtoms_.size() : kNone).second) return;
  if (isAtom) return edgeAtoms_.push_back(term);
  for (const Term operand : term.operands()) collectAtoms(operand);
}

uint32_t Automaton::numberOf(const Set& set) {
  const auto [entry, isNew] = numbers_.try_emplace(set, sets_.size());
  if (isNew) sets_.push_back(set);
  return entry->second;
}

bool Automaton::mayStop(const Graph& graph, uint32_t node, uint32_t owed) const {
  const auto isKept = [&](uint32_t promise) { return graph.nodeHas(node, promise); };
  return graph.nodeHas(node, goal_.promises.size()) && std::all_of(sets_[owed].begin(), sets_[owed].end(), isKept);
}

Set Automaton::stopAtomsOf(uint32_t owed) const {
  Set atoms = sets_[owed];
  atoms.push_back(goal_.promises.size());
  return atoms;
}

Set Automaton::edgeAtomsOf(uint32_t owed) const {
  std::vector<Term> pending;
  for (const uint32_t promise : sets_[owed])
    pending.insert(pending.end(), {goal_.promises[promise].step, goal_.promises[promise].fulfils});
  Set atoms;
  for (absl::flat_hash_set<Term> seen = {Term()}; !pending.empty();) {
    const Term term = pending.back();
    pending.pop_back();
    if (!seen.insert(term).second) continue;
    if (const uint32_t atom = atomOf_.at(term); atom != kNone) {
      atoms.push_back(atom);
    } else {
      pending.insert(pending.end(), term.operands().begin(), term.operands().end());
    }
  }
  return atoms;
}

bool Automaton::mayRecur(uint32_t owed) const {
  return goal_.lassos &&
         std::all_of(sets_[owed].begin(), sets_[owed].end(), [&](uint32_t promise) { return lasts_[promise]; });
}

bool Automaton::followsEveryTrace() const {
  for (uint32_t i = 1; i < goal_.promises.size(); ++i) {
    if (isMetByOwing(goal_.promises[0].step, i) && isMetByOwing(goal_.promises[i].step, i)) return true;
  }
  return false;
}

bool Automaton::ignoresStuttering() const {
  for (uint32_t i = 1; i < goal_.promises.size(); ++i) {
    if (!renews(goal_.promises[i], i)) return false;
  }
  return true;
}

Automaton::Ways Automaton::waysOf(const Graph& graph, Term term, uint32_t label) const {
  if (!term.mentions(Role::Promise)) return Ways(graph.labelHas(label, atomOf_.at(term)) ? 1 : 0);
  if (term.op() == Op::Leaf) return {{term.index()}};
  Ways ways(term.op() == Op::And ? 1 : 0);
  for (const Term operand : term.operands()) {
    if (term.op() == Op::Or) {
      for (Set& way : waysOf(graph, operand, label)) addWay(ways, std::move(way));
    } else if (!ways.empty()) {
      ways = both(ways, waysOf(graph, operand, label));
    }
  }
  return ways;
}

std::span<const Automaton::Option> Automaton::options(const Graph& graph, uint32_t owed, uint32_t label) {
  const uint64_t key = uint64_t{owed} << 32 | label;
  if (const auto found = options_.find(key); found != options_.end()) return found->second;
  const auto count = static_cast<uint32_t>(goal_.promises.size());
  Ways ways(1);
  for (const uint32_t index : sets_[owed]) {
    const Promise& promise = goal_.promises[index];
    Ways own = waysOf(graph, promise.step, label);
    if (goal_.lassos && !promise.fulfils.isNull()) {
      own = both(own, {{count + index}});
      for (Set& way : waysOf(graph, promise.fulfils, label)) addWay(own, std::move(way));
    }
    ways = both(ways, own);
  }
  std::vector<Option> options;
  for (const Set& way : ways) {
    const auto delays = std::lower_bound(way.begin(), way.end(), count);
    Set delayed(delays, way.end());
    for (uint32_t& promise : delayed) promise -= count;
    options.push_back({numberOf({way.begin(), delays}), numberOf(delayed)});
  }
  return options_[key] = std::move(options);
}

}  // namespace fsmcheck::search
