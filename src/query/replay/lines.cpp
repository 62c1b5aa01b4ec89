#include "query/replay/lines.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include <fmt/core.h>

#include "base/source.hpp"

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

Lines::Lines(const std::string& path) : path_(path), file_(open(path)) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (!file_) throw unreadable(path);
  readMore();
  if (buffer_.find('\0') != std::string::npos) {
    throw InputError(fmt::format("{} is not UTF-8 text", path), "save it as UTF-8");
  }
  if (buffer_.starts_with(kByteOrderMark)) start_ = kByteOrderMark.size();
  if (buffer_.find('\n') == std::string::npos && buffer_.find('\r') != std::string::npos) ending_ = '\r';
}

bool Lines::readMore() {
  constexpr size_t kBlock = 1 << 16;
  buffer_.erase(0, std::exchange(start_, 0));
  const size_t kept = buffer_.size();
  if (kept >= Sources::kMaxFileBytes) {
    throw InputError(
        fmt::format("{} has a line or a JSON document of more than {} MiB", path_, Sources::kMaxFileBytes >> 20));
  }
  const size_t wanted = std::max(kBlock, std::min(kept, Sources::kMaxFileBytes - kept));
  buffer_.resize(kept + wanted);
  buffer_.resize(kept + std::fread(buffer_.data() + kept, 1, wanted, file_.get()));
  if (std::ferror(file_.get()) != 0) throw unreadable(path_);
  return buffer_.size() > kept;
}

std::optional<std::string_view> Lines::next() {
  size_t end = buffer_.find(ending_, start_);
  while (end == std::string::npos && readMore()) end = buffer_.find(ending_);
  if (start_ == buffer_.size()) return std::nullopt;
  std::string_view line = std::string_view(buffer_).substr(start_, end - start_);
  lastStart_ = std::exchange(start_, end == std::string::npos ? buffer_.size() : end + 1);
  ++number_;
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

void Lines::putBack() {
  start_ = lastStart_;
  --number_;
}

std::string_view Lines::rest() {
  while (readMore()) {
  }
  return buffer_;
}

}  // namespace fsmcheck::logs
