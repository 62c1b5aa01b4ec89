// Picks the style of code for a spec, and gathers what that style needs.
#include "fsmcheck/gen.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "check/loaded_spec.hpp"
#include "import/dot/edges.hpp"
#include "tools/cover/suite.hpp"
#include "tools/gen/events/events.hpp"
#include "tools/gen/functions/functions.hpp"

namespace fsmcheck {
namespace {

using Style = GenOptions::Style;

/// Whether the graph shows what state functions have no place for. Labels alone do not tell, if it has the source node
/// that gv2fsm asks for.
bool speaksOfEvents(const model::Model& model, const dot::Graph& graph, const dot::Roles& roles) {
  if (model.machines.front().chart || std::count(roles.nodes.begin(), roles.nodes.end(), dot::Role::Start) > 0)
    return true;
  std::vector<bool> isEntered(graph.nodes.size());
  for (const dot::Edge& edge : graph.edges) isEntered[edge.to] = true;
  const auto isGuarded = [](const model::Behaviour& behaviour) { return !behaviour.guardText.empty(); };
  return std::count(isEntered.begin(), isEntered.end(), false) != 1 &&
         (!model.outputs.empty() || std::any_of(model.behaviours.begin(), model.behaviours.end(), isGuarded));
}

/// The spec's graph, if it is one for state functions.
std::optional<gen::Diagram> diagramOf(const LoadedSpec& spec, Style style) {
  if (style == Style::Events || !spec.format.starts_with("DOT")) return std::nullopt;
  const model::Machine& machine = spec.model.machines.front();
  Diagnostics shownAlready;
  Doubts doubts;
  dot::Graph graph = dot::readGraph(*machine.place.source, spec.options.machine, doubts, shownAlready);
  if (dot::statedDialect(graph, spec.options) == dot::Dialect::Python) return std::nullopt;
  dot::resolveEdges(graph, dot::statedDialect(graph, spec.options), doubts);
  const dot::Roles roles = dot::assignRoles(graph, spec.options, doubts);
  if (style == Style::Auto && spec.options.stopState.empty() && speaksOfEvents(spec.model, graph, roles))
    return std::nullopt;

  const std::vector<Number>& initial = spec.system.variables[machine.control].initial;
  if (machine.chart || initial.size() != 1) {
    fail(graph.place,
         machine.chart ? "state functions cannot follow substates or entry and exit actions"
                       : "state functions need just one initial state",
         "use --style events");
  }
  gen::Diagram diagram{.path = spec.path, .stopState = spec.options.stopState};
  std::vector<uint32_t> indices;
  for (size_t node = 0; node < graph.nodes.size(); ++node) {
    const dot::Node& drawn = graph.nodes[node];
    indices.push_back(roles.nodes[node] == dot::Role::State ? diagram.nodes.size() : kNone);
    if (indices.back() == kNone) continue;
    if (drawn.id == machine.states[initial[0].small()].name) diagram.initial = indices.back();
    diagram.nodes.push_back({drawn.id, drawn.label ? drawn.label->shown : ""});
  }
  for (const dot::Edge& edge : graph.edges) {
    if (edge.invisible) continue;
    if (edge.fromCluster != dot::kNoCluster) {
      fail(edge.place, "state functions cannot follow an edge that leaves a whole cluster", "use --style events");
    }
    if (indices[edge.from] == kNone) continue;
    diagram.edges.push_back({indices[edge.from], indices[edge.to], edge.label.shown, edge.place});
  }
  return diagram;
}

std::vector<Path> suiteOf(const Spec& spec, const SolveOptions& options, Diagnostics& diagnostics) {
  std::vector<Path> suite;
  const Coverage coverage = coverWithPaths(spec, options, [&](const Path& path) { suite.push_back(path); });
  for (const Coverage::Transition& transition : coverage.transitions) {
    if (transition.account.status != Account::Status::Unknown) continue;
    diagnostics.warning(spec.loaded().model.transitions[transition.index].place,
                        "no test was found for this transition within the limits", "give a longer --timeout");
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

Generated generate(const Spec& spec, GenOptions options) {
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
