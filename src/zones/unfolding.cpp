#include "zones/unfolding.hpp"

#include <algorithm>
#include <map>

namespace fsmcheck::zones {

Unfolding::Unfolding(const Skeleton& skeleton, const ClockMaxima& maxima, const Goal& goal, Settings settings,
                     search::Effort& effort)
    : skeleton_(skeleton),
      goal_(goal),
      trace_(std::get<TraceGoal>(goal.what)),
      settings_(settings),
      tick_(maxima.smallest == kLargestTime ? 1 : maxima.smallest),
      effort_(effort),
      countsSteps_(settings.pauses && goal.bound && !trace_.lassos),
      positions_(skeleton, maxima, goal, watch(), effort),
      automaton_(positions_.automaton()) {
  for (uint32_t start = 0; start < automaton_.starts(); ++start) {
    positions_.begin(start, Zone::zero(automaton_.shape(start).clocks.size()), [&](Zone first, const Phase& phase) {
      settle(start, std::move(first), phase, 0, [](uint32_t) {});
    });
  }
  starts_ = levelEnd_ = size();
}

Watch Unfolding::watch() const {
  Watch watch{{termsOf(goal_, ReadAt::State)}, termsOf(goal_, ReadAt::Step)};
  if (settings_.ticks) watch.spare = Maxima{.lower = tick_};
  watch.keepsEveryVariable = trace_.lassos;
  watch.bisimilar = settings_.bisimilar;
  return watch;
}

void Unfolding::settle(uint32_t location, Zone zone, const Phase& phase, uint64_t steps,
                       absl::FunctionRef<void(uint32_t)> take) {
  const Shape& shape = automaton_.shape(location);
  if (!automaton_.wait(location, zone) || !zone.restrict(phase.band)) return;
  zone.extrapolate(shape.maxima);
  if (!zone.restrict(shape.invariant)) return;
  for (Zone& lasting : positions_.within(location, std::move(zone), phase)) {
    automaton_.divide(
        location, std::move(lasting), *automaton_.residual(location, 0), [&](Zone part, const Residual& state) {
          effort_.spend(1 + uint64_t{part.size()} * part.size() / search::kWordsPerStep);
          const auto [entry, isNew] = numbers_.try_emplace({location, std::move(part), phase, &state, steps}, size());
          if (isNew) nodes_.push_back(&entry->first);
          take(entry->second);
        });
  }
}

Unfolding::Settings Unfolding::needed() const {
  return {settings_.bisimilar || automaton_.needsBisimulation, settings_.pauses || hasPaused_, settings_.ticks};
}

bool Unfolding::grow(uint64_t nodes, Headway& headway) {
  for (uint32_t& index = expanded_; index < size() && index < nodes && needed() == settings_; ++index) {
    if (index == levelEnd_) {
      levelEnd_ = size();
      ++depth_;
    }
    const bool isLast = settings_.pauses ? countsSteps_ && nodes_[index]->steps == goal_.bound : depth_ == goal_.bound;
    isCut_ |= isLast;
    if (!isLast) expand(index);
    addPauses(index);
    headway.states.store(size(), std::memory_order_relaxed);
  }
  return needed() == settings_;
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
        const auto take = [&](uint32_t target) { arrows_.push_back({index, target, place, &step, ticks}); };
        positions_.begin(edge.target, arrival, [&](Zone first, const Phase& phase) {
          settle(edge.target, std::move(first), phase, node.steps + (countsSteps_ ? 1 : 0), take);
        });
      }
    });
  }
}

void Unfolding::addPauses(uint32_t index) {
  const Node& node = *nodes_[index];
  if (node.phase.band.empty() && node.phase.enabled->terms.empty()) return;
  const Edge edge = automaton_.pause(node.location);
  automaton_.divide(node.location, node.zone, *edge.step, [&](Zone part, const Residual& step) {
    const auto take = [&](uint32_t target) { arrows_.push_back({index, target, kNone, &step}); };
    positions_.pause(edge, std::move(part), node.phase, [&](Zone first, const Phase& phase) {
      hasPaused_ = true;
      settle(node.location, std::move(first), phase, node.steps, take);
    });
  });
}

std::pair<System, Goal> Unfolding::untimed() const {
  const std::shared_ptr<Terms>& terms = skeleton_.system.terms;
  const Term yes = terms->boolean(true);
  const Term at = terms->leaf(Role::State, 0, Sort::Int, {0, std::max(size(), 2U) - 1});
  System system{.terms = terms, .variables = {{"zone", at}}, .unsettled = !yes};
  for (uint32_t start = 0; start < starts_; ++start) system.variables[0].initial.emplace_back(start);

  // Output 0 says that a step ticks. Each other says that one of the goal's step terms has some residual on it.
  std::vector<TermMap<uint32_t>> outputs(termsOf(goal_, ReadAt::Step).size());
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
  std::map<ReadAt, size_t> seen;
  forEachTerm(goal, [&](Term& term, ReadAt read) {
    const size_t i = seen[read]++;
    const auto valueAt = [&](const Node& node) {
      return (read == ReadAt::State ? node.state : node.phase.onArrival)->terms[i];
    };
    term = read == ReadAt::Step ? terms->any(ways[i]) : byNode(valueAt);
  });
  auto& trace = std::get<TraceGoal>(goal.what);
  if (settings_.ticks) trace.fairness.push_back({terms->leaf(Role::Output, 0), yes});
  if (settings_.pauses) goal.bound.reset();
  if (settings_.pauses && std::exchange(trace.exactLength, false))
    trace.finish = trace.finish && byNode([&](const Node& node) { return terms->boolean(node.steps == goal_.bound); });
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
    const Arrow& arrow = arrows_[firing.moves[0]];
    const Edge edge = edgeOf(arrow);
    const Shape& shape = automaton_.shape(edge.source);
    // What the goal reads of the clocks bounds them too, in ways that this does not follow.
    if (settings_.bisimilar || !nodes_[arrow.source]->phase.band.empty()) return false;
    mayWait |= !shape.isUrgent;
    for (const Limit& limit : shape.invariant) bound(shape.clocks[limit.clock], limit.upper);
    for (const Limit& limit : edge.transfer->guard) bound(limit.clock, limit.upper);
    for (const auto& [clock, value] : edge.transfer->resets) mostAssigned[clock] = std::max(mostAssigned[clock], value);
  }
  if (!mayWait) return false;
  return std::all_of(leastBound.begin(), leastBound.end(), [&](const auto& entry) {
    const auto assigned = mostAssigned.find(entry.first);
    return entry.second == kUnbounded ||
           (assigned != mostAssigned.end() && assigned->second < constantOf(entry.second));
  });
}

Path Unfolding::original(const Path& path) {
  std::vector<Leg> legs;
  const auto addLeg = [&](uint32_t index, const Arrow* arrow) {
    const Node* const node = nodes_[index];
    const uint32_t location = node->location;
    Leg leg = arrow ? Leg{location, edgeOf(*arrow), arrow->place} : Leg{location};
    leg.atEnd = [this, node, location, arrow, edge = leg.edge](Zone zone) {
      if (arrow && arrow->ticks && !zone.constrain(0, zone.size() - 1, atMost(-tick_))) return Federation();
      Federation ends = automaton_.whereLeft(location, zone, *automaton_.residual(location, 0), *node->state);
      if (!arrow || !arrow->step) return ends;
      Federation found;
      for (const Zone& end : ends) {
        for (Zone& part : automaton_.whereLeft(location, end, *edge->step, *arrow->step)) add(found, std::move(part));
      }
      return found;
    };
    positions_.addLegs(legs, std::move(leg), node->phase);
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
