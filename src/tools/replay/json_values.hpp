// The values of JSON and of ITF (Apalache's ADR-015), put as a spec would write them.
#pragma once

#include <string_view>

#include "tools/replay/json_text.hpp"

namespace fsmcheck::logs {

/// How ITF writes a value of a sum type, such as Quint's `Some(2)`.
struct Variant {
  std::string_view tag;  // Empty for any other value.
  std::string_view value;
};

Variant variantOf(std::string_view json, Unescaped& strings);

/// `{"#set": [{"#bigint": "1"}]}` is `{1}`, and `{"n": 1}` is the record `(n = 1)`. A string is what it says.
std::string_view writtenValue(std::string_view json, Unescaped& strings);

}  // namespace fsmcheck::logs
