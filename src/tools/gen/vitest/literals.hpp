// The values of a trace, as JavaScript.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/functional/function_ref.h>

#include "syntax/xstate_code.hpp"
#include "term/term.hpp"

namespace fsmcheck::gen {

std::string jsString(std::string_view text);
/// `{ a: 1, b: 2 }` of the members `a: 1` and `b: 2`.
std::string jsObject(const std::vector<std::string>& members);
std::string jsStrings(const std::vector<std::string>& texts);

struct SortedValue {
  Number number;
  Sort sort = Sort::Int;
};
/// The value of a variable or parameter, by its name. Nothing where there is none, or none to speak of.
using ValueOf = absl::FunctionRef<std::optional<SortedValue>(const std::string&)>;

enum class Purpose : uint8_t {
  Give,    // Where the spec only says that there is some value, it is a stand-in.
  Expect,  // There it is left out.
};

/// The `key: value` of each of the object's fields that has a value.
std::vector<std::string> jsMembers(const syntax::XstateCode::Field& object, ValueOf valueOf, Purpose purpose);

}  // namespace fsmcheck::gen
