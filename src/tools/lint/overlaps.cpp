// Two transitions of one state and event that are enabled together. Two with no guard are a free choice that was meant.
#include <algorithm>
#include <array>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "check/describe.hpp"
#include "model/chart.hpp"
#include "model/data/text.hpp"
#include "system/stepper.hpp"
#include "system/timing.hpp"
#include "term/eliminate.hpp"
#include "term/walk.hpp"
#include "tools/cover/blame.hpp"
#include "tools/lint/linter.hpp"

namespace fsmcheck {
namespace {

using model::Transition;

/// Whether each of its scalars has a name that a spec would write.
bool hasNamedScalars(const model::Type& type) {
  return type.is(model::Type::Kind::Array) ? hasNamedScalars(*type.element) : type.isScalar();
}

class Overlaps {
 public:
  explicit Overlaps(Linter& linter) : linter_(linter), model_(linter.model) {}

  void find() {
    using Tier = std::tuple<uint32_t, uint32_t, uint32_t>;
    const auto tierOf = [](const Transition& row) { return Tier{row.machine, row.source, row.event}; };
    absl::flat_hash_map<Tier, std::vector<uint32_t>> tiers;
    for (const Transition& row : model_.transitions) {
      if (isGuarded(row)) tiers[tierOf(row)];
    }
    for (uint32_t index = 0; index < model_.transitions.size() && !tiers.empty(); ++index) {
      const auto tier = tiers.find(tierOf(model_.transitions[index]));
      if (tier == tiers.end() || !mayCompete(index)) continue;
      for (const uint32_t earlier : tier->second) compare(earlier, index);
      tier->second.push_back(index);
    }
  }

 private:
  const model::Behaviour& behaviourOf(uint32_t index) const {
    return model_.behaviours[model_.transitions[index].behaviour];
  }
  bool isGuarded(const Transition& row) const { return !model_.behaviours[row.behaviour].guardText.empty(); }

  /// SCXML and XState take the first in order, and nothing is known of a guard that could not be translated.
  bool mayCompete(uint32_t index) const {
    const auto& chart = model_.machines[model_.transitions[index].machine].chart;
    const uint32_t receives = behaviourOf(index).receives;
    if (model_.transitions[index].added || (receives != kNone && model_.isRendezvous(model_.events[receives])))
      return false;
    if (chart && (chart->rules != model::Chart::Rules::Tiers || linter_.survey.targets().isWithinStep(index)))
      return false;
    const std::vector<Term> read = leaves(behaviourOf(index).guard.term, Role::State);
    const auto isRead = [&](const model::FreeChoice& choice) {
      return choice.inGuard && std::find(read.begin(), read.end(), choice.term) != read.end();
    };
    return !behaviourOf(index).isElse && std::none_of(model_.freeChoices.begin(), model_.freeChoices.end(), isRead);
  }

  /// Most guards are plainly apart, and need no search.
  bool isSatisfiable(Term condition) {
    constexpr size_t kMostLeaves = 3;
    const auto [entry, isNew] = satisfiable_.try_emplace(condition, !condition.isFalse());
    std::vector<Term> free = leaves(condition, Role::Input);
    for (const Term leaf : leaves(condition, Role::State)) free.push_back(leaf);
    try {
      if (isNew && free.size() <= kMostLeaves) entry->second = !exists(free, condition).isFalse();
    } catch (const Undecided&) {
      return true;
    }
    return entry->second;
  }

  void compare(uint32_t first, uint32_t second) {
    const Transition& row = model_.transitions[second];
    const Term both = behaviourOf(first).guard.term && behaviourOf(second).guard.term;
    if ((!isGuarded(row) && !isGuarded(model_.transitions[first])) || !isSatisfiable(both)) return;
    Terms& terms = *model_.terms;
    Term step = both && (terms.leaf(Role::Takes, first) || terms.leaf(Role::Takes, second));
    if (row.event < model_.events.size()) step = terms.leaf(Role::Event, row.event) && step;
    const Place other = model_.transitions[first].place;
    const auto word = [&spec = linter_.spec, first, second](const Execution& witness) {
      return wording(spec, first, second, witness);
    };
    linter_.add({"overlapping-guards", row.place, other,
                 fmt::format("whether its guard overlaps that of line {}", other.location().line),
                 [step] {
                   return Goal{ReachGoal{step.store().boolean(false), step}};
                 },
                 word});
  }

  static Probe::Wording wording(const LoadedSpec& spec, uint32_t first, uint32_t second, const Execution& witness) {
    const model::Model& model = spec.model;
    const Transition& earlier = model.transitions[first];
    const Transition& later = model.transitions[second];
    const std::array guards = {model.behaviours[earlier.behaviour].guard.term,
                               model.behaviours[later.behaviour].guard.term};
    std::vector<std::string> values;
    const State state = advanced(spec.system, witness.state(witness.steps.size() - 1), witness.steps.back().wait());
    const auto add = [&](const std::string& name, const Value& value) {
      const std::string text = fmt::format("{} = {}", name, model::textOf(value));
      if (values.empty() || values.back() != text) values.push_back(text);
    };
    if (later.event < model.events.size()) {
      const std::vector<Term> read = leaves(guards, Role::Input);
      const std::vector<model::Parameter>& parameters = model.events[later.event].parameters;
      std::vector<Number> given;
      given.reserve(parameters.size());
      for (const model::Parameter& each : parameters) given.push_back(valueOf(each.term, state, &witness.steps.back()));
      for (const Argument& argument : describe(given, parameters)) {
        const auto isRead = [&](const model::Parameter& each) {
          return each.argument->name == argument.name && std::ranges::count(read, each.term) > 0;
        };
        if (std::ranges::any_of(parameters, isRead)) add(argument.name, argument.value);
      }
    }
    for (const Term leaf : leaves(guards, Role::State)) {
      const uint32_t slot = leaf.index();
      const auto machine = std::ranges::find(model.machines, slot, &model::Machine::control);
      const auto holds = [&](const model::Variable& each) { return slot - each.firstSlot < each.size(); };
      const auto variable = std::ranges::find_if(model.variables, holds);
      if (machine != model.machines.end()) {
        values.push_back(fmt::format("{} = {}", machine->name, machine->states[state[slot].small()].name));
      } else if (variable == model.variables.end() || hasNamedScalars(*variable->type)) {
        add(model.slots[slot].name, describe(state[slot], leaf.sort(), model.slots[slot].labels()));
      } else {
        add(variable->name, model::shownValue(*variable->type, std::span(state).subspan(variable->firstSlot)));
      }
    }
    return {later.place,
            fmt::format("the guards overlap: {} and, on line {}, {} are both enabled{}{}", transitionText(model, later),
                        earlier.place.location().line, transitionText(model, earlier), values.empty() ? "" : " with ",
                        fmt::join(values, ", ")),
            "either may be taken, whatever their order; '[else]' holds only where no other guard does",
            transitionText(model, earlier) + " and " + transitionText(model, later)};
  }

  Linter& linter_;
  const model::Model& model_;
  TermMap<bool> satisfiable_;
};

}  // namespace

void findOverlaps(Linter& linter) {
  if (linter.wants("overlapping-guards")) Overlaps(linter).find();
}

}  // namespace fsmcheck
