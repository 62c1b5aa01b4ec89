// What statecharts and imported code add to expressions and actions: `raise`, `unknown`, and atoms of their own.
#include <algorithm>

#include <fmt/core.h>

#include "model/chart.hpp"
#include "model/elaborator.hpp"
#include "model/limits.hpp"
#include "syntax/printer.hpp"
#include "syntax/unknown.hpp"

namespace fsmcheck::model {

Statement Elaborator::raise(const syntax::Statement& statement, const Context& context) const {
  const syntax::Name& name = statement.name;
  if (actor_ == kNone || !model_.machines[actor_].chart) {
    fail(statement.place, "only a statechart can raise an event",
         fmt::format("in the machine, declare 'internal events {}'", syntax::printName(name.text)));
  }
  const Symbol* event = symbols_.own(name, actor_, Symbol::kEvent);
  if (!event) event = symbols_.own(name, kNone, Symbol::kEvent);
  if (!event) {
    symbols_.unknown(name, Symbol::kEvent, context.machine,
                     fmt::format("declare it: 'internal events {}'", syntax::printName(name.text)));
  }
  if (event->isIndexed() || !model_.events[event->index].parameters.empty()) {
    fail(name.place, fmt::format("'{}' has an index or arguments, so it cannot be raised", name.text),
         "raise a plain event, and pass the values in variables");
  }
  return {.kind = Statement::Kind::Raise, .index = event->index, .place = statement.place};
}

Term Elaborator::freeChoice(const Expr& expr, const Context& context, const Scalar* assigned) {
  // A `def` is checked once with no use, as if it stood in a formula.
  if (!reached_ && !assigned) return terms_.boolean(true);
  if (use_ != Use::Guard && use_ != Use::Action) {
    fail(expr.place, "'unknown' can stand only in a guard or an action, or as a whole initial value");
  }
  Term term;
  const std::string tie = use_ == Use::Guard ? syntax::tieOf(expr) : "";
  const auto isTied = [&](const FreeChoice& other) { return other.tie == tie && other.machine == context.machine; };
  if (const auto& all = model_.freeChoices; !tie.empty()) {
    if (const auto tied = std::find_if(all.begin(), all.end(), isTied); tied != all.end()) return tied->term;
  }
  if (use_ == Use::Guard) {
    if (growing_->slots.size() >= kMaxSlots) {
      throw LimitError(expr.place, fmt::format("a spec can have at most {} variables and unknown guards", kMaxSlots));
    }
    term = terms_.leaf(Role::State, growing_->slots.size());
    growing_->slots.push_back({"unknown " + expr.text, term, {Number(0)}});
  } else {
    term = assigned ? terms_.leaf(Role::Input, growing_->inputCount++, assigned->sort(), assigned->range)
                    : terms_.leaf(Role::Input, growing_->inputCount++);
  }
  growing_->freeChoices.push_back(
      {expr.text, term, context.machine, use_ == Use::Guard, expr.place, syntax::identityOf(expr), tie});
  return term;
}

bool Elaborator::seesStatesChange() const {
  if (use_ != Use::Action || actor_ == kNone) return false;
  const auto& chart = model_.machines[actor_].chart;
  return chart && chart->rules == Chart::Rules::Scxml;
}

Term Elaborator::stateAtom(const Symbol& state) const {
  if (state.machine == actor_ && seesStatesChange()) return terms_.leaf(Role::Scratch, state.index);
  return isIn(model_, state.machine, state.index);
}

Term Elaborator::eventAtom(uint32_t event) const {
  if (!model_.events[event].internal) return terms_.leaf(Role::Event, event);
  std::vector<Term> takes;
  for (uint32_t i = 0; i < model_.transitions.size(); ++i) {
    if (model_.transitions[i].event == event) takes.push_back(terms_.leaf(Role::Takes, i));
  }
  return terms_.any(takes);
}

}  // namespace fsmcheck::model
