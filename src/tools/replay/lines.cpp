#include "tools/replay/lines.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "base/plain_text.hpp"

namespace fsmcheck::logs {
namespace {

std::unique_ptr<std::FILE, int (*)(std::FILE*)> open(const std::string& path) {
  if (path == "-") return {stdin, [](std::FILE*) { return 0; }};
  return {std::fopen(path.c_str(), "rb"), [](std::FILE* file) { return std::fclose(file); }};
}

InputError unreadable(const std::string& path) {
  return InputError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
}

}  // namespace

Diagnostic aboutLine(const std::string& path, uint64_t line, std::string_view text, const char* at, std::string message,
                     std::string hint) {
  constexpr size_t kLongestShown = 400;
  Diagnostic diagnostic{.location = {path, static_cast<uint32_t>(std::min<uint64_t>(line, UINT32_MAX)), 1},
                        .message = std::move(message),
                        .hint = std::move(hint)};
  if (at) diagnostic.location.column += countCharacters(text.substr(0, at - text.data()));
  if (text.size() > kLongestShown) return diagnostic;
  diagnostic.sourceLine = text;
  diagnostic.width = at ? 1 : countCharacters(text);
  return diagnostic;
}

Lines::Lines(const std::string& path, const Budget& budget) : path_(path), budget_(budget), file_(open(path)) {
  if (!file_) throw unreadable(path);
  readMore();
  requirePlainText(path, buffer_);
}

/// Stops at the first block with a line's end, so that the lines of a live log are judged as they come.
bool Lines::readMore() {
  buffer_.erase(0, std::exchange(start_, 0));
  const size_t kept = buffer_.size();
  for (size_t seen = kept; !hasEnded_ && buffer_.find('\n', seen) == std::string::npos;) {
    checkLength(seen = buffer_.size());
    readBlock();
  }
  return buffer_.size() > kept;
}

void Lines::readBlock() {
  constexpr size_t kBlock = 1 << 16;
  constexpr int kMilliseconds = 20;
  pollfd wanted{fileno(file_.get()), POLLIN, 0};
  do {
    budget_.check();
  } while (poll(&wanted, 1, kMilliseconds) <= 0);
  const size_t kept = buffer_.size();
  buffer_.resize(kept + kBlock);
  const ssize_t count = TEMP_FAILURE_RETRY(read(wanted.fd, buffer_.data() + kept, kBlock));
  if (count < 0) throw unreadable(path_);
  buffer_.resize(kept + count);
  hasEnded_ = count == 0;
  if (hasEnded_) return;
  if (std::exchange(isAfterCr_, buffer_.back() == '\r') && buffer_[kept] == '\n') buffer_.erase(kept, 1);
  endLinesWithLf(buffer_, kept);
}

void Lines::checkLength(size_t length) const {
  if (length <= limit_) return;
  const char* what = limit_ == kLongestLine ? "line" : "line or JSON document";
  throw InputError({aboutLine(path_, number_ + 1, {}, nullptr,
                              fmt::format("this {} is longer than the limit of {} MiB", what, limit_ >> 20))});
}

std::optional<std::string_view> Lines::next() {
  size_t end = buffer_.find('\n', start_);
  while (end == std::string::npos && readMore()) end = buffer_.find('\n');
  if (start_ == buffer_.size()) return std::nullopt;
  const std::string_view line = std::string_view(buffer_).substr(start_, end - start_);
  checkLength(line.size());
  lastStart_ = std::exchange(start_, end == std::string::npos ? buffer_.size() : end + 1);
  ++number_;
  return withoutByteOrderMark(line);  // On any line, since logs get joined.
}

void Lines::putBack() {
  start_ = lastStart_;
  --number_;
}

std::string_view Lines::rest() {
  while (readMore()) {
  }
  return withoutByteOrderMark(buffer_);
}

}  // namespace fsmcheck::logs
