// Bounds on a run to completion, from a tree of causes.
//
// Each eventless transition is charged to the transition that last entered its source, or to the step itself if the
// source was active before it. Each event that is taken from the queue is charged to the transition that raised it. The
// size of that tree bounds the micro-steps, and the number of its leaves bounds the queue.
#include "lower/chart/bounds.hpp"

#include <algorithm>

namespace fsmcheck::chart {
namespace {

constexpr uint32_t kTooMany = System::kMaxSettling;

/// Autonomous transitions of different regions share micro-steps, so they are counted apart from the others.
struct Cost {
  uint32_t serial = 0;
  uint32_t concurrent = 0;

  uint32_t total() const { return std::min(serial + concurrent, kTooMany); }
  bool operator==(const Cost&) const = default;
};

Cost both(Cost a, Cost b) {
  return {std::min(a.serial + b.serial, kTooMany), std::min(a.concurrent + b.concurrent, kTooMany)};
}
Cost either(Cost a, Cost b) { return {std::max(a.serial, b.serial), std::max(a.concurrent, b.concurrent)}; }
Cost sideBySide(Cost a, Cost b) { return {both(a, b).serial, either(a, b).concurrent}; }

std::set<uint32_t> slotsReadBy(const model::Checked& guard) {
  std::vector<Term> roots = {guard.term};
  for (const Hazard& hazard : guard.hazards) roots.push_back(hazard.when);
  std::set<uint32_t> slots;
  for (const Term leaf : leaves(roots, Role::State)) slots.insert(leaf.index());
  return slots;
}

bool intersect(const std::set<uint32_t>& a, const std::set<uint32_t>& b) {
  return std::any_of(a.begin(), a.end(), [&](uint32_t slot) { return b.contains(slot); });
}

bool raises(std::span<const model::Statement> block) {
  return std::any_of(block.begin(), block.end(), [](const model::Statement& statement) {
    return statement.kind == model::Statement::Kind::Raise || raises(statement.body) || raises(statement.otherwise);
  });
}

bool mayRaise(const model::Model& model, const Chart& chart) {
  for (uint32_t i = 0; i < chart.routes.size(); ++i) {
    if (raises(model.behaviours[model.transitions[chart.firstTransition + i].behaviour].action)) return true;
  }
  return std::any_of(chart.nodes.begin(), chart.nodes.end(), [](const Chart::Node& node) {
    return node.doneEvent != kNone || raises(node.entry) || raises(node.exit) || raises(node.initialAction);
  });
}

}  // namespace

/// Finds the cost of each transition's tree as a least fixed point.
class Bounds::Measure {
 public:
  enum class Of : uint8_t { Queue, MicroSteps, DisturbedMicroSteps };

  Measure(const Bounds& bounds, Of what) : bounds_(bounds), what_(what) {
    // With no cycle of causes, each round settles at least one more transition.
    for (size_t round = 0; !converged_ && round < bounds.settling_.size() + 2; ++round) {
      converged_ = true;
      for (const uint32_t event : bounds.queuedEvents_) {
        const uint32_t handling = ofMicroStep(bounds.triggers_.byEvent.at(event).transitions()).total();
        update(events_[event], {what == Of::Queue ? std::max(handling, 1U) : handling + 1 + rest(), 0});
      }
      for (const uint32_t transition : bounds.settling_) {
        update(consequences_[transition], consequences(bounds.footprints_.at(transition)));
      }
    }
  }

  uint32_t ofSteps() {
    const Cost waiting = ofEventless(bounds_.waiting_);
    Cost worst = waiting;  // Another machine's step may enable them.
    const auto consider = [&](const std::vector<uint32_t>& transitions) {
      if (bounds_.chart_.regions.size() > 1)
        return void(worst = either(worst, both(ofMicroStep(transitions), waiting)));
      for (const uint32_t transition : transitions) {
        worst = either(worst,
                       both(ofMicroStep({transition}), ofEventless(waitingAfter(bounds_.footprints_.at(transition)))));
      }
    };
    for (const auto& [event, contenders] : bounds_.triggers_.byEvent) consider(contenders.transitions());
    for (const uint32_t silent : bounds_.triggers_.silent.transitions()) consider({silent});
    return checked(worst.total());
  }

  uint32_t ofStarts() {
    uint32_t worst = 0;
    for (const Footprint& start : bounds_.starts_) {
      const Cost ofRoot = ofEventless(waitingAfter(start));
      worst = std::max(worst, both(both(consequences(start), ofEvents(start.completions)), ofRoot).total());
    }
    return checked(worst);
  }

 private:
  /// The micro-step in which an XState run finds that nothing changes any more.
  uint32_t rest() const { return what_ != Of::Queue && !bounds_.idlers_.empty() ? 1 : 0; }
  uint32_t checked(uint32_t total) const { return converged_ && total + rest() < kTooMany ? total + rest() : kNone; }

  /// The eventless transitions of the states that a transition in a chart of one region, or a start, does not exit.
  std::vector<uint32_t> waitingAfter(const Footprint& footprint) const {
    std::vector<uint32_t> waiting;
    const Contenders::BySource& eventless = bounds_.triggers_.eventless.first;
    for (uint32_t state = footprint.kept; state != kNone; state = bounds_.chart_.nodes[state].parent) {
      if (const auto own = eventless.find(state); own != eventless.end()) {
        waiting.insert(waiting.end(), own->second.begin(), own->second.end());
      }
    }
    return waiting;
  }

  void update(Cost& cost, Cost next) {
    converged_ = converged_ && cost == next;
    cost = next;
  }

  template <class Events>
  Cost ofEvents(const Events& events) {
    Cost sum;
    for (const uint32_t event : events) sum = both(sum, events_[event]);
    return sum;
  }

  Cost consequences(const Footprint& footprint) {
    return both(ofEvents(footprint.raises), ofEventless(footprint.enables));
  }

  Cost ofEventless(const std::vector<uint32_t>& transitions) {
    return combine(transitions, false, [&](uint32_t transition) {
      if (bounds_.idlers_.contains(transition)) return Cost{};
      const Footprint& footprint = bounds_.footprints_.at(transition);
      const Cost after = both(consequences_[transition], ofEvents(footprint.completions));
      if (what_ == Of::Queue) return after;
      return what_ == Of::MicroSteps && footprint.isAutonomous ? both(after, {0, 1}) : Cost{after.total() + 1, 0};
    });
  }

  Cost ofMicroStep(const std::vector<uint32_t>& transitions) {
    std::set<uint32_t> completions;
    const bool exclusive = bounds_.chart_.rules != Chart::Rules::Scxml || bounds_.chart_.regions.size() == 1;
    const Cost own = combine(transitions, exclusive, [&](uint32_t transition) {
      const Footprint& footprint = bounds_.footprints_.at(transition);
      completions.insert(footprint.completions.begin(), footprint.completions.end());
      return consequences(footprint);
    });
    return both(own, ofEvents(completions));
  }

  /// The cost of as many of the transitions as have sources that can be active at once, one for each source.
  /// If they are `exclusive`, a state's is not taken along with a descendant's.
  Cost combine(const std::vector<uint32_t>& transitions, bool exclusive,
               absl::FunctionRef<Cost(uint32_t)> costOf) const {
    struct Share {
      uint32_t state = 0;
      Cost own;
      Cost below;
    };
    const Chart& chart = bounds_.chart_;
    std::map<uint32_t, Share, std::greater<>> byRank;
    const auto shareOf = [&](uint32_t state) -> Share& {
      return byRank.try_emplace(chart.nodes[state].order, Share{state, {}, {}}).first->second;
    };
    for (const uint32_t transition : transitions) {
      Share& share = shareOf(bounds_.footprints_.at(transition).source);
      share.own = either(share.own, costOf(transition));
    }
    for (const auto& [rank, share] : byRank) {
      const Chart::Node& node = chart.nodes[share.state];
      const Cost sum = exclusive ? either(share.own, share.below) : both(share.own, share.below);
      if (node.parent == kNone) return sum;
      Cost& below = shareOf(node.parent).below;
      below = chart.nodes[node.parent].kind == Chart::Kind::Parallel ? sideBySide(below, sum) : either(below, sum);
    }
    return {};
  }

  const Bounds& bounds_;
  Of what_;
  bool converged_ = false;
  std::map<uint32_t, Cost> events_;
  std::map<uint32_t, Cost> consequences_;
};

Bounds::Bounds(const model::Model& model, const model::Machine& machine, const Triggers& triggers,
               const Memories& memories, uint32_t inputCount)
    : chart_(*machine.chart), triggers_(triggers) {
  if (triggers.eventless.empty() && !mayRaise(model, chart_)) return;
  for (const std::vector<uint32_t>& states : chart_.starts) {
    starts_.push_back(
        footprintOf(model, start(Focus(model, machine, kNone), memories, states, inputCount), chart_.root()));
  }
  for (uint32_t i = 0; i < chart_.routes.size(); ++i) {
    const uint32_t transition = chart_.firstTransition + i;
    const Focus focus(model, machine, sourceOf(model, chart_, transition));
    const Outcome outcome = takeTransition(focus, memories, transition, inputCount);
    Footprint& footprint = footprints_[transition] = footprintOf(model, outcome, focus.state());
    const uint32_t domain = domainOf(model, chart_, transition);
    footprint.kept = domain == kNone ? focus.state() : domain;
    if (!chart_.routes[i].eventless) continue;
    if (footprint.kept == focus.state()) {
      const std::vector<uint32_t>& rivals = triggers.eventless.first.at(footprint.source);
      footprint.enables.insert(footprint.enables.end(), rivals.begin(), rivals.end());
    }
    if (chart_.rules != Chart::Rules::Xstate) continue;
    mayIdle_ = mayIdle_ || !outcome.idle.isFalse();
    if (domain == kNone && outcome.idle.isTrue() && outcome.raised.empty()) idlers_.insert(transition);
  }
  findSettling();
  dropDisabled(model);
  classifyEventless(model);
}

Bounds::Footprint Bounds::footprintOf(const model::Model& model, const Outcome& outcome, uint32_t source) const {
  Footprint footprint;
  footprint.source = footprint.kept = source;
  for (const Mark& raised : outcome.raised) {
    if (!triggers_.byEvent.contains(raised.index)) continue;
    const bool completes = std::any_of(chart_.regions.begin() + 1, chart_.regions.end(), [&](const auto& region) {
      return chart_.nodes[chart_.nodes[region.top].parent].doneEvent == raised.index;
    });
    if (completes) {
      footprint.completions.insert(raised.index);
    } else {
      footprint.raises.push_back(raised.index);
    }
  }
  for (const uint32_t state : outcome.entered) {
    const auto own = triggers_.eventless.first.find(state);
    if (own == triggers_.eventless.first.end()) continue;
    footprint.enables.insert(footprint.enables.end(), own->second.begin(), own->second.end());
  }
  for (const auto& [slot, value, when] : outcome.effect.assignments) {
    footprint.writes.insert(slot);
    if (slot >= model.slots.size() || value.sort() != Sort::Bool) continue;
    if (value.isTrue() && when.isTrue()) footprint.sets.insert(slot);
    if (!substitute(value, {{model.slots[slot].term, model.terms->boolean(true)}}).isTrue())
      footprint.clears.insert(slot);
  }
  return footprint;
}

void Bounds::findSettling() {
  std::set<uint32_t> raised;
  const auto note = [&](const Footprint& footprint) {
    raised.insert(footprint.raises.begin(), footprint.raises.end());
    raised.insert(footprint.completions.begin(), footprint.completions.end());
  };
  std::for_each(starts_.begin(), starts_.end(), note);
  for (const auto& [transition, footprint] : footprints_) note(footprint);
  queuedEvents_.assign(raised.begin(), raised.end());

  for (const uint32_t transition : triggers_.eventless.transitions()) settling_.insert(transition);
  for (const uint32_t event : queuedEvents_) {
    for (const uint32_t transition : triggers_.byEvent.at(event).transitions()) settling_.insert(transition);
  }
}

/// A flag that stays set while the chart settles keeps off the transitions that need it clear. So an eventless
/// transition that only sets one, as that of a crash does, is no loop.
void Bounds::dropDisabled(const model::Model& model) {
  if (std::ranges::count_if(model.machines, [](const model::Machine& each) { return bool(each.chart); }) > 1) return;
  std::set<uint32_t> cleared;
  for (const uint32_t transition : settling_)
    cleared.insert(footprints_.at(transition).clears.begin(), footprints_.at(transition).clears.end());
  for (const uint32_t transition : triggers_.eventless.transitions()) {
    Footprint& footprint = footprints_.at(transition);
    TermMap<Term> flags;
    for (const uint32_t slot : footprint.sets) {
      if (!cleared.contains(slot)) flags[model.slots[slot].term] = model.terms->boolean(true);
    }
    if (flags.empty()) continue;
    std::erase_if(footprint.enables, [&](uint32_t next) {
      const model::Checked& guard = model.behaviours[model.transitions[next].behaviour].guard;
      return guard.hazards.empty() && substitute(guard.term, flags).isFalse();
    });
  }
}

void Bounds::classifyEventless(const model::Model& model) {
  const auto behaviourOf = [&](uint32_t transition) -> const model::Behaviour& {
    return model.behaviours[model.transitions[transition].behaviour];
  };
  std::set<uint32_t> free;
  for (const model::FreeChoice& choice : model.freeChoices) {
    if (choice.inGuard) free.insert(choice.term.index());
  }
  std::map<uint32_t, std::vector<uint32_t>> writers;  // By slot.
  for (const uint32_t transition : settling_) {
    for (const uint32_t slot : footprints_.at(transition).writes) writers[slot].push_back(transition);
  }
  for (const uint32_t transition : triggers_.eventless.transitions()) {
    Footprint& footprint = footprints_.at(transition);
    const std::vector<uint32_t>& rivals = triggers_.eventless.first.at(footprint.source);
    const bool isPassedThrough = std::any_of(rivals.begin(), rivals.end(), [&](uint32_t rival) {
      return behaviourOf(rival).isElse || behaviourOf(rival).guard.term.isTrue();
    });
    if (!isPassedThrough || mayIdle_) waiting_.push_back(transition);

    std::set<uint32_t> reads;
    for (const uint32_t rival : rivals) reads.merge(slotsReadBy(behaviourOf(rival).guard));
    const auto isRival = [&](uint32_t other) { return std::find(rivals.begin(), rivals.end(), other) != rivals.end(); };
    const auto isUndisturbed = [&](uint32_t slot) {
      return std::all_of(writers[slot].begin(), writers[slot].end(), isRival);
    };
    const uint32_t top = chart_.regions[chart_.nodes[footprint.source].region].top;
    footprint.isAutonomous = chart_.contains(top, footprint.kept) && !intersect(reads, free) &&
                             std::all_of(reads.begin(), reads.end(), isUndisturbed);
    watched_.merge(reads);
  }
}

uint32_t Bounds::queueLength() const {
  if (queuedEvents_.empty()) return 0;
  Measure measure(*this, Measure::Of::Queue);
  return std::max(measure.ofSteps(), measure.ofStarts());
}

bool Bounds::waitsFor(const Bounds& other) const {
  return std::any_of(other.settling_.begin(), other.settling_.end(),
                     [&](uint32_t transition) { return intersect(watched_, other.footprints_.at(transition).writes); });
}

uint32_t Bounds::microSteps(bool disturbed, bool withStart) const {
  if (settling_.empty()) return withStart ? 1 : 0;
  Measure measure(*this, disturbed ? Measure::Of::DisturbedMicroSteps : Measure::Of::MicroSteps);
  const uint32_t starting = measure.ofStarts();
  return starting == kNone ? kNone : std::max(measure.ofSteps(), withStart ? starting + 1 : starting);
}

}  // namespace fsmcheck::chart
