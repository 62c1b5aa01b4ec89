// JUnit XML: a suite for each spec and a case for each query or finding.
#include <map>
#include <sstream>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <pugixml.hpp>

#include "report/ci/cases.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {
namespace {

/// These two are printable, but XML has no way to hold them.
std::string xmlSafe(const std::string& text) {
  return absl::StrReplaceAll(text, {{"\uFFFE", "\\ufffe"}, {"\uFFFF", "\\uffff"}});
}

void set(pugi::xml_node node, const char* name, const std::string& text) {
  node.append_attribute(name) = xmlSafe(printable(text)).c_str();
}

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
  std::map<std::string, pugi::xml_node> suites;
  for (const Case& each : cases) {
    if (each.outcome == Case::Outcome::Remark) continue;
    pugi::xml_node& suite = suites[each.spec];
    if (!suite) suite = addCounted(root, "testsuite", each.spec);
    pugi::xml_node test = suite.append_child("testcase");
    set(test, "name", each.name);
    set(test, "classname", each.spec);
    set(test, "file", each.location.file);
    if (each.location.line > 0) test.append_attribute("line") = each.location.line;
    set(test, "time", fmt::format("{:.3f}", each.seconds));
    count(suite, "tests");
    if (each.outcome == Case::Outcome::Passed) continue;

    const bool fails = each.outcome == Case::Outcome::Failed;
    count(suite, fails ? "failures" : "errors");
    pugi::xml_node problem = test.append_child(fails ? "failure" : "error");
    set(problem, "type", each.outcome == Case::Outcome::Undecided ? "undecided" : each.rule);
    set(problem, "message", each.message);
    problem.text() = xmlSafe(printable(each.message) + '\n' + each.details).c_str();
  }
  std::ostringstream text;
  document.save(text, "  ", pugi::format_default, pugi::encoding_utf8);
  return std::move(text).str();
}

}  // namespace fsmcheck::report
