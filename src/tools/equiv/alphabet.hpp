// The events and outputs of two specs, matched by name.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "check/loaded_spec.hpp"
#include "fsmcheck/equiv.hpp"

namespace fsmcheck::equiv {

/// One step of a word, in the alphabet's numbers.
struct Symbol {
  uint32_t event = kNone;  // kNone for a silent step that gives outputs.
  std::vector<Number> arguments;
  std::vector<uint32_t> outputs;  // In order.
};
using Word = std::vector<Symbol>;

struct Alphabet {
  /// How one side takes a common event.
  struct Reading {
    uint32_t action = kNone;      // kNone if it never does.
    std::vector<Term> arguments;  // Its own, from the common ones.
    Term fits;                    // Whether the common ones are of its types.
  };

  /// Its parameters take every value that those of either side do.
  struct Event {
    std::string name;
    std::vector<model::Parameter> parameters;
    std::array<Reading, 2> readings;
  };

  /// The first side's name for some events of the second.
  using Renamed = std::map<std::string, std::string>;

  /// Throws InputError.
  Alphabet(const LoadedSpec& first, const LoadedSpec& second, const CompareOptions& how, const Renamed& renamed = {});

  /// Nothing if the side has no such event, or the values are not of its types.
  std::optional<std::vector<Number>> argumentsFor(size_t side, uint32_t event, std::span<const Number> values) const;
  /// What counts of a step's outputs.
  std::vector<uint32_t> observed(size_t side, std::span<const uint32_t> own) const;
  /// Whether all of a side is known, with no code that could not be translated.
  bool isFullyKnown(size_t side) const { return specs[side]->model.freeChoices.empty(); }
  bool hasSilentSteps() const { return !silentActions[0].empty() || !silentActions[1].empty(); }
  /// How many of the sides, from the first, must do nothing that the other does not.
  size_t directions() const { return how.refines ? 1 : 2; }
  TraceStep describe(const Symbol& symbol) const;

  std::array<const LoadedSpec*, 2> specs;
  CompareOptions how;
  std::array<Term, 2> accepting;  // Over each side's own state.
  std::shared_ptr<Terms> terms = std::make_shared<Terms>();
  uint32_t inputCount = 0;
  std::vector<Event> events;
  std::vector<std::string> outputs;
  std::array<std::vector<uint32_t>, 2> eventOfAction;  // kNone for a silent, hidden or internal one.
  std::array<std::vector<uint32_t>, 2> silentActions;  // With those of hidden events.
  std::array<std::vector<uint32_t>, 2> outputOf;       // kNone for a hidden one.
};

}  // namespace fsmcheck::equiv
