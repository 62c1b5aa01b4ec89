#include "import/jade/constants.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <limits>

#include "import/text.hpp"

namespace fsmcheck::jade {
namespace {

using Kind = Constant::Kind;
using Result = std::optional<Constant>;

/// In the order of their values, from -1.
constexpr std::string_view kPerformatives[] = {
    "UNKNOWN",    "ACCEPT_PROPOSAL", "AGREE",    "CANCEL",       "CFP",
    "CONFIRM",    "DISCONFIRM",      "FAILURE",  "INFORM",       "INFORM_IF",
    "INFORM_REF", "NOT_UNDERSTOOD",  "PROPOSE",  "QUERY_IF",     "QUERY_REF",
    "REFUSE",     "REJECT_PROPOSAL", "REQUEST",  "REQUEST_WHEN", "REQUEST_WHENEVER",
    "SUBSCRIBE",  "PROXY",           "PROPAGATE"};

/// Wraps, as Java's int does.
Constant integer(int64_t value) { return {Kind::Integer, static_cast<int32_t>(value)}; }
Constant string(std::string_view text) { return {Kind::String, 0, std::string(text)}; }

Constant external(Node name) {
  std::string text(name.text());
  std::erase_if(text, isBlank);
  return {Kind::External, 0, text.starts_with("this.") ? text.substr(5) : text};
}

Result integerLiteral(Node literal) {
  std::string digits(literal.text());
  std::erase(digits, '_');
  const int base = literal.is("hex_integer_literal")      ? 16
                   : literal.is("binary_integer_literal") ? 2
                   : literal.is("octal_integer_literal")  ? 8
                                                          : 10;
  int64_t value = 0;
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data() + (base == 16 || base == 2 ? 2 : 0), end, value, base).ptr != end) return {};
  return integer(value);
}

Constant stringLiteral(std::string_view quoted) {
  std::string text;
  for (size_t at = 1; at + 1 < quoted.size(); ++at) {
    if (quoted[at] == '\\' && std::string_view("\\\"'").find(quoted[at + 1]) != std::string_view::npos) ++at;
    text += quoted[at];
  }
  return string(text);
}

Result asString(const Result& value) {
  return value && value->kind == Kind::Integer ? string(std::to_string(value->number)) : value;
}

class Evaluator {
 public:
  explicit Evaluator(Program& program) : program_(program) {}

  Result evaluate(Bound bound) {
    // Constants may refer to each other in a circle, or double in length at each turn.
    constexpr size_t kMaxSteps = 500;
    if (++steps_ > kMaxSteps) return {};
    const auto [node, frame] = unwrap(program_, bound);
    if (node.kind().ends_with("integer_literal")) return integerLiteral(node);
    if (node.is("string_literal")) return stringLiteral(node.text());
    if (node.is("character_literal") && node.text().size() == 3) return integer(node.text()[1]);
    if (node.is("identifier") || node.is("field_access")) return named(node, frame);
    if (node.is("method_invocation")) return call(node, frame);
    if (node.is("unary_expression"))
      return unary(node.field("operator").text(), evaluate({node.field("operand"), frame}));
    if (!node.is("binary_expression")) return {};
    const Result left = evaluate({node.field("left"), frame});
    const Result right = evaluate({node.field("right"), frame});
    return left && right ? binary(node.field("operator").text(), *left, *right) : Result();
  }

 private:
  static Result unary(std::string_view sign, const Result& operand) {
    if (!operand || operand->kind != Kind::Integer) return {};
    const int64_t value = operand->number;
    return integer(sign == "-" ? -value : sign == "~" ? ~value : value);
  }

  static Result binary(std::string_view sign, const Constant& left, const Constant& right) {
    if (left.kind == Kind::External || right.kind == Kind::External) return {};
    if (left.kind == Kind::String || right.kind == Kind::String) {
      return sign == "+" ? string(asString(left)->text + asString(right)->text) : Result();
    }
    const int64_t a = left.number, b = right.number;
    if (sign == "+") return integer(a + b);
    if (sign == "-") return integer(a - b);
    if (sign == "*") return integer(a * b);
    if (sign == "|") return integer(a | b);
    if (sign == "<<") return integer(a << (b & 31));
    return {};
  }

  /// A variable is constant if it is given a value in one place.
  Result named(Node name, const Frame* frame) {
    const std::string_view owner = simpleName(name.field("object")), member = simpleName(name);
    const auto* performative = std::find(std::begin(kPerformatives), std::end(kPerformatives), member);
    if (owner == "ACLMessage" && performative != std::end(kPerformatives)) {
      return Constant{Kind::Integer, static_cast<int32_t>(performative - kPerformatives - 1),
                      "ACLMessage." + std::string(member)};
    }
    if (owner == "Integer" && member == "MAX_VALUE") return integer(std::numeric_limits<int32_t>::max());
    if (owner == "Integer" && member == "MIN_VALUE") return integer(std::numeric_limits<int32_t>::min());

    const Node declaration = program_.declarationOf(name);
    if (!declaration) return isStatic(name) ? external(name) : Result();
    if (declaration.is("enum_constant")) return enumMember(declaration, "toString", name);
    if (!declaration.is("variable_declarator")) return {};
    const std::vector<Node> changes = program_.changesOf(declaration);
    const Node value = declaration.field("value");
    if (changes.empty()) return evaluate({value, frame});
    const bool setOnce = !value && changes.size() == 1 && changes[0].field("operator").is("=");
    return setOnce ? evaluate({changes[0].field("right"), frame}) : Result();
  }

  /// Whether a name that is not declared here hangs on no variable.
  bool isStatic(Node name) {
    while (name.is("field_access")) name = name.field("object");
    return name.is("this") || (name.is("identifier") && !program_.declarationOf(name));
  }

  Result call(Node node, const Frame* frame) {
    const std::string_view name = node.field("name").text();
    const std::vector<Node> arguments = node.field("arguments").children();
    const Bound object = unwrap(program_, {node.field("object"), frame});
    const Node target = object.expression;
    if (arguments.size() == 1 &&
        ((target.text() == "String" && name == "valueOf") || (target.text() == "Integer" && name == "toString"))) {
      return asString(evaluate({arguments[0], frame}));
    }
    if (!arguments.empty()) return {};
    if (target.is("class_literal") && name.ends_with("Name")) return string(simpleName(target.child(0)));
    const Node declaration = program_.declarationOf(target);
    if (declaration.is("enum_constant")) return enumMember(declaration, name, target);
    const bool readsEnum = name == "name" || name == "toString" || name == "ordinal";
    const std::string_view member = simpleName(target);
    const bool looksConstant =
        std::none_of(member.begin(), member.end(), [](char byte) { return byte >= 'a' && byte <= 'z'; });
    if (target && !declaration && isStatic(target) && (readsEnum || looksConstant)) return external(target);
    return name == "toString" && target ? asString(evaluate(object)) : Result();
  }

  Result enumMember(Node constant, std::string_view name, Node use) {
    const Node method = program_.method(classAround(constant), name, 0);
    if (!method && (name == "name" || name == "toString")) return string(constant.field("name").text());
    if (name == "ordinal") {
      const std::vector<Node> members = constant.parent().children();
      return integer(std::find(members.begin(), members.end(), constant) - members.begin());
    }
    return external(use);
  }

  Program& program_;
  size_t steps_ = 0;
};

}  // namespace

Bound unwrap(Program& program, Bound bound) {
  for (auto& [node, frame] = bound;;) {
    if (node.is("parenthesized_expression") || node.is("cast_expression")) {
      node = node.children().back();
      continue;
    }
    const Node variable = frame && node.is("identifier") ? program.declarationOf(node) : Node();
    const Node binder = variable.is("formal_parameter") ? variable.parent().parent() : variable;
    const Frame* binding = frame;
    while (binding && !(binding->method == binder)) binding = binding->caller;
    if (!binding || !program.changesOf(variable).empty()) return bound;
    node = binding->call;
    if (variable.is("formal_parameter")) {
      const std::vector<Node> parameters = variable.parent().children();
      node =
          node.field("arguments").child(std::find(parameters.begin(), parameters.end(), variable) - parameters.begin());
    }
    frame = binding->caller;
  }
}

std::optional<std::vector<Node>> listedValues(Program& program, Node collection) {
  if (const Node variable = program.declarationOf(collection)) {
    if (!variable.is("variable_declarator") || !program.changesOf(variable).empty()) return {};
    collection = variable.field("value");
  }
  if (collection.is("array_creation_expression")) collection = collection.field("value");
  if (collection.is("array_initializer")) return collection.children();
  const std::string_view type = simpleName(collection.field("object")), method = collection.field("name").text();
  const bool lists = (type == "List" && method == "of") || (type == "Arrays" && method == "asList");
  if (lists) return collection.field("arguments").children();
  return {};
}

std::optional<Constant> evaluate(Program& program, Bound bound) { return Evaluator(program).evaluate(bound); }

}  // namespace fsmcheck::jade
