// Works out the Java expressions that name states and events, without running anything.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "import/jade/program.hpp"

namespace fsmcheck::jade {

/// A call of a helper method, whose parameters stand for the call's arguments. Or one turn of a loop over listed
/// values: then `method` is the loop and `call` the value.
struct Frame {
  Node method;
  Node call;
  const Frame* caller = nullptr;
};

/// An expression, and the call within which it is evaluated.
struct Bound {
  Node expression;
  const Frame* frame = nullptr;
};

/// Looks through parentheses, casts and the parameters of helper methods.
Bound unwrap(Program& program, Bound bound);

/// The elements of an array or list that is written out and never changed, such as `List.of(A, B)`.
std::optional<std::vector<Node>> listedValues(Program& program, Node collection);

struct Constant {
  enum class Kind : uint8_t {
    Integer,  // `text` is its name if it is one of ACLMessage's performatives.
    String,
    External,  // Its value is not to be had; `text` is its name as written.
  };
  Kind kind = Kind::Integer;
  int32_t number = 0;
  std::string text;
};

/// Nothing if the value is known only when the program runs.
std::optional<Constant> evaluate(Program& program, Bound bound);

}  // namespace fsmcheck::jade
