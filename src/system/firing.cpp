#include "system/firing.hpp"

#include <algorithm>

#include <absl/container/inlined_vector.h>
#include <fmt/core.h>

#include "term/walk.hpp"

namespace fsmcheck {
namespace {

bool canMove(const Part& part, const Move& move, const State& state, const Firing& firing) {
  return (move.source == kNone || state[part.control] == move.source) && evaluate(move.guard, state, firing).isTrue();
}

void addOnce(std::vector<uint32_t>& list, uint32_t item) {
  if (item != kNone && std::find(list.begin(), list.end(), item) == list.end()) list.push_back(item);
}

}  // namespace

bool isValueOf(Term leaf, const Number& value) {
  return leaf.range().contains(value) && (leaf.sort() == Sort::Real || value.isInteger());
}

Number evaluate(Term term, const State& state, const Firing& firing) {
  return evaluate(term, [&](Term leaf) { return leaf.is(Role::State) ? state[leaf.index()] : firing.valueOf(leaf); });
}

Fault faultOf(const Hazard& hazard, std::string_view value) {
  Fault fault{hazard.place, hazard.message};
  const size_t gap = fault.message.find("{}");
  if (!hazard.value.isNull() && gap != std::string::npos) fault.message.replace(gap, 2, value);
  return fault;
}

std::vector<Term> termsOf(const Effect& effect, Reports reports) {
  std::vector<Term> terms;
  for (const Hazard& each : effect.hazards) {
    terms.push_back(each.when);
    if (reports == Reports::With && !each.value.isNull()) terms.push_back(each.value);
  }
  for (const Assignment& each : effect.assignments) terms.insert(terms.end(), {each.when, each.value});
  for (const Mark& each : effect.outputs) terms.push_back(each.when);
  if (reports == Reports::Without) return terms;
  for (const Mark& each : effect.transitions) terms.push_back(each.when);
  return terms;
}

std::vector<uint32_t> enabledMoves(const Part& part, const State& state, const Firing& firing) {
  std::vector<uint32_t> found;
  const auto tryFrom = [&](uint32_t source) {
    for (const Move& move : part.movesFrom(source)) {
      if (canMove(part, move, state, firing)) found.push_back(&move - part.moves.data());
    }
  };
  if (part.control != kNone) tryFrom(state[part.control].small());
  tryFrom(kNone);
  return found;
}

bool isEnabled(const System& system, const State& state, const Firing& firing) {
  if (firing.action >= system.actions.size()) return false;
  const Action& action = system.actions[firing.action];
  const auto inRange = [&](const std::vector<Term>& inputs) {
    return std::all_of(inputs.begin(), inputs.end(), [&](Term leaf) { return isValueOf(leaf, firing.valueOf(leaf)); });
  };
  if (action.internal != evaluate(system.unsettled, state, firing).isTrue()) return false;
  if (firing.moves.size() != action.parts.size() || !inRange(action.arguments)) return false;
  for (size_t i = 0; i < action.parts.size(); ++i) {
    const Part& part = action.parts[i];
    const uint32_t index = firing.moves[i];
    const bool legal = index == kNone ? part.listens && enabledMoves(part, state, firing).empty()
                                      : index < part.moves.size() && canMove(part, part.moves[index], state, firing) &&
                                            inRange(system.effects[part.moves[index].effect].choices);
    if (!legal) return false;
  }
  return std::any_of(firing.moves.begin(), firing.moves.end(), [](uint32_t index) { return index != kNone; });
}

void fire(const System& system, const Firing& firing, Step& step) {
  const Action& action = system.actions[firing.action];
  if (step.firings.empty()) step.event = action.event;
  step.firings.push_back(firing);
  const auto value = [&](Term term) { return evaluate(term, step.after, firing); };

  absl::InlinedVector<std::pair<uint32_t, Number>, 4> writes;
  std::optional<uint32_t> contested;
  for (size_t i = 0; i < action.parts.size(); ++i) {
    if (firing.moves[i] == kNone) continue;
    const Part& part = action.parts[i];
    const Move& move = part.moves[firing.moves[i]];
    const Effect& effect = system.effects[move.effect];
    if (!action.internal) addOnce(step.machines, part.machine);
    if (move.transition != kNone) step.transitions.push_back(move.transition);
    for (const Mark& mark : effect.transitions) {
      if (value(mark.when).isTrue()) (mark.isEntry() ? step.entries : step.transitions).push_back(mark.index);
    }
    for (const Mark& mark : effect.outputs) {
      if (value(mark.when).isTrue()) addOnce(step.outputs, mark.index);
    }
    for (const Transfer& each : effect.transfers) {
      if (!value(each.when).isTrue()) continue;
      step.transfers.push_back({each.message, each.machine, each.isSend, value(each.isVoid).isTrue()});
      for (const Term scalar : each.values) step.transfers.back().values.push_back(value(scalar));
    }
    for (const Hazard& hazard : effect.hazards) {
      if (step.fault || !value(hazard.when).isTrue()) continue;
      step.fault = faultOf(hazard, hazard.value.isNull() ? "" : value(hazard.value).toString());
    }
    const auto others = static_cast<ptrdiff_t>(writes.size());
    for (const Assignment& assignment : effect.assignments) {
      if (!value(assignment.when).isTrue()) continue;
      const auto isSame = [&](const auto& write) { return write.first == assignment.variable; };
      if (std::any_of(writes.begin(), writes.begin() + others, isSame)) contested = assignment.variable;
      writes.emplace_back(assignment.variable, value(assignment.value));
    }
    if (move.target != kNone) writes.emplace_back(part.control, move.target);
  }
  if (contested && !step.fault) {
    step.fault = Fault{{}, clashOver(system, *contested)};
  }
  if (step.fault) return;
  for (auto& [variable, number] : writes) step.after[variable] = std::move(number);
}

}  // namespace fsmcheck
