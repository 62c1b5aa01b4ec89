// What --help prints.
#pragma once

#include <string>

#include "cli/command.hpp"

namespace fsmcheck::cli {

/// `run QUERY [FILE]`: the command with its positional arguments and its required options.
std::string synopsis(const Command& command);

std::string programHelp();
std::string commandHelp(const Command& command);

}  // namespace fsmcheck::cli
