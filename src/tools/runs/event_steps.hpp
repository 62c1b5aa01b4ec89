// What a given event does to a spec, by the exact stepper: the ground that sim, replay, equiv and paths share.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "check/loaded_spec.hpp"
#include "system/stepper.hpp"

namespace fsmcheck {

/// What `list` gives for every value of each choice, or else for a few of them.
template <class List>
std::invoke_result_t<List, Wide> allOrSome(bool& isComplete, const List& list) {
  try {
    return list(Wide::Refuse);
  } catch (const Undecided&) {
    isComplete = false;
    return list(Wide::Sample);
  }
}

/// Where a choice has too many values to list, a few are taken and `isComplete` is cleared.
class EventSteps {
 public:
  /// `silent` is for a caller that takes more actions for silent than those with no event: it lists them all.
  explicit EventSteps(const LoadedSpec& spec, std::span<const uint32_t> silent = {});

  /// kNone where no machine takes the event.
  uint32_t actionOf(uint32_t event) const { return actionOf_[event]; }
  const std::vector<uint32_t>& silentActions() const { return silentActions_; }

  std::vector<State> starts(bool& isComplete) const;
  /// None for the action kNone.
  std::vector<Step> from(const State& state, uint32_t action, std::span<const Number> arguments,
                         bool& isComplete) const;
  /// The steps of all the silent actions.
  std::vector<Step> silentFrom(const State& state, bool& isComplete) const;

  /// Whether the event passes where no step takes it. kNone is an event that the spec does not know.
  bool mayBeIgnored(uint32_t event) const;
  /// Nothing changes, except that guards which could not be translated are decided afresh.
  std::vector<State> afterIgnoring(const State& state) const;
  /// The events that one of the states allows, each with the names of its arguments.
  std::vector<std::string> possibleEvents(std::span<const State> states) const;

 private:
  bool isPossible(uint32_t event, std::span<const State> states) const;

  const model::Model& model_;
  const System& system_;
  std::vector<uint32_t> actionOf_;
  std::vector<uint32_t> silentActions_;
  std::optional<System> onlySilent_;  // Where a silent action has arguments, the system with no other that can fire.
  std::map<uint32_t, Term> consulted_;
};

}  // namespace fsmcheck
