// The only file that knows CLI11, which is slow to compile. It is set up for the one command that is called.
#include "cli/parse.hpp"

#include <algorithm>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "cli/help.hpp"

namespace fsmcheck::cli {
namespace {

const Command& commandNamed(const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  const std::string nearest = suggest(name, names);
  throw InputError(name.starts_with('-') ? fmt::format("the command must come before {}", name)
                                         : fmt::format("there is no command '{}'", name),
                   nearest.empty() ? "'fsmcheck --help' lists the commands" : nearest);
}

const CLI::Option* declare(CLI::App& app, const Option& option) {
  const std::string names(option.names);
  if (!option.isPositional() && option.value.empty()) return app.add_flag(names)->disable_flag_override();
  CLI::Option* declared = app.add_option(names)->required(option.isRequired());
  if (option.repeats()) declared->expected(1, -1)->take_all()->allow_extra_args(option.isPositional());
  return declared;
}

/// Refuses the first word that no option took.
void refuseStrays(const CLI::App& app, const Command& command, const std::string& seeHelp) {
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    if (!word.starts_with('-')) {
      throw InputError(fmt::format("'{}' is one argument too many", word), "put a formula in quotes; " + seeHelp);
    }
    std::vector<std::string> names;
    for (const OptionGroup& group : command.groups) {
      for (const Option& option : group.options) names.emplace_back(option.longName());
    }
    const std::string nearest = suggest(word.substr(0, word.find('=')), names);
    throw InputError(fmt::format("{} has no option {}", command.name, word), nearest.empty() ? seeHelp : nearest);
  }
}

Call parseOptions(const Command& command, std::vector<std::string> words) {
  CLI::App app;
  app.allow_extras();
  std::vector<std::pair<const Option*, const CLI::Option*>> declared;
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) declared.emplace_back(&option, declare(app, option));
  }

  const std::string seeHelp = fmt::format("see 'fsmcheck {} --help'", command.name);
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return {.reply = commandHelp(command)};
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what(), seeHelp);
  }
  refuseStrays(app, command, seeHelp);

  Call call{&command};
  for (const auto& [option, parsed] : declared) {
    if (parsed->count() == 0) continue;
    const std::vector<std::string>& values = parsed->results();
    if (values.size() > 1 && !option->repeats() && !option->value.empty()) {
      throw InputError(fmt::format("{} is given more than once", option->longName()));
    }
    const std::vector<std::string> choices = option->choices();
    for (const std::string& value : values) {
      if (!choices.empty() && std::count(choices.begin(), choices.end(), value) == 0) {
        refuse(*option, option->value, value);
      }
    }
    call.arguments.set(*option, values);
  }
  return call;
}

}  // namespace

Call parse(std::vector<std::string> words) {
  if (words.empty()) throw InputError("no command is given", "'fsmcheck --help' lists the commands");
  const std::string first = words.front();
  words.erase(words.begin());
  if (first == "--version" || first == "-V") return {.reply = "fsmcheck " FSMCHECK_VERSION "\n"};
  if (first == "--help" || first == "-h" || first == "help") {
    return {.reply = words.empty() ? programHelp() : commandHelp(commandNamed(words.front()))};
  }
  return parseOptions(commandNamed(first), std::move(words));
}

}  // namespace fsmcheck::cli
