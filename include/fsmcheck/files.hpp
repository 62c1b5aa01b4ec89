// Finding the files of a codebase that may hold machines.
#pragma once

#include <string>
#include <vector>

namespace fsmcheck {

/// The files in and below a folder that have a format's extension, in order of name; `listMachines` tells which of them
/// hold a machine. It leaves out what a .gitignore or .git/info/exclude does, hidden entries, node_modules, and links
/// to folders. Throws InputError for a folder that cannot be read.
std::vector<std::string> filesUnder(const std::string& folder);

}  // namespace fsmcheck
