#include "cli/help.hpp"

#include <fmt/core.h>

#include "report/table.hpp"

namespace fsmcheck::cli {
namespace {

constexpr size_t kIndent = 2;

}  // namespace

std::string spelling(const Option& option) {
  std::string text(option.names);
  if (const size_t comma = text.find(','); comma != std::string::npos) text.insert(comma + 1, 1, ' ');
  return option.value.empty() ? text : fmt::format("{} {}", text, option.value);
}

std::string synopsis(const Command& command) {
  std::string text(command.name);
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      if (option.isPositional()) {
        const std::string word = fmt::format("{}{}", option.names, option.repeats() ? "..." : "");
        text += option.isRequired() ? " " + word : " [" + word + "]";
      } else if (option.isRequired()) {
        text += fmt::format(" {} {}", option.names.substr(0, option.names.find(',')), option.value);
      }
    }
  }
  return text;
}

std::string programHelp() {
  report::Table table;
  for (const Command& command : commands()) table.add({{synopsis(command)}, {std::string(command.summary)}});
  return fmt::format(
      "fsmcheck answers questions about state machines, with a trace or a proof.\n\n"
      "Usage: fsmcheck COMMAND [ARGUMENTS] [OPTIONS]\n"
      "       fsmcheck --version\n\n"
      "Commands:\n{}\n"
      "Exit codes: 0 as expected, 1 not as expected, 2 bad call or input, 3 undecided.\n"
      "'fsmcheck COMMAND --help' lists a command's options.\n",
      table.text({}, kIndent));
}

std::string commandHelp(const Command& command) {
  std::string text = fmt::format("Usage: fsmcheck {} [OPTIONS]\n\n{}.\n", synopsis(command), command.summary);
  for (const OptionGroup& group : command.groups) {
    report::Table table;
    for (const Option& option : group.options) table.add({{spelling(option)}, {std::string(option.help)}});
    text += fmt::format("\n{}:\n{}", group.title, table.text({}, kIndent));
  }
  if (!command.examples.empty()) text += "\nExamples:\n";
  for (const std::string_view example : command.examples) text += fmt::format("  fsmcheck {}\n", example);
  return text;
}

}  // namespace fsmcheck::cli
