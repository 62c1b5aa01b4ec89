// What one way of comparing has come to. Its words are not believed until they have been replayed.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "system/execution.hpp"
#include "tools/equiv/alphabet.hpp"

namespace fsmcheck::equiv {

struct Finding {
  std::vector<Word> words;  // Of one length. Each may tell the two apart, or lead into a fault.
  /// Where there is untranslated code: a run of each side, on which they part although that code decides alike.
  std::optional<std::array<Execution, 2>> runs;
  bool proved = false;
  bool dependsOnFreeChoice = false;  // Everything has been looked at, and that is all that stands in the way.
  int64_t clearedSteps = -1;         // No word this long or shorter tells them apart.
  std::string engine;
  std::string method;  // How it was proved, or why it is open.
};

}  // namespace fsmcheck::equiv
