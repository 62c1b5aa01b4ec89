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
/// Those, and the words that stand for it in a textbook's automaton but may name an event elsewhere.
bool mayBeEmptyWord(std::string_view text);

/// People draw arrows from a node `*` or `Any state`, which no arrow enters, to save drawing them from every state.
bool namesAnyState(std::string_view shown);
void doubtAnyState(std::string_view id, Place place, Doubts& doubts);
/// For a state within another, which UML would show as `H` or `H*` if it were a history state.
void doubtHistory(std::string_view id, std::string_view shown, Place place, Doubts& doubts);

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
  bool hasWords_ = false;  // Some event is more than one symbol.
};

/// The transitions of an arrow drawn by Python's `transitions`: `go [ready & !late] | poke [internal]`. An arrow with
/// no label has one with no event.
Labels readPythonLabel(std::string_view text);
/// That package leaves conditions and automatic transitions out unless it is told otherwise.
void doubtPythonDrawing(Place place, Doubts& doubts);

/// Stateless draws a dynamic transition as an arrow into a node `Decision1`, and one from there to each destination.
bool namesDecision(std::string_view id);
/// The label of the one step that passes such a node. The selector always picks a destination, so the criteria on the
/// arrows out are no guards.
std::string labelThroughDecision(std::string_view in, std::string_view out);
void doubtDecision(std::string_view id, bool hasDestinations, Place place, Doubts& doubts);

}  // namespace fsmcheck
