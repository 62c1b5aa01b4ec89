// Reads just enough of C and C++ text to tell what it defines and mentions.
#pragma once

#include <string_view>
#include <vector>

namespace fsmcheck::gen {

/// Words, literals, single signs and whole preprocessor lines, as views into `code`. Comments are left out, and so is
/// whatever `#if 0` turns off.
std::vector<std::string_view> tokens(std::string_view code);

/// Other than as a member after a dot.
bool mentions(std::string_view code, std::string_view identifier);

/// A function with its body, or a variable with its initialiser.
struct Definition {
  std::string_view name;
  std::string_view space;  // The innermost namespace around it or before its name; empty if there is none.
  std::string_view text;   // The whole of it.
  bool isFunction = false;
};

/// Those outside every function and class.
std::vector<Definition> definitions(std::string_view code);

}  // namespace fsmcheck::gen
