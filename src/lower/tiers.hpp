// A flat machine's transitions as moves: the four tiers, `[else]`, and guards that fault.
#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "model/model.hpp"
#include "system/system.hpp"

namespace fsmcheck {

class Tiers {
 public:
  static constexpr uint64_t kMaxMoves = 20'000'000;

  /// Effects and their inputs are added to `system`.
  Tiers(const model::Model& model, System& system);

  /// Counts a transition with its `*` and `else` expanded, where its machine has that many `events`. Throws InputError
  /// once there are more than kMaxMoves in all.
  void requireRoom(uint32_t transition, uint64_t events);

  /// The machine's moves for one event. `named` are its transitions with that event, and `fallback` those with `else`;
  /// each holds indices of the model's transitions, in order of source. `possible` is null, or as in the event.
  std::vector<Move> movesOf(const model::Machine& machine, std::span<const uint32_t> named,
                            std::span<const uint32_t> fallback, Term possible);

 private:
  /// The indices and terms of an effect's assignments and outputs.
  using EffectKey = absl::InlinedVector<std::tuple<uint32_t, Term, Term>, 4>;

  Term addTier(uint32_t source, std::span<const uint32_t> tier, Term open, bool isLast);
  Term addGuardFaults(uint32_t source, std::span<const uint32_t> tier, Term open);
  void addMove(uint32_t source, uint32_t transition, Term guard);
  void push(const Move& move);
  uint32_t effectOf(const model::Transition& row, Term guard);
  uint32_t addEffect(Effect effect);
  [[noreturn]] void tooMany(uint32_t transition) const;
  const model::Behaviour& behaviourOf(uint32_t transition) const;

  const model::Model& model_;
  System& system_;
  Term true_;
  Term false_;
  std::vector<Move> moves_;
  uint64_t moveCount_ = 0;  // A guard that may fault makes more than one.
  uint64_t expandedCount_ = 0;
  std::vector<std::pair<Term, uint32_t>> firstEffects_;  // By behaviour: the guard of its first move, and the effect.
  absl::flat_hash_map<std::pair<uint32_t, Term>, uint32_t> otherEffects_;  // By behaviour and the move's guard.
  absl::flat_hash_map<EffectKey, uint32_t> faultlessEffects_;
};

}  // namespace fsmcheck
