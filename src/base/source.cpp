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

namespace fsmcheck {

Location Place::location() const { return source ? source->locate(offset) : Location{}; }

std::string_view Place::text() const {
  return source ? std::string_view(source->text()).substr(offset, length) : std::string_view();
}

Source::Source(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)) {
  if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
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
  size_t end = index + 1 < starts.size() ? starts[index + 1] - 1 : text_.size();
  if (end > starts[index] && text_[end - 1] == '\r') --end;
  return place(starts[index], end - starts[index]);
}

const Source& Sources::read(const std::string& path, Place wantedAt) {
  const auto refuse = [&](std::string_view cause) { fail(wantedAt, fmt::format("cannot read {}: {}", path, cause)); };
  const auto checkSize = [&](uintmax_t bytes) {
    if (bytes > kMaxFileBytes) refuse(fmt::format("it is larger than the limit of {} MB", kMaxFileBytes >> 20));
  };
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) refuse(std::strerror(errno));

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
  return add(path, std::move(text));
}

size_t countCharacters(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace fsmcheck
