#include "import/jade/origins.hpp"

#include <utility>

#include "import/jade/methods.hpp"

namespace fsmcheck::jade {

Origins Tracer::originsOf(Bound expression) {
  seen_.clear();
  trace(expression, 0);
  return std::exchange(found_, {});
}

Origins Tracer::receiversOf(Node call, const Frame* frame) {
  if (const Node receiver = receiverOf(call)) return originsOf({receiver, frame});
  const Node type = implicitReceiverOf(program_, call);
  Origins origins{.objects = {selfIn(program_, type, frame)}};
  const std::string_view name = nameOf(call).text();
  // An inner class that extends one that is not found, such as TimerTask, may leave the call to a machine around it.
  Node outer = signatureNamed(name) ? type : Node();
  while (outer && !isSurelyMachine(program_, outer) && methodsNamed(program_, outer, name).empty())
    outer = program_.classAround(outer);
  if (outer && !(outer == type) && isSurelyMachine(program_, outer))
    origins.objects.push_back(selfIn(program_, outer, frame));
  return origins;
}

Node Tracer::classOf(Node object) {
  return isClass(object) || bodyOf(object) ? object : program_.classNamed(object.field("type"));
}

const std::vector<Node>& Tracer::callersOf(Node method) {
  const auto [entry, isNew] = callers_.try_emplace(method.id());
  if (isNew) entry->second = jade::callersOf(program_, method);
  return entry->second;
}

void Tracer::add(Node object) {
  found_.unknown = found_.unknown || !object;
  if (object && seen_.insert(object.id()).second) found_.objects.push_back(object);
}

void Tracer::trace(Bound bound, size_t depth) {
  constexpr size_t kMaxDepth = 200;
  const auto [node, frame] = bound;
  if (!node || node.is("null_literal")) return;
  if (++depth > kMaxDepth) return add({});
  program_.spend(node);
  if (node.is("object_creation_expression")) return add(node);
  if (node.is("this") || node.is("super")) return add(selfIn(program_, program_.classAround(node), frame));
  if (const std::optional<Bound> source = sourceOf(program_, bound)) return trace(*source, depth);
  if (node.field("field").is("this")) return add(selfIn(program_, program_.classNamed(node.field("object")), frame));
  if (node.is("assignment_expression")) return trace({node.field("right"), frame}, depth);
  if (node.is("ternary_expression")) {
    trace({node.field("consequence"), frame}, depth);
    return trace({node.field("alternative"), frame}, depth);
  }
  if (const Variable* variable = program_.variableOf(node)) return traceVariable(*variable, depth);

  const Node object = node.field("object");
  const bool isParent =
      node.is("method_invocation") ? nameOf(node).text() == "getParent" : simpleName(node) == "parent";
  if (isParent && (!object || object.is("this") || object.is("super"))) {
    for (Node type = program_.classAround(node); type; type = program_.classAround(type)) {
      found_.children.push_back(type);
      if (object || simpleName(program_.foreignBaseOf(type)).ends_with("Behaviour")) break;
    }
    return;
  }
  if (node.is("method_invocation")) return traceResult(node, depth);
  add({});
}

void Tracer::traceVariable(const Variable& variable, size_t depth) {
  if (!seen_.insert(&variable).second) return;
  for (const Change& change : program_.changesOf(variable)) trace({change.node.field("right")}, depth);
  if (variable.node.is("variable_declarator")) {
    const Node value = variable.node.field("value");
    // Generated code, such as Lombok's, sets a field that nothing else does.
    const bool isUnset = (!value || value.is("null_literal")) && program_.changesOf(variable).empty();
    return variable.isField && isUnset ? add({}) : trace({value}, depth);
  }
  if (variable.node.is("instanceof_expression")) return trace({variable.node.field("left")}, depth);
  const bool isGivenByCallers = variable.node.is("formal_parameter") && variable.scope.field("parameters") &&
                                !variable.scope.is("lambda_expression") && !isCallback(program_, variable.scope);
  if (!isGivenByCallers) return add({});
  for (const Node call : callersOf(variable.scope)) {
    if (call.is("method_reference")) add({});
    for (const Node argument : argumentsFor(variable, call)) trace({argument}, depth);
  }
}

void Tracer::traceResult(Node call, size_t depth) {
  const Node type = receiverTypeOf(program_, call).declaration;
  const std::string_view name = nameOf(call).text();
  const std::vector<Node> declared = fitting(program_, methodsNamed(program_, type, name), call);
  if (declared.empty()) return add({});
  if (!declared[0].field("body") && !isOverridden(program_, declared[0])) return add({});
  std::vector<Node> methods = declared;
  for (const Unit* unit : program_.filesSeeing(declared[0], name)) {
    for (const Node method : unit->methods[name]) {
      program_.spend(call);
      if (program_.descendsFrom(program_.classAround(method), type)) methods.push_back(method);
    }
  }
  for (const Node method : methods) {
    if (fitting(program_, {method}, call).empty() || !seen_.insert(method.id()).second) continue;
    for (const Node result : resultsOf(method)) trace({result}, depth);
  }
}

}  // namespace fsmcheck::jade
