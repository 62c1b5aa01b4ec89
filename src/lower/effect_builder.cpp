#include "lower/effect_builder.hpp"

#include <algorithm>
#include <utility>

#include "model/data/layout.hpp"
#include "term/linear.hpp"
#include "term/walk.hpp"

namespace fsmcheck {

using model::Statement;

EffectBuilder::EffectBuilder(const model::Model& model, uint32_t machine, uint32_t& inputCount, Term context)
    : model_(model),
      terms_(*model.terms),
      machine_(machine),
      inputCount_(inputCount),
      context_(context),
      path_(terms_.boolean(true)) {}

void EffectBuilder::run(std::span<const Statement> statements) {
  for (const Statement& each : statements) {
    switch (each.kind) {
      case Statement::Kind::Assign: store(each); break;
      case Statement::Kind::Let:
      case Statement::Kind::Choose: {
        evaluate(each.value);
        const std::vector<Term> values = readAll(each.values);
        for (size_t i = 0; i < each.locals.size(); ++i)
          locals_[each.locals[i]] = each.kind == Statement::Kind::Let ? values[i] : chosen(each.locals[i], values);
        break;
      }
      case Statement::Kind::Send:
      case Statement::Kind::Receive: transfer(each); break;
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
    if (part.is(Role::Scratch))
      return part.index() >= model::kFirstLocal ? locals_.at(part) : isActiveNow_(part.index());
    if (!part.mentions(Role::State) && !part.mentions(Role::Scratch)) return part;
    return part.is(Role::State) ? current(part).value : Term();
  };
  return rewrite(term, terms_, replace, done);
}

Term EffectBuilder::evaluate(const model::Checked& checked) {
  for (const Hazard& hazard : checked.hazards) {
    addHazard({read(hazard.when), hazard.place, hazard.message, hazard.value.isNull() ? Term() : read(hazard.value)});
  }
  return checked.term.isNull() ? Term() : read(checked.term);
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

std::vector<Term> EffectBuilder::readAll(std::span<const Term> terms) const {
  std::vector<Term> values;
  values.reserve(terms.size());
  for (const Term term : terms) values.push_back(read(term));
  return values;
}

/// A choice of no place assigns nothing, and has its hazard already.
void EffectBuilder::store(const Statement& statement) {
  const Term choice = evaluate(statement.value);
  const std::vector<Term> values = readAll(statement.values);
  for (size_t place = 0; place < statement.places.size(); ++place) {
    const Term here = statement.places.size() == 1 ? terms_.boolean(true) : equal(choice, static_cast<int64_t>(place));
    for (uint32_t i = 0; i < values.size() && !here.isFalse(); ++i) {
      const Written before = current(model_.slots[statement.places[place] + i].term);
      layers_.back()[before.variable.index()] = {before.variable, ite(here, values[i], before.value),
                                                 here || before.when};
    }
  }
}

Term EffectBuilder::chosen(Term local, std::span<const Term> ends) {
  if (ends.empty()) return choose(local.sort(), local.range());
  const Term low = ends[0];
  const Term high = ends[1];
  const Term width = high - low;
  if (width.range().high && *width.range().high < 0) return low;
  if (low.isConstant() && high.isConstant()) return choose(local.sort(), {low.value(), high.value()});
  // A distance from the low end has few values even where the ends themselves have many.
  const Term distance = choose(local.sort(), {Number(0), width.range().high});
  return ite(lessEqual(distance, width), low + distance, high);
}

void EffectBuilder::transfer(const Statement& statement) {
  using Signal = model::Message::Signal;
  const model::Message& message = model_.messages[statement.index];
  const model::Channel& channel = model_.channelOf(statement.index);
  const bool isSend = statement.kind == Statement::Kind::Send;
  const Term isVoid = evaluate(statement.value);
  const std::vector<Term> values = readAll(statement.values);
  const bool isWatched = message.isFair && (isSend ? channel.lossy : channel.duplicating);
  if (isSend || isWatched) {
    const auto candidates =
        message.universe ? message.universe->find(values, terms_) : std::vector{std::pair(0U, terms_.boolean(true))};
    for (const auto& [value, when] : candidates) {
      if (isSend) effect_.transitions.push_back({message.signal(Signal::Sent, value), path_ && when});
      if (isWatched)
        effect_.transitions.push_back(
            {message.signal(isSend ? Signal::Stored : Signal::Removed, value), path_ && when && !isVoid});
    }
  }
  effect_.transfers.push_back({statement.index, machine_, isSend, path_, isVoid, values});
  run(statement.body);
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
