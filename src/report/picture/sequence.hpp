// A trace as a sequence chart: a lane for each machine, and a row for each step.
#pragma once

#include <cstddef>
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
  struct Row {
    std::string label;
    std::vector<Participant> participants;  // In the order of their lanes.
    bool faults = false;
  };

  std::string caption;
  std::vector<Lane> lanes;
  std::vector<Row> rows;
  std::optional<size_t> loop;  // The first of the rows that repeat for ever.
};

/// With every position given, for Graphviz's layout `nop`. In SVG, the parts of step N have the id `stepN`.
std::string dotText(const Sequence& sequence);
std::string mermaidText(const Sequence& sequence);

}  // namespace fsmcheck::report
