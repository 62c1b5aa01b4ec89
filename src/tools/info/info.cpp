#include "fsmcheck/info.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "base/diagnostics.hpp"
#include "check/loaded_spec.hpp"
#include "import/link/import.hpp"
#include "model/chart.hpp"
#include "portfolio/portfolio.hpp"
#include "search/engines.hpp"

namespace fsmcheck {
namespace {

constexpr double kCensusSeconds = 3;
constexpr double kGlancingSeconds = 0.5;

std::vector<uint32_t> initialStatesOf(const model::Model& model, const model::Machine& machine) {
  std::vector<uint32_t> states;
  if (machine.chart) {
    for (const auto& start : machine.chart->starts) states.insert(states.end(), start.begin(), start.end());
  } else {
    for (const Number& value : model.slots[machine.control].initial) states.push_back(value.small());
  }
  return states;
}

MachineInfo describeMachine(const model::Model& model, const model::Machine& machine) {
  MachineInfo info{machine.name};
  for (const model::State& state : machine.states) {
    info.states.push_back(state.name);
    if (state.terminal) info.terminal.push_back(state.name);
    if (state.accepting) info.accepting.push_back(state.name);
  }
  for (const uint32_t state : initialStatesOf(model, machine)) info.initial.push_back(machine.states.at(state).name);
  return info;
}

/// The events that are proved never to happen.
std::vector<uint32_t> unusedEvents(const LoadedSpec& spec, const SolveOptions& options) {
  Terms& terms = *spec.system.terms;
  std::vector<uint32_t> events;
  std::vector<Goal> goals;
  for (uint32_t event = 0; event < spec.model.events.size(); ++event) {
    if (spec.model.events[event].internal) continue;
    events.push_back(event);
    goals.push_back({ReachGoal{terms.boolean(false), terms.leaf(Role::Event, event)}});
  }
  const Budget whole(options);
  const Budget budget(&whole, kGlancingSeconds);
  Portfolio portfolio(spec.system, options);
  portfolio.expect(goals);
  std::vector<uint32_t> unused;
  for (size_t i = 0; i < goals.size(); ++i) {
    const Answer answer = portfolio.glance(goals[i], budget);
    if (answer.verdict == Verdict::Unknown) break;  // The space is too large to settle the others either.
    if (answer.verdict == Verdict::None) unused.push_back(events[i]);
  }
  return unused;
}

}  // namespace

Info inspect(const Spec& spec, const SolveOptions& options) {
  const model::Model& model = spec.loaded().model;
  Info info{spec.loaded().format};
  for (const model::Machine& machine : model.machines) {
    info.machines.push_back(describeMachine(model, machine));
    info.states += machine.states.size();
  }
  for (const model::Transition& transition : model.transitions) ++info.machines[transition.machine].transitions;
  info.transitions = model.transitions.size();
  for (const model::Event& event : model.events) {
    if (!event.internal) info.events.push_back(event.name);
  }
  for (const model::Output& output : model.outputs) info.outputs.push_back(output.name);
  for (const model::Variable& variable : model.variables) info.variables.push_back(variable.name);
  std::vector<uint32_t> guardChoices;
  std::set<std::tuple<const Source*, uint32_t, std::string>> listed;
  for (const model::FreeChoice& choice : model.freeChoices) {
    if (choice.inGuard) guardChoices.push_back(choice.term.index());
    if (!listed.emplace(choice.place.source, choice.place.offset, choice.text).second) continue;
    info.freeChoices.push_back(diagnose(Diagnostic::Severity::Note, choice.place, choice.text));
  }

  SolveOptions limited = options;
  limited.timeoutSeconds = options.timeoutSeconds.value_or(kCensusSeconds);
  try {
    const Census census = takeCensus(spec.loaded().system, Budget(limited), guardChoices);
    info.reachable = census.states;
    info.depth = census.depth;
  } catch (const Undecided& reason) {
    info.whyNotCounted = reason.what();
  }
  return info;
}

std::vector<std::string> constantsOf(const std::string& path, const LoadOptions& options) {
  Sources sources;
  Diagnostics warnings;
  const Imported imported = readSpec(sources.read(path), options, sources, warnings);
  std::vector<std::string> names;
  names.reserve(imported.tree.constants.size());
  for (const syntax::Constant& constant : imported.tree.constants) names.push_back(constant.name.text);
  return names;
}

std::vector<Diagnostic> warnOfUnusedEvents(const Spec& spec, const SolveOptions& options) {
  // The members of a family or an indexed event share a declaration, and so one warning.
  std::map<std::pair<std::string, uint32_t>, std::vector<const model::Event*>> byDeclaration;
  for (const uint32_t index : unusedEvents(spec.loaded(), options)) {
    const model::Event& event = spec.loaded().model.events[index];
    byDeclaration[{event.place.location().file, event.place.offset}].push_back(&event);
  }
  std::vector<Diagnostic> warnings;
  for (const auto& [declaration, events] : byDeclaration) {
    const std::string& name = events.front()->name;
    warnings.push_back(diagnose(
        Diagnostic::Severity::Warning, events.front()->place,
        events.size() == 1 ? fmt::format("the event '{}' never happens", name)
                           : fmt::format("the event '{}' and {} more like it never happen", name, events.size() - 1)));
  }
  return warnings;
}

}  // namespace fsmcheck
