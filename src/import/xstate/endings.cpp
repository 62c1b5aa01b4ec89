// A timeout strikes once, and an invocation ends once, whether or not the chart has a transition for that. Where its
// state may stay active afterwards, a flag says that it is spent. A failure that no transition takes stops the whole
// machine in XState 5, and in version 4 with `strict`.
#include <algorithm>

#include <fmt/core.h>

#include "import/xstate/passage.hpp"

namespace fsmcheck::xstate {
namespace {

using Cause = Edge::Cause;
using js::assignment;
using js::truthValue;

/// What an invocation may run, by any of the machine's implementations.
Values logicsOf(const ValuePtr& invoke, const Setting& setting) {
  const ValuePtr source = option(invoke, "src");
  if (!source || !source->is(Kind::String)) return {source};
  const char* table = setting.version == Version::V4 ? "services" : "actors";
  Values logics = {nullptr};
  for (const ValuePtr& layer : setting.definition.implementations) {
    if (!logics[0]) logics[0] = option(option(layer, table), source->text);
  }
  for (const Variant& variant : setting.variants.all) {
    if (const ValuePtr named = option(option(variant.implementations, table), source->text)) logics.push_back(named);
  }
  return logics;
}

/// Actors of these kinds fail only by throwing.
bool isNeverDone(const ValuePtr& logic) {
  return logic && (logic->isCallOf("fromCallback") || logic->isCallOf("fromTransition"));
}

/// Whether the files show a promise that can be rejected.
bool plainlyFails(const ValuePtr& logic) {
  if (!logic || !logic->isCallOf("fromPromise")) return false;
  bool fails = false;
  js::argument(logic->items, 0)->node.walk([&](Node node) {
    const bool isCaught = node.is("try_statement") && node.field("handler");
    fails |= node.is("throw_statement") || node.text() == "reject" || node.text() == "fetch";
    return !isCaught;
  });
  return fails;
}

/// Whether a service of version 4 gives a promise or a callback, and so no machine.
bool isNoMachine(const ValuePtr& logic) {
  if (!logic || !logic->is(Kind::Function)) return false;
  Node result = js::unwrap(logic->node.field("body"));
  if (result.child(0).is("return_statement")) result = js::unwrap(result.child(0).child(0));
  const Node callee = js::calledBy(result);
  const std::string_view name = js::baseOf(callee).text();
  const std::string_view method = callee.field("property").text();
  return logic->node.hasToken("async") || js::isFunction(result) || name == "Promise" || name == "fetch" ||
         method == "then" || method == "catch";
}

class Endings {
 public:
  Endings(Setting& setting, Draft& draft)
      : setting_(setting),
        draft_(draft),
        root_(setting.chart.root()),
        failureIsFatal_(setting.version == Version::V5 || isOn(setting.definition.config, "strict")) {
    for (size_t i = 0; i < draft.moves.size(); ++i) {
      const Move& move = draft.moves[i];
      if (!move.event || move.event->owners.empty()) continue;
      takers_[move.event].push_back(i);
      if (js::isTrue(move.guard)) surelyTaken_.emplace(move.event, move.source);
    }
  }

  void add() {
    for (const StateNode& state : setting_.chart.states()) {
      std::set<const Event*> timeouts;
      for (const Edge& edge : state.edges) {
        const Event* timeout = edge.cause == Cause::After ? setting_.alphabet.find(edge) : nullptr;
        if (timeout && timeouts.insert(timeout).second) spend(state, {timeout}, timeout->name.text, edge.place);
      }
      for (size_t i = 0; i < state.invokes.size(); ++i) {
        const Values logics = logicsOf(state.invokes[i], setting_);
        const bool isEndless = std::ranges::all_of(logics, isNeverDone);
        if (isEndless) dropSuccess(state, i);
        if (!isEndless || mayThrow(logics)) addInvocation(state, i, logics);
      }
    }
    for (const Event* event : order_) renew(event);
  }

 private:
  bool isSurelyTaken(const Event* event, const StateNode* state) const {
    while (state && !surelyTaken_.contains({event, state})) state = state->parent;
    return state;
  }

  void dropSuccess(const StateNode& state, size_t invoke) {
    const Event* success = setting_.alphabet.find({.cause = Cause::InvokeDone, .invoke = invoke, .source = &state});
    if (!success || success->owners.size() > 1) return;
    for (const size_t taker : takers_[success]) draft_.moves[taker].require(truthValue(false));
    for (const Edge& edge : state.edges) {
      if (edge.cause != Cause::InvokeDone || edge.invoke != invoke) continue;
      setting_.remarks.push_back({.rule = "dead-transition",
                                  .place = edge.place,
                                  .message = "this onDone is never taken: an actor of that kind is never done",
                                  .hint = "have it send an event back, or use fromPromise"});
    }
  }

  /// Where the files show no `throw`, it is assumed that none does.
  bool mayThrow(const Values& logics) {
    return std::ranges::any_of(logics, [&](const ValuePtr& logic) {
      const Node code = js::argument(logic->items, 0)->node;
      if (!setting_.trust.unseenRead.source) setting_.trust.unseenRead = code.place();
      return bool{setting_.evaluator.calls().of(code).thrower};
    });
  }

  /// Adds a move for the event where it is offered last.
  size_t addFallback(const StateNode& owner, const Event* event, Place place) {
    const auto isWithin = [&](size_t taker) { return owner.contains(draft_.moves[taker].source); };
    const bool isOwn = std::all_of(takers_[event].begin(), takers_[event].end(), isWithin);
    draft_.moves.push_back({.source = isOwn ? &owner : &root_,
                            .event = event,
                            .guard = isOwn ? truthValue(true) : js::inState(owner.name, place),
                            .place = place,
                            .added = true});
    return draft_.moves.size() - 1;
  }

  void addInvocation(const StateNode& state, size_t invoke, const Values& logics) {
    const bool isSureToFail = plainlyFails(logics[0]);
    Alphabet& alphabet = setting_.alphabet;
    const Place place = state.invokes[invoke]->node.place();
    const Edge success{.cause = Cause::InvokeDone, .invoke = invoke, .place = place, .source = &state};
    const Edge failure{.cause = Cause::InvokeError, .invoke = invoke, .place = place, .source = &state};
    const bool isAwaited = alphabet.find(success) || alphabet.find(failure);
    if (!isAwaited && !failureIsFatal_) return;

    const Event* error = &alphabet.addOwn(failure);
    if (failureIsFatal_ && !isSurelyTaken(error, &state)) {
      const std::string& crashed = draft_.crashFlag(setting_.data, place);
      syntax::Remark& remark = setting_.remarks.emplace_back(crashRemark("no-on-error", place, crashed, error));
      remark.message = "this invoke has no onError, so the machine stops if it fails";
      if (option(state.invokes[invoke], "onError"))
        remark.message = "no onError of this invoke may take its failure, and then the machine stops";
      remark.hint = "add an onError with no guard";
      remark.sure = isSureToFail;
      draft_.moves[addFallback(state, error, place)].action = {assignment(crashed, truthValue(true), place)};
      surelyTaken_.emplace(error, &state);
      setting_.diagnostics.note(place, "if this invocation fails and no onError takes that, the machine crashes");
    } else if (!failureIsFatal_ && takers_[error].empty()) {
      const ExprPtr fails = syntax::leaf(js::ExprKind::EventName, error->name.text, place);
      setting_.remarks.push_back(
          {.rule = "no-on-error",
           .place = place,
           .message = fmt::format("this invoke has no onError, so if it fails the machine goes on waiting in '{}'",
                                  state.name),
           .hint = "add an onError with no guard",
           .when = fails,
           .aftermath = fails,
           .sure = isSureToFail});
    }
    if (setting_.version == Version::V4 && !std::ranges::all_of(logics, isNoMachine))
      mayGoOn_.insert(takers_[error].begin(), takers_[error].end());
    const std::string_view name = error->name.text;
    if (isAwaited) spend(state, {&alphabet.addOwn(success), error}, name.substr(name.find('.') + 1), place);
  }

  /// Lets at most one of the events happen for each time that `owner` is entered.
  void spend(const StateNode& owner, const std::vector<const Event*>& events, std::string_view name, Place place) {
    std::vector<size_t> takers;
    for (const Event* event : events) {
      takers.insert(takers.end(), takers_[event].begin(), takers_[event].end());
      if (!isSurelyTaken(event, &owner)) takers.push_back(addFallback(owner, event, place));
    }
    const auto leaves = [&](size_t taker) { return Passage(root_, draft_.moves[taker]).mayExit(&owner); };
    // Where several states have invocations of one id, the first one that needs a flag makes it for all.
    const auto isFor = [&](size_t taker) { return mayBeActiveTogether(draft_.moves[taker].source, &owner); };
    const auto outlasts = [&](size_t taker) { return isFor(taker) && !leaves(taker); };
    if (std::none_of(takers.begin(), takers.end(), outlasts)) return;
    Spent& spent = spent_[events[0]];
    if (spent.flag.empty()) {
      spent.flag = draft_.addFlag(setting_.data, fmt::format("spent.{}", name), place);
      order_.push_back(events[0]);
    }
    for (const size_t taker : takers) {
      Move& move = draft_.moves[taker];
      const ExprPtr ends =
          mayGoOn_.contains(taker) ? js::unknown("the service ends with its error", move.place) : truthValue(true);
      if (outlasts(taker) && spent.setters.insert(taker).second)
        move.action.push_back(assignment(spent.flag, ends, move.place));
      if (spent.readers.insert(taker).second) move.require(js::negation(js::variable(spent.flag, place)));
      spent.mayLinger |= move.source != &owner && move.source != &root_;
    }
  }

  void renew(const Event* event) {
    const Spent& spent = spent_.at(event);
    for (const StateNode* owner : event->owners) {
      StateActions& actions = draft_.actions[owner];
      actions.exit.push_back(assignment(spent.flag, truthValue(false), event->name.place));
      if (spent.mayLinger || event->owners.size() > 1) actions.entry.push_back(actions.exit.back());
    }
  }

  struct Spent {
    std::string flag;
    std::set<size_t> setters;
    std::set<size_t> readers;
    bool mayLinger = false;  // A region may set it in the micro-step in which another leaves the state.
  };

  Setting& setting_;
  Draft& draft_;
  const StateNode& root_;
  bool failureIsFatal_;
  std::map<const Event*, std::vector<size_t>> takers_;  // The moves that the chart itself has.
  std::set<std::pair<const Event*, const StateNode*>> surelyTaken_;
  std::set<size_t> mayGoOn_;  // The moves that take the error of what may be a machine that has only escalated it.
  std::map<const Event*, Spent> spent_;
  std::vector<const Event*> order_;  // The keys of `spent_`, as in the text.
};

}  // namespace

void addEndings(Setting& setting, Draft& draft) { Endings(setting, draft).add(); }

}  // namespace fsmcheck::xstate
