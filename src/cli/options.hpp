// The options that several commands share, and what they ask of the library.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "fsmcheck/spec.hpp"
#include "report/answer.hpp"

namespace fsmcheck::cli {

constexpr Option kFile{"FILE", "", "A spec in any supported format", Option::Times::Once};
constexpr Option kJson{"--json", "", "Print JSON instead of text"};
constexpr Option kWhy{"--why", "", "With --json, too, say why an expected trace does not exist"};
constexpr Option kUnfold{"--unfold", "", "Show every step of a trace, even those that only repeat others"};
constexpr Option kSteps{"--steps", "N", "The bound, in place of the query's 'for'"};

/// How to read a spec: -D, --import, and what a foreign file cannot say.
OptionGroup loadGroup();
/// --timeout and --memory.
OptionGroup limitGroup();
/// Those, and how the engines work: --jobs, --engine, --stats.
OptionGroup solveGroup();
/// What counts as an answer: --steps, --expect and the like.
OptionGroup questionGroup();

/// One way to read a spec. There are several where -D sweeps a constant.
struct Variant {
  LoadOptions options;
  report::Sweep sweep;
};

/// Each of these throws InputError for a value that makes no sense.
std::vector<Variant> variants(const Arguments& arguments);
/// As if -D named no constants but these.
std::vector<Variant> variants(const Arguments& arguments, const std::vector<std::string>& constants);
/// For a command that cannot sweep.
LoadOptions loadOptions(const Arguments& arguments);
/// With progress and Ctrl-C wired in. The deadline counts from the start of the call, so loading is within it.
SolveOptions solveOptions(const Arguments& arguments);
/// The same, and it keeps them for `loadingLimits`.
const SolveOptions& setLimits(const Arguments& arguments);
/// The call's limits, with a whole --timeout for loading one spec.
SolveOptions loadingLimits();
/// As `solveOptions`, for a command that asks many questions of its own. The timeout is for them all, and has a
/// default.
SolveOptions surveyOptions(const Arguments& arguments);
/// `question` with the call's bound, expectation and strictness.
Question adjusted(Question question, const Arguments& arguments);

/// Where --certificate asks for proofs to be written, or nothing.
std::string certificatePath(const Arguments& arguments);

}  // namespace fsmcheck::cli
