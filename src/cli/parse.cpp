// The only file that knows CLI11, which is slow to compile. It is set up for the one command that is called.
#include "cli/parse.hpp"

#include <algorithm>
#include <utility>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "cli/help.hpp"

namespace fsmcheck::cli {
namespace {

std::string seeHelp(const Command& command) { return fmt::format("see 'fsmcheck {} --help'", command.name); }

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
  return app.add_option(names)->required(option.isRequired())->take_all();
}

std::vector<std::string> optionNames(const Command& command) {
  std::vector<std::string> names;
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      if (!option.isPositional()) names.emplace_back(option.longName());
    }
  }
  return names;
}

[[noreturn]] void refuseOption(const Command& command, const std::string& word) {
  const std::string nearest = suggest(word.substr(0, word.find('=')), optionNames(command));
  throw InputError(fmt::format("{} has no option {}", command.name, word),
                   nearest.empty() ? seeHelp(command) : nearest);
}

/// Gives the words that nothing else took to `list`, the positional argument that repeats, if the command has one.
void takeTheRest(const CLI::App& app, const Option* list, Call& call) {
  std::vector<std::string> rest;
  bool optionsAreOver = false;
  for (const std::string& word : app.remaining()) {
    if (word == "--" && !std::exchange(optionsAreOver, true)) continue;
    if (word.starts_with('-') && word != "-" && !optionsAreOver) refuseOption(*call.command, word);
    rest.push_back(word);
  }
  if (!rest.empty() && !list) {
    throw InputError(fmt::format("'{}' is one argument too many", rest.front()),
                     "the call is 'fsmcheck " + synopsis(*call.command) + "'; an argument with spaces needs quotes");
  }
  if (!rest.empty()) {
    call.arguments.set(*list, std::move(rest));
  } else if (list && list->isRequired()) {
    throw InputError(fmt::format("{} is required", list->names), seeHelp(*call.command));
  }
}

void checkValues(const Command& command, const Option& option, const std::vector<std::string>& values) {
  if (values.size() > 1 && !option.repeats() && !option.value.empty()) {
    throw InputError(fmt::format("{} is given more than once", option.longName()));
  }
  const std::vector<std::string> choices = option.choices(), names = optionNames(command);
  for (const std::string& value : values) {
    if (!option.isPositional() && std::count(names.begin(), names.end(), value) > 0) {
      throw InputError(fmt::format("{} needs a value before {}", option.longName(), value), seeHelp(command));
    }
    if (!choices.empty() && std::count(choices.begin(), choices.end(), value) == 0) refuse(option, option.value, value);
  }
}

Call parseOptions(const Command& command, std::vector<std::string> words) {
  CLI::App app;
  app.allow_extras();
  std::vector<std::pair<const Option*, const CLI::Option*>> declared;
  const Option* list = nullptr;  // Kept from CLI11, which would read a folder called [id] as a list of one item.
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      if (option.isPositional() && option.repeats()) {
        list = &option;
      } else {
        declared.emplace_back(&option, declare(app, option));
      }
    }
  }

  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return {.reply = commandHelp(command)};
  } catch (const CLI::ParseError& error) {
    const std::string cause = error.what();
    throw InputError(cause.ends_with("missing") ? cause.substr(0, cause.find(':')) + " needs a value" : cause,
                     seeHelp(command));
  }

  Call call{&command};
  takeTheRest(app, list, call);
  for (const auto& [option, parsed] : declared) {
    if (parsed->count() == 0) continue;
    checkValues(command, *option, parsed->results());
    call.arguments.set(*option, parsed->results());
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
