// What --help prints.
#pragma once

#include <string>

#include "cli/command.hpp"

namespace fsmcheck::cli {

/// `-o, --output F.svg`.
std::string spelling(const Option& option);

/// `run QUERY [FILE]`: the command with its positional arguments and its required options.
std::string synopsis(const Command& command);

std::string programHelp();
std::string commandHelp(const Command& command);

}  // namespace fsmcheck::cli
