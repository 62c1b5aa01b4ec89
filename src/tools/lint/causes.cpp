// A dead transition leaves states unreachable, whose own transitions are dead, and so on. The first is the finding.
#include "tools/lint/causes.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/chart.hpp"
#include "syntax/xstate_code.hpp"
#include "tools/cover/blame.hpp"
#include "tools/lint/dialect.hpp"
#include "tools/lint/shape.hpp"

namespace fsmcheck {
namespace {

class Causes {
 public:
  Causes(Linter& linter, uint32_t machine)
      : linter_(linter),
        model_(linter.model),
        index_(machine),
        machine_(model_.machines[machine]),
        chart_(*machine_.chart),
        leaving_(machine_.states.size()),
        isTargeted_(machine_.states.size()),
        isExplained_(machine_.states.size()) {
    for (uint32_t row = chart_.firstTransition; row < chart_.firstTransition + chart_.routes.size(); ++row) {
      if (model_.transitions[row].added) continue;
      const std::vector<uint32_t> awaited = unreachedOrigins(row);
      for (const uint32_t state : awaited) leaving_[state].push_back(row);
      const uint32_t source = std::min(model_.transitions[row].source, chart_.root());
      for (const uint32_t target : chart_.route(row).targets) {
        for (const uint32_t state : lineage(machine_, target))
          isTargeted_[state] = isTargeted_[state] || !chart_.contains(state, source);
      }
    }
  }

  void reportTransitions(std::span<const uint32_t> dead) {
    std::vector<uint32_t> first;
    std::copy_if(dead.begin(), dead.end(), std::back_inserter(first),
                 [&](uint32_t row) { return unreachedOrigins(row).empty(); });
    const std::vector<Blame> blames = blame(linter_.survey, first);
    for (size_t i = 0; i < first.size(); ++i) {
      const model::Transition& row = model_.transitions[first[i]];
      const std::vector<uint32_t> lost = explain(chart_.route(first[i]).targets);
      if (isRemarkedOn(row)) continue;
      const std::string rest = lost.empty() ? "" : fmt::format(", so {} unreachable", namesAre(lost));
      const std::string words = transitionInWords(model_, first[i]);
      linter_.report(blames[i].cause == Blame::Cause::Time ? "dead-timeout" : "dead-transition",
                     {row.place,
                      fmt::format("{} is never taken: {}{}", words, causeOf(blames[i], row), rest),
                      {},
                      fmt::format("{} to '{}'", words, targetName(model_, row))},
                     linter_.survey.method(first[i]), {}, !mayBeOverridden(blames[i], row));
    }
  }

  /// Those that nothing leads to go first. What is left then lies on cycles of unreachable states.
  void reportStates(std::span<const uint32_t> unreachable) {
    std::vector<uint32_t> states(unreachable.begin(), unreachable.end());
    const auto rank = [&](uint32_t state) { return std::pair(bool{isTargeted_[state]}, chart_.nodes[state].order); };
    std::sort(states.begin(), states.end(), [&](uint32_t a, uint32_t b) { return rank(a) < rank(b); });
    for (const uint32_t state : states) {
      if (isExplained_[state] || isUnreached(chart_.nodes[state].parent)) continue;
      std::vector<uint32_t> lost = explain({state});
      std::erase(lost, state);
      const model::State& own = machine_.states[state];
      const char* cause =
          isTargeted_[state] ? "no transition that is ever taken leads to it" : "no transition leads to it";
      const std::string rest = lost.empty() ? "" : fmt::format(", so {} unreachable too", namesAre(lost));
      linter_.report(
          "unreachable-state",
          {own.place, fmt::format("the state '{}' is unreachable: {}{}", own.name, cause, rest), {}, own.name},
          linter_.survey.method(linter_.survey.targets().ofState(index_, state)));
    }
  }

 private:
  /// Whoever imports a machine of XState 4 may give it another context, by `withContext` or an invocation's `data`.
  /// So may the parent of an SCXML chart, by `<param>`.
  bool mayBeOverridden(const Blame& blamed, const model::Transition& row) const {
    const auto& code = linter_.spec.origin.xstate;
    const bool hasParent = dialectOf(machine_) == Dialect::Scxml && row.place.source &&
                           row.place.source->text().find("#_parent") != std::string_view::npos;
    const auto isGuarded = [&](const model::Transition& each) {
      return each.source == row.source && each.event == row.event &&
             !model_.behaviours[each.behaviour].guardText.empty();
    };
    return ((code && code->isVersion4) || hasParent) && std::ranges::any_of(model_.transitions, isGuarded) &&
           (blamed.cause == Blame::Cause::Guard || blamed.cause == Blame::Cause::Turn);
  }

  /// Whether another transition of its state, or of one within, may take its event.
  bool hasRival(const model::Transition& row) const {
    return std::ranges::any_of(model_.transitions, [&](const model::Transition& each) {
      return &each != &row && each.machine == row.machine && !each.added &&
             (each.event == row.event || each.event == model::Transition::kElse ||
              row.event == model::Transition::kElse) &&
             chart_.contains(std::min(row.source, chart_.root()), std::min(each.source, chart_.root()));
    });
  }

  /// Whether its reader has said that the transition's event never comes.
  bool isRemarkedOn(const model::Transition& row) const {
    return std::ranges::any_of(linter_.spec.tree.remarks, [&](const syntax::Remark& remark) {
      return remark.rule.starts_with("dead-") &&
             std::ranges::any_of(model_.transitions, [&](const model::Transition& each) {
               return each.event == row.event && writtenAt(each.place) == writtenAt(remark.place);
             });
    });
  }

  bool isUnreached(uint32_t state) const {
    return state < chart_.root() &&
           linter_.survey.standing(linter_.survey.targets().ofState(index_, state)) == Survey::Standing::Dead;
  }

  /// The unreachable states that a transition waits for: its source, or the final states that would make it done.
  std::vector<uint32_t> unreachedOrigins(uint32_t transition) const {
    const model::Transition& row = model_.transitions[transition];
    if (isUnreached(row.source)) return {row.source};
    std::vector<uint32_t> finals;
    const auto done = std::ranges::find(chart_.nodes, row.event, &model::Chart::Node::doneEvent);
    if (row.event >= model_.events.size() || done == chart_.nodes.end()) return finals;
    for (uint32_t state = 0; state < chart_.root(); ++state) {
      if (chart_.nodes[state].kind == model::Chart::Kind::Final && isUnreached(state) &&
          chart_.contains(done - chart_.nodes.begin(), state))
        finals.push_back(state);
    }
    return finals;
  }

  /// Marks the unreachable states that entering these would lead to, and gives the outermost of them.
  std::vector<uint32_t> explain(std::vector<uint32_t> targets) {
    std::vector<uint32_t> lost;
    for (size_t i = 0; i < targets.size(); ++i) {
      for (const uint32_t state : activeWith(machine_, targets[i])) {
        const bool isOutermost = !isUnreached(chart_.nodes[state].parent);
        if (!isUnreached(state) || isExplained_[state] || (isOutermost && !chart_.contains(state, targets[i])))
          continue;
        if (!isOutermost && !isExplained_[outermostAround(state)] &&
            !chart_.contains(outermostAround(state), targets[i]))
          continue;
        isExplained_[state] = true;
        if (isOutermost && !machine_.states[state].added) lost.push_back(state);
        for (const uint32_t row : leaving_[state]) {
          const std::vector<uint32_t>& next = chart_.route(row).targets;
          targets.insert(targets.end(), next.begin(), next.end());
        }
      }
    }
    return lost;
  }

  uint32_t outermostAround(uint32_t state) const {
    while (isUnreached(chart_.nodes[state].parent)) state = chart_.nodes[state].parent;
    return state;
  }

  /// `'a' is`, `'a', 'b', 'c' and 4 more are`.
  std::string namesAre(const std::vector<uint32_t>& states) const {
    constexpr size_t kMostNames = 5;
    std::vector<std::string> names;
    for (size_t i = 0; i < std::min(states.size(), kMostNames); ++i)
      names.push_back(fmt::format("'{}'", machine_.states[states[i]].name));
    if (states.size() > kMostNames) names.push_back(fmt::format("{} more", states.size() - kMostNames));
    if (names.size() == 1) return names.front() + " is";
    return fmt::format("{} and {} are", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
  }

  std::string causeOf(const Blame& blamed, const model::Transition& row) const {
    const bool isXstate = dialectOf(machine_) == Dialect::Xstate;
    const char* guard = isXstate ? "guard" : "cond";
    if (blamed.cause == Blame::Cause::Guard) return fmt::format("its {} never holds there", guard);
    if (blamed.cause != Blame::Cause::Turn) return blamed.text;
    if (!hasRival(row) && model_.behaviours[row.behaviour].guardText.empty())
      return row.event == model::Transition::kSilent ? "the state is always left first" : "its event never comes there";
    const char* other = "an earlier transition, or one of an inner state, always goes first";
    return model_.behaviours[row.behaviour].guardText.empty()
               ? other
               : fmt::format("whenever its {} holds, if ever, another transition goes first", guard);
  }

  Linter& linter_;
  const model::Model& model_;
  const uint32_t index_;
  const model::Machine& machine_;
  const model::Chart& chart_;
  std::vector<std::vector<uint32_t>> leaving_;  // By unreachable state, the transitions that wait for it.
  std::vector<bool> isTargeted_;                // By state: a transition from outside leads to it or into it.
  std::vector<bool> isExplained_;
};

}  // namespace

void reportByCause(Linter& linter, uint32_t machine, std::span<const uint32_t> states,
                   std::span<const uint32_t> transitions) {
  if (states.empty() && transitions.empty()) return;
  Causes causes(linter, machine);
  if (linter.wants("dead-transition") || linter.wants("dead-timeout")) causes.reportTransitions(transitions);
  causes.reportStates(states);
}

}  // namespace fsmcheck
