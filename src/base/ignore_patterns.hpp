// Patterns with the syntax and meaning of a .gitignore file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fsmcheck {

class IgnorePatterns {
 public:
  /// The patterns are relative to `folder`, which is absolute and normal, as are the paths that are asked about.
  explicit IgnorePatterns(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// One line, which may be blank or a comment.
  void add(std::string_view line);
  bool empty() const { return patterns_.empty(); }

  /// What the last pattern that matches the path itself says: true to ignore it, false to keep it.
  std::optional<bool> verdict(const std::filesystem::path& path, bool isFolder) const;
  /// Whether the file, or a folder that it lies in, is ignored.
  bool ignores(const std::filesystem::path& file) const;

 private:
  struct Pattern {
    std::vector<std::string> parts;  // Between its slashes.
    bool keeps = false;
    bool onlyFolders = false;
  };

  std::filesystem::path folder_;
  std::vector<Pattern> patterns_;
};

}  // namespace fsmcheck
