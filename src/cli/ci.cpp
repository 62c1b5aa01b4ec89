#include "cli/ci.hpp"

#include <cstdio>
#include <cstdlib>

#include "cli/options.hpp"
#include "cli/output.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kJunit{"--junit", "F.xml", "Write a JUnit report"};
constexpr Option kSarif{"--sarif", "F.sarif", "Write a SARIF report, with each trace as a code flow"};
constexpr Option kGithub{"--github", "", "Print GitHub annotations; the default in GitHub Actions"};

bool annotates(const Arguments& arguments) {
  const char* inActions = std::getenv("GITHUB_ACTIONS");
  return arguments.has(kGithub) || (inActions != nullptr && std::string_view(inActions) == "true");
}

}  // namespace

OptionGroup ciGroup() { return {"Reports for CI", {kJunit, kSarif, kGithub}}; }

bool wantsCiReports(const Arguments& arguments) {
  return arguments.has(kJunit) || arguments.has(kSarif) || annotates(arguments);
}

void writeCiReports(const Arguments& arguments, std::span<const report::Case> cases) {
  if (annotates(arguments)) {
    // The runner reads both streams, and JSON must stay JSON.
    const std::string text = report::githubText(cases);
    arguments.has(kJson) ? void(std::fputs(text.c_str(), stderr)) : print(text);
  }
  if (arguments.has(kJunit)) replaceFile(arguments.text(kJunit), report::junitText(cases));
  if (arguments.has(kSarif)) replaceFile(arguments.text(kSarif), report::sarifText(cases));
}

}  // namespace fsmcheck::cli
