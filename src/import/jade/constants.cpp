#include "import/jade/constants.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "import/core/text.hpp"
#include "import/jade/methods.hpp"
#include "syntax/exit_values.hpp"

namespace fsmcheck::jade {
namespace {

using Kind = Constant::Kind;

/// Wraps, as Java's int does.
Constant integer(int64_t value) { return {Kind::Integer, static_cast<int32_t>(value)}; }
Constant string(std::string_view text) { return {Kind::String, 0, std::string(text)}; }

Constant integerLiteral(Node literal) {
  std::string digits(literal.text());
  std::erase(digits, '_');
  const int base = literal.is("hex_integer_literal")      ? 16
                   : literal.is("binary_integer_literal") ? 2
                   : digits.starts_with('0')              ? 8
                                                          : 10;
  int64_t value = 0;
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data() + (base == 16 || base == 2 ? 2 : 0), end, value, base).ptr != end) return {};
  return integer(value);
}

/// Unknown for a text block, and for an escape that gives a character by its number.
Constant stringLiteral(std::string_view quoted) {
  constexpr std::string_view kEscapes = "\\\"'ntr", kMeanings = "\\\"'\n\t\r";
  if (quoted.starts_with(R"(""")")) return {};
  std::string text;
  for (size_t at = 1; at + 1 < quoted.size(); ++at) {
    if (quoted[at] != '\\') {
      text += quoted[at];
    } else if (const size_t escape = kEscapes.find(quoted[++at]); escape != std::string_view::npos) {
      text += kMeanings[escape];
    } else {
      return {};
    }
  }
  return {Kind::String, 0, std::move(text)};
}

/// A character prints as itself or as a number, by the type of the variables that it has passed through.
Constant asString(const Constant& value) {
  if (value.kind == Kind::Integer) return string(std::to_string(value.number));
  return value.kind == Kind::String ? value : Constant();
}

Constant unary(std::string_view sign, const Constant& operand) {
  if (!operand.isNumber()) return {};
  const int64_t value = operand.number;
  return integer(sign == "-" ? -value : sign == "~" ? ~value : value);
}

Constant binary(std::string_view sign, const Constant& left, const Constant& right) {
  if (left.kind == Kind::String || right.kind == Kind::String) {
    const Constant a = asString(left), b = asString(right);
    return sign == "+" && a.kind == Kind::String && b.kind == Kind::String ? string(a.text + b.text) : Constant();
  }
  if (!left.isNumber() || !right.isNumber()) return {};
  const int64_t a = left.number, b = right.number;
  if (sign == "+") return integer(a + b);
  if (sign == "-") return integer(a - b);
  if (sign == "*") return integer(a * b);
  if (sign == "/" && b != 0) return integer(a / b);
  if (sign == "%" && b != 0) return integer(a % b);
  if (sign == "|") return integer(a | b);
  if (sign == "&") return integer(a & b);
  if (sign == "<<") return integer(a << (b & 31));
  return {};
}

Constant libraryConstant(std::string_view owner, std::string_view member) {
  constexpr std::pair<std::string_view, int32_t> kKnown[] = {{"Integer.MAX_VALUE", std::numeric_limits<int32_t>::max()},
                                                             {"Integer.MIN_VALUE", std::numeric_limits<int32_t>::min()},
                                                             {"MsgReceiver.TIMEOUT_EXPIRED", -1001},
                                                             {"MsgReceiver.INTERRUPTED", -1002}};
  const std::string name = fmt::format("{}.{}", owner, member);
  if (const std::optional<int32_t> value = exitValueOf(name)) return {Kind::Integer, *value, name};
  for (const auto& [known, value] : kKnown) {
    if (name == known) return integer(value);
  }
  return {};
}

class Evaluator {
 public:
  explicit Evaluator(Program& program) : program_(program) {}

  Constant evaluate(Bound bound) {
    // Constants may refer to each other in a circle, or double in length at each turn.
    constexpr size_t kMaxSteps = 500;
    const auto [node, frame] = bound;
    if (!node || ++steps_ > kMaxSteps) return {};
    const std::string_view kind = node.kind();
    constexpr size_t kBytesInStep = 32;
    program_.spend(node, 1 + (kind == "string_literal" ? node.text().size() / kBytesInStep : 0));
    if (kind == "string_literal") return stringLiteral(node.text());
    if (kind.ends_with("integer_literal")) return integerLiteral(node);
    if (kind == "character_literal" && node.text().size() == 3 && (node.text()[1] & 0x80) == 0)
      return {Kind::Character, node.text()[1]};
    if (kind == "identifier" || kind == "field_access") return named(node, frame);
    if (kind == "enum_constant") return enumMethod(node, "toString");
    if (kind == "method_invocation") return call(node, frame);
    if (kind == "array_access") return evaluate(element(node.field("array"), node.field("index"), frame));
    if (kind == "object_creation_expression" && node.field("type").text() == "String" && argumentsOf(node).size() == 1)
      return asString(evaluate({argumentsOf(node)[0], frame}));
    if (kind == "unary_expression")
      return unary(node.field("operator").text(), evaluate({node.field("operand"), frame}));
    if (kind == "binary_expression") {
      const Constant left = evaluate({node.field("left"), frame});
      return binary(node.field("operator").text(), left, evaluate({node.field("right"), frame}));
    }
    return evaluate(sourceOf(program_, bound).value_or(Bound()));
  }

 private:
  Constant named(Node name, const Frame* frame) {
    const Node object = name.field("object");
    const std::string_view member = simpleName(name);
    const Variable* variable = program_.variableOf(name);
    if (object || !variable) {
      Constant known = libraryConstant(object ? simpleName(object) : importerOf(name), member);
      if (known.kind != Kind::Unknown) return known;
    }
    if (const std::optional<Bound> source =
            variable && isEnumField(*variable) ? std::nullopt : sourceOf(program_, {name, frame})) {
      return evaluate(*source);
    }
    if (object && member == "length") return size({object, frame});
    if (!variable) return missing(name);
    if (isEnumField(*variable)) return enumField(*variable, objectOf(object, variable->scope, frame));
    const Frame* binder = binderOf(*variable, frame);
    return binder && binder->counter ? integer(*binder->counter) : Constant();
  }

  /// The class that a static import takes this name from.
  std::string_view importerOf(Node name) {
    for (const Node import : program_.unitOf(name).imports) {
      const Node path = pathOf(import);
      if (simpleName(path) == name.text()) return simpleName(path.field("scope"));
      if (simpleName(path) == "ACLMessage" && import.hasToken("static")) return "ACLMessage";
    }
    return {};
  }

  /// `name` is not declared in any file that is found. Only capitals say that it is a constant.
  Constant missing(Node name) {
    const std::string_view member = simpleName(name);
    Node first = name;
    while (first.is("field_access")) first = first.field("object");
    const bool isStatic = first.is("this") || (first.is("identifier") && !program_.variableOf(first));
    if (!isStatic || std::any_of(member.begin(), member.end(), [](char byte) { return byte >= 'a' && byte <= 'z'; }))
      return {};
    std::string text(name.text());
    std::erase_if(text, isBlank);
    return {Kind::Missing, 0, text.starts_with("this.") ? text.substr(5) : text};
  }

  Constant size(Bound collection) {
    const auto elements = listedValues(program_, outOfArray(collection));
    return elements ? integer(std::ssize(*elements)) : Constant();
  }

  Bound element(Node collection, Node index, const Frame* frame) {
    const Constant at = evaluate({index, frame});
    const auto elements = at.isNumber() ? listedValues(program_, outOfArray({collection, frame})) : std::nullopt;
    return elements && at.number >= 0 && at.number < std::ssize(*elements) ? (*elements)[at.number] : Bound();
  }

  /// The element that this stands for, if it is taken from an array. Otherwise itself.
  Bound outOfArray(Bound bound) {
    const auto [access, frame] = resolve(program_, bound);
    return access.is("array_access") ? element(access.field("array"), access.field("index"), frame) : bound;
  }

  /// What a member of `type` is read from.
  Node objectOf(Node object, Node type, const Frame* frame) {
    if (!object || object.is("this")) return selfIn(program_, type, frame);
    return resolve(program_, outOfArray({object, frame})).expression;
  }

  Constant call(Node node, const Frame* frame) {
    const std::string_view name = node.field("name").text();
    const std::vector<Node> arguments = argumentsOf(node);
    const Node object = node.field("object");
    if (arguments.size() == 1) {
      if ((object.text() == "String" && name == "valueOf") || (object.text() == "Integer" && name == "toString"))
        return asString(evaluate({arguments[0], frame}));
      if (name == "get" && object) return evaluate(element(object, arguments[0], frame));
    }
    if (arguments.empty()) {
      const Node target = objectOf(object, program_.classAround(node), frame);
      if (target.is("enum_constant")) return enumMethod(target, name);
      if (target.is("class_literal")) return className(target.child(0), name);
      if (name == "size" && object) return size({object, frame});
      const bool readsEnum = name == "ordinal" || name == "name" || name == "toString";
      const bool isName = target.is("identifier") || target.is("field_access");
      if (readsEnum && isName && !program_.variableOf(target)) return missing(target);
      if (name == "toString" && object) return asString(evaluate({object, frame}));
    }
    const Node type = receiverTypeOf(program_, node).declaration;
    const std::vector<Node> methods = fitting(program_, methodsNamed(program_, type, name), node);
    const bool isFixed =
        methods.size() == 1 && (hasModifier(methods[0], "static") || hasModifier(methods[0], "private"));
    return isFixed ? resultOf({methods[0], node, {}, frame}) : Constant();
  }

  Constant resultOf(const Frame& frame) {
    const Node body = frame.code.field("body"), type = frame.code.field("type");
    const bool converts = type.is("floating_point_type") || type.text() == "long" || type.text() == "char";
    return body.child(0).is("return_statement") && !converts ? evaluate({body.child(0).child(0), &frame}) : Constant();
  }

  Constant className(Node name, std::string_view method) {
    if (method == "getSimpleName") return string(simpleName(name));
    const Node type = program_.classNamed(name);
    if (method != "getName" || !type || program_.classAround(type)) return {};
    std::vector<std::string_view> path = program_.unitOf(type).package;
    path.push_back(simpleName(name));
    return string(fmt::format("{}", fmt::join(path, ".")));
  }

  Constant enumMethod(Node constant, std::string_view name) {
    if (name == "name") return string(constant.field("name").text());
    const Node type = program_.classAround(constant);
    if (name == "ordinal") {
      const std::vector<Node> members = bodyOf(type).children();
      for (const Node each : members) program_.spend(each);
      return integer(std::find(members.begin(), members.end(), constant) - members.begin());
    }
    for (const Node owner : {constant, type}) {
      const std::vector<Node> methods = fitting(program_, methodsNamed(program_, owner, name), {});
      if (!methods.empty()) return resultOf({methods[0], {}, constant});
    }
    return name == "toString" ? enumMethod(constant, "name") : Constant();
  }

  bool isEnumField(const Variable& variable) {
    return variable.isField && variable.scope.is("enum_declaration") && variable.statement.is("field_declaration") &&
           !hasModifier(variable.statement, "static") && !program_.changesOf(variable).empty();
  }

  /// A field that only the constructors set, each in one plain statement.
  Constant enumField(const Variable& field, Node constant) {
    if (!constant.is("enum_constant")) return {};
    const std::vector<Node> constructors = fitting(program_, constructorsOf(program_, field.scope), constant);
    if (constructors.size() != 1) return {};
    Node value;
    for (const Change& change : program_.changesOf(field)) {
      if (!change.block.is("constructor_body") || !change.node.field("operator").is("=")) return {};
      if (!surrounds(constructors[0], change.node)) continue;
      if (program_.unitOf(change.block).hasJump(change.block)) return {};
      value = change.node.field("right");
    }
    const Frame frame{constructors[0], constant, constant};
    return evaluate({value, &frame});
  }

  Program& program_;
  size_t steps_ = 0;
};

}  // namespace

Constant evaluate(Program& program, Bound bound) { return Evaluator(program).evaluate(bound); }

std::optional<Count> countOf(Program& program, Bound loop) {
  const Node init = loop.expression.field("init"), test = loop.expression.field("condition");
  const Node update = loop.expression.field("update");
  if (init.field("type").text() != "int" || init.children().size() != 2) return {};
  const Variable* counter = program.variableOf(test.field("left"));
  if (!counter || !(counter->statement == init)) return {};
  const std::vector<Change>& changes = program.changesOf(*counter);
  if (changes.size() != 1 || !(changes[0].node == update)) return {};

  const Constant first = evaluate(program, {counter->node.field("value"), loop.frame});
  const Constant limit = evaluate(program, {test.field("right"), loop.frame});
  const Constant stride =
      update.is("update_expression") ? integer(1) : evaluate(program, {update.field("right"), loop.frame});
  const std::string_view sign = test.field("operator").text();
  const bool rises = (update.hasToken("++") || update.hasToken("+=")) && (sign == "<" || sign == "<=");
  const bool falls = (update.hasToken("--") || update.hasToken("-=")) && (sign == ">" || sign == ">=");
  if (!first.isNumber() || !limit.isNumber() || !stride.isNumber() || stride.number <= 0 || rises == falls) return {};
  const int64_t direction = rises ? 1 : -1;
  const Count count{first.number, limit.number + (sign.size() == 2 ? direction : 0), direction * stride.number};
  const int64_t furthest = count.end - direction + count.step;
  if (furthest != static_cast<int32_t>(furthest)) return {};  // The counter may wrap.
  program.spend(loop.expression, std::max<int64_t>(0, (count.end - count.first) / count.step));
  return count;
}

}  // namespace fsmcheck::jade
