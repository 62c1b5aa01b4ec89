#include "space/reduce/accesses.hpp"

#include <algorithm>

#include "system/footprint.hpp"

namespace fsmcheck::search {
namespace {

/// `value` is null where nothing is known of it.
void addChange(Access& access, const Case& one, Term leaf, Term value) {
  Change change{leaf.index()};
  for (const auto& [variable, needed] : one.before) {
    if (variable == change.variable) change.from = needed;
  }
  if (!value.isNull() && value.isConstant() && value.value().isSmall()) change.to = value.value().small();
  if (change.from && change.to) {
    if (change.from == change.to) return;
    change.direction = change.from < change.to ? 1 : -1;
  } else if (!value.isNull() && value.op() == Op::Add && value.operands().size() == 2 && value[0] == leaf &&
             value[1].isConstant() && value[1].value() != 0) {
    change.direction = value[1].value() > 0 ? 1 : -1;
  }
  access.changes.push_back(change);
}

void addCase(Access& access, const System& system, const Case& one) {
  std::vector<Term> terms = one.effectTerms();
  terms.push_back(one.guard);
  for (const Term leaf : leaves(terms, Role::State)) access.reads.push_back(leaf.index());
  for (const auto& [variable, value] : one.before) access.reads.push_back(variable);
  for (const auto& [variable, value] : one.after)
    addChange(access, one, system.variables[variable].term, system.terms->integer(value));
  for (const auto& [leaf, value, when] : one.updates) {
    if (leaf.is(Role::State) && value != leaf) addChange(access, one, leaf, when.isTrue() ? value : Term());
  }
}

void addWholePart(Access& access, const Space& space, const Part& part) {
  for (const Move& move : part.moves) {
    const Footprint footprint = footprintOf(space.system, part, move);
    access.reads.insert(access.reads.end(), footprint.reads.begin(), footprint.reads.end());
    for (const uint32_t variable : footprint.writes) {
      if (space.kept[variable]) access.changes.push_back({variable});
    }
  }
}

}  // namespace

Processes::Processes(const System& system) {
  for (const Action& action : system.actions) {
    for (const Part& part : action.parts) {
      if (part.machine != kNone) machines_ = std::max<uint64_t>(machines_, part.machine + 1);
    }
  }
  count_ = std::min<uint64_t>(machines_, 64);
}

std::vector<Access> accessesOf(const Space& space) {
  const Processes processes(space.system);
  std::vector<Access> accesses(space.rules.size());
  for (size_t index = 0; index < accesses.size(); ++index) {
    const Rule& rule = space.rules[index];
    if (rule.isShare) continue;
    Access& access = accesses[index];
    const std::vector<Part>& parts = space.system.actions[rule.action].parts;
    const bool isCompound = rule.compound != kNone;
    for (size_t i = 0; i < parts.size(); ++i) {
      if (isCompound || space.moves[rule.firstMove + i] != kNone) access.processes |= processes.of(parts[i].machine);
      if (isCompound) addWholePart(access, space, parts[i]);
    }
    if (!isCompound) addCase(access, space.system, space.cases[index]);
  }
  return accesses;
}

}  // namespace fsmcheck::search
