// Takes JSON apart in place. A tree would round each number to a double, where a guard needs 0.8 exactly, and would
// cost more than judging the step does.
#pragma once

#include <deque>
#include <string>
#include <string_view>

#include <absl/functional/function_ref.h>

namespace fsmcheck::logs {

/// What each function here throws for text that is not JSON of the kind that it wants.
struct BadJson {
  const char* at = nullptr;
  std::string message;
};

/// Holds the strings that had escapes in them.
using Unescaped = std::deque<std::string>;

/// `text` is one object. Each value is given as it is written.
void forEachMember(std::string_view text, Unescaped& strings,
                   absl::FunctionRef<void(std::string_view key, std::string_view value)> visit);

/// `text` is one array.
void forEachItem(std::string_view text, absl::FunctionRef<void(std::string_view item)> visit);

/// What a string says. Any other value is given as it is written.
std::string_view textOf(std::string_view value, Unescaped& strings);

}  // namespace fsmcheck::logs
