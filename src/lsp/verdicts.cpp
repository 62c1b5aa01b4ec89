#include "lsp/verdicts.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "report/ci/cases.hpp"
#include "report/html/page.hpp"
#include "report/trace_text.hpp"
#include "report/verdict_text.hpp"

namespace fsmcheck::lsp {
namespace {

std::string traceFile(const report::Answer& answer) {
  const Result& result = answer.result;
  const bool isOwnTrace = result.trace && !result.comparison;
  return report::verdictLine(result, report::printable(result.name), 0, {}) +
         (isOwnTrace ? report::traceText(*result.trace, answer.file, {}) : report::caseOf(answer).details);
}

std::string reportFile(const Spec& spec, const report::Answer& answer) {
  report::Page page;
  page.add(spec, {&answer, 1});
  return page.text({&answer, 1});
}

}  // namespace

Json lensesOf(const Checked& checked, const std::string& uri) {
  Json lenses = Json::array();
  for (const report::Answer& answer : checked.answers) {
    const Result& result = answer.result;
    const auto add = [&](const std::string& title, const char* command) {
      lenses.push_back({{"range", rangeOf(Diagnostic{.location = result.location})},
                        {"command", {{"title", title}, {"command", command}, {"arguments", {uri, result.name}}}}});
    };
    const char* mark = result.ok ? "✓" : result.verdict == Verdict::Unknown ? "?" : "✗";
    add(fmt::format("{} {}", mark, report::verdictText(result)), kShowTrace);
    if (result.trace) add("step through", kShowReport);
  }
  return lenses;
}

Showcase::~Showcase() {
  std::error_code isGone;
  if (!folder_.empty()) std::filesystem::remove_all(folder_, isGone);
}

Json Showcase::write(const std::string& command, const Checked& checked, const std::string& query) {
  const auto answer = std::find_if(checked.answers.begin(), checked.answers.end(),
                                   [&](const report::Answer& each) { return each.result.name == query; });
  if (answer == checked.answers.end()) throw Refusal(fmt::format("{} has no answer yet", query));
  if (folder_.empty()) {
    std::string pattern = std::filesystem::temp_directory_path() / "fsmcheck-XXXXXX";
    if (!mkdtemp(pattern.data())) throw Refusal("cannot make a folder for the trace in " + pattern);
    folder_ = pattern;
  }
  const bool isReport = command == kShowReport;
  std::string name = query.substr(0, 100);
  std::replace_if(
      name.begin(), name.end(), [](char byte) { return !absl::ascii_isalnum(byte); }, '_');
  const std::string path = folder_ / (name + (isReport ? ".html" : ".txt"));
  if (!(std::ofstream(path) << (isReport ? reportFile(*checked.spec, *answer) : traceFile(*answer)) << std::flush))
    throw Refusal("cannot write " + path);
  return {{"uri", uriOf(path)}, {"external", isReport}, {"takeFocus", true}};
}

}  // namespace fsmcheck::lsp
