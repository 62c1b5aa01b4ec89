#include "import/jade/frames.hpp"

#include <algorithm>

#include "import/jade/methods.hpp"

namespace fsmcheck::jade {
namespace {

/// Variables may refer to each other in a circle.
constexpr size_t kMaxSteps = 1000;

/// Whether a value is the same number, and prints the same, as one of this type.
bool keepsValue(Node type, Node value, bool isCast) {
  if (type.is("floating_point_type")) return false;
  if (!type.is("integral_type") || type.text() == "int") return true;
  return type.text() == "char" ? value.is("character_literal") : !isCast && type.text() != "long";
}

/// Whether a superclass's constructor is running, so that the field may not have been given its value yet.
bool isReadEarly(Program& program, const Variable& field, const Frame* frame) {
  if (!field.statement.is("field_declaration") || hasModifier(field.statement, "static")) return false;
  const bool isInlined =
      hasModifier(field.statement, "final") && field.node.field("value").text().find('(') == std::string_view::npos;
  for (; frame && !isInlined; frame = frame->caller) {
    if (!isAmong(frame->code.kind(), {"constructor_declaration", "block", "field_declaration"})) continue;
    const Node type = program.classAround(frame->code);
    if (!(type == field.scope) && program.descendsFrom(field.scope, type)) return true;
  }
  return false;
}

std::vector<Bound> within(const std::vector<Node>& nodes, const Frame* frame) {
  std::vector<Bound> bound;
  bound.reserve(nodes.size());
  for (const Node node : nodes) bound.push_back({node, frame});
  return bound;
}

class Lister {
 public:
  explicit Lister(Program& program) : program_(program) {}

  std::optional<std::vector<Bound>> list(Bound bound) {
    const auto [node, frame] = bound;
    if (!node || ++steps_ > kMaxSteps) return {};
    if (node.is("array_creation_expression")) return list({node.field("value"), frame});
    if (node.is("array_initializer")) return counted(within(node.children(), frame));
    if (isCallOf(node, "List", "of") || isCallOf(node, "Stream", "of") || isCallOf(node, "Arrays", "asList"))
      return spread(argumentsOf(node), frame);
    const bool copies = node.is("object_creation_expression") && !bodyOf(node) &&
                        isAmong(simpleName(node.field("type")), {"ArrayList", "LinkedList"});
    if ((copies || isCallOf(node, "Arrays", "stream")) && argumentsOf(node).size() == 1)
      return list({argumentsOf(node)[0], frame});
    if (node.is("method_invocation") && node.field("name").text() == "stream") return list({receiverOf(node), frame});
    if (node.is("method_invocation") && node.field("name").text() == "values") return members(node.field("object"));
    const Variable* variable = program_.variableOf(node);
    const std::optional<Bound> source = sourceOf(program_, bound);
    const bool isImmutable = source && isCallOf(source->expression, "List", "of");
    if (variable && !isImmutable && !program_.isOnlyRead(*variable)) return {};
    if (source) return list(*source);
    const Frame* binder = variable && variable->statement.is("spread_parameter") ? binderOf(*variable, frame) : nullptr;
    if (binder && binder->call) return spread(argumentsFor(*variable, binder->call), binder->caller);
    return {};
  }

 private:
  std::vector<Bound> counted(std::vector<Bound> elements) {
    for (const Bound& each : elements) program_.spend(each.expression);
    return elements;
  }

  /// One argument for `...` may be the array itself.
  std::optional<std::vector<Bound>> spread(const std::vector<Node>& arguments, const Frame* frame) {
    if (arguments.size() == 1) {
      if (auto elements = list({arguments[0], frame})) return elements;
      const std::string_view type = program_.typeOf(arguments[0]).name;
      if (type.empty() || type.ends_with(']')) return {};
    }
    return counted(within(arguments, frame));
  }

  std::optional<std::vector<Bound>> members(Node enumeration) {
    const Node type = program_.classNamed(enumeration);
    if (!type.is("enum_declaration")) return {};
    std::vector<Node> constants = bodyOf(type).children();
    std::erase_if(constants, [](Node each) { return !each.is("enum_constant"); });
    return counted(within(constants, nullptr));
  }

  Program& program_;
  size_t steps_ = 0;
};

}  // namespace

const Frame* binderOf(const Variable& variable, const Frame* frame) {
  while (frame && !(frame->code == variable.scope)) frame = frame->caller;
  return frame;
}

Node selfIn(Program& program, Node type, const Frame* frame) {
  for (; frame; frame = frame->caller) {
    if (!isLoop(frame->code) && program.classAround(frame->code) == type) return frame->self ? frame->self : type;
  }
  return type;
}

std::vector<Node> argumentsFor(const Variable& parameter, Node call) {
  const std::vector<Node> parameters = parametersOf(parameter.scope), arguments = argumentsOf(call);
  const auto index = std::find(parameters.begin(), parameters.end(), parameter.statement) - parameters.begin();
  if (index >= std::ssize(arguments)) return {};
  const auto first = arguments.begin() + index;
  return {first, parameter.statement.is("spread_parameter") ? arguments.end() : first + 1};
}

std::optional<Bound> sourceOf(Program& program, Bound bound) {
  const auto [node, frame] = bound;
  if (node.is("parenthesized_expression")) return Bound{node.child(0), frame};
  if (node.is("cast_expression") && keepsValue(node.field("type"), node.field("value"), true))
    return Bound{node.field("value"), frame};
  const Variable* variable = program.variableOf(node);
  if (!variable) return {};
  program.spend(node);
  if (variable->node.is("enum_constant")) return Bound{variable->node};
  const bool isOfOtherObject = node.is("field_access") && !node.field("object").is("this");
  Bound source{program.valueAt(*variable, node), isOfOtherObject ? nullptr : frame};
  if (source.expression == variable->node.field("value") && isReadEarly(program, *variable, source.frame)) return {};
  const Frame* binder = source.expression || variable->isField ? nullptr : binderOf(*variable, frame);
  if (binder && program.changesOf(*variable).empty()) {
    if (binder->element) source = {binder->element, binder->elementFrame};
    if (binder->call && variable->node.is("formal_parameter"))
      source = {argumentsFor(*variable, binder->call).at(0), binder->caller};
  }
  if (!source.expression || !keepsValue(variable->statement.field("type"), source.expression, false)) return {};
  return source;
}

Bound resolve(Program& program, Bound bound) {
  for (size_t step = 0; step < kMaxSteps; ++step) {
    const std::optional<Bound> source = sourceOf(program, bound);
    if (!source) break;
    bound = *source;
  }
  return bound;
}

std::optional<std::vector<Bound>> listedValues(Program& program, Bound collection) {
  return Lister(program).list(collection);
}

}  // namespace fsmcheck::jade
