// An automaton's edges, and what they do to zones.
#include <algorithm>

#include "base/assert.hpp"
#include "system/firing.hpp"
#include "system/waits.hpp"
#include "zones/automaton.hpp"

namespace fsmcheck::zones {
namespace {

/// Adds a limit on a clock as the step has left it so far. Returns false if a value that it has assigned breaks it.
bool demand(ClockEffect& transfer, const Limit& limit) {
  const auto isOfClock = [&](const auto& each) { return each.clock == limit.clock; };
  if (const auto reset = std::find_if(transfer.resets.begin(), transfer.resets.end(), isOfClock);
      reset != transfer.resets.end()) {
    return atMost(reset->value) <= limit.upper && atMost(-reset->value) <= limit.lower;
  }
  const auto known = std::find_if(transfer.guard.begin(), transfer.guard.end(), isOfClock);
  Limit& whole = known != transfer.guard.end() ? *known : transfer.guard.emplace_back(limit);
  whole = {limit.clock, std::min(whole.upper, limit.upper), std::min(whole.lower, limit.lower)};
  transfer.isPossible &= !whole.isEmpty();
  return true;
}

}  // namespace

uint32_t Automaton::label(search::Expander& step, uint32_t source, uint32_t target) {
  const search::Space& space = graph_->space();
  const uint32_t rule = step.visibleRule();
  const ClockEffect* transfer = transferOfRule_[rule];
  Path path;
  if (!transfer || target == kNone) {
    step.record(path);
    bool isConstant = space.rules[rule].compound == kNone && skeleton_.system.unsettled.isFalse();
    transfer = transferOf(path, source, isConstant);
    if (isConstant) transferOfRule_[rule] = transfer;
  }
  Label made{transfer};
  if (target == kNone) {
    made = labelByEvaluation(transfer, &path.firings.front());
  } else {
    const auto valueOf = [&](Term term) { return valueInFrame(term); };
    made.step = stepReader_->read(residuals_, step, valueOf);
    for (Reader& reader : enabledReaders_) made.enables.push_back(reader.read(residuals_, step, valueOf));
    made.restarts = restart_ != search::kFalse && step.holds(restart_);
  }
  const auto [entry, isNew] = labelNumbers_.try_emplace(made, labels_.size());
  if (isNew) labels_.push_back(std::move(made));
  if (target == kNone) faults_[source].push_back(entry->second);
  return entry->second;
}

/// For a step that faults, whose signals the frame may lack, and with no firing for a pause.
Automaton::Label Automaton::labelByEvaluation(const ClockEffect* transfer, const Firing* firing) {
  const Firing original = firing ? skeleton_.original(*firing) : Firing();
  const Action* const action = firing ? &skeleton_.timed.actions[firing->action] : nullptr;
  const auto valueOfLeaf = [&](Term leaf) -> Number {
    if (leaf.is(Role::State) || leaf.is(Role::After))
      return valueInFrame(skeleton_.system.variables[leaf.index()].term);
    if (leaf.is(Role::Latch)) return valueInFrame(leaf);
    if (leaf.is(Role::Input)) return original.valueOf(leaf);
    if (leaf == pausing(leaf.store())) return !firing;
    if (leaf.is(Role::Event)) return action && action->event == leaf.index();
    for (size_t i = 0; leaf.is(Role::Moves) && i < original.moves.size(); ++i) {
      if (original.moves[i] != kNone && action->parts[i].machine == leaf.index()) return 1;
    }
    return 0;
  };
  const auto valueOf = [&](Term term) { return evaluate(term, valueOfLeaf); };
  Label made{transfer, stepReader_->read(residuals_, valueOf)};
  for (Reader& reader : enabledReaders_) made.enables.push_back(reader.read(residuals_, valueOf));
  return made;
}

const ClockEffect* Automaton::transferOf(const Path& step, uint32_t source, bool& isConstant) {
  ClockEffect transfer;
  std::optional<Step> settling;  // The first firing reads the frame, and each later one what those before have left.
  size_t fired = 0;
  for (size_t at = 0; at < step.firings.size(); ++at) {
    const Firing& firing = step.firings[at];
    const auto valueOf = [&](Term term) {
      isConstant &= term.isConstant();
      if (at == 0 || term.isConstant()) return valueInFrame(term);
      if (!settling) settling = Step{.after = graph_->unpack(source)};
      for (; fired < at; ++fired) fire(skeleton_.system, step.firings[fired], *settling);
      return evaluate(term, settling->after, firing);
    };
    absl::InlinedVector<const Piece*, 8> pieces;
    for (size_t part = 0; part < firing.moves.size(); ++part) {
      if (firing.moves[part] != kNone) pieces.push_back(&skeleton_.piece(firing.action, part, firing.moves[part]));
    }
    transfer.isPossible &= std::any_of(pieces.begin(), pieces.end(), [](const Piece* p) { return p->move != kNone; });
    for (const Piece* piece : pieces) {
      for (const ClockLimit& limit : piece->limits) {
        if (demand(transfer, limitAt(clockOf(limit.clock), limit, valueOf(limit.bound)))) continue;
        // Without its clocks the step seems to go round for ever, and so its real ways to end have not been listed.
        if (step.firings.size() > System::kMaxSettling)
          throw Undecided("a step comes back to a state within itself, with a clock that it reads changed");
        transfer.isPossible = false;
      }
    }
    for (const Piece* piece : pieces) {
      for (const auto& [variable, value, when] : piece->resets) {
        if (!valueOf(when).isTrue()) continue;
        const uint32_t clock = clockOfVariable_[variable];
        std::erase_if(transfer.resets, [&](const ClockEffect::Reset& reset) { return reset.clock == clock; });
        transfer.resets.push_back({clock, timeOf(valueOf(value))});
      }
    }
  }
  std::erase_if(transfer.guard, [](const Limit& limit) { return limit == Limit{limit.clock}; });
  if (!transfer.isPossible) transfer = {.isPossible = false};
  return &*transfers_.insert(std::move(transfer)).first;
}

Edge Automaton::edgeOf(uint32_t source, uint32_t target, uint32_t label) const {
  const Label& own = labels_[label];
  return {source, target, own.transfer, own.step, own.restarts, label};
}

void Automaton::listEdges(uint32_t location, std::vector<Edge>& edges) {
  for (const auto& [target, label] : graph_->expand(location, effort_))
    edges.push_back(edgeOf(location, target, label));
  if (const auto found = faults_.find(location); found != faults_.end()) {
    for (const uint32_t label : found->second) edges.push_back(edgeOf(location, kNone, label));
  }
}

Edge Automaton::pause(uint32_t location) {
  graph_->expander().load(graph_->state(location));
  const Label made = labelByEvaluation(&*transfers_.insert(ClockEffect()).first, nullptr);
  return {location, location, made.transfer, made.step, false, kNone};
}

bool Automaton::enable(const Edge& edge, Zone& zone) {
  if (!edge.transfer->isPossible) return false;
  focus(shape(edge.source));
  limits_ = edge.transfer->guard;
  for (Limit& limit : limits_) {
    limit.clock = placeOf_[limit.clock];
    FSMCHECK_ASSERT(limit.clock != 0);
  }
  return zone.restrict(limits_);
}

bool Automaton::arrive(const Edge& edge, const Zone& zone, Zone& arrival) {
  if (!edge.transfer->isPossible) return false;
  focus(shape(edge.source));
  bool narrows = false;
  for (Limit limit : edge.transfer->guard) {
    limit.clock = placeOf_[limit.clock];
    FSMCHECK_ASSERT(limit.clock != 0);
    if (!zone.meets(limit)) return false;
    narrows |= !zone.satisfies(limit);
  }
  if (narrows && !enable(edge, enabled_ = zone)) return false;

  const std::vector<uint32_t>& clocks = shape(edge.target).clocks;
  origins_.resize(clocks.size());
  for (size_t place = 1; place < clocks.size(); ++place) {
    const std::optional<int64_t> value = assigned(edge, clocks[place]);
    origins_[place] = value ? Origin{0, *value} : Origin{placeOf_[clocks[place]]};
    FSMCHECK_ASSERT(value || origins_[place].clock != 0);
  }
  origins_[0] = {};
  arrival.assign(narrows ? enabled_ : zone, origins_);
  return true;
}

std::optional<Zone> Automaton::before(const Edge& edge, Zone zone) {
  const Shape& source = shape(edge.source);
  Zone leaving = Zone::everything(source.clocks.size());
  if (edge.target != kNone) {
    const Shape& target = shape(edge.target);
    limits_ = target.invariant;
    for (uint32_t place = 1; place < target.clocks.size(); ++place) {
      if (const auto value = assigned(edge, target.clocks[place]))
        limits_.push_back({place, atMost(*value), atMost(-*value)});
    }
    if (!zone.restrict(limits_)) return std::nullopt;
    focus(target);
    origins_ = {{}};
    for (size_t place = 1; place < source.clocks.size(); ++place) {
      const uint32_t there = placeOf_[source.clocks[place]];
      origins_.push_back({there == 0 || assigned(edge, source.clocks[place]) ? Origin::kFree : there});
    }
    leaving.assign(zone, origins_);
  }
  if (!enable(edge, leaving) || !leaving.restrict(source.invariant)) return std::nullopt;
  return leaving;
}

Path Automaton::pathOf(uint32_t start, std::span<const uint32_t> edges, const Budget& budget) {
  search::Route route{start, {edges.begin(), edges.end()}};
  uint32_t last = start;
  std::optional<size_t> fault;
  for (const uint32_t edge : edges) {
    const auto plain = graph_->edges(last);
    if (edge < plain.size()) {
      last = plain[edge].target;
    } else {
      fault = edge - plain.size();
      route.edges.pop_back();
    }
  }
  Path path = graph_->pathOf(route, budget);
  if (fault) {
    graph_->expander().follow(graph_->state(last), budget, path,
                              [&](const search::Word* after) { return !after && (*fault)-- == 0; });
  }
  for (Firing& firing : path.firings) firing = skeleton_.original(std::move(firing));
  return path;
}

}  // namespace fsmcheck::zones
