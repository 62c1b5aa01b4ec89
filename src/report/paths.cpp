#include "report/paths.hpp"

#include <fmt/core.h>

#include "report/json.hpp"
#include "report/trace_text.hpp"

namespace fsmcheck::report {
namespace {

std::string pathState(const Trace& trace, size_t position) {
  if (trace.columns.size() == 1) return printable(valueText(trace.states[position][0]));
  return printable(fmt::format("({})", joined(stateItems(trace, position))));
}

}  // namespace

std::string pathLine(const Trace& trace, const Style& style) {
  std::string line = pathState(trace, 0);
  for (size_t i = 0; i < trace.steps.size(); ++i) {
    const TraceStep& step = trace.steps[i];
    const std::string label = eventText(step) + (step.outputs.empty() ? "" : " / " + joined(step.outputs));
    line += fmt::format(" -{}-> {}", style.paint(Ink::Bold, printable(label)), pathState(trace, i + 1));
  }
  return line + '\n';
}

std::string pathsSummary(const Paths& paths, uint64_t steps, const std::string& file, const Style& style) {
  if (paths.fault) {
    return fmt::format("fault at step {}\n{}", paths.fault->steps.size(), traceText(*paths.fault, file, style));
  }
  if (!paths.count)
    return paths.whyUnknown.empty() ? "There are more.\n" : printable("unknown: " + paths.whyUnknown) + '\n';
  const std::string traces = fmt::format("{} trace{}", *paths.count, *paths.count == "1" ? "" : "s");
  if (paths.endingEarly == "0") return fmt::format("{} of {}\n", traces, counted(steps, "step"));
  return fmt::format("{} of up to {}, of which {} end{} sooner\n", traces, counted(steps, "step"), paths.endingEarly,
                     paths.endingEarly == "1" ? "s" : "");
}

void writeFields(JsonWriter& json, const Paths& paths) {
  json.field("count", paths.count);
  if (paths.count) json.field("ending_early", paths.endingEarly);
  if (!paths.whyUnknown.empty()) json.field("method", paths.whyUnknown);
  if (paths.fault) write(json.key("fault"), *paths.fault);
}

}  // namespace fsmcheck::report
