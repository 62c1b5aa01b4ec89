// fsmcheck completion: a script for bash, zsh or fish, written from the table of commands.
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/output.hpp"

namespace fsmcheck::cli {
namespace {

using report::joined;

constexpr Option kShell{"SHELL", "bash|zsh|fish", "The shell to write it for", Option::Times::Once};
constexpr Option kHelp{"-h,--help", "", "List the options"};

std::vector<Option> optionsOf(const Command& command) {
  std::vector<Option> all = {kHelp};
  for (const OptionGroup& group : command.groups) all.insert(all.end(), group.options.begin(), group.options.end());
  return all;
}

std::vector<std::string> namesOf(const Option& option) { return absl::StrSplit(std::string(option.names), ','); }

/// Both zsh and fish read this as the text itself.
std::string inQuotes(std::string_view text) {
  return '\'' + absl::StrReplaceAll(std::string(text), {{"'", "'\\''"}}) + '\'';
}

/// With no words to offer, bash falls back to file names.
std::string bashScript() {
  std::string names, cases;
  for (const Command& command : commands()) {
    names += fmt::format("{} ", command.name);
    std::vector<std::string> flags, words;
    for (const Option& option : optionsOf(command)) {
      const std::vector<std::string> choices = option.choices();
      if (option.isPositional()) {
        words.insert(words.end(), choices.begin(), choices.end());
        continue;
      }
      for (const std::string& name : namesOf(option)) {
        flags.push_back(name);
        if (!choices.empty())
          cases += fmt::format("    {}:{}:*) words='{}' ;;\n", command.name, name, joined(choices, " "));
      }
    }
    cases += fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, joined(flags, " "));
    if (!words.empty()) cases += fmt::format("    {}:*) words='{}' ;;\n", command.name, joined(words, " "));
  }
  return fmt::format(R"sh(# shellcheck shell=bash
_fsmcheck() {{
  local words='' word=${{COMP_WORDS[COMP_CWORD]}}
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$word in
{}  esac
  if ((COMP_CWORD == 1)); then words='{}--help --version'; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _fsmcheck fsmcheck
)sh",
                     cases, names);
}

std::string zshScript() {
  std::string names, cases;
  for (const Command& command : commands()) {
    names += fmt::format("  {}\n", inQuotes(fmt::format("{}:{}", command.name, command.summary)));
    cases += fmt::format("  {}) _arguments", command.name);
    for (const Option& option : optionsOf(command)) {
      const std::string action = option.choices().empty() ? "_files" : '(' + joined(option.choices(), " ") + ')';
      const std::string help = absl::StrReplaceAll(std::string(option.help), {{"[", "\\["}, {"]", "\\]"}});
      const std::string value = option.value.empty() ? "" : ":value:" + action;
      for (const std::string& name : namesOf(option)) {
        const std::string spec =
            option.isPositional() ? fmt::format(":{}:{}", name, action) : fmt::format("{}[{}]{}", name, help, value);
        cases += " \\\n    " + inQuotes((option.repeats() ? "*" : "") + spec);
      }
    }
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef fsmcheck
local -a verbs=(
{})
if ((CURRENT == 2)); then
  _describe command verbs
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     names, cases);
}

std::string fishScript() {
  std::string text;
  for (const Command& command : commands()) {
    text += fmt::format("complete -c fsmcheck -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                        inQuotes(command.summary));
    for (const Option& option : optionsOf(command)) {
      const std::vector<std::string> choices = option.choices();
      if (option.isPositional() && choices.empty()) continue;
      text += fmt::format("complete -c fsmcheck -n 'test (commandline -opc)[2] = {} 2>/dev/null'", command.name);
      for (const std::string& name : option.isPositional() ? std::vector<std::string>() : namesOf(option))
        text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      if (!option.isPositional() && !option.value.empty()) text += " -r";
      if (!choices.empty()) text += " -f -a " + inQuotes(joined(choices, " "));
      text += fmt::format(" -d {}\n", inQuotes(option.help));
    }
  }
  return text;
}

Exit printScript(const Arguments& arguments) {
  const std::string shell = arguments.text(kShell);
  print(shell == "bash" ? bashScript() : shell == "zsh" ? zshScript() : fishScript());
  return Exit::Ok;
}

}  // namespace

Command completionCommand() {
  return {"completion",
          "Print a script that completes commands and options in a shell",
          {{"Arguments", {kShell}}},
          {"completion bash > ~/.local/share/bash-completion/completions/fsmcheck"},
          printScript};
}

}  // namespace fsmcheck::cli
