#include "tools/paths/argument_classes.hpp"

#include <algorithm>

#include "base/budget.hpp"
#include "system/firing.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck {
namespace {

using TakePiece = absl::FunctionRef<void(const Number& first, const Number& count, const std::vector<Term>& left)>;

/// Cuts the range of `leaf` into pieces, over each of which the terms are the same.
void cutRange(Term leaf, const std::vector<Term>& terms, TakePiece take) {
  const Number low = leaf.range().low.value();
  const Number high = leaf.range().high.value();
  const std::vector<Term> read = leaves(terms, Role::Input);
  if (std::find(read.begin(), read.end(), leaf) == read.end()) return take(low, high - low + 1, terms);
  const auto cutPart = [&](const Number& from, const Number& to) {
    Terms& store = leaf.store();
    const Term part =
        from == to ? store.constant(leaf.sort(), from) : store.leaf(Role::Input, leaf.index(), leaf.sort(), {from, to});
    const auto replace = [&](Term inner) { return inner == leaf ? part : Term(); };
    TermMap<Term> done;
    std::vector<Term> left;
    left.reserve(terms.size());
    for (const Term term : terms) left.push_back(rewrite(term, store, replace, done));
    cutRange(part, left, take);
  };
  const Number middle = floorDivide(low + high, 2);
  cutPart(low, middle);
  if (middle < high) cutPart(middle + 1, high);
}

}  // namespace

bool ArgumentClasses::suits(const Action& action) {
  constexpr int64_t kMostListed = 4096;
  Number combinations = 1;
  for (const Term argument : action.arguments) {
    if (!isFinite(argument)) return false;
    combinations = combinations * (argument.range().high.value() - argument.range().low.value() + 1);
  }
  return combinations > kMostListed;
}

const std::vector<ArgumentClasses::Class>& ArgumentClasses::of(uint32_t action, std::span<const State> states) {
  std::pair<uint32_t, Left> key(action, {});
  for (const State& state : states) {
    for (const Part& part : system_.actions[action].parts) addTerms(part, state, key.second);
  }
  if (const auto known = known_.find(key); known != known_.end()) return known->second;
  return known_[key] = classify(system_.actions[action].arguments, key.second);
}

void ArgumentClasses::addTerms(const Part& part, const State& state, Left& terms) const {
  Terms& store = *system_.terms;
  TermMap<Term> done;
  const auto valueOf = [&](Term inner) {
    return inner.is(Role::State) ? store.constant(inner.sort(), state[inner.index()]) : Term();
  };
  const auto addMoves = [&](uint32_t source) {
    for (const Move& move : part.movesFrom(source)) {
      const Term guard = terms.emplace_back(rewrite(move.guard, store, valueOf, done));
      if (guard.isFalse()) continue;
      for (const Term term : termsOf(system_.effects[move.effect], Reports::Without)) {
        if (term.mentions(Role::Input))
          terms.push_back(ite(guard, rewrite(term, store, valueOf, done), store.constant(term.sort(), 0)));
      }
    }
  };
  if (part.control != kNone) addMoves(state[part.control].small());
  addMoves(kNone);
  std::erase_if(terms, [](Term term) { return term.isConstant(); });
}

std::vector<ArgumentClasses::Class> ArgumentClasses::classify(std::span<const Term> arguments,
                                                              const Left& terms) const {
  absl::flat_hash_map<Left, Class> classes = {{terms, Class()}};
  for (const Term argument : arguments) {
    for (const auto& earlier : std::exchange(classes, {})) {
      uint64_t pieces = 0;
      cutRange(argument, earlier.first, [&](const Number& first, const Number& count, const Left& left) {
        const auto [entry, isNew] = classes.try_emplace(left, Class{earlier.second.arguments, 0});
        if (isNew) entry->second.arguments.push_back(first);
        entry->second.size = entry->second.size + earlier.second.size * count;
        if (std::max<uint64_t>(++pieces, classes.size()) > most_) throw Undecided("a state has too many steps to list");
      });
    }
  }
  std::vector<Class> all;
  for (auto& [left, each] : classes) all.push_back(std::move(each));
  return all;
}

}  // namespace fsmcheck
