// The evaluator's expressions.
#include <algorithm>

#include "import/js/cell.hpp"
#include "import/js/evaluator.hpp"
#include "import/js/fingerprint.hpp"
#include "import/js/lengths.hpp"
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
  if (digits.ends_with('n')) return opaque(node);  // A BigInt.
  if (digits.size() > 1 && digits[0] == '0' && digits[1] != '.' && digits[1] != 'e' && digits[1] != 'E') {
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

/// A hole, as in `[a, , b]`, leaves no node, only a comma more.
bool hasHoles(Node list) {
  const char* from = list.text().data();
  std::ptrdiff_t allowed = 0;
  const auto hasHoleBefore = [&](const char* to) {
    const std::string between = withoutComments({from, to});
    return std::count(between.begin(), between.end(), ',') > std::exchange(allowed, 1);
  };
  for (const Node item : list.children()) {
    if (hasHoleBefore(item.text().data())) return true;
    from = item.text().data() + item.text().size();
  }
  return hasHoleBefore(list.text().data() + list.text().size());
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
  return identifies_ ? identify(std::move(value), unwrap(node), frame) : value;
}

ValuePtr Evaluator::identify(ValuePtr value, Node node, const Frame& frame) {
  const bool isChoice =
      value->is(Kind::Bool) && value->expr->kind == ExprKind::Unknown && identityOf(*value->expr).empty();
  if ((!isChoice && (!value->is(Kind::Opaque) || value->print)) || node.is("identifier")) return value;
  std::optional<Fingerprint> pure = fingerprints_.ofPure(node, frame.locals);
  if (!pure || fingerprints_.seesChanges(*pure)) return value;
  const auto print = std::make_shared<const Fingerprint>(std::move(*pure));
  pureCode_.try_emplace(identityOf(*print), print);
  Value known = *value;
  if (isChoice) {
    known.expr = identified(value->expr, identityOf(*print));
  } else {
    known.print = print;
  }
  return share(std::move(known));
}

const Fingerprint* Evaluator::pureCode(const std::string& identity) const {
  const auto found = pureCode_.find(identity);
  return found == pureCode_.end() ? nullptr : found->second.get();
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
  if (kind == "identifier" || kind == "shorthand_property_identifier") {
    // Whatever defines it has run before, without throwing.
    const Thrown before = thrown_;
    ValuePtr value = lookUp(node, frame);
    thrown_ = before;
    return value;
  }
  if (kind == "template_string") return evaluateTemplate(node, frame);
  if (kind == "call_expression" || kind == "member_expression" || kind == "subscript_expression") {
    ExprPtr isCut = truthValue(false);
    return evaluateChain(node, frame, isCut);
  }
  if (kind == "binary_expression") return evaluateBinary(node, node.field("operator").kind(), frame);
  if (isFunction(node)) return share({.kind = Kind::Function, .node = node, .captured = frame.locals});
  if (kind == "unary_expression") {
    return applyUnary(node.field("operator").kind(), evaluate(node.field("argument"), frame), node);
  }
  if (kind == "ternary_expression") {
    const ExprPtr condition = truthOf(evaluate(node.field("condition"), frame));
    const ValuePtr then = evaluateUnder(condition, node.field("consequence"), frame);
    return choose(condition, then, evaluateUnder(negation(condition), node.field("alternative"), frame), node);
  }
  if (kind == "array") return hasHoles(node) ? giveUp(node, frame, kArray) : evaluateList(node, frame);
  return giveUp(node, frame, kind == "new_expression" || kind == "regex" ? kObject | kArray : kAnything);
}

ValuePtr Evaluator::under(const ExprPtr& condition, const std::function<ValuePtr()>& evaluate) {
  const ExprPtr outer = std::exchange(path_, both(path_, condition));
  ValuePtr value = evaluate();
  path_ = outer;
  return value;
}

ValuePtr Evaluator::evaluateUnder(const ExprPtr& condition, Node node, Frame& frame) {
  return isFalse(condition) ? undefined(node) : under(condition, [&] { return evaluate(node, frame); });
}

void Evaluator::addThrown(const Thrown& more) {
  const ExprPtr when = both(path_, more.when);
  if (isFalse(when)) return;
  if (!thrown_.by) thrown_.by = more.by;
  thrown_.when = truthOf(boolean(either(thrown_.when, when), more.by));
}

ValuePtr Evaluator::evaluateBinary(Node node, std::string_view name, Frame& frame) {
  const Node tested = unwrap(node.field("left"));
  if (tested.is("unary_expression") && tested.field("operator").is("typeof") &&
      unwrap(node.field("right")).is("string") && name.size() >= 2 && (name[0] == '=' || name[0] == '!')) {
    const ExprPtr has =
        hasType(evaluate(tested.field("argument"), frame), decodeString(unwrap(node.field("right"))), node);
    return boolean(name[0] == '!' ? unequal(has, node) : has, node);
  }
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
  // What precedes `object`, once there has been a spread such as `...(done ? { n: 0 } : {})`.
  ValuePtr before;
  const auto extend = [&](const ValuePtr& base, const ValuePtr& more) {
    return !base ? more : distribute(base, [&](const ValuePtr& first) {
      return distribute(more, [&](const ValuePtr& second) {
        Value whole{.node = node};
        for (const ValuePtr& part : {first, second}) spread(whole, part, part->node);
        return finishObject(std::move(whole));
      });
    });
  };
  size_t optionals = 0;
  bool hasMethods = false;
  for (const Node entry : node.children()) {
    if (entry.is("spread_element")) {
      const ValuePtr source = evaluate(entry.child(0), frame);
      // A configuration is evaluated first, and only once.
      constexpr size_t kMostOptional = 4;
      if (source->is(Kind::Choice) && ++optionals <= (identifies_ ? 1 : kMostOptional)) {
        before = extend(extend(before, finishObject(std::exchange(object, Value{.node = node}))), source);
      } else {
        spread(object, source, entry);
      }
      continue;
    }
    const bool isPair = entry.is("pair");
    const bool isMethod = entry.is("method_definition");
    const Node key = isPair ? entry.field("key") : isMethod ? entry.field("name") : entry;
    const bool isAccessor = isMethod && (entry.hasToken("get") || entry.hasToken("set"));
    const ValuePtr value = isAccessor ? changing(entry) : evaluate(isPair ? entry.field("value") : entry, frame);
    hasMethods |= isMethod || entry.field("value").is("function_expression");
    std::optional<std::string> text = keyOf(key, frame);
    // A chart makes what it can of an event, a delay or a state whose name is not known.
    static const std::set<std::string_view> kTables = {"on", "after", "states"};
    if (!text && kTables.contains(node.parent().field("key").text())) text = key.text();
    if (text && text != "__proto__") {
      object.fields.push_back({std::move(*text), value, key});
    } else {
      spread(object, opaque(key), key);
    }
  }
  const ValuePtr whole = extend(before, finishObject(std::move(object)));
  return hasMethods ? withOwnChanges(whole, node) : whole;
}

ValuePtr Evaluator::evaluateTemplate(Node node, Frame& frame) {
  ValuePtr text = string({}, node);
  for (const Node piece : node.children()) {
    const bool isCode = piece.is("template_substitution");
    text = applyBinary("+", text, isCode ? evaluate(piece.child(0), frame) : string(decodeString(piece), piece), node);
  }
  return text;
}

ValuePtr Evaluator::evaluateList(Node list, Frame& frame) {
  Values items;
  Values unlisted;  // Spreads whose items are not known.
  for (const Node item : list.children()) {
    if (!item.is("spread_element")) {
      items.push_back(evaluate(item, frame));
      continue;
    }
    const ValuePtr several = evaluate(item.child(0), frame);
    requirePresent(several, {}, item);
    if (several->is(Kind::Array) && items.size() + several->items.size() <= kMaxItems) {
      items.insert(items.end(), several->items.begin(), several->items.end());
    } else {
      unlisted.push_back(several);
    }
  }
  if (unlisted.empty()) return array(std::move(items), list);
  findHiddenEffects(list, frame.locals, 0);
  unlisted.push_back(array(std::move(items), list));
  return joinedArrays(std::move(unlisted), list);
}

ValuePtr Evaluator::giveUp(Node node, const Frame& frame, Kinds kinds) {
  findHiddenEffects(node, frame.locals, 0);
  Node thrower = calls_.of(node).thrower;
  // A function that was handed in may be called there too.
  for (const auto& [binding, value] : frame.locals) {
    if (thrower || !value->is(Kind::Function) || !calls_.of(value->node).thrower) continue;
    node.walk([&, wanted = binding, function = value->node](Node inner) {
      if (program_.binding(inner) == wanted) thrower = calls_.of(function).thrower;
      return true;
    });
  }
  if (thrower) addThrown({unknown(thrower), thrower});
  return opaque(node, kinds);
}

void Evaluator::findHiddenEffects(Node node, const Environment& locals, size_t depth) {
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
        findHiddenEffects(binding->declaration, locals, depth + 1);
      return false;
    }
    ValuePtr value = found->second;
    if (const ValuePtr part = value->field(inner.field("property").text()); isMember && part) value = part;
    findHiddenEffects(*value, inner, depth);
    return false;
  });
}

void Evaluator::findHiddenEffects(const Value& value, Node use, size_t depth) {
  if (value.hasEffect && !hiddenEffect_) hiddenEffect_ = use;
  if (value.is(Kind::Function)) findHiddenEffects(value.node, value.captured, depth + 1);
  if (depth > kMaxClosures) return;
  for (const Field& field : value.fields) findHiddenEffects(*field.value, use, depth + 1);
  for (const ValuePtr& item : value.items) findHiddenEffects(*item, use, depth + 1);
}

}  // namespace fsmcheck::js
