// fsmcheck draw: the diagram, with a witness or the coverage laid over it.
#include <filesystem>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "cli/lookup.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "report/cover.hpp"
#include "report/picture/graphviz.hpp"
#include "report/verdict_text.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kPictureFile{"-o,--output", "F.svg", "The file to write: .svg, .png, .dot, .mmd, or - to print it",
                              Option::Times::Once};
constexpr Option kFormat{"--format", "svg|png|dot|mmd", "In place of the file's extension; for - the default is dot"};
constexpr Option kTrace{"--trace", "QUERY", "Mark the trace of a query, or the shortest way to a condition"};
constexpr Option kSequence{"--sequence", "", "Draw that trace as a sequence chart of the machines"};
constexpr Option kCover{"--cover", "", "Mark each transition as covered, dead or unknown"};

std::string formatOf(const Arguments& arguments) {
  if (arguments.has(kFormat)) return arguments.text(kFormat);
  const std::string path = arguments.text(kPictureFile);
  const std::string extension = absl::AsciiStrToLower(std::filesystem::path(path).extension().string());
  if (path == "-" || extension == ".gv") return "dot";
  for (const std::string& format : kFormat.choices()) {
    if (extension == '.' + format) return format;
  }
  refuse(kPictureFile, "a file that ends in .svg, .png, .dot or .mmd", path);
}

std::string fileOf(const auto& picture, const std::string& format) {
  if (format == "dot") return report::dotText(picture);
  return format == "mmd" ? report::mermaidText(picture) : report::rendered(picture, format);
}

Result askForTrace(const Spec& spec, const Arguments& arguments) {
  const Question question = questionFor(spec, arguments.text(kTrace), QueryKind::Reach);
  SolveOptions options = solveOptions(arguments);
  options.shortest = question.formula.has_value();
  return spec.ask(adjusted(question, arguments), options);
}

Exit draw(const Arguments& arguments) {
  const std::string path = arguments.text(kPictureFile), format = formatOf(arguments);
  if (arguments.has(kTrace) && arguments.has(kCover)) throw InputError("a picture shows --trace or --cover, not both");
  if (arguments.has(kSteps) && !arguments.has(kTrace)) throw InputError("--steps is for --trace only");
  if (arguments.has(kSequence) && !arguments.has(kTrace))
    throw InputError("--sequence needs a trace", "add --trace QUERY");
  const Spec spec = loadSpec(arguments);
  const Diagram diagram = captionedDiagramOf(spec);

  report::Overlay overlay;
  Exit exit = Exit::Ok;
  if (arguments.has(kTrace)) {
    const Result result = askForTrace(spec, arguments);
    const std::string title = fmt::format("{}: {}", result.name, report::verdictText(result));
    if (!result.trace || result.comparison) {
      show(Diagnostic::Severity::Error, "there is no trace of the spec to draw for " + title);
      return result.verdict == Verdict::Unknown ? Exit::Undecided : Exit::Failed;
    }
    if (arguments.has(kSequence)) {
      replaceFile(path, fileOf(report::Sequence(*result.trace, title), format));
      return Exit::Ok;
    }
    overlay = report::overlayOf(diagram, *result.trace, title);
  } else if (arguments.has(kCover)) {
    const Coverage coverage = cover(spec, Criterion::Transitions, surveyOptions(arguments), [](const Trace&) {});
    overlay = report::overlayOf(coverage);
    if (report::isUndecided(coverage)) exit = Exit::Undecided;
  }
  replaceFile(path, fileOf(report::Picture(diagram, std::move(overlay)), format));
  return exit;
}

}  // namespace

Command drawCommand() {
  return {"draw",
          "Draw the machines, with a trace or the coverage laid over them",
          {{"Arguments", {kFile, kPictureFile, kFormat, kTrace, kSequence, kSteps, kCover}}, loadGroup(), solveGroup()},
          {"draw player.fsm -o player.svg", "draw triage.fsm --trace Complex -o complex.png",
           "draw alternating_bit.fsm --trace SurvivesLoss --sequence -o loss.svg",
           "draw tcp.fsm --cover -o coverage.svg", "draw agent.dot --format mmd -o -"},
          draw};
}

}  // namespace fsmcheck::cli
