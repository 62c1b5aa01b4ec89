#include "zones/maxima.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/budget.hpp"

namespace fsmcheck::zones {
namespace {

using MaximaByClock = std::map<uint32_t, Maxima>;

/// A machine's states, and the moves that lead into each.
struct Diagram {
  struct Arrow {
    uint32_t source;
    const Piece* piece;
  };
  std::vector<MaximaByClock> maxima;
  std::vector<std::vector<Arrow>> into;

  void propagate() {
    std::vector<uint32_t> pending(maxima.size());
    std::iota(pending.begin(), pending.end(), 0);
    while (!pending.empty()) {
      Budget::tick();
      const uint32_t target = pending.back();
      pending.pop_back();
      for (const auto& [source, piece] : into[target]) {
        if (source != kNone && carry(target, *piece, source)) pending.push_back(source);
        for (uint32_t any = 0; source == kNone && any < maxima.size(); ++any) {
          if (carry(target, *piece, any)) pending.push_back(any);
        }
      }
    }
  }

  bool carry(uint32_t target, const Piece& piece, uint32_t source) {
    bool changed = false;
    for (const auto& entry : maxima[target]) {
      const auto isSure = [&](const Assignment& reset) { return reset.variable == entry.first && reset.when.isTrue(); };
      if (std::none_of(piece.resets.begin(), piece.resets.end(), isSure))
        changed |= raise(maxima[source][entry.first], entry.second);
    }
    return changed;
  }
};

}  // namespace

int64_t timeOf(const Number& number) {
  if (number > kLargestTime) throw Undecided(fmt::format("a time is more than the limit of {}", kLargestTime));
  return number < 0 ? -1 : number.small();
}

Limit limitAt(uint32_t clock, const ClockLimit& limit, const Number& bound) {
  const int64_t time = timeOf(bound);
  const Bound upper = limit.strict ? below(time) : atMost(time);
  return limit.isUpper ? Limit{clock, upper} : Limit{clock, kUnbounded, std::min(negated(upper), atMost(0))};
}

bool raise(Maxima& maxima, const Maxima& other) {
  const Maxima raised{std::max(maxima.lower, other.lower), std::max(maxima.upper, other.upper)};
  return std::exchange(maxima, raised) != raised;
}

Maxima maximaOf(const ClockLimit& limit) {
  const std::optional<Number>& most = limit.bound.range().high;
  if (!most) throw Undecided("a clock is compared with a number whose type has no upper end");
  const int64_t constant = timeOf(most->floor());
  return limit.isUpper ? Maxima{.upper = constant} : Maxima{.lower = constant};
}

ClockMaxima::ClockMaxima(const Skeleton& skeleton) {
  const System& system = skeleton.system;
  // A control variable that an effect assigns has moves that its diagram would not show.
  std::vector<bool> isAssigned(system.variables.size());
  for (const Effect& effect : system.effects) {
    for (const Assignment& assignment : effect.assignments) isAssigned[assignment.variable] = true;
  }
  std::map<uint32_t, Diagram> diagrams;
  const auto diagramOf = [&](uint32_t control) -> Diagram* {
    if (control == kNone || isAssigned[control]) return nullptr;
    const size_t states = system.variables[control].term.range().high.value().small() + 1;
    Diagram& diagram = diagrams[control];
    diagram.maxima.resize(states);
    diagram.into.resize(states);
    return &diagram;
  };
  MaximaByClock anywhere;
  const auto note = [&](uint32_t control, uint32_t source, const ClockLimit& limit) {
    Diagram* const diagram = source == kNone ? nullptr : diagramOf(control);
    const Maxima maxima = maximaOf(limit);
    raise((diagram ? diagram->maxima[source] : anywhere)[limit.clock.index()], maxima);
    if (const int64_t constant = std::max(maxima.lower, maxima.upper); constant > 0)
      smallest = std::min(smallest, constant);
  };

  for (const ClockInvariant& each : skeleton.timed.timing->invariants) note(each.control, each.source, each.limit);
  for (uint32_t action = 0; action < system.actions.size(); ++action) {
    const std::vector<Part>& parts = system.actions[action].parts;
    for (size_t i = 0; i < parts.size(); ++i) {
      Diagram* const diagram = diagramOf(parts[i].control);
      for (uint32_t index = 0; index < parts[i].moves.size(); ++index) {
        const Move& move = parts[i].moves[index];
        const Piece& piece = skeleton.piece(action, i, index);
        for (const ClockLimit& limit : piece.limits) note(parts[i].control, move.source, limit);
        if (diagram && move.target != kNone) diagram->into[move.target].push_back({move.source, &piece});
      }
    }
  }

  everywhere.assign(anywhere.begin(), anywhere.end());
  for (auto& [variable, diagram] : diagrams) {
    diagram.propagate();
    if (std::all_of(diagram.maxima.begin(), diagram.maxima.end(), [](const auto& each) { return each.empty(); }))
      continue;
    OfControl& control = controls.emplace_back(OfControl{variable});
    for (const MaximaByClock& each : diagram.maxima) control.byValue.emplace_back(each.begin(), each.end());
  }
}

}  // namespace fsmcheck::zones
