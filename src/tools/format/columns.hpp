// Lines of cells, and their text with the cells aligned.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>

namespace fsmcheck::format {

struct Line {
  /// A transition's sources; its events and guard; its target and outputs; its action. Other lines have one cell.
  static constexpr size_t kSources = 0, kEvents = 1, kTarget = 2, kAction = 3;

  size_t indent = 0;
  bool followsBlank = false;
  bool startsRow = false;
  bool interruptsRows = true;  // A comment does not, nor do the further lines of a transition.
  std::array<std::string, 4> cells;
  std::string comment;  // One that runs to the end of the line.
};

/// Neighbouring transitions share their columns, as do the comments at the ends of neighbouring lines.
std::string aligned(std::span<Line> lines);

}  // namespace fsmcheck::format
