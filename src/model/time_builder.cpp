// Invariants, urgency, committed states and the delays of timeouts.
#include <algorithm>

#include <fmt/core.h>

#include "model/builder.hpp"
#include "model/clock_uses.hpp"
#include "syntax/printer.hpp"
#include "term/clocks.hpp"
#include "term/walk.hpp"

namespace fsmcheck::model {
namespace {

/// Gives `take` each upper bound of an isolated condition, with where it applies. False if there is more to it.
bool forEachUpperBound(Term condition, Term when, absl::FunctionRef<void(Term when, Term limit)> take) {
  if (condition.isTrue()) return true;
  const std::optional<ClockLimit> limit = limitOf(condition);
  if (condition.isFalse() || (limit && limit->isUpper && !limit->bound.mentionsClock())) {
    take(when, condition);
    return true;
  }
  if (!condition.mentionsClock()) return false;
  const std::span<const Term> operands = condition.operands();
  bool fits = true;
  if (condition.op() == Op::And) {
    for (const Term each : operands) fits = fits && forEachUpperBound(each, when, take);
  } else if (condition.op() == Op::Or) {
    Term timed;
    for (const Term each : operands) {
      if (!each.mentionsClock()) when = when && !each;
      if (each.mentionsClock()) fits = fits && std::exchange(timed, each).isNull();
    }
    fits = fits && forEachUpperBound(timed, when, take);
  } else if ((condition.op() == Op::Ite || condition.op() == Op::Select) && !operands[0].mentionsClock()) {
    for (int64_t i = 0; i + 1 < std::ssize(operands); ++i) {
      const Term here = equal(operands[0], condition.op() == Op::Ite ? 1 - i : i);
      fits = fits && forEachUpperBound(operands[i + 1], when && here, take);
    }
  } else {
    fits = false;
  }
  return fits;
}

}  // namespace

int64_t Elaborator::duration(const Expr& expr, const Context& context) {
  const int64_t time = constantInteger(expr, context);
  if (time < 0) fail(expr.place, fmt::format("a time cannot be negative, and this is {}", time));
  if (time > kLargestTime)
    fail(expr.place, fmt::format("a time can be at most {}", kLargestTime), "use a larger unit of time throughout");
  return time;
}

Term Elaborator::urgency(const Expr& item, const Context& context) {
  const Value named = value(item, context, {Symbol::kState | Symbol::kEvent | Symbol::kChannel | Symbol::kDefinition});
  if (named.isAboutStep) requirePlainStep(named, item);
  if (!named.isCondition() || named.isTemporal() || named.term.mentionsClock() || named.term.mentionsEnabled())
    fail(item.place, "expected a state or an event", "to bound a clock, write an 'invariant'");
  if (!named.hazards.empty()) fail(named.hazards.front().place, "what is urgent must not be able to fault");
  return named.isAboutStep ? enabled(named.term) : named.term;
}

void Builder::addTime(const syntax::Body& body, const Context& context) {
  Time& time = model_.time;
  for (const syntax::Invariant& each : body.invariants)
    attempt(each.condition->place, [&] { addInvariant(each, context); });
  for (const syntax::ExprPtr& each : body.urgent)
    attempt(each->place, [&] { time.urgent.push_back({elaborator_.urgency(*each, context), each->place}); });
  for (const syntax::Name& name : body.committed) {
    attempt(name.place, [&] {
      time.committed.resize(model_.machines.size(), model_.terms->boolean(false));
      Term& committed = time.committed[context.machine];
      committed = committed || isIn(model_, context.machine, stateOf(name, context.machine));
    });
  }
  for (const syntax::Delay& each : body.delays) {
    attempt(each.counter.place, [&] {
      const Symbol* counter = symbols_->own(each.counter, context.machine, Symbol::kVariable);
      if (!counter) symbols_->unknown(each.counter, Symbol::kVariable, context.machine, {});
      const Term count = model_.slots[model_.variables[counter->index].firstSlot].term;
      time.delays.push_back({eventOf(each.event, context.machine).index, count, each.time, each.counter.place});
    });
  }
}

void Builder::addInvariant(const syntax::Invariant& written, const Context& context) {
  const Place place = written.condition->place;
  const size_t freeChoices = model_.freeChoices.size();
  const Checked condition = elaborator_.guard(*written.condition, context);
  if (model_.freeChoices.size() > freeChoices) fail(place, "'unknown' cannot stand in an invariant");
  if (!condition.hazards.empty()) {
    fail(condition.hazards.front().place, "an invariant must not be able to fault",
         "narrow the type of what it reads, or rule the fault out with 'implies'");
  }
  model::checkClockUses(condition.term, place);
  std::vector<uint32_t> states;
  for (const syntax::Name& name : written.states) states.push_back(stateOf(name, context.machine));
  if (states.empty()) states.push_back(kNone);
  for (const uint32_t state : states) {
    const auto add = [&](Term when, Term limit) {
      model_.time.invariants.push_back({context.machine, state, when, limit, syntax::print(*written.condition), place});
    };
    const Term active = state == kNone ? model_.terms->boolean(true) : isIn(model_, context.machine, state);
    if (model_.time.hasClocks && forEachUpperBound(isolateClocks(condition.term), active, add)) continue;
    fail(place, "an invariant gives upper bounds on clocks, as in 'x <= 5 and y < n'",
         condition.term.mentionsClock() ? "put a lower bound, or a condition on data, in a guard"
                                        : "to claim that something always holds, write 'check Name { always p }'");
  }
}

void Builder::addTimeout(const syntax::Trigger& trigger, uint32_t state, const Context& context) {
  const bool isRoot = state == model_.machines[context.machine].chart->root();
  const uint32_t event = implicitEvent(trigger, isRoot ? Transition::kEverySource : state, context.machine);
  const syntax::Name& name = trigger.name;
  Timeout timeout{.event = event, .machine = context.machine, .state = state, .place = name.place};
  if (const auto& delay = trigger.delay) {
    timeout.earliest = elaborator_.duration(*delay->low, context);
    if (delay->high) timeout.latest = elaborator_.duration(*delay->high, context);
    if (timeout.latest && timeout.latest < timeout.earliest)
      fail(name.place, fmt::format("the range {}..{} is empty", *timeout.earliest, *timeout.latest));
  } else {
    std::optional<Number> time = Number::parse(name.text);
    if (symbols_->own(name, context.machine, Symbol::kConstant) || symbols_->own(name, kNone, Symbol::kConstant)) {
      const Value named = elaborator_.constant({syntax::ExprKind::Name, name.text, {}, name.place}, context);
      if (named.is(Type::Kind::Int)) time = named.term.value();
    }
    if (time && time->isInteger() && *time >= 0 && *time <= kLargestTime) timeout.earliest = time->small();
  }
  std::vector<Timeout>& all = model_.time.timeouts;
  const auto [known, isNew] = timeoutOf_.try_emplace({context.machine, event}, all.size());
  if (isNew) all.push_back(timeout);
  if (all[known->second].earliest != timeout.earliest || all[known->second].latest != timeout.latest)
    fail(name.place, "this delay is not the same in each turn of the 'for'", "write the timeouts out");
}

void Builder::checkClockUses() {
  const auto check = [&](const Place& place, absl::FunctionRef<void()> work) {
    if (!attempt(place, work)) diagnostics_.throwIfErrors();  // Each member of a family would say the same.
  };
  for (const Behaviour& each : model_.behaviours) {
    check(each.guardPlace, [&] {
      model::checkClockUses(each.guard, each.guardPlace);
      for (const auto* block : {&each.offer, &each.action}) model::checkClockUses(model_, *block);
    });
  }
  for (const Machine& machine : model_.machines) {
    if (!machine.chart) continue;
    const Chart& chart = *machine.chart;
    check(machine.place, [&] {
      for (const Chart::Node& node : chart.nodes) {
        for (const auto* block : {&node.entry, &node.exit, &node.initialAction}) model::checkClockUses(model_, *block);
      }
      for (uint32_t i = 0; i < chart.routes.size(); ++i) {
        const Behaviour& behaviour = model_.behaviours[model_.transitions[chart.firstTransition + i].behaviour];
        if (chart.routes[i].eventless && behaviour.guard.term.mentionsClock()) {
          fail(behaviour.guardPlace, "the guard of an eventless transition cannot read a clock",
               "leave out '+ always' and add an 'invariant', or use a timeout: '+ after 5..5'");
        }
      }
    });
  }
  for (const StartCondition& each : model_.startConditions) {
    if (each.condition.term.mentionsClock())
      diagnostics_.error(each.place, "an 'init' cannot read a clock", "every clock starts at 0");
  }
  for (const Fairness& each : model_.fairness) {
    if (each.step.mentionsClock()) diagnostics_.error(each.place, "the condition of a fair item cannot read a clock");
  }
}

}  // namespace fsmcheck::model
