// What a picture shows over its diagram: a trace, or a test suite's coverage.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fsmcheck/cover.hpp"
#include "fsmcheck/diagram.hpp"

namespace fsmcheck::report {

/// Where things of several tones are drawn as one, the later one here wins.
enum class Tone : uint8_t { Plain, Faded, Good, Visited, Last, Doubtful, Bad };

struct Colours {
  std::string_view line;
  std::string_view fill;
  std::string_view text;
};
Colours coloursOf(Tone tone);

struct Mark {
  Tone tone = Tone::Plain;
  std::string note;  // Says in words what the colour does.
};

struct Overlay {
  std::string caption;
  Tone rest = Tone::Plain;  // Of whatever is not listed.
  std::map<uint32_t, Tone> states;
  std::map<uint32_t, Mark> transitions;

  Tone toneOf(uint32_t state) const { return states.contains(state) ? states.at(state) : rest; }
  Mark markOf(uint32_t transition) const {
    return transitions.contains(transition) ? transitions.at(transition) : Mark{rest};
  }
};

/// For each state of a trace, the states of the diagram that are active in it, at any depth.
std::vector<std::vector<uint32_t>> activeStates(const Diagram& diagram, const Trace& trace);

/// Each transition is noted with the steps that take it.
Overlay overlayOf(const Diagram& diagram, const Trace& trace, const std::string& title);
Overlay overlayOf(const Coverage& coverage);

}  // namespace fsmcheck::report
