// exitStates, executeTransitionContent and enterStates of the W3C's algorithm, with each action under its condition.
#include "lower/chart/micro_step.hpp"

#include <algorithm>
#include <map>

#include "lower/chart/crossing.hpp"
#include "lower/effect_builder.hpp"

namespace fsmcheck::chart {
namespace {

using model::Statement;

class MicroStep {
 public:
  MicroStep(const Focus& focus, const Memories& memories, uint32_t& inputCount)
      : focus_(focus),
        chart_(focus.chart()),
        memories_(memories),
        terms_(focus.terms()),
        builder_(focus.model(), &focus.machine() - focus.model().machines.data(), inputCount, terms_.boolean(true)) {
    outcome_.finished = terms_.boolean(false);
    builder_.readStatesWith([this](uint32_t state) { return isActiveNow(state); });
  }

  /// The transitions have one event, so their message is received once.
  void communicate(std::span<const Taken> taken) {
    const model::Model& model = focus_.model();
    for (const Taken& each : taken) {
      const model::Behaviour& behaviour = model.behaviours[model.transitions[each.transition].behaviour];
      if (behaviour.receives != kNone && &each == taken.data()) builder_.run(model.events[behaviour.receives].receipt);
      run(behaviour.offer, each.when);
    }
  }

  void exit(std::span<const Exit> exits) {
    const std::vector<Mark> exited = exitedStates(focus_, exits);
    for (const auto& [state, when] : exited) {
      for (const uint32_t history : chart_.nodes[state].histories) record(history, when);
    }
    for (const auto& [state, when] : exited) {
      const Chart::Node& node = chart_.nodes[state];
      run(node.exit, when);
      changes_[state] = {when, terms_.boolean(false)};
      if (chart_.regions[node.region].top == state) setRegion(node.region, 0, when);
    }
  }

  void act(uint32_t transition, Term when) {
    const model::Model& model = focus_.model();
    const model::Behaviour& behaviour = model.behaviours[model.transitions[transition].behaviour];
    const auto giveOutputs = [&] {
      for (const uint32_t output : behaviour.outputs) builder_.output(output);
    };
    if (!behaviour.outputs.empty()) builder_.branch(when, giveOutputs, [] {});
    run(behaviour.action, when);
  }

  /// A memory's variable or a region's slot, as the micro-step has left it so far.
  Term current(Term variable) const {
    const auto written = writes_.find(variable.index());
    if (written == writes_.end()) return focus_.simplify(variable);
    return ite(written->second.when, written->second.value, focus_.simplify(variable));
  }

  void enter(const Entries& entries) {
    const auto defaultOf = [&](uint32_t state) {
      const auto found = entries.all().find(chart_.nodes[state].order);
      return found == entries.all().end() ? terms_.boolean(false) : found->second.byDefault;
    };
    std::map<uint32_t, Mark> visited;  // By rank: also the parents of histories, which may not be entered themselves.
    for (const auto& [rank, entry] : entries.all()) {
      const Chart::Node& node = chart_.nodes[entry.state];
      const uint32_t state = node.isHistory() ? node.parent : entry.state;
      visited.try_emplace(chart_.nodes[state].order, Mark{state, entry.entered});
    }
    for (const auto& [rank, visit] : visited) {
      const auto [state, entered] = visit;
      const Chart::Node& node = chart_.nodes[state];
      if (!entered.isFalse()) arrive(state, entered);
      // SCXML and XState run the action of a default as part of entering the state.
      const Term runsDefault = chart_.rules == Chart::Rules::Tiers ? terms_.boolean(true) : entered;
      run(node.initialAction, runsDefault && defaultOf(state));
      for (const uint32_t history : node.histories) {
        run(chart_.nodes[history].initialAction, runsDefault && defaultOf(history));
      }
      if (node.kind == Chart::Kind::Final) raiseDone(state, entered);
    }
  }

  Outcome finish() && {
    stopIfFinished();
    for (Mark& raised : builder_.raised()) outcome_.raised.push_back({raised.index, focus_.simplify(raised.when)});
    Effect& effect = outcome_.effect = std::move(builder_).finish();
    effect.transitions.insert(effect.transitions.end(), entries_.begin(), entries_.end());
    std::vector<Term> changes;
    for (Assignment& each : effect.assignments) {
      each = {each.variable, focus_.simplify(each.value), focus_.simplify(each.when)};
      changes.push_back(each.when);
    }
    for (Mark& output : effect.outputs) output.when = focus_.simplify(output.when);
    for (Hazard& hazard : effect.hazards) hazard.when = focus_.simplify(hazard.when);
    for (const auto& [index, write] : writes_) {
      const Term before = focus_.simplify(write.variable);
      if (write.value != before || focus_.state() == kNone)
        effect.assignments.push_back({index, write.value, write.when});
      if (index < focus_.model().slots.size()) changes.push_back(write.when && !equal(write.value, before));
    }
    std::erase_if(effect.assignments, [](const Assignment& each) { return each.when.isFalse(); });
    outcome_.idle = !terms_.any(changes);
    return std::move(outcome_);
  }

 private:
  struct Write {
    Term variable;
    Term value;
    Term when;
  };
  struct Change {
    Term exited;
    Term entered;
  };

  /// Actions never see these writes, so they are kept apart from the builder's.
  void set(Term variable, Term value, Term when) {
    const auto [write, isNew] = writes_.try_emplace(variable.index(), Write{variable, value, when});
    if (!isNew) write->second = {variable, ite(when, value, write->second.value), when || write->second.when};
  }

  void setRegion(uint32_t region, uint32_t value, Term when) {
    const uint32_t slot = chart_.regions[region].slot;
    if (slot != kNone) set(focus_.model().slots[slot].term, terms_.integer(value), when);
  }

  Term isActiveNow(uint32_t state) const {
    const auto change = changes_.find(state);
    if (change == changes_.end()) return focus_.isActive(state);
    const Term before = focus_.isActive(state);
    return change->second.entered ||
           (before == change->second.exited ? terms_.boolean(false) : before && !change->second.exited);
  }

  void record(uint32_t history, Term when) {
    const auto memory = memories_.find(history);
    if (memory == memories_.end()) return;
    const Chart::Node& parent = chart_.nodes[chart_.nodes[history].parent];
    const Term leaf = focus_.valueOf(chart_.regions[parent.region]);
    Term value = terms_.integer(1);
    if (parent.kind == Chart::Kind::Compound) {
      const bool deep = chart_.nodes[history].kind == Chart::Kind::DeepHistory;
      const uint32_t count = deep ? parent.endValue - parent.firstValue : parent.children.size();
      for (uint32_t i = 1; i < count; ++i) {
        const Term here = deep ? equal(leaf, parent.firstValue + i) : chart_.nodes[parent.children[i]].isActiveAt(leaf);
        value = ite(here, terms_.integer(i + 1), value);
      }
    }
    set(memory->second.value, value, when);
    for (const auto& [region, saved] : memory->second.regions) set(saved, focus_.valueOf(chart_.regions[region]), when);
  }

  void arrive(uint32_t state, Term when) {
    const Chart::Node& node = chart_.nodes[state];
    outcome_.entered.push_back(state);
    entries_.push_back({chart_.firstEntry + state, focus_.simplify(when)});
    changes_.try_emplace(state, Change{terms_.boolean(false), {}}).first->second.entered = when;
    if (node.kind != Chart::Kind::Compound) setRegion(node.region, node.firstValue, when);
    for (const uint32_t history : node.histories) {
      const auto memory = memories_.find(history);
      if (memory == memories_.end() || memory->second.readWhileActive) continue;
      set(memory->second.value, terms_.integer(0), when);
      for (const auto& [region, saved] : memory->second.regions) set(saved, terms_.integer(0), when);
    }
    run(node.entry, when);
  }

  void raiseDone(uint32_t final, Term when) {
    const auto raise = [&](uint32_t state) {
      const uint32_t event = chart_.nodes[state].doneEvent;
      if (event != kNone && !when.isFalse()) builder_.raised().push_back({event, when});
    };
    uint32_t state = chart_.nodes[final].parent;
    if (chart_.nodes[state].kind == Chart::Kind::Compound) {
      raise(state);
      state = chart_.nodes[state].parent;
    }
    for (; state != kNone && chart_.nodes[state].kind == Chart::Kind::Parallel; state = chart_.nodes[state].parent) {
      when = when && model::isDone(chart_, state, [&](uint32_t each) { return isActiveNow(each); });
      raise(state);
      if (chart_.rules == Chart::Rules::Scxml) break;
    }
  }

  void stopIfFinished() {
    const auto mayFinish = [&](uint32_t state) {
      return chart_.nodes[state].kind == Chart::Kind::Final || focus_.machine().states[state].terminal;
    };
    if (std::none_of(outcome_.entered.begin(), outcome_.entered.end(), mayFinish)) return;
    const Term finished = model::isFinished(chart_, terms_, [&](uint32_t state) { return isActiveNow(state); });
    outcome_.finished = finished;
    if (!finished.isFalse()) runLastExits(chart_.root(), finished);
  }

  void runLastExits(uint32_t state, Term finished) {
    const Chart::Node& node = chart_.nodes[state];
    for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) {
      if (!isActiveNow(*child).isFalse()) runLastExits(*child, finished);
    }
    if (!node.exit.empty()) run(node.exit, finished && isActiveNow(state));
  }

  void run(const std::vector<Statement>& block, Term when) {
    if (block.empty() || when.isFalse()) return;
    builder_.branch(
        when, [&] { builder_.run(block); }, [] {});
  }

  const Focus& focus_;
  const Chart& chart_;
  const Memories& memories_;
  Terms& terms_;
  EffectBuilder builder_;
  std::map<uint32_t, Write> writes_;
  absl::flat_hash_map<uint32_t, Change> changes_;  // By state, so far.
  std::vector<Mark> entries_;
  Outcome outcome_;
};

}  // namespace

Outcome takeTransitions(const Focus& focus, const Memories& memories, std::span<const Taken> taken,
                        std::span<const Mark> actions, uint32_t& inputCount) {
  MicroStep step(focus, memories, inputCount);
  std::vector<Exit> exits;
  for (const Taken& each : taken) exits.insert(exits.end(), each.exits.begin(), each.exits.end());
  step.communicate(taken);
  step.exit(exits);
  for (const auto& [transition, when] : actions) step.act(transition, when);

  const Chart& chart = focus.chart();
  const auto read = [&](Term variable) { return step.current(variable); };
  Entries entries(chart, memories, read);
  for (const Taken& each : taken) {
    const uint32_t domain = domainOf(focus.model(), chart, each.transition);
    if (domain != kNone) entries.add(domain, chart.route(each.transition).targets, each.when);
  }
  step.enter(entries);
  return std::move(step).finish();
}

Outcome takeTransition(const Focus& focus, const Memories& memories, uint32_t transition, uint32_t& inputCount) {
  const Term always = focus.terms().boolean(true);
  const Taken taken{transition, always, exitsOf(focus.model(), focus.chart(), memories, transition)};
  const Mark action{transition, always};
  return takeTransitions(focus, memories, {&taken, 1}, {&action, 1}, inputCount);
}

Outcome start(const Focus& focus, const Memories& memories, std::span<const uint32_t> states, uint32_t& inputCount) {
  MicroStep step(focus, memories, inputCount);
  const auto blank = [&](Term) { return focus.terms().integer(0); };
  Entries entries(focus.chart(), memories, blank);
  entries.add(focus.chart().root(), states, focus.terms().boolean(true));
  step.enter(entries);
  return std::move(step).finish();
}

}  // namespace fsmcheck::chart
