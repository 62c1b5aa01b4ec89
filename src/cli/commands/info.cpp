// fsmcheck info: what was read, and how large its reachable space is.
#include "fsmcheck/info.hpp"

#include <fmt/core.h>

#include "cli/lookup.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "report/json_writer.hpp"
#include "report/table.hpp"

namespace fsmcheck::cli {
namespace {

std::string infoJson(const Spec& spec, const Info& info) {
  constexpr auto kLines = report::JsonWriter::Layout::Lines;
  report::JsonWriter json;
  json.beginObject(kLines).field("file", spec.path()).field("format", info.format);
  json.field("states", info.states).field("events", info.events.size()).field("transitions", info.transitions);
  json.field("reachable", info.reachable).field("depth", info.depth).key("machines").beginArray(kLines);
  for (const MachineInfo& machine : info.machines) {
    json.beginObject().field("name", machine.name).field("states", machine.states).field("initial", machine.initial);
    json.field("terminal", machine.terminal).field("accepting", machine.accepting);
    json.field("transitions", machine.transitions).end();
  }
  json.end().key("names").beginObject(kLines).field("events", info.events).field("outputs", info.outputs);
  json.field("variables", info.variables).field("queries", queryNames(spec));
  json.end().key("free_choices").beginArray(kLines);
  for (const Diagnostic& choice : info.freeChoices) {
    json.beginObject().field("text", choice.message).field("file", choice.location.file);
    json.field("line", choice.location.line).end();
  }
  return json.end().end().take();
}

/// Adds the label and the first few names, unless there are none.
void addNames(report::Table& table, std::string label, std::vector<std::string> names) {
  constexpr size_t kMostNames = 24, kLabelRoom = 20, kLeastWidth = 60;
  if (const size_t count = names.size(); count > kMostNames) {
    names.resize(kMostNames);
    names.push_back("and " + report::counted(count - kMostNames, "more", "more"));
  }
  for (std::string& name : names) name = report::printable(name);
  for (std::string& line : report::wrapped(names, std::max(outputStyle().width, kLeastWidth) - kLabelRoom)) {
    table.add({{std::exchange(label, {}), report::Ink::Dim}, {std::move(line)}});
  }
}

std::string infoText(const Spec& spec, const Info& info) {
  using report::counted;
  constexpr size_t kMostMachines = 12;
  report::Table table;
  addNames(table, "format", {info.format});
  addNames(table, "size",
           {counted(info.machines.size(), "machine"), counted(info.states, "state"),
            counted(info.events.size(), "event"), counted(info.transitions, "transition")});
  addNames(table, "reachable",
           {info.reachable && info.depth ? fmt::format("{}, each within {}", counted(*info.reachable, "configuration"),
                                                       counted(*info.depth, "step"))
            : info.reachable             ? counted(*info.reachable, "configuration") + ", apart from the clocks"
                                         : "not counted: " + info.whyNotCounted});
  std::vector<std::string> others;
  for (const MachineInfo& machine : info.machines) {
    if (&machine - info.machines.data() >= static_cast<ptrdiff_t>(kMostMachines)) {
      others.push_back(machine.name);
      continue;
    }
    addNames(table, "machine", {machine.name});
    addNames(table, "  states", machine.states);
    addNames(table, "  initial", machine.initial);
    addNames(table, "  terminal", machine.terminal);
    if (machine.accepting != machine.terminal) addNames(table, "  accepting", machine.accepting);
  }
  addNames(table, "more machines", others);
  addNames(table, "events", info.events);
  addNames(table, "outputs", info.outputs);
  addNames(table, "variables", info.variables);
  for (const Diagnostic& choice : info.freeChoices) {
    const std::string file = choice.location.file == spec.path() ? "line " : choice.location.file + ':';
    addNames(table, &choice == info.freeChoices.data() ? "free choices" : "",
             {fmt::format("{}{}: {}", file, choice.location.line, choice.message)});
  }
  addNames(table, "queries", queryNames(spec));
  return report::printable(spec.path()) + '\n' + table.text(outputStyle(), 2);
}

Exit info(const Arguments& arguments) {
  const SolveOptions options = solveOptions(arguments);
  const Spec spec = loadSpec(arguments);
  showFromLoading(spec, Diagnostic::Severity::Note);
  const Info found = inspect(spec, options);
  print(arguments.has(kJson) ? infoJson(spec, found) : infoText(spec, found));
  return Exit::Ok;
}

}  // namespace

Command infoCommand() {
  return {"info",
          "Show what was read, and how large its reachable space is",
          {{"Arguments", {kFile, kJson}}, loadGroup(), solveGroup()},
          {"info agent.dot", "info philosophers.fsm -D N=12 --timeout 60"},
          info};
}

}  // namespace fsmcheck::cli
