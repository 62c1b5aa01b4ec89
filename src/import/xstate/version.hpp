// Tells which version of XState a machine runs on. They share most of their syntax but not its meaning.
#pragma once

#include "base/diagnostics.hpp"
#include "import/xstate/definition.hpp"
#include "import/xstate/releases.hpp"

namespace fsmcheck::xstate {

enum class Version : uint8_t { V4, V5 };

struct Runtime {
  Version version = Version::V5;
  std::optional<Releases> releases;  // Of that version. If the project does not say, it is the latest.

  bool mayBeBefore(const Release& release) const { return releases && releases->lowest < release; }
  bool isBefore(const Release& release) const { return releases && releases->highest < release; }
};

/// `dialect` is `v4`, `v5`, or empty to go by the project and the machine's own text. Throws an InputError for any
/// other version.
Runtime runtimeOf(const Definition& definition, const std::string& dialect, js::Program& program,
                  Diagnostics& diagnostics);

/// Reports the keys that this version ignores or refuses.
void checkKeys(const Definition& definition, Version version, Diagnostics& diagnostics);

}  // namespace fsmcheck::xstate
