#include "cli/command.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "fsmcheck/diagnostic.hpp"

namespace fsmcheck::cli {

Exit worse(Exit a, Exit b) {
  for (const Exit exit : {Exit::BadInput, Exit::Failed, Exit::Undecided}) {
    if (a == exit || b == exit) return exit;
  }
  return Exit::Ok;
}

std::vector<std::string> Option::choices() const {
  if (value.find('|') == std::string_view::npos) return {};
  return absl::StrSplit(std::string(value), '|');
}

std::vector<std::string> Arguments::all(const Option& option) const {
  const auto found = given_.find(option.names);
  return found == given_.end() ? std::vector<std::string>() : found->second;
}

std::string Arguments::text(const Option& option) const { return has(option) ? all(option).back() : std::string(); }

std::vector<std::string> Arguments::list(const Option& option) const {
  std::vector<std::string> items;
  for (const std::string& value : all(option)) {
    for (const auto item : absl::StrSplit(value, ',', absl::SkipWhitespace())) {
      items.emplace_back(absl::StripAsciiWhitespace(item));
    }
  }
  return items;
}

std::optional<uint64_t> Arguments::count(const Option& option, uint64_t least, uint64_t most) const {
  if (!has(option)) return std::nullopt;
  uint64_t number = 0;
  if (!absl::SimpleAtoi(text(option), &number) || number < least || number > most) {
    const std::string upTo =
        most == INT64_MAX && text(option).size() < std::to_string(most).size() ? "" : fmt::format(" to {}", most);
    refuse(option, fmt::format("a whole number from {}{}", least, upTo), text(option));
  }
  return number;
}

void refuse(const Option& option, std::string_view wanted, std::string_view given) {
  throw InputError(fmt::format("{} takes {}, not '{}'", option.longName(), wanted, given));
}

}  // namespace fsmcheck::cli
