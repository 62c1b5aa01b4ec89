// It reads the text and not the values, which have lost the names of the constants that held them.
#include "import/xstate/captions.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fsmcheck::xstate {
namespace {

constexpr const char* kElided = "…";

std::string captionOfCode(Node code);

std::string captionsOf(Node list, std::string_view separator) {
  std::vector<std::string> captions;
  for (const Node each : list.children()) captions.push_back(captionOfCode(each));
  return fmt::format("{}", fmt::join(captions, separator));
}

std::string onOneLine(Node code) {
  constexpr size_t kLongest = 80;
  std::string text(code.text());
  absl::RemoveExtraAsciiWhitespace(&text);
  std::replace(text.begin(), text.end(), '\n', ' ');
  return text.size() <= kLongest ? text : kElided;
}

/// A function stands for its one expression, or else for its name.
std::string captionOfFunction(Node function) {
  Node body = function.field("body");
  if (body.is("statement_block")) body = body.children().size() == 1 ? body.child(0) : Node();
  if (body.is("return_statement") || body.is("expression_statement")) body = body.child(0);
  if (body && !body.kind().ends_with("_statement")) return onOneLine(js::unwrap(body));
  return function.field("name") && !function.is("method_definition") ? onOneLine(function.field("name")) : kElided;
}

/// `{ type: 'notify', params }` is known by its type.
Node typeIn(Node object) {
  for (const Node member : object.children()) {
    if (member.is("pair") && captionOfCode(member.field("key")) == "type") return member.field("value");
  }
  return {};
}

std::string captionOfAssignments(Node object) {
  std::vector<std::string> parts;
  for (const Node member : object.children()) {
    const Node value = js::unwrap(member.field("value"));
    parts.push_back(!member.is("pair")
                        ? onOneLine(member.field("name") ? member.field("name") : member)
                        : fmt::format("{} = {}", member.field("key").text(),
                                      js::isFunction(value) ? captionOfFunction(value) : onOneLine(value)));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string captionOfCall(Node call) {
  const std::string_view callee = call.field("function").text();
  const Node arguments = call.field("arguments"), first = js::unwrap(arguments.child(0));
  if (callee == "assign" && first.is("object")) return captionOfAssignments(first);
  return fmt::format("{}({})", onOneLine(call.field("function")), captionsOf(arguments, ", "));
}

std::string captionOfCode(Node code) {
  code = js::unwrap(code);
  if (code.is("string")) return std::string(code.text().substr(1, code.text().size() - 2));
  if (code.is("array")) return captionsOf(code, code.parent().is("arguments") ? ", " : "; ");
  if (code.is("call_expression")) return captionOfCall(code);
  if (js::isFunction(code)) return captionOfFunction(code);
  return code.is("object") && typeIn(code) ? captionOfCode(typeIn(code)) : onOneLine(code);
}

}  // namespace

std::string captionOf(const ValuePtr& config, std::initializer_list<std::string_view> keys) {
  if (!config) return {};
  for (const js::Field& field : config->fields) {
    if (std::find(keys.begin(), keys.end(), field.key) == keys.end() || field.value->isNullish()) continue;
    // A helper function may have been given the name.
    if (field.value->is(Kind::String)) return field.value->text;
    const Node member = field.node.parent();
    return captionOfCode(member.is("pair")                ? member.field("value")
                         : member.is("method_definition") ? member
                                                          : field.node);
  }
  return {};
}

}  // namespace fsmcheck::xstate
