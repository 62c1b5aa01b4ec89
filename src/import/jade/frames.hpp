// What a variable stands for within a call of a helper method, or within one turn of a loop.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "import/jade/program.hpp"

namespace fsmcheck::jade {

/// A call of a method, whose parameters stand for the call's arguments, or one turn of a loop.
struct Frame {
  Node code;  // The method, the loop, or the lambda of a `forEach`.
  Node call;  // Null if the arguments are not known.
  Node self;  // The object that the method runs on, if that is known: its `new`, its class or its enum constant.
  const Frame* caller = nullptr;
  // For a turn.
  Node element;
  const Frame* elementFrame = nullptr;
  std::optional<int32_t> counter;
};

/// An expression, and the call within which it is evaluated.
struct Bound {
  Node expression;
  const Frame* frame = nullptr;
};

/// The frame that gives a parameter or the variable of a loop its value, or null.
const Frame* binderOf(const Variable& variable, const Frame* frame);
/// The object that is `this` in the code of `type`. If no frame tells, the class stands for it.
Node selfIn(Program& program, Node type, const Frame* frame);
/// The arguments of `call` that a parameter takes: one, unless it is the `...` at the end.
std::vector<Node> argumentsFor(const Variable& parameter, Node call);

/// One step towards the expression that gives this its value: out of parentheses or a cast, from a parameter to its
/// argument, or from a variable to what it surely holds. Nothing if there is no such step.
std::optional<Bound> sourceOf(Program& program, Bound bound);
/// Takes those steps to their end, which may be the declaration of an enum constant.
Bound resolve(Program& program, Bound bound);

/// The elements of an array or list that is written out and never changed, such as `List.of(A, B)`.
std::optional<std::vector<Bound>> listedValues(Program& program, Bound collection);

}  // namespace fsmcheck::jade
