// Two states may lead to each other by eventless transitions whose guards are opposites that cannot be translated. As
// free choices those could go round for ever. A round that changes nothing can be left out of any run that settles, so
// such a transition is taken at most once in a step.
#include <algorithm>

#include "import/xstate/passage.hpp"

namespace fsmcheck::xstate {
namespace {

using syntax::ExprKind;

/// Whether a free choice can always make it false.
bool isAvoidable(const ExprPtr& guard) {
  if (guard->kind == ExprKind::And) return std::any_of(guard->operands.begin(), guard->operands.end(), isAvoidable);
  return (guard->kind == ExprKind::Not ? guard->operands[0] : guard)->kind == ExprKind::Unknown;
}

/// The transition that a move comes from, if it may do anything: then taking it once covers taking it again.
const Edge* unknownEdgeOf(const Move& move) {
  const auto found = std::ranges::find_if(move.source->edges, [&](const Edge& edge) {
    return edge.cause == Edge::Cause::Always && edge.config && edge.config->rest &&
           edge.place.offset == move.place.offset;
  });
  return move.unseen && found != move.source->edges.end() ? &*found : nullptr;
}

class Circles {
 public:
  Circles(const StateNode& root, const Draft& draft) : root_(root), draft_(draft) {
    for (const Move& move : draft.moves) {
      if (!move.event) bySource_[move.source].push_back(&move);
    }
  }

  /// Whether the move can follow itself, and only by moves that change nothing but the active state.
  bool goesRoundIdly(const Move& move) const {
    const std::set<const Move*> after = following(move);
    const auto disturbs = [&](const auto& entry) {
      return std::any_of(entry.second.begin(), entry.second.end(), [&](const Move* other) {
        const bool isOnTheWay = after.contains(other) && !isIdle(*other) && following(*other).contains(&move);
        return isOnTheWay || (areOrthogonal(other->source, move.source) && !isIdle(*other));
      });
    };
    return after.contains(&move) && std::none_of(bySource_.begin(), bySource_.end(), disturbs);
  }

 private:
  std::set<const Move*> following(const Move& first) const {
    std::set<const Move*> found;
    for (std::vector<const Move*> pending = {&first}; !pending.empty();) {
      const Move& move = *pending.back();
      pending.pop_back();
      const Passage passage(root_, move);
      States active = passage.entered();
      for (const StateNode* state = move.source; state; state = state->parent) {
        if (!passage.mayExit(state)) active.push_back(state);
      }
      for (const StateNode* state : active) {
        const auto own = bySource_.find(state);
        if (own == bySource_.end()) continue;
        std::copy_if(own->second.begin(), own->second.end(), std::back_inserter(pending),
                     [&](const Move* next) { return found.insert(next).second; });
      }
    }
    return found;
  }

  bool isIdle(const Move& move) const {
    const Passage passage(root_, move);
    const auto acts = [&](const StateNode* state) {
      const StateActions& actions = draft_.actions.at(state);
      return !actions.entry.empty() || !actions.initial.empty() || state->kind == StateNode::Kind::Final;
    };
    const auto actsOnExit = [&](const auto& entry) {
      return (!entry.second.exit.empty() && passage.mayExit(entry.first)) ||
             (entry.first->isHistory() && passage.mayExit(entry.first->parent));
    };
    return move.action.empty() && std::none_of(passage.entered().begin(), passage.entered().end(), acts) &&
           std::none_of(draft_.actions.begin(), draft_.actions.end(), actsOnExit);
  }

  const StateNode& root_;
  const Draft& draft_;
  std::map<const StateNode*, std::vector<const Move*>> bySource_;
};

}  // namespace

Block stopCircling(Setting& setting, Draft& draft) {
  const Circles circles(setting.chart.root(), draft);
  std::vector<Move*> circling;
  for (Move& move : draft.moves) {
    if (move.event || !isAvoidable(move.guard)) continue;
    if (unknownEdgeOf(move) || (!move.targets.empty() && circles.goesRoundIdly(move))) circling.push_back(&move);
  }
  if (!circling.empty()) setting.trust.circle = circling[0]->place;
  Block forget;
  std::map<const void*, std::string> flags;
  for (Move* move : circling) {
    std::string& taken = flags[unknownEdgeOf(*move) ? static_cast<const void*>(unknownEdgeOf(*move)) : move];
    if (taken.empty()) {
      taken = draft.addFlag(setting.data, "left." + move->source->name, move->place);
      forget.push_back(js::assignment(taken, js::truthValue(false), move->place));
    }
    move->guard = js::both(js::negation(js::variable(taken, move->place)), move->guard);
    move->action.push_back(js::assignment(taken, js::truthValue(true), move->place));
  }
  return forget;
}

}  // namespace fsmcheck::xstate
