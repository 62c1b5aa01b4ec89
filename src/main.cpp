#include "cli/cli.hpp"

int main(int argc, char** argv) { return fsmcheck::cli::run(argc, argv); }
