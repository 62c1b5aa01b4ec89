#include "base/ignore_patterns.hpp"

#include <algorithm>

#include <absl/strings/str_split.h>
#include <fnmatch.h>

namespace fsmcheck {
namespace {

/// Each part of the pattern takes one name, and `**` takes any number.
bool matchesPath(const std::vector<std::string>& parts, const std::vector<std::string>& names) {
  std::vector<bool> taken(names.size() + 1);  // Whether the parts so far can take that many names.
  taken[0] = true;
  for (const std::string& part : parts) {
    const bool isAnyDepth = part == "**";
    for (size_t i = 1; isAnyDepth && i <= names.size(); ++i) taken[i] = taken[i] || taken[i - 1];
    if (isAnyDepth && &part != &parts.back()) continue;
    for (size_t i = names.size(); i > 0; --i)
      taken[i] = taken[i - 1] && fnmatch(part.c_str(), names[i - 1].c_str(), 0) == 0;
    taken[0] = false;
  }
  return taken.back();
}

}  // namespace

void IgnorePatterns::add(std::string_view line) {
  while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
  if (line.starts_with('#')) return;
  Pattern pattern{.keeps = line.starts_with('!'), .onlyFolders = line.ends_with('/')};
  if (pattern.keeps) line.remove_prefix(1);
  if (pattern.onlyFolders) line.remove_suffix(1);
  pattern.parts = absl::StrSplit(std::string(line), '/', absl::SkipEmpty());
  if (pattern.parts.empty()) return;
  if (line.find('/') == std::string_view::npos) pattern.parts.insert(pattern.parts.begin(), "**");
  patterns_.push_back(std::move(pattern));
}

std::optional<bool> IgnorePatterns::verdict(const std::filesystem::path& path, bool isFolder) const {
  const std::filesystem::path relative = path.lexically_relative(folder_);
  const std::vector<std::string> names(relative.begin(), relative.end());
  if (names.empty() || names.front() == ".." || names.front() == ".") return std::nullopt;
  const auto last = std::find_if(patterns_.rbegin(), patterns_.rend(), [&](const Pattern& pattern) {
    return (isFolder || !pattern.onlyFolders) && matchesPath(pattern.parts, names);
  });
  return last == patterns_.rend() ? std::nullopt : std::optional(!last->keeps);
}

bool IgnorePatterns::ignores(const std::filesystem::path& file) const {
  for (std::filesystem::path path = file; !empty() && path != folder_ && path.has_relative_path();
       path = path.parent_path()) {
    if (verdict(path, path != file).value_or(false)) return true;
  }
  return false;
}

}  // namespace fsmcheck
