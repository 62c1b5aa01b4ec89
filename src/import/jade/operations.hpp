// The methods of FSMBehaviour that change a machine, and a call of one with its arguments worked out.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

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

struct Signature {
  std::string_view name;
  Operation operation;
  uint8_t states;  // How many it names.

  bool adds() const { return operation <= Operation::AddDefaultTransition; }
  /// The first argument is then the state's behaviour.
  bool addsState() const { return operation <= Operation::AddLastState; }
  bool takesEvent() const { return operation == Operation::AddTransition || operation == Operation::RemoveTransition; }
  /// Without the array of states to reset, which a transition may have.
  size_t arguments() const { return states + (addsState() || takesEvent() ? 1 : 0); }
  bool takes(size_t count) const { return count == arguments() || (states == 2 && count == arguments() + 1); }
};

inline constexpr Signature kSignatures[] = {
    {"registerState", Operation::AddState, 1},
    {"registerFirstState", Operation::AddFirstState, 1},
    {"registerLastState", Operation::AddLastState, 1},
    {"registerTransition", Operation::AddTransition, 2},
    {"registerDefaultTransition", Operation::AddDefaultTransition, 2},
    {"deregisterState", Operation::RemoveState, 1},
    {"deregisterTransition", Operation::RemoveTransition, 1},
    {"deregisterDefaultTransition", Operation::RemoveDefaultTransition, 1},
    {"forceTransitionTo", Operation::Force, 1},
};

inline const Signature* signatureNamed(std::string_view name) {
  const auto* found = std::find_if(std::begin(kSignatures), std::end(kSignatures),
                                   [&](const Signature& each) { return each.name == name; });
  return found == std::end(kSignatures) ? nullptr : found;
}

struct Constant {
  enum class Kind : uint8_t {
    Unknown,  // It is known only when the program runs.
    Integer,  // `text` is its name if it is one of ACLMessage's performatives.
    Character,
    String,
    Missing,  // A constant whose source is not found; `text` is its name as written.
  };
  Kind kind = Kind::Unknown;
  int32_t number = 0;
  std::string text;

  bool operator==(const Constant&) const = default;
  bool isNumber() const { return kind == Kind::Integer || kind == Kind::Character; }
};

struct Argument {
  Constant value;
  Place place;

  bool operator==(const Argument& other) const { return value == other.value; }
};

struct Call {
  const Signature* signature = nullptr;
  std::vector<Argument> arguments;  // The states, then the event.
  std::vector<Argument> resets;
  Place place;  // Of the statement that the user wrote: for a call within a helper method, that method's call.
  /// Calls of one sequence run in order, with no step of the machine between them. Other sequences may run at any time.
  uint32_t sequence = 0;
  bool certain = false;  // Whether it has run by the time that the machine starts.
};

struct Behaviour {
  syntax::Name name;
  std::vector<Call> calls;  // The sequences that have certain calls come first.
  Place endsAnywhere;       // An overridden method by which the machine may end in any state.
  bool mayPassLastStates = false;
};

}  // namespace fsmcheck::jade
