#include "check/premises.hpp"

#include <absl/container/flat_hash_map.h>

namespace fsmcheck {
namespace {

using model::Formula;

/// Gathers premises, with one entry for each place.
class PremiseList {
 public:
  void add(WrittenPremise premise) {
    const auto [entry, isNew] =
        indices_.try_emplace({premise.place.source, premise.place.offset, premise.place.length}, all_.size());
    if (isNew) return all_.push_back(std::move(premise));
    WrittenPremise& known = all_[entry->second];
    known.isNested |= premise.isNested;
    if (known.met.kind != Formula::Kind::Or)
      known.met = {.kind = Formula::Kind::Or, .operands = {std::move(known.met)}};
    known.met.operands.push_back(std::move(premise.met));
  }
  std::vector<WrittenPremise> take() && { return std::move(all_); }

 private:
  std::vector<WrittenPremise> all_;
  absl::flat_hash_map<std::tuple<const Source*, uint32_t, uint32_t>, size_t> indices_;
};

/// What holds where `outer` is asked, if `met` holds at some position at which `outer` reads that operand.
Formula seenFrom(const Formula& outer, Formula met) {
  using Kind = Formula::Kind;
  const auto under = [&](Kind kind) {
    Formula whole{.kind = kind, .place = outer.place};
    whole.operands.push_back(std::move(met));
    return whole;
  };
  switch (outer.kind) {
    case Kind::Always:
    case Kind::Eventually:
    case Kind::Until:
    case Kind::Possibly: return under(Kind::Eventually);
    case Kind::Once:
    case Kind::Since: return under(Kind::Once);
    case Kind::Next:
    case Kind::Previously:
    case Kind::Initially: return under(outer.kind);
    default: return met;
  }
}

std::vector<WrittenPremise> assertedPremises(const Formula& formula, bool isDenied) {
  using Kind = Formula::Kind;
  PremiseList list;
  for (const model::Premise& folded : formula.premises) {
    if (folded.negated != isDenied) continue;
    list.add({folded.place, {.kind = formula.kind, .atom = folded.met, .place = folded.place}, folded.isNested});
  }
  if (formula.premise.source && !isDenied) list.add({formula.premise, formula.operands[0]});
  for (size_t i = 0; i < formula.operands.size() && formula.kind != Kind::Iff; ++i) {
    const bool flips = formula.kind == Kind::Not || (formula.kind == Kind::Implies && i == 0);
    for (WrittenPremise& inner : assertedPremises(formula.operands[i], isDenied != flips)) {
      if (formula.kind == Kind::Implies && i == 1) {
        inner.met = {.kind = Kind::And, .operands = {formula.operands[0], std::move(inner.met)}};
        inner.isNested = true;
      }
      inner.met = seenFrom(formula, std::move(inner.met));
      list.add(std::move(inner));
    }
  }
  return std::move(list).take();
}

}  // namespace

std::vector<WrittenPremise> premisesOf(const Formula& formula) { return assertedPremises(formula, false); }

}  // namespace fsmcheck
