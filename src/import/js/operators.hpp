// JavaScript's operators, on what is known of their operands. Each result is exact, or else opaque or a free choice.
#pragma once

#include <string>
#include <string_view>

#include "import/js/value.hpp"

namespace fsmcheck::js {

/// Reads the cells in a value.
ValuePtr force(const ValuePtr& value);
/// As `force`, with each Symbol spelt out as a Choice between its literals.
ValuePtr enumerate(const ValuePtr& value);

ValuePtr memberOf(const ValuePtr& object, const std::string& key, Node node);
/// `{...object, ...source}`, before `finishObject`.
void spread(Value& object, const ValuePtr& source, Node node);
ExprPtr truthOf(const ValuePtr& value);
ExprPtr strictlyEqual(const ValuePtr& left, const ValuePtr& right, Node node);
/// `value == null`
ExprPtr isNullish(const ValuePtr& value, Node node);
/// The value, on a path where it is known not to be nullish. A number that may be missing becomes a plain one.
ValuePtr whenPresent(const ValuePtr& value);
/// Numbers or NaN, in a Choice if need be; opaque where it is not known.
ValuePtr toNumber(const ValuePtr& value, Node node);

/// What arithmetic gives where an operand is opaque.
ValuePtr someNumber(const Value& a, const Value& b, Node node);
/// Whether it is a number of those kinds, without converting it.
ExprPtr isNumberOf(Kinds kinds, const ValuePtr& value, Node node);
/// The negation of an equality, in which a free choice that bears the text of `a !== b` is true where that is.
ExprPtr unequal(const ExprPtr& equal, Node node);
/// `typeof value === type`
ExprPtr hasType(const ValuePtr& value, const std::string& type, Node node);

ValuePtr applyUnary(std::string_view name, const ValuePtr& operand, Node node);
/// Any but `&&`, `||` and `??`, which decide whether to evaluate their right side.
ValuePtr applyBinary(std::string_view name, const ValuePtr& left, const ValuePtr& right, Node node);

}  // namespace fsmcheck::js
