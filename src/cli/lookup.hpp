// Finds the specs and the query that a call means.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "fsmcheck/spec.hpp"

namespace fsmcheck::cli {

/// `path`, or its namesake in specs/ if it is a bare name that is not here.
std::string findFile(const std::string& path);

/// A spec's warnings, or the notes on how its foreign code was read.
void showFromLoading(const Spec& spec, Diagnostic::Severity severity);

/// Loads the file that `findFile` gives, and shows its warnings. A verdict holds whatever the notes say, and a trace
/// lists what it leans on, so those are left to the commands that show what was read.
Spec loadSpec(const std::string& path, const LoadOptions& options);
/// The spec that the call's FILE and its options of `loadGroup` name.
Spec loadSpec(const Arguments& arguments);

/// The one spec that has the query, in this folder or else in specs/. Failing that, the only spec there is, for which
/// `query` may be a formula. Throws an InputError that lists the specs.
std::string findSpecWith(const std::string& query, const LoadOptions& options);

/// The files among `paths`, and the .fsm files under its folders, each once. Hidden folders are left out.
std::vector<std::string> findSpecsUnder(const std::vector<std::string>& paths);

/// Those that the spec declares, in order.
std::vector<std::string> queryNames(const Spec& spec);

/// The spec's query called `text`, or else `text` as a formula of that kind.
Question questionFor(const Spec& spec, const std::string& text, QueryKind kind);

}  // namespace fsmcheck::cli
