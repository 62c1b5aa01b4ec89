// Timers may be late, but one never overtakes a shorter one that started no later. Those that one transition starts
// count as started together.
//
// The flag `pending.T` says that the timeout T has started and not struck. A timeout waits for each shorter one of its
// own state, or of a state around it. For any other shorter one, the flag `order.T.before.U` says whether it must.
#include <algorithm>
#include <cmath>

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "import/xstate/passage.hpp"

namespace fsmcheck::xstate {
namespace {

using js::assignment;
using js::truthValue;

/// Each flag of a pair may double the states.
constexpr size_t kMostPairs = 24;

struct Timeout {
  const Event* event = nullptr;
  const StateNode* owner = nullptr;
  double delay = 0;
  Place place;
  std::string pending;  // Empty until it is needed.
};

class Timeouts {
 public:
  Timeouts(Setting& setting, Draft& draft) : setting_(setting), draft_(draft), root_(setting.chart.root()) {
    for (const StateNode& state : setting.chart.states()) {
      for (const Edge& edge : state.edges) {
        const Event* event = edge.cause == Edge::Cause::After ? setting.alphabet.find(edge) : nullptr;
        const auto isIt = [&](const Timeout& each) { return each.event == event; };
        if (event && setting.cancelsTimeouts) {
          draft.delays[event] = 0;  // A shorter one may be gone, so none waits for another.
          continue;
        }
        // With a premise, it may be that the state has no such timeout.
        if (!event || edge.premise || event->owners.size() > 1 || std::ranges::any_of(byOwner_[&state], isIt)) continue;
        if (const std::optional<double> delay = delayOf(edge))
          byOwner_[&state].push_back({event, &state, *delay, edge.place});
      }
    }
    for (Move& move : draft.moves) takers_[move.event].push_back(&move);
  }

  void order() {
    std::vector<Timeout*> live;
    for (const StateNode& state : setting_.chart.states()) {
      for (Timeout& timeout : byOwner_[&state]) {
        if (waitForOuter(timeout)) live.push_back(&timeout);
      }
    }
    size_t pairs = 0;
    for (Timeout* longer : live) {
      for (Timeout* shorter : live) {
        if (pairs == kMostPairs) return;
        if (shorter->delay >= longer->delay || shorter->owner->contains(longer->owner) ||
            !mayBeActiveTogether(shorter->owner, longer->owner)) {
          continue;
        }
        pairs += waitIfStartedFirst(*shorter, *longer) ? 1 : 0;
      }
    }
  }

 private:
  /// Nothing if it is not a constant.
  std::optional<double> delayOf(const Edge& edge) {
    double delay = 0;
    if (!absl::SimpleAtod(edge.key, &delay)) {
      const auto givenBy = [&](const ValuePtr& layer) { return option(option(layer, "delays"), edge.key); };
      const auto mayGive = [&](const ValuePtr& layer) {
        const ValuePtr holder = option(layer, "delays") ? option(layer, "delays") : layer;
        return holder && !holder->isNullish() && (givenBy(layer) || !holder->is(Kind::Object) || holder->rest);
      };
      const Values& layers = setting_.definition.implementations;
      const auto layer = std::ranges::find_if(layers, mayGive);
      if (layer == layers.end() || !givenBy(*layer) || !givenBy(*layer)->constant ||
          std::ranges::any_of(setting_.variants.all, mayGive, &Variant::implementations)) {
        return std::nullopt;
      }
      delay = *givenBy(*layer)->constant;
      if (!setting_.trust.replaceable.source) setting_.trust.replaceable = edge.place;
    }
    // setTimeout takes whole milliseconds, and Node makes 1 of any that is less or that overflows.
    constexpr double kLongest = 0x1p31 - 1;
    const double earliest = delay >= 0 && delay <= kLongest ? std::floor(delay) : 0;
    if (js::decimal(earliest) != edge.key) draft_.delays[setting_.alphabet.find(edge)] = earliest;
    return delay >= 0 && delay <= kLongest ? std::optional(std::max(1.0, earliest)) : std::nullopt;
  }

  /// Whether each move that it can lead to exits its state. Version 4 stays where it is for a move to another region.
  bool surelyLeaves(const Timeout& timeout) {
    return std::ranges::all_of(takers_[timeout.event], [&](const Move* move) {
      const auto isAside = [&](const StateNode* target) { return areOrthogonal(move->source, target); };
      const bool isPlain = setting_.version == Version::V5 ||
                           (move->source == timeout.owner && std::ranges::none_of(move->targets, isAside));
      return isPlain && Passage(root_, *move).mayExit(timeout.owner);
    });
  }

  void clearWhenOver(const Timeout& timeout, const std::string& flag) {
    const syntax::Statement clear = assignment(flag, truthValue(false), timeout.place);
    draft_.actions[timeout.owner].exit.push_back(clear);
    if (surelyLeaves(timeout)) return;
    for (Move* move : takers_[timeout.event]) move->action.insert(move->action.begin(), clear);
  }

  ExprPtr isPending(Timeout& timeout) {
    if (timeout.pending.empty()) {
      timeout.pending = draft_.addFlag(setting_.data, "pending." + timeout.event->name.text, timeout.place);
      draft_.actions[timeout.owner].entry.push_back(assignment(timeout.pending, truthValue(true), timeout.place));
      clearWhenOver(timeout, timeout.pending);
    }
    return js::variable(timeout.pending, timeout.place);
  }

  void require(const Timeout& timeout, const ExprPtr& condition) {
    for (Move* move : takers_[timeout.event]) move->require(condition);
  }

  /// Returns whether it can strike at all.
  bool waitForOuter(const Timeout& timeout) {
    std::vector<Timeout*> shorter;
    for (const StateNode* outer = timeout.owner; outer; outer = outer->parent) {
      for (Timeout& other : byOwner_[outer]) {
        if (other.delay < timeout.delay) shorter.push_back(&other);
      }
    }
    std::ranges::stable_sort(shorter, {}, &Timeout::delay);
    const auto winner = std::ranges::find_if(shorter, [&](const Timeout* other) { return surelyLeaves(*other); });
    if (winner == shorter.end()) {
      for (Timeout* other : shorter) require(timeout, js::negation(isPending(*other)));
      return true;
    }
    require(timeout, truthValue(false));
    setting_.remarks.push_back(
        {.rule = "dead-timeout",
         .place = timeout.place,
         .message = fmt::format("this timeout never strikes: the one after {} on line {} always leaves '{}' first",
                                (*winner)->event->delay, (*winner)->place.location().line, (*winner)->owner->name),
         .hint = "a state's timers start again each time that it is entered"});
    return false;
  }

  bool startsBoth(const Move& move, const Timeout& a, const Timeout& b) const {
    // Version 4 enters fewer states than it seems to, unless the move comes from outside.
    const auto isNear = [&](const StateNode* target) {
      return mayBeActiveTogether(move.source, target) &&
             (target != move.source || move.scope == syntax::Scope::Internal);
    };
    if (setting_.version == Version::V4 && std::ranges::any_of(move.targets, isNear)) return false;
    const Passage passage(root_, move);
    const auto enters = [&](const StateNode* state) { return std::ranges::count(passage.entered(), state) > 0; };
    return enters(a.owner) && enters(b.owner) && std::ranges::none_of(passage.entered(), &StateNode::isHistory);
  }

  /// Returns whether that can be.
  bool waitIfStartedFirst(Timeout& shorter, const Timeout& longer) {
    const bool startsWithMachine = startsBoth(startOf(root_), shorter, longer);
    std::vector<Move*> starters;
    for (Move& move : draft_.moves) {
      if (startsBoth(move, shorter, longer)) starters.push_back(&move);
    }
    const bool mayRunBefore = !longer.owner->contains(shorter.owner);
    if (!startsWithMachine && starters.empty() && !mayRunBefore) return false;

    const Place place = longer.place;
    const std::string flag = draft_.addFlag(
        setting_.data, fmt::format("order.{}.before.{}", shorter.event->name.text, longer.event->name.text), place);
    const ExprPtr waits = js::variable(flag, place);
    if (startsWithMachine) draft_.setAtStart.insert(flag);
    for (Move* move : starters) move->action.push_back(assignment(flag, truthValue(true), place));
    StateActions& actions = draft_.actions[longer.owner];
    if (mayRunBefore) actions.entry.push_back(assignment(flag, js::either(waits, isPending(shorter)), place));
    actions.exit.push_back(assignment(flag, truthValue(false), place));
    clearWhenOver(shorter, flag);
    require(longer, js::negation(waits));
    return true;
  }

  Setting& setting_;
  Draft& draft_;
  const StateNode& root_;
  std::map<const StateNode*, std::vector<Timeout>> byOwner_;
  std::map<const Event*, std::vector<Move*>> takers_;
};

}  // namespace

void orderTimeouts(Setting& setting, Draft& draft) { Timeouts(setting, draft).order(); }

}  // namespace fsmcheck::xstate
