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

  /// A spec with clocks always tracks time. One that only has timeouts does so on request.
  explicit Simulation(Spec spec, bool tracksTime = false);
  ~Simulation();

  /// `event` is as in `OPEN`, `Phil[2].TAKE`, `PAY(3, true)` or `PAY(amount = 3, urgent = true)`. Throws InputError if
  /// the spec has no such event or the arguments do not fit it.
  /// `wait 2.5` lets that much time pass, with silent steps at any instant of it; nothing else takes time.
  Outcome take(std::string_view event);
  /// Whether `take` reads this as a wait.
  static bool isWait(std::string_view event);
  /// Takes back the last event or step. False if there is none.
  bool undo();

  /// How many states the last event may have led to, before any silent step.
  size_t stateCount() const;
  /// Makes one of those the state that is *shown*.
  void show(size_t index);
  bool showsAccepting() const;
  /// The value of an expression of any type in the shown state. Throws InputError.
  Value valueOf(const std::string& expression) const;
  /// Each step from the shown state, as a trace of its own. Of an argument with many values it takes a few, and
  /// one that needs a wait comes after a short one that allows it.
  std::vector<Trace> steps();
  /// Takes one of those, and drops all other runs.
  Outcome choose(size_t index);
  /// Whether the name of some event is a number, and so could be taken for that of a step.
  bool hasNumberedEvents() const;
  /// What keeps an event from happening in the shown state. Throws InputError as `take` does.
  std::vector<Diagnostic> whyRefused(std::string_view event) const;

  /// Goes back to the start of a run of any log that `replay` reads: the one called `run`, or else the first. With
  /// `json`, that is read in place of the file. Throws InputError.
  void load(const std::string& path, const std::string& run = {}, std::optional<std::string_view> json = {});
  /// How many steps of the loaded run are still to come. Nothing if there is none, or another step has been taken.
  std::optional<size_t> stepsLeft() const;
  /// The event of the next of those, as it is written.
  const std::string& nextEvent() const;
  /// Takes it.
  Outcome next();

  /// One run that takes the events so far: to the state that has been shown, or else an accepting one if there is any.
  Trace trace() const;
  /// The events that can come next, each with the names of its arguments.
  std::vector<std::string> possibleEvents() const;
  /// The others that can after a wait. Nothing if no step can come after one.
  std::optional<std::vector<std::string>> eventsAfterWait() const;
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
