// The statements of a Mermaid state diagram, as they are written.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "import/mermaid/blocks.hpp"

namespace fsmcheck::mermaid {

/// Stands for `[*]` at an end of an arrow, and for the owner of the top level.
constexpr uint32_t kNoMention = UINT32_MAX;

/// The top level, the inside of a composite state, or one region of either.
struct Scope {
  uint32_t owner = kNoMention;
  uint32_t parent = 0;
  uint32_t region = 0;  // Counts from 1; 0 if the owner has no `--`.
};

enum class Shape : uint8_t { Plain, Composite, Choice, Fork, Join };

/// One place where a state is named.
struct Mention {
  syntax::Name id;
  uint32_t scope = 0;
  Shape shape = Shape::Plain;
  std::string description;
};

struct Arrow {
  uint32_t from = kNoMention;
  uint32_t to = kNoMention;
  uint32_t scope = 0;
  std::string label;  // On one line, without markup.
  Place place;
  bool isQuoted = false;  // The label was in double quotes.
  bool hadBreak = false;
};

struct Diagram {
  std::vector<Scope> scopes;  // The first is the top level.
  std::vector<Mention> mentions;
  std::vector<Arrow> arrows;
  bool isFromPython = false;  // It has the classes that the package `transitions` defines.
};

/// Skips what is only for show: notes, styles, classes and directions. Throws InputError.
Diagram parseDiagram(const Block& block, Diagnostics& diagnostics);

}  // namespace fsmcheck::mermaid
