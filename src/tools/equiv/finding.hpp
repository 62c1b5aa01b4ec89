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

/// A word that may tell the two apart, or lead into a fault.
struct Suspect {
  Word word;
  /// By failures: after the word, one side may refuse all of these, or take hidden steps for ever, and the other not.
  std::vector<Symbol> refused;
  bool diverges = false;
  /// If this is not empty, the first side needs no other states to do its part.
  std::vector<State> way;
};

struct Finding {
  std::vector<Suspect> suspects;
  /// Where there is untranslated code: a run of each side, on which they part although that code decides alike.
  std::optional<std::array<Execution, 2>> runs;
  bool proved = false;
  bool isFirstFaultless = false;     // Whether the proof has seen every step of the first side.
  bool dependsOnFreeChoice = false;  // Everything has been looked at, and that is all that stands in the way.
  int64_t clearedSteps = -1;         // No word this long or shorter tells them apart.
  std::string engine;
  std::string method;  // How it was proved, or why it is open.
};

}  // namespace fsmcheck::equiv
