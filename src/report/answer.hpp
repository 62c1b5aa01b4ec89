// A result as a report shows it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fsmcheck/spec.hpp"
#include "fsmcheck/why_not.hpp"

namespace fsmcheck::report {

/// The value of each swept constant.
using Sweep = std::vector<std::pair<std::string, int64_t>>;

struct Answer {
  std::string file;  // The spec that was asked.
  Sweep sweep;
  Result result;
  std::optional<WhyNot> whyNot;
};

enum class Status : uint8_t { Passed, Failed, Undecided };

inline Status statusOf(const Result& result) {
  if (result.ok) return Status::Passed;
  return result.verdict == Verdict::Unknown ? Status::Undecided : Status::Failed;
}

/// `run`, `reach`, `check` or `equiv`.
inline const char* nameOf(QueryKind kind) {
  if (kind == QueryKind::Equiv) return "equiv";
  return kind == QueryKind::Run ? "run" : kind == QueryKind::Reach ? "reach" : "check";
}

}  // namespace fsmcheck::report
