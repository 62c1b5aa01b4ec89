// Which releases of XState a file may run on, by what its project has installed, locked or asked for.
#pragma once

#include <array>
#include <optional>

#include "import/js/program.hpp"

namespace fsmcheck::xstate {

using Release = std::array<unsigned, 3>;

struct Releases {
  Release lowest;
  Release highest;
  Place place;  // Where the project says so.

  bool has(const Release& release) const { return lowest <= release && release <= highest; }
};

/// Nothing if the project does not say.
std::optional<Releases> releasesFor(const std::string& path, js::Program& program);

}  // namespace fsmcheck::xstate
