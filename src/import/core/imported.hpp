// What every reader gives.
#pragma once

#include <string>

#include "base/diagnostics.hpp"
#include "fsmcheck/options.hpp"
#include "syntax/origin.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck {

struct Imported {
  syntax::File tree;
  std::string format;  // As `info` names it: "fsm", "DOT (learned model)". It is only for show.
  syntax::Origin origin;
};

/// A machine that a file holds.
struct Listed {
  syntax::Name name;
  bool isBare = false;  // See MachineInFile.
};

}  // namespace fsmcheck
