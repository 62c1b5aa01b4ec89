#include "tools/lint/codebase/config.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "tools/lint/codebase/json_file.hpp"

namespace fsmcheck {
namespace {

constexpr const char* kConfigName = "fsmcheck.json";

void readRules(const Source& source, const nlohmann::json& rules, LintConfig& config) {
  if (!rules.is_object())
    fail(placeOfString(source, "rules"), "'rules' must be an object", R"(as in {"deadlock": "warn"})");
  for (const auto& [rule, level] : rules.items()) {
    try {
      config.rules.try_emplace(rule, ruleLevel(rule, level.is_string()      ? level.get<std::string>()
                                                     : level.is_primitive() ? level.dump()
                                                                            : level.type_name()));
    } catch (const InputError& error) {
      fail(placeOfString(source, rule), error.diagnostics().front().message, error.diagnostics().front().hint);
    }
  }
}

void readIgnored(const Source& source, const nlohmann::json& patterns, LintConfig& config) {
  if (!patterns.is_array() ||
      !std::all_of(patterns.begin(), patterns.end(), [](const auto& each) { return each.is_string(); }))
    fail(placeOfString(source, "ignore"), "'ignore' must be a list of patterns", R"(as in ["*.test.ts", "examples/"])");
  for (const nlohmann::json& pattern : patterns) config.ignored.add(pattern.get<std::string>());
}

}  // namespace

std::set<std::string> LintConfig::skippedRules() const {
  std::set<std::string> skipped;
  for (const auto& [rule, level] : rules) {
    if (level == RuleLevel::Off) skipped.insert(rule);
  }
  return skipped;
}

std::filesystem::path wholePath(const std::filesystem::path& path) {
  std::error_code unreadable;  // Reading it will say why.
  const std::filesystem::path absolute = std::filesystem::absolute(path, unreadable);
  const std::filesystem::path whole = std::filesystem::weakly_canonical(absolute, unreadable);
  return unreadable ? absolute.lexically_normal() : whole;
}

LintConfigs::LintConfigs(const LintOptions& options) : given_(options.rules) {
  if (!options.config.empty()) named_ = read(options.config);
}

const LintConfig& LintConfigs::of(const std::filesystem::path& folder) {
  if (named_) return *named_;
  std::shared_ptr<const LintConfig>& config = byFolder_[folder];
  if (config) return *config;
  std::error_code unreadable;
  if (std::filesystem::exists(folder / kConfigName, unreadable)) {
    config = read(std::filesystem::proximate(folder / kConfigName));
  } else if (!folder.has_relative_path() || std::filesystem::exists(folder / ".git", unreadable)) {
    config = std::make_shared<const LintConfig>(LintConfig{given_, IgnorePatterns(folder)});
  } else {
    of(folder.parent_path());
    config = byFolder_[folder.parent_path()];
  }
  return *config;
}

std::shared_ptr<const LintConfig> LintConfigs::read(const std::filesystem::path& path) const {
  Sources sources;
  const Source& source = sources.read(path);
  const nlohmann::json json = parseJson(source);
  if (!json.is_object()) fail(source.place(0), "a configuration must be an object");
  LintConfig config{given_, IgnorePatterns(wholePath(path).parent_path())};
  for (const auto& [key, value] : json.items()) {
    if (key == "rules") {
      readRules(source, value, config);
    } else if (key == "ignore") {
      readIgnored(source, value, config);
    } else {
      fail(placeOfString(source, key), fmt::format("a configuration has no key '{}'", key),
           "its keys are 'rules' and 'ignore'");
    }
  }
  return std::make_shared<const LintConfig>(std::move(config));
}

}  // namespace fsmcheck
