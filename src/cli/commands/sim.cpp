// fsmcheck sim: run given events, or step by hand at a prompt.
#include "fsmcheck/sim.hpp"

#include <iostream>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <unistd.h>

#include "base/source.hpp"
#include "cli/lookup.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/watchdog.hpp"
#include "report/json.hpp"
#include "report/trace_text.hpp"

namespace fsmcheck::cli {
namespace {

using Outcome = Simulation::Outcome;

constexpr Option kEvents{"--events", "A,B(3),C",
                         "The events; without it they are asked for, or read from standard input", Option::Times::Any};

constexpr std::string_view kPromptHelp =
    "Type an event, or several with commas between them. Also :undo, :reset, :trace, :help and :quit.\n";

/// `label` and the items, wrapped under one another.
std::string listText(std::string_view label, std::vector<std::string> items) {
  for (std::string& item : items) item = report::printable(item);
  const std::string indent = '\n' + std::string(label.size(), ' ');
  const size_t width = std::max(outputStyle().width, 2 * label.size()) - label.size();
  return fmt::format("{}{}\n", label, report::joined(report::wrapped(items, width), indent));
}

std::string possibleText(const Simulation& simulation) {
  const std::vector<std::string> events = simulation.possibleEvents();
  return events.empty() ? "No event is possible.\n" : listText("Possible: ", events);
}

std::string acceptanceText(const Simulation& simulation) {
  const std::optional<bool> accepts = simulation.accepts();
  return !accepts ? "" : *accepts ? "It is in an accepting state.\n" : "It is not in an accepting state.\n";
}

/// Why an event was not taken.
std::string refusalText(Outcome outcome, const std::string& event) {
  const std::string name = report::printable(event);
  if (outcome == Outcome::Refused) return fmt::format("{} cannot happen here.\n", name);
  return fmt::format("Whether {} can happen here is undecided: there are too many runs to follow them all.\n", name);
}

bool goesOn(Outcome outcome) { return outcome == Outcome::Taken || outcome == Outcome::Ignored; }

std::string simulationJson(const Simulation& simulation, Outcome outcome, const std::vector<std::string>& events,
                           size_t taken) {
  report::JsonWriter json;
  json.beginObject(report::JsonWriter::Layout::Lines).field("ok", goesOn(outcome));
  json.field("accepting", simulation.accepts());
  const bool isRefused = outcome == Outcome::Refused || outcome == Outcome::Unknown;
  json.field("refused", isRefused ? std::optional(events[taken]) : std::nullopt);
  json.field("possible", simulation.possibleEvents());
  report::write(json.key("trace"), simulation.trace());
  return json.end().take();
}

/// Stops at the first event that cannot happen.
Exit runEvents(const Spec& spec, const std::vector<std::string>& events, bool asJson) {
  Simulation simulation(spec);
  Outcome outcome = Outcome::Taken;
  size_t taken = 0;
  while (taken < events.size() && goesOn(outcome = simulation.take(events[taken]))) ++taken;

  if (asJson) {
    print(simulationJson(simulation, outcome, events, taken));
  } else {
    print(report::traceText(simulation.trace(), spec.path(), outputStyle()));
    if (goesOn(outcome)) {
      print(acceptanceText(simulation));
    } else if (outcome != Outcome::Faults) {
      print(fmt::format("Event {} of {}: {}", taken + 1, events.size(), refusalText(outcome, events[taken])) +
            possibleText(simulation));
    }
  }
  if (std::optional<Diagnostic> fault = simulation.fault(); fault && outcome != Outcome::Faults) {
    fault->severity = Diagnostic::Severity::Warning;
    fault->message = "another run of these events faults: " + fault->message;
    show({*fault});
  }
  return goesOn(outcome) ? Exit::Ok : outcome == Outcome::Unknown ? Exit::Undecided : Exit::Failed;
}

class Prompt {
 public:
  explicit Prompt(const Spec& spec) : spec_(spec), simulation_(spec) {}

  void run() {
    print(kPromptHelp);
    showState();
    for (std::string line; ask(line);) {
      absl::StripAsciiWhitespace(&line);
      if (line == ":quit" || line == ":q") return;
      try {
        obey(line);
      } catch (const InputError& error) {
        show(error.diagnostics());
      }
    }
    print("\n");
  }

 private:
  static bool ask(std::string& line) {
    const auto held = holdWatchdog();
    print("> ");
    return static_cast<bool>(std::getline(std::cin, line));
  }

  void obey(const std::string& line) {
    if (line == ":trace") return print(report::traceText(simulation_.trace(), spec_.path(), outputStyle()));
    if (line == ":undo") {
      if (!simulation_.undo()) print("There is nothing to undo.\n");
    } else if (line == ":reset") {
      while (simulation_.undo()) {
      }
    } else if (line.starts_with(':')) {
      return print(kPromptHelp);
    } else {
      for (const std::string& event : splitEvents(line)) {
        if (!take(event)) break;
      }
    }
    showState();
  }

  bool take(const std::string& event) {
    const Outcome outcome = simulation_.take(event);
    if (outcome == Outcome::Refused || outcome == Outcome::Unknown) {
      print(refusalText(outcome, event));
      return false;
    }
    if (outcome == Outcome::Ignored) print(fmt::format("{} is ignored here.\n", report::printable(event)));
    const Trace trace = simulation_.trace();
    if (trace.fault) {
      print(report::diagnosticText(*trace.fault, outputStyle()) + "That step faults, and is undone.\n");
      simulation_.undo();
      return false;
    }
    const auto isEvent = [](const TraceStep& step) { return step.event.has_value(); };
    const TraceStep& step = *std::find_if(trace.steps.rbegin(), trace.steps.rend(), isEvent);
    if (!step.outputs.empty()) print(listText("Outputs:  ", step.outputs));
    return true;
  }

  void showState() const {
    const Trace trace = simulation_.trace();
    print(listText("State:    ", report::stateItems(trace, trace.states.size() - 1)));
    print((simulation_.accepts() == true ? acceptanceText(simulation_) : "") + possibleText(simulation_));
  }

  const Spec& spec_;
  Simulation simulation_;
};

Exit sim(const Arguments& arguments) {
  const Spec spec = loadSpec(arguments);
  std::vector<std::string> lists = arguments.all(kEvents);
  if (!arguments.has(kEvents)) {
    if (isatty(STDIN_FILENO) != 0 && !arguments.has(kJson)) {
      Prompt(spec).run();
      return Exit::Ok;
    }
    const Source input("standard input", {std::istreambuf_iterator<char>(std::cin), {}});
    lists = absl::StrSplit(input.text(), '\n');
  }
  std::vector<std::string> events;
  for (const std::string& list : lists) {
    for (std::string& event : splitEvents(list)) events.push_back(std::move(event));
  }
  return runEvents(spec, events, arguments.has(kJson));
}

}  // namespace

Command simCommand() {
  return {"sim",
          "Run the given events, or step by hand at a prompt",
          {{"Arguments", {kFile, kEvents, kJson}}, loadGroup()},
          {"sim recognizer.fsm --events 0,0,1", "sim triage.fsm --events 'INPUT_RECEIVED(0.9),COMPLEX'"},
          sim};
}

}  // namespace fsmcheck::cli
