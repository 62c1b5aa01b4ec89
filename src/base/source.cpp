#include "base/source.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "base/plain_text.hpp"

namespace fsmcheck {
namespace {

/// For a file that is missing: the hint that names a neighbour of nearly that name, or nothing.
std::string suggestFile(const std::filesystem::path& path) {
  std::vector<std::string> names;
  std::error_code unreadable;
  std::filesystem::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", unreadable);
  for (; !unreadable && entry != end(entry); entry.increment(unreadable)) names.push_back(entry->path().filename());
  std::sort(names.begin(), names.end());
  const auto hasStem = [&](const std::string& name) { return std::filesystem::path(name).stem() == path.filename(); };
  const auto extended = std::find_if(names.begin(), names.end(), hasStem);
  return extended == names.end() ? suggest(path.filename().string(), names)
                                 : fmt::format("did you mean '{}'?", *extended);
}

}  // namespace

Location Place::location() const { return source ? source->locate(offset) : Location{}; }

std::string_view Place::text() const {
  return source ? std::string_view(source->text()).substr(offset, length) : std::string_view();
}

Source::Source(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)) {
  requirePlainText(path_, text_);
  text_.erase(0, text_.size() - withoutByteOrderMark(text_).size());
  endLinesWithLf(text_);
}

const std::vector<uint32_t>& Source::lineStarts() const {
  std::call_once(indexed_, [this] {
    lineStarts_.push_back(0);
    for (size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
      lineStarts_.push_back(at + 1);
    }
  });
  return lineStarts_;
}

Location Source::locate(uint32_t offset) const {
  const auto& starts = lineStarts();
  const auto next = std::upper_bound(starts.begin(), starts.end(), offset);
  const size_t before = countCharacters(std::string_view(text_).substr(next[-1], offset - next[-1]));
  return {path_, static_cast<uint32_t>(next - starts.begin()), static_cast<uint32_t>(before + 1)};
}

Place Source::line(uint32_t number) const {
  const auto& starts = lineStarts();
  const size_t index = std::clamp<size_t>(number, 1, starts.size()) - 1;
  const size_t end = index + 1 < starts.size() ? starts[index + 1] - 1 : text_.size();
  return place(starts[index], end - starts[index]);
}

const Source& Sources::read(const std::string& path, Place wantedAt) {
  const auto unsaved = unsaved_.find(std::filesystem::path(path).lexically_normal());
  std::string text = unsaved == unsaved_.end() ? readFile(path, wantedAt) : unsaved->second;
  files_.push_back(path);
  return add(path, std::move(text));
}

std::string readFile(const std::string& path, Place wantedAt) {
  constexpr size_t kMaxFileBytes = Sources::kMaxFileBytes;
  const auto refuse = [&](std::string_view cause, std::string hint = {}) {
    fail(wantedAt, fmt::format("cannot read {}: {}", path, cause), std::move(hint));
  };
  const auto checkSize = [&](uintmax_t bytes) {
    if (bytes > kMaxFileBytes) refuse(fmt::format("it is larger than the limit of {} MiB", kMaxFileBytes >> 20));
  };
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (const int error = errno; !file) refuse(std::strerror(error), error == ENOENT ? suggestFile(path) : "");

  std::string text;
  std::error_code hasNoSize;  // A pipe, say.
  if (const uintmax_t size = std::filesystem::file_size(path, hasNoSize); !hasNoSize) {
    checkSize(size);
    text.reserve(size);
  }
  std::array<char, 16384> buffer;
  while (const size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    checkSize(text.size() + count);
    text.append(buffer.data(), count);
  }
  if (std::ferror(file.get())) refuse(std::strerror(errno));
  return text;
}

size_t countCharacters(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace fsmcheck
