// The option that writes traces as tests of the real XState machine.
#pragma once

#include <vector>

#include "cli/command.hpp"
#include "fsmcheck/vitest.hpp"

namespace fsmcheck::cli {

constexpr Option kVitest{"--vitest", "TESTS", "Write Vitest tests that drive the real XState machine, as in m.test.ts"};

/// Throws InputError, before any work is done, if the call asks for tests that cannot be written.
void checkVitestOption(const Arguments& arguments, const Spec& spec);
void writeVitestFile(const Arguments& arguments, const Spec& spec, const std::vector<TitledTrace>& tests);

}  // namespace fsmcheck::cli
