#include "report/text.hpp"

#include <algorithm>
#include <array>
#include <clocale>
#include <cwchar>

#include <fmt/core.h>

namespace fsmcheck::report {
namespace {

bool isPlain(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char byte) { return byte >= ' ' && byte <= '~'; });
}

/// Calls `visit(bytes, character)` for each character. A byte that is not UTF-8 is the character 0.
void forEachCharacter(std::string_view text, const auto& visit) {
  // Specs are UTF-8 whatever the user's locale is. Loading it takes time, so plain text never comes here.
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", locale_t{});
  const locale_t previous = uselocale(utf8);
  while (!text.empty()) {
    std::mbstate_t state{};
    wchar_t character = 0;
    const size_t read = std::mbrtowc(&character, text.data(), text.size(), &state);
    const size_t length = read == 0 || read > text.size() ? 1 : read;
    visit(text.substr(0, length), character);
    text.remove_prefix(length);
  }
  uselocale(previous);
}

/// Whether a character can move the cursor, start an escape sequence or reorder the rest of the line.
bool isControl(wchar_t c) {
  return c < ' ' || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

}  // namespace

std::string Style::paint(Ink ink, std::string_view text) const {
  constexpr std::array<std::string_view, 6> kCodes = {"", "1", "2", "1;32", "1;31", "1;33"};
  if (!colour || ink == Ink::Plain || text.empty()) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", kCodes[static_cast<size_t>(ink)], text);
}

std::string printable(std::string_view text) {
  if (isPlain(text)) return std::string(text);
  std::string shown;
  forEachCharacter(text, [&](std::string_view bytes, wchar_t character) {
    if (!isControl(character)) {
      shown += bytes;
    } else if (character == '\n' || character == '\t') {
      shown += character == '\n' ? "\\n" : "\\t";
    } else if (bytes.size() == 1) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes[0]));
    } else {
      shown += fmt::format("\\u{:04x}", static_cast<uint32_t>(character));
    }
  });
  return shown;
}

size_t displayWidth(std::string_view text) {
  if (isPlain(text)) return text.size();
  size_t width = 0;
  forEachCharacter(text, [&](std::string_view, wchar_t character) {
    const int columns = wcwidth(character);
    width += columns < 0 ? 1 : columns;
  });
  return width;
}

std::string diagnosticText(Diagnostic diagnostic, const Style& style) {
  for (std::string* part : {&diagnostic.location.file, &diagnostic.message, &diagnostic.hint}) *part = printable(*part);
  if (!isPlain(diagnostic.sourceLine)) {
    std::string shown;  // Character for character, or the caret would move.
    forEachCharacter(diagnostic.sourceLine, [&](std::string_view bytes, wchar_t character) {
      shown += character != '\t' && isControl(character) ? "\uFFFD" : bytes;
    });
    diagnostic.sourceLine = std::move(shown);
  }
  return render(diagnostic, style.colour);
}

std::string counted(uint64_t count, std::string_view singular, std::string_view plural) {
  std::string digits = std::to_string(count);
  for (size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
  if (count == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", digits, singular) : fmt::format("{} {}", digits, plural);
}

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) {
    if (&item != &items.front()) text += separator;
    text += item;
  }
  return text;
}

std::vector<std::string> wrapped(const std::vector<std::string>& items, size_t width) {
  std::vector<std::string> lines;
  size_t used = 0;
  for (const std::string& item : items) {
    const size_t needed = displayWidth(item) + 2;
    if (!lines.empty()) lines.back() += ',';
    if (lines.empty() || used + needed > width) {
      lines.push_back(item);
      used = needed;
    } else {
      lines.back() += ' ' + item;
      used += needed;
    }
  }
  return lines;
}

}  // namespace fsmcheck::report
