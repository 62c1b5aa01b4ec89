// An earlier revision of a git checkout, written to a temporary folder so that its imports resolve as they did.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <absl/container/flat_hash_set.h>

namespace fsmcheck::diffs {

/// Files are named as seen from the current folder. Each member throws InputError if git fails.
class Revision {
 public:
  explicit Revision(const std::string& name);

  /// The files under a path: in the revision, and in the checkout unless git ignores them.
  std::vector<std::string> oldFiles(const std::string& path) const;
  std::vector<std::string> newFiles(const std::string& path) const;

  /// Where the revision's version of a file is.
  std::string pathOf(const std::string& file) const;
  /// `text`, with the files of the temporary folder named as git names them: `main:src/door.ts`.
  std::string shown(const std::string& text) const;
  /// Lends the revision those of these files that git knows nothing of, such as generated code and installed packages.
  void lend(const std::vector<std::string>& files) const;

 private:
  struct TemporaryFolder {
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    std::filesystem::path path;
  };
  enum class Index : uint8_t { Checkout, Revision };

  std::string git(Index index, std::vector<std::string> arguments, const std::string& input = {}) const;

  TemporaryFolder folder_;
  std::string name_;
  std::filesystem::path root_;
  std::filesystem::path copy_;              // Of the root.
  absl::flat_hash_set<std::string> known_;  // The files that git does not ignore, from the root.
  bool hasOtherXstate_ = false;             // Whether the installed version is not the revision's.
};

}  // namespace fsmcheck::diffs
