// The names and types that an event-driven machine gives to a system's variables, events, outputs and choices.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"
#include "system/firing.hpp"
#include "term/walk.hpp"
#include "tools/gen/events/data_types.hpp"
#include "tools/gen/text.hpp"

namespace fsmcheck::gen {

/// Whether the code can hold the number: its numerator and denominator lie within ±(2^63 - 1).
bool fits(const Number& value);
bool fits(const Interval& range);

/// Every term that the part's guards and effects read.
std::vector<Term> termsOf(const System& system, const Part& part);

/// A new name for a member of a struct.
std::string memberName(Scope& scope, const std::string& wanted);

class Layout {
 public:
  /// Something that the spec leaves open, and that the code asks a hook about.
  struct Choice {
    std::string constant;
    std::string text;
  };
  /// An argument of an event. One that is not a single number is passed whole, and taken apart into its scalars.
  struct Argument {
    std::string type;
    std::string name;
    model::TypePtr declared;
    std::vector<DataTypes::Member> members;  // Empty for a single number.
  };
  /// A function that takes one step.
  struct Entry {
    std::string name;  // The event's, or for a silent step the machine's.
    std::string function;
    std::string constant;  // Empty for a silent step.
    uint32_t action = kNone;
    std::vector<Term> arguments;  // The scalars of `parameters`.
    std::vector<Argument> parameters;
  };
  /// A guard of a foreign file that could not be translated. The system keeps its value in a variable.
  struct UnknownGuard {
    uint32_t variable = 0;
    Term choice;
    Term isConsulted;
  };

  /// Throws InputError for a range or initial value that does not fit.
  Layout(const std::string& specPath, const model::Model& model, const System& system, const GenOptions& options);

  /// Replaces `$` with the prefix, `@` with it in capitals, `%BASE%`, `%STEM%` and each key.
  std::string fill(std::string_view text, std::map<std::string, std::string> values = {}) const;
  /// A new global name, with the prefix.
  std::string claim(std::string_view name) { return globals_.claim(prefix + word(name)); }
  std::string claimConstant(std::string_view name) { return globals_.claim(upper(prefix + word(name))); }

  /// The narrowest type that holds a variable.
  std::string storageOf(Term leaf) const { return storageOf(leaf.sort(), leaf.range()); }
  std::string storageOf(Sort sort, const Interval& range) const;
  /// The type in which arguments and calculations are held.
  std::string typeOf(Sort sort) const;
  /// Throws InputError, pointing at `place`, if it does not fit.
  std::string constant(const Number& value, Sort sort, Place place) const;
  /// The same for a value of `leaf`, by name if it is a state or the member of an enum.
  std::string valueOf(Term leaf, const Number& value, Place place = {}) const;
  /// `idle + GO [n > 0] -> busy (door.fsm:12)`, for each transition that the move may take.
  std::vector<std::string> describe(const Move& move) const;
  Place placeOf(const Move& move) const;

  /// Whether the code asks the hook for this choice. It skips an unknown guard that only an event reads.
  bool asks(Term choice) const { return !unasked_.contains(choice); }
  /// Those that the action reads, which are asked when its event arrives.
  std::vector<UnknownGuard> unknownGuardsOf(const Action& action) const;

  const std::string& specPath;
  const model::Model& model;
  const System& system;
  const GenOptions& options;
  bool isCpp = false;
  std::string space;  // The namespace, in C++.
  std::string prefix;

  std::vector<std::string> fields;  // By variable: `count`, `fork[2]`.
  std::string members;              // Their declarations.
  std::string enums;                // The declarations of the states' and enums' names.
  DataTypes types{*this};
  std::vector<std::string> variables;  // By the model's variable: its field.
  std::vector<std::string> outputs;
  std::vector<Entry> entries;  // Events first.
  TermMap<std::string> arguments;

  std::vector<Choice> choices;
  TermMap<uint32_t> choiceOfLeaf;                // For an effect's choice, or a variable with several initial values.
  std::map<const Part*, uint32_t> choiceOfPart;  // For each part that may have several moves enabled at once.

 private:
  void addFields();
  void addControl(const model::Machine& machine, Scope& scope);
  void addField(Scope& scope, const std::string& name, uint32_t slot, std::string_view comment);
  void nameValues(Term leaf, const model::Type& scalar);
  void addArguments(const model::Event& event, Entry& entry);
  void nameValues(Term leaf, const model::Labels& labels, const std::string& stem);
  void addEntries();
  void addChoices();
  uint32_t addChoice(std::string_view name, std::string text);
  void findUnknownGuards();

  Scope globals_;
  std::map<model::Labels, std::vector<std::string>> namesOfLabels_;
  TermMap<const std::vector<std::string>*> valueNames_;
  TermMap<std::string> nones_;
  std::vector<UnknownGuard> unknownGuards_;
  TermMap<bool> unasked_;
};

/// `door.fsm:12`
std::string shortPlace(Place place);

}  // namespace fsmcheck::gen
