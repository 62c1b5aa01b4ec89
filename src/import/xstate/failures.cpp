// An invocation may fail whether or not the chart has a transition for that. If none is taken, XState 5 stops the whole
// machine, as does version 4 with `strict`. Otherwise version 4 goes on, and that invocation is never done.
#include <algorithm>

#include <fmt/core.h>

#include "import/xstate/translate.hpp"

namespace fsmcheck::xstate {
namespace {

using Cause = Edge::Cause;
using script::both;
using script::negation;

/// Actors of these kinds fail only by throwing, as any code might.
bool cannotFail(const ValuePtr& invoke, const Definition& definition) {
  ValuePtr logic = option(invoke, "src");
  for (const ValuePtr& layer : definition.implementations) {
    if (!logic || !logic->is(Kind::String)) break;
    if (const ValuePtr named = option(option(layer, "actors"), logic->text)) logic = named;
  }
  return logic && (logic->isCallOf("fromCallback") || logic->isCallOf("fromTransition"));
}

class Failures {
 public:
  Failures(Setting& setting, Draft& draft)
      : setting_(setting),
        draft_(draft),
        isFatal_(setting.version == Version::V5 || isOn(setting.definition.config, "strict")) {
    for (const Move& move : draft.moves) {
      takers_[move.event].push_back(move.source);
      if (script::isTrue(move.guard)) surelyTaken_.emplace(move.event, move.source);
    }
  }

  void add() {
    for (const StateNode& state : setting_.chart.states()) {
      for (size_t i = 0; i < state.invokes.size(); ++i) {
        if (!cannotFail(state.invokes[i], setting_.definition)) addFailure(state, i);
      }
    }
    for (Move& move : draft_.moves) {
      // With no event, a guard that is known stays as false as it was.
      const bool mayStartStep =
          move.event ? move.event->kind != syntax::Trigger::Kind::Done : script::hasUnknown(move.guard);
      if (running_ && mayStartStep) move.guard = both(running_, move.guard);
      if (const auto failed = blocked_.find(move.event); failed != blocked_.end())
        move.guard = both(failed->second, move.guard);
    }
  }

 private:
  bool isHandled(const Event* error, const StateNode* state) const {
    while (state && !surelyTaken_.contains({error, state})) state = state->parent;
    return error && state;
  }

  void addFailure(const StateNode& state, size_t invoke) {
    Alphabet& alphabet = setting_.alphabet;
    const Place place = state.invokes[invoke]->node.place();
    const Edge failure{.cause = Cause::InvokeError, .invoke = invoke, .place = place, .source = &state};
    const Event* done = alphabet.find({.cause = Cause::InvokeDone, .invoke = invoke, .source = &state});
    if (isHandled(alphabet.find(failure), &state) || (!isFatal_ && !done)) return;

    const Event& error = alphabet.addOwn(failure);
    if (!running_) flag_ = draft_.addFlag(setting_.data, isFatal_ ? "crashed" : "failed." + state.name, place);
    const ExprPtr unset = negation(script::variable(flag_, place));
    if (isFatal_) {
      if (!running_) running_ = unset;
    } else {
      blocked_[done] = blocked_[&error] = unset;
      draft_.actions[&state].exit.push_back(script::assignment(flag_, script::truthValue(false), place));
    }
    // The failure stands where it is offered the event last.
    const States& takers = takers_[&error];
    const bool isOwn =
        std::all_of(takers.begin(), takers.end(), [&](const StateNode* each) { return state.contains(each); });
    const StateNode* source = isOwn ? &state : &setting_.chart.root();
    draft_.moves.push_back({.source = source,
                            .event = &error,
                            .guard = source == &state ? script::truthValue(true) : script::inState(state.name, place),
                            .action = {script::assignment(flag_, script::truthValue(true), place)},
                            .place = place});
    setting_.diagnostics.note(place, fmt::format("if this invocation fails and no onError takes that, {}",
                                                 isFatal_ ? "the machine crashes" : "it is never done"));
  }

  Setting& setting_;
  Draft& draft_;
  bool isFatal_;
  std::map<const Event*, States> takers_;
  std::set<std::pair<const Event*, const StateNode*>> surelyTaken_;
  std::string flag_;
  ExprPtr running_;                          // Null while nothing can crash the machine.
  std::map<const Event*, ExprPtr> blocked_;  // The condition that an invocation has not failed, by its events.
};

}  // namespace

void addFailures(Setting& setting, Draft& draft) { Failures(setting, draft).add(); }

}  // namespace fsmcheck::xstate
