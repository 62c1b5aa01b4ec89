#include "fsmcheck/files.hpp"

#include <algorithm>
#include <filesystem>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "base/ignore_patterns.hpp"
#include "base/source.hpp"
#include "fsmcheck/formats.hpp"

namespace fsmcheck {
namespace {

class FolderWalk {
 public:
  using Path = std::filesystem::path;

  std::vector<std::string> run(const Path& folder) && {
    const Path whole = std::filesystem::canonical(folder);
    readPatternsAbove(whole);
    visit(folder, whole);
    std::sort(found_.begin(), found_.end());
    return std::move(found_);
  }

 private:
  static bool isCheckout(const Path& folder) { return std::filesystem::exists(folder / ".git"); }

  void readPatterns(const Path& folder, const char* name) {
    if (std::error_code isMissing; !std::filesystem::is_regular_file(folder / name, isMissing)) return;
    IgnorePatterns& patterns = patterns_.emplace_back(folder);
    Sources sources;
    for (const auto line : absl::StrSplit(sources.read(folder / name).text(), '\n'))
      patterns.add({line.data(), line.size()});
  }

  void readPatternsOf(const Path& folder) {
    readPatterns(folder, ".git/info/exclude");
    readPatterns(folder, ".gitignore");
  }

  /// Only those of the checkout that it lies in, if there is one.
  void readPatternsAbove(Path folder) {
    std::vector<Path> above;
    while (!isCheckout(folder)) {
      if (!folder.has_relative_path()) return;
      above.push_back(folder = folder.parent_path());
    }
    std::for_each(above.rbegin(), above.rend(), [&](const Path& each) { readPatternsOf(each); });
  }

  bool isIgnored(const Path& path, bool isFolder) const {
    for (auto patterns = patterns_.rbegin(); patterns != patterns_.rend(); ++patterns) {
      if (const auto verdict = patterns->verdict(path, isFolder)) return *verdict;
    }
    return false;
  }

  /// `spelled` is the folder as the caller would name it, and `whole` its absolute path.
  void visit(const Path& spelled, const Path& whole) {
    const size_t outer = patterns_.size();
    readPatternsOf(whole);
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(spelled)) {
      const std::string name = entry.path().filename();
      if (name.starts_with('.') || name == "node_modules") continue;
      std::error_code isBrokenLink;
      if (entry.is_directory(isBrokenLink)) {
        if (!entry.is_symlink() && !isIgnored(whole / name, true)) visit(entry.path(), whole / name);
      } else if (hasSpecExtension(name) && entry.is_regular_file(isBrokenLink) && !isIgnored(whole / name, false)) {
        found_.push_back(entry.path().lexically_normal());
      }
    }
    patterns_.erase(patterns_.begin() + static_cast<ptrdiff_t>(outer), patterns_.end());
  }

  std::vector<IgnorePatterns> patterns_;  // Outermost first.
  std::vector<std::string> found_;
};

}  // namespace

std::vector<std::string> filesUnder(const std::string& folder) {
  try {
    return FolderWalk().run(folder);
  } catch (const std::filesystem::filesystem_error& error) {
    throw InputError(fmt::format("cannot read {}: {}", error.path1().string(), error.code().message()));
  }
}

}  // namespace fsmcheck
