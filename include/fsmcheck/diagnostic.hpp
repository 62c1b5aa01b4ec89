// Messages about a user's files.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace fsmcheck {

/// A place in a file. Lines and columns count from 1, columns in characters; line 0 means the file as a whole.
struct Location {
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
};

struct Diagnostic {
  enum class Severity : uint8_t { Error, Warning, Note };
  Severity severity = Severity::Error;
  Location location;
  std::string message;
  std::string hint;        ///< The likely fix, or empty.
  std::string sourceLine;  ///< The text of the line, without its ending.
  uint32_t width = 0;      ///< How many characters from the column on are at fault.
  /// Of a warning that is also a finding of `lint`, such as a key that the runtime ignores: the finding's rule.
  std::string rule;
};

/// `file:line:column: error: cause`, then the line, a caret and the hint. It ends with a newline.
std::string render(const Diagnostic& diagnostic, bool colour = false);

/// Bad input: a file, formula or option that cannot be used. `what()` is every diagnostic, rendered.
class InputError : public std::runtime_error {
 public:
  explicit InputError(std::vector<Diagnostic> diagnostics);
  /// An error with no place.
  explicit InputError(std::string message, std::string hint = {});

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace fsmcheck
