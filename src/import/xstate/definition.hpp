// Finds the machines in a file, each with its configuration and the implementations that go with it.
#pragma once

#include <string>
#include <vector>

#include "import/js/evaluator.hpp"

namespace fsmcheck::xstate {

using js::Kind;
using js::Node;
using js::ValuePtr;
using js::Values;

struct Definition {
  Node node;
  std::string variable;  // That holds it, or empty.
  ValuePtr config;
  ValuePtr context;        // Null if it has none.
  Values implementations;  // Objects with `actions` and `guards`. The first that has a name wins.
  ValuePtr types;          // Its `types` or `schema`, or null.
  bool usesSetup = false;
  bool usesVersion4Factory = false;
};

/// XState's exports, however they are imported or used as globals.
js::Evaluator::Host host();

/// False only if the text can be seen, without parsing it, to call no factory and to have no `states`.
bool mayHoldMachine(std::string_view text);
std::vector<Definition> findDefinitions(const js::Module& module, js::Evaluator& evaluator);

/// An object's field; null if it lacks it, or it is `undefined`.
ValuePtr option(const ValuePtr& object, std::string_view key);
/// Whether an object's field is `true`.
bool isOn(const ValuePtr& object, std::string_view key);
/// The items of an array, or the one value that stands for such a list. Null and `undefined` give none.
Values listOf(const ValuePtr& value);

}  // namespace fsmcheck::xstate
