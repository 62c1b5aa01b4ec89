#include "space/reduce/sticky_rules.hpp"

#include <algorithm>
#include <numeric>

#include "base/tuning.hpp"

namespace fsmcheck::search {
namespace {

/// By variable, the largest subterms that read it and no other.
std::vector<std::vector<Term>> testsOf(std::span<const Term> visible, size_t variables) {
  constexpr uint32_t kSeveral = kNone - 1;
  std::vector<std::vector<Term>> tests(variables);
  TermMap<uint32_t> read;
  const auto note = [&](Term term) {
    const uint32_t variable = read.at(term);
    if (variable < kSeveral && std::find(tests[variable].begin(), tests[variable].end(), term) == tests[variable].end())
      tests[variable].push_back(term);
  };
  for (const Term term : subterms(visible)) {
    uint32_t own = term.is(Role::State) ? term.index() : kNone;
    for (const Term operand : term.operands()) {
      if (const uint32_t other = read.at(operand); other != kNone)
        own = own == kNone || own == other ? other : kSeveral;
    }
    read[term] = own;
    if (own == kSeveral) std::for_each(term.operands().begin(), term.operands().end(), note);
  }
  std::for_each(visible.begin(), visible.end(), note);
  return tests;
}

bool isVisible(const Change& change, std::span<const Term> tests) {
  return std::any_of(tests.begin(), tests.end(), [&](Term test) {
    const auto at = [&](int64_t value) { return evaluate(test, [&](Term) { return Number(value); }); };
    return !change.from || !change.to || at(*change.from) != at(*change.to);
  });
}

/// What the rules so far can do to one variable.
class ValueGraph {
 public:
  /// Whether they cannot undo the change. It is false once `work` is used up.
  bool isOneWay(const Change& change, int64_t& work) const {
    if (change.direction == 0) return false;
    if (!(change.direction > 0 ? mayLower_ : mayRaise_)) return true;
    if (!change.from || !change.to || isUnknown_) return false;
    absl::flat_hash_set<int64_t> seen = fromAny_;
    seen.insert(*change.to);
    for (std::vector<int64_t> pending(seen.begin(), seen.end()); !pending.empty();) {
      const int64_t value = pending.back();
      pending.pop_back();
      if (value == *change.from || --work < 0) return false;
      const auto next = edges_.find(value);
      if (next == edges_.end()) continue;
      for (const int64_t target : next->second) {
        if (seen.insert(target).second) pending.push_back(target);
      }
    }
    return true;
  }

  void add(const Change& change) {
    mayRaise_ |= change.direction >= 0;
    mayLower_ |= change.direction <= 0;
    isUnknown_ |= !change.to;
    if (change.to) (change.from ? edges_[*change.from] : fromAny_).insert(*change.to);
  }

 private:
  bool mayRaise_ = false;
  bool mayLower_ = false;
  bool isUnknown_ = false;
  absl::flat_hash_set<int64_t> fromAny_;
  absl::flat_hash_map<int64_t, absl::flat_hash_set<int64_t>> edges_;
};

}  // namespace

// Rules are freed one by one, each if it makes a change that it and those before it cannot undo. So the last to be
// freed of any rules is in no cycle of them.
std::vector<bool> stickyRules(const Space& space, std::span<const Access> accesses, std::span<const Term> visible,
                              std::span<const int> costs) {
  const std::vector<Variable>& variables = space.system.variables;
  const std::vector<std::vector<Term>> tests = testsOf(visible, variables.size());
  std::vector<bool> isControl(variables.size());
  for (const Action& action : space.system.actions) {
    for (const Part& part : action.parts) {
      if (part.control != kNone) isControl[part.control] = true;
    }
  }
  std::vector<bool> isSize(variables.size());
  for (const Collection& each : space.system.collections) isSize[each.first] = each.kind == Collection::Kind::Fifo;
  // What counts a loop's turns must come before what resets the count, and what empties a channel before what fills it.
  std::vector<std::pair<int, int>> ranks;
  for (size_t rule = 0; rule < accesses.size(); ++rule) {
    bool counts = false;
    bool fills = false;
    for (const auto& [variable, from, to, direction] : accesses[rule].changes) {
      counts |= !isControl[variable] && direction == (isSize[variable] ? -1 : 1);
      fills |= isSize[variable] && direction >= 0;
    }
    ranks.emplace_back(fills ? 2 : counts ? 0 : 1, costs[rule]);
  }
  std::vector<uint32_t> order(accesses.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return ranks[a] < ranks[b]; });

  std::vector<bool> sticky(accesses.size(), true);
  absl::flat_hash_map<uint32_t, ValueGraph> graphs;
  int64_t work = tuning::kCycleWork;
  const auto isSeen = [&](const Change& change) { return isVisible(change, tests[change.variable]); };
  const auto isOneWay = [&](const Change& change) {
    const Term leaf = variables[change.variable].term;
    return leaf.sort() != Sort::Real && leaf.range().isBounded() && graphs[change.variable].isOneWay(change, work);
  };
  for (const uint32_t rule : order) {
    const std::vector<Change>& changes = accesses[rule].changes;
    if (std::any_of(changes.begin(), changes.end(), isSeen) || std::none_of(changes.begin(), changes.end(), isOneWay))
      continue;
    sticky[rule] = false;
    for (const Change& change : changes) graphs[change.variable].add(change);
  }
  return sticky;
}

}  // namespace fsmcheck::search
