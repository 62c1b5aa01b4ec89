// Small operations on text that the importers share.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace fsmcheck {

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

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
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
