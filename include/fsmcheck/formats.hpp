// The formats that a spec may have.
#pragma once

#include <string>
#include <vector>

#include "fsmcheck/diagnostic.hpp"
#include "fsmcheck/options.hpp"

namespace fsmcheck {

/// Whether the path's extension, in any case, is that of a format which `Spec::load` reads.
bool hasSpecExtension(const std::string& path);
/// Whether it is that of fsmcheck's own language, .fsm.
bool isNative(const std::string& path);

struct MachineInFile {
  std::string name;
  std::string selector;  ///< What `LoadOptions::machine` takes for it.
  Location location;
  /// It is an XState configuration in code that makes no machine of it, so it may be a part of one elsewhere.
  bool isBare = false;
};

/// What `Spec::load` can be asked for in a file. A .fsm or DOT file counts as one, whatever it holds. A file of another
/// extension, or whose text has no sign of a machine, gives none and is not parsed. Throws an InputError if the file
/// cannot be read, or has such a sign and does not parse.
std::vector<MachineInFile> listMachines(const std::string& path, const LoadOptions& options = {});

}  // namespace fsmcheck
