// How far a spec may expand. docs/limits.md lists these.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "syntax/table.hpp"

namespace fsmcheck::model {

constexpr uint64_t kMaxMachines = 10'000;
constexpr uint64_t kMaxSlots = 100'000;
constexpr uint64_t kMaxEvents = 1'000'000;
using syntax::kMaxTransitions;
/// The operators, statements and declarations that families, loops, quantifiers and `def` make.
constexpr uint64_t kMaxExpansion = 2'000'000;
/// The scalars that list every value of a type, for a set of them or a quantifier.
constexpr uint64_t kMaxListed = 1'000'000;
/// The values of a message that fairness and `sent` tell apart.
constexpr uint64_t kMaxMessageValues = 1024;
constexpr int kMaxTypeDepth = 256;
/// Of an expression with every `def` in it expanded.
constexpr int kMaxExpandedNesting = 600;

/// An error after which nothing more is tried, since it would only come again.
class LimitError : public InputError {
 public:
  LimitError(Place place, std::string message, std::string hint = {})
      : InputError(std::vector{diagnose(Diagnostic::Severity::Error, place, std::move(message), std::move(hint))}) {}
};

inline void requireRoom(uint64_t used, uint64_t more, uint64_t most, std::string_view what, Place place) {
  if (used + more > most) throw LimitError(place, fmt::format("a spec can have at most {} {}", most, what));
}

inline void requireSlots(uint64_t used, uint64_t more, Place place) {
  requireRoom(used, more, kMaxSlots, "variables, array elements and machines", place);
}

}  // namespace fsmcheck::model
