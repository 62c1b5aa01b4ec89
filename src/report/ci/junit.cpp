// JUnit XML: a suite for each spec and a case for each query or finding.
#include <map>
#include <sstream>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "report/ci/cases.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {
namespace {

struct Suite {
  pugi::xml_node node;
  std::map<std::string, size_t> uses;  // Of each name.
  double seconds = 0;
};

/// XML has no way to hold two printable characters, nor the bytes of a quoted line that are not UTF-8.
std::string xmlSafe(const std::string& text) {
  using nlohmann::json;
  const std::string utf8 = json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
  return absl::StrReplaceAll(utf8, {{"\uFFFE", "\\ufffe"}, {"\uFFFF", "\\uffff"}});
}

void set(pugi::xml_node node, const char* name, const std::string& text) {
  node.append_attribute(name) = xmlSafe(printable(text)).c_str();
}

void setTime(pugi::xml_node node, double seconds) { set(node, "time", fmt::format("{:.3f}", seconds)); }

pugi::xml_node addCounted(pugi::xml_node parent, const char* element, const std::string& name) {
  pugi::xml_node node = parent.append_child(element);
  set(node, "name", name);
  for (const char* count : {"tests", "failures", "errors"}) node.append_attribute(count) = 0;
  return node;
}

void count(pugi::xml_node suite, const char* name) {
  for (const pugi::xml_node node : {suite, suite.parent()}) node.attribute(name) = node.attribute(name).as_uint() + 1;
}

}  // namespace

std::string junitText(std::span<const Case> cases) {
  pugi::xml_document document;
  const pugi::xml_node root = addCounted(document, "testsuites", "fsmcheck");
  std::map<std::string, Suite> suites;
  double seconds = 0;
  for (const Case& each : cases) {
    if (each.outcome == Case::Outcome::Remark) continue;
    auto& [suite, uses, suiteSeconds] = suites[each.spec];
    if (!suite) suite = addCounted(root, "testsuite", each.spec);
    pugi::xml_node test = suite.append_child("testcase");
    // GitLab drops all but the first test of a name, and with them their failures.
    const size_t use = ++uses[each.name];
    set(test, "name", use == 1 ? each.name : fmt::format("{} ({})", each.name, use));
    set(test, "classname", each.spec);
    set(test, "file", each.location.file);
    if (each.location.line > 0) test.append_attribute("line") = each.location.line;
    setTime(test, each.seconds);
    seconds += each.seconds;
    suiteSeconds += each.seconds;
    count(suite, "tests");
    if (each.outcome == Case::Outcome::Passed) continue;
    if (each.outcome == Case::Outcome::Warned) {
      set(test.append_child("skipped"), "message", each.message);
      continue;
    }

    const bool fails = each.outcome == Case::Outcome::Failed;
    count(suite, fails ? "failures" : "errors");
    pugi::xml_node problem = test.append_child(fails ? "failure" : "error");
    set(problem, "type", each.outcome == Case::Outcome::Undecided ? "undecided" : each.rule);
    set(problem, "message", each.message);
    problem.text() = xmlSafe(printable(each.message) + '\n' + each.details).c_str();
  }
  setTime(root, seconds);
  for (const auto& [spec, suite] : suites) setTime(suite.node, suite.seconds);
  std::ostringstream text;
  document.save(text, "  ", pugi::format_default, pugi::encoding_utf8);
  return std::move(text).str();
}

}  // namespace fsmcheck::report
