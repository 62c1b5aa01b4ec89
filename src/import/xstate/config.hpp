// The parts of a configuration, any of which may be one of several, or not known at all.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "import/xstate/definition.hpp"

namespace fsmcheck::xstate {

struct Alternative {
  js::ExprPtr when;
  ValuePtr value;  // No Choice.
};
/// What a value may be; their conditions exclude each other. Null gives none.
std::vector<Alternative> alternativesOf(const ValuePtr& value);

/// Whether only running the code would tell what it is.
bool isUnknown(const ValuePtr& value);
/// `undefined`, `null`, or what `a && b` gives where `a` is false.
bool isAbsent(const ValuePtr& value);

/// One object for all that the value may be, whose fields hold the choices. It has a `rest` if it may have other keys,
/// and then an unknown value for each of `unlisted` that it lacks. Null if it is neither an object nor unknown.
ValuePtr asObject(const ValuePtr& value, std::initializer_list<const char*> unlisted = {});

struct Part {
  enum class Role : uint8_t { Machine, State, Invoke, Transition };
  Role role;
  ValuePtr value;     // Whatever is written there.
  std::string event;  // Of a transition in `on`.
  bool isInOn = false;
};
/// Visits each part once, however often the configuration uses it.
void forEachPart(const ValuePtr& config, const std::function<void(const Part&)>& visit);

}  // namespace fsmcheck::xstate
