// Writes a syntax tree as .fsm text that reads back to the same meaning.
#pragma once

#include <string>
#include <string_view>

#include "syntax/tree.hpp"

namespace fsmcheck::syntax {

std::string print(const File& file);
std::string print(const Expr& expr);
/// As it stands after `within` or `after`.
std::string printDuration(const Expr& expr);
std::string print(const Range& range);
std::string print(const Type& type);
/// The statements on one line, with no braces around them.
std::string print(const Block& block);
/// The name, in quotes if it needs them.
std::string printName(std::string_view name);

}  // namespace fsmcheck::syntax
