// Each query's verdict at its line, and its trace as a file to open.
#pragma once

#include <filesystem>
#include <string>

#include "lsp/checker.hpp"

namespace fsmcheck::lsp {

inline constexpr const char* kShowTrace = "fsmcheck.showTrace";
inline constexpr const char* kShowReport = "fsmcheck.showReport";

/// Each has one of those commands, with the file's address and the query's name as its arguments.
Json lensesOf(const Checked& checked, const std::string& uri);

/// A private folder of traces and reports, which is removed with this.
class Showcase {
 public:
  Showcase() = default;
  Showcase(const Showcase&) = delete;
  Showcase& operator=(const Showcase&) = delete;
  ~Showcase();

  /// Writes what the command shows, and gives the parameters of `window/showDocument` for it.
  Json write(const std::string& command, const Checked& checked, const std::string& query);

 private:
  std::filesystem::path folder_;
};

}  // namespace fsmcheck::lsp
