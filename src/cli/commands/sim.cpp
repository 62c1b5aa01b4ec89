// fsmcheck sim: run given events, or step by hand at a prompt.
#include "fsmcheck/sim.hpp"

#include <iostream>

#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <unistd.h>

#include "base/budget.hpp"
#include "base/source.hpp"
#include "cli/lookup.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/process.hpp"
#include "cli/prompt.hpp"
#include "report/json.hpp"
#include "report/trace_text.hpp"

namespace fsmcheck::cli {
namespace {

using Outcome = Simulation::Outcome;

constexpr Option kEvents{"--events", "A,B(3),C",
                         "The events; without it they are asked for, or read from standard input", Option::Times::Any};

constexpr Option kLoadedRun{"--load", "TRACE",
                            "Step through a saved trace or log, or a query's own trace, at the prompt"};
constexpr Option kTracksTime{"--time", "", "Track time even where only timeouts need it, so that the prompt can wait"};
constexpr Option kAtPrompt{"--prompt", "",
                           "Take the prompt's commands from standard input, even if that is no terminal"};

std::string acceptanceText(const Simulation& simulation) {
  const std::optional<bool> accepts = simulation.accepts();
  return !accepts ? "" : *accepts ? "It is in an accepting state.\n" : "It is not in an accepting state.\n";
}

bool goesOn(Outcome outcome) { return outcome == Outcome::Taken || outcome == Outcome::Ignored; }

/// With no outcome, a limit has cut the next event short, and nothing more is worked out.
std::string simulationJson(const Simulation& simulation, std::optional<Outcome> outcome,
                           const std::vector<std::string>& events, size_t taken) {
  report::JsonWriter json;
  json.beginObject(report::JsonWriter::Layout::Lines).field("ok", outcome && goesOn(*outcome));
  json.field("accepting", outcome ? simulation.accepts() : std::nullopt);
  const bool isRefused = !outcome || outcome == Outcome::Refused || outcome == Outcome::Unknown;
  json.field("refused", isRefused ? std::optional(events[taken]) : std::nullopt);
  json.field("possible", outcome ? simulation.possibleEvents() : std::vector<std::string>());
  report::write(json.key("trace"), simulation.trace());
  return json.end().take();
}

Exit showRun(const Spec& spec, const Simulation& simulation, Outcome outcome, const std::vector<std::string>& events,
             size_t taken, bool asJson) {
  if (asJson) {
    print(simulationJson(simulation, outcome, events, taken));
  } else {
    print(report::traceText(simulation.trace(), spec.path(), outputStyle()));
    if (goesOn(outcome)) {
      print(acceptanceText(simulation));
    } else if (outcome != Outcome::Faults) {
      print(
          fmt::format("Event {} of {}: {}", taken + 1, events.size(), refusalText(simulation, outcome, events[taken])));
    }
  }
  if (std::optional<Diagnostic> fault = simulation.fault(); fault && outcome != Outcome::Faults) {
    fault->severity = Diagnostic::Severity::Warning;
    fault->message = "another run of these events faults: " + fault->message;
    show({*fault});
  }
  return goesOn(outcome) ? Exit::Ok : outcome == Outcome::Unknown ? Exit::Undecided : Exit::Failed;
}

/// Stops at the first event that cannot happen.
Exit runEvents(const Spec& spec, const std::vector<std::string>& events, const Arguments& arguments) {
  const Budget budget(solveOptions(arguments));
  const bool asJson = arguments.has(kJson);
  const bool tracksTime = arguments.has(kTracksTime) || std::any_of(events.begin(), events.end(), Simulation::isWait);
  Simulation simulation = budget.enforce([&] { return Simulation(spec, tracksTime); });
  Outcome outcome = Outcome::Taken;
  size_t taken = 0;
  try {
    budget.enforce([&] {
      while (taken < events.size() && goesOn(outcome = simulation.take(events[taken]))) ++taken;
    });
  } catch (const Undecided& reason) {
    print(asJson ? simulationJson(simulation, std::nullopt, events, taken)
                 : report::traceText(simulation.trace(), spec.path(), outputStyle()));
    throw Undecided(fmt::format("{} at event {} of {}", reason.what(), taken + 1, events.size()));
  }
  return budget.enforce([&] { return showRun(spec, simulation, outcome, events, taken, asJson); });
}

Exit sim(const Arguments& arguments) {
  const Spec spec = loadSpec(arguments);
  std::vector<std::string> lists = arguments.all(kEvents);
  const bool wantsPrompt = arguments.has(kAtPrompt) || arguments.has(kLoadedRun);
  if (wantsPrompt && (arguments.has(kEvents) || arguments.has(kJson))) {
    throw InputError("--load and --prompt do not go with --events or --json", "to judge a saved trace, use 'replay'");
  }
  if (!arguments.has(kEvents)) {
    if (wantsPrompt || (isatty(STDIN_FILENO) != 0 && !arguments.has(kJson))) {
      runPrompt(spec, arguments.text(kLoadedRun), arguments.has(kTracksTime));
      return Exit::Ok;
    }
    const Source input("standard input", {std::istreambuf_iterator<char>(std::cin), {}});
    if (interrupted()) throw Undecided("interrupted");  // That ends the input early.
    lists = absl::StrSplit(input.text(), '\n');
  }
  std::vector<std::string> events;
  for (const std::string& list : lists) {
    for (std::string& event : splitEvents(list)) events.push_back(std::move(event));
  }
  return runEvents(spec, events, arguments);
}

}  // namespace

Command simCommand() {
  return {"sim",
          "Run the given events, or step by hand at a prompt",
          {{"Arguments", {kFile, kEvents, kLoadedRun, kAtPrompt, kTracksTime, kJson}}, loadGroup(), limitGroup()},
          {"sim recognizer.fsm --events 0,0,1", "sim triage.fsm --events 'INPUT_RECEIVED(0.9),COMPLEX'",
           "sim tcp.fsm --load bug.json"},
          sim};
}

}  // namespace fsmcheck::cli
