#include "tools/gen/scan.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include "base/plain_text.hpp"

namespace fsmcheck::gen {
namespace {

bool isDigit(char byte) { return byte >= '0' && byte <= '9'; }
bool isWordByte(char byte) { return (byte & 0x80) != 0 || byte == '_' || std::isalnum(byte) != 0; }

size_t past(std::string_view text, std::string_view end, size_t from) {
  const size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

/// Up to the first line break that no backslash continues.
size_t lineLength(std::string_view text) {
  size_t end = text.find('\n');
  while (end != std::string_view::npos &&
         (text.substr(0, end).ends_with('\\') || text.substr(0, end).ends_with("\\\r"))) {
    end = text.find('\n', end + 1);
  }
  return std::min(end, text.size());
}

/// Of the token or comment that the text starts with.
size_t firstLength(std::string_view text) {
  if (text.starts_with("/*")) return past(text, "*/", 2);
  if (text.starts_with("//")) return lineLength(text);
  if (text[0] == '#') {
    const std::string_view line = text.substr(0, lineLength(text));
    const size_t comment = line.rfind("/*");
    const bool runsOn = comment != std::string_view::npos && line.find("*/", comment) == std::string_view::npos &&
                        line.find("//") > comment && line.find('"', comment) == std::string_view::npos;
    return runsOn ? comment : line.size();
  }
  size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  if (!isWordByte(text[0])) return 1;
  while (end < text.size() && (isWordByte(text[end]) || (text[end] == '\'' && isDigit(text[0])))) ++end;
  if (end > 3 || !text.substr(end - 1).starts_with("R\"")) return end;
  const size_t open = past(text, "(", end);
  return past(text, ")" + std::string(text.substr(end + 1, open - end - 2)) + '"', open);
}

/// What follows the `#` of a preprocessor line; nothing for any other token.
std::string_view directive(std::string_view token) {
  return token[0] == '#' ? token.substr(std::min(token.find_first_not_of("# \t"), token.size())) : "";
}

/// Where a pass over the tokens stands.
struct Nesting {
  std::vector<std::string_view> spaces = {""};
  size_t depth = 0;  // Of brackets and braces within the innermost namespace.
  const char* start = nullptr;
  Definition current;
  bool opensSpace = false;
  bool initialises = false;
};

}  // namespace

std::vector<std::string_view> tokens(std::string_view code) {
  std::vector<std::string_view> found;
  size_t off = 0;  // How many conditionals deep within `#if 0`.
  code = withoutByteOrderMark(code);
  while (!code.empty()) {
    const std::string_view token = code.substr(0, firstLength(code));
    code.remove_prefix(token.size());
    const std::string_view order = directive(token);
    if (off > 0) {
      if (order.starts_with("if")) ++off;
      if (order.starts_with("endif") || (off == 1 && order.starts_with("el"))) --off;
    } else if (order.starts_with("if 0")) {
      off = 1;
    } else if (static_cast<unsigned char>(token[0]) > ' ' && !token.starts_with("//") && !token.starts_with("/*")) {
      found.push_back(token);
    }
  }
  return found;
}

bool mentions(std::string_view code, std::string_view identifier) {
  if (code.find(identifier) == std::string_view::npos) return false;
  char before = 0;
  for (size_t length = 0; !code.empty(); code.remove_prefix(length)) {
    length = firstLength(code);
    if (code.substr(0, length) == identifier && before != '.') return true;
    before = code[0];
  }
  return false;
}

std::vector<Definition> definitions(std::string_view code) {
  const std::vector<std::string_view> all = tokens(code);
  std::vector<Definition> found;
  Nesting at;
  std::vector<Nesting> conditionals;  // Each branch starts where the first did, since each may open the same brace.
  for (size_t i = 0; i < all.size(); ++i) {
    const std::string_view token = all[i];
    const auto back = [&](size_t count) { return i >= count ? all[i - count] : std::string_view(" "); };
    const auto finish = [&](bool defines) {
      at.current.text = {at.start, static_cast<size_t>(token.data() + 1 - at.start)};
      if (defines && !at.current.name.empty()) found.push_back(at.current);
      at = {std::move(at.spaces)};
    };
    if (token[0] == '#') {
      if (directive(token).starts_with("if")) conditionals.push_back(at);
      if (directive(token).starts_with("el") && !conditionals.empty()) at = conditionals.back();
      if (directive(token).starts_with("endif") && !conditionals.empty()) conditionals.pop_back();
      continue;
    }
    if (at.start == nullptr) at.start = token.data();
    const bool opens = token == "{" || token == "(" || token == "[";
    if (at.depth > 0) {
      at.depth += opens ? 1 : token == "}" || token == ")" || token == "]" ? -1 : 0;
      if (at.depth == 0 && token == "}" && at.current.isFunction) finish(true);
    } else if (token == "{" && (at.opensSpace || back(2) == "extern")) {
      at.spaces.push_back(at.opensSpace ? back(1) : at.spaces.back());
      finish(false);
    } else if (token == "}" || token == ";") {
      if (token == "}" && at.spaces.size() > 1) at.spaces.pop_back();
      finish(at.initialises && !at.current.isFunction);
    } else {
      const bool endsName = (token == "(" || token == "[" || token == "=") && isWordByte(back(1)[0]);
      const bool isNamed = at.initialises || (at.current.isFunction && back(1) == "noexcept");
      if (endsName && !isNamed && back(1) != "decltype" && back(1) != "__attribute__") {
        at.current = {back(1), back(2) == ":" ? back(4) : at.spaces.back(), {}, token == "("};
      }
      at.opensSpace = at.opensSpace || token == "namespace";
      at.initialises = at.initialises || (token == "=" && !code.substr(at.start - code.data()).starts_with("template"));
      at.depth = opens ? 1 : 0;
    }
  }
  return found;
}

}  // namespace fsmcheck::gen
