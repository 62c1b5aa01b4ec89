// fsmcheck cover: a short test suite, and a proof for each transition that it cannot take.
#include "fsmcheck/cover.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "cli/lookup.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/vitest.hpp"
#include "report/cover.hpp"
#include "report/itf.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kCriterion{"--criterion", "states|transitions|pairs", "What to cover; by default transitions"};
constexpr Option kSuiteFile{"-o,--output", "F.json", "Write the suite and its accounts to this file as JSON"};
constexpr Option kItf{"--itf", "FOLDER", "Write each test there as test-N.itf.json"};

std::filesystem::path itfFile(const std::string& folder, size_t number) {
  return std::filesystem::path(folder) / fmt::format("test-{}.itf.json", number);
}

void makeFolder(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw OutputError(fmt::format("cannot write {}: {}", folder, error.message()));
}

Exit coverSpec(const Arguments& arguments) {
  const std::string named = arguments.text(kCriterion);
  const Criterion criterion = named == "states"  ? Criterion::States
                              : named == "pairs" ? Criterion::Pairs
                                                 : Criterion::Transitions;
  const SolveOptions options = surveyOptions(arguments);
  const Spec spec = loadSpec(arguments);
  checkVitestOption(arguments, spec);
  const std::string folder = arguments.text(kItf);
  if (arguments.has(kItf)) makeFolder(folder);

  const bool printsJson = arguments.has(kJson) || arguments.text(kSuiteFile) == "-";
  const bool savesJson = arguments.has(kSuiteFile) && arguments.text(kSuiteFile) != "-";
  std::string saved;
  report::CoverageJson json([&](std::string_view piece) {
    if (printsJson) print(piece);
    if (savesJson) saved += piece;
  });
  size_t tests = 0;
  std::vector<TitledTrace> titled;
  const Coverage coverage = cover(spec, criterion, options, [&](const Trace& test) {
    ++tests;
    if (arguments.has(kItf)) replaceFile(itfFile(folder, tests), report::itfText(test, spec.path()));
    if (arguments.has(kVitest)) titled.push_back({fmt::format("test {}", tests), test});
    if (printsJson || savesJson) {
      json.add(test);
    } else if (!arguments.has(kItf) && !arguments.has(kVitest)) {
      print(report::testText(test, tests, outputStyle()));
    }
  });
  if (printsJson || savesJson) json.finish(coverage);
  if (savesJson) replaceFile(arguments.text(kSuiteFile), saved);
  if (arguments.has(kVitest)) writeVitestFile(arguments, spec, titled);
  if (!printsJson) print(report::coverageText(coverage, outputStyle()));
  if (std::error_code error; arguments.has(kItf) && std::filesystem::exists(itfFile(folder, tests + 1), error)) {
    show(Diagnostic::Severity::Warning,
         fmt::format("{} and any after it are not part of this suite", itfFile(folder, tests + 1).string()));
  }
  return coverage.fault ? Exit::Failed : report::isUndecided(coverage) ? Exit::Undecided : Exit::Ok;
}

}  // namespace

Command coverCommand() {
  return {"cover",
          "Make a short test suite that takes every transition, or prove that it cannot be taken",
          {{"Arguments", {kFile, kCriterion, kSuiteFile, kItf, kVitest, kJson}}, loadGroup(), solveGroup()},
          {"cover triage.fsm", "cover tcp.fsm --criterion pairs -o suite.json", "cover agent.dot --itf tests/",
           "cover door.ts --vitest door.test.ts"},
          coverSpec};
}

}  // namespace fsmcheck::cli
