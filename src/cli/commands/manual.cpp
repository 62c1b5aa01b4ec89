// fsmcheck manual: the man page, written from the table of commands.
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "cli/help.hpp"
#include "cli/output.hpp"

namespace fsmcheck::cli {
namespace {

/// The zero-width mark keeps a leading dot or quote from being a request.
std::string roff(std::string_view text) {
  return "\\&" + absl::StrReplaceAll(std::string(text), {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}});
}

std::string item(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff(term), roff(meaning));
}

std::string optionEntries(const OptionGroup& group) {
  std::string text;
  for (const Option& option : group.options) text += item(spelling(option), option.help);
  return text;
}

/// A command's first group is its own. The others are shared, and are listed once.
std::string page() {
  std::string own, shared;
  for (const Command& command : commands()) {
    own += fmt::format(".SS {}\n{}.\n", roff(synopsis(command)), roff(command.summary));
    std::vector<std::string> titles;
    for (const OptionGroup& group : command.groups) {
      if (&group == &command.groups.front()) {
        own += optionEntries(group);
        continue;
      }
      titles.push_back(fmt::format("\\fI{}\\fR", roff(group.title)));
      const std::string section = fmt::format(".SS {}\n{}", roff(group.title), optionEntries(group));
      if (shared.find(section) == std::string::npos) shared += section;
    }
    if (!titles.empty()) own += fmt::format(".PP\nIt also takes the options under {}.\n", report::joined(titles));
    own += ".PP\n.RS\n.EX\n";
    for (const std::string_view example : command.examples) own += fmt::format("fsmcheck {}\n", roff(example));
    own += ".EE\n.RE\n";
  }
  return fmt::format(R"(.TH FSMCHECK 1 "" "fsmcheck" "User Commands"
.SH NAME
fsmcheck \- a model checker for state machines
.SH SYNOPSIS
.B fsmcheck
.I COMMAND
.RI [ ARGUMENTS ]
.RI [ OPTIONS ]
.SH DESCRIPTION
fsmcheck answers questions about state machines, with a trace or a proof.
A spec is written in its own language, or is a DOT, XState, SCXML, JADE or Mermaid file.
.SH COMMANDS
{}.SH OPTIONS
{}.SH ENVIRONMENT
{}.SH EXIT STATUS
{}{}{}{}.SH SEE ALSO
The language and the rest of the manual are in
.I share/doc/fsmcheck
under the prefix that fsmcheck is installed in.
)",
                     own, shared, item("NO_COLOR", "Turns colour off"), item("0", "Every answer is as expected"),
                     item("1", "Some answer is not, or is a fault, or is vacuous"),
                     item("2", "A bad call, bad input, or output that could not be written"),
                     item("3", "Nothing failed, but something is undecided within the limits"));
}

}  // namespace

Command manualCommand() {
  return {"manual", "Print the man page", {}, {"manual | man -l -"}, [](const Arguments&) {
            print(page());
            return Exit::Ok;
          }};
}

}  // namespace fsmcheck::cli
