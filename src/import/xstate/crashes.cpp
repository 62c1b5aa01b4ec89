// Code that throws stops the machine, and XState keeps the state from before the event. So a move whose actions may
// throw gets another ahead of it, which has that condition as its guard and does nothing but crash.
#include <algorithm>

#include <fmt/core.h>

#include "import/xstate/passage.hpp"

namespace fsmcheck::xstate {
namespace {

using syntax::ExprKind;
using syntax::Statement;

/// Runs blocks on symbols, to find when they throw in terms of the state before them.
class ThrowFinder {
 public:
  void run(const Block& block, const ExprPtr& path) {
    for (const Statement& statement : block) {
      if (statement.kind == Statement::Kind::Raise) continue;
      // The data may have changed since the guard, so the same code need not give the same value.
      const ExprPtr value = before(js::replaceUnknowns(statement.value, [&](const ExprPtr& choice) {
        return js::identified(choice, fmt::format("{}.{}", js::identityOf(*choice), choices_++));
      }));
      if (statement.target) {
        const std::string& name = statement.target->text;
        const ExprPtr old = before(js::variable(name, statement.place));
        const bool isKnown = value && old && !js::hasUnknown(value) && !js::hasUnknown(path);
        values_[name] = isKnown ? unlessTooLarge(js::conditional(path, value, old)) : nullptr;
        continue;
      }
      const ExprPtr condition = value ? value : js::unknown("the code here throws", statement.place);
      if (js::isMark(statement, kThrows)) {
        if (js::isFalse(when)) place = statement.place;
        when = js::either(when, js::both(path, condition));
      }
      run(statement.body, js::both(path, condition));
      run(statement.otherwise, js::both(path, js::negation(condition)));
    }
  }

  ExprPtr when = js::truthValue(false);
  Place place;

 private:
  static ExprPtr unlessTooLarge(const ExprPtr& expr) {
    constexpr size_t kMaxNodes = 200;
    size_t nodes = 0;
    js::forEachNode(expr, [&](const syntax::Expr&) { ++nodes; });
    return nodes > kMaxNodes ? nullptr : expr;
  }

  /// Null if it is not known.
  ExprPtr before(const ExprPtr& expr) const {
    if (expr->kind == ExprKind::Name) return values_.contains(expr->text) ? values_.at(expr->text) : expr;
    if (expr->operands.empty() || expr->kind == ExprKind::Member || expr->kind == ExprKind::Unknown) return expr;
    syntax::Expr result = *expr;
    for (ExprPtr& operand : std::span(result.operands).subspan(expr->kind == ExprKind::Call ? 1 : 0)) {
      operand = before(operand);
      if (!operand) return nullptr;
    }
    return std::make_shared<const syntax::Expr>(std::move(result));
  }

  std::map<std::string, ExprPtr> values_;
  size_t choices_ = 0;
};

bool mayThrow(const Block& block) {
  bool found = false;
  js::forEachStatement(block, [&](const Statement& each) { found |= js::isMark(each, kThrows); });
  return found;
}

class Crashes {
 public:
  Crashes(Setting& setting, Draft& draft) : setting_(setting), draft_(draft), root_(setting.chart.root()) {
    for (const auto& [state, actions] : draft.actions)
      statesThrow_ |= mayThrow(actions.entry) || mayThrow(actions.exit) || mayThrow(actions.initial);
  }

  void add() {
    std::vector<Move> moves;
    for (const Move& move : draft_.moves) {
      if (!js::isFalse(move.guardThrows.when))
        moves.push_back(crashFor(move, move.guardThrows.when, move.guardThrows.by.place()));
      if (statesThrow_ || mayThrow(move.action)) {
        const ThrowFinder found = follow(move);
        const ExprPtr when =
            js::isFalse(found.when) || isAlone(move) ? found.when : js::unknown("the code here throws", found.place);
        if (!js::isFalse(when)) moves.push_back(crashFor(move, js::both(move.guard, when), found.place));
      }
      moves.push_back(move);
    }
    draft_.moves = std::move(moves);
    addStart();
    if (draft_.crashed.empty()) return;
    const ExprPtr running = js::negation(js::variable(draft_.crashed, root_.place));
    for (Move& move : draft_.moves) {
      // With no event, a guard that is known stays as false as it was, unless code has thrown within the step.
      const bool mayStartStep =
          move.event ? move.event->kind != syntax::Trigger::Kind::Done : js::hasUnknown(move.guard);
      if (mayStartStep || !reported_.empty()) move.guard = js::both(running, move.guard);
    }
  }

 private:
  ThrowFinder follow(const Move& move) const {
    const Passage passage(root_, move);
    ThrowFinder finder;
    const auto& states = setting_.chart.states();
    for (auto state = states.rbegin(); state != states.rend(); ++state) {
      const Block& exit = draft_.actions.at(&*state).exit;
      if (exit.empty() || !passage.mayExit(&*state)) continue;
      finder.run(exit, state->contains(move.source) ? js::truthValue(true) : js::inState(state->name, move.place));
    }
    finder.run(move.action, js::truthValue(true));
    const auto isHistory = [](const StateNode* state) { return state->isHistory(); };
    const bool recalls = std::any_of(passage.entered().begin(), passage.entered().end(), isHistory);
    States entered = passage.entered();
    std::stable_partition(entered.begin(), entered.end(), [](const StateNode* state) { return !state->parent; });
    for (const StateNode* state : entered) {
      const auto isTarget = [&](const StateNode* target) { return state->towards(target); };
      const ExprPtr path = recalls ? js::unknown(state->name + " is entered", move.place) : js::truthValue(true);
      finder.run(draft_.actions.at(state).entry, path);
      if (std::none_of(move.targets.begin(), move.targets.end(), isTarget))
        finder.run(draft_.actions.at(state).initial, path);
    }
    return finder;
  }

  /// Another region's move may change the data first, or be taken in its place.
  bool isAlone(const Move& move) const {
    return !move.source->liesInRegion() ||
           std::none_of(draft_.moves.begin(), draft_.moves.end(), [&](const Move& other) {
             return other.event == move.event && areOrthogonal(other.source, move.source);
           });
  }

  Move crashFor(const Move& move, ExprPtr guard, Place place) {
    report(place, move.event);
    return {.source = move.source,
            .event = move.event,
            .guard = std::move(guard),
            .action = {js::assignment(draft_.crashed, js::truthValue(true), place)},
            .place = place,
            .added = true};
  }

  /// The start has no state before it, so the machine crashes in the one that it enters.
  void addStart() {
    if (!statesThrow_) return;
    const std::function<void(Block&)> crashInPlace = [&](Block& block) {
      for (Statement& statement : block) {
        crashInPlace(statement.body);
        crashInPlace(statement.otherwise);
        if (!js::isMark(statement, kThrows)) continue;
        report(statement.place, nullptr);
        statement.name = {};
        statement.body = {js::assignment(draft_.crashed, js::truthValue(true), statement.place)};
      }
    };
    for (const StateNode* state : enteredWithin(root_, nullptr, {&root_})) {
      crashInPlace(draft_.actions.at(state).entry);
      crashInPlace(draft_.actions.at(state).initial);
    }
  }

  void report(Place place, const Event* event) {
    draft_.crashFlag(setting_.data, place);
    if (!reported_.emplace(place.source, place.offset).second) return;
    setting_.diagnostics.note(place, "if this code throws, the machine crashes");
    setting_.remarks.push_back(crashRemark(
        "uncaught-throw", place, draft_.crashed,
        event && event->kind == syntax::Trigger::Kind::Event && !setting_.raised.contains(event) ? event : nullptr));
    setting_.remarks.back().message = setting_.version == Version::V4
                                          ? "this code can throw, and nothing in the machine catches that"
                                          : "this code can throw, which stops the machine";
    setting_.remarks.back().hint = "test the value first, or catch the error";
  }

  Setting& setting_;
  Draft& draft_;
  const StateNode& root_;
  bool statesThrow_ = false;
  std::set<std::pair<const void*, size_t>> reported_;
};

}  // namespace

syntax::Remark crashRemark(std::string rule, Place place, const std::string& crashed, const Event* event) {
  const ExprPtr flag = js::variable(crashed, place);
  const ExprPtr when = !event ? flag
                              : js::both(syntax::leaf(ExprKind::EventName, event->name.text, place),
                                         syntax::compound(ExprKind::Primed, {flag}, place));
  return {.rule = std::move(rule), .place = place, .when = when, .aftermath = flag};
}

void addCrashes(Setting& setting, Draft& draft) { Crashes(setting, draft).add(); }

}  // namespace fsmcheck::xstate
