// Commands and their options as plain data, which the parser, the help and the manual all read.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fsmcheck::cli {

enum class Exit : uint8_t {
  Ok = 0,         // Every answer is as expected.
  Failed = 1,     // Some answer is not, or is a fault, or is vacuous.
  BadInput = 2,   // A bad call, a bad file, or output that could not be written.
  Undecided = 3,  // Nothing failed, but something is open.
};

/// The one that matters more: bad input, then a failure, then an open question.
Exit worse(Exit a, Exit b);

struct Option {
  enum class Times : uint8_t { AtMostOnce, Once, Any, AtLeastOnce };

  std::string_view names;  // `--json`, `-o,--output`, or `FILE` for a positional argument.
  std::string_view value;  // What follows it, as in `N`, or its choices, as in `0|1`. Empty for a flag or a positional.
  std::string_view help;
  Times times = Times::AtMostOnce;

  bool isPositional() const { return !names.starts_with('-'); }
  bool isRequired() const { return times == Times::Once || times == Times::AtLeastOnce; }
  bool repeats() const { return times == Times::Any || times == Times::AtLeastOnce; }
  std::string_view longName() const { return names.substr(names.rfind(',') + 1); }
  /// Empty unless `value` lists them.
  std::vector<std::string> choices() const;
};

struct OptionGroup {
  std::string_view title;
  std::vector<Option> options;
};

/// What a call gave for each option. An option that the command lacks reads as not given.
class Arguments {
 public:
  void set(const Option& option, std::vector<std::string> values) { given_[option.names] = std::move(values); }

  bool has(const Option& option) const { return given_.contains(option.names); }
  std::vector<std::string> all(const Option& option) const;
  /// Empty if it is not given.
  std::string text(const Option& option) const;
  /// Every value, split at its commas.
  std::vector<std::string> list(const Option& option) const;
  /// Throws InputError unless it is a whole number from `least` to `most`.
  std::optional<uint64_t> count(const Option& option, uint64_t least = 0, uint64_t most = INT64_MAX) const;

 private:
  std::map<std::string_view, std::vector<std::string>> given_;
};

/// Throws an InputError which says that `option` takes `wanted`, and not `given`.
[[noreturn]] void refuse(const Option& option, std::string_view wanted, std::string_view given);

struct Command {
  std::string_view name;
  std::string_view summary;
  std::vector<OptionGroup> groups;
  std::vector<std::string_view> examples;  // Whole calls, without the program's name.
  /// It may throw InputError, or Undecided.
  Exit (*run)(const Arguments&) = nullptr;
  bool serves = false;  // It lives as long as its client does, so no limit may end the process.
};

/// In the order of the help.
const std::vector<Command>& commands();

}  // namespace fsmcheck::cli
