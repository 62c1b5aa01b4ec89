#include "import/scxml/send.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

namespace fsmcheck::scxml {
namespace {

/// A CSS2 time, such as `1.5s` or `200ms`.
std::optional<double> millisecondsOf(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  if (text->empty() || *text == "0") return 0;
  const bool isMilli = text->ends_with("ms");
  double number = 0;
  if (!text->ends_with('s') || text->find_first_not_of("0123456789.") != text->size() - (isMilli ? 2 : 1) ||
      !absl::SimpleAtod(text->substr(0, text->size() - (isMilli ? 2 : 1)), &number))
    return std::nullopt;
  return isMilli ? number : number * 1000;
}

}  // namespace

std::optional<std::string> constantOf(Element element, const std::string& attribute) {
  const auto stripped = [&](const std::string& name) {
    return std::string(absl::StripAsciiWhitespace(element.attribute(name.c_str()).value()));
  };
  const std::string code = stripped(attribute + "expr");
  if (code.empty()) return stripped(attribute);
  const bool isQuoted = code.size() > 1 && (code[0] == '\'' || code[0] == '"') && code.back() == code[0];
  if (!isQuoted || code.find_first_of("'\"\\", 1) != code.size() - 1) return std::nullopt;
  return code.substr(1, code.size() - 2);
}

Send::Send(Element element) : event(constantOf(element, "event")), delay(0) {
  if (std::string_view(element.name()).ends_with("raise")) {
    to = To::Internal;
    return;
  }
  delay = millisecondsOf(constantOf(element, "delay"));
  const std::optional<std::string> type = constantOf(element, "type");
  const std::optional<std::string> target = constantOf(element, "target");
  const bool isOtherType = type && !type->empty() && *type != "scxml" && !type->ends_with("#SCXMLEventProcessor");
  if (isOtherType || event == "" || (target && !target->empty() && *target != "#_internal")) {
    to = To::Outside;
  } else if (!type || !target) {
    to = To::Anywhere;
  } else if (!target->empty() && !isDelayed()) {
    to = To::Internal;
  }
}

}  // namespace fsmcheck::scxml
