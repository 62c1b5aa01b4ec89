#include "system/system.hpp"

#include <algorithm>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "system/execution.hpp"

namespace fsmcheck {
namespace {

/// Marks the variables that terms read, visiting each subterm once over all calls.
class Readers {
 public:
  explicit Readers(size_t variables) : read(variables), unread_(variables) {}

  void add(Term root) {
    if (unread_ == 0 || seen_.contains(root)) return;
    for (pending_ = {root}; !pending_.empty();) {
      const Term term = pending_.back();
      pending_.pop_back();
      if (term.isConstant() || !seen_.insert(term).second) continue;
      if (term.is(Role::State) || term.is(Role::After)) mark(term.index());
      pending_.insert(pending_.end(), term.operands().begin(), term.operands().end());
    }
  }

  void mark(uint32_t variable) {
    if (read[variable]) return;
    fresh.push_back(variable);
    --unread_;
    read[variable] = true;
  }

  std::vector<bool> read;
  std::vector<uint32_t> fresh;

 private:
  size_t unread_;
  std::vector<Term> pending_;
  absl::flat_hash_set<Term> seen_;
};

}  // namespace

std::span<const Move> Part::movesFrom(uint32_t source) const {
  // In a complete table the one move from each state stands at that state's index.
  const auto isAt = [&](size_t index) { return index < moves.size() && moves[index].source == source; };
  if (isAt(source) && !isAt(size_t{source} - 1) && !isAt(size_t{source} + 1)) return {&moves[source], 1};
  if (moves.empty() || moves.back().source < source) return {};
  const auto first = std::partition_point(moves.begin(), moves.end(), [&](const Move& m) { return m.source < source; });
  return {first, std::partition_point(first, moves.end(), [&](const Move& m) { return m.source == source; })};
}

void startOnlyAt(System& system, std::span<const Number> state) {
  for (size_t i = 0; i < state.size(); ++i) system.variables[i].initial = {state[i]};
  system.start = {};
  system.symmetries.clear();
}

std::vector<Term> startTests(const System& system) {
  std::vector<Term> tests(system.variables.size());
  if (system.start.isNull()) return tests;
  for (const Term part : split(Op::And, system.start)) {
    const std::vector<Term> read = leaves(part, Role::State);
    Term& test = tests[read.empty() ? 0 : read.back().index()];
    test = test.isNull() ? part : test && part;
  }
  return tests;
}

bool mayFault(const System& system) {
  const auto hasHazard = [](const Effect& effect) { return !effect.hazards.empty(); };
  const auto isContested = [&](const Action& action) { return !contestedVariables(system, action).empty(); };
  return (!system.unsettled.isFalse() && system.settlesWithin > System::kMaxSettling) ||
         std::any_of(system.effects.begin(), system.effects.end(), hasHazard) ||
         std::any_of(system.actions.begin(), system.actions.end(), isContested);
}

std::vector<uint32_t> contestedVariables(const System& system, const Action& action) {
  std::vector<uint32_t> contested;
  if (action.parts.size() < 2) return contested;
  absl::flat_hash_map<uint32_t, const Part*> writers;
  for (const Part& part : action.parts) {
    for (const Move& move : part.moves) {
      for (const Assignment& assignment : system.effects[move.effect].assignments) {
        const Part* first = writers.try_emplace(assignment.variable, &part).first->second;
        if (first != &part) contested.push_back(assignment.variable);
      }
    }
  }
  std::sort(contested.begin(), contested.end());
  contested.erase(std::unique(contested.begin(), contested.end()), contested.end());
  return contested;
}

std::string clashOver(const System& system, uint32_t variable) {
  for (const Collection& each : system.collections) {
    if (each.isChannel && variable - each.first < each.count) return "two machines use one channel in one step";
  }
  return "two machines assign '" + system.variables[variable].name + "' in one step";
}

std::vector<bool> relevantVariables(const System& system, std::span<const Term> observed) {
  Readers readers(system.variables.size());
  for (const Term term : observed) readers.add(term);
  readers.add(system.unsettled);
  if (!system.start.isNull()) readers.add(system.start);
  for (const Action& action : system.actions) {
    for (const uint32_t variable : contestedVariables(system, action)) readers.mark(variable);
    for (const Part& part : action.parts) {
      if (part.control != kNone) readers.mark(part.control);
      for (const Move& move : part.moves) {
        if (!move.guard.isConstant()) readers.add(move.guard);
        // A step faults if it comes back to a state within itself, so whatever it changes on the way decides that.
        if (!action.internal || system.settlesWithin != kNone) continue;
        for (const Assignment& assignment : system.effects[move.effect].assignments) readers.mark(assignment.variable);
      }
    }
  }

  const auto observes = [&](Role role) {
    return std::any_of(observed.begin(), observed.end(), [&](Term term) { return term.mentions(role); });
  };
  const bool outputs = observes(Role::Output);
  const bool transitions = observes(Role::Takes);
  std::vector<std::vector<const Assignment*>> writes(system.variables.size());
  for (const Effect& effect : system.effects) {
    for (const Hazard& hazard : effect.hazards) readers.add(hazard.when);
    for (const Assignment& assignment : effect.assignments) writes[assignment.variable].push_back(&assignment);
    for (const Mark& mark : effect.outputs) {
      if (outputs) readers.add(mark.when);
    }
    for (const Mark& mark : effect.transitions) {
      if (transitions) readers.add(mark.when);
    }
  }
  while (!readers.fresh.empty()) {
    const uint32_t variable = readers.fresh.back();
    readers.fresh.pop_back();
    for (const Assignment* assignment : writes[variable]) {
      readers.add(assignment->value);
      readers.add(assignment->when);
    }
  }
  return readers.read;
}

Number someInitial(const Variable& variable) {
  return variable.initial.empty() ? defaultValue(variable.term) : variable.initial[0];
}

}  // namespace fsmcheck
