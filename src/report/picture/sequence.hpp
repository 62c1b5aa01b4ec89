// A trace as a sequence chart: a lane for each machine, and a row for each step.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fsmcheck/trace.hpp"

namespace fsmcheck::report {

/// Its text is printable.
struct Sequence {
  Sequence(const Trace& trace, const std::string& title);

  struct Lane {
    std::string machine;
    std::string start;  // Its first state.
  };
  struct Participant {
    size_t lane = 0;
    std::string enters;  // Empty if its state stays as it is.
  };
  /// A message that the step receives.
  struct Arrival {
    size_t from = 0;
    size_t to = 0;
    size_t sent = 0;  // The number of the step, which is 0 for the start.
  };
  /// A message that the step sends, and that nobody receives in the trace.
  struct Stray {
    size_t from = 0;
    std::string text;
    bool isLost = false;
  };
  struct Row {
    std::string label;
    std::string time;                       // Empty where time is not tracked.
    std::vector<Participant> participants;  // In the order of their lanes.
    std::vector<Arrival> arrivals;
    std::vector<Stray> strays;
    bool faults = false;
  };

  size_t steps() const { return rows.size() - 1; }

  std::string caption;
  std::vector<Lane> lanes;
  std::vector<Row> rows;       // By the number of the step. The first is the start, which has only strays.
  std::optional<size_t> loop;  // The first of the rows that repeat for ever.

 private:
  void addMessages(const Trace& trace);
  size_t laneOf(const std::string& machine) const { return laneOf_.at(machine); }

  std::map<std::string, size_t> laneOf_;
};

/// With every position given, for Graphviz's layout `nop`. In SVG, the parts of step N have the id `stepN`.
std::string dotText(const Sequence& sequence);
std::string mermaidText(const Sequence& sequence);

}  // namespace fsmcheck::report
