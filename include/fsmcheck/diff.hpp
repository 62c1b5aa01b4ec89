// What has changed in the behaviour of machines, between two versions of a file, a folder or a git checkout.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fsmcheck/equiv.hpp"

namespace fsmcheck {

struct MachineDiff {
  enum class Status : uint8_t {
    Same,             ///< Proved.
    Changed,          ///< `words` shows how, or else `reason` says.
    PossiblyChanged,  ///< That depends on code which could not be translated.
    Added,
    Removed,
    Unknown,     ///< Undecided; `reason` says why.
    Unreadable,  ///< The new version has `errors`.
    Skipped,     ///< Neither version can be read, and the file has not changed.
  };

  /// Where one version of the machine is. Empty if there is no such version.
  struct Version {
    std::string file;
    std::string name;  ///< Empty for a file that is compared whole.
  };

  /// A difference in the text, which may or may not matter.
  struct Edit {
    enum class Kind : uint8_t { Removed, Added, Renamed };
    enum class Subject : uint8_t { State, Transition, UntranslatedCode };
    Kind kind = Kind::Added;
    Subject subject = Subject::State;
    std::string text;
    Location location;  ///< In the old version for what is removed.
  };

  Status status = Status::Same;
  Version before;
  Version after;
  bool isRenamed = false;  ///< Whether it has another name, or is in another file.
  std::vector<Edit> edits;
  /// A shortest word that tells the two apart, then one that does so the other way round, if one was found. The old
  /// version is the first side of each.
  std::vector<Comparison> words;
  std::string reason;  ///< How `Same` was proved, or why there is no word.
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> assumptions;  ///< What `Same` takes on trust about foreign code.
};

/// Compares two files, or all the machines under two folders. Throws InputError for a path that cannot be read, and for
/// a named file that cannot be loaded.
std::vector<MachineDiff> diff(const std::string& before, const std::string& after, const LoadOptions& load = {},
                              const SolveOptions& options = {});

/// Compares the machines under `paths`, or under the current folder, with those of a revision of its git repository.
/// It runs `git`, and writes only to a temporary folder. Throws InputError.
std::vector<MachineDiff> diffWithRevision(const std::string& revision, const std::vector<std::string>& paths,
                                          const LoadOptions& load = {}, const SolveOptions& options = {});

}  // namespace fsmcheck
