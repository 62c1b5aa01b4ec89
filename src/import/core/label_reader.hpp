// The transitions that a hand-written label stands for, which may be several: `a, b / beep`, `0/1, 1/0` or `a-z`.
#pragma once

#include <string>
#include <string_view>

#include <absl/container/inlined_vector.h>

#include "import/core/doubts.hpp"
#include "import/core/label.hpp"

namespace fsmcheck {

using Labels = absl::InlinedVector<Label, 1>;

/// The signs for the empty word.
bool isEpsilon(std::string_view text);

/// Reads the labels of one diagram, and tells `doubts` of each that could be read in another way.
class LabelReader {
 public:
  /// An automaton is a diagram with accepting states, whose labels are in the notation of textbooks.
  LabelReader(Doubts& doubts, bool isAutomaton) : doubts_(doubts), isAutomaton_(isAutomaton) {}

  Labels read(std::string_view text, Place place);
  /// For a line of a state's description that gave the state no actions.
  void passOver(std::string_view line, Place place);
  /// Call it after the last label.
  void finish();

 private:
  void addAlternatives(const Label& label, Place place, Labels& labels);
  void addSymbols(Label label, Place place, Labels& labels);
  void doubtSlash(std::string_view text, const Label& label, Place place);

  Doubts& doubts_;
  bool isAutomaton_;
  size_t withActions_ = 0;
  size_t withoutActions_ = 0;
};

/// The transitions of an arrow drawn by Python's `transitions`: `go [ready & !late] | poke [internal]`. An arrow with
/// no label has one with no event.
Labels readPythonLabel(std::string_view text);

/// Stateless draws a dynamic transition as an arrow into a node `Decision1`, and one from there to each destination.
bool namesDecision(std::string_view id);
/// The label of the one step that passes such a node. The selector always picks a destination, so the criteria on the
/// arrows out are no guards.
std::string labelThroughDecision(std::string_view in, std::string_view out);
void doubtDecision(std::string_view id, bool hasDestinations, Place place, Doubts& doubts);

}  // namespace fsmcheck
