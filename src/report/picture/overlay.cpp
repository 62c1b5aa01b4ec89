#include "report/picture/overlay.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <fmt/core.h>

#include "report/text.hpp"
#include "report/trace_text.hpp"

namespace fsmcheck::report {

Colours coloursOf(Tone tone) {
  constexpr std::array<Colours, 7> kByTone = {{{"#57606a", "#f6f8fa", "#1f2328"},
                                               {"#c4cad1", "#ffffff", "#868f99"},
                                               {"#1a7f37", "#dafbe1", "#116329"},
                                               {"#0969da", "#ddf4ff", "#0550ae"},
                                               {"#0969da", "#8cc8ff", "#032d63"},
                                               {"#bf8700", "#fff8c5", "#7d4e00"},
                                               {"#cf222e", "#ffebe9", "#a40e26"}}};
  return kByTone[static_cast<size_t>(tone)];
}

std::vector<std::vector<uint32_t>> activeStates(const Diagram& diagram, const Trace& trace) {
  std::vector<std::vector<uint32_t>> active(trace.states.size());
  uint32_t next = 0;
  size_t column = 0;
  for (const uint32_t machine : diagram.machines) {
    std::map<std::string_view, uint32_t> named;
    for (; next < machine; ++next) named[diagram.states[next].name] = next;
    ++next;
    // A machine that declares no states has no column.
    if (column == trace.columns.size() || trace.columns[column].name != diagram.states[machine].name) continue;
    for (size_t position = 0; position < active.size(); ++position) {
      const Value& value = trace.states[position][column];
      for (const Value& leaf : value.items.empty() ? std::span(&value, 1) : std::span(value.items)) {
        for (uint32_t state = named.at(leaf.text); state != machine; state = diagram.states[state].parent)
          active[position].push_back(state);
      }
    }
    ++column;
  }
  for (std::vector<uint32_t>& states : active) {
    std::sort(states.begin(), states.end());
    states.erase(std::unique(states.begin(), states.end()), states.end());
  }
  return active;
}

Overlay overlayOf(const Diagram& diagram, const Trace& trace, const std::string& title) {
  constexpr size_t kMostNumbers = 5;
  Overlay overlay{title, Tone::Faded};
  if (trace.loop) overlay.caption += ". " + endingText(trace);
  const std::vector<std::vector<uint32_t>> active = activeStates(diagram, trace);
  for (const std::vector<uint32_t>& states : active) {
    for (const uint32_t state : states) overlay.states[state] = &states == &active.back() ? Tone::Last : Tone::Visited;
  }
  std::map<uint32_t, std::vector<std::string>> numbers;
  for (size_t step = 1; step <= trace.steps.size(); ++step) {
    for (const TakenTransition& taken : trace.steps[step - 1].by) {
      std::vector<std::string>& own = numbers[taken.index];
      if (own.size() <= kMostNumbers) own.push_back(own.size() < kMostNumbers ? std::to_string(step) : "…");
      overlay.transitions[taken.index] = {step < trace.states.size() ? Tone::Visited : Tone::Bad, joined(own)};
    }
  }
  return overlay;
}

Overlay overlayOf(const Coverage& coverage) {
  const std::array<Mark, 3> marks = {{{Tone::Good}, {Tone::Bad, "dead"}, {Tone::Doubtful, "unknown"}}};
  std::array<size_t, 3> counts{};
  Overlay overlay;
  for (const Coverage::Transition& transition : coverage.transitions) {
    const auto status = static_cast<size_t>(transition.account.status);
    overlay.transitions[transition.index] = marks[status];
    ++counts[status];
  }
  overlay.caption = fmt::format("{}: {} covered, {} dead, {} unknown",
                                counted(coverage.transitions.size(), "transition"), counts[0], counts[1], counts[2]);
  return overlay;
}

}  // namespace fsmcheck::report
