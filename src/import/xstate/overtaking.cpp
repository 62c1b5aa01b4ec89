// An action with no implementation may raise any events. Each of those is a step of its own, as if it came from
// outside, which covers all that it can do but one thing: be taken ahead of an event that the chart queues after it. So
// where a step can queue an event after such an action, any queued event may be held back, and come as a later step.
#include <algorithm>

#include <fmt/core.h>

#include "import/xstate/passage.hpp"

namespace fsmcheck::xstate {
namespace {

using syntax::Statement;
using TriggerKind = syntax::Trigger::Kind;

bool isDone(const Event* event) { return event && event->kind == TriggerKind::Done; }

/// Finds an action with no implementation after which the same step may queue an event.
class Exposure {
 public:
  Exposure(const Setting& setting, const Draft& draft)
      : setting_(setting), draft_(draft), start_(startOf(setting.chart.root())), completions_(completionsOf(draft)) {
    for (const auto& [state, actions] : draft.actions) {
      if (actions.unseenOnExit || countRaises(actions.exit) > 0) actOnExit_.push_back(state);
    }
    for (const Move& move : draft.moves) {
      if (!move.event || isQueued(move.event)) settling_.push_back(&move);
      if (move.source->liesInRegion()) inRegions_.emplace(move.event, &move);
    }
  }

  Unseen find() {
    if (completions_.empty() && setting_.raised.empty()) return {};
    if (Unseen action = exposedBy(start_)) return action;
    for (const Move& move : draft_.moves) {
      if (Unseen action = exposedBy(move)) return action;
    }
    return {};
  }

 private:
  bool isQueued(const Event* event) const { return isDone(event) || setting_.raised.contains(event); }

  Unseen exposedBy(const Move& move) {
    const Passage passage(setting_.chart.root(), move);
    Unseen action = move.unseen;
    for (const StateNode* state : passage.entered()) action = action ? action : draft_.actions.at(state).unseenOnEntry;
    for (const StateNode* state : actOnExit_) {
      if (!action && &move != &start_ && passage.mayExit(state)) action = draft_.actions.at(state).unseenOnExit;
    }
    return action && leadsToQueueing(move) ? action : Unseen();
  }

  bool queues(const Move& move, const Passage& passage) const {
    const auto onEntry = [&](const StateNode* state) {
      const StateActions& actions = draft_.actions.at(state);
      const auto completes = [&](const StateNode* outer) { return outer->contains(state); };
      return countRaises(actions.entry) + countRaises(actions.initial) > 0 ||
             (state->kind == StateNode::Kind::Final &&
              std::any_of(completions_.begin(), completions_.end(), completes));
    };
    const auto onExit = [&](const StateNode* state) {
      return passage.mayExit(state) && countRaises(draft_.actions.at(state).exit) > 0;
    };
    return countRaises(move.action) > 0 || std::any_of(passage.entered().begin(), passage.entered().end(), onEntry) ||
           std::any_of(actOnExit_.begin(), actOnExit_.end(), onExit);
  }

  /// Of the move itself, those that are taken along with it, and those that may follow before the step ends.
  bool leadsToQueueing(const Move& first) {
    std::vector<const Move*> pending = {&first};
    while (!pending.empty()) {
      const Move& move = *pending.back();
      pending.pop_back();
      if (!followed_.insert(&move).second) continue;
      const Passage passage(setting_.chart.root(), move);
      if (queues(move, passage)) return true;
      // An event from outside finds the queue empty.
      const bool mayFindQueued = &move != &start_ && (!move.event || isQueued(move.event));
      for (const Move* next : settling_) {
        if ((!next->event || mayFindQueued) && passage.mayBeActiveAfter(next->source)) pending.push_back(next);
      }
      for (auto [other, end] = inRegions_.equal_range(move.event); other != end; ++other) {
        if (areOrthogonal(move.source, other->second->source)) pending.push_back(other->second);
      }
    }
    return false;
  }

  const Setting& setting_;
  const Draft& draft_;
  Move start_;
  std::set<const StateNode*> completions_;
  States actOnExit_;
  std::vector<const Move*> settling_;  // Those that may be taken after a step's first.
  std::multimap<const Event*, const Move*> inRegions_;
  std::set<const Move*> followed_;  // None of these leads to queueing.
};

class Delayer {
 public:
  Delayer(Setting& setting, Draft& draft, syntax::Name action)
      : setting_(setting), draft_(draft), action_(std::move(action)) {}

  void run() {
    for (auto& [state, actions] : draft_.actions) {
      for (Block* block : {&actions.entry, &actions.exit, &actions.initial}) delayRaises(*block);
    }
    std::vector<Move> moves;
    for (Move& move : draft_.moves) {
      delayRaises(move.action);
      if (isDone(move.event)) {
        addHolding(move, moves);
        addLate(move, moves);
      }
      moves.push_back(std::move(move));
    }
    // The root is offered what no state takes.
    const StateNode& root = setting_.chart.root();
    for (const Event* done : completions_) {
      const Move untaken{.source = &root, .event = done, .guard = js::truthValue(true), .place = done->name.place};
      if (mayGoUntaken(done, moves)) addHolding(untaken, moves);
      addLate(untaken, moves);
    }
    draft_.moves = std::move(moves);
  }

 private:
  struct Late {
    const Event* event = nullptr;
    std::string flag;  // Whether one is held back.
  };

  ExprPtr overtaken(const std::string& event) const {
    return js::unknown(fmt::format("{} raises an event ahead of {}", action_.text, event), action_.place);
  }

  /// The environment can send whatever the chart raises, so it is enough not to raise it.
  void delayRaises(Block& block) const {
    Block delayed;
    for (Statement& statement : block) {
      delayRaises(statement.body);
      delayRaises(statement.otherwise);
      const bool isRaise = statement.kind == Statement::Kind::Raise;
      const ExprPtr inTime = isRaise ? js::negation(overtaken(statement.name.text)) : js::truthValue(true);
      const Place place = statement.place;
      js::appendIf(delayed, inTime, {std::move(statement)}, {}, place);
    }
    block = std::move(delayed);
  }

  /// Whether no state that holds a completion back need be active when its turn comes.
  bool mayGoUntaken(const Event* done, const std::vector<Move>& moves) const {
    const StateNode* owner = done->owners[0];
    const auto exitsFirst = [&](const Move& move) {
      const bool mayComeFirst = isDone(move.event) ? !move.event->owners[0]->contains(owner)
                                                   : !move.event || setting_.raised.contains(move.event);
      return mayComeFirst && Passage(setting_.chart.root(), move).mayExit(owner);
    };
    return !holders_.contains({done, owner}) || std::any_of(moves.begin(), moves.end(), exitsFirst);
  }

  /// Ahead of a state's first move for a completion, one that holds it back.
  void addHolding(const Move& move, std::vector<Move>& moves) {
    const syntax::Name& name = move.event->name;
    Late& late = late_[move.event];
    if (!late.event) {
      late = {&setting_.alphabet.add({"late." + name.text, name.place}),
              draft_.addFlag(setting_.data, "held." + name.text, name.place)};
      completions_.push_back(move.event);
    }
    if (holders_.emplace(move.event, move.source).second) {
      moves.push_back({.source = move.source,
                       .event = move.event,
                       .guard = overtaken(name.text),
                       .action = {js::assignment(late.flag, js::truthValue(true), move.place)},
                       .place = move.place});
    }
  }

  void addLate(const Move& move, std::vector<Move>& moves) const {
    const Late& late = late_.at(move.event);
    Move& copy = moves.emplace_back(move);
    copy.event = late.event;
    copy.guard = js::both(js::variable(late.flag, move.place), move.guard);
    // Several may have been held back.
    copy.action.insert(copy.action.begin(),
                       js::assignment(late.flag, overtaken("another " + move.event->name.text), move.place));
  }

  Setting& setting_;
  Draft& draft_;
  syntax::Name action_;
  std::map<const Event*, Late> late_;
  std::vector<const Event*> completions_;  // The keys of `late_`, in the order of the text.
  std::set<std::pair<const Event*, const StateNode*>> holders_;
};

}  // namespace

void allowOvertaking(Setting& setting, Draft& draft) {
  if (Unseen action = Exposure(setting, draft).find()) Delayer(setting, draft, std::move(*action)).run();
}

}  // namespace fsmcheck::xstate
