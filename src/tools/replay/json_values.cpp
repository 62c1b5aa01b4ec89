#include "tools/replay/json_values.hpp"

#include <string>

#include "check/event_text.hpp"

namespace fsmcheck::logs {
namespace {

constexpr int kDeepestValue = 600;

class ValueWriter {
 public:
  explicit ValueWriter(Unescaped& strings) : strings_(strings) {}

  std::string write(std::string_view json, int depth) {
    if (depth > kDeepestValue) throw BadJson{json.data(), "this value is nested too deeply"};
    if (json.starts_with('"')) return quoted(textOf(json, strings_));
    if (json.starts_with('[')) return '[' + items(json, depth) + ']';
    if (!json.starts_with('{')) return std::string(json);
    if (const Variant variant = variantOf(json, strings_); !variant.tag.empty()) {
      std::string inner = write(variant.value, depth + 1);
      if (variant.tag == "Some") return inner;
      return std::string(variant.tag) + (inner == "()" ? "" : inner.starts_with('(') ? inner : '(' + inner + ')');
    }
    std::string fields, special;
    forEachMember(json, strings_, [&](std::string_view key, std::string_view inner) {
      if (key == "#bigint") {
        special = textOf(inner, strings_);
      } else if (key == "#set" || key == "#tup") {
        special = key == "#set" ? '{' + items(inner, depth) + '}' : '(' + items(inner, depth) + ')';
      } else {
        fields += (fields.empty() ? "" : ", ") + std::string(key) + " = " + write(inner, depth + 1);
      }
    });
    return special.empty() ? '(' + fields + ')' : special;
  }

 private:
  std::string items(std::string_view array, int depth) {
    std::string text;
    forEachItem(array, [&](std::string_view item) { text += (text.empty() ? "" : ", ") + write(item, depth + 1); });
    return text;
  }

  static std::string quoted(std::string_view text) {
    std::string result = "\"";
    for (const char byte : text) {
      if (byte == '"' || byte == '\\') result += '\\';
      result += byte;
    }
    return result + '"';
  }

  Unescaped& strings_;
};

}  // namespace

/// A record may have fields called `tag` and `value` too, but seldom with an object for the one and a string for the
/// other. Quint's `Some` may hold anything.
Variant variantOf(std::string_view json, Unescaped& strings) {
  Variant variant;
  if (!json.starts_with('{')) return variant;
  size_t members = 0;
  forEachMember(json, strings, [&](std::string_view key, std::string_view inner) {
    ++members;
    if (key == "tag" && inner.starts_with('"')) variant.tag = textOf(inner, strings);
    if (key == "value") variant.value = inner;
  });
  const bool holdsFields =
      variant.value.starts_with('{') && !trimmed(variant.value.substr(1)).starts_with("\"#bigint\"");
  return members == 2 && (holdsFields || variant.tag == "Some" || variant.tag == "None") ? variant : Variant();
}

std::string_view writtenValue(std::string_view json, Unescaped& strings) {
  if (!json.starts_with('[') && !json.starts_with('{')) return textOf(json, strings);
  std::string text = ValueWriter(strings).write(json, 0);
  return strings.emplace_back(std::move(text));
}

}  // namespace fsmcheck::logs
