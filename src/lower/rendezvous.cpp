// The parts of an action choose their moves independently, so a pair has to be one move of the sender's part. It sets
// the receiver's state as it would a variable.
#include "lower/rendezvous.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "lower/tiers.hpp"
#include "term/linear.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

class Rendezvous {
 public:
  Rendezvous(const model::Model& model, System& system)
      : model_(model), system_(system), terms_(*system.terms), yes_(terms_.boolean(true)) {}

  void run() {
    for (Action& action : std::exchange(system_.actions, {})) {
      const bool receives = action.event != kNone && model_.isRendezvous(model_.events[action.event]);
      (receives ? receivers_[action.event] : system_.actions.emplace_back()) = std::move(action);
    }
    for (Action& action : system_.actions) {
      for (Part& part : action.parts) {
        std::vector<Move> joined;
        for (const Move& move : part.moves) addPairs(action, move, joined);
        part.moves = std::move(joined);
      }
    }
    dropUnusedEffects();
  }

 private:
  void addPairs(const Action& action, const Move& move, std::vector<Move>& into) {
    Move alone = move;  // It makes no offer, or faults on the way to it.
    for (const Transfer& offer : std::vector(system_.effects[move.effect].transfers)) {
      const model::Channel& channel = model_.channelOf(offer.message);
      if (channel.kind != model::Channel::Kind::Sync) continue;
      if (move.transition == kNone || action.internal) {
        fail(model_.machines[offer.machine].place,
             fmt::format("this statechart may send on the sync channel '{}' while it takes another transition",
                         channel.name),
             "give the sending transition an event that no other region takes and that is never raised");
      }
      alone.guard = alone.guard && !offer.when;
      for (const uint32_t event : model_.messages[offer.message].events) {
        const auto receiver = receivers_.find(event);
        if (receiver == receivers_.end() || model_.events[event].machine == offer.machine) continue;
        requireBystander(action, model_.events[event].machine, move);
        for (const Move& taking : receiver->second.parts.front().moves) {
          const Move pair = paired(move, offer, receiver->second, taking, action.parts.size() > 1);
          if (!pair.guard.isFalse()) into.push_back(pair);
        }
      }
    }
    if (!alone.guard.isFalse()) into.push_back(alone);
  }

  void requireBystander(const Action& action, uint32_t machine, const Move& sending) const {
    const auto isOwn = [&](const Part& part) { return part.machine == machine; };
    if (std::none_of(action.parts.begin(), action.parts.end(), isOwn)) return;
    fail(model_.transitions[sending.transition].place,
         fmt::format("{} takes part in the event {}, so it cannot receive this transition's message in the same step",
                     model_.machines[machine].name, model_.events[action.event].name),
         "send on an event of the sender's own, or pass the values as the event's arguments");
  }

  /// With `mayClash`, another part may want the same receiver, which is then a fault.
  Move paired(Move move, const Transfer& offer, const Action& receiver, const Move& taking, bool mayClash) {
    const Part& part = receiver.parts.front();
    Effect theirs = system_.effects[taking.effect];
    TermMap<Term> given;
    for (size_t i = 0; i < offer.values.size(); ++i) given[receiver.arguments[i]] = offer.values[i];
    const Term control =
        system_.variables[part.control == kNone ? model_.machines[part.machine].control : part.control].term;
    const Term isAtSource = taking.source == kNone ? yes_ : equal(control, taking.source);
    move.guard = simplifyGiven(move.guard, offer.when && isAtSource) && offer.when && isAtSource &&
                 substitute(taking.guard, given);
    if (move.guard.isFalse()) return move;
    if (++pairs_ > Tiers::kMaxMoves / 10) {
      fail(model_.transitions[move.transition].place,
           fmt::format("senders and receivers on sync channels make more than {} pairs of transitions",
                       Tiers::kMaxMoves / 10));
    }

    Effect effect = system_.effects[move.effect];
    for (const Term choice : theirs.choices)
      effect.choices.push_back(given[choice] =
                                   terms_.leaf(Role::Input, system_.inputCount++, choice.sort(), choice.range()));
    const auto setsControl = [&](const Assignment& each) { return each.variable == control.index(); };
    if (taking.target != kNone ||
        (mayClash && std::none_of(theirs.assignments.begin(), theirs.assignments.end(), setsControl)))
      theirs.assignments.push_back(
          {control.index(), taking.target == kNone ? control : terms_.integer(taking.target), yes_});
    if (taking.transition != kNone) theirs.transitions.push_back({taking.transition, yes_});
    theirs.transitions.push_back({model::kFirstRendezvousSignal + part.machine, yes_});
    theirs.transfers.insert(theirs.transfers.begin(),
                            {offer.message, part.machine, false, yes_, !yes_, receiver.arguments});
    append(theirs, given, effect);
    std::erase_if(effect.hazards, [&](const Hazard& each) { return simplifyGiven(each.when, move.guard).isFalse(); });
    move.effect = system_.effects.size();
    system_.effects.push_back(std::move(effect));
    return move;
  }

  void append(const Effect& theirs, const TermMap<Term>& given, Effect& effect) const {
    TermMap<Term> done = given;
    const auto read = [&](Term term) {
      return term.isNull()
                 ? term
                 : rewrite(
                       term, terms_, [](Term part) { return part.mentions(Role::Input) ? Term() : part; }, done);
    };
    for (const Hazard& each : theirs.hazards)
      effect.hazards.push_back({read(each.when), each.place, each.message, read(each.value)});
    for (const Mark& each : theirs.outputs) effect.outputs.push_back({each.index, read(each.when)});
    for (const Mark& each : theirs.transitions) effect.transitions.push_back({each.index, read(each.when)});
    for (Transfer each : theirs.transfers) {
      each.when = read(each.when);
      each.isVoid = read(each.isVoid);
      for (Term& value : each.values) value = read(value);
      effect.transfers.push_back(std::move(each));
    }
    for (const Assignment& each : theirs.assignments) {
      const Assignment added{each.variable, read(each.value), read(each.when)};
      const auto isSame = [&](const Assignment& own) { return own.variable == each.variable; };
      const auto own = std::find_if(effect.assignments.begin(), effect.assignments.end(), isSame);
      if (own == effect.assignments.end()) {
        effect.assignments.push_back(added);
        continue;
      }
      effect.hazards.push_back({own->when && added.when, {}, clashOver(system_, each.variable)});
      *own = {each.variable, ite(own->when, own->value, added.value), own->when || added.when};
    }
  }

  /// The effects of halves would otherwise seem able to fault, and to assign.
  void dropUnusedEffects() {
    std::vector<Effect> all = std::exchange(system_.effects, {});
    std::vector<uint32_t> kept(all.size(), kNone);
    for (Action& action : system_.actions) {
      for (Part& part : action.parts) {
        for (Move& move : part.moves) {
          if (kept[move.effect] == kNone) {
            kept[move.effect] = system_.effects.size();
            system_.effects.push_back(std::move(all[move.effect]));
          }
          move.effect = kept[move.effect];
        }
      }
    }
  }

  const model::Model& model_;
  System& system_;
  Terms& terms_;
  Term yes_;
  std::map<uint32_t, Action> receivers_;  // By event. Each has one part.
  uint64_t pairs_ = 0;
};

}  // namespace

void joinRendezvous(const model::Model& model, System& system) {
  const auto isSync = [](const model::Channel& channel) { return channel.kind == model::Channel::Kind::Sync; };
  if (std::any_of(model.channels.begin(), model.channels.end(), isSync)) Rendezvous(model, system).run();
}

}  // namespace fsmcheck
