// XState 4 parts from version 5 in three ways. It exits and enters only the states that change, it does not resolve
// conflicts between regions, and it takes raised events depth first. The first is written out as plain transitions;
// a machine on which the others, or a few rarer differences, may tell is refused.
#include <algorithm>

#include <fmt/core.h>

#include "import/xstate/passage.hpp"

namespace fsmcheck::xstate {
namespace {

using syntax::Scope;

[[noreturn]] void refuse(Place place, std::string_view what) {
  fail(place, fmt::format("{} is not supported for XState 4", what),
       "version 4 has rules of its own here; if the machine runs on version 5, give --dialect v5");
}

class Adapter {
 public:
  Adapter(const Setting& setting, Draft& draft) : setting_(setting), draft_(draft), completions_(completionsOf(draft)) {
    for (const Move& move : draft.moves) byEvent_[move.event].push_back(&move);
  }

  void run() {
    for (const auto& entry : byEvent_) checkConflicts(entry.second);
    checkQueue();
    for (const Move& move : draft_.moves) adapt(move);
    draft_.moves = std::move(adapted_);
  }

 private:
  bool acts(const StateNode& state) const {
    const StateActions& actions = draft_.actions.at(&state);
    return !actions.entry.empty() || !actions.exit.empty();
  }

  bool anyActs(const StateNode& state) const {
    return acts(state) || std::any_of(state.children.begin(), state.children.end(),
                                      [&](const StateNode* child) { return anyActs(*child); });
  }

  static bool leaves(const Move& move, const StateNode* parallel) {
    return std::any_of(move.targets.begin(), move.targets.end(),
                       [&](const StateNode* target) { return !parallel->towards(target); });
  }

  static void checkConflicts(const std::vector<const Move*>& moves) {
    for (const Move* a : moves) {
      const StateNode* region = a->source;
      while (region && !region->isRegion()) region = region->parent;
      for (const Move* b : region ? moves : std::vector<const Move*>()) {
        if (!a->event && b->source->towards(region) && (a->targets.empty() || b->targets.empty())) {
          refuse(a->place, "an eventless transition with no target, both in a region and above it,");
        }
        if (!areOrthogonal(a->source, b->source) || !leaves(*a, commonAncestor(a->source, b->source))) continue;
        if (a->targets != b->targets || !a->action.empty() || !b->action.empty()) {
          refuse(a->place, "a transition out of a parallel state on an event that another region also takes");
        }
      }
    }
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
    const bool hasWildcard = std::any_of(byEvent_.begin(), byEvent_.end(),
                                         [](const auto& entry) { return entry.first && entry.first->isPattern; });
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
      if (const Queued queued = queuedBy(move); queued.all() > 0) queuers.emplace_back(&move, queued);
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

  void adapt(const Move& move) {
    const StateNode& source = *move.source;
    for (const StateNode* target : move.targets) {
      if (areOrthogonal(&source, target)) refuse(move.place, "a transition from one region to another");
      if (!target->isHistory()) continue;
      if (target->parent->contains(&source) || source.contains(target))
        refuse(move.place, "a transition to a history state whose parent may be active");
      if (option(target->config, "target") && target->initial != target->parent->initial)
        refuse(target->place, "a history state's 'target'");
    }
    const StateNode* top = &source;
    for (const StateNode* target : move.targets) top = commonAncestor(top, target);
    const bool staysWithin =
        !move.targets.empty() &&
        (top == &source || std::find(move.targets.begin(), move.targets.end(), top) != move.targets.end());
    if (!staysWithin) return adapted_.push_back(move);
    if (move.scope == Scope::Internal && top == &source) return adaptInternal(move);
    if (move.scope == Scope::Internal) refuse(move.place, "an internal transition to an ancestor");

    for (const StateNode* target : move.targets) {
      for (const StateNode* outer = target; outer != top; outer = outer->parent) {
        if (outer->isRegion()) refuse(move.place, "an external transition into one region of its own source");
      }
    }
    Move& result = adapted_.emplace_back(move);
    if (!top->isRegion()) return;
    // Version 5 would restart the other regions too.
    if (acts(*top) || (top != &source && (top->isParallel() || top->initial[0]->isHistory())))
      refuse(move.place, "re-entering a region that has entry or exit actions");
    if (top == &source) {
      result.scope = Scope::Internal;
    } else {
      result.targets = top->initial;
    }
  }

  /// The states that stay active are not exited, so the transition in effect starts from the innermost of them.
  void adaptInternal(const Move& move) {
    const StateNode& source = *move.source;
    States path;  // From the source down to the innermost state that may stay active.
    for (const StateNode* state = move.targets[0]; state != source.parent; state = state->parent)
      path.insert(path.begin(), state);
    const bool crossesRegion =
        std::any_of(path.begin() + 1, path.end(), [](const StateNode* state) { return state->isRegion(); });
    while (!path.back()->initial.empty() && !path.back()->initial[0]->isHistory())
      path.push_back(path.back()->initial[0]);
    const bool endActs = std::any_of(path.back()->children.begin(), path.back()->children.end(),
                                     [&](const StateNode* child) { return anyActs(*child); });
    if (move.targets.size() > 1 || endActs) refuse(move.place, "an internal transition to several regions");
    if (!crossesRegion &&
        std::none_of(path.begin() + 1, path.end(), [&](const StateNode* state) { return acts(*state); })) {
      return adapted_.push_back(move);
    }

    ExprPtr guard = move.guard;
    for (const Move* other : byEvent_[move.event]) {
      if (source.towards(other->source))
        refuse(move.place, "an internal transition on an event that a descendant also takes");
      if (other->source == &source && other < &move) guard = js::both(js::negation(other->guard), guard);
    }
    for (const StateNode* state : path) {
      if (state->isParallel() && state != path.back()) continue;
      Move& copy = adapted_.emplace_back(move);
      copy.source = state;
      copy.guard = state == &source ? move.guard : guard;
      if (move.targets[0]->contains(state)) copy.targets = {state};
    }
  }

  const Setting& setting_;
  Draft& draft_;
  std::map<const Event*, std::vector<const Move*>> byEvent_;
  std::set<const StateNode*> completions_;
  std::vector<Move> adapted_;
};

}  // namespace

void adaptVersion4(const Setting& setting, Draft& draft) { Adapter(setting, draft).run(); }

}  // namespace fsmcheck::xstate
