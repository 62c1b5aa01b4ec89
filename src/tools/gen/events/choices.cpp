// The part of a Layout that finds what a system leaves open: moves that may be enabled together, and free values.
#include <algorithm>

#include <fmt/core.h>

#include "term/linear.hpp"
#include "tools/gen/events/layout.hpp"

namespace fsmcheck::gen {
namespace {

/// Past this many moves from one state, they are not compared in pairs.
constexpr size_t kMostCompared = 64;

bool areExclusive(const System& system, const Part& part, const Move& a, const Move& b) {
  const Term here = a.source == kNone ? a.guard : a.guard && equal(system.variables[part.control].term, a.source);
  return (here && b.guard).isFalse() || simplifyGiven(b.guard, here).isFalse() ||
         simplifyGiven(here, b.guard).isFalse();
}

/// False only if it is plain that at most one move is ever enabled.
bool mayOverlap(const System& system, const Part& part) {
  for (const Move& move : part.moves) {
    const std::span<const Move> siblings = part.movesFrom(move.source);
    const std::span<const Move> general = move.source == kNone ? std::span<const Move>() : part.movesFrom(kNone);
    if (siblings.size() + general.size() > kMostCompared) return true;
    const auto overlaps = [&](const Move& other) { return !areExclusive(system, part, move, other); };
    if (std::any_of(siblings.data(), &move, overlaps) || std::any_of(general.begin(), general.end(), overlaps))
      return true;
  }
  return false;
}

bool reads(std::span<const Term> terms, Term leaf) {
  const std::vector<Term> read = leaves(terms, leaf.role());
  return std::find(read.begin(), read.end(), leaf) != read.end();
}

}  // namespace

uint32_t Layout::addChoice(std::string_view name, std::string text) {
  choices.push_back({globals_.claim(upper(prefix + "CHOICE_" + word(name.substr(0, 48)))), std::move(text)});
  return choices.size() - 1;
}

void Layout::findUnknownGuards() {
  const auto isGuard = [&](uint32_t variable) {
    return std::any_of(model.freeChoices.begin(), model.freeChoices.end(),
                       [&](const model::FreeChoice& each) { return each.inGuard && each.term.index() == variable; });
  };
  std::vector<Term> settling = {system.unsettled};
  for (const Action& action : system.actions) {
    if (!action.internal) continue;
    for (const Part& part : action.parts) {
      for (const Term term : termsOf(system, part)) settling.push_back(term);
      for (const Move& move : part.moves) {
        for (const Assignment& each : system.effects[move.effect].assignments) {
          if (each.value.is(Role::Input) && isGuard(each.variable))
            unknownGuards_.push_back({each.variable, each.value, move.guard});
        }
      }
    }
  }
  settling = leaves(settling, Role::State);
  for (const UnknownGuard& guard : unknownGuards_) {
    if (!reads(settling, system.variables[guard.variable].term)) unasked_[guard.choice] = true;
  }
}

std::vector<Layout::UnknownGuard> Layout::unknownGuardsOf(const Action& action) const {
  std::vector<UnknownGuard> guards = unknownGuards_;
  if (guards.empty()) return guards;
  std::vector<Term> read;
  for (const Part& part : action.parts) {
    for (const Term leaf : leaves(termsOf(system, part), Role::State)) read.push_back(leaf);
  }
  std::erase_if(guards, [&](const UnknownGuard& guard) { return !reads(read, system.variables[guard.variable].term); });
  return guards;
}

void Layout::addChoices() {
  for (const model::FreeChoice& free : model.freeChoices) {
    const auto guard = std::find_if(unknownGuards_.begin(), unknownGuards_.end(), [&](const UnknownGuard& each) {
      return free.inGuard && each.variable == free.term.index();
    });
    choiceOfLeaf[guard == unknownGuards_.end() ? free.term : guard->choice] =
        addChoice(free.text, fmt::format("{} ({})", free.text, shortPlace(free.place)));
  }
  for (const Variable& variable : system.variables) {
    if (variable.initial.size() == 1 || choiceOfLeaf.contains(variable.term)) continue;
    choiceOfLeaf[variable.term] = addChoice("initial_" + variable.name, "the initial value of " + variable.name);
  }
  for (const Action& action : system.actions) {
    const std::string step = action.event != kNone ? model.events[action.event].name
                             : action.internal     ? "settling"
                                                   : "advance";
    for (const Part& part : action.parts) {
      const std::string machine = part.machine == kNone ? "" : model.machines[part.machine].name;
      if (mayOverlap(system, part)) {
        choiceOfPart[&part] =
            addChoice(fmt::format("{}_{}", machine, step), fmt::format("the transition of {} on {}", machine, step));
      }
      for (const Move& move : part.moves) {
        const Effect& effect = system.effects[move.effect];
        for (const Term choice : effect.choices) {
          if (choiceOfLeaf.contains(choice)) continue;
          const auto target =
              std::find_if(effect.assignments.begin(), effect.assignments.end(), [&](const Assignment& each) {
                return reads({&each.value, 1}, choice);
              });
          const std::string name = target == effect.assignments.end() ? step : system.variables[target->variable].name;
          choiceOfLeaf[choice] =
              addChoice(name, fmt::format("a free value for {} ({})", name, shortPlace(placeOf(move))));
        }
      }
    }
  }
}

}  // namespace fsmcheck::gen
