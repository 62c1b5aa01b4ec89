// GitHub Actions' workflow commands, which put a message at a line of a pull request.
#include <filesystem>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "report/ci/cases.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {
namespace {

std::string data(const std::string& text) {
  return absl::StrReplaceAll(text, {{"%", "%25"}, {"\r", "%0D"}, {"\n", "%0A"}});
}

std::string property(const std::string& text) {
  return absl::StrReplaceAll(data(printable(text)), {{":", "%3A"}, {",", "%2C"}});
}

}  // namespace

std::string githubText(std::span<const Case> cases) {
  std::string text;
  for (const Case& each : cases) {
    if (each.outcome == Case::Outcome::Passed) continue;
    const char* level = each.outcome == Case::Outcome::Remark ? "notice" : each.isWarning() ? "warning" : "error";
    const Location& at = each.location;
    text += fmt::format("::{} file={}", level, property(std::filesystem::path(at.file).lexically_normal()));
    if (at.line > 0) text += fmt::format(",line={},col={}", at.line, at.column);
    const std::string details = each.details.empty() ? "" : '\n' + each.details;
    text += fmt::format(",title={}::{}\n", property(each.name), data(printable(each.message) + details));
  }
  return text;
}

}  // namespace fsmcheck::report
