// Everything that a command writes. Results go to standard output; messages and progress go to standard error.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "fsmcheck/diagnostic.hpp"
#include "fsmcheck/options.hpp"
#include "report/text.hpp"

namespace fsmcheck::cli {

/// Output that could not be written. `what()` says where and why, in one line.
class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The colour and width that suit standard output.
const report::Style& outputStyle();
/// Call it before any thread reads that style.
void unfoldTraces();

/// Writes to standard output at once, so give it large pieces. Throws OutputError.
void print(std::string_view text);

/// From now on, a failure of `print` waits for `finishPrinting`. So `| head` does not stop a command before it has
/// replaced the reports of an earlier run.
void postponePrintErrors();
void finishPrinting();

/// Gives the file this content, or throws OutputError and leaves it as it was. `-` is standard output.
void replaceFile(const std::string& path, std::string_view content);

/// Each writes to standard error.
void show(const std::vector<Diagnostic>& diagnostics);
void show(Diagnostic::Severity severity, std::string message, std::string hint = {});

/// A line on standard error.
void showStats(const EngineStats& stats);

/// A line on standard error that the next output erases. It does nothing unless that is a terminal.
void showProgress(const Progress& progress);
void eraseProgress();

}  // namespace fsmcheck::cli
