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
  std::vector<uint32_t> transitions;
};

struct Arrow {
  uint32_t source = 0;  // A machine stands for any of its states.
  uint32_t target = 0;
  bool stays = false;  // It belongs to a state with children, and leaves none of them.
  Tone tone = Tone::Plain;
  std::vector<Label> labels;
};

/// Its text is printable, and cut short where it is very long.
struct Picture {
  /// `diagram` must outlive it.
  explicit Picture(const Diagram& diagram, Overlay overlay = {});
  /// One machine with a label for each event, so that a page can light just what a step took.
  static Picture toLight(const Diagram& diagram, uint32_t machine);

  std::string nameOf(uint32_t state) const;
  /// What stands under its name: its timing, and its actions as `entry / action`.
  std::vector<std::string> notesOf(uint32_t state) const;
  /// Whether an arrow or an invariant is for any state of that machine.
  bool hasWildcard(uint32_t machine) const;

  const Diagram& diagram;
  Overlay overlay;
  std::vector<uint32_t> machines;  // Those that it shows.
  bool isToLight = false;
  std::vector<Arrow> arrows;

  /// The states of its machines are those from `firstState()` to the last machine itself.
  uint32_t firstState() const;

 private:
  Picture(const Diagram& diagram, Overlay overlay, std::vector<uint32_t> machines, bool isToLight);
};

/// In SVG, state N has the id `sN`, and the lines of arrow N have `aN` and perhaps `aN-in`. In a picture to light, its
/// label M has `a_aN-M`.
std::string dotText(const Picture& picture);
std::string mermaidText(const Picture& picture);

}  // namespace fsmcheck::report
