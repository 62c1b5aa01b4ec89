// Joins the statecharts' parts to the system's actions. All charts settle in lock step, in one internal action, so that
// the order of the machines does not matter.
#include "lower/chart/charts.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "lower/chart/hidden.hpp"
#include "lower/chart/parts.hpp"
#include "system/enabledness.hpp"

namespace fsmcheck::chart {
namespace {

using Charts = std::deque<ChartParts>;

/// Where starting only gives variables constant values, makes those their initial values.
bool foldStarts(const std::vector<std::vector<Effect>>& starts, System& system) {
  TermMap<Term> initial;
  for (const Variable& variable : system.variables) {
    if (variable.initial.size() == 1) {
      initial[variable.term] = system.terms->constant(variable.term.sort(), variable.initial.front());
    }
  }
  std::map<uint32_t, Number> values;
  for (const std::vector<Effect>& ways : starts) {
    if (ways.size() > 1 || !ways.front().transfers.empty()) return false;
    for (const Hazard& hazard : ways.front().hazards) {
      if (!substitute(hazard.when, initial).isFalse()) return false;
    }
    for (const Assignment& assignment : ways.front().assignments) {
      const Term when = substitute(assignment.when, initial);
      const Term value = substitute(assignment.value, initial);
      if (when.isFalse()) continue;
      // The condition on starts is about the value that this would replace.
      if (!system.start.isNull() && system.variables[assignment.variable].initial.size() != 1) return false;
      if (!when.isTrue() || !value.isConstant() || !values.emplace(assignment.variable, value.value()).second) {
        return false;
      }
    }
  }
  for (const auto& [variable, value] : values) system.variables[variable].initial = {value};
  for (const std::vector<Effect>& ways : starts) {
    const std::vector<Mark>& entries = ways.front().transitions;
    system.startEntries.insert(system.startEntries.end(), entries.begin(), entries.end());
  }
  return true;
}

/// Returns whether starting is a firing.
bool addStarts(Charts& charts, System& system) {
  std::vector<std::vector<Effect>> starts;
  for (const ChartParts& chart : charts) starts.push_back(chart.starts());
  if (foldStarts(starts, system)) return false;
  for (size_t i = 0; i < charts.size(); ++i) charts[i].startBySettling(std::move(starts[i]));
  return true;
}

/// Makes the action need a move of one of the parts, which all listen.
void addBlocking(std::vector<Part>& parts, bool isAlone, System& system) {
  if (parts.size() == 1) {
    parts.front().listens = false;
  } else if (!isAlone) {
    std::vector<Term> moves;
    moves.reserve(parts.size());
    for (const Part& part : parts) moves.push_back(hasMove(system, part));
    parts.push_back({kNone, kNone, false, {{kNone, kNone, system.terms->any(moves), addEffect(system, {}), kNone}}});
  }
}

void addEventParts(const model::Model& model, Charts& charts, System& system) {
  std::map<uint32_t, size_t> actionOf;
  for (size_t i = 0; i < system.actions.size(); ++i) actionOf[system.actions[i].event] = i;
  std::map<uint32_t, std::vector<ChartParts*>> takers;
  for (ChartParts& chart : charts) {
    for (const auto& [event, contenders] : chart.triggers().byEvent) {
      if (!model.events[event].internal) takers[event].push_back(&chart);
    }
  }
  for (const auto& [event, all] : takers) {
    if (actionOf.try_emplace(event, system.actions.size()).second) {
      Action& action = system.actions.emplace_back();
      action.event = event;
      for (const model::Parameter& parameter : model.events[event].parameters)
        action.arguments.push_back(parameter.term);
    }
    std::vector<Part>& joined = system.actions[actionOf.at(event)].parts;
    for (ChartParts* chart : all) {
      std::vector<Part> parts = chart->forEvent(event);
      const std::vector<uint32_t>& listens = model.machines[parts.front().machine].listens;
      if (std::find(listens.begin(), listens.end(), event) == listens.end()) {
        addBlocking(parts, all.size() == 1 && joined.empty(), system);
      }
      joined.insert(joined.end(), parts.begin(), parts.end());
    }
  }
}

/// Charts that wait for no other run side by side. One that does may have to wait for all of them.
uint32_t settlingBound(const Charts& charts, bool withStart) {
  uint64_t longest = 0;
  uint64_t waiting = 0;
  for (const ChartParts& chart : charts) {
    const bool disturbed = std::any_of(charts.begin(), charts.end(), [&](const ChartParts& other) {
      return &other != &chart && chart.bounds().waitsFor(other.bounds());
    });
    const uint64_t own = chart.bounds().microSteps(disturbed, withStart);
    longest = disturbed ? longest : std::max(longest, own);
    waiting += disturbed ? own : 0;
  }
  return longest + waiting < System::kMaxSettling ? longest + waiting : kNone;
}

void addSettling(const model::Model& model, Charts& charts, bool withStart, System& system) {
  Action settle;
  settle.internal = true;
  for (ChartParts& chart : charts) {
    auto [part, due] = chart.forSettling();
    if (due.isFalse()) continue;
    if (system.settlingPlace.source == nullptr && chart.bounds().microSteps(false, withStart) == kNone) {
      system.settlingPlace = model.machines[part.machine].place;
    }
    system.unsettled = system.unsettled || due;
    settle.parts.push_back(std::move(part));
  }
  if (settle.parts.empty()) return;
  if (settle.parts.size() == 1) settle.parts.front().listens = false;
  if (system.settlingPlace.source == nullptr) system.settlingPlace = model.machines[settle.parts.front().machine].place;
  system.actions.push_back(std::move(settle));
  system.settlesWithin = settlingBound(charts, withStart);
}

}  // namespace

void addCharts(const model::Model& model, System& system) {
  Charts charts;
  for (uint32_t machine = 0; machine < model.machines.size(); ++machine) {
    if (model.machines[machine].chart) charts.emplace_back(model, machine, system);
  }
  if (!charts.empty()) {
    const bool withStart = addStarts(charts, system);
    addEventParts(model, charts, system);
    for (ChartParts& chart : charts) {
      if (chart.triggers().silent.empty()) continue;
      Part part = chart.forSilentSteps();
      part.listens = false;
      system.actions.push_back({kNone, {}, {std::move(part)}, false});
    }
    addSettling(model, charts, withStart, system);
  }
}

}  // namespace fsmcheck::chart
