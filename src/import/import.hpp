// Reads a file of any supported format into a syntax tree.
#pragma once

#include <string>

#include "base/diagnostics.hpp"
#include "fsmcheck/options.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck {

struct Imported {
  syntax::File tree;
  std::string format;  // As `info` names it: "fsm", "DOT (learned model)".
};

/// Reads `source` by its extension and merges in what it imports, so that the tree has no imports left. Warnings and
/// notes go to `diagnostics`; errors are thrown as an InputError.
Imported readSpec(const Source& source, const LoadOptions& options, Sources& sources, Diagnostics& diagnostics);

}  // namespace fsmcheck
