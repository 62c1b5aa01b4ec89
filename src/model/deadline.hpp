// The forms in which `within` may stand.
#pragma once

#include <optional>
#include <vector>

#include "model/model.hpp"

namespace fsmcheck::model {

/// `always (premise implies eventually within time condition)`, or the like. It points into a formula.
struct Deadline {
  const Formula* premise = nullptr;  // Null if the time runs from the start.
  const Formula* condition = nullptr;
  bool isLasting = false;  // It is `always within`.
  bool isNext = false;     // It stands under `next`, so the premise's own position does not count.
  int64_t time = 0;
};

bool mentionsDeadline(const Formula& formula);

/// Nothing unless the claim is one deadline.
std::optional<Deadline> deadlineOf(const Formula& claim);

/// Claims that all hold just if this one does, of which each is one deadline or has none.
std::vector<Formula> splitDeadlines(const Formula& claim);

/// The claim, which is one deadline, with another time or with none.
Formula withTime(Formula claim, std::optional<int64_t> time);

/// Throws InputError for a `within` that stands anywhere else.
void checkDeadlines(const Query& query);

}  // namespace fsmcheck::model
