#include "tools/replay/deadline.hpp"

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "system/stepper.hpp"

namespace fsmcheck::logs {

Diagnostic deadlineAt(const LoadedSpec& spec, const Timing& timing, const State& state, const State& beyond) {
  const model::Model& model = spec.model;
  const auto note = [](Place place, std::string message) {
    return diagnose(Diagnostic::Severity::Note, place, std::move(message));
  };
  const ClockInvariant* first = nullptr;
  Number overrun;
  for (const ClockInvariant& each : timing.invariants) {
    if (!evaluate(each.when, state).isTrue() || evaluate(each.limit.toTerm(), beyond).isTrue()) continue;
    const Number own = beyond[each.limit.clock.index()] - evaluate(each.limit.bound, state);
    if (!first || own > overrun) std::tie(first, overrun) = std::pair(&each, own);
  }
  if (!first || evaluate(timing.urgent, state).isTrue()) {
    return note({}, "no time passes while an urgent event is enabled, or an urgent or committed state is active");
  }
  for (const model::Timeout& timeout : model.time.timeouts) {
    const std::string& name = model.events[timeout.event].name;
    if (name == spec.system.variables[first->limit.clock.index()].name)
      return note(timeout.place, "this timeout must strike first");
  }
  // Those that are written follow those of the timeouts.
  const model::Invariant& written =
      model.time.invariants.at(model.time.invariants.size() - (&timing.invariants.back() - first) - 1);
  return note(written.place,
              fmt::format("{} must take a step before this invariant fails", model.machines[written.machine].name));
}

}  // namespace fsmcheck::logs
