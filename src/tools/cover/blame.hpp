// Says what keeps a dead transition from being taken.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/cover/survey.hpp"

namespace fsmcheck {

/// A transition's parts as they are written. Its event is empty if it is silent, and its target is its source if it
/// stays.
std::string_view sourceName(const model::Model& model, const model::Transition& transition);
std::optional<std::string_view> eventName(const model::Model& model, const model::Transition& transition);
std::string_view targetName(const model::Model& model, const model::Transition& transition);
/// `idle + PAY [amount > 0] -> paid`
std::string transitionText(const model::Model& model, const model::Transition& transition);

struct Blame {
  enum class Cause : uint8_t {
    Guard,  // It never holds.
    Turn,   // Whenever it does, another transition is taken; or nothing more is known.
    Time,   // It is a timeout that never strikes.
    Other,
  };
  Place place;  // Of the guard, if that is what blocks it.
  std::string text;
  Cause cause = Cause::Other;
};

/// One for each of the transitions, which the survey has proved dead. It asks a few more goals, briefly.
std::vector<Blame> blame(Survey& survey, const std::vector<uint32_t>& dead);

}  // namespace fsmcheck
