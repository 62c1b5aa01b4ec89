// XState 4 takes raised events depth first, and may run a step's assignments out of their order. A machine on which
// that, or a few rarer differences from version 5, may tell is refused.
#include <algorithm>

#include <fmt/core.h>

#include "import/xstate/passage.hpp"

namespace fsmcheck::xstate {
namespace {

bool assigns(const Block& block) {
  bool found = false;
  js::forEachStatement(block, [&](const syntax::Statement& each) { found |= each.target != nullptr; });
  return found;
}

/// Follows the blocks of a step in their order, to find an assignment that version 4 would run before an earlier one.
class OrderChecker {
 public:
  void run(const Block& block) {
    js::forEachStatement(block, [&](const syntax::Statement& each) {
      if (js::isMark(each, kDeferredStart)) levels_.emplace_back();
      if (js::isMark(each, kDeferredEnd)) {
        levels_.pop_back();
        levels_.back() = each.place;
      }
      if (each.target && !overtaken.source) overtaken = levels_.back();
    });
  }

  Place deferred() const { return levels_.back(); }
  Place overtaken;

 private:
  std::vector<Place> levels_ = {{}};  // The last deferred action of the step, and of each that is being followed.
};

class Checker {
 public:
  Checker(const Setting& setting, const Draft& draft)
      : setting_(setting), draft_(draft), completions_(completionsOf(draft)) {
    for (const Move& move : draft.moves) byEvent_[move.event].push_back(&move);
  }

  void run() {
    checkQueue();
    checkEntered(startOf(setting_.chart.root()));
    for (const Move& move : draft_.moves) checkEntered(move);
    const ValuePtr& config = setting_.definition.config;
    if (isOn(config, "predictableActionArguments") || isOn(config, "preserveActionOrder")) return;
    checkAssignments(startOf(setting_.chart.root()));
    for (const Move& move : draft_.moves) checkAssignments(move);
  }

 private:
  void refuse(Place place, std::string_view what) const { refuseForVersion4(setting_, place, what); }

  /// XState warns of this too.
  void checkEntered(const Move& move) const {
    const Passage passage(setting_.chart.root(), move);
    for (const StateNode* state : passage.entered()) {
      if (!state->standsForNone || move.added) continue;
      setting_.diagnostics.finding("no-initial", state->parent->place,
                                   "this state has no 'initial', so it is entered with none of its children",
                                   fmt::format("add initial: '{}'", state->parent->children[0]->key));
    }
  }

  void checkAssignments(const Move& move) {
    const Passage passage(setting_.chart.root(), move);
    OrderChecker checker;
    const auto& states = setting_.chart.states();
    for (auto state = states.rbegin(); state != states.rend(); ++state) {
      const Block& exit = draft_.actions.at(&*state).exit;
      if (!exit.empty() && passage.mayExit(&*state)) checker.run(exit);
    }
    checker.run(move.action);
    States entered = passage.entered();
    std::stable_partition(entered.begin(), entered.end(), [](const StateNode* state) { return !state->parent; });
    for (const StateNode* state : entered) checker.run(draft_.actions.at(state).entry);
    const auto assignsAlongside = [&](const Move* other) {
      return areOrthogonal(move.source, other->source) && (!other->targets.empty() || assigns(other->action));
    };
    if (checker.deferred().source && std::ranges::any_of(byEvent_[move.event], assignsAlongside))
      checker.overtaken = checker.deferred();
    if (!checker.overtaken.source) return;
    setting_.diagnostics.error(checker.overtaken,
                               "this needs predictableActionArguments: true, since other assignments may follow it",
                               "without it XState 4 runs those first");
  }

  /// At most how many events that matter a transition queues.
  struct Queued {
    size_t raised = 0;
    size_t done = 0;
    size_t all() const { return raised + done; }
  };

  size_t raisesOnExit(const StateNode& state) const {
    size_t inner = 0;
    for (const StateNode* child : state.children) {
      const size_t count = countRaises(draft_.actions.at(child).exit) + raisesOnExit(*child);
      inner = state.isParallel() ? inner + count : std::max(inner, count);
    }
    return inner;
  }

  Queued queuedBy(const Move& move) const {
    Queued queued{countRaises(move.action)};
    if (move.targets.empty()) return queued;
    const StateNode& root = setting_.chart.root();
    const StateNode* domain = domainOf(*move.source, move.targets, move.scope);
    if (!domain) queued.raised += countRaises(draft_.actions.at(&root).exit);
    queued.raised += raisesOnExit(*move.source);
    for (const StateNode* left = move.source; left != domain && left->parent; left = left->parent) {
      queued.raised += countRaises(draft_.actions.at(left).exit) + (left->isRegion() ? raisesOnExit(*left->parent) : 0);
    }
    for (const StateNode* state : enteredWithin(root, domain, move.targets)) {
      queued.raised += countRaises(draft_.actions.at(state).entry);
      if (state->kind != StateNode::Kind::Final || !state->parent) continue;
      queued.done += completions_.count(state->parent) +
                     (state->parent->isRegion() ? completions_.count(state->parent->parent) : 0);
    }
    return queued;
  }

  /// Whether an eventless transition may come between this one and the events that it has queued.
  bool mayBeFollowed(const Move& move) const {
    const Passage passage(setting_.chart.root(), move);
    const std::vector<const Move*>& eventless = byEvent_.at(nullptr);
    return std::any_of(eventless.begin(), eventless.end(),
                       [&](const Move* next) { return passage.mayBeActiveAfter(next->source); });
  }

  /// The order is the same as long as nothing is queued while something else waits.
  void checkQueue() {
    const bool hasWildcard = std::ranges::any_of(
        draft_.moves, [](const Move& move) { return move.event && move.event->isPattern && !move.added; });
    for (const auto& entry : byEvent_) {
      if (!entry.first || entry.first->kind != syntax::Trigger::Kind::Done) continue;
      const StateNode* owner = entry.first->owners[0];
      const Place place = entry.second[0]->place;
      const auto isCompound = [](const StateNode* child) {
        return child->isHistory() || child->kind == StateNode::Kind::Plain;
      };
      if (owner->isParallel() && !std::all_of(owner->children.begin(), owner->children.end(), isCompound)) {
        refuse(place, "the completion of a parallel state whose regions are themselves parallel or final");
      }
      // Version 4 raises a second event, for the final state itself.
      if (hasWildcard) refuse(place, "a '*' transition in a machine with nested final states");
    }
    const Move start = startOf(setting_.chart.root());
    std::vector<std::pair<const Move*, Queued>> queuers;
    if (const Queued queued = queuedBy(start); queued.all() > 0) queuers.emplace_back(&start, queued);
    for (const Move& move : draft_.moves) {
      if (const Queued queued = queuedBy(move); queued.all() > 0 && !move.added) queuers.emplace_back(&move, queued);
    }
    bool several = false;
    for (const auto& [move, queued] : queuers) {
      Queued together = queued;
      for (const auto& [other, more] : queuers) {
        if (other->event != move->event || !areOrthogonal(move->source, other->source)) continue;
        together = {together.raised + more.raised, together.done + more.done};
      }
      if (together.raised > 0 && together.done > 0)
        refuse(move->place, "a step that both raises an event and completes a state");
      several |= together.all() > 1;
    }
    const auto isFollowed = [&](const auto& entry) { return mayBeFollowed(*entry.first); };
    for (const auto& [move, queued] : queuers) {
      const bool followsQueued =
          move->event && (move->event->kind == syntax::Trigger::Kind::Done || setting_.raised.contains(move->event));
      if ((followsQueued && several) ||
          (!move->event && move != &start && (several || std::any_of(queuers.begin(), queuers.end(), isFollowed)))) {
        refuse(move->place, "queueing an event while another may be waiting");
      }
    }
  }

  const Setting& setting_;
  const Draft& draft_;
  std::map<const Event*, std::vector<const Move*>> byEvent_;
  std::set<const StateNode*> completions_;
};

}  // namespace

void refuseForVersion4(const Setting& setting, Place place, std::string_view what) {
  setting.diagnostics.error(place, fmt::format("{} is not supported for XState 4", what),
                            "version 4 has rules of its own here; if the machine runs on version 5, give --dialect v5");
}

void checkVersion4(const Setting& setting, const Draft& draft) { Checker(setting, draft).run(); }

}  // namespace fsmcheck::xstate
