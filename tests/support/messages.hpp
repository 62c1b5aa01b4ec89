// What a piece of work reports about bad input, in a form that a test can spell out.
#pragma once

#include <string>

#include "fsmcheck/diagnostic.hpp"

namespace fsmcheck {

/// A line for each error that `work` throws: `line:column: message | hint`. Empty if it throws none.
template <class Work>
std::string errorsOf(Work work) {
  std::string text;
  try {
    work();
  } catch (const InputError& error) {
    for (const Diagnostic& each : error.diagnostics()) {
      if (!text.empty()) text += "\n";
      text += std::to_string(each.location.line) + ":" + std::to_string(each.location.column) + ": " + each.message;
      if (!each.hint.empty()) text += " | " + each.hint;
    }
  }
  return text;
}

}  // namespace fsmcheck
