// Regular expressions over the names of events.
#pragma once

#include "base/source.hpp"
#include "check/loaded_spec.hpp"

namespace fsmcheck::equiv {

/// Errors point into `text` itself, or at `writtenAt` if that is somewhere.
Spec specOfRegex(const std::string& text, const LoadedSpec& spec, const std::vector<std::string>& hidden,
                 Place writtenAt);

}  // namespace fsmcheck::equiv
