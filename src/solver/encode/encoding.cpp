#include "solver/encode/encoding.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/tuning.hpp"
#include "solver/encode/promises.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck {
namespace {

/// Any of the variable's initial values.
Symbolic anyInitial(const Variable& variable, Form form, Choices& choices) {
  Terms& store = choices.store();
  const std::string name = "start." + variable.name;
  if (variable.initial.size() == 1) return Symbolic(store.constant(variable.term.sort(), variable.initial[0]));
  if (form == Form::Listed) {
    return choices.among(name, variable.initial.empty() ? valuesOf(variable.term) : variable.initial);
  }
  const Term leaf = choices.plain(name, variable.term);
  std::vector<Term> options;
  for (const Number& value : variable.initial) options.push_back(equal(leaf, value));
  if (!options.empty()) choices.require(store.any(options));
  return Symbolic(leaf);
}

}  // namespace

Encoding::Encoding(const System& system, const Goal& goal, EncodingOptions options, const Budget& budget)
    : system_(system),
      options_(std::move(options)),
      pulse_(budget),
      lift_(
          builder_.store(), [this](Term leaf) { return valueOf(leaf); }, pulse_) {
  Relation& relation = *builder_.relation();
  Terms& store = builder_.store();
  encodeStart(budget);
  encodeState();
  encodeStep();
  closeRegisters();
  for (size_t i = 0; i < goal.latches.size(); ++i) {
    latches_.push_back(builder_.flag(fmt::format("latch{}", i), store.boolean(goal.latches[i].initial)));
  }
  for (size_t i = 0; i < latches_.size(); ++i) builder_.slot(latches_[i]).next = lift(goal.latches[i].next);

  const Term faults = goal.faults ? step_.faults : store.boolean(false);
  Term keeps = store.boolean(true);
  Term finalStep = store.boolean(false);
  if (const auto* reach = std::get_if<ReachGoal>(&goal.what)) {
    relation.target = ends_ = lift(reach->state);
    finalStep = lift(reach->step);
  } else {
    keeps = encodeTraceGoal(std::get<TraceGoal>(goal.what), !faults.isFalse());
  }

  // Only now has every input been made.
  const Term possible = builder_.step.required();
  relation.advances = store.all(std::array{possible, !step_.faults, !step_.unsettled, keeps});
  relation.finalStep = relation.advances && finalStep;
  relation.breaks = possible && (mayStayUnsettled_ ? faults || step_.unsettled : faults);
  relation.starts = builder_.start.required();
  relation.wellFormed = builder_.state.required();
}

Term Encoding::encodeTraceGoal(const TraceGoal& goal, bool faults) {
  Relation& relation = *builder_.relation();
  for (size_t i = 0; i < goal.promises.size(); ++i) {
    promisedNext_.push_back(builder_.freeBool(fmt::format("promise{}.next", i)));
  }
  const bool closes = goal.lassos && options_.loops == Loops::Closed;
  Monitor monitor = watchPromises(builder_, goal, promisedNext_, lift_, {.outlives = faults, .owesFreely = closes});
  owed_ = std::move(monitor.owed);
  relation.target = ends_ = monitor.faithful && monitor.ends;
  if (!goal.lassos) return monitor.keeps;
  if (options_.loops == Loops::Endless) {
    monitor.demands.push_back({monitor.faithful});
    relation.endless = std::move(monitor.demands);
  } else {
    const Loop loop = closes ? closeLoop(builder_, relation.registers.size(), monitor.demands)
                             : countLaps(builder_, options_.laps, monitor.demands);
    relation.target = ends_ || (monitor.faithful && loop.done);
    inLoop_ = loop.entered;
  }
  return monitor.keeps;
}

void Encoding::encodeStart(const Budget& budget) {
  for (const Variable& variable : system_.variables) {
    const Form form = layout()[variable.term.index()];
    unsettledStart_.push_back(form == Form::Absent ? Symbolic() : anyInitial(variable, form, builder_.start));
  }
  if (!system_.start.isNull()) builder_.start.require(holdsIn(unsettledStart_, system_.start));
  start_ = {{}, unsettledStart_, builder_.store().boolean(false), unsettled(unsettledStart_)};
  const auto mayGoOn = [&] {
    const std::unique_ptr<Solver> solver = makeLightSolver(preferredSolver(system_, layout()), budget);
    solver->add(builder_.start.required());
    return solver->allows(start_.unsettled);
  };
  const uint32_t most = std::min(system_.settlesWithin, System::kMaxSettling);
  while (start_.layers.size() < most && !start_.unsettled.isFalse() && mayGoOn()) {
    settleOnce(start_, builder_.start, "start.");
  }
  builder_.start.require(!start_.faults && !start_.unsettled);
}

void Encoding::encodeState() {
  state_ = unsettledStart_;
  for (const Variable& variable : system_.variables) {
    const uint32_t i = variable.term.index();
    if (layout()[i] == Form::Listed) state_[i] = builder_.state.among(variable.name, valuesOf(variable.term));
    if (layout()[i] == Form::Plain) state_[i] = Symbolic(builder_.state.plain(variable.name, variable.term));
  }
  builder_.state.require(!unsettled(state_));
}

void Encoding::encodeStep() {
  Terms& store = builder_.store();
  const Layer& first = step_.layers.emplace_back(LayerContext{system_, layout(), builder_.step, pulse_}, state_, false,
                                                 store.boolean(true), "");
  step_.after = first.after();
  step_.faults = first.faults();
  step_.unsettled = !step_.faults && unsettled(step_.after);
  const bool unbounded = system_.settlesWithin > System::kMaxSettling;
  uint32_t most = std::min(system_.settlesWithin, System::kMaxSettling);
  if (most > tuning::kFewSettlingLayers) most = std::min(most, options_.settling);
  while (step_.layers.size() <= most && !step_.unsettled.isFalse()) {
    const Term active = step_.unsettled;
    settleOnce(step_, builder_.step, "");
    if (!unbounded) continue;
    std::vector<Term> revisits;
    for (size_t earlier = 0; earlier + 1 < step_.layers.size(); ++earlier) {
      std::vector<Term> same;
      for (size_t i = 0; i < state_.size(); ++i) {
        pulse_.beat();
        same.push_back(step_.after[i].sameAs(step_.layers[earlier].after()[i]));
      }
      revisits.push_back(store.all(same));
    }
    step_.faults = step_.faults || (active && store.any(revisits));
    step_.unsettled = step_.unsettled && !step_.faults;
  }
  if (most == System::kMaxSettling) step_.faults = step_.faults || std::exchange(step_.unsettled, store.boolean(false));
  mayStayUnsettled_ = most < system_.settlesWithin && !step_.unsettled.isFalse();
}

void Encoding::settleOnce(Cascade& cascade, Choices& choices, const std::string& prefix) {
  const Layer& layer =
      cascade.layers.emplace_back(LayerContext{system_, layout(), choices, pulse_}, cascade.after, true,
                                  cascade.unsettled, fmt::format("{}settle{}.", prefix, cascade.layers.size()));
  cascade.after = layer.after();
  cascade.faults = cascade.faults || layer.faults();
  cascade.unsettled = !cascade.faults && unsettled(cascade.after);
}

Term Encoding::holdsIn(const SymbolicState& state, Term condition) {
  return Lifter(
      builder_.store(), [&](Term leaf) { return state[leaf.index()]; }, pulse_)(condition);
}

void Encoding::closeRegisters() {
  for (size_t i = 0; i < state_.size(); ++i) {
    if (layout()[i] == Form::Plain) {
      builder_.slot(state_[i].term()) = {state_[i].term(), start_.after[i].term(), step_.after[i].term()};
    } else if (layout()[i] == Form::Listed) {
      std::vector<uint32_t> oneHot;
      for (const auto& [value, leaf] : state_[i].cases()) {
        if (leaf.op() != Op::Leaf) continue;
        builder_.slot(leaf) = {leaf, start_.after[i].is(value), step_.after[i].is(value)};
        oneHot.push_back(leaf.index());
      }
      if (oneHot.size() > 1) builder_.relation()->oneHots.push_back(std::move(oneHot));
    }
  }
}

Symbolic Encoding::valueOf(Term leaf) {
  switch (leaf.role()) {
    case Role::State: return state_[leaf.index()];
    case Role::After: return step_.after[leaf.index()];
    case Role::Input: return step_.layers.front().input(leaf);
    case Role::Latch: return Symbolic(latches_[leaf.index()]);
    case Role::Promise: return Symbolic(promisedNext_[leaf.index()]);
    default: break;
  }
  std::vector<Term> shares;
  for (Layer& layer : step_.layers) shares.push_back(layer.signal(leaf));
  return Symbolic(builder_.store().any(shares));
}

bool Encoding::isUnsettled(const Run& witness) const {
  const size_t last = witness.states.size() - 1;
  return last < witness.inputs.size() && witness.valueAt(last, step_.unsettled).isTrue();
}

bool Encoding::onlyLaps(const Run& witness) const {
  const size_t last = witness.states.size() - 1;
  return options_.loops == Loops::Counted && last == witness.inputs.size() && !witness.valueAt(last, ends_).isTrue();
}

Path Encoding::decode(const Run& witness) const {
  Path path;
  for (const Variable& variable : system_.variables) {
    const uint32_t i = variable.term.index();
    if (layout()[i] != Form::Absent) {
      path.start.push_back(witness.valueAt(0, unsettledStart_[i].term()));
    } else {
      path.start.push_back(someInitial(variable));
    }
  }
  const auto append = [&](const Cascade& cascade, size_t position) {
    for (const Layer& layer : cascade.layers) {
      std::optional<Firing> firing = layer.decode([&](Term term) { return witness.valueAt(position, term); });
      if (!firing) return;
      path.firings.push_back(std::move(*firing));
    }
  };
  append(start_, 0);
  const size_t steps = witness.inputs.size();
  const bool loops = steps < witness.states.size() && !witness.valueAt(steps, ends_).isTrue();
  for (size_t position = 0; position < steps; ++position) {
    append(step_, position);
    if (loops && !path.loop && witness.valueAt(position, inLoop_).isTrue()) path.loop = position;
  }
  return path;
}

}  // namespace fsmcheck
