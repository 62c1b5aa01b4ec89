// The conditions for taking a transition are tried from the weakest on. The first that no trace meets is to blame.
#include "tools/cover/blame.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "lower/time.hpp"
#include "model/atoms.hpp"
#include "model/chart.hpp"
#include "system/enabledness.hpp"
#include "term/eliminate.hpp"
#include "tools/cover/boundaries.hpp"

namespace fsmcheck {
namespace {

using model::Transition;

class Blamer {
 public:
  Blamer(Survey& survey, uint32_t index)
      : survey_(survey),
        model_(survey.spec().model),
        system_(survey.spec().system),
        index_(index),
        row_(model_.transitions[index]),
        machine_(model_.machines[row_.machine]),
        behaviour_(model_.behaviours[row_.behaviour]) {}

  Blame blame(bool mayAsk) {
    const bool hasSource = row_.source < machine_.states.size();
    if (hasSource && survey_.standing(survey_.targets().ofState(row_.machine, row_.source)) == Survey::Standing::Dead)
      return {row_.place, fmt::format("'{}' is never reached", sourceName(model_, row_))};
    const auto timeout = std::ranges::find(model_.time.timeouts, row_.event, &model::Timeout::event);
    const bool isTimeout = timeout != model_.time.timeouts.end();
    if (const model::Timeout* shorter = isTimeout ? preemptorOf(model_, system_, *timeout) : nullptr) {
      return {row_.place,
              fmt::format("the shorter timeout on line {} always leaves '{}' first", shorter->place.location().line,
                          sourceName(model_, row_)),
              Blame::Cause::Time};
    }
    try {
      if (const auto found = mayAsk && isTimeout ? askOfTimer() : std::nullopt) return *found;
      if (const auto found = mayAsk ? ask(hasSource) : std::nullopt) return *found;
    } catch (const Undecided&) {
      // It is dead all the same.
    }
    if (behaviour_.guardText.empty()) return {row_.place, "it never gets its turn", Blame::Cause::Turn};
    return {guardPlace(), fmt::format("its guard [{}] never lets it through", behaviour_.guardText),
            Blame::Cause::Turn};
  }

 private:
  /// A reader may have folded the guard into a constant, which is nowhere.
  Place guardPlace() const { return behaviour_.guardPlace.source ? behaviour_.guardPlace : row_.place; }

  std::optional<Blame> askOfTimer() {
    const std::optional<Timer> timer = timerOf(survey_.spec(), row_.event);
    const uint32_t state = row_.source;
    const Term source =
        state < machine_.states.size() ? model::isIn(model_, row_.machine, state) : model_.terms->boolean(true);
    if (!timer ||
        isEverMet(source && lessEqual(model_.terms->integer(timer->timeout->earliest.value_or(0)), timer->clock)))
      return std::nullopt;
    return Blame{row_.place, fmt::format("the machine never stays in '{}' for that long", sourceName(model_, row_)),
                 Blame::Cause::Time};
  }

  /// What in a statechart keeps the transition's event from ever finding its source active.
  std::optional<Blame> askOfChart(Term source) {
    const model::Chart& chart = *machine_.chart;
    const std::string_view name = sourceName(model_, row_);
    if (!survey_.targets().isWithinStep(index_) && !isEverMet(source))
      return Blame{row_.place, fmt::format("'{}' is always left in the step that enters it", name)};
    if (!survey_.targets().isWithinStep(index_) && !isEverMet(source && !model::isTerminal(model_, row_.machine)))
      return Blame{row_.place, fmt::format("the machine has stopped once it is in '{}'", name)};
    if (row_.source >= chart.root() || row_.event >= model_.events.size() ||
        chart.nodes[row_.source].doneEvent != row_.event)
      return std::nullopt;
    const auto completes = [&](const model::Chart::Node& node) {
      return node.kind == model::Chart::Kind::Final && chart.contains(row_.source, node.parent);
    };
    if (std::any_of(chart.nodes.begin(), chart.nodes.end(), completes)) return std::nullopt;
    return Blame{row_.place, fmt::format("'{}' has no final child, so it is never done", name)};
  }

  std::optional<Blame> ask(bool hasSource) {
    const std::string there = hasSource ? fmt::format(" in '{}'", sourceName(model_, row_)) : "";
    const Term source = hasSource ? model::isIn(model_, row_.machine, row_.source) : model_.terms->boolean(true);
    std::vector<Term> arguments;
    if (row_.event < model_.events.size()) {
      for (const model::Parameter& each : model_.events[row_.event].parameters) arguments.push_back(each.term);
    }
    if (auto found = machine_.chart ? askOfChart(source) : std::nullopt) return found;
    // A statechart reads some guards within a step, where a goal cannot look.
    const bool isSeen = !survey_.targets().isWithinStep(index_) && !behaviour_.guardText.empty();
    if (behaviour_.guard.term.isFalse() ||
        (isSeen && !behaviour_.guard.term.isTrue() && !isEverMet(source && exists(arguments, behaviour_.guard.term))))
      return Blame{guardPlace(), fmt::format("its guard [{}] never holds{}", behaviour_.guardText, there),
                   Blame::Cause::Guard};
    if (machine_.chart) return std::nullopt;

    std::vector<Term> offered;
    std::vector<Term> agreed;
    std::vector<std::string> partners;
    for (const Action& action : system_.actions) {
      const Term own = guardIn(action);
      if (own.isFalse()) continue;
      offered.push_back(exists(action.arguments, own));
      Term all = own;
      for (const Part& part : action.parts) {
        if (part.listens || part.machine == row_.machine) continue;
        all = all && hasMove(system_, part);
        if (part.machine != kNone) partners.push_back(model_.machines[part.machine].name);
      }
      agreed.push_back(exists(action.arguments, all));
    }
    if (!isEverMet(model_.terms->any(offered))) {
      const auto mayFault = [](const model::Behaviour& each) { return !each.guard.hazards.empty(); };
      const std::string rest = there + (std::any_of(model_.behaviours.begin(), model_.behaviours.end(), mayFault)
                                            ? ", unless a guard faults first"
                                            : "");
      if (behaviour_.isElse) return Blame{behaviour_.guardPlace, "another guard always holds" + rest};
      return Blame{row_.place, "another transition always goes before it" + rest};
    }
    if (isEverMet(model_.terms->any(agreed)))
      return Blame{row_.place, system_.timing ? "every step that takes it faults or breaks an invariant"
                                              : "every step that takes it faults"};
    return Blame{row_.place, fmt::format("{} never takes the event when it could be taken",
                                         partners.size() == 1 ? partners[0] : "some other machine")};
  }

  /// Where its machine may pick the transition for this action.
  Term guardIn(const Action& action) const {
    std::vector<Term> ways;
    for (const Part& part : action.parts) {
      if (part.machine != row_.machine) continue;
      const bool isStarred = row_.source == Transition::kEverySource;
      for (const Move& move : isStarred ? std::span(part.moves) : part.movesFrom(row_.source)) {
        if (move.transition != index_) continue;
        ways.push_back(equal(system_.variables[part.control].term, move.source) && move.guard);
      }
    }
    return model_.terms->any(ways);
  }

  bool isEverMet(Term condition) {
    constexpr double kSeconds = 1;
    const Answer answer = survey_.solve({ReachGoal{condition, model_.terms->boolean(false)}}, kSeconds);
    if (answer.verdict == Verdict::Unknown) throw Undecided(answer.method);
    return answer.verdict == Verdict::Found;
  }

  Survey& survey_;
  const model::Model& model_;
  const System& system_;
  const uint32_t index_;
  const Transition& row_;
  const model::Machine& machine_;
  const model::Behaviour& behaviour_;
};

}  // namespace

std::string_view sourceName(const model::Model& model, const Transition& transition) {
  const std::vector<model::State>& states = model.machines[transition.machine].states;
  return transition.source < states.size() ? std::string_view(states[transition.source].name) : "*";
}

std::optional<std::string_view> eventName(const model::Model& model, const Transition& transition) {
  if (transition.event == Transition::kSilent) return std::nullopt;
  return transition.event == Transition::kElse ? "else" : std::string_view(model.events[transition.event].name);
}

std::string_view targetName(const model::Model& model, const Transition& transition) {
  if (transition.target == Transition::kStay) return sourceName(model, transition);
  return model.machines[transition.machine].states[transition.target].name;
}

std::string transitionText(const model::Model& model, const Transition& transition) {
  std::string text(sourceName(model, transition));
  if (const auto event = eventName(model, transition)) text += fmt::format(" + {}", *event);
  const std::string& guard = model.behaviours[transition.behaviour].guardText;
  if (!guard.empty()) text += fmt::format(" [{}]", guard);
  return transition.target == Transition::kStay ? text : fmt::format("{} -> {}", text, targetName(model, transition));
}

std::vector<Blame> blame(Survey& survey, const std::vector<uint32_t>& dead) {
  const model::Model& model = survey.spec().model;
  std::vector<uint32_t> sources;
  for (const uint32_t index : dead) {
    const Transition& row = model.transitions[index];
    if (row.source < model.machines[row.machine].states.size())
      sources.push_back(survey.targets().ofState(row.machine, row.source));
  }
  constexpr double kSecondsForAll = 5;
  const Budget budget(&survey.budget(), kSecondsForAll);
  survey.settle(sources, budget);

  std::vector<Blame> blames;
  blames.reserve(dead.size());
  for (const uint32_t index : dead) blames.push_back(Blamer(survey, index).blame(!budget.stopped()));
  return blames;
}

}  // namespace fsmcheck
