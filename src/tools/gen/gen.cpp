// Picks the style of code for a spec, and gathers what that style needs.
#include "fsmcheck/gen.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "check/loaded_spec.hpp"
#include "tools/cover/suite.hpp"
#include "tools/gen/events/events.hpp"
#include "tools/gen/functions/functions.hpp"

namespace fsmcheck {
namespace {

using Style = GenOptions::Style;

/// Whether the graph shows what state functions have no place for. Labels alone do not tell, if it has the source node
/// that gv2fsm asks for.
bool speaksOfEvents(const model::Model& model, const syntax::Drawing& drawing) {
  const auto isGuarded = [](const model::Behaviour& behaviour) { return !behaviour.guardText.empty(); };
  return model.machines.front().chart || drawing.hasMarker ||
         (!drawing.hasOneSource &&
          (!model.outputs.empty() || std::any_of(model.behaviours.begin(), model.behaviours.end(), isGuarded)));
}

/// The spec's graph, if it is one for state functions.
std::optional<gen::Diagram> diagramOf(const LoadedSpec& spec, Style style) {
  if (style == Style::Events || !spec.origin.drawing) return std::nullopt;
  const syntax::Drawing& drawing = *spec.origin.drawing;
  if (style == Style::Auto && spec.options.stopState.empty() && speaksOfEvents(spec.model, drawing))
    return std::nullopt;

  const model::Machine& machine = spec.model.machines.front();
  const std::vector<Number>& initial = spec.system.variables[machine.control].initial;
  if (machine.chart || initial.size() != 1) {
    fail(machine.place,
         machine.chart ? "state functions cannot follow substates or entry and exit actions"
                       : "state functions need just one initial state",
         "use --style events");
  }
  if (drawing.fromCluster.source)
    fail(drawing.fromCluster, "state functions cannot follow an edge that leaves a whole cluster",
         "use --style events");
  // A flat machine's states are in the order of the nodes.
  return gen::Diagram{spec.path, drawing.nodes, drawing.edges, static_cast<uint32_t>(initial[0].small()),
                      spec.options.stopState};
}

std::vector<Path> suiteOf(const Spec& spec, const SolveOptions& options, Diagnostics& diagnostics) {
  std::vector<Path> suite;
  const Coverage coverage = coverWithPaths(spec, options, [&](const Path& path) { suite.push_back(path); });
  for (const Coverage::Transition& transition : coverage.transitions) {
    if (transition.account.status != Account::Status::Unknown) continue;
    diagnostics.warning(spec.loaded().model.transitions[transition.index].place,
                        "no test was found for this transition within the limits", "give a longer --timeout");
    if (suite.empty()) throw Undecided("no test was found within the limits");
  }
  if (coverage.fault && coverage.fault->fault) {
    Diagnostic fault = *coverage.fault->fault;
    fault.severity = Diagnostic::Severity::Warning;
    fault.message = "the spec can fault here: " + fault.message;
    diagnostics.add(std::move(fault));
  }
  return suite;
}

}  // namespace

Generated generate(const Spec& given, GenOptions options) {
  if (options.timed && options.style == Style::Functions) throw InputError("--timed is for event-driven code");
  if (options.timed) options.style = Style::Events;
  const Spec spec = options.timed && !given.loaded().system.timing ? Spec(trackingTime(given.loaded())) : given;
  const LoadedSpec& loaded = spec.loaded();
  if (options.output.empty()) options.output = std::filesystem::path(loaded.path).stem().string();
  const std::string name = std::filesystem::path(options.output).filename().string();
  if (name.empty() || name == "." || name == ".." || name == "-" ||
      name.find_first_of("\"\\\r\n") != std::string::npos) {
    throw InputError(fmt::format("'{}' cannot name files of code", options.output), "give a name such as -o src/fsm");
  }
  Diagnostics diagnostics;
  Generated generated;
  if (const std::optional<gen::Diagram> diagram = diagramOf(loaded, options.style)) {
    if (options.tests)
      throw InputError("--tests is for event-driven code, since state functions are written by hand",
                       "add --style events");
    if (options.language == GenOptions::Language::Arduino && !diagram->stopState.empty()) {
      throw InputError("an Arduino has no SIGINT, so -k cannot go with --ino");
    }
    generated.files = gen::stateFunctionFiles(*diagram, options, diagnostics);
  } else {
    if (options.style == Style::Functions)
      throw InputError("only a DOT graph can give state functions",
                       "one from Python's transitions needs --dialect drawn");
    if (options.log)
      throw InputError("--log is for state functions", "an event's function gives its result, which you can log");
    const std::vector<Path> suite = options.tests ? suiteOf(spec, options.solve, diagnostics) : std::vector<Path>();
    generated.files = gen::eventDrivenFiles(loaded.path, loaded.model, loaded.system, suite, options, diagnostics);
  }
  generated.warnings = diagnostics.all();
  return generated;
}

}  // namespace fsmcheck
