#include "lower/tiers.hpp"

#include <algorithm>
#include <array>

#include <absl/container/inlined_vector.h>
#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "lower/effect_builder.hpp"
#include "term/linear.hpp"

namespace fsmcheck {

using model::Transition;
using Rows = std::span<const uint32_t>;

Tiers::Tiers(const model::Model& model, System& system)
    : model_(model),
      system_(system),
      true_(model.terms->boolean(true)),
      false_(model.terms->boolean(false)),
      firstEffects_(model.behaviours.size(), {Term(), kNone}) {}

void Tiers::requireRoom(uint32_t transition, uint64_t events) {
  const Transition& row = model_.transitions[transition];
  const uint64_t sources = row.source == Transition::kEverySource ? model_.machines[row.machine].states.size() : 1;
  expandedCount_ += sources * (row.event == Transition::kElse ? events : 1);
  if (expandedCount_ > kMaxMoves) tooMany(transition);
}

void Tiers::tooMany(uint32_t transition) const {
  fail(model_.transitions[transition].place,
       fmt::format("with '*' and 'else' expanded, the spec has more than {} transitions", kMaxMoves));
}

std::vector<Move> Tiers::movesOf(const model::Machine& machine, Rows named, Rows fallback, Term possible) {
  const auto sourceOf = [&](uint32_t row) { return model_.transitions[row].source; };
  const auto takeStarred = [&](Rows& rows) {
    const auto first = std::partition_point(rows.begin(), rows.end(),
                                            [&](uint32_t row) { return sourceOf(row) != Transition::kEverySource; });
    const Rows starred(first, rows.end());
    rows = Rows(rows.begin(), first);
    return starred;
  };
  const auto take = [&](Rows& rows, uint32_t source) {
    size_t count = 0;
    while (count < rows.size() && sourceOf(rows[count]) == source) ++count;
    return std::exchange(rows, rows.subspan(count)).first(count);
  };
  const auto nextSource = [&](Rows rows) { return rows.empty() ? kNone : sourceOf(rows.front()); };

  moves_.reserve(named.size());
  const Rows starNamed = takeStarred(named);
  const Rows starFallback = takeStarred(fallback);
  const bool everyState = !starNamed.empty() || !starFallback.empty();
  for (uint32_t state = 0;; ++state) {
    if (!everyState) state = std::min(nextSource(named), nextSource(fallback));
    if (state >= machine.states.size()) break;
    if (machine.states[state].terminal) continue;
    Term open = possible.isNull() ? true_ : possible;
    const std::array tiers = {take(named, state), starNamed, take(fallback, state), starFallback};
    size_t left = tiers[0].size() + tiers[1].size() + tiers[2].size() + tiers[3].size();
    for (const Rows tier : tiers) {
      left -= tier.size();
      if (!tier.empty() && open != false_) open = addTier(state, tier, open, left == 0);
    }
  }
  return std::exchange(moves_, {});
}

/// `open` says that the tier is consulted. The result says that the next one is.
Term Tiers::addTier(uint32_t source, Rows tier, Term open, bool isLast) {
  open = addGuardFaults(source, tier, open);
  absl::InlinedVector<Term, 8> guards;
  bool settled = false;
  bool hasElse = false;
  for (const uint32_t row : tier) {
    const model::Behaviour& behaviour = behaviourOf(row);
    hasElse = hasElse || behaviour.isElse;
    if (behaviour.isElse) continue;
    const Term guard = behaviour.guard.term;
    settled = settled || guard == true_;
    guards.push_back(guard);
    addMove(source, row, open == true_ ? guard : open && simplifyGiven(guard, open));
  }
  if (settled || (isLast && !hasElse)) return false_;
  for (Term& guard : guards) guard = !guard;
  open = open && model_.terms->all(guards);
  if (!hasElse) return open;
  Term passed = open;
  for (const uint32_t row : tier) {
    if (!behaviourOf(row).isElse) continue;
    addMove(source, row, open && behaviourOf(row).guard.term);
    passed = passed && !behaviourOf(row).guard.term;
  }
  return passed;
}

/// Adds a move for each guard of the tier that may fault, and gives where the tier is consulted and none does.
Term Tiers::addGuardFaults(uint32_t source, Rows tier, Term open) {
  for (const uint32_t row : tier) {
    for (const Hazard& hazard : behaviourOf(row).guard.hazards) {
      const Term faults = simplifyGiven(hazard.when, open);
      if ((open && faults).isFalse()) continue;
      const uint32_t effect = addEffect({.hazards = {{true_, hazard.place, hazard.message, hazard.value}}});
      push({source, kNone, open && faults, effect, row});
      open = open && !faults;
    }
  }
  return open;
}

void Tiers::addMove(uint32_t source, uint32_t transition, Term guard) {
  if (guard == false_) return;
  const Transition& row = model_.transitions[transition];
  push({source, row.target, guard, effectOf(row, guard), transition});
}

void Tiers::push(const Move& move) {
  if (++moveCount_ > kMaxMoves) tooMany(move.transition);
  moves_.push_back(move);
}

uint32_t Tiers::effectOf(const Transition& row, Term guard) {
  const uint32_t index = row.behaviour;
  const model::Behaviour& behaviour = model_.behaviours[index];
  auto& [firstGuard, firstEffect] = firstEffects_[index];
  if (firstGuard.isNull()) firstGuard = guard;
  uint32_t& effect = (behaviour.action.empty() && behaviour.offer.empty()) || guard == firstGuard
                         ? firstEffect
                         : otherEffects_.try_emplace({index, guard}, kNone).first->second;
  if (effect == kNone) {
    EffectBuilder builder(model_, row.machine, system_.inputCount, guard);
    if (behaviour.receives != kNone) builder.run(model_.events[behaviour.receives].receipt);
    builder.run(behaviour.offer);
    for (const uint32_t output : behaviour.outputs) builder.output(output);
    builder.run(behaviour.action);
    effect = addEffect(std::move(builder).finish());
  }
  return effect;
}

/// The rows of a table mostly do the same few things.
uint32_t Tiers::addEffect(Effect effect) {
  if (effect.hazards.empty() && effect.choices.empty() && effect.transfers.empty()) {
    EffectKey key;
    for (const Assignment& each : effect.assignments) key.emplace_back(each.variable, each.when, each.value);
    for (const Mark& each : effect.outputs) key.emplace_back(each.index, each.when, Term());
    const auto [entry, isNew] = faultlessEffects_.try_emplace(std::move(key), system_.effects.size());
    if (!isNew) return entry->second;
  }
  system_.effects.push_back(std::move(effect));
  return system_.effects.size() - 1;
}

const model::Behaviour& Tiers::behaviourOf(uint32_t transition) const {
  return model_.behaviours[model_.transitions[transition].behaviour];
}

}  // namespace fsmcheck
