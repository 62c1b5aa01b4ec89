// XState 4 works out the next configuration from a transition's targets alone, and then exits and enters the states
// that differ, and those within an external transition's source. So a region that no target lies in keeps its state,
// and so does a state with no `initial`. It never resolves a conflict between regions.
//
// Here each such transition becomes some that have that effect under version 5's rules.
#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "import/xstate/passage.hpp"

namespace fsmcheck::xstate {
namespace {

using js::both;
using js::negation;
using syntax::Scope;

/// What a transition makes of the states within one that is active before and after.
struct Plan {
  std::vector<std::pair<const StateNode*, const StateNode*>> choices;  // A state, and the child that it is to have.
  States kept;  // If one is active, its descendants stay as they are.

  Plan(const StateNode& top, const States& targets) { add(top, targets, false); }

 private:
  void add(const StateNode& state, const States& targets, bool isReset) {
    isReset |= std::ranges::count(targets, &state) > 0;
    const auto inner = std::ranges::find_if(targets, [&](const StateNode* target) { return state.towards(target); });
    if (state.children.empty() || state.isHistory()) return;
    if (inner == targets.end() && (!isReset || (!state.isParallel() && state.initial[0]->standsForNone)))
      return kept.push_back(&state);
    if (state.isParallel()) {
      for (const StateNode* region : state.children) add(*region, targets, isReset);
      return;
    }
    const StateNode* child = inner == targets.end() ? state.initial[0] : state.towards(*inner);
    choices.emplace_back(&state, child);
    add(*child, targets, isReset);
  }
};

class Rewriter {
 public:
  Rewriter(Setting& setting, Draft& draft) : setting_(setting), draft_(draft) {
    for (const Move& move : draft.moves) byEvent_[move.event].push_back(&move);
  }

  void run() {
    for (const Move& move : draft_.moves) rewrite(move);
    draft_.moves = std::move(rewritten_);
  }

 private:
  void refuse(Place place, std::string_view what) { refuseForVersion4(setting_, place, what); }

  /// Whether it shows if the state is exited and entered again.
  bool showsEntry(const StateNode& state) const {
    const StateActions& actions = draft_.actions.at(&state);
    const auto isTimeout = [](const Edge& edge) { return edge.cause == Edge::Cause::After; };
    return !actions.entry.empty() || !actions.exit.empty() || state.kind == StateNode::Kind::Final ||
           std::ranges::any_of(state.edges, isTimeout);
  }

  bool anyShowsEntry(const StateNode& state) const {
    return showsEntry(state) ||
           std::ranges::any_of(state.children, [&](const StateNode* child) { return anyShowsEntry(*child); });
  }

  static ExprPtr isActive(const StateNode* state, Place place) {
    return state->parent ? js::inState(state->name, place) : js::truthValue(true);
  }

  /// When a move of a descendant, or an earlier one of its own state, goes first.
  ExprPtr isOutranked(const Move& move, bool withEarlier = true) {
    ExprPtr any = js::truthValue(false);
    for (const Move* other : byEvent_[move.event]) {
      const ExprPtr holds = js::either(other->guardThrows.when, other->guard);
      if (move.source->towards(other->source)) any = js::either(any, both(isActive(other->source, move.place), holds));
      if (withEarlier && other->source == move.source && other < &move) any = js::either(any, holds);
    }
    return any;
  }

  ExprPtr isSelected(const Move& move) {
    return both(isActive(move.source, move.place), both(negation(isOutranked(move)), move.guard));
  }

  /// XState goes on from a configuration that no chart has, so no answer about what follows would hold.
  void addFault(const Move& move, const ExprPtr& when, std::string_view cause) {
    if (js::isFalse(when)) return;
    setting_.diagnostics.note(
        move.place, fmt::format("XState 4 is left in an impossible configuration {}, so that is a fault", cause));
    if (isPossible_.empty())
      isPossible_ = draft_.addFlag(setting_.data, "XState 4 has a valid configuration", move.place);
    const syntax::Statement fault{
        .kind = syntax::Statement::Kind::Assert, .value = js::variable(isPossible_, move.place), .place = move.place};
    rewritten_.push_back({.source = move.source,
                          .event = move.event,
                          .guard = both(when, move.guard),
                          .action = {fault},
                          .place = move.place,
                          .added = true});
  }

  /// Whether the first leaves the parallel state that holds both.
  static bool leavesBehind(const Move& move, const Move& other) {
    const StateNode* parallel = commonAncestor(move.source, other.source);
    return std::ranges::any_of(move.targets, [&](const StateNode* target) { return !parallel->towards(target); });
  }

  /// Whether the first moves the region of the second.
  static bool intrudes(const Move& move, const Move& other) {
    const StateNode* region = commonAncestor(move.source, other.source)->towards(other.source);
    return std::ranges::any_of(move.targets, [&](const StateNode* target) { return region->contains(target); });
  }

  void addConflicts(const Move& move) {
    ExprPtr clashes = js::truthValue(false);
    ExprPtr follows = js::truthValue(false);
    for (const Move* other : move.source->liesInRegion() ? byEvent_[move.event] : std::vector<const Move*>()) {
      if (!areOrthogonal(move.source, other->source) || move.added || other->added) continue;
      if (intrudes(move, *other) || (leavesBehind(move, *other) && move.targets != other->targets)) {
        clashes = js::either(clashes, isSelected(*other));
      } else if (leavesBehind(move, *other) && other < &move && !move.action.empty()) {
        follows = js::either(follows, isSelected(*other));
      }
    }
    addFault(move, clashes, "if another region takes the event too");
    if (js::isFalse(follows)) return;
    // An earlier region goes the same way, and the actions of both run.
    Move& follower = rewritten_.emplace_back(move);
    follower.targets.clear();
    follower.require(follows);
  }

  static bool hasImpossibleTargets(const Move& move) {
    return std::ranges::any_of(move.targets, [&](const StateNode* a) {
      return std::ranges::any_of(move.targets, [&](const StateNode* b) { return !mayBeActiveTogether(a, b); });
    });
  }

  void rewrite(Move move, const Move& original) {
    const StateNode& source = *move.source;
    const auto isAside = [&](const StateNode* target) { return areOrthogonal(&source, target); };
    States aside = move.targets;
    std::erase_if(aside, std::not_fn(isAside));
    std::erase_if(move.targets, isAside);
    const auto holdsAside = [&](const StateNode* target) { return target->contains(aside[0]); };
    if (!aside.empty() && std::ranges::any_of(move.targets, holdsAside))
      return refuse(move.place, "a transition to another region and to a state around both");
    if (!aside.empty()) intrude(move, original, aside);
    if (!aside.empty() && move.targets.empty()) return stay(move, aside);
    const StateNode* top = topOf(source, move.targets);
    if (move.targets.empty() || (top != &source && std::ranges::count(move.targets, top) == 0))
      return rewritten_.push_back(std::move(move));
    if (move.scope == Scope::External) return reenter(move, *top);
    if (top != &source) return refuse(move.place, "an internal transition to an ancestor");

    const Plan plan(source, move.targets);
    const auto shows = [&](const auto& choice) { return anyShowsEntry(*choice.second); };
    if (plan.kept.empty() && std::ranges::none_of(plan.choices, shows) && !source.isParallel())
      return rewritten_.push_back(std::move(move));
    const ExprPtr changes = change(move, plan, negation(isOutranked(original)));
    move.targets.clear();
    // A parallel state is offered an eventless transition even if one of its regions takes another.
    if (!move.event) move.require(negation(changes));
    rewritten_.push_back(std::move(move));
  }

  void rewrite(const Move& move) {
    if (hasImpossibleTargets(move))
      return addFault(move, js::truthValue(true), "by targets that cannot be active together");
    for (const StateNode* target : move.targets) {
      if (!target->isHistory()) continue;
      if (mayBeActiveTogether(target->parent, move.source))
        return refuse(move.place, "a transition to a history state whose parent may be active");
      if (option(target->config, "target") && target->initial != target->parent->initial)
        return refuse(target->place, "a history state's 'target'");
    }
    addConflicts(move);
    Move own = move;
    const auto isBelow = [&](const Move* other) {
      return move.source->towards(other->source) && other->source->liesInRegion();
    };
    if (!move.event && std::ranges::any_of(byEvent_[nullptr], isBelow)) own.require(negation(isOutranked(move, false)));
    rewrite(std::move(own), move);
  }

  /// Adds a move from each state that is active but has the wrong child, for where the move's turn has come. The first
  /// of them that is taken has its action. Returns when any is taken.
  ExprPtr change(const Move& move, const Plan& plan, const ExprPtr& hasTurn) {
    std::vector<std::pair<const StateNode*, ExprPtr>> added;
    ExprPtr any = js::truthValue(false);
    for (const auto& [state, child] : plan.choices) {
      if (child->isHistory()) refuse(move.place, "a transition that enters a history state from within its parent");
      if (child->isHistory() || state->children.size() == 1) continue;
      Move& copy = rewritten_.emplace_back(move);
      copy.source = state;
      copy.scope = Scope::Internal;
      std::erase_if(copy.targets, [&, inner = child](const StateNode* target) { return !inner->contains(target); });
      if (copy.targets.empty()) copy.targets = {child};
      const ExprPtr differs = negation(isActive(child, move.place));
      copy.require(state == move.source ? differs : both(differs, hasTurn));
      ExprPtr isActed = js::truthValue(false);
      for (const auto& [other, applies] : added)
        isActed = areOrthogonal(other, state) ? js::either(isActed, applies) : isActed;
      js::appendIf(copy.action = {}, negation(isActed), move.action, {}, move.place);
      added.emplace_back(state, both(isActive(state, move.place), differs));
      any = js::either(any, added.back().second);
    }
    return any;
  }

  static const StateNode* topOf(const StateNode& source, const States& targets) {
    const StateNode* top = &source;
    for (const StateNode* target : targets) top = commonAncestor(top, target);
    return top;
  }

  /// Moves the other regions.
  void intrude(const Move& move, const Move& original, const States& targets) {
    const Move intrusion{.source = move.source,
                         .event = move.event,
                         .guard = move.guard,
                         .targets = targets,
                         .place = move.place,
                         .added = true};
    change(intrusion, Plan(*topOf(*move.source, targets), targets),
           both(isActive(move.source, move.place), negation(isOutranked(original))));
  }

  /// The source's own region stays as it is, though an external transition to a later state re-enters the source.
  void stay(Move move, const States& aside) {
    const StateNode& source = *move.source;
    const auto isLater = [&](const StateNode* target) {
      const StateNode* common = commonAncestor(&source, target);
      return std::ranges::find(common->children, common->towards(&source)) <
             std::ranges::find(common->children, common->towards(target));
    };
    const bool reenters = move.scope == Scope::External && std::ranges::any_of(aside, isLater);
    if (!reenters || !anyShowsEntry(source)) return rewritten_.push_back(std::move(move));
    move.targets = {&source};
    reenterKeeping(move, source, source.children.empty() ? States() : States{&source});
  }

  /// Each way in which the state's descendants can be active, as their leaves. None if there are too many.
  static std::vector<States> configurationsOf(const States& regions) {
    constexpr size_t kMostConfigurations = 2'000;
    std::vector<States> all = {{}};
    for (const StateNode* state : regions) {
      if (state->isHistory()) continue;
      std::vector<States> own = state->children.empty() ? std::vector<States>{{state}}
                                : state->isParallel()   ? configurationsOf(state->children)
                                                        : std::vector<States>();
      for (const StateNode* child : state->isParallel() ? States() : state->children) {
        if (child->isHistory()) continue;
        const std::vector<States> inner = configurationsOf({child});
        if (inner.empty()) return {};
        own.insert(own.end(), inner.begin(), inner.end());
      }
      if (all.size() * own.size() > kMostConfigurations) return {};
      for (const States& before : std::exchange(all, {})) {
        for (const States& more : own) std::ranges::copy(more, std::back_inserter(all.emplace_back(before)));
      }
    }
    return all;
  }

  void reenter(const Move& move, const StateNode& top) {
    const States kept = Plan(top, move.targets).kept;
    if (&top == move.source || kept.empty()) return reenterKeeping(move, top, kept);
    if (kept != States{&top} || anyShowsEntry(top))
      return refuse(move.place, "re-entering from within a state that has no 'initial'");
    rewritten_.emplace_back(move).targets.clear();
  }

  /// Adds a move for each way in which the kept states may be active, which enters them as they were.
  void reenterKeeping(const Move& move, const StateNode& top, States kept) {
    if (kept.empty()) return addReentry(move, top);
    const StateNode* state = kept.back();
    kept.pop_back();
    const std::vector<States> configurations = configurationsOf({state});
    constexpr size_t kMostMoves = 20'000;
    if (configurations.empty() || rewritten_.size() > draft_.moves.size() + kMostMoves)
      return refuse(move.place, "an external transition that keeps the states of so many regions");
    const States first = enteredWithin(setting_.chart.root(), state, {});
    for (const States& leaves : configurations) {
      if (std::ranges::all_of(leaves, [&](const StateNode* leaf) { return std::ranges::count(first, leaf) > 0; }))
        continue;
      Move copy = move;
      std::erase_if(copy.targets, [&](const StateNode* target) { return target == state; });
      for (const StateNode* leaf : leaves) {
        copy.targets.push_back(leaf);
        copy.require(isActive(leaf, move.place));
      }
      copy.added = true;
      reenterKeeping(copy, top, kept);
    }
    reenterKeeping(move, top, kept);
  }

  /// Version 5 would restart a region's siblings too, so the move stays within it and runs its actions itself.
  void addReentry(Move move, const StateNode& top) {
    if (top.isRegion()) {
      const StateActions& actions = draft_.actions.at(&top);
      move.action.insert(move.action.begin(), actions.exit.begin(), actions.exit.end());
      js::append(move.action, actions.entry);
      move.scope = Scope::Internal;
      if (&top != move.source) move.targets = top.isParallel() ? top.children : top.initial;
      std::erase_if(move.targets, [&](const StateNode* target) { return top.isParallel() && target->isHistory(); });
    }
    rewritten_.push_back(std::move(move));
  }

  Setting& setting_;
  Draft& draft_;
  std::map<const Event*, std::vector<const Move*>> byEvent_;
  std::vector<Move> rewritten_;
  std::string isPossible_;  // A flag that is never set.
};

}  // namespace

void rewriteForVersion4(Setting& setting, Draft& draft) { Rewriter(setting, draft).run(); }

}  // namespace fsmcheck::xstate
