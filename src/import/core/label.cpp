#include "import/core/label.hpp"

#include <charconv>
#include <optional>

#include "import/core/text.hpp"

namespace fsmcheck {
namespace {

using namespace syntax;

/// Whether the slash, and the rest of the word that it is in, belong to a path or a URL.
bool startsPath(std::string_view text, size_t slash) {
  constexpr std::string_view kMethods[] = {"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"};
  const std::string_view before = trim(text.substr(0, slash));
  const std::string_view word = text.substr(slash, findOutermost(text.substr(slash), " "));
  if (before.ends_with(':') && word.starts_with("//")) return true;
  if (word.size() < 2 || (slash > 0 && !isBlank(text[slash - 1]))) return false;
  return findOutermost(word.substr(1), "/") != kNowhere ||
         std::find(std::begin(kMethods), std::end(kMethods), before.substr(before.rfind(' ') + 1)) !=
             std::end(kMethods);
}

/// The slash before the actions.
size_t findActions(std::string_view text) {
  for (size_t at = 0; at < text.size() && text != "/";) {
    const size_t found = findOutermost(text.substr(at), "/");
    if (found == kNowhere) break;
    at += found;
    if (!startsPath(text, at)) return at;
    at += std::min(findOutermost(text.substr(at), " "), text.size());
  }
  return kNowhere;
}

ExprPtr condition(std::string_view text, Place place) {
  // `[false]` is no such constant: people draw it for the way that a failed test leads.
  if (text == "true") return leaf(ExprKind::True, {}, place);
  for (const std::string_view negation : {"!", "not "}) {
    if (!text.starts_with(negation)) continue;
    if (const std::string_view name = trim(text.substr(negation.size())); isIdentifier(name)) {
      return compound(ExprKind::Not, {condition(name, place)}, place);
    }
  }
  return leaf(ExprKind::Unknown, std::string(text), place);
}

std::string utf8(uint32_t code) {
  if (code < 0x80) return std::string(1, static_cast<char>(code));
  const int following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  std::string bytes(1, static_cast<char>((0xFF80 >> following) | (code >> (6 * following))));
  for (int left = following - 1; left >= 0; --left) bytes += static_cast<char>(0x80 | ((code >> (6 * left)) & 0x3F));
  return bytes;
}

std::optional<std::string> entity(std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> kNamed[] = {
      {"lt", "<"},      {"gt", ">"},     {"amp", "&"},    {"quot", "\""}, {"apos", "'"}, {"nbsp", " "},
      {"epsilon", "ε"}, {"lambda", "λ"}, {"Lambda", "Λ"}, {"Sigma", "Σ"}, {"rarr", "→"}};
  for (const auto& [known, text] : kNamed) {
    if (name == known) return std::string(text);
  }
  if (name.starts_with('#')) name.remove_prefix(1);
  const bool hexadecimal = name.starts_with('x');
  uint32_t code = 0;
  const char* end = name.data() + name.size();
  if (std::from_chars(name.data() + (hexadecimal ? 1 : 0), end, code, hexadecimal ? 16 : 10).ptr != end) return {};
  if (code < ' ' || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return {};
  return utf8(code);
}

}  // namespace

size_t findOutermost(std::string_view text, std::string_view signs) {
  int depth = 0;
  bool quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (byte == '"') quoted = !quoted;
    if (quoted) continue;
    const bool isCharacter = at > 0 && at + 1 < text.size() && text[at - 1] == '\'' && text[at + 1] == '\'';
    if (isCharacter) continue;
    if (depth == 0 && signs.find(byte) != kNowhere) return at;
    if (byte == '(' || byte == '[' || byte == '{') ++depth;
    if (depth > 0 && (byte == ')' || byte == ']' || byte == '}')) --depth;
  }
  return kNowhere;
}

std::vector<std::string_view> splitOutermost(std::string_view text, std::string_view signs) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const size_t end = std::min(findOutermost(text, signs), text.size());
    if (const std::string_view part = trim(text.substr(0, end)); !part.empty()) parts.push_back(part);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string_view takeGuards(std::string_view text, bool needsSpace, std::vector<std::string_view>& guards) {
  const auto first = static_cast<std::ptrdiff_t>(guards.size());
  for (text = trim(text); text.ends_with(']');) {
    size_t open = text.size() - 1;
    for (int depth = 1; depth > 0;) {
      if (open-- == 0) return text;
      depth += text[open] == ']' ? 1 : text[open] == '[' ? -1 : 0;
    }
    const std::string_view guard = trim(text.substr(open + 1, text.size() - open - 2));
    const bool isAttached = open > 0 && !isBlank(text[open - 1]);
    if (guard.empty() || (isAttached && (needsSpace || std::all_of(guard.begin(), guard.end(), isDigit)))) break;
    guards.insert(guards.begin() + first, guard);
    text = trim(text.substr(0, open));
  }
  return text;
}

Label parseLabel(std::string_view text) {
  text = trim(text);
  const size_t slash = findActions(text);
  Label label;
  label.event = takeGuards(text.substr(0, slash), false, label.guards);
  if (slash != kNowhere) label.actions = splitOutermost(takeGuards(text.substr(slash + 1), true, label.guards), ",;");
  return label;
}

ExprPtr guardOf(const Label& label, Place place) {
  if (label.guards.empty()) return nullptr;
  if (label.guards.size() == 1) {
    return label.guards[0] == "else" ? leaf(ExprKind::Else, {}, place) : condition(label.guards[0], place);
  }
  std::vector<ExprPtr> conditions;
  conditions.reserve(label.guards.size());
  for (const std::string_view guard : label.guards) conditions.push_back(condition(guard, place));
  return compound(ExprKind::And, std::move(conditions), place);
}

std::string textOfHtml(std::string_view html) {
  std::string text;
  for (size_t at = 0; at < html.size(); ++at) {
    const size_t close = html[at] == '<' ? html.find('>', at) : kNowhere;
    if (close == kNowhere) {
      text += isBlank(html[at]) ? ' ' : html[at];
      continue;
    }
    const std::string_view tag = html.substr(at + 1, close - at - 1);
    if (startsWithAnyCase(tag, "br") || startsWithAnyCase(tag, "/tr")) text += '\n';
    at = close;
  }
  return decodeEntities(text);
}

std::string decodeEntities(std::string_view text, char lead) {
  constexpr size_t kLongestName = 10;
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t length = text[at] == lead ? text.substr(at + 1, kLongestName).find(';') : kNowhere;
    if (const auto character = length == kNowhere ? std::nullopt : entity(text.substr(at + 1, length))) {
      decoded += *character;
      at += length + 1;
    } else {
      decoded += text[at];
    }
  }
  return decoded;
}

}  // namespace fsmcheck
