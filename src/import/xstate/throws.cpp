#include "import/xstate/throws.hpp"

#include <algorithm>
#include <deque>
#include <span>

#include <fmt/core.h>

#include "import/xstate/passage.hpp"

namespace fsmcheck::xstate {
namespace {

using js::both;
using js::either;
using js::negation;
using js::truthValue;
using syntax::ExprKind;
using syntax::Statement;

bool isLarger(const ExprPtr& expr, size_t& nodes) {
  return nodes-- == 0 ||
         std::ranges::any_of(expr->operands, [&](const ExprPtr& each) { return isLarger(each, nodes); });
}

bool isTooLarge(const ExprPtr& expr, size_t nodes) { return isLarger(expr, nodes); }

bool mayThrow(const Block& block) {
  bool found = false;
  js::forEachStatement(block, [&](const Statement& each) { found |= js::isMark(each, kThrows); });
  return found;
}

size_t depthOf(const StateNode* state) { return state->parent ? depthOf(state->parent) + 1 : 0; }

/// Visits the blocks that a move may run, in order. One runs only if `exited` is active, or if a history state has
/// `recalled` that state, where either is given.
void forEachBlockOf(
    const Move& move, const Chart& chart, const Draft& draft,
    const std::function<void(const Block&, const StateNode* exited, const StateNode* recalled)>& visit) {
  const Passage passage(chart.root(), move);
  for (auto state = chart.states().rbegin(); !move.targets.empty() && state != chart.states().rend(); ++state) {
    const Block& exit = draft.actions.at(&*state).exit;
    if (!exit.empty() && passage.mayExit(&*state))
      visit(exit, state->contains(move.source) ? nullptr : &*state, nullptr);
  }
  visit(move.action, nullptr, nullptr);
  const bool recalls = std::ranges::any_of(passage.entered(), &StateNode::isHistory);
  States entered = passage.entered();
  std::stable_partition(entered.begin(), entered.end(), [](const StateNode* state) { return !state->parent; });
  for (const StateNode* state : entered) {
    visit(draft.actions.at(state).entry, nullptr, recalls ? state : nullptr);
    if (std::ranges::none_of(move.targets, [&](const StateNode* target) { return state->towards(target); }))
      visit(draft.actions.at(state).initial, nullptr, recalls ? state : nullptr);
  }
}

}  // namespace

/// Runs a step on symbols, along each way that it may go.
class Throws::Step {
 public:
  explicit Step(const Throws& throws) : throws_(throws), chart_(throws.setting_.chart) {}

  /// False if it cannot be followed to its end.
  bool follow(const Move& move, bool settles) {
    source_ = move.source;
    settles_ = settles;
    take(move, {}, truthValue(true));
    return isFollowed_;
  }

  Found found;

 private:
  /// In terms of the state before the step.
  struct Moment {
    std::map<std::string, ExprPtr> values;  // Of the variables that have been assigned. Null if it is not known.
    std::map<std::string, bool> states;     // Those that have been exited or entered.
    std::deque<std::pair<const Event*, ExprPtr>> queue;
  };

  ExprPtr isActive(const StateNode& state, const Moment& now) const {
    if (const auto moved = now.states.find(state.name); moved != now.states.end()) return truthValue(moved->second);
    if (state.contains(source_) || !mayBeActiveTogether(&state, source_)) return truthValue(state.contains(source_));
    return throws_.transient_.contains(&state) ? truthValue(false) : js::inState(state.name, state.place);
  }

  /// Null if it is not known.
  static ExprPtr before(const ExprPtr& expr, const Moment& now) {
    if (expr->kind == ExprKind::Name) return now.values.contains(expr->text) ? now.values.at(expr->text) : expr;
    if (expr->kind == ExprKind::StateName && now.states.contains(expr->text))
      return truthValue(now.states.at(expr->text));
    if (expr->operands.empty() || expr->kind == ExprKind::Member || expr->kind == ExprKind::Unknown) return expr;
    syntax::Expr result = *expr;
    for (ExprPtr& operand : std::span(result.operands).subspan(expr->kind == ExprKind::Call ? 1 : 0)) {
      operand = before(operand, now);
      if (!operand) return nullptr;
    }
    return std::make_shared<const syntax::Expr>(std::move(result));
  }

  /// The data may have changed since the guard, so the same code need not give the same value.
  ExprPtr valueOf(const ExprPtr& expr, const Moment& now) {
    const auto renewed = [&](const ExprPtr& choice) {
      return js::identified(choice, fmt::format("{}.{}", js::identityOf(*choice), choices_++));
    };
    return before(js::replaceUnknowns(expr, renewed), now);
  }

  ExprPtr truthOf(const ExprPtr& condition, const Moment& now, Place place) {
    const ExprPtr value = valueOf(condition, now);
    return value ? value : js::unknown("the code here throws", place);
  }

  void add(const ExprPtr& when, Place place) {
    if (js::isFalse(when)) return;
    if (js::isFalse(found.when)) found = {found.when, place, moves_ == 1};
    found.when = either(found.when, when);
  }

  /// `path` is the condition within the micro-step, and `way` that for the micro-step.
  void run(const Block& block, Moment& now, const ExprPtr& way, const ExprPtr& path) {
    constexpr size_t kMaxNodes = 200;
    for (const Statement& statement : block) {
      if (statement.kind == Statement::Kind::Raise) {
        now.queue.emplace_back(throws_.setting_.alphabet.named(statement.name.text), path);
      } else if (statement.target) {
        const std::string& name = statement.target->text;
        const ExprPtr value = valueOf(statement.value, now);
        const ExprPtr old = before(js::variable(name, statement.place), now);
        const bool isKnown = value && (old || js::isTrue(path)) && !js::hasUnknown(value) && !js::hasUnknown(path);
        ExprPtr& held = now.values[name] = isKnown ? js::conditional(path, value, old) : nullptr;
        if (held && isTooLarge(held, kMaxNodes)) held = nullptr;
      } else {
        const ExprPtr condition = truthOf(statement.value, now, statement.place);
        if (js::isMark(statement, kThrows)) add(both(way, both(path, condition)), statement.place);
        run(statement.body, now, way, both(path, condition));
        run(statement.otherwise, now, way, both(path, negation(condition)));
      }
    }
  }

  void take(const Move& move, Moment now, const ExprPtr& way) {
    constexpr size_t kMostMoves = 32;
    constexpr size_t kMaxNodes = 4000;
    isFollowed_ &= ++moves_ <= kMostMoves;
    if (!isFollowed_) return;
    forEachBlockOf(move, chart_, throws_.draft_,
                   [&](const Block& block, const StateNode* exited, const StateNode* recalled) {
                     run(block, now, way,
                         exited     ? isActive(*exited, now)
                         : recalled ? js::unknown(recalled->name + " is entered", move.place)
                                    : truthValue(true));
                   });
    if (!settles_) return;
    const Passage passage(chart_.root(), move);
    for (const StateNode& state : chart_.states()) {
      if (passage.mayExit(&state)) now.states[state.name] = false;
    }
    for (const StateNode* state : passage.entered()) {
      now.states[state->name] = true;
      if (state->kind != StateNode::Kind::Final) continue;
      now.queue.emplace_back(throws_.completionOf(state->parent), truthValue(true));
      isFollowed_ &= !state->liesInRegion();
    }
    isFollowed_ &= std::ranges::none_of(passage.entered(), &StateNode::isHistory);
    for (ExprPtr rest = offer(nullptr, now, way); !js::isFalse(rest) && !now.queue.empty();) {
      const auto [event, isRaised] = now.queue.front();
      now.queue.pop_front();
      if (event) rest = either(offer(event, now, both(rest, isRaised)), both(rest, negation(isRaised)));
    }
    isFollowed_ &= !isTooLarge(found.when, kMaxNodes);
  }

  /// Returns when no move takes it.
  ExprPtr offer(const Event* event, const Moment& now, ExprPtr way) {
    std::vector<const Move*> offered;
    for (const Move* move : throws_.movesOn(event)) {
      const ExprPtr isThere = isActive(*move->source, now);
      if (js::isFalse(isThere) || !isFollowed_) continue;
      isFollowed_ = std::ranges::none_of(offered, [&](const Move* other) { return goesWith(*move, *other); });
      offered.push_back(move);
      const ExprPtr isTried = both(way, isThere);
      add(both(isTried, truthOf(move->guardThrows.when, now, move->place)), move->guardThrows.by.place());
      const ExprPtr holds = truthOf(move->guard, now, move->place);
      if (!js::isFalse(both(isTried, holds))) take(*move, now, both(isTried, holds));
      way = both(way, negation(both(isThere, holds)));
    }
    return way;
  }

  const Throws& throws_;
  const Chart& chart_;
  const StateNode* source_ = nullptr;
  bool settles_ = false;
  bool isFollowed_ = true;
  size_t moves_ = 0;
  size_t choices_ = 0;
};

Throws::Throws(const Setting& setting, const Draft& draft) : setting_(setting), draft_(draft) {
  for (const auto& [state, actions] : draft.actions)
    inStates_ |= mayThrow(actions.entry) || mayThrow(actions.exit) || mayThrow(actions.initial);
  anywhere_ = inStates_ || std::ranges::any_of(draft.moves, [](const Move& move) {
                return mayThrow(move.action) || !js::isFalse(move.guardThrows.when);
              });
  if (!anywhere_) return;
  hasRegions_ = std::ranges::any_of(setting.chart.states(), &StateNode::isParallel);
  for (const Move& move : draft.moves) byEvent_[move.event].push_back(&move);
  for (auto& [event, moves] : byEvent_)
    std::ranges::stable_sort(moves, std::greater(), [](const Move* move) { return depthOf(move->source); });
  std::set<const StateNode*> mayStay;
  for (const Move* move : movesOn(nullptr)) {
    if (Passage(setting.chart.root(), *move).mayBeActiveAfter(move->source)) mayStay.insert(move->source);
    if (js::isTrue(move->guard) && move->source->children.empty()) transient_.insert(move->source);
  }
  std::erase_if(transient_, [&](const StateNode* state) { return mayStay.contains(state); });
}

std::span<const Move* const> Throws::movesOn(const Event* event) const {
  const auto found = byEvent_.find(event);
  return found == byEvent_.end() ? std::span<const Move* const>() : found->second;
}

const Event* Throws::completionOf(const StateNode* state) const {
  return state ? setting_.alphabet.find({.cause = Edge::Cause::Done, .source = state}) : nullptr;
}

bool Throws::goesWith(const Move& move, const Move& other) {
  // A region that has no move of its own leaves the event to the states around it.
  const auto isAround = [](const StateNode* outer, const StateNode* inner) {
    for (; inner->parent && outer->contains(inner->parent); inner = inner->parent) {
      if (inner->isRegion()) return true;
    }
    return false;
  };
  return areOrthogonal(move.source, other.source) || isAround(move.source, other.source) ||
         isAround(other.source, move.source);
}

Place Throws::firstThrowOf(const Move& move, std::set<const Event*>& queued) const {
  Place first;
  forEachBlockOf(move, setting_.chart, draft_, [&](const Block& block, const StateNode*, const StateNode*) {
    js::forEachStatement(block, [&](const Statement& each) {
      if (!first.source && js::isMark(each, kThrows)) first = each.place;
      if (each.kind == Statement::Kind::Raise) queued.insert(setting_.alphabet.named(each.name.text));
    });
  });
  const Passage passage(setting_.chart.root(), move);
  for (const StateNode* state : passage.entered()) {
    for (const StateNode* done = state; state->kind == StateNode::Kind::Final && done; done = done->parent)
      queued.insert(completionOf(done->parent));
  }
  return first;
}

Place Throws::firstThrowAfter(std::vector<const Move*> taken) const {
  std::set<const Event*> queued = {nullptr};
  std::vector<Passage> passages;
  std::set<const Move*> later;
  for (size_t next = 0, first = taken.size(); next < taken.size();) {
    for (; next < taken.size(); ++next) {
      const Place place = firstThrowOf(*taken[next], queued);
      if (place.source && next >= first) return place;
      passages.emplace_back(setting_.chart.root(), *taken[next]);
    }
    for (const Event* event : queued) {
      for (const Move* move : movesOn(event)) {
        const auto leadsThere = [&](const Passage& passage) {
          return transient_.contains(move->source) ? std::ranges::count(passage.entered(), move->source) > 0
                                                   : passage.mayBeActiveAfter(move->source);
        };
        if (std::ranges::none_of(passages, leadsThere) || !later.insert(move).second) continue;
        if (!js::isFalse(move->guardThrows.when)) return move->guardThrows.by.place();
        taken.push_back(move);
      }
    }
  }
  return {};
}

Throws::Found Throws::after(const Move& move) const {
  if (!anywhere_) return {};
  std::vector<const Move*> together = {&move};
  for (const Move* other : hasRegions_ ? movesOn(move.event) : std::span<const Move* const>()) {
    if (goesWith(move, *other)) together.push_back(other);
  }
  const Place later = firstThrowAfter(together);
  if (together.size() == 1) {
    Step step(*this);
    if (step.follow(move, later.source != nullptr)) return step.found;
  }
  // Every move on the event has this choice in common, so that all the regions stay as they are or none does.
  Found found;
  ExprPtr inGuards = truthValue(false);
  for (const Move* each : together) {
    std::set<const Event*> queued;
    const Place place = firstThrowOf(*each, queued);
    if (place.source && !found.place.source) found = {found.when, place, each == &move};
    if (each == &move || js::isFalse(each->guardThrows.when)) continue;
    const ExprPtr isThere = each->source->parent ? js::inState(each->source->name, move.place) : truthValue(true);
    inGuards = either(inGuards, both(isThere, each->guardThrows.when));
  }
  if (!found.place.source) found.place = later;
  if (found.place.source) {
    js::Fingerprint print;
    print.add(move.event ? move.event->type : "");
    found.when = js::identified(js::unknown("the code here throws", found.place), js::identityOf(print));
  }
  return {either(inGuards, found.when), found.place.source ? found.place : move.place, found.isOwn};
}

}  // namespace fsmcheck::xstate
