#include "tools/lint/comments.hpp"

#include <algorithm>
#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

namespace fsmcheck {
namespace {

struct Silencer {
  uint32_t line = 0;               // 0 for the whole file.
  std::vector<std::string> rules;  // Empty for all of them.

  bool covers(const Finding& finding) const {
    return (line == 0 || line == finding.diagnostic.location.line) &&
           (rules.empty() || std::ranges::count(rules, finding.rule) > 0);
  }
};

/// In the syntax of any format, so that the words in a string or in prose silence nothing.
bool endsWithCommentMark(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t") + 1);
  return std::ranges::any_of(std::to_array({"//", "/*", "/**", "#", "%%", "<!--"}),
                             [&](const char* mark) { return text.ends_with(mark); });
}

std::vector<Silencer> silencersIn(const Source& source) {
  constexpr std::string_view kPrefix = "fsmcheck-disable-";
  const std::string_view text = source.text();
  std::vector<Silencer> found;
  for (size_t at = text.find(kPrefix); at != std::string_view::npos; at = text.find(kPrefix, at + 1)) {
    if (!endsWithCommentMark(text.substr(0, at))) continue;
    std::string_view rest = text.substr(at + kPrefix.size());
    for (const char* end : {"\n", "--", "*/"}) rest = rest.substr(0, rest.find(end));
    std::vector<std::string> words = absl::StrSplit(std::string(rest), absl::ByAnyChar(", \t"), absl::SkipEmpty());
    if (words.empty() || (words[0] != "line" && words[0] != "next-line" && words[0] != "file")) continue;
    const uint32_t line = words[0] == "file" ? 0 : source.locate(at).line + (words[0] == "line" ? 0 : 1);
    found.push_back({line, {words.begin() + 1, words.end()}});
  }
  return found;
}

}  // namespace

void dropSilenced(const Sources& sources, Lint& lint) {
  std::map<std::string, std::vector<Silencer>> byFile;
  const auto isSilenced = [&](const Finding& finding) {
    const auto [entry, isNew] = byFile.try_emplace(finding.diagnostic.location.file);
    if (isNew) {
      const auto source = std::ranges::find(sources.all(), entry->first, &Source::path);
      if (source != sources.all().end()) entry->second = silencersIn(*source);
    }
    return std::ranges::any_of(entry->second, [&](const Silencer& each) { return each.covers(finding); });
  };
  lint.silenced += std::erase_if(lint.findings, isSilenced) + std::erase_if(lint.undecided, isSilenced);
}

}  // namespace fsmcheck
