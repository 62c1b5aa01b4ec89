#include "portfolio/trim.hpp"

#include <algorithm>
#include <list>

#include "base/tuning.hpp"
#include "certify/witness.hpp"
#include "system/firing.hpp"
#include "system/stepper.hpp"
#include "system/timing.hpp"
#include "system/waits.hpp"

namespace fsmcheck {
namespace {

/// What becomes of the time that passed before a step that is dropped.
enum class Waits : uint8_t { Dropped, Kept };

/// Whether a witness must pause wherever a condition changes. Only the zone engine knows where that is.
bool needsPauses(const Goal& goal) {
  const auto* trace = std::get_if<TraceGoal>(&goal.what);
  const auto changes = [](const Promise& promise) { return changesInWait(promise.step); };
  return followsWaits(goal) || (trace && std::ranges::any_of(trace->promises, changes));
}

class Trimmer {
 public:
  Trimmer(const System& system, const Goal& goal, Answer& answer)
      : system_(system), goal_(goal), answer_(answer), start_{answer.path.start} {
    const auto isVisible = [&](const Firing& each) { return each.isPause() || !system.actions[each.action].internal; };
    start_.firings.assign(answer.path.firings.begin(), std::ranges::find_if(answer.path.firings, isVisible));
  }

  void run() {
    // Long stretches go first, since a long witness is mostly wandering.
    work_ = tuning::kTrimmingSteps;
    for (size_t stretch = length() > tuning::kShortWitnessSteps ? length() / 4 : 1; stretch > 0; stretch /= 2)
      dropStretches(stretch);
    if (length() > tuning::kShortWitnessSteps) return;
    // A detour may have no part that can go alone, as when a lock is taken and given back.
    work_ = tuning::kDetourSteps;
    improvises_ = true;
    for (size_t stretch = length(); stretch > 0 && work_ > 0; --stretch) dropStretches(stretch, 1);
  }

 private:
  size_t length() const { return answer_.witness->steps.size(); }

  void dropStretches(size_t stretch, std::optional<size_t> stride = {}) {
    for (size_t at = 0; at + stretch <= length() && work_ > 0;) {
      const bool takesTime = std::ranges::any_of(std::span(answer_.witness->steps).subspan(at, stretch),
                                                 [](const Step& step) { return step.wait() > 0; });
      if (!drop(at, stretch, Waits::Dropped) && !(takesTime && drop(at, stretch, Waits::Kept)))
        at += stride.value_or(stretch);
    }
  }

  /// Where the step leads from the end of its wait, if it is still possible.
  std::optional<State> repeat(const Step& step, const State& state) const {
    if (step.isPause()) return state;
    if (!isEnabled(system_, state, step.firings.front())) return std::nullopt;
    Step again{.after = state};
    for (const Firing& firing : step.firings) {
      if (again.fault || !isEnabled(system_, again.after, firing)) return std::nullopt;
      fire(system_, firing, again);
    }
    if (!again.fault && (evaluate(system_.unsettled, again.after).isTrue() || !keepsInvariants(system_, again.after)))
      return std::nullopt;
    return std::move(again.after);
  }

  /// The same event with the same arguments, by whatever moves it now has.
  std::optional<Step> improvise(const Step& step, const State& state) const {
    const Firing& firing = step.firings.front();
    std::vector<Number> arguments;
    for (const Term argument : system_.actions[firing.action].arguments) arguments.push_back(firing.valueOf(argument));
    // With choices or settling there may be very many steps to list.
    if (step.firings.size() > 1 || firing.inputs.size() > arguments.size()) return std::nullopt;
    std::vector<Step> steps = stepsFrom(system_, state, firing.action, arguments, Wide::Sample);
    const auto same = std::ranges::find(steps, step.transitions, &Step::transitions);
    if (steps.empty()) return std::nullopt;
    return std::move(same != steps.end() ? *same : steps.front());
  }

  /// Whether the same can happen from `state` as from the witness's last state.
  bool endsAlike(State state) const {
    const State& last = answer_.witness->state(length());
    if (!system_.timing) return state == last;
    for (const Clock& clock : system_.timing->clocks) {
      if (clock.variable == system_.timing->now() || !evaluate(clock.matters, last).isTrue())
        state[clock.variable] = last[clock.variable];
    }
    return state == last;
  }

  /// Tests the last state for what a replay cannot tell, and for what spares most of the replays.
  bool mayEndIn(const State& state) const {
    const Execution& witness = *answer_.witness;
    if (witness.faults()) return true;
    // Only of that state is it known that the target is out of reach, or that the clocks let the loop go on.
    if (std::holds_alternative<StrandedGoal>(goal_.what) || (system_.timing && witness.loop)) return endsAlike(state);
    const auto* reach = std::get_if<ReachGoal>(&goal_.what);
    return !reach || !reach->step.isFalse() || !goal_.latches.empty() || changesInWait(reach->state) ||
           evaluate(reach->state, state).isTrue();
  }

  /// Drops the steps, with those after them that they enabled, if what is left is still a witness.
  bool drop(size_t first, size_t count, Waits waits) {
    const Execution& witness = *answer_.witness;
    // A replay does not tell whether the clocks let another loop go on for ever.
    const size_t fixedFrom = system_.timing ? witness.loop.value_or(length()) : length();
    if (first + count > fixedFrom) return false;
    work_ -= static_cast<int64_t>(length() - first - count + 1);
    std::vector<std::pair<const Step*, Number>> kept;  // Each with its wait.
    std::list<Step> improvised;
    for (size_t i = 0; i < first; ++i) kept.emplace_back(&witness.steps[i], witness.steps[i].wait());
    State state = witness.state(first);
    std::optional<size_t> loop = witness.loop;
    Number wait;
    for (size_t i = first; i < length(); ++i) {
      if (i == witness.loop) loop = kept.size();
      const Step* step = &witness.steps[i];
      wait = waits == Waits::Kept ? wait + step->wait() : step->wait();
      if (i >= fixedFrom && wait != step->wait()) return false;
      if (i < first + count || !allowsWait(system_, state, wait)) {
        if (i >= fixedFrom) return false;
        continue;
      }
      const State ready = advanced(system_, state, wait);
      std::optional<State> after = repeat(*step, ready);
      if (!after && i >= fixedFrom) return false;
      if (std::optional<Step> other = !after && improvises_ ? improvise(*step, ready) : std::nullopt) {
        if (other->fault) return false;
        step = &improvised.emplace_back(std::move(*other));
        after = step->after;
      }
      if (!after) continue;
      state = std::move(*after);
      kept.emplace_back(step, std::exchange(wait, 0));
    }
    if (loop == kept.size() || !mayEndIn(state)) return false;

    Path path = start_;
    path.loop = loop;
    path.lastWait = waits == Waits::Kept ? wait + witness.lastWait : witness.lastWait;
    for (const auto& [step, before] : kept) {
      path.firings.insert(path.firings.end(), step->firings.begin(), step->firings.end())->wait = before;
    }
    work_ -= std::ssize(path.firings);
    std::optional<Execution> shorter = certify(system_, goal_, path);
    if (!shorter || shorter->faults() != witness.faults()) return false;
    answer_.witness = std::move(shorter);
    answer_.path = std::move(path);
    return true;
  }

  const System& system_;
  const Goal& goal_;
  Answer& answer_;
  Path start_;        // With the firings that settle it.
  int64_t work_ = 0;  // How many more steps may be carried out.
  bool improvises_ = false;
};

}  // namespace

void trim(const System& system, const Goal& goal, Answer& answer) {
  if (!needsPauses(goal)) Trimmer(system, goal, answer).run();
}

}  // namespace fsmcheck
