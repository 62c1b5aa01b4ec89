// Finds the calls that build each FSMBehaviour of a Java file.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "import/jade/constants.hpp"
#include "syntax/expression.hpp"

namespace fsmcheck::jade {

enum class Operation : uint8_t {
  AddState,
  AddFirstState,
  AddLastState,
  AddTransition,
  AddDefaultTransition,
  RemoveState,
  RemoveTransition,
  RemoveDefaultTransition,
  Force,
};

struct Argument {
  std::optional<Constant> value;
  Node node;
};

struct Call {
  Operation operation = Operation::AddState;
  std::vector<Argument> arguments;  // The states, then the event; no behaviours and no reset arrays.
  Node node;
  Place place;  // Of the statement that the user wrote: for a call within a helper method, that method's call.
  /// The method that it starts from, then each branch and loop that it lies in.
  std::vector<Node> context;
  bool certain = false;  // Whether it runs whenever the machine is built.
};

struct Behaviour {
  syntax::Name name;
  std::vector<Call> calls;  // In the order in which they run, inherited ones first.
  Node missingSuperclass;   // The name of an ancestor, other than FSMBehaviour, whose source is not found.
};

std::vector<Behaviour> findBehaviours(Program& program);

}  // namespace fsmcheck::jade
