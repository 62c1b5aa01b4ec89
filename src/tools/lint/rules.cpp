#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "fsmcheck/lint.hpp"

namespace fsmcheck {

RuleLevel ruleLevel(const std::string& rule, const std::string& level) {
  std::vector<std::string> names;
  for (const LintRule& each : kLintRules) names.emplace_back(each.name);
  if (std::find(names.begin(), names.end(), rule) == names.end())
    throw InputError(fmt::format("there is no rule '{}'", rule), suggest(rule, names));
  if (level == "off") return RuleLevel::Off;
  if (level == "warn") return RuleLevel::Warn;
  if (level == "error") return RuleLevel::Error;
  throw InputError(fmt::format("the level of '{}' must be off, warn or error, not '{}'", rule, level));
}

}  // namespace fsmcheck
