#include "tools/equiv/arguments.hpp"

#include <algorithm>

#include "term/eliminate.hpp"
#include "term/walk.hpp"

namespace fsmcheck::equiv {
namespace {

constexpr uint64_t kFewCombinations = 16;
constexpr uint64_t kMostCombinations = 1 << 16;
constexpr size_t kMostLaterGuards = 64;

/// What the steps of one event ask of its arguments, in the alphabet's terms.
struct Demands {
  std::vector<Term> conditions;
  bool storesArgument = false;
};

/// The guards that a value will meet once it is stored, as a hint of which values are worth trying.
void addLaterGuards(const System& system, const Assignment& store, std::vector<Term>& conditions) {
  const TermMap<Term> stored = {{system.variables[store.variable].term, store.value}};
  const size_t most = conditions.size() + kMostLaterGuards;
  for (const Action& action : system.actions) {
    for (const Part& part : action.parts) {
      for (const Move& move : part.moves) {
        if (!move.guard.mentions(Role::State) || conditions.size() == most) continue;
        if (const Term met = substitute(move.guard, stored); met != move.guard) conditions.push_back(met);
      }
    }
  }
}

void addDemands(const Alphabet& alphabet, const Alphabet::Reading& reading, const System& system,
                const std::vector<bool>& matters, const State& state, Demands& demands) {
  const Action& action = system.actions[reading.action];
  const auto readsArgument = [&](Term term) {
    const std::vector<Term> read = leaves(term, Role::Input);
    return std::find_first_of(read.begin(), read.end(), action.arguments.begin(), action.arguments.end()) != read.end();
  };
  std::vector<Term> own;
  const auto addMove = [&](const Move& move) {
    const Effect& effect = system.effects[move.effect];
    own.push_back(move.guard);
    for (const Hazard& hazard : effect.hazards) own.push_back(hazard.when);
    for (const Mark& mark : effect.outputs) own.push_back(mark.when);
    for (const Assignment& assignment : effect.assignments) {
      if (!matters[assignment.variable]) continue;
      own.push_back(assignment.when);
      if (assignment.value.sort() == Sort::Bool) {
        own.push_back(assignment.value);
      } else if (readsArgument(assignment.value)) {
        demands.storesArgument = true;
        addLaterGuards(system, assignment, own);
      }
    }
  };
  for (const Part& part : action.parts) {
    for (const Move& move : part.movesFrom(kNone)) addMove(move);
    if (part.control == kNone) continue;
    for (const Move& move : part.movesFrom(state[part.control].small())) addMove(move);
  }

  Terms& store = *alphabet.terms;
  const auto common = [&](Term term) {
    if (term.op() != Op::Leaf) return Term();
    if (term.is(Role::State)) return store.constant(term.sort(), state[term.index()]);
    const auto found = std::find(action.arguments.begin(), action.arguments.end(), term);
    if (found != action.arguments.end()) return reading.arguments[found - action.arguments.begin()];
    return store.leaf(Role::Scratch, term.index(), term.sort(), term.range());
  };
  TermMap<Term> done;
  for (const Term condition : own) {
    if (condition.mentions(Role::Input)) demands.conditions.push_back(rewrite(condition, store, common, done));
  }
}

/// Extends `chosen` by a value for each parameter that has none yet.
void choose(std::span<const model::Parameter> parameters, const std::vector<Term>& conditions,
            std::vector<Number>& chosen, Arguments& all, bool& isExact) {
  if (chosen.size() == parameters.size()) return all.push_back(chosen);
  const Term leaf = parameters[chosen.size()].term;
  const TestPoints points = testPoints(leaf, conditions);
  isExact &= points.complete;
  std::vector<Number> values;
  for (const Term point : points.values) {
    isExact &= point.isConstant();
    Number value = evaluate(point, defaultValue);
    if (leaf.range().contains(value)) values.push_back(std::move(value));
  }
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  for (const Number& value : values) {
    if (all.size() >= kMostCombinations) {
      isExact = false;
      return;
    }
    std::vector<Term> left;
    if (chosen.size() + 1 < parameters.size()) {
      const TermMap<Term> bound = {{leaf, leaf.store().constant(leaf.sort(), value)}};
      for (const Term condition : conditions) left.push_back(substitute(condition, bound));
    }
    chosen.push_back(value);
    choose(parameters, left, chosen, all, isExact);
    chosen.pop_back();
  }
}

}  // namespace

std::optional<Arguments> everyCombination(const Alphabet::Event& event, uint64_t most) {
  Arguments all(1);
  for (const model::Parameter& parameter : event.parameters) {
    if (!countValues(parameter.term, most / all.size())) return std::nullopt;
    Arguments longer;
    for (const std::vector<Number>& values : all) {
      for (const Number& value : valuesOf(parameter.term)) longer.emplace_back(values).push_back(value);
    }
    all = std::move(longer);
  }
  return all;
}

Arguments argumentsToTry(const Alphabet& alphabet, uint32_t event, const std::array<Side, 2>& sides,
                         std::array<uint32_t, 2> sets, bool& isExact) {
  const Alphabet::Event& common = alphabet.events[event];
  if (auto few = everyCombination(common, kFewCombinations)) return std::move(*few);
  Demands demands;
  for (size_t side = 0; side < 2; ++side) {
    const Alphabet::Reading& reading = common.readings[side];
    if (reading.action == kNone) continue;
    demands.conditions.push_back(reading.fits);
    for (const uint32_t node : sides[side].members(sets[side])) {
      addDemands(alphabet, reading, alphabet.specs[side]->system, sides[side].matters(),
                 sides[side].graph().state(node), demands);
    }
  }
  Arguments samples;
  std::vector<Number> chosen;
  bool missesNothing = !demands.storesArgument;
  choose(common.parameters, demands.conditions, chosen, samples, missesNothing);
  if (missesNothing) return samples;
  if (auto all = everyCombination(common, kMostCombinations)) return std::move(*all);
  isExact = false;
  return samples;
}

}  // namespace fsmcheck::equiv
