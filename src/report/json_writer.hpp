// Writes JSON as it goes, with no tree in between, so that a long trace costs little more than its bytes.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fsmcheck::report {

class JsonWriter {
 public:
  enum class Layout : uint8_t {
    Inline,  // All on one line.
    Lines,   // A line for each member.
  };

  JsonWriter& beginObject(Layout layout = Layout::Inline) { return begin('{', '}', layout); }
  JsonWriter& beginArray(Layout layout = Layout::Inline) { return begin('[', ']', layout); }
  /// Closes the innermost object or array. The outermost is followed by a newline.
  JsonWriter& end();
  JsonWriter& key(std::string_view name);

  /// Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& value(std::string_view text);
  JsonWriter& value(const std::string& text) { return value(std::string_view(text)); }
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  JsonWriter& value(bool truth) { return literal(truth ? "true" : "false"); }
  JsonWriter& value(double number);
  JsonWriter& value(std::integral auto number) { return literal(std::to_string(number)); }
  JsonWriter& value(std::nullopt_t) { return literal("null"); }
  template <class T>
  JsonWriter& value(const std::optional<T>& maybe) {
    return maybe ? value(*maybe) : value(std::nullopt);
  }
  template <class T>
  JsonWriter& value(const std::vector<T>& items) {
    beginArray();
    for (const T& item : items) value(item);
    return end();
  }
  /// A value that is JSON already, such as an integer of any size.
  JsonWriter& literal(std::string_view json);

  JsonWriter& field(std::string_view name, const auto& content) { return key(name).value(content); }

  /// What has been written since the last call.
  std::string take() { return std::exchange(text_, {}); }

 private:
  struct Open {
    char closer;
    Layout layout;
    bool isEmpty = true;
  };

  JsonWriter& begin(char opener, char closer, Layout layout);
  void separate();
  void newLine();

  std::string text_;
  std::vector<Open> open_;
  bool afterKey_ = false;
};

inline constexpr auto kLines = JsonWriter::Layout::Lines;

}  // namespace fsmcheck::report
