// Traces of an XState machine, as Vitest tests that drive the real machine.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fsmcheck/spec.hpp"

namespace fsmcheck {

struct TitledTrace {
  std::string title;
  Trace trace;  ///< From a query or from `cover`.
};

struct VitestFile {
  /// Each file's first line starts with this.
  static constexpr std::string_view kMark = "// Written by fsmcheck";

  std::string text;
  std::vector<Diagnostic> warnings;  ///< One for each test that ends early, at a step that cannot be forced.
};

/// Throws InputError unless the spec is or imports one XState machine that a test can get hold of.
void requireVitestSubject(const Spec& spec);

/// `path` is where the file will be, which its import is relative to. Throws InputError.
VitestFile vitestFile(const Spec& spec, const std::vector<TitledTrace>& tests, const std::string& path);

}  // namespace fsmcheck
