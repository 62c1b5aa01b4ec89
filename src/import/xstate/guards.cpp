// Guards: functions, names, `and`, `or`, `not` and `stateIn`.
#include <fmt/core.h>

#include "import/js/operators.hpp"
#include "import/xstate/behaviour.hpp"

namespace fsmcheck::xstate {

using js::argument;
using js::both;
using js::truthValue;
using js::unknown;

ExprPtr Behaviour::guardOf(const Edge& edge, js::Evaluator::Thrown& thrown) {
  const bool isNew = setting_.version == Version::V5;
  const ValuePtr written = option(edge.config, isNew ? "guard" : "cond");
  ExprPtr condition = written ? guard(written, nullptr) : truthValue(true);
  thrown = setting_.evaluator.takeThrown();
  if (written) thrown.when = identify(thrown.when, written, nullptr);
  js::forEachNode(condition, [&](const syntax::Expr& expr) {
    const js::Fingerprint* code =
        expr.kind == syntax::ExprKind::Unknown ? setting_.evaluator.pureCode(js::identityOf(expr)) : nullptr;
    if (!code || !code->lasts) return;
    for (const std::string& field : code->fields) setting_.data.watch(field);
  });
  if (const ValuePtr in = isNew ? nullptr : option(edge.config, "in")) {
    const StateNode* grandparent = edge.source;
    for (int i = 0; i < 2 && grandparent->parent; ++i) grandparent = grandparent->parent;
    condition = both(matches(*grandparent, in), condition);
  }
  if (edge.premise) thrown.when = both(edge.premise, thrown.when);
  return edge.premise ? both(edge.premise, condition) : condition;
}

ExprPtr Behaviour::guard(const ValuePtr& guard, const ValuePtr& params) {
  const Node node = guard->node;
  step(node);
  const auto under = [&](const ExprPtr& condition, const ValuePtr& inner, const ValuePtr& given) {
    return js::truthOf(
        setting_.evaluator.under(condition, [&] { return js::boolean(this->guard(inner, given), node); }));
  };
  if (guard->is(Kind::Function)) return identify(js::truthOf(apply(guard, params)), guard, params);
  if (guard->is(Kind::Choice)) {
    const ExprPtr then = under(guard->expr, guard->items[0], params);
    return js::conditional(guard->expr, then, under(js::negation(guard->expr), guard->items[1], params));
  }
  if (guard->is(Kind::String) || (guard->is(Kind::Object) && !guard->rest)) {
    const Named named = lookUp(guard, "guards");
    if (const ValuePtr predicate = option(guard, "predicate")) return this->guard(predicate, named.params);
    return named.implementation
               ? this->guard(named.implementation, named.params)
               : identify(unknown(named.name, node.place()), js::string(named.name, node), named.params);
  }
  const ValuePtr operand = argument(guard->items, 0);
  if (guard->isCallOf("not")) return js::negation(this->guard(operand, nullptr));
  if (guard->isCallOf("stateIn")) return matches(setting_.chart.root(), operand);
  const bool isAnd = guard->isCallOf("and");
  if ((!isAnd && !guard->isCallOf("or")) || !operand->is(Kind::Array)) return identify(unknown(node), guard, params);
  ExprPtr result = truthValue(isAnd);
  for (const ValuePtr& item : operand->items)
    result = (isAnd ? both : js::either)(result, under(isAnd ? result : js::negation(result), item, nullptr));
  return result;
}

ExprPtr Behaviour::matches(const StateNode& start, const ValuePtr& stateValue) {
  const Node node = stateValue->node;
  // Within an action, XState still sees the states from before the transition.
  if (snapshot_ > 0) return unknown(node);
  if (stateValue->is(Kind::String)) return active(setting_.chart.find(start, stateValue->text), node);
  if (!stateValue->is(Kind::Object) || stateValue->rest) return unknown(node);
  ExprPtr all = stateValue->fields.empty() ? active(&start, node) : truthValue(true);
  for (const js::Field& field : stateValue->fields) {
    const StateNode* child = setting_.chart.find(start, field.key);
    all = both(all, child ? matches(*child, field.value) : active(child, field.node));
  }
  return all;
}

ExprPtr Behaviour::active(const StateNode* state, Node node) const {
  if (!state && setting_.chart.isVague()) return unknown(node);
  if (!state)
    setting_.diagnostics.warning(node.place(), fmt::format("there is no state {}, so this never holds", node.text()));
  if (!state || state->isHistory()) return truthValue(false);
  return state->parent ? js::inState(state->name, node.place()) : truthValue(true);
}

}  // namespace fsmcheck::xstate
