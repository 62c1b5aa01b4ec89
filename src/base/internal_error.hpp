// A bug of fsmcheck's own, as an error of the one input that met it.
#pragma once

#include <exception>
#include <string>

#include "fsmcheck/diagnostic.hpp"

namespace fsmcheck {

/// `file` is empty where no one input is to blame.
inline InputError internalError(const std::exception& bug, const std::string& file = {}) {
  return InputError(std::vector<Diagnostic>{{.location = {file},
                                             .message = std::string("internal error: ") + bug.what(),
                                             .hint = "this is a bug in fsmcheck; please report it"}});
}

}  // namespace fsmcheck
