// Comments that silence findings: fsmcheck-disable-line, fsmcheck-disable-next-line and fsmcheck-disable-file.
#pragma once

#include "base/source.hpp"
#include "fsmcheck/lint.hpp"

namespace fsmcheck {

void dropSilenced(const Sources& sources, Lint& lint);

}  // namespace fsmcheck
