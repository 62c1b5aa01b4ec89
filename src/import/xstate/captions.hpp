// Guards and actions in their author's words, short enough for a diagram.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "import/xstate/definition.hpp"

namespace fsmcheck::xstate {

/// Of what a transition's or a state's `config` has under the first of these keys. Empty if it has none.
std::string captionOf(const ValuePtr& config, std::initializer_list<std::string_view> keys);

}  // namespace fsmcheck::xstate
