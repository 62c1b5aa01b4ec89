// The instants at which a timed transition becomes possible or stops being so, which is where timing bugs show.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/cover/survey.hpp"

namespace fsmcheck {

struct Timer {
  const model::Timeout* timeout = nullptr;
  Term clock;
};

/// Nothing unless the event is a timeout and the system has a clock for it.
std::optional<Timer> timerOf(const LoadedSpec& spec, uint32_t event);

struct Boundary {
  uint32_t transition = 0;
  Term clock;
  Term bound;
  std::string text;
  bool isExact = true;  // Otherwise the clock is within one unit of the bound, since it cannot be on it.
  Survey::Standing standing = Survey::Standing::Open;
  std::string method;  // Why it is open.

  /// That a step takes the transition there.
  Term step() const;
  bool isMetBy(const Execution& execution) const;
};

/// None unless the spec tracks time.
std::vector<Boundary> boundariesOf(const LoadedSpec& spec, const Targets& targets);

/// Decides those of the transitions that the survey has reached, and gives paths that meet all that can be met.
std::vector<Path> settleBoundaries(Survey& survey, std::vector<Boundary>& boundaries);

}  // namespace fsmcheck
