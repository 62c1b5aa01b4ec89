// The text of users' files, and places in it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "fsmcheck/diagnostic.hpp"

namespace fsmcheck {

class Source;

/// A range of bytes in a source, which must outlive it. The default is nowhere.
struct Place {
  const Source* source = nullptr;
  uint32_t offset = 0;
  uint32_t length = 0;

  Location location() const;
  std::string_view text() const;
  /// From the start of this place to the end of `last`.
  Place through(Place last) const { return {source, offset, last.offset + last.length - offset}; }
};

class Source {
 public:
  /// Drops a leading byte order mark and ends each line with LF. Throws InputError for a NUL byte.
  Source(std::string path, std::string text);

  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }
  Place place(size_t offset, size_t length = 0) const {
    Budget::tick();  // Every reader asks for places as it goes.
    return {this, static_cast<uint32_t>(offset), static_cast<uint32_t>(length)};
  }
  Location locate(uint32_t offset) const;
  /// Line `number`, counted from 1, without its ending. Past the last line, the last.
  Place line(uint32_t number) const;

 private:
  const std::vector<uint32_t>& lineStarts() const;

  std::string path_;
  std::string text_;
  mutable std::once_flag indexed_;
  mutable std::vector<uint32_t> lineStarts_;
};

/// Keeps sources alive for as long as places point into them.
class Sources {
 public:
  static constexpr size_t kMaxFileBytes = size_t{256} << 20;

  /// `unsaved` is as in LoadOptions.
  explicit Sources(std::map<std::string, std::string> unsaved = {}) : unsaved_(std::move(unsaved)) {}

  const Source& add(std::string path, std::string text) { return all_.emplace_back(std::move(path), std::move(text)); }
  /// Throws as `readFile` does.
  const Source& read(const std::string& path, Place wantedAt = {});
  /// Those that `read` has read.
  const std::vector<std::string>& files() const { return files_; }
  const std::deque<Source>& all() const { return all_; }

 private:
  std::map<std::string, std::string> unsaved_;
  std::deque<Source> all_;
  std::vector<std::string> files_;
};

/// The file's bytes. Throws InputError, pointing at `wantedAt`, if it cannot be read or is too large.
std::string readFile(const std::string& path, Place wantedAt = {});

/// The number of characters in UTF-8 text.
size_t countCharacters(std::string_view text);

}  // namespace fsmcheck
