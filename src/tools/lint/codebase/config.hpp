// fsmcheck.json: which rules count, and which files a search leaves out.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "base/ignore_patterns.hpp"
#include "fsmcheck/lint.hpp"

namespace fsmcheck {

struct LintConfig {
  std::map<std::string, RuleLevel> rules;
  IgnorePatterns ignored;

  RuleLevel levelOf(const std::string& rule) const { return rules.contains(rule) ? rules.at(rule) : RuleLevel::Error; }
  std::set<std::string> skippedRules() const;
};

/// The path with no links, `.` or `..`, whether or not it exists.
std::filesystem::path wholePath(const std::filesystem::path& path);

/// Reads each configuration once. Its members throw InputError.
class LintConfigs {
 public:
  explicit LintConfigs(const LintOptions& options);

  /// The nearest in or above a folder, which is a whole path, with the options' rules put over it.
  const LintConfig& of(const std::filesystem::path& folder);

 private:
  std::shared_ptr<const LintConfig> read(const std::filesystem::path& path) const;

  const std::map<std::string, RuleLevel> given_;
  std::shared_ptr<const LintConfig> named_;
  std::map<std::filesystem::path, std::shared_ptr<const LintConfig>> byFolder_;
};

}  // namespace fsmcheck
