// The evaluator's expressions.
#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "import/js/cell.hpp"
#include "import/js/evaluator.hpp"
#include "import/js/operators.hpp"

namespace fsmcheck::js {
namespace {

constexpr size_t kMaxDepth = 400;
constexpr size_t kFuel = 20'000;
constexpr size_t kMaxClosures = 8;
constexpr size_t kMaxItems = 100'000;

ValuePtr parseNumber(Node node) {
  std::string digits(node.text());
  std::erase(digits, '_');
  if (digits.ends_with('n')) return opaque(node);
  if (digits.size() > 1 && digits[0] == '0' && digits[1] != '.' && digits[1] != 'e') {
    const int marker = std::tolower(digits[1]);
    if (marker != 'x' && marker != 'o' && marker != 'b') return opaque(node);
    if (marker != 'x') return number(std::strtoull(digits.c_str() + 2, nullptr, marker == 'o' ? 8 : 2), node);
  }
  return number(std::strtod(digits.c_str(), nullptr), node);
}

/// The value, on the path where it has turned out to be true or false.
ValuePtr knownAs(bool truth, const ValuePtr& value) {
  if (value->is(Kind::Bool)) return boolean(truthValue(truth), value->node);
  Value known = *value;
  known.truthy = truth;
  return share(std::move(known));
}

bool hasEffect(const Value& value) {
  return value.hasEffect || std::any_of(value.fields.begin(), value.fields.end(),
                                        [](const Field& field) { return field.value->hasEffect; });
}

}  // namespace

ValuePtr Evaluator::evaluate(Node expression) {
  Frame frame;
  return evaluate(expression, frame);
}

ValuePtr Evaluator::evaluate(Node node, Frame& frame) {
  if (depth_ == 0) fuel_ = kFuel;
  if (depth_ >= kMaxDepth) return giveUp(node, frame);
  ++depth_;
  ValuePtr value = dispatch(unwrap(node), frame);
  --depth_;
  return value;
}

ValuePtr Evaluator::call(const ValuePtr& function, const Values& arguments, Node node) {
  if (depth_ == 0) fuel_ = kFuel;
  if (function->is(Kind::Native)) return function->native(arguments, node);
  if (function->is(Kind::Function)) return enter(*function, arguments, node);
  if (!function->is(Kind::Library)) return opaque(node);
  // These only help with types.
  if (function->text == "createStateConfig" || function->text == "createAction") return argument(arguments, 0);
  Value result = *function;
  result.node = node;
  result.called = true;
  result.items = arguments;
  return share(std::move(result));
}

ValuePtr Evaluator::dispatch(Node node, Frame& frame) {
  const std::string_view kind = node.kind();
  if (kind == "string") return string(decodeString(node), node);
  if (kind == "object") return evaluateObject(node, frame);
  if (kind == "number") return parseNumber(node);
  if (kind == "true" || kind == "false" || kind == "null" || kind == "undefined")
    return valueOfMember(std::string(kind), node);
  if (kind == "identifier" || kind == "shorthand_property_identifier") return lookUp(node, frame);
  if (kind == "template_string") return evaluateTemplate(node, frame);
  if (kind == "call_expression") return evaluateCall(node, frame);
  if (kind == "binary_expression") return evaluateBinary(node, node.field("operator").kind(), frame);
  if (isFunction(node)) return share({.kind = Kind::Function, .node = node, .captured = frame.locals});
  if (kind == "unary_expression") {
    return applyUnary(node.field("operator").kind(), evaluate(node.field("argument"), frame), node);
  }
  if (kind == "member_expression") {
    const ValuePtr member =
        memberOf(evaluate(node.field("object"), frame), std::string(node.field("property").text()), node);
    return member->is(Kind::Opaque) ? opaque(node) : member;
  }
  if (kind == "subscript_expression") {
    const ValuePtr object = evaluate(node.field("object"), frame);
    const ValuePtr index = evaluate(node.field("index"), frame);
    if (index->cell && object->is(Kind::Object)) {
      for (const Field& field : object->fields) index->cell->expectLiteral(*memberFor(*string(field.key, node)));
    }
    return distribute(enumerate(index), [&](const ValuePtr& key) {
      const auto text = textOf(*key);
      return text ? memberOf(object, *text, node) : opaque(node);
    });
  }
  if (kind == "ternary_expression") {
    const ExprPtr condition = truthOf(evaluate(node.field("condition"), frame));
    const ValuePtr then = evaluateUnder(condition, node.field("consequence"), frame);
    return choose(condition, then, evaluateUnder(negation(condition), node.field("alternative"), frame), node);
  }
  if (kind == "array") {
    if (std::optional<Values> items = evaluateList(node, frame)) return array(std::move(*items), node);
  }
  return giveUp(node, frame);
}

ValuePtr Evaluator::evaluateUnder(const ExprPtr& condition, Node node, Frame& frame) {
  if (isFalse(condition)) return undefined(node);
  const ExprPtr outer = std::exchange(path_, both(path_, condition));
  ValuePtr value = evaluate(node, frame);
  path_ = outer;
  return value;
}

ValuePtr Evaluator::evaluateBinary(Node node, std::string_view name, Frame& frame) {
  const ValuePtr left = evaluate(node.field("left"), frame);
  if (name != "&&" && name != "||" && name != "??")
    return applyBinary(name, left, evaluate(node.field("right"), frame), node);
  if (name == "??") {
    const ExprPtr missing = isNullish(left, node);
    return choose(missing, evaluateUnder(missing, node.field("right"), frame), whenPresent(left), node);
  }
  const ExprPtr truth = truthOf(left);
  const ValuePtr right = evaluateUnder(name == "&&" ? truth : negation(truth), node.field("right"), frame);
  return name == "&&" ? choose(truth, right, knownAs(false, left), node)
                      : choose(truth, knownAs(true, whenPresent(left)), right, node);
}

std::optional<std::string> Evaluator::keyOf(Node key, Frame& frame) {
  if (key.is("computed_property_name")) return textOf(*evaluate(key.child(0), frame));
  if (key.is("string") || key.is("number")) return textOf(*evaluate(key, frame));
  return std::string(key.text());
}

ValuePtr Evaluator::evaluateObject(Node node, Frame& frame) {
  Value object{.node = node};
  for (const Node entry : node.children()) {
    if (entry.is("spread_element")) {
      spread(object, evaluate(entry.child(0), frame), entry);
      continue;
    }
    const bool isPair = entry.is("pair");
    const bool isMethod = entry.is("method_definition");
    const Node key = isPair ? entry.field("key") : isMethod ? entry.field("name") : entry;
    const bool isAccessor = isMethod && (entry.hasToken("get") || entry.hasToken("set"));
    const ValuePtr value = isAccessor ? opaque(entry) : evaluate(isPair ? entry.field("value") : entry, frame);
    if (std::optional<std::string> text = keyOf(key, frame)) {
      object.fields.push_back({std::move(*text), value, key});
    } else {
      spread(object, opaque(key), key);
    }
  }
  return finishObject(std::move(object));
}

ValuePtr Evaluator::evaluateTemplate(Node node, Frame& frame) {
  ValuePtr text = string({}, node);
  for (const Node piece : node.children()) {
    const bool isCode = piece.is("template_substitution");
    text = applyBinary("+", text, isCode ? evaluate(piece.child(0), frame) : string(decodeString(piece), piece), node);
  }
  return text;
}

std::optional<Values> Evaluator::evaluateList(Node list, Frame& frame) {
  Values items;
  for (const Node item : list.children()) {
    if (!item.is("spread_element")) {
      items.push_back(evaluate(item, frame));
      continue;
    }
    const ValuePtr several = evaluate(item.child(0), frame);
    if (!several->is(Kind::Array) || items.size() + several->items.size() > kMaxItems) return std::nullopt;
    items.insert(items.end(), several->items.begin(), several->items.end());
  }
  return items;
}

ValuePtr Evaluator::evaluateCall(Node node, Frame& frame) {
  const Node callee = unwrap(node.field("function"));
  if (!node.field("arguments").is("arguments")) return giveUp(node, frame);
  ValuePtr receiver;
  ValuePtr function;
  if (callee.is("member_expression")) {
    receiver = evaluate(callee.field("object"), frame);
    // A method of the data is no field of it.
    if (receiver->is(Kind::Cell)) return giveUp(node, frame);
    function = memberOf(receiver, std::string(callee.field("property").text()), callee);
  } else {
    function = evaluate(callee, frame);
  }
  const bool onArray = receiver && receiver->is(Kind::Array);
  const bool isRequire = callee.text() == "require" && !program_.binding(callee);
  if (!onArray && !isRequire && !function->is(Kind::Function) && !function->is(Kind::Native) &&
      !function->is(Kind::Library)) {
    return giveUp(node, frame);
  }
  const std::optional<Values> arguments = evaluateList(node.field("arguments"), frame);
  if (!arguments) return giveUp(node, frame);
  const ValuePtr result = isRequire ? host_.package(argument(*arguments, 0)->text, node)
                          : onArray
                              ? callArrayMethod(*receiver, callee.field("property").text(), *arguments, *this, node)
                              : call(function, *arguments, node);
  return result ? result : giveUp(node, frame);
}

ValuePtr Evaluator::giveUp(Node node, const Frame& frame) {
  refuseHiddenEffects(node, frame.locals, 0);
  return opaque(node);
}

void Evaluator::refuseHiddenEffects(Node node, const Environment& locals, size_t depth) {
  if (depth > kMaxClosures ||
      std::none_of(locals.begin(), locals.end(), [](const auto& entry) { return hasEffect(*entry.second); })) {
    return;
  }
  node.walk([&](Node inner) {
    const bool isMember = inner.is("member_expression");
    const Binding* binding = program_.binding(isMember ? inner.field("object") : inner);
    if (!binding) return true;
    const auto found = locals.find(binding);
    if (found == locals.end()) {
      if (binding->function && isFunction(binding->declaration))
        refuseHiddenEffects(binding->declaration, locals, depth + 1);
      return false;
    }
    ValuePtr value = found->second;
    if (const ValuePtr part = value->field(inner.field("property").text()); isMember && part) value = part;
    refuseHiddenEffects(*value, inner, depth);
    return false;
  });
}

void Evaluator::refuseHiddenEffects(const Value& value, Node use, size_t depth) {
  if (value.hasEffect) {
    fail(use.place(), fmt::format("cannot tell when or how often '{}' is called here", use.text()),
         "it may assign or raise; call it directly, under 'if' statements but not in loops or callbacks");
  }
  if (value.is(Kind::Function)) refuseHiddenEffects(value.node, value.captured, depth + 1);
  if (depth > kMaxClosures) return;
  for (const Field& field : value.fields) refuseHiddenEffects(*field.value, use, depth + 1);
  for (const ValuePtr& item : value.items) refuseHiddenEffects(*item, use, depth + 1);
}

}  // namespace fsmcheck::js
