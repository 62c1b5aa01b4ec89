#include "model/clock_uses.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "term/clocks.hpp"
#include "term/linear.hpp"
#include "term/walk.hpp"

namespace fsmcheck::model {
namespace {

void requireWholeTime(Term time, Place place, const char* use) {
  if (time.isConstant() ? !time.value().isInteger() : time.sort() != Sort::Int)
    fail(place, fmt::format("a clock can only be {} a whole number", use), "use a smaller unit of time throughout");
  if (time.isConstant() && time.value() > kLargestTime)
    fail(place, fmt::format("a time can be at most {}", kLargestTime), "use a larger unit of time throughout");
}

}  // namespace

void checkClockUses(Term term, Place place) {
  if (term.isNull() || (!term.mentionsClock() && !term.mentionsEnabled())) return;
  const char* const how = "a clock is compared with a whole number, as in 'x <= 5', and assigned one";
  if (carriesClock(term)) fail(place, "a clock's value cannot be stored or passed on", how);
  term = isolateClocks(term);
  for (const Term part : subterms({&term, 1})) {
    if (part.isClock() && part.is(Role::After))
      fail(place, "a clock takes no prime", "to read it after the step, write 'next (x <= 5)'");
    if (part.op() == Op::Enabled && part[0].mentionsClock())
      fail(place, "a condition under 'enabled' cannot read a clock");
    if (part.sort() != Sort::Bool || std::none_of(part.operands().begin(), part.operands().end(), carriesClock))
      continue;
    const std::optional<ClockLimit> limit = limitOf(part);
    if (!limit) fail(place, "a clock cannot be compared with another, nor be part of a product or a quotient", how);
    requireWholeTime(limit->bound, place, "compared with");
  }
}

void checkClockUses(const Checked& checked, Place place) {
  checkClockUses(checked.term, place);
  for (const Hazard& hazard : checked.hazards) checkClockUses(hazard.when, place);
}

void checkClockUses(const Model& model, std::span<const Statement> statements) {
  for (const Statement& each : statements) {
    const bool setsClock = !each.places.empty() && model.slots[each.places[0]].term.isClock();
    for (const Term value : each.values) {
      checkClockUses(value, each.place);
      if (setsClock) requireWholeTime(value, each.place, "assigned");
    }
    checkClockUses(each.value, each.place);
    checkClockUses(model, each.body);
    checkClockUses(model, each.otherwise);
  }
}

void checkClockUses(const Formula& formula) {
  checkClockUses({formula.atom, formula.hazards}, formula.place);
  for (const Formula& operand : formula.operands) checkClockUses(operand);
}

}  // namespace fsmcheck::model
