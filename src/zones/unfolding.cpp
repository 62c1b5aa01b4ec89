#include "zones/unfolding.hpp"

#include <algorithm>
#include <map>

#include "base/assert.hpp"

namespace fsmcheck::zones {
namespace {

/// Gives `take` each of the goal's terms, and whether it is a step term.
template <class AnyGoal, class Take>
void forEachTerm(AnyGoal& goal, Take take) {
  if (auto* reach = std::get_if<ReachGoal>(&goal.what)) {
    take(reach->state, false);
    take(reach->step, true);
  } else {
    auto& trace = std::get<TraceGoal>(goal.what);
    take(trace.finish, false);
    for (auto& promise : trace.promises) {
      take(promise.step, true);
      take(promise.last, false);
      if (!promise.fulfils.isNull()) take(promise.fulfils, true);
    }
    for (auto& item : trace.fairness) {
      take(item.taken, true);
      take(item.enabled, false);
    }
  }
  for (auto& latch : goal.latches) take(latch.next, true);
}

std::vector<Term> goalTerms(const Goal& goal, bool ofSteps) {
  std::vector<Term> terms;
  forEachTerm(goal, [&](Term term, bool isOfSteps) {
    if (isOfSteps == ofSteps) terms.push_back(term);
  });
  return terms;
}

/// One that reads an argument is compared only as its step is taken.
std::vector<ClockLimit> thresholdsOf(const Goal& goal) {
  std::vector<Term> terms = termsOf(goal);
  TermMap<Term> done;
  const auto skipEnabled = [](Term part) {
    return part.op() == Op::Enabled ? part.store().leaf(Role::Scratch, part.id()) : Term();
  };
  for (Term& term : terms) term = isolateClocks(rewrite(term, term.store(), skipEnabled, done));
  std::vector<ClockLimit> thresholds;
  for (const Term atom : clockAtoms(terms)) {
    const ClockLimit limit = limitOf(atom).value();
    if (!atom.mentionsStep() && !limit.bound.mentionsClock() && !atom.mentions(Role::Scratch))
      thresholds.push_back(limit);
  }
  return thresholds;
}

/// The Enabled atoms whose values before a wait's end would matter: those that steps are judged by, or else those of
/// strongly fair items. For the end of a trace and for weak fairness, the end of a wait is enough.
std::vector<Term> followedEnabled(const Goal& goal, bool ofFairness) {
  std::vector<Term> terms = ofFairness ? std::vector<Term>() : goalTerms(goal, true);
  if (const auto* trace = std::get_if<TraceGoal>(&goal.what); trace && ofFairness) {
    for (const FairnessCondition& item : trace->fairness) {
      if (item.strong) terms.push_back(item.enabled);
    }
  }
  terms = subterms(terms);
  std::erase_if(terms, [](Term part) { return part.op() != Op::Enabled; });
  return terms;
}

bool wantsLoops(const Goal& goal) {
  const auto* trace = std::get_if<TraceGoal>(&goal.what);
  return trace && trace->lassos;
}

bool isPoint(const Limit& limit) { return plus(limit.upper, limit.lower) == atMost(0); }

/// The three sides of a threshold, which is given as the limit that the clock is just there.
std::array<Limit, 3> sidesOf(const Limit& point) {
  return {Limit{point.clock, negated(point.lower)}, point, Limit{point.clock, kUnbounded, negated(point.upper)}};
}

void divideIntoBands(const Zone& zone, std::span<const Limit> thresholds, std::vector<Limit>& band,
                     absl::FunctionRef<void(Zone)> take) {
  if (band.size() == thresholds.size()) return take(zone);
  for (const Limit& side : sidesOf(thresholds[band.size()])) {
    Zone part = zone;
    if (!part.restrict({&side, 1})) continue;
    band.push_back(side);
    divideIntoBands(part, thresholds, band, take);
    band.pop_back();
  }
}

}  // namespace

Unfolding::Unfolding(const Skeleton& skeleton, const ClockMaxima& maxima, const Goal& goal, Settings settings,
                     search::Effort& effort)
    : skeleton_(skeleton),
      goal_(goal),
      settings_(settings),
      tick_(maxima.smallest == kLargestTime ? 1 : maxima.smallest),
      effort_(effort),
      thresholds_(thresholdsOf(goal)),
      countsSteps_(pauses() && goal.bound && !wantsLoops(goal)),
      automaton_(skeleton, maxima, watch(), effort) {
  for (uint32_t start = 0; start < automaton_.starts(); ++start)
    settle(start, Zone::zero(automaton_.shape(start).clocks.size()), 0, [](uint32_t) {});
  starts_ = levelEnd_ = size();
}

Watch Unfolding::watch() const {
  Watch watch{{goalTerms(goal_, false), {}, followedEnabled(goal_, false), followedEnabled(goal_, true)},
              goalTerms(goal_, true)};
  for (const ClockLimit& each : thresholds_) watch.ofStates[1].push_back(each.bound);
  if (settings_.ticks) watch.spare = Maxima{.lower = tick_};
  watch.keepsEveryVariable = wantsLoops(goal_);
  watch.bisimilar = settings_.bisimilar;
  return watch;
}

std::vector<Limit> Unfolding::thresholdsAt(uint32_t location) {
  std::vector<Limit> points;
  if (!pauses()) return points;
  const Residual& bounds = *automaton_.residual(location, 1);
  for (size_t i = 0; i < thresholds_.size(); ++i) {
    const int64_t time = timeOf(bounds.terms[i].value());
    if (time >= 0) points.push_back({automaton_.placeOf(location, thresholds_[i].clock), atMost(time), atMost(-time)});
  }
  return points;
}

Unfolding::Band Unfolding::bandOf(uint32_t location, const Zone& zone) {
  Band band;
  for (const Limit& point : thresholdsAt(location)) {
    const std::array<Limit, 3> sides = sidesOf(point);
    const auto* const side =
        std::find_if(sides.begin(), sides.end(), [&](const Limit& s) { return zone.satisfies(s); });
    FSMCHECK_ASSERT(side != sides.end());
    band.push_back(*side);
  }
  return band;
}

bool Unfolding::varies(uint32_t location, const Zone& zone, size_t group) {
  const Residual& atoms = *automaton_.residual(location, group);
  if (atoms.atom.isNull() || automaton_.shape(location).isUrgent) return false;
  const Residual* first = nullptr;
  bool differs = false;
  automaton_.divide(location, zone, atoms, [&](const Zone&, const Residual& values) {
    differs |= first && first != &values;
    first = &values;
  });
  return differs;
}

void Unfolding::settle(uint32_t location, const Zone& arrival, uint64_t steps, absl::FunctionRef<void(uint32_t)> take,
                       const Band* except) {
  const Shape& shape = automaton_.shape(location);
  Band band;
  divideIntoBands(arrival, thresholdsAt(location), band, [&](Zone zone) {
    if ((except && band == *except) || !automaton_.wait(location, zone) || !zone.restrict(band)) return;
    zone.extrapolate(shape.maxima);
    if (!zone.restrict(shape.invariant)) return;
    if (varies(location, zone, 2) && settings_.bisimilar)
      throw Undecided("this follows 'enabled' or 'deadlock' from step to step, and that changes within a wait");
    mayMissDemands_ |= varies(location, zone, 3);
    automaton_.divide(
        location, std::move(zone), *automaton_.residual(location, 0), [&](Zone part, const Residual& state) {
          effort_.spend(1 + uint64_t{part.size()} * part.size() / search::kWordsPerStep);
          const auto [entry, isNew] = numbers_.try_emplace({location, std::move(part), &state, steps}, size());
          if (isNew) nodes_.push_back(&entry->first);
          take(entry->second);
        });
  });
}

bool Unfolding::grow(uint64_t nodes, Headway& headway) {
  for (uint32_t& index = expanded_; index < size() && index < nodes; ++index) {
    if (automaton_.needsBisimulation && !settings_.bisimilar) return false;
    if (index == levelEnd_) {
      levelEnd_ = size();
      ++depth_;
    }
    const bool isLast = pauses() ? countsSteps_ && nodes_[index]->steps == goal_.bound : depth_ == goal_.bound;
    isCut_ |= isLast;
    if (!isLast) expand(index);
    if (pauses()) addPauses(index);
    headway.states.store(size(), std::memory_order_relaxed);
  }
  return settings_.bisimilar || !automaton_.needsBisimulation;
}

void Unfolding::expand(uint32_t index) {
  const Node& node = *nodes_[index];
  std::vector<Edge> edges;
  automaton_.listEdges(node.location, edges);
  Zone arrival;
  for (uint32_t place = 0; place < edges.size(); ++place) {
    Edge edge = edges[place];
    Zone leaving = node.zone;
    if (!automaton_.enable(edge, leaving)) continue;
    if (edge.target == kNone) {
      arrows_.push_back({index, kNone, place});
      continue;
    }
    automaton_.divide(node.location, std::move(leaving), *edge.step, [&](Zone part, const Residual& step) {
      for (const bool ticks : {false, true}) {
        edge.restarts = ticks;
        if (ticks && !(settings_.ticks && part.constrain(0, part.size() - 1, atMost(-tick_)))) return;
        if (!automaton_.arrive(edge, part, arrival)) return;
        settle(edge.target, arrival, node.steps + (countsSteps_ ? 1 : 0), [&](uint32_t target) {
          arrows_.push_back({index, target, place, &step, ticks});
        });
      }
    });
  }
}

/// A clock that is just at a threshold passes it before any other comes to its own.
void Unfolding::addPauses(uint32_t index) {
  const Node& node = *nodes_[index];
  const Band band = bandOf(node.location, node.zone);
  Band reach = band;
  if (std::any_of(band.begin(), band.end(), isPoint)) {
    for (Limit& limit : reach) limit = isPoint(limit) ? sidesOf(limit)[2] : limit;
  } else {
    for (Limit& limit : reach) limit.upper = limit.upper == kUnbounded ? kUnbounded : atMost(constantOf(limit.upper));
  }
  automaton_.divide(node.location, node.zone, *automaton_.pause(node.location).step,
                    [&](Zone part, const Residual& step) {
                      if (!automaton_.wait(node.location, part) || !part.restrict(reach)) return;
                      const auto take = [&](uint32_t target) { arrows_.push_back({index, target, kNone, &step}); };
                      settle(node.location, part, node.steps, take, &band);
                    });
}

std::pair<System, Goal> Unfolding::untimed() const {
  const std::shared_ptr<Terms>& terms = skeleton_.system.terms;
  const Term yes = terms->boolean(true);
  const Term at = terms->leaf(Role::State, 0, Sort::Int, {0, std::max(size(), 2U) - 1});
  System system{.terms = terms, .variables = {{"zone", at}}, .unsettled = !yes};
  for (uint32_t start = 0; start < starts_; ++start) system.variables[0].initial.emplace_back(start);

  // Output 0 says that a step ticks. Each other says that one of the goal's step terms has some residual on it.
  std::vector<TermMap<uint32_t>> outputs(goalTerms(goal_, true).size());
  std::vector<std::vector<Term>> ways(outputs.size());
  uint32_t outputCount = 1;
  absl::flat_hash_map<std::pair<const Residual*, bool>, uint32_t> effects;
  Part& part = system.actions.emplace_back().parts.emplace_back(Part{.control = 0});
  for (const Arrow& arrow : arrows_) {
    const auto [entry, isNew] = effects.try_emplace({arrow.step, arrow.ticks}, system.effects.size());
    part.moves.push_back({arrow.source, arrow.target, yes, entry->second});
    if (!isNew) continue;
    Effect& effect = system.effects.emplace_back();
    if (arrow.target == kNone) effect.hazards.push_back({yes});
    if (arrow.ticks) effect.outputs.push_back({0, yes});
    for (size_t i = 0; arrow.step && i < outputs.size(); ++i) {
      const Term rest = arrow.step->terms[i];
      if (rest.isFalse()) continue;
      const auto [output, isFirst] = outputs[i].try_emplace(rest, outputCount);
      if (isFirst) ways[i].push_back(terms->leaf(Role::Output, outputCount++) && rest);
      effect.outputs.push_back({output->second, yes});
    }
  }

  const auto byNode = [&](absl::FunctionRef<Term(const Node&)> valueAt) {
    std::vector<Term> values;
    for (const Node* node : nodes_) values.push_back(valueAt(*node));
    return select(at, values);
  };
  Goal goal = goal_;
  size_t stateTerms = 0;
  size_t stepTerms = 0;
  forEachTerm(goal, [&](Term& term, bool isOfSteps) {
    const size_t i = (isOfSteps ? stepTerms : stateTerms)++;
    term = isOfSteps ? terms->any(ways[i]) : byNode([&](const Node& node) { return node.state->terms[i]; });
  });
  if (pauses()) goal.bound.reset();
  if (auto* trace = std::get_if<TraceGoal>(&goal.what)) {
    if (settings_.ticks) trace->fairness.push_back({terms->leaf(Role::Output, 0), yes});
    if (pauses() && std::exchange(trace->exactLength, false))
      trace->finish =
          trace->finish && byNode([&](const Node& node) { return terms->boolean(node.steps == goal_.bound); });
  }
  return {std::move(system), std::move(goal)};
}

Edge Unfolding::edgeOf(const Arrow& arrow) {
  const uint32_t location = nodes_[arrow.source]->location;
  if (arrow.place == kNone) return automaton_.pause(location);
  std::vector<Edge> edges;
  automaton_.listEdges(location, edges);
  edges[arrow.place].restarts = arrow.ticks;
  return edges[arrow.place];
}

// It can if each clock that the loop bounds from above is assigned in it, to less than any such bound, and if time may
// pass somewhere (after Herbreteau, Srivathsan and Walukiewicz 2012).
bool Unfolding::letsTimeDiverge(const Path& path) {
  std::map<uint32_t, Bound> leastBound;
  std::map<uint32_t, int64_t> mostAssigned;
  const auto bound = [&](uint32_t clock, Bound upper) {
    Bound& least = leastBound.try_emplace(clock, kUnbounded).first->second;
    least = std::min(least, upper);
  };
  bool mayWait = false;
  for (const Firing& firing : std::span(path.firings).subspan(path.loop.value())) {
    const Edge edge = edgeOf(arrows_[firing.moves[0]]);
    const Shape& shape = automaton_.shape(edge.source);
    mayWait |= !shape.isUrgent;
    for (const Limit& limit : shape.invariant) bound(shape.clocks[limit.clock], limit.upper);
    for (const Limit& limit : edge.transfer->guard) bound(limit.clock, limit.upper);
    for (const auto& [clock, value] : edge.transfer->resets) mostAssigned[clock] = std::max(mostAssigned[clock], value);
  }
  // What the goal reads of the clocks bounds them too, in ways that this does not follow.
  if (!mayWait || pauses() || settings_.bisimilar) return false;
  return std::all_of(leastBound.begin(), leastBound.end(), [&](const auto& entry) {
    const auto assigned = mostAssigned.find(entry.first);
    return entry.second == kUnbounded ||
           (assigned != mostAssigned.end() && assigned->second < constantOf(entry.second));
  });
}

Path Unfolding::original(const Path& path) {
  std::vector<Leg> legs;
  bool isAfterPause = false;
  const auto addLeg = [&](uint32_t index, const Arrow* arrow) {
    const Node* const node = nodes_[index];
    Leg& leg = legs.emplace_back(Leg{node->location});
    const Band band = bandOf(node->location, node->zone);
    if (!isAfterPause) leg.onArrival = band;
    if (arrow) {
      leg.edge = edgeOf(*arrow);
      leg.place = arrow->place;
      isAfterPause = arrow->place == kNone;
    }
    leg.atEnd = [this, node, arrow, band, edge = leg.edge](Zone zone) {
      Federation found;
      const auto keep = [&](Zone part, const Residual& step) {
        if (&step == arrow->step) add(found, std::move(part));
      };
      if (!zone.restrict(band) || (arrow && arrow->ticks && !zone.constrain(0, zone.size() - 1, atMost(-tick_))))
        return found;
      automaton_.divide(node->location, zone, *automaton_.residual(node->location, 0),
                        [&](Zone part, const Residual& state) {
                          if (&state != node->state) return;
                          arrow && arrow->step ? automaton_.divide(node->location, std::move(part), *edge->step, keep)
                                               : void(add(found, std::move(part)));
                        });
      return found;
    };
  };
  auto last = static_cast<uint32_t>(path.start[0].small());
  for (const Firing& firing : path.firings) {
    const Arrow& arrow = arrows_[firing.moves[0]];
    addLeg(arrow.source, &arrow);
    last = arrow.target;
  }
  if (last != kNone) addLeg(last, nullptr);
  return schedule(automaton_, legs, path.loop, *effort_.budget);
}

}  // namespace fsmcheck::zones
