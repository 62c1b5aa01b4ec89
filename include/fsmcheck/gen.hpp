// C or C++ code from a spec. docs/gen.md describes the code.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fsmcheck/spec.hpp"

namespace fsmcheck {

struct GenOptions {
  enum class Language : uint8_t { C, Cpp, Arduino };
  enum class Style : uint8_t {
    Auto,       ///< Functions for a plain DOT graph, else Events.
    Functions,  ///< gv2fsm's: a hand-written function for each state picks the next one.
    Events,     ///< A function for each event, with the guards and actions compiled in.
  };
  Language language = Language::C;
  Style style = Style::Auto;
  std::string output;   ///< The files' path without an extension; by default the spec's name, in the current folder.
  std::string project;  ///< In C++, the namespace.
  std::string description;
  std::string prefix;  ///< Of the generated names.
  bool header = true;
  bool source = true;
  bool log = false;    ///< Style::Functions only.
  bool tests = false;  ///< Style::Events only: a program that runs the coverage suite.
  uint32_t walks = 0;  ///< How many seeded random walks that program runs as well.
  SolveOptions solve;  ///< For finding the suite.
  bool timed = false;  ///< Whether the code keeps time even if only plain timeouts speak of it.
};

struct GeneratedFile {
  std::string path;
  std::string text;
  std::optional<std::string> before;  ///< What the file holds now, if it exists.
  bool isMerged = false;              ///< Whether `text` is `before` with any additions.
  bool needsBackup = false;           ///< Whether `before` may hold hand-written code that `text` lacks.
  std::vector<std::string> addedStubs;
};

struct Generated {
  std::vector<GeneratedFile> files;
  std::vector<Diagnostic> warnings;
};

/// Reads the files that are there already, to keep what is hand-written in them, and writes nothing. Throws InputError
/// for a spec that the code could not follow.
Generated generate(const Spec& spec, GenOptions options = {});

}  // namespace fsmcheck
