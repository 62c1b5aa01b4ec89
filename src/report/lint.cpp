#include "report/lint.hpp"

#include <fmt/core.h>

#include "report/json.hpp"
#include "report/trace_text.hpp"

namespace fsmcheck::report {
namespace {

void writeFindings(JsonWriter& json, const std::vector<Finding>& findings) {
  json.beginArray(kLines);
  for (const Finding& finding : findings) {
    const Location& at = finding.diagnostic.location;
    json.beginObject(finding.trace ? kLines : JsonWriter::Layout::Inline);
    json.field("rule", finding.rule).field("message", finding.diagnostic.message);
    json.field("file", at.file).field("line", at.line).field("column", at.column);
    if (!finding.proof.empty()) json.field("proof", finding.proof);
    if (finding.trace) write(json.key("trace"), *finding.trace);
    json.end();
  }
  json.end();
}

}  // namespace

std::string evidenceText(const Finding& finding, const std::string& file, const Style& style) {
  if (!finding.trace) return finding.proof.empty() ? "" : fmt::format("  Proved: {}.\n", printable(finding.proof));
  Trace trace = *finding.trace;
  trace.fault.reset();  // It is the finding itself.
  return traceText(trace, file, style);
}

std::string lintText(const Lint& lint, const std::string& file, const Style& style) {
  std::string text;
  for (const auto* list : {&lint.findings, &lint.undecided}) {
    for (const Finding& finding : *list) {
      Diagnostic diagnostic = finding.diagnostic;
      diagnostic.message += fmt::format(" [{}]", finding.rule);
      text += diagnosticText(std::move(diagnostic), style) + evidenceText(finding, file, style) + '\n';
    }
  }
  text += printable(file) + ": ";
  text += lint.findings.empty() ? style.paint(Ink::Good, "no findings")
                                : style.paint(Ink::Bad, counted(lint.findings.size(), "finding"));
  if (!lint.undecided.empty())
    text += ", " + style.paint(Ink::Doubtful, fmt::format("{} undecided", lint.undecided.size()));
  return text + '\n';
}

std::string lintJson(const Lint& lint) {
  JsonWriter json;
  writeFindings(json.beginObject(kLines).key("findings"), lint.findings);
  writeFindings(json.key("undecided"), lint.undecided);
  return json.end().take();
}

}  // namespace fsmcheck::report
