// Where code throws, XState keeps the state from before the event. So a move that may lead to such code gets another
// ahead of it, which has that condition as its guard and does nothing but crash. Version 5 then stops. Version 4 hands
// the error to the caller of `send`, and goes on if that catches it.
#include "import/xstate/throws.hpp"

namespace fsmcheck::xstate {
namespace {

using syntax::ExprKind;
using syntax::Statement;

class Crashes {
 public:
  Crashes(Setting& setting, Draft& draft) : setting_(setting), draft_(draft), root_(setting.chart.root()) {}

  void add() {
    const Throws throws(setting_, draft_);
    std::vector<Move> moves;
    for (const Move& move : draft_.moves) {
      if (const auto& [when, by] = move.guardThrows; !js::isFalse(when)) {
        report(by.place(), move.event);
        moves.push_back(crashFor(move, when, by.place()));
      }
      if (const auto [when, place, isOwn] = throws.after(move); !js::isFalse(when)) {
        if (isOwn) report(place, move.event);
        moves.push_back(crashFor(move, js::both(move.guard, when), place));
      }
      moves.push_back(move);
    }
    draft_.moves = std::move(moves);
    draft_.forEachBlock([&](Block& block) { crashInPlace(block, kThrowsAfterwards); });
    // The start has no state before it, so the machine crashes in the one that it enters.
    for (const StateNode* state : throws.inStates() ? enteredWithin(root_, nullptr, {&root_}) : States()) {
      crashInPlace(draft_.actions.at(state).entry, kThrows);
      crashInPlace(draft_.actions.at(state).initial, kThrows);
    }
    if (draft_.crashed.empty()) return;
    ExprPtr running = js::negation(js::variable(draft_.crashed, root_.place));
    if (!caught_.empty()) running = js::either(running, js::variable(caught_, root_.place));
    for (Move& move : draft_.moves) {
      // With no event, a guard that is known stays as false as it was, unless code has thrown within the step.
      const bool mayStartStep =
          move.event ? move.event->kind != syntax::Trigger::Kind::Done : js::hasUnknown(move.guard);
      if (mayStartStep || hasThrows_) move.guard = js::both(running, move.guard);
    }
  }

 private:
  Block crash(bool mayGoOn, Place place) {
    hasThrows_ = true;
    Block block = {js::assignment(draft_.crashFlag(setting_.data, place), js::truthValue(true), place)};
    if (setting_.version != Version::V4) return block;
    if (caught_.empty()) caught_ = draft_.addFlag(setting_.data, "caught", place);
    const ExprPtr goesOn = mayGoOn ? js::unknown("the caller catches the error", place) : js::truthValue(false);
    block.push_back(js::assignment(caught_, goesOn, place));
    return block;
  }

  /// If a throw in a later micro-step is caught, the first one has crashed in its place.
  Move crashFor(const Move& move, ExprPtr guard, Place place) {
    const bool startsStep = move.event && move.event->kind != syntax::Trigger::Kind::Done;
    return {.source = move.source,
            .event = move.event,
            .guard = std::move(guard),
            .action = crash(startsStep, place),
            .place = place,
            .added = true};
  }

  void crashInPlace(Block& block, const std::string& mark) {
    for (Statement& statement : block) {
      crashInPlace(statement.body, mark);
      crashInPlace(statement.otherwise, mark);
      if (!js::isMark(statement, mark)) continue;
      report(statement.place, nullptr);
      statement.body = crash(mark == kThrowsAfterwards, statement.place);
      statement.name = {};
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
  bool hasThrows_ = false;
  std::string caught_;  // In version 4, a flag that lets the machine go on after a crash.
  std::set<std::pair<const void*, size_t>> reported_;
};

}  // namespace

syntax::Remark crashRemark(std::string rule, Place place, const std::string& crashed, const Event* event) {
  const ExprPtr flag = js::variable(crashed, place);
  const ExprPtr crashes = js::both(js::negation(flag), syntax::compound(ExprKind::Primed, {flag}, place));
  const ExprPtr when = event ? js::both(syntax::leaf(ExprKind::EventName, event->name.text, place), crashes) : flag;
  return {.rule = std::move(rule), .place = place, .when = when, .aftermath = flag};
}

void addCrashes(Setting& setting, Draft& draft) { Crashes(setting, draft).add(); }

}  // namespace fsmcheck::xstate
