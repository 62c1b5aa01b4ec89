// The findings that a codebase is known to have. None is recorded by its line, so an edit elsewhere changes nothing.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "fsmcheck/lint.hpp"

namespace fsmcheck {

class Baseline {
 public:
  /// One with no entries, to be kept at `path`.
  explicit Baseline(const std::string& path);
  /// Throws InputError.
  static Baseline read(const std::string& path);

  /// Removes each finding that an entry of its own accounts for, and sets the counts of known and gone.
  void applyTo(CodebaseLint& found) &&;
  /// Puts the findings in place of the entries for the files that were searched.
  void record(const CodebaseLint& found);
  std::string text() const;

 private:
  struct Entry {
    std::string file;  // From the baseline's folder.
    std::string rule;
    std::string subject;
    std::string status;  // `sure`, `possible` or `undecided`.

    auto operator<=>(const Entry&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
  };

  std::string nameOf(const std::string& file) const;
  Entry entryOf(const Finding& finding, bool isUndecided) const;
  bool take(Entry wanted);
  /// Removes the entries for the files that were searched or are no more, and counts those that were findings.
  size_t dropSuperseded(const CodebaseLint& found);

  std::filesystem::path folder_;
  std::multiset<Entry> entries_;
};

}  // namespace fsmcheck
