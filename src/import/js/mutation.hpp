// Code may change a machine's data in place, as in `context.count++`. It may do so at any time, from a timer or an
// actor, and through any other field or constant that shares the object. So nothing is known of such a field.
#pragma once

#include "import/js/data.hpp"
#include "import/js/flows.hpp"

namespace fsmcheck::js {

/// Where code may get hold of the data, as Flows::writesThrough takes them.
struct Handles {
  std::vector<Node> data;
  std::vector<Node> events;  // These may share objects with the data, but are not the data themselves.
};

/// Adds the parameters of every function within the values. The second is the event if `isEventSecond`; otherwise the
/// first has that as its `event`.
void addParameters(const Values& values, bool isEventSecond, Handles& handles);

/// The fields of the data that code may change through the handles. Objects are not told apart: a write to a property
/// may be to any field of that name. `touched` gains the root's fields within which anything changes, an array too, and
/// the empty key if that may be any.
Data::Mutations findMutations(const Handles& handles, Flows& flows, Data& data, std::set<std::string>& touched);

/// Adds the fields that change because the data starts as an object which other code has too, or which has accessors.
void addChangesToStart(const ValuePtr& start, Data& data, Data::Mutations& mutations, std::set<std::string>& touched);

}  // namespace fsmcheck::js
