// Collecting messages about a user's files, so that one run reports several.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"
#include "fsmcheck/diagnostic.hpp"

namespace fsmcheck {

Diagnostic diagnose(Diagnostic::Severity severity, Place place, std::string message, std::string hint = {});

/// Throws an InputError of one message.
[[noreturn]] void fail(Place place, std::string message, std::string hint = {});

class Diagnostics {
 public:
  static constexpr size_t kMaxErrors = 20;

  /// Records a message unless it is there already, as in a family's every member. Throws at `kMaxErrors` errors.
  void add(Diagnostic diagnostic);
  void error(Place place, std::string message, std::string hint = {});
  void warning(Place place, std::string message, std::string hint = {});
  void note(Place place, std::string message, std::string hint = {});
  /// A warning of a sure mistake in the file, which `lint` reports under `rule`.
  void finding(std::string rule, Place place, std::string message, std::string hint = {});

  bool hasErrors() const { return errors_ > 0; }
  /// Throws an InputError with the errors, in the order of their lines, if there are any.
  void throwIfErrors() const;
  const std::vector<Diagnostic>& all() const { return all_; }

 private:
  std::vector<Diagnostic> all_;
  size_t errors_ = 0;
};

/// The hint "did you mean 'x'?" for the candidate nearest in spelling to `name`, or nothing if none is near.
std::string suggest(std::string_view name, const std::vector<std::string>& candidates);

}  // namespace fsmcheck
