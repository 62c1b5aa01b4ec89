#include "space/reduce/dead_variables.hpp"

#include <algorithm>
#include <map>

#include "system/footprint.hpp"
#include "term/walk.hpp"

namespace fsmcheck::search {
namespace {

constexpr uint32_t kUnused = kNone - 1;

struct OwnMove {
  Move* move;
  Footprint footprint;
  std::vector<uint32_t> resets;
};

bool isAmong(const std::vector<uint32_t>& sorted, uint32_t variable) {
  return std::binary_search(sorted.begin(), sorted.end(), variable);
}

/// For each state of a machine, whether the variable may be read from there before it is assigned.
std::vector<bool> liveStates(std::span<const OwnMove> moves, size_t states, uint32_t variable) {
  std::vector<bool> live(states);
  std::vector<std::vector<uint32_t>> sources(states);  // Of the moves into a state that may leave the value as it is.
  std::vector<uint32_t> pending;
  for (const auto& [move, footprint, resets] : moves) {
    if (isAmong(footprint.reads, variable)) {
      pending.push_back(move->source);
    } else if (move->target != kNone && !isAmong(footprint.overwrites, variable)) {
      sources[move->target].push_back(move->source);
    }
  }
  while (!pending.empty()) {
    const uint32_t state = pending.back();
    pending.pop_back();
    if (state == kNone) return std::vector(states, true);
    if (live[state]) continue;
    live[state] = true;
    pending.insert(pending.end(), sources[state].begin(), sources[state].end());
  }
  return live;
}

void planResets(std::span<OwnMove> moves, const std::vector<bool>& live, uint32_t variable) {
  for (auto& [move, footprint, resets] : moves) {
    const uint32_t target = move->target != kNone ? move->target : move->source;
    if (target == kNone || live[target]) continue;
    if (move->source == kNone || live[move->source] || isAmong(footprint.writes, variable)) resets.push_back(variable);
  }
}

Effect withResets(const System& system, Effect effect, const std::vector<uint32_t>& resets) {
  std::erase_if(effect.assignments, [&](const Assignment& each) { return isAmong(resets, each.variable); });
  for (const uint32_t index : resets) {
    const Variable& variable = system.variables[index];
    effect.assignments.push_back(
        {index, system.terms->constant(variable.term.sort(), someInitial(variable)), system.terms->boolean(true)});
  }
  return effect;
}

}  // namespace

void resetDeadVariables(System& system, const View& view) {
  // A variable's owner is the control variable of the one machine that uses it, or kNone.
  std::vector<uint32_t> owners(system.variables.size(), kUnused);
  const auto use = [&](uint32_t variable, uint32_t user) {
    owners[variable] = owners[variable] == kUnused || owners[variable] == user ? user : kNone;
  };
  // No value of a symmetric type can be singled out.
  for (const Symmetry& symmetry : system.symmetries) {
    for (const uint32_t variable : symmetry.holders) use(variable, kNone);
  }
  std::vector<Term> outside = view.observed;
  for (const Latch& latch : view.latches) outside.push_back(latch.next);
  outside.push_back(system.unsettled);
  for (const Role role : {Role::State, Role::After}) {
    for (const Term leaf : leaves(outside, role)) use(leaf.index(), kNone);
  }
  std::map<uint32_t, std::vector<OwnMove>> machines;
  for (Action& action : system.actions) {
    for (const uint32_t variable : contestedVariables(system, action)) use(variable, kNone);
    const bool mayLoop = action.internal && system.settlesWithin == kNone;  // See relevantVariables.
    for (Part& part : action.parts) {
      for (Move& move : part.moves) {
        const Footprint& footprint =
            machines[part.control].emplace_back(OwnMove{&move, footprintOf(system, part, move)}).footprint;
        for (const uint32_t variable : footprint.reads) use(variable, part.control);
        for (const uint32_t variable : footprint.writes) use(variable, mayLoop ? kNone : part.control);
      }
    }
  }
  // A machine's diagram says nothing if its state can be assigned from outside.
  std::vector<bool> isAssigned(system.variables.size());
  for (const Effect& effect : system.effects) {
    for (const Assignment& assignment : effect.assignments) isAssigned[assignment.variable] = true;
  }

  for (uint32_t variable = 0; variable < owners.size(); ++variable) {
    const uint32_t control = owners[variable];
    if (control >= kUnused || control == variable || isAssigned[control] || !isAssigned[variable]) continue;
    const size_t states = system.variables[control].term.range().high.value().small() + 1;
    planResets(machines[control], liveStates(machines[control], states, variable), variable);
  }
  std::map<std::pair<uint32_t, std::vector<uint32_t>>, uint32_t> effects;
  for (auto& [control, moves] : machines) {
    for (auto& [move, footprint, resets] : moves) {
      if (resets.empty()) continue;
      const auto [known, isNew] = effects.try_emplace({move->effect, resets}, system.effects.size());
      if (isNew) system.effects.push_back(withResets(system, system.effects[move->effect], resets));
      move->effect = known->second;
    }
  }
}

}  // namespace fsmcheck::search
