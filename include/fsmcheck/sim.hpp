// Runs a spec on events that the caller gives.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fsmcheck/spec.hpp"

namespace fsmcheck {

/// Follows every run that takes the events so far, with silent steps wherever they fit, so a sequence is possible if
/// any run takes it.
class Simulation {
 public:
  /// Past this many states at once, some runs are no longer followed.
  static constexpr size_t kMaxStates = 20'000;

  enum class Outcome : uint8_t {
    Taken,
    Ignored,  ///< No run takes it, in a machine that lets such events pass.
    Faults,   ///< Each run that takes it faults. Only `undo` can follow.
    Refused,  ///< No run takes it. Nothing has changed.
    Unknown,  ///< None of the runs that are followed takes it, but some are not followed. Nothing has changed.
  };

  explicit Simulation(Spec spec);
  ~Simulation();

  /// `event` is as in `OPEN`, `Phil[2].TAKE`, `PAY(3, true)` or `PAY(amount = 3, urgent = true)`. Throws InputError if
  /// the spec has no such event or the arguments do not fit it.
  Outcome take(std::string_view event);
  /// Takes back the last event. False if there is none.
  bool undo();

  /// One run that takes the events so far; an accepting one if there is any.
  Trace trace() const;
  /// The events that can come next, each with the names of its arguments.
  std::vector<std::string> possibleEvents() const;
  /// Whether the events so far are a word of the spec's language. Nothing if it has no accepting state, or if
  /// the answer may lie with the runs that are not followed.
  std::optional<bool> accepts() const;
  /// A fault that some run has met, whether or not others go on.
  std::optional<Diagnostic> fault() const;

 private:
  class Runs;
  std::unique_ptr<Runs> runs_;
};

/// `A, B(1, 2), "C, D"` as three events: it splits at the commas that are outside brackets and quotes.
std::vector<std::string> splitEvents(std::string_view list);

}  // namespace fsmcheck
