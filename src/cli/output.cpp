#include "cli/output.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diagnostics.hpp"
#include "cli/overwriting.hpp"
#include "cli/watchdog.hpp"

namespace fsmcheck::cli {
namespace {

bool progressIsShown = false;
bool postponesPrintErrors = false;
int printError = 0;

bool isTerminal(int stream) {
  const char* kind = std::getenv("TERM");
  return isatty(stream) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

report::Style styleOf(int stream) {
  report::Style style;
  const char* noColour = std::getenv("NO_COLOR");
  style.colour = isTerminal(stream) && (noColour == nullptr || *noColour == '\0');
  if (winsize size{}; ioctl(stream, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) style.width = size.ws_col;
  return style;
}

/// False, with `errno` set, if it could not.
bool writeAll(int stream, std::string_view text) {
  while (!text.empty()) {
    if (const ssize_t written = write(stream, text.data(), text.size()); written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{stream, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

/// Closes the file, which may have failed to open. Gives the error's number, or 0.
int writeAndClose(int file, std::string_view content) {
  if (file < 0) return errno;
  const int error = writeAll(file, content) ? 0 : errno;
  return close(file) != 0 && error == 0 ? errno : error;
}

/// Writes beside the file and renames, keeping its permissions and any link to it. Gives the error's number, or 0.
int writeByRenaming(const std::string& path, std::string_view content, const struct stat* existing) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  if (error) return error.value();
  if (existing && access(target.c_str(), W_OK) != 0) return errno;

  std::filesystem::path draft;
  int file = -1;
  // Containers reuse the numbers of processes, so a draft of this name may be another's.
  for (int number = getpid(); file < 0; ++number) {
    draft = target.parent_path() / fmt::format(".fsmcheck-{}.tmp", number);
    file = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (file < 0 && errno != EEXIST) return errno;
  }
  if (existing) fchmod(file, existing->st_mode & 0777);
  int failure = writeAndClose(file, content);
  if (failure == 0 && rename(draft.c_str(), target.c_str()) != 0) failure = errno;
  if (failure != 0) unlink(draft.c_str());
  return failure;
}

bool isOpenAs(int stream, const struct stat& file) {
  struct stat open {};
  return fstat(stream, &open) == 0 && open.st_dev == file.st_dev && open.st_ino == file.st_ino;
}

[[noreturn]] void cannotWrite(std::string_view where, int error) {
  throw OutputError(fmt::format("cannot write {}: {}", where, std::strerror(error)));
}

}  // namespace

static report::Style& styleOfOutput() {
  static report::Style style = styleOf(STDOUT_FILENO);
  return style;
}

const report::Style& outputStyle() { return styleOfOutput(); }

void unfoldTraces() { styleOfOutput().folds = false; }

void print(std::string_view text) {
  const auto held = holdWatchdog();
  eraseProgress();
  if (printError == 0 && !writeAll(STDOUT_FILENO, text)) printError = errno;
  if (!postponesPrintErrors) finishPrinting();
}

void postponePrintErrors() { postponesPrintErrors = true; }

void finishPrinting() {
  if (printError != 0) cannotWrite("to standard output", printError);
}

void replaceFile(const std::string& path, std::string_view content) {
  const auto held = holdWatchdog();
  if (path == "-") return print(content);
  struct stat status {};
  const bool exists = stat(path.c_str(), &status) == 0;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    // Such as /dev/stdout, which may lead to a log that is being added to.
    if (!exists || !isOpenAs(stream, status)) continue;
    if (!writeAll(stream, content)) cannotWrite(path, errno);
    return;
  }
  if (exists && S_ISREG(status.st_mode)) checkUnprotected(path);
  // A device or a pipe is written to, never replaced.
  const int error = exists && !S_ISREG(status.st_mode) ? writeAndClose(open(path.c_str(), O_WRONLY), content)
                                                       : writeByRenaming(path, content, exists ? &status : nullptr);
  if (error != 0) cannotWrite(path, error);
}

void show(const std::vector<Diagnostic>& diagnostics) {
  const auto held = holdWatchdog();
  eraseProgress();
  for (const Diagnostic& diagnostic : diagnostics) {
    writeAll(STDERR_FILENO, report::diagnosticText(diagnostic, styleOf(STDERR_FILENO)));
  }
}

void show(Diagnostic::Severity severity, std::string message, std::string hint) {
  show({diagnose(severity, {}, std::move(message), std::move(hint))});
}

void showProgress(const Progress& progress) {
  if (!isTerminal(STDERR_FILENO)) return;
  const auto held = holdWatchdog();
  std::string line = fmt::format("{}: {:.0f} s", report::printable(progress.question), progress.seconds);
  if (progress.states > 0) line += ", " + report::counted(progress.states, "state");
  if (progress.clearedSteps) line += ", nothing within " + report::counted(*progress.clearedSteps, "step");
  // Wrapping is off while it is written, since only one row can be erased.
  writeAll(STDERR_FILENO, fmt::format("\r\033[?7l{}\033[K\033[?7h", line));
  progressIsShown = true;
}

void showStats(const EngineStats& stats) {
  const auto held = holdWatchdog();
  eraseProgress();
  writeAll(STDERR_FILENO,
           fmt::format("stats: {}  {:<20} {:8.3f} s {:>11} states {:>5} MB  {}\n", report::printable(stats.question),
                       stats.engine, stats.seconds, stats.states, stats.memoryBytes >> 20, stats.outcome));
}

void eraseProgress() {
  if (std::exchange(progressIsShown, false)) writeAll(STDERR_FILENO, "\r\033[K");
}

}  // namespace fsmcheck::cli
