// A program that holds an event-driven machine to runs that the exact stepper has carried out.
#pragma once

#include <string>
#include <vector>

#include "system/execution.hpp"
#include "tools/gen/events/layout.hpp"

namespace fsmcheck::gen {

/// It runs the suite, then the random walks that the options ask for. Throws InputError if a number in the suite does
/// not fit.
std::string testProgram(const Layout& layout, const std::vector<Path>& suite);

}  // namespace fsmcheck::gen
