#include "system/preimage.hpp"

#include <algorithm>

#include "base/budget.hpp"
#include "system/enabledness.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck {
namespace {

Term before(const System& system, const Firing& firing, Term after) {
  Terms& store = *system.terms;
  const Transformer transformer = transformerOf(system, firing);
  const Term condition = transformer.enabled && !transformer.faults && substitute(after, transformer.values);
  const std::vector<Term> inputs = leaves(condition, Role::Input);
  try {
    return exists(inputs, condition);
  } catch (const Undecided&) {
    TermMap<Term> own;
    for (const Term input : inputs) own[input] = store.constant(input.sort(), firing.valueOf(input));
    return substitute(condition, own);
  }
}

/// Calls `visit` with each move that the pick may stand for, and the condition that it does.
void forEachPicked(const Part& part, Term pick, absl::FunctionRef<void(const Move&, Term)> visit) {
  const int64_t last = std::min(pick.range().high->small(), std::ssize(part.moves) - 1);
  for (int64_t move = pick.range().low->small(); move <= last; ++move) visit(part.moves[move], equal(pick, move));
}

/// Of an Event, Output, Moves or Takes leaf.
Term signalOf(const System& system, const Action& action, std::span<const Term> picks, Term leaf) {
  if (leaf.is(Role::Event)) return system.terms->boolean(action.event == leaf.index());
  std::vector<Term> ways;
  for (const Part& part : action.parts) {
    forEachPicked(part, picks[&part - action.parts.data()], [&](const Move& move, Term taken) {
      if (leaf.is(Role::Moves)) {
        if (part.machine == leaf.index() && !action.internal) ways.push_back(taken);
        return;
      }
      if (leaf.is(Role::Takes) && move.transition == leaf.index()) ways.push_back(taken);
      const Effect& effect = system.effects[move.effect];
      for (const Mark& mark : leaf.is(Role::Takes) ? effect.transitions : effect.outputs) {
        if (mark.index == leaf.index()) ways.push_back(taken && mark.when);
      }
    });
  }
  return system.terms->any(ways);
}

void pickFurther(const Action& action, Firing& firing, absl::FunctionRef<void(const Firing&)> visit) {
  Budget::tick();
  if (firing.moves.size() == action.parts.size()) {
    if (std::count(firing.moves.begin(), firing.moves.end(), kNone) < std::ssize(action.parts)) visit(firing);
    return;
  }
  const Part& part = action.parts[firing.moves.size()];
  for (uint32_t move = 0; move < part.moves.size() + (part.listens ? 1 : 0); ++move) {
    firing.moves.push_back(move < part.moves.size() ? move : kNone);
    pickFurther(action, firing, visit);
    firing.moves.pop_back();
  }
}

}  // namespace

void forEachFiring(const System& system, uint32_t action, absl::FunctionRef<void(const Firing&)> visit) {
  Firing firing{action};
  pickFurther(system.actions[action], firing, visit);
}

std::vector<Term> picksOf(const System& system, const Firing& firing) {
  std::vector<Term> picks;
  for (const Part& part : system.actions[firing.action].parts) {
    picks.push_back(system.terms->integer(std::min<int64_t>(firing.moves[picks.size()], std::ssize(part.moves))));
  }
  return picks;
}

Transformer transformerOf(const System& system, const Action& action, std::span<const Term> picks) {
  Terms& store = *system.terms;
  std::vector<Term> needs = {action.internal ? system.unsettled : !system.unsettled};
  std::vector<Term> movers;
  std::vector<Term> faults;
  TermMap<Term> values;
  TermMap<Term> assigned;  // By earlier parts.
  const auto write = [&](uint32_t variable, Term when, Term value) {
    const Term leaf = system.variables[variable].term;
    Term& next = values.try_emplace(leaf, leaf).first->second;
    next = ite(when, value, next);
  };
  for (const Part& part : action.parts) {
    const Term pick = picks[movers.size()];
    const Term idles = equal(pick, std::ssize(part.moves));
    movers.push_back(!idles);
    if (!idles.isFalse()) needs.push_back(implies(idles, !hasMove(system, part)));
    std::vector<std::pair<Term, Term>> own;
    forEachPicked(part, pick, [&](const Move& move, Term taken) {
      needs.push_back(implies(taken, move.guard));
      if (move.source != kNone)
        needs.push_back(implies(taken, equal(system.variables[part.control].term, move.source)));
      if (move.target != kNone) write(part.control, taken, store.integer(move.target));
      for (const Hazard& hazard : system.effects[move.effect].hazards) faults.push_back(taken && hazard.when);
      for (const auto& [variable, value, when] : system.effects[move.effect].assignments) {
        write(variable, own.emplace_back(system.variables[variable].term, taken && when).second, value);
        if (assigned.contains(own.back().first)) faults.push_back(assigned.at(own.back().first) && own.back().second);
      }
    });
    for (const auto& [leaf, when] : own) {
      Term& already = assigned.try_emplace(leaf, store.boolean(false)).first->second;
      already = already || when;
    }
  }
  needs.push_back(store.any(movers));
  return {store.all(needs), store.any(faults), std::move(values)};
}

Transformer transformerOf(const System& system, const Firing& firing) {
  return transformerOf(system, system.actions[firing.action], picksOf(system, firing));
}

Term duringFiring(const System& system, const Action& action, std::span<const Term> picks, const Transformer& firing,
                  Term term) {
  const auto replace = [&](Term inner) {
    if (!inner.mentionsStep() || inner.is(Role::Input)) return inner;
    if (inner.op() != Op::Leaf) return Term();
    if (!inner.is(Role::After)) return signalOf(system, action, picks, inner);
    const Term leaf = system.variables[inner.index()].term;
    return firing.values.contains(leaf) ? firing.values.at(leaf) : leaf;
  };
  TermMap<Term> done;
  return rewrite(term, *system.terms, replace, done);
}

Term preimage(const System& system, const Step& step, Term after) {
  // From another state the same firings may leave more to settle, and then the step does not end with them.
  Term condition = after && !system.unsettled;
  for (auto firing = step.firings.rbegin(); firing != step.firings.rend(); ++firing) {
    condition = before(system, *firing, condition);
  }
  return condition;
}

}  // namespace fsmcheck
