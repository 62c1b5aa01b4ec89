// The evaluator's function bodies. Both sides of a branch are followed, and their locals and results are merged.
#include <algorithm>

#include "import/js/evaluator.hpp"
#include "import/js/operators.hpp"

namespace fsmcheck::js {
namespace {

/// Either value may be null, for a side that has none.
ValuePtr merge(const ExprPtr& condition, const ValuePtr& then, const ValuePtr& otherwise, Node node) {
  return then && otherwise ? choose(condition, then, otherwise, node) : then ? then : otherwise;
}

/// Keeps a condition within the size that values have.
ExprPtr withinSize(const ExprPtr& condition, Node node) { return truthOf(boolean(condition, node)); }

bool contains(Node statement, std::string_view kind) {
  bool found = false;
  statement.walk([&](Node node) {
    found |= node.is(kind);
    return !isFunction(node);
  });
  return found;
}

/// The statements of a `case`, out of their braces if they have any.
std::vector<Node> statementsOf(Node clause) {
  std::vector<Node> all = clause.children();
  if (clause.is("switch_case")) all.erase(all.begin());
  return all.size() == 1 && all[0].is("statement_block") ? all[0].children() : all;
}

}  // namespace

ValuePtr Evaluator::enter(const Value& function, const Values& arguments, Node node) {
  Frame frame{function.node, function.captured};
  const std::vector<Node> parameters = parametersOf(function.node);
  // An async function rejects in place of throwing, and a generator has not begun.
  const bool runsLater = function.node.hasToken("async") || function.node.hasToken("*");
  const Thrown before = thrown_;
  for (size_t i = 0; i < parameters.size(); ++i) bind(parameters[i], argument(arguments, i), frame);
  const Node body = function.node.field("body");
  constexpr size_t kMaxRecursion = 4;
  if (fuel_ == 0 || active_.count(function.node.id()) == kMaxRecursion || runsLater) {
    giveUp(body, frame);
    if (runsLater) thrown_ = before;
    return opaque(node, runsLater ? kObject : kAnything);
  }
  // What a guard or an action calls through several others is mostly the application, of which little comes back known.
  constexpr size_t kShallowCalls = 3;
  constexpr size_t kDeepCallCost = 400;
  fuel_ -= std::min(fuel_, identifies_ && active_.size() >= kShallowCalls ? kDeepCallCost : 1);
  const auto activation = active_.insert(function.node.id());
  ++depth_;
  const Flow flow = body.is("statement_block") ? run(body, frame) : Flow{truthValue(true), evaluate(body, frame)};
  --depth_;
  active_.erase(activation);
  return merge(flow.returns, flow.value, undefined(node), node);
}

Evaluator::Flow Evaluator::run(std::span<const Node> statements, Frame& frame) {
  const ExprPtr outer = path_;
  Flow flow{truthValue(false)};
  for (const Node statement : statements) {
    if (isTrue(flow.returns)) break;
    path_ = both(outer, negation(flow.returns));
    const Flow next = run(statement, frame);
    flow = {withinSize(either(flow.returns, next.returns), statement),
            merge(flow.returns, flow.value, next.value, statement)};
  }
  path_ = outer;
  return flow;
}

Evaluator::Flow Evaluator::run(Node statement, Frame& frame) {
  const std::string_view kind = statement.kind();
  if (kind == "statement_block" || kind == "else_clause") {
    ++depth_;
    Flow flow = run(statement.children(), frame);
    --depth_;
    return flow;
  }
  if (kind == "return_statement") {
    return {truthValue(true), statement.child(0) ? evaluate(statement.child(0), frame) : undefined(statement)};
  }
  if (kind == "throw_statement") {
    addThrown({truthValue(true), statement});
    return {truthValue(true), nullptr};
  }
  if (kind == "switch_statement") return runSwitch(statement, frame);
  if (kind == "if_statement") {
    return branch(
        truthOf(evaluate(statement.field("condition"), frame)), statement, frame,
        [&](Frame& inner) { return run(statement.field("consequence"), inner); },
        [&](Frame& inner) { return run(statement.field("alternative"), inner); });
  }
  if (kind == "for_in_statement" && statement.field("operator").is("of"))
    requirePresent(evaluate(statement.field("right"), frame), {}, statement.field("right"));
  if (kind == "expression_statement") {
    runExpression(statement.child(0), frame);
  } else if (kind == "lexical_declaration" || kind == "variable_declaration") {
    for (const Node declarator : statement.children()) {
      const Node value = declarator.field("value");
      bind(declarator.field("name"), value ? evaluate(value, frame) : undefined(declarator), frame);
    }
  } else if (statement && !isFunction(statement)) {
    return skip(statement, frame);
  }
  return {truthValue(false)};
}

Evaluator::Flow Evaluator::branch(const ExprPtr& condition, Node node, Frame& frame,
                                  const std::function<Flow(Frame&)>& then,
                                  const std::function<Flow(Frame&)>& otherwise) {
  if (isTrue(condition) || isFalse(condition)) return (isTrue(condition) ? then : otherwise)(frame);
  const ExprPtr outer = path_;
  Frame other = frame;
  ++depth_;
  path_ = both(outer, condition);
  const Flow first = then(frame);
  path_ = both(outer, negation(condition));
  const Flow second = otherwise(other);
  path_ = outer;
  --depth_;
  for (auto& local : frame.locals) {
    const auto found = other.locals.find(local.first);
    if (found != other.locals.end()) local.second = choose(condition, local.second, found->second, node);
  }
  return {withinSize(conditional(condition, first.returns, second.returns), node),
          merge(condition, first.value, second.value, node)};
}

Evaluator::Flow Evaluator::runSwitch(Node statement, Frame& frame) {
  constexpr size_t kMaxCases = 100;
  const std::vector<Node> clauses = statement.field("body").children();
  if (clauses.size() > kMaxCases) return skip(statement, frame);
  // What runs from each clause on, up to a `break`.
  std::vector<std::vector<Node>> bodies(clauses.size() + 1);
  size_t fallback = clauses.size();
  for (size_t i = clauses.size(); i-- > 0;) {
    if (clauses[i].is("switch_default")) fallback = i;
    std::vector<Node>& body = bodies[i] = statementsOf(clauses[i]);
    if (!body.empty() && body.back().is("break_statement") && !body.back().child(0)) {
      body.pop_back();
    } else {
      body.insert(body.end(), bodies[i + 1].begin(), bodies[i + 1].end());
    }
    const auto breaks = [](Node inner) { return contains(inner, "break_statement"); };
    if (std::any_of(body.begin(), body.end(), breaks)) return skip(statement, frame);
  }
  const ValuePtr subject = evaluate(statement.field("value"), frame);
  const std::function<Flow(size_t, Frame&)> from = [&](size_t i, Frame& outer) {
    if (i == clauses.size()) return run(bodies[fallback], outer);
    if (i == fallback) return from(i + 1, outer);
    return branch(
        strictlyEqual(subject, evaluate(clauses[i].field("value"), outer), clauses[i].field("value")), statement, outer,
        [&](Frame& inner) { return run(bodies[i], inner); }, [&](Frame& inner) { return from(i + 1, inner); });
  };
  return from(0, frame);
}

/// A statement that is not followed, such as a loop, may assign any local that it names and return anything.
Evaluator::Flow Evaluator::skip(Node statement, Frame& frame) {
  const ValuePtr anything = giveUp(statement, frame);
  statement.walk([&](Node node) {
    if (const Binding* binding = program_.binding(changedBy(node))) frame.locals[binding] = anything;
    return true;
  });
  return contains(statement, "return_statement") ? Flow{unknown(statement), anything} : Flow{truthValue(false)};
}

void Evaluator::runExpression(Node expression, Frame& frame) {
  const Node target = changedBy(expression);
  const Binding* binding = expression.is("call_expression") ? nullptr : program_.binding(target);
  const std::string_view name = expression.field("operator").kind();
  if (!binding) {
    evaluate(expression, frame);
  } else if (expression.is("assignment_expression")) {
    frame.locals[binding] = evaluate(expression.field("right"), frame);
  } else if (expression.is("update_expression")) {
    frame.locals[binding] =
        applyBinary("-", evaluate(target, frame), number(name == "++" ? -1 : 1, expression), expression);
  } else {
    frame.locals[binding] = evaluateBinary(expression, name.substr(0, name.size() - 1), frame);
  }
}

}  // namespace fsmcheck::js
