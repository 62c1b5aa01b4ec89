// The command line.
#pragma once

namespace fsmcheck::cli {

/// Runs one command and gives its exit code.
int run(int argc, char** argv);

}  // namespace fsmcheck::cli
