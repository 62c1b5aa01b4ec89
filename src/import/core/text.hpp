// Small operations on text that the importers share.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace fsmcheck {

inline constexpr size_t kNowhere = std::string_view::npos;

inline bool isBlank(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
inline bool isDigit(char byte) { return byte >= '0' && byte <= '9'; }

/// A letter of any script, a digit or an underscore.
inline bool isWordByte(char byte) {
  return isDigit(byte) || byte == '_' || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || (byte & 0x80) != 0;
}

inline bool isIdentifier(std::string_view text) {
  for (const char byte : text) {
    if (!isWordByte(byte)) return false;
  }
  return !text.empty() && !isDigit(text.front());
}

/// `prefix` is in lower case.
inline bool startsWithAnyCase(std::string_view text, std::string_view prefix) {
  const auto same = [](char lower, char any) { return lower == (any >= 'A' && any <= 'Z' ? any | 0x20 : any); };
  return text.size() >= prefix.size() && std::equal(prefix.begin(), prefix.end(), text.begin(), same);
}

/// The no-break space and the ideographic space, which come with pasted text.
constexpr std::string_view kWideSpaces[] = {"\u00A0", "\u3000"};

/// The bytes of the space that `text` starts with, or 0.
inline size_t leadingSpace(std::string_view text) {
  if (text.empty() || (text[0] & 0x80) == 0) return !text.empty() && isBlank(text[0]) ? 1 : 0;
  for (const std::string_view space : kWideSpaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

inline size_t trailingSpace(std::string_view text) {
  if (text.empty() || (text.back() & 0x80) == 0) return !text.empty() && isBlank(text.back()) ? 1 : 0;
  for (const std::string_view space : kWideSpaces) {
    if (text.ends_with(space)) return space.size();
  }
  return 0;
}

inline std::string_view trim(std::string_view text) {
  while (const size_t length = leadingSpace(text)) text.remove_prefix(length);
  while (const size_t length = trailingSpace(text)) text.remove_suffix(length);
  return text;
}

/// The parts between separators, trimmed, without the empty ones.
inline std::vector<std::string_view> splitTrimmed(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    if (const std::string_view part = trim(text.substr(start, end - start)); !part.empty()) parts.push_back(part);
    start = end + 1;
  }
  return parts;
}

}  // namespace fsmcheck
