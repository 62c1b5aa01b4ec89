#include "lower/effect_builder.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "model/atoms.hpp"
#include "term/linear.hpp"
#include "term/walk.hpp"

namespace fsmcheck {

using model::Statement;

EffectBuilder::EffectBuilder(const model::Model& model, uint32_t& inputCount, Term context)
    : model_(model), terms_(*model.terms), inputCount_(inputCount), context_(context), path_(terms_.boolean(true)) {}

void EffectBuilder::run(std::span<const Statement> statements) {
  for (const Statement& each : statements) {
    switch (each.kind) {
      case Statement::Kind::Assign:
      case Statement::Kind::Choose: store(each); break;
      case Statement::Kind::If:
        branch(
            evaluate(each.value), [&] { run(each.body); }, [&] { run(each.otherwise); });
        break;
      case Statement::Kind::Output: output(each.index); break;
      case Statement::Kind::Raise: raised_.push_back({each.index, path_}); break;
    }
  }
}

EffectBuilder::Written EffectBuilder::current(Term variable) const {
  for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
    if (const auto found = layer->find(variable.index()); found != layer->end()) return found->second;
  }
  return {variable, variable, terms_.boolean(false)};
}

EffectBuilder::Writes EffectBuilder::writesOf(Term condition, absl::FunctionRef<void()> work) {
  const Term outer = std::exchange(path_, path_ && condition);
  layers_.emplace_back();
  work();
  Writes writes = std::move(layers_.back());
  layers_.pop_back();
  path_ = outer;
  return writes;
}

void EffectBuilder::branch(Term condition, absl::FunctionRef<void()> then, absl::FunctionRef<void()> otherwise) {
  if (!condition.isConstant()) condition = simplifyGiven(condition, context_);
  if (condition.isConstant()) return condition.isTrue() ? then() : otherwise();
  Writes yes = writesOf(condition, then);
  Writes no = writesOf(!condition, otherwise);
  for (const auto& [index, written] : yes) no.try_emplace(index, current(written.variable));
  for (const auto& [index, b] : no) {
    const Written a = yes.try_emplace(index, current(b.variable)).first->second;
    layers_.back()[index] = {a.variable, ite(condition, a.value, b.value), ite(condition, a.when, b.when)};
  }
}

Term EffectBuilder::read(Term term) const {
  const auto isEmpty = [](const Writes& layer) { return layer.empty(); };
  if (!term.mentions(Role::Scratch) && std::all_of(layers_.begin(), layers_.end(), isEmpty)) return term;
  TermMap<Term> done;
  const auto replace = [&](Term part) {
    if (part.is(Role::Scratch)) return isActiveNow_(part.index());
    if (!part.mentions(Role::State) && !part.mentions(Role::Scratch)) return part;
    return part.is(Role::State) ? current(part).value : Term();
  };
  return rewrite(term, terms_, replace, done);
}

Term EffectBuilder::evaluate(const model::Checked& checked) {
  for (const Hazard& hazard : checked.hazards) {
    addHazard({read(hazard.when), hazard.place, hazard.message, hazard.value.isNull() ? Term() : read(hazard.value)});
  }
  return read(checked.term);
}

void EffectBuilder::assign(Term variable, Term value) {
  layers_.back()[variable.index()] = {variable, value, terms_.boolean(true)};
}

void EffectBuilder::addHazard(Hazard hazard) {
  if (hazard.when.isFalse()) return;
  hazard.when = path_ && simplifyGiven(hazard.when, context_ && path_);
  if (!hazard.when.isFalse() && hazardConditions_.insert(hazard.when).second)
    effect_.hazards.push_back(std::move(hazard));
}

void EffectBuilder::output(uint32_t index) { effect_.outputs.push_back({index, path_}); }

Term EffectBuilder::choose(Sort sort, const Interval& range) {
  return effect_.choices.emplace_back(terms_.leaf(Role::Input, inputCount_++, sort, range));
}

void EffectBuilder::store(const Statement& statement) {
  const model::Variable& variable = model_.variables[statement.index];
  const std::span slots = std::span(model_.slots).subspan(variable.firstSlot, variable.size());
  const Term offset = evaluate(statement.offset);
  Term value;
  if (statement.kind == Statement::Kind::Choose) {
    value = chosen(statement, variable);
  } else {
    value = evaluate(statement.value);
    if (value.sort() != Sort::Bool) checkRange(value, !within(value, slots[0].term.range()), statement, variable);
  }
  // An offset outside the array assigns nothing, and has its hazard already.
  if (offset.isConstant()) {
    if (offset.value() >= 0 && offset.value() < variable.size()) assign(slots[offset.value().small()].term, value);
    return;
  }
  for (uint32_t i = 0; i < slots.size(); ++i) {
    const Term here = equal(offset, i);
    if (here.isFalse()) continue;
    const Written before = current(slots[i].term);
    layers_.back()[variable.firstSlot + i] = {before.variable, ite(here, value, before.value), here || before.when};
  }
}

void EffectBuilder::checkRange(Term value, Term outside, const Statement& statement, const model::Variable& variable) {
  if (outside.isFalse()) return;
  const std::string range = model::describe(model_.slots[variable.firstSlot].term.range());
  addHazard(
      {outside, statement.place, fmt::format("{{}} is outside {}, the range of '{}'", range, variable.name), value});
}

Term EffectBuilder::chosen(const Statement& statement, const model::Variable& variable) {
  const Term held = model_.slots[variable.firstSlot].term;
  if (statement.low.term.isNull()) return choose(held.sort(), held.range());
  const Term low = evaluate(statement.low);
  const Term high = evaluate(statement.high);
  addHazard({less(high, low), statement.place, "the range of 'any' is empty"});
  const Term width = high - low;
  if (width.range().high && *width.range().high < 0) return low;

  Term value;
  if (low.isConstant() && high.isConstant()) {
    value = choose(held.sort(), {low.value(), high.value()});
  } else {
    // A distance from the low end has few values even where the ends themselves have many.
    const Term distance = choose(held.sort(), {Number(0), width.range().high});
    value = ite(lessEqual(distance, width), low + distance, high);
  }
  const Term endOutside = !within(low, {held.range().low, {}}) || !within(high, {{}, held.range().high});
  checkRange(value, endOutside && !within(value, held.range()), statement, variable);
  return value;
}

Effect EffectBuilder::finish() && {
  for (const auto& [index, written] : layers_.front()) {
    if (written.when.isFalse()) continue;
    // Where nothing is assigned the value does not matter.
    const bool guarded = written.value.op() == Op::Ite && written.value[0] == written.when;
    effect_.assignments.push_back({index, guarded ? written.value[1] : written.value, written.when});
  }
  return std::move(effect_);
}

}  // namespace fsmcheck
