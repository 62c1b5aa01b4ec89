// Reads a file of any length line by line.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/budget.hpp"
#include "base/source.hpp"
#include "fsmcheck/diagnostic.hpp"

namespace fsmcheck::logs {

/// A message about a line of a log. `at` points into `text`, or is null for the whole of it.
Diagnostic aboutLine(const std::string& path, uint64_t line, std::string_view text, const char* at, std::string message,
                     std::string hint = {});

/// Each member throws InputError if the file cannot be read, is not text, or is past a limit, and Undecided
/// once the budget stops.
class Lines {
 public:
  /// `-` is standard input.
  Lines(const std::string& path, const Budget& budget);

  /// Without its ending, and valid until the next call.
  std::optional<std::string_view> next();
  /// Makes `next` give the last line again.
  void putBack();
  /// Until this is called, a line may be a whole JSON document, and as long as any file.
  void expectRecords() { limit_ = kLongestLine; }
  /// All that is left, valid for as long as this is.
  std::string_view rest();

  const std::string& path() const { return path_; }
  /// Of the last line given.
  uint64_t number() const { return number_; }

 private:
  static constexpr size_t kLongestLine = 16 << 20;

  bool readMore();
  void readBlock();
  void checkLength(size_t length) const;

  std::string path_;
  const Budget& budget_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::string buffer_;
  size_t start_ = 0;  // Of the next line.
  size_t lastStart_ = 0;
  uint64_t number_ = 0;
  size_t limit_ = Sources::kMaxFileBytes;
  bool hasEnded_ = false;
  bool isAfterCr_ = false;  // A block may end within a CRLF.
};

}  // namespace fsmcheck::logs
