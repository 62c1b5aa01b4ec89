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
#include "space/expander.hpp"
#include "space/sampling.hpp"
#include "space/store/state_index.hpp"
#include "zones/zones.hpp"

namespace fsmcheck {
namespace {

constexpr double kCensusSeconds = 3;
constexpr uint64_t kGlancingSteps = 30'000;
constexpr uint64_t kWalkingSteps = 2'000;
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

/// Marks the events of the steps that a short search meets. Whether it has met every step.
bool markEvents(const System& system, const Budget& budget, std::vector<bool>& happens) {
  search::Effort effort{&budget, kGlancingSteps + 2 * search::countMoves(system)};
  const search::Space space(system, {});
  search::Expander expander(space);
  search::StateIndex states(space.words);
  expander.starts(effort, [&](const search::Word* start) {
    if (start) states.add(start);
  });
  const auto expand = [&](const search::Word* state) {
    expander.expand(state, effort, [&](const search::Word* after) {
      effort.spend(space.stepCost());
      if (!after) return;
      const uint32_t event = system.actions[space.rules[expander.visibleRule()].action].event;
      if (event != kNone) happens[event] = true;
      states.add(after);
    });
  };
  try {
    for (uint32_t next = 0; next < states.size(); ++next) expand(states[next]);
  } catch (const Undecided&) {
    // Walks get further, and each event that they meet is spared a search of its own.
    effort.steps = kGlancingSteps;
    search::Expander walker(space);
    search::sampleStates(walker, nullptr, kWalkingSteps, budget,
                         [&](const search::Word* state, const search::Word* /*before*/) { expand(state); });
    return false;
  }
  return !expander.sampled;
}

/// The events that are proved never to happen.
std::vector<uint32_t> unusedEvents(const LoadedSpec& spec, const SolveOptions& options) {
  const Budget whole(options);
  const Budget budget(&whole, kGlancingSeconds);
  std::vector<bool> happens(spec.model.events.size());
  bool isComplete = false;
  try {
    isComplete = budget.enforce([&] { return markEvents(spec.system, budget, happens); });
  } catch (const Undecided&) {
    if (budget.stopped()) return {};
  }
  Terms& terms = *spec.system.terms;
  Portfolio portfolio(spec.system, options);
  std::vector<uint32_t> unused;
  for (uint32_t event = 0; event < happens.size(); ++event) {
    const model::Event& declared = spec.model.events[event];
    if (happens[event] || declared.internal || spec.model.isRendezvous(declared)) continue;
    const Goal goal{ReachGoal{terms.boolean(false), terms.leaf(Role::Event, event)}};
    const Verdict verdict = isComplete ? Verdict::None : portfolio.glance(goal, budget).verdict;
    if (verdict == Verdict::Unknown) break;  // The space is too large to settle the others either.
    if (verdict == Verdict::None) unused.push_back(event);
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
    const Budget budget(limited);
    if (spec.loaded().system.timing && guardChoices.empty()) {
      info.reachable = budget.enforce([&] { return countLocations(spec.loaded().system, budget); });
      return info;
    }
    const Census census = budget.enforce([&] { return takeCensus(spec.loaded().system, budget, guardChoices); });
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
