// Verdicts in words. Only an answer that holds at every length is ever called proved.
#pragma once

#include <span>
#include <string>

#include "report/answer.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {

/// ` [K=2, N=3]`, or nothing.
std::string sweepSuffix(const Sweep& sweep);

/// What was found and how sure that is, as in "UNSAT, holds to 10 steps: no counterexample that short".
std::string verdictText(const Result& result);

/// A line that has whether it passed, `title` padded to `titleWidth` and the verdict; then one for each note.
std::string verdictLine(const Result& result, const std::string& title, size_t titleWidth, const Style& style);

/// One line that counts the answers by how they came out.
std::string summaryLine(std::span<const Answer> answers, const Style& style);

/// A line for each thing that a pass takes on trust.
std::string trustText(std::span<const Diagnostic> assumptions, const Style& style);

}  // namespace fsmcheck::report
