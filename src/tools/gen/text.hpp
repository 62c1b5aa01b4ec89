// Users' text as C identifiers, strings and comments.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "fsmcheck/gen.hpp"

namespace fsmcheck::gen {

/// Letters and digits, with one `_` for each run of anything else between them. It may start with a digit.
std::string word(std::string_view text);
std::string upper(std::string_view text);
/// A string literal.
std::string literal(std::string_view text);
/// Text that can stand anywhere in a `//` comment.
std::string remark(std::string_view text);
/// Indents every line that is not empty by two spaces.
std::string indented(std::string_view lines);

/// The last part of the output path, which the files' names start with.
std::string baseName(const GenOptions& options);
/// The base name in capitals, to start macros with.
std::string macroStem(const GenOptions& options);
/// The comment that opens a file. `advice` says whether to edit it.
std::string banner(const std::string& specPath, const GenOptions& options, std::string_view advice);

/// Whether C, C++ or a macro of their standard headers has the name.
bool isReserved(std::string_view name);
/// Whether the C library or the compiler declares it, so that no global of a program can have the name.
bool isLibraryName(std::string_view name);

/// Hands out identifiers, each once.
class Scope {
 public:
  /// `wanted` as an identifier: with `_` after it if it is reserved, and a number if it is taken.
  std::string claim(std::string_view wanted);

 private:
  std::set<std::string> taken_;
};

/// For a namespace or a prefix: `wanted` as an identifier that no header has.
std::string globalName(std::string_view wanted);

/// The project, which may be nested as in `a::b`, or else `otherwise`.
std::string namespaceOf(const GenOptions& options, std::string_view otherwise);

}  // namespace fsmcheck::gen
