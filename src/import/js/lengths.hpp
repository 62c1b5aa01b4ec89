// What is known of an array's length. Its items are not modelled, and JavaScript gives it no capacity, so an array in
// the data is just a count, or a flag where code only asks whether it is empty.
#pragma once

#include <string_view>

#include "import/js/value.hpp"

namespace fsmcheck::js {

/// `null` and `undefined` have the length 0, and what is no known array has any.
Bounds lengthOf(const ValuePtr& value, Measure measure);
/// Gives a variable the length of the value.
Block storeLength(const std::string& variable, const ValuePtr& value, Measure measure, Place place);

/// Whether it is an array wherever it is present.
bool isArrayOrAbsent(const Value& value);
/// A new array that has the items of each part in turn.
ValuePtr joinedArrays(Values parts, Node node);
/// What a method of an array gives, where that tells something of its length. Otherwise null.
ValuePtr derivedArray(const ValuePtr& source, std::string_view method, const Values& arguments, Node node);

/// `length > 0` and the like, as a test that needs no count. Null for any other comparison.
ValuePtr testOfEmptiness(std::string_view comparison, const ValuePtr& left, const ValuePtr& right, Node node);

}  // namespace fsmcheck::js
