// One step of a log, whatever its format.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "check/event_text.hpp"

namespace fsmcheck::logs {

struct Column {
  std::string_view name;
  std::string_view text;                 // A variable's value, as a spec would write it.
  std::vector<std::string_view> values;  // A machine's active leaves.
};
using RecordedState = std::vector<Column>;

struct Record {
  uint64_t line = 0;
  std::string_view text;  // Of that line, if the record is all of it.
  std::string_view run;
  std::string_view time;
  bool isWait = false;                    // It has a time, and nothing else.
  std::optional<std::string_view> event;  // Empty for a silent step. Arguments may follow the name in parentheses.
  std::vector<ArgumentText> arguments;
  std::vector<ArgumentText> others;  // Its other fields, of which those named as parameters are arguments too.
  bool hasOutputs = false;
  std::vector<std::string_view> outputs;
  const RecordedState* after = nullptr;

  /// Keeps its memory.
  void reset(uint64_t number, std::string_view whole) {
    line = number;
    text = whole;
    run = time = {};
    isWait = false;
    event.reset();
    arguments.clear();
    others.clear();
    hasOutputs = false;
    outputs.clear();
    after = nullptr;
  }
};

}  // namespace fsmcheck::logs
