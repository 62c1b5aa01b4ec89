#include "base/plain_text.hpp"

#include <algorithm>
#include <cwchar>
#include <locale>

#include <fmt/core.h>

#include "fsmcheck/diagnostic.hpp"

namespace fsmcheck {
namespace {

bool isBeyondAscii(char byte) { return (byte & 0x80) != 0; }

}  // namespace

std::string_view withoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

void endLinesWithLf(std::string& text, size_t from) {
  size_t kept = text.find('\r', from);
  if (kept == std::string::npos) return;
  for (size_t at = kept; at < text.size();) {
    if (text[at + 1] != '\n') text[kept++] = '\n';
    const size_t end = std::min(text.find('\r', ++at), text.size());
    std::char_traits<char>::move(&text[kept], &text[at], end - at);
    kept += end - at;
    at = end;
  }
  text.resize(kept);
}

void requirePlainText(const std::string& path, std::string_view text) {
  if (text.find('\0') == std::string_view::npos) return;
  throw InputError(fmt::format("{} is not UTF-8 text: it has a NUL byte, as UTF-16 and binary files do", path),
                   std::string(kSaveAsUtf8));
}

bool isUtf8(std::string_view text) {
  if (std::none_of(text.begin(), text.end(), isBeyondAscii)) return true;
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const std::u8string bytes(text.begin(), text.end());
  std::mbstate_t state{};
  return utf8.length(state, bytes.data(), bytes.data() + bytes.size(), bytes.size()) == std::ssize(bytes);
}

std::string asUtf8(std::string text) {
  if (!isUtf8(text)) std::replace_if(text.begin(), text.end(), isBeyondAscii, '?');
  return text;
}

}  // namespace fsmcheck
