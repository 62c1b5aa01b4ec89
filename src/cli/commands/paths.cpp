// fsmcheck paths: list the traces of some length, or count them.
#include "report/paths.hpp"

#include "cli/lookup.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "report/json.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kLength{"--steps", "N", "The length of the traces; by default 10"};
constexpr Option kCount{"--count", "", "Count them exactly, and list none"};
constexpr Option kLimit{"--limit", "K", "Stop listing after this many"};

constexpr uint64_t kDefaultSteps = 10;
constexpr uint64_t kMostSteps = 1'000'000;
constexpr size_t kPieceBytes = 1 << 16;

Exit paths(const Arguments& arguments) {
  constexpr auto kLines = report::JsonWriter::Layout::Lines;
  const uint64_t steps = arguments.count(kLength, 0, kMostSteps).value_or(kDefaultSteps);
  uint64_t left = arguments.count(kLimit, 1).value_or(UINT64_MAX);
  const bool asJson = arguments.has(kJson);
  const SolveOptions options = solveOptions(arguments);
  const Spec spec = loadSpec(arguments);

  report::JsonWriter json;
  json.beginObject(kLines).field("steps", steps);
  std::string text;
  const auto onTrace = [&](const Trace& trace) {
    if (left-- == 0) return false;
    if (asJson) report::write(json, trace);
    text += asJson ? json.take() : report::pathLine(trace, outputStyle());
    if (text.size() >= kPieceBytes) print(std::exchange(text, {}));
    return true;
  };
  Paths found;
  if (arguments.has(kCount)) {
    found = countPaths(spec, steps, options);
  } else {
    json.key("traces").beginArray(kLines);
    found = listPaths(spec, steps, onTrace, options);
    json.end();
  }
  report::writeFields(json, found);
  print(text + (asJson ? json.end().take() : report::pathsSummary(found, steps, spec.path(), outputStyle())));
  return found.fault ? Exit::Failed : found.whyUnknown.empty() ? Exit::Ok : Exit::Undecided;
}

}  // namespace

Command pathsCommand() {
  return {"paths",
          "List the traces of some length, or count them",
          {{"Arguments", {kFile, kLength, kCount, kLimit, kJson}}, loadGroup(), solveGroup()},
          {"paths flipflop.fsm --steps 3", "paths flipflop.fsm --steps 200 --count"},
          paths};
}

}  // namespace fsmcheck::cli
