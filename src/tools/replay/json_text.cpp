#include "tools/replay/json_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace fsmcheck::logs {
namespace {

constexpr int kMaxDepth = 256;

class Scanner {
 public:
  explicit Scanner(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  template <class Visit>
  void object(int depth, const Visit& visit) {
    list('{', '}', [&] {
      if (peek() != '"') expected("a key in double quotes");
      const std::string_view key = value(depth);
      if (!accept(':')) expected("':'");
      visit(key, value(depth + 1));
    });
  }

  template <class Visit>
  void array(int depth, const Visit& visit) {
    list('[', ']', [&] { visit(value(depth + 1)); });
  }

  void finish() {
    peek();
    if (at_ != end_) expected("nothing more");
  }

 private:
  [[noreturn]] void expected(std::string_view what) const {
    throw BadJson{at_, fmt::format("expected {}{}", what, at_ == end_ ? " before the JSON ends" : "")};
  }

  char peek() {
    while (at_ != end_ && (*at_ == ' ' || *at_ == '\n' || *at_ == '\r' || *at_ == '\t')) ++at_;
    return at_ == end_ ? '\0' : *at_;
  }

  bool accept(char byte) {
    if (peek() != byte) return false;
    ++at_;
    return true;
  }

  template <class Each>
  void list(char opener, char closer, const Each& each) {
    if (!accept(opener)) expected(opener == '{' ? "an object" : "an array");
    if (accept(closer)) return;
    do {
      each();
    } while (accept(','));
    if (!accept(closer)) expected(fmt::format("',' or '{}'", closer));
  }

  static bool isInWord(char byte) {
    return (byte >= '0' && byte <= '9') || ((byte | ' ') >= 'a' && (byte | ' ') <= 'z') || byte == '-' || byte == '+' ||
           byte == '.';
  }

  std::string_view value(int depth) {
    const char first = peek();
    const char* const start = at_;
    if (depth > kMaxDepth) throw BadJson{at_, fmt::format("the JSON is nested more than {} deep", kMaxDepth)};
    if (first == '"') {
      for (++at_; at_ != end_ && *at_ != '"' && *at_ != '\n'; ++at_) at_ += *at_ == '\\' && at_ + 1 != end_ ? 1 : 0;
      if (at_ == end_ || *at_++ != '"') throw BadJson{start, "this string is never closed"};
    } else if (first == '{') {
      object(depth, [](std::string_view, std::string_view) {});
    } else if (first == '[') {
      array(depth, [](std::string_view) {});
    } else {
      while (at_ != end_ && isInWord(*at_)) ++at_;
      if (at_ == start) expected("a value");
    }
    return {start, at_};
  }

  const char* at_;
  const char* const end_;
};

}  // namespace

void forEachMember(std::string_view text, Unescaped& strings,
                   absl::FunctionRef<void(std::string_view, std::string_view)> visit) {
  Scanner scanner(text);
  scanner.object(0, [&](std::string_view key, std::string_view value) { visit(textOf(key, strings), value); });
  scanner.finish();
}

void forEachItem(std::string_view text, absl::FunctionRef<void(std::string_view)> visit) {
  Scanner scanner(text);
  scanner.array(0, visit);
  scanner.finish();
}

std::string_view textOf(std::string_view value, Unescaped& strings) {
  if (!value.starts_with('"')) return value;
  if (value.find('\\') == std::string_view::npos) return value.substr(1, value.size() - 2);
  const auto parsed = nlohmann::json::parse(value, nullptr, false);
  if (!parsed.is_string()) throw BadJson{value.data(), "this string has a bad escape, or is not UTF-8"};
  return strings.emplace_back(parsed.get<std::string>());
}

}  // namespace fsmcheck::logs
