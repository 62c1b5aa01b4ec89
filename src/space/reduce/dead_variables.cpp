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

uint32_t countStates(const System& system, uint32_t control) {
  return system.variables[control].term.range().high.value().small() + 1;
}

/// For each variable that has an owner, the owner's states in which the terms may depend on it, with kNone for any.
/// `P.busy and P.n > 0` reads `n` in one state, and a test for deadlock reads it only where a guard does.
std::vector<std::vector<uint32_t>> statesObserving(const System& system, std::span<const Term> terms,
                                                   const std::vector<uint32_t>& owners) {
  // By a junction and an operand of it: the control variable and the state outside which that operand decides it.
  absl::flat_hash_map<std::pair<Op, Term>, std::pair<uint32_t, uint32_t>> gates;
  std::vector<bool> hasGates(owners.size());
  for (const Term leaf : leaves(terms, Role::State)) {
    const uint32_t control = owners[leaf.index()];
    if (control == kNone || hasGates[control]) continue;
    hasGates[control] = true;
    for (uint32_t state = 0; state < countStates(system, control); ++state) {
      const Term isThere = equal(system.variables[control].term, state);
      gates[{Op::And, isThere}] = {control, state};
      gates[{Op::Or, !isThere}] = {control, state};
    }
  }

  std::vector<std::vector<uint32_t>> observing(owners.size());
  const auto confine = [&](std::vector<uint32_t>& variables, uint32_t control, uint32_t state) {
    std::erase_if(variables, [&](uint32_t variable) {
      if (owners[variable] == control) observing[variable].push_back(state);
      return owners[variable] == control;
    });
  };
  TermMap<std::vector<uint32_t>> unconfined;
  for (const Term term : subterms(terms)) {
    std::vector<uint32_t> read;
    if (term.is(Role::State) && owners[term.index()] != kNone) read.push_back(term.index());
    const bool isByState = term.op() == Op::Select && term[0].is(Role::State) && hasGates[term[0].index()] &&
                           term.operands().size() == countStates(system, term[0].index()) + 1;
    for (uint32_t i = 0; i < term.operands().size(); ++i) {
      std::vector<uint32_t> own = unconfined.at(term[i]);
      if (isByState && i > 0) confine(own, term[0].index(), i - 1);
      read.insert(read.end(), own.begin(), own.end());
    }
    std::sort(read.begin(), read.end());
    read.erase(std::unique(read.begin(), read.end()), read.end());
    for (const Term operand : term.operands()) {
      if (const auto gate = gates.find({term.op(), operand}); gate != gates.end())
        confine(read, gate->second.first, gate->second.second);
    }
    unconfined[term] = std::move(read);
  }
  for (const Term term : terms) {
    for (const uint32_t variable : unconfined.at(term)) observing[variable].push_back(kNone);
  }
  return observing;
}

/// For each state of a machine, whether the variable may be read from there before it is assigned. The states that are
/// `pending` read it themselves.
std::vector<bool> liveStates(std::span<const OwnMove> moves, size_t states, uint32_t variable,
                             std::vector<uint32_t> pending) {
  std::vector<bool> live(states);
  std::vector<std::vector<uint32_t>> sources(states);  // Of the moves into a state that may leave the value as it is.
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
  for (const Term leaf : leaves(outside, Role::After)) use(leaf.index(), kNone);
  for (const Term leaf : leaves(system.unsettled, Role::State)) use(leaf.index(), kNone);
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
    uint32_t& control = owners[variable];
    if (control >= kUnused || control == variable || isAssigned[control] || !isAssigned[variable]) control = kNone;
  }

  const std::vector<std::vector<uint32_t>> observing = statesObserving(system, outside, owners);
  for (uint32_t variable = 0; variable < owners.size(); ++variable) {
    const uint32_t control = owners[variable];
    if (control == kNone) continue;
    std::vector<OwnMove>& moves = machines[control];
    planResets(moves, liveStates(moves, countStates(system, control), variable, observing[variable]), variable);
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
