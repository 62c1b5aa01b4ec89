#include "cli/prompt.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "base/budget.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/watchdog.hpp"
#include "report/json.hpp"
#include "report/table.hpp"
#include "report/trace_text.hpp"

namespace fsmcheck::cli {
namespace {

constexpr std::string_view kPromptHelp = R"(  3 or :3       take the step with that number
  EVENT(ARGS)   take an event, with the silent steps that it needs; or several, with commas
  wait 2.5      let time pass
  ? EXPR        evaluate an expression
  :why EVENT    say what keeps an event from happening here
  :load TRACE   step through a saved trace, a log, or a query's own trace; a file may be followed by a run's name
  :next [N]     take the next steps of that; an empty line takes one, and :end all
  :other        show another of the states that the events may have led to
  :steps        list every step
  :undo, :reset, :trace, :help, :quit
)";

std::string notesText(const std::vector<Diagnostic>& notes) {
  std::string text;
  for (const Diagnostic& note : notes) text += report::diagnosticText(note, outputStyle());
  return text;
}

class Prompt {
 public:
  Prompt(const Spec& spec, bool tracksTime) : spec_(spec), simulation_(spec, tracksTime) { simulation_.show(0); }

  void load(const std::string& what) {
    if (spec_.hasQuery(what)) {
      const Result result = spec_.ask({what}, loadingLimits());
      if (!result.trace || result.comparison) throw InputError(fmt::format("{} has no trace of this spec", what));
      report::JsonWriter json;
      report::write(json, *result.trace);
      simulation_.load(what, {}, json.take());
      return print(report::endingText(*result.trace) + (result.trace->loop || result.trace->ends ? "\n" : ""));
    }
    std::error_code unknown;
    const size_t space = std::filesystem::exists(what, unknown) ? std::string::npos : what.find(' ');
    if (what.empty() || what == "-") throw InputError("name a file or a query to load");
    simulation_.load(what.substr(0, space), space == std::string::npos ? "" : what.substr(space + 1));
  }

  void run() {
    print("Type a step's number, an event, or :help.\n");
    attempt([&] { showState(); });
    for (std::string line; ask(line);) {
      absl::StripAsciiWhitespace(&line);
      if (line == ":quit" || line == ":q") return;
      attempt([&] { obey(line); });
    }
    print("\n");
  }

 private:
  using Outcome = Simulation::Outcome;
  static constexpr size_t kMostStepsShown = 20;

  static bool ask(std::string& line) {
    const auto held = holdWatchdog();
    print("> ");
    return static_cast<bool>(std::getline(std::cin, line));
  }

  static void attempt(const std::function<void()>& work) {
    try {
      Budget(loadingLimits()).enforce(work);
    } catch (const InputError& error) {
      show(error.diagnostics());
    } catch (const Undecided& undecided) {
      show(Diagnostic::Severity::Warning, undecided.what());
    }
  }

  void obey(const std::string& line) {
    const size_t end = std::min(line.find(' '), line.size());
    const std::string word = line.substr(0, end), rest(absl::StripAsciiWhitespace(line.substr(end)));
    if (word == ":trace") return print(report::traceText(simulation_.trace(), spec_.path(), outputStyle()));
    if (word == "?" && !rest.empty()) return print(report::valueText(simulation_.valueOf(rest)) + '\n');
    if (word == ":steps") return showSteps(SIZE_MAX);
    if (word == ":why") return explain(rest);
    if (size_t number = 0; absl::SimpleAtoi(line.substr(line.starts_with(':') ? 1 : 0), &number) &&
                           (line.starts_with(':') || !simulation_.hasNumberedEvents())) {
      choose(number);
    } else if (word == ":undo") {
      if (!simulation_.undo()) print("There is nothing to undo.\n");
    } else if (word == ":reset") {
      while (simulation_.undo()) {
      }
    } else if (word == ":other") {
      simulation_.show(++shown_ % simulation_.stateCount());
    } else if (word == ":load") {
      load(rest);
    } else if (word == ":next" || word == ":end" || (line.empty() && simulation_.stepsLeft())) {
      size_t count = word == ":end" ? SIZE_MAX : 1;
      if (!rest.empty() && !absl::SimpleAtoi(rest, &count))
        throw InputError("write how many steps to take, as in ':next 5'");
      followLoaded(count);
    } else if (line.starts_with(':') || line == "?") {
      return print(kPromptHelp);
    } else {
      for (const std::string& event : splitEvents(line)) {
        if (!tell(simulation_.take(event), event, false)) break;
      }
    }
    showState();
  }

  void explain(const std::string& event) const {
    const std::string notes = notesText(simulation_.whyRefused(event));
    print(notes.empty() ? fmt::format("Nothing keeps {} from happening here.\n", report::printable(event)) : notes);
  }

  void choose(size_t number) {
    const size_t count = simulation_.steps().size();
    if (number == 0 || number > count) throw InputError(fmt::format("there is no step {} here", number));
    tell(simulation_.choose(number - 1), {}, false);
  }

  void followLoaded(size_t count) {
    if (!simulation_.stepsLeft()) throw InputError("no trace is being followed", "use :load, or :undo back to it");
    for (; count > 0 && simulation_.stepsLeft() > 0U; --count) {
      const std::string event = simulation_.nextEvent();
      const Outcome outcome = simulation_.next();
      if (outcome == Outcome::Refused || outcome == Outcome::Unknown) {
        return print(
            fmt::format("The spec does not take the next step, {}, as it is recorded.\n", report::printable(event)));
      }
      if (!tell(outcome, event, true)) return;
    }
  }

  /// Says what has come of a step. False if it was not taken.
  bool tell(Outcome outcome, const std::string& event, bool showsStep) {
    if (outcome == Outcome::Refused || outcome == Outcome::Unknown) {
      print(refusalText(simulation_, outcome, event));
      return false;
    }
    simulation_.show(shown_ = 0);
    const Trace trace = simulation_.trace();
    if (trace.fault) {
      print(report::diagnosticText(*trace.fault, outputStyle()) + "That step faults, and is undone.\n");
      simulation_.undo();
      return false;
    }
    if (outcome == Outcome::Ignored) print(fmt::format("{} is ignored here.\n", report::printable(event)));
    if (showsStep) {
      report::Table table;
      addStep(table, fmt::format("Step {}:", trace.steps.size()), trace);
      print(table.text(outputStyle()));
    } else if (!trace.steps.back().outputs.empty()) {
      print(report::labelledList("Outputs:  ", trace.steps.back().outputs, outputStyle()));
    }
    return true;
  }

  /// The trace's last step, with what it changes and gives.
  static void addStep(report::Table& table, std::string label, const Trace& trace) {
    const TraceStep& step = trace.steps.back();
    std::string cause = step.event ? report::causeText(step) : '(' + report::causeText(step) + ')';
    if (!step.outputs.empty()) cause += report::printable(" / " + report::joined(step.outputs));
    std::vector<std::string> items = trace.fault ? std::vector{report::printable("faults: " + trace.fault->message)}
                                                 : report::changedItems(trace, trace.steps.size());
    for (std::string& loss : report::lossItems(trace, trace.steps.size())) items.push_back(std::move(loss));
    for (const Diagnostic& each : step.assumptions) items.push_back(report::printable("if " + each.message));
    const std::vector<std::string> lines = report::wrapped(items, std::max<size_t>(outputStyle().width, 80) / 2);
    table.add({{std::move(label), report::Ink::Dim, true},
               {std::move(cause), report::Ink::Bold},
               {lines.empty() ? "" : lines[0]}});
    for (size_t i = 1; i < lines.size(); ++i) table.add({{}, {}, {lines[i]}});
  }

  void showSteps(size_t most) {
    const std::vector<Trace> steps = simulation_.steps();
    if (steps.empty()) return print("No step is possible.\n");
    const char* mark = simulation_.hasNumberedEvents() ? ":" : "";
    report::Table table;
    for (size_t i = 0; i < std::min(steps.size(), most); ++i) addStep(table, mark + std::to_string(i + 1), steps[i]);
    print(table.text(outputStyle(), 2));
    if (steps.size() > most) print(fmt::format("  and {} more, which :steps lists\n", steps.size() - most));
  }

  void showState() {
    const Trace trace = simulation_.trace();
    std::vector<std::string> items = report::stateItems(trace, trace.states.size() - 1);
    if (const size_t others = simulation_.stateCount() - 1; others > 0) {
      items.push_back(fmt::format("or {} (:other)", report::counted(others, "other state")));
    }
    print(report::labelledList("State:    ", std::move(items), outputStyle()));
    if (simulation_.showsAccepting()) print("It is in an accepting state.\n");
    if (const std::optional<size_t> left = simulation_.stepsLeft(); left > 0U) {
      return print(fmt::format("{} of the trace to go; an empty line takes {}.\n", report::counted(*left, "step"),
                               report::printable(simulation_.nextEvent())));
    }
    if (simulation_.stepsLeft()) print("That is the end of the trace.\n");
    showSteps(kMostStepsShown);
  }

  const Spec& spec_;
  Simulation simulation_;
  size_t shown_ = 0;
};

}  // namespace

void runPrompt(const Spec& spec, const std::string& trace, bool tracksTime) {
  Prompt prompt(spec, tracksTime);
  if (!trace.empty()) prompt.load(trace);
  prompt.run();
}

std::string refusalText(const Simulation& simulation, Simulation::Outcome outcome, const std::string& event) {
  const std::string name = report::printable(event);
  const std::string text =
      outcome == Simulation::Outcome::Refused
          ? fmt::format("{} cannot happen here.\n{}", name, notesText(simulation.whyRefused(event)))
          : fmt::format("Whether {} can happen here is undecided: there are too many runs to follow them all.\n", name);
  const std::vector<std::string> events = simulation.possibleEvents();
  const std::optional<std::vector<std::string>> later = simulation.eventsAfterWait();
  const char* const none = later ? "No event is possible without a wait.\n" : "No event is possible.\n";
  return text + (events.empty() ? none : report::labelledList("Possible: ", events, outputStyle())) +
         (later && !later->empty() ? report::labelledList("After a wait: ", *later, outputStyle()) : "");
}

}  // namespace fsmcheck::cli
