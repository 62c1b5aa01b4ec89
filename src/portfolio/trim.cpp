#include "portfolio/trim.hpp"

#include <algorithm>
#include <list>

#include "base/tuning.hpp"
#include "certify/witness.hpp"
#include "system/firing.hpp"
#include "system/stepper.hpp"

namespace fsmcheck {
namespace {

class Trimmer {
 public:
  Trimmer(const System& system, const Goal& goal, Answer& answer)
      : system_(system), goal_(goal), answer_(answer), start_{answer.path.start} {
    const auto isVisible = [&](const Firing& firing) { return !system.actions[firing.action].internal; };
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
      if (!drop(at, stretch)) at += stride.value_or(stretch);
    }
  }

  /// Leaves `state` where the step leads, if it is still possible.
  bool repeat(const Step& step, State& state) const {
    if (!isEnabled(system_, state, step.firings.front())) return false;
    Step again{.after = state};
    for (const Firing& firing : step.firings) {
      if (again.fault || !isEnabled(system_, again.after, firing)) return false;
      fire(system_, firing, again);
    }
    if (!again.fault && evaluate(system_.unsettled, again.after).isTrue()) return false;
    state = std::move(again.after);
    return true;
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

  /// A quick test of the last state, which spares most of the replays.
  bool mayEndIn(const State& state) const {
    const Execution& witness = *answer_.witness;
    if (witness.faults()) return true;
    // Only of that state is it known that the target is out of reach.
    if (std::holds_alternative<StrandedGoal>(goal_.what)) return state == witness.state(length());
    const auto* reach = std::get_if<ReachGoal>(&goal_.what);
    return !reach || !reach->step.isFalse() || !goal_.latches.empty() || evaluate(reach->state, state).isTrue();
  }

  /// Drops the steps, with those after them that they enabled, if what is left is still a witness.
  bool drop(size_t first, size_t count) {
    const Execution& witness = *answer_.witness;
    work_ -= static_cast<int64_t>(length() - first - count + 1);
    std::vector<const Step*> kept;
    std::list<Step> improvised;
    for (size_t i = 0; i < first; ++i) kept.push_back(&witness.steps[i]);
    State state = witness.state(first);
    std::optional<size_t> loop = witness.loop;
    for (size_t i = first; i < length(); ++i) {
      if (i == witness.loop) loop = kept.size();
      if (i < first + count) continue;
      if (repeat(witness.steps[i], state)) {
        kept.push_back(&witness.steps[i]);
      } else if (std::optional<Step> other = improvises_ ? improvise(witness.steps[i], state) : std::nullopt) {
        if (other->fault) return false;
        state = kept.emplace_back(&improvised.emplace_back(std::move(*other)))->after;
      }
    }
    if (loop == kept.size() || !mayEndIn(state)) return false;

    Path path = start_;
    path.loop = loop;
    for (const Step* step : kept) path.firings.insert(path.firings.end(), step->firings.begin(), step->firings.end());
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

void trim(const System& system, const Goal& goal, Answer& answer) { Trimmer(system, goal, answer).run(); }

}  // namespace fsmcheck
