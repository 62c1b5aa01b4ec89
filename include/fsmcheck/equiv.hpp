// Whether two specs behave alike.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fsmcheck/spec.hpp"

namespace fsmcheck {

struct CompareOptions {
  bool byLanguage = false;        ///< Compare accepted words only, in place of all sequences and their outputs.
  bool refines = false;           ///< Ask only whether the second allows all that the first does.
  std::optional<uint64_t> steps;  ///< The longest word to try.
  bool byFailures = false;        ///< Also compare what each can refuse, and where each can take silent steps for ever.
  std::vector<std::string> hidden;  ///< Events, channels and outputs that count as silent, named as in a formula.
};

struct Comparison {
  enum class Outcome : uint8_t {
    Equivalent,  ///< Proved, at every length.
    Different,   ///< `word` tells them apart.
    Fault,       ///< One of the two faults, as its `trace` shows.
    Unknown,
  };

  /// What one of the two makes of the word.
  struct Side {
    std::string name;
    Trace trace;  ///< A run that follows the word as far as any does; at the end it may give other outputs.
    std::vector<size_t> steps;  ///< The step of `trace` for each step of the word that it takes.
    bool follows = false;       ///< Whether it takes the whole word, with those outputs.
    bool accepts = false;       ///< And then accepts it.
  };

  CompareOptions options;
  Outcome outcome = Outcome::Unknown;
  std::vector<TraceStep> word;
  std::array<Side, 2> sides;
  size_t shownBy = 0;     ///< The side that allows or accepts the word where the other does not, or that faults.
  bool shortest = false;  ///< Whether it is known that no shorter word tells them apart.
  std::optional<uint64_t> clearedSteps;  ///< For Unknown: no word this long or shorter tells them apart.
  std::string engine;
  std::string method;  ///< How it was proved, or why it is unknown.
  std::vector<Diagnostic> warnings;
  /// For Unknown: the runs in `sides` part on `word`, if untranslated code decides as their traces assume.
  bool mayDiffer = false;
  /// Where the other side cannot take the last step, the arguments with which it could, if there are few to try.
  std::vector<TraceStep> instead;
  /// By failures: after the word, the side `shownBy` can stop where it takes none of these, and the other cannot. One
  /// with no event stands for any silent step that gives outputs.
  std::vector<TraceStep> refused;
  /// By failures: the steps of that side's trace from this index on are silent, and can repeat for ever.
  std::optional<size_t> repeatsFrom;
  std::string state;                    ///< Where `diff` has set it, a side "accepts" if it is in this state.
  std::vector<Diagnostic> assumptions;  ///< For Equivalent: what that takes on trust about foreign code.
};

/// Throws InputError if an event's arguments in one cannot be matched with those in the other, or if
/// neither has something that is to be hidden.
Comparison compare(const Spec& first, const Spec& second, const CompareOptions& how = {},
                   const SolveOptions& options = {});

/// A spec that accepts the words of a regular expression over the events of `spec` that are not hidden. Throws
/// InputError.
Spec specOfRegex(const std::string& regex, const Spec& spec, const std::vector<std::string>& hidden = {});

/// Loads two specs with one set of options. A constant goes to those that declare it, a swapped import to the first,
/// and what is meant for foreign files to those that are foreign, if either is.
std::array<Spec, 2> loadPair(const std::array<std::string, 2>& paths, const LoadOptions& options = {});

}  // namespace fsmcheck
