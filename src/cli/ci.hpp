// The reports that CI systems read.
#pragma once

#include <span>

#include "cli/command.hpp"
#include "report/ci/cases.hpp"

namespace fsmcheck::cli {

/// --junit, --sarif and --github.
OptionGroup ciGroup();

/// Whether the call asks for any of them, or runs in GitHub Actions.
bool wantsCiReports(const Arguments& arguments);
void writeCiReports(const Arguments& arguments, std::span<const report::Case> cases);

}  // namespace fsmcheck::cli
