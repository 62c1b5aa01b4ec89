// A diagram made ready to draw: parallel transitions merged into arrows, each with its label.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fsmcheck/diagram.hpp"
#include "report/picture/overlay.hpp"

namespace fsmcheck::report {

/// The transitions of an arrow that differ in their events alone.
struct Label {
  std::vector<std::string> events;
  std::string condition;  // `[guard] / outputs`
  std::string action;
  Mark mark;
};

struct Arrow {
  uint32_t source = 0;  // A machine stands for any of its states.
  uint32_t target = 0;
  bool stays = false;  // It belongs to a state with children, and leaves none of them.
  Tone tone = Tone::Plain;
  std::vector<Label> labels;
  std::vector<uint32_t> transitions;
};

/// Its text is printable, and cut short where it is very long.
struct Picture {
  /// `diagram` must outlive it.
  explicit Picture(const Diagram& diagram, Overlay overlay = {});

  std::string nameOf(uint32_t state) const;
  /// Whether an arrow starts from any state of that machine.
  bool hasWildcard(uint32_t machine) const;

  const Diagram& diagram;
  Overlay overlay;
  std::vector<Arrow> arrows;
};

/// In SVG, state N has the id `sN`, and the parts of arrow N have `aN` and perhaps `aN-in` and `aN-label`.
std::string dotText(const Picture& picture);
std::string mermaidText(const Picture& picture);

}  // namespace fsmcheck::report
