// Refuses calls that would write over a spec by a slip of the hand. Each function throws InputError.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "fsmcheck/spec.hpp"

namespace fsmcheck::cli {

/// A report's option, taken for a flag as in `check --junit *.fsm`, gets a spec as its file. Two reports may
/// not have one file either. Says whether the call writes any report to a file.
bool checkReportPaths(const Command& command, const Arguments& arguments);

/// `path` is where `spec` is to be written as .fsm.
void checkConvertedPath(const Spec& spec, const std::string& path);

/// No file that has been read for a spec may be written afterwards.
void protectFiles(const std::vector<std::string>& files);
inline void protectFilesOf(const Spec& spec) { protectFiles(spec.files()); }
void checkUnprotected(const std::string& path);

}  // namespace fsmcheck::cli
