// Code may change a machine's data in place, as in `context.count++`. It may do so at any time, from a timer or an
// actor, and through any other field or constant that shares the object. So nothing is known of such a field.
#pragma once

#include "import/js/data.hpp"
#include "import/js/flows.hpp"

namespace fsmcheck::js {

/// The names in the first `most` parameters of every function within the values, by which code may get the data.
std::vector<Node> parametersWithin(const Values& values, size_t most);

/// The fields of the data that code may change through those names. Objects are not told apart: a write to a property
/// may be to any field of that name. `touched` gains the root's fields within which anything changes, an array too, and
/// the empty key if that may be any.
Data::Mutations findMutations(const std::vector<Node>& parameters, Flows& flows, Data& data,
                              std::set<std::string>& touched);

}  // namespace fsmcheck::js
