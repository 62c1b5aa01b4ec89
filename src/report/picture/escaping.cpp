#include "report/picture/escaping.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

namespace fsmcheck::report {

// Graphviz expands `\N` even in markup, and some versions stumble over a bare `]`.
std::string escapedForDot(const std::string& text) {
  if (text.empty()) return " ";
  return absl::StrReplaceAll(
      text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"]", "&#93;"}, {"\\", "\\\\"}});
}

std::string escapedForMermaid(std::string_view text) {
  constexpr std::string_view kSigns = "\"#$%&*:;<>\\`{}~";
  const auto isWord = [&](size_t at) { return at < text.size() && absl::ascii_isalnum(text[at]); };
  std::string shown;
  for (size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    // With `LR` or `BT` after it, even on the next line, this word makes its line set the direction.
    const bool endsDirection = absl::EndsWithIgnoreCase({text.data(), at + 1}, "direction") && !isWord(at + 1);
    const bool isMarkup = kSigns.find(byte) != std::string_view::npos ||
                          (byte == '_' && !(isWord(at - 1) && isWord(at + 1))) ||
                          (byte == '[' && text.substr(at).starts_with("[[")) || endsDirection;
    shown += isMarkup ? fmt::format("#{};", static_cast<int>(byte)) : std::string(1, byte);
  }
  return shown;
}

}  // namespace fsmcheck::report
