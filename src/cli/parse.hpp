// From the words of a call to a command and its arguments.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace fsmcheck::cli {

struct Call {
  const Command* command = nullptr;  // Null if the call asks for help or the version.
  Arguments arguments;
  std::string reply;  // That help or version.
};

/// `words` leaves out the program's name. Throws InputError.
Call parse(std::vector<std::string> words);

}  // namespace fsmcheck::cli
