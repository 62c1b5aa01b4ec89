#include "import/js/operators.hpp"

#include <algorithm>
#include <cmath>

#include "import/js/cell.hpp"
#include "import/js/fingerprint.hpp"
#include "import/js/lengths.hpp"

namespace fsmcheck::js {
namespace {

using Combine = std::function<ValuePtr(const ValuePtr&, const ValuePtr&)>;

ValuePtr combine(const ValuePtr& left, const ValuePtr& right, Node node, const Combine& apply) {
  constexpr size_t kMaxPairs = 100'000;
  if (left->weight * right->weight > kMaxPairs) return opaque(node);
  return distribute(
      left, [&](const ValuePtr& a) { return distribute(right, [&](const ValuePtr& b) { return apply(a, b); }); });
}

void forEachBranch(const ValuePtr& value, const std::function<void(const Value&)>& visit) {
  if (!value->is(Kind::Choice)) return visit(*value);
  for (const ValuePtr& branch : value->items) forEachBranch(branch, visit);
}

void ask(const ValuePtr& value, const std::function<void(Cell&)>& question) {
  forEachBranch(value, [&](const Value& branch) {
    if (branch.cell) question(*branch.cell);
  });
}

void noteFractions(const ValuePtr& value, const ValuePtr& other) {
  forEachBranch(other, [&](const Value& branch) {
    if (branch.constant && branch.grain >= Grain::Nearest) ask(value, &Cell::expectFraction);
  });
}

/// Tells the cells in `value` what they are compared with.
void compareWith(const ValuePtr& value, const ValuePtr& other) {
  noteFractions(value, other);
  ask(value, [&](Cell& cell) {
    cell.expectComparison();
    forEachBranch(other, [&](const Value& branch) {
      const Shape shape = branch.cell ? branch.cell->shape() : Shape{};
      if (branch.is(Kind::Number) || shape.number) cell.expectNumber();
      if (branch.is(Kind::Bool) || (shape.flag && !shape.isOnlyTested)) cell.expectBoolean();
      if (branch.is(Kind::String) || branch.is(Kind::Infinite) || branch.isNullish())
        cell.expectLiteral(*memberFor(branch));
      for (const std::string& member : shape.members) {
        if (!valueOfMember(member, {})->is(Kind::Opaque)) cell.expectLiteral(member);
      }
    });
  });
}

bool mayBeNumber(const ValuePtr& value) {
  bool found = false;
  forEachBranch(value, [&](const Value& branch) {
    found |=
        branch.is(Kind::Number) || branch.is(Kind::Infinite) || (branch.is(Kind::Cell) && branch.cell->shape().number);
  });
  return found;
}

ExprPtr holds(const Value& symbol, const std::string& member) {
  if (!symbol.cell->shape().has(member)) return truthValue(false);
  return binary(ExprKind::Equal, symbol.expr, symbol.cell->enumMember(member));
}

ExprPtr holdsUnnamed(const Value& symbol) { return either(holds(symbol, kOtherMember), holds(symbol, kFalsyMember)); }

bool isObject(const Value& value) {
  return value.is(Kind::Object) || value.is(Kind::Array) || value.is(Kind::Function);
}

ExprPtr symbolEquals(const Value& symbol, const Value& other, Node node) {
  if (other.is(Kind::Number)) return truthValue(false);
  if (other.is(Kind::Bool)) return conditional(other.expr, holds(symbol, "true"), holds(symbol, "false"));
  if (const auto member = memberFor(other)) return holds(symbol, *member);
  if (!other.is(Kind::Symbol)) return both(holds(symbol, kOtherMember), unknown(node));
  const std::vector<std::string> members = symbol.cell->shape().members;
  if (members == other.cell->shape().members) {
    return both(both(binary(ExprKind::Equal, symbol.expr, other.expr), negation(holds(symbol, "NaN"))),
                either(negation(holdsUnnamed(symbol)), unknown(node)));
  }
  ExprPtr equal = both(both(holdsUnnamed(symbol), holdsUnnamed(other)), unknown(node));
  for (const std::string& member : members) {
    if (member != "NaN" && !valueOfMember(member, node)->is(Kind::Opaque))
      equal = either(equal, both(holds(symbol, member), holds(other, member)));
  }
  return equal;
}

/// Compares two numbers, of which one at least is no constant. Where rounding decides, it may go either way.
ExprPtr relate(ExprKind kind, const Value& a, const Value& b, Node node) {
  constexpr double kParts = 1e9;
  ExprPtr exactly = binary(kind, a.expr, b.expr);
  if (std::max(a.grain, b.grain) != Grain::Rounded) return exactly;
  const ExprPtr gap = callOf("abs", {binary(ExprKind::Subtract, a.expr, b.expr)});
  // A larger number has a larger error.
  const ExprPtr slack =
      a.constant || b.constant
          ? numeral(std::max(1.0, std::ceil(std::abs(a.constant.value_or(b.constant.value_or(0))))) / kParts)
          : binary(ExprKind::Multiply, numeral(1 / kParts), callOf("max", {numeral(1), callOf("abs", {b.expr})}));
  return conditional(binary(ExprKind::Greater, gap, slack), exactly,
                     unknown("rounding in " + std::string(node.text()), node.place()));
}

ExprPtr identical(const Value& a, const Value& b, Node node) {
  const auto isVague = [](const Value& value) {
    return value.is(Kind::Opaque) || value.is(Kind::Library) || value.is(Kind::Native);
  };
  if (a.is(Kind::NotANumber) || b.is(Kind::NotANumber)) return truthValue(false);
  if ((kindsOf(a) & kindsOf(b)) == 0 && ((kindsOf(a) | kindsOf(b)) & kAnything) == 0) return truthValue(false);
  if (isVague(a) || isVague(b) || (isObject(a) && isObject(b))) return unknown(node);
  if (a.is(Kind::Symbol)) return symbolEquals(a, b, node);
  if (b.is(Kind::Symbol)) return symbolEquals(b, a, node);
  if (a.kind != b.kind) return truthValue(false);
  if (a.is(Kind::Bool)) return conditional(b.expr, a.expr, negation(a.expr));
  if (a.is(Kind::Number) && !(a.constant && b.constant)) return relate(ExprKind::Equal, a, b, node);
  return truthValue(a.constant == b.constant && a.text == b.text);
}

/// Whether `==` against this string can only hold for the same string.
bool isWord(const Value& value) {
  return value.is(Kind::String) && !value.text.empty() &&
         std::isalpha(static_cast<unsigned char>(value.text[0])) != 0 && value.text != "Infinity";
}

ExprPtr looselyEqual(const ValuePtr& left, const ValuePtr& right, Node node) {
  if (left->isNullish()) return isNullish(right, node);
  if (right->isNullish()) return isNullish(left, node);
  // An array or an object is compared by its text.
  const bool mayConvert = ((kindsOf(*left) | kindsOf(*right)) & (kArray | kObject)) != 0;
  if ((isWord(*left) || isWord(*right)) && !mayConvert) return strictlyEqual(left, right, node);
  compareWith(left, right);
  compareWith(right, left);
  return truthOf(combine(enumerate(left), enumerate(right), node, [&](const ValuePtr& a, const ValuePtr& b) {
    if (a->is(Kind::Opaque) || b->is(Kind::Opaque)) return opaque(node);
    if (a->is(Kind::Library) || b->is(Kind::Library) || isObject(*a) || isObject(*b)) return opaque(node);
    if (a->isNullish() || b->isNullish()) return boolean(truthValue(a->isNullish() && b->isNullish()), node);
    if (a->kind == b->kind) return boolean(identical(*a, *b, node), node);
    return boolean(identical(*toNumber(a, node), *toNumber(b, node), node), node);
  }));
}

/// A constant or an infinity itself. Beside an infinity, any finite number does for another.
double standInFor(const Value& number) {
  return number.is(Kind::Infinite) ? (number.text[0] == '-' ? -HUGE_VAL : HUGE_VAL) : number.constant.value_or(0);
}

/// `open` stands for a result that is not known. Only one pair of branches is ever compared, so all share it.
ValuePtr compare(ExprKind kind, const ValuePtr& a, const ValuePtr& b, const ExprPtr& open, Node node) {
  // Two texts are compared by their letters.
  constexpr Kinds kLikeText = kText | kArray | kObject | kAnything;
  if ((kindsOf(*a) & kLikeText) != 0 && (kindsOf(*b) & kLikeText) != 0) return boolean(open, node);
  const ValuePtr x = toNumber(a, node);
  const ValuePtr y = toNumber(b, node);
  if (x->is(Kind::NotANumber) || y->is(Kind::NotANumber)) return boolean(truthValue(false), node);
  if (x->is(Kind::Opaque) || y->is(Kind::Opaque)) return boolean(open, node);
  const bool isDecided = (x->constant && y->constant) || x->is(Kind::Infinite) || y->is(Kind::Infinite);
  if (!isDecided) return boolean(relate(kind, *x, *y, node), node);
  const double left = standInFor(*x);
  const double right = standInFor(*y);
  const bool upward = kind == ExprKind::Less || kind == ExprKind::LessEqual;
  const bool orEqual = kind == ExprKind::LessEqual || kind == ExprKind::GreaterEqual;
  return boolean(truthValue(left == right ? orEqual : (left < right) == upward), node);
}

/// JavaScript's remainder has the sign of the dividend.
ExprPtr remainder(const Value& a, const Value& b) {
  const ExprPtr size = b.constant ? numeral(std::abs(*b.constant)) : callOf("abs", {b.expr});
  const auto negate = [](const ExprPtr& expr) { return syntax::compound(ExprKind::Negate, {expr}, expr->place); };
  return conditional(binary(ExprKind::GreaterEqual, a.expr, numeral(0)), binary(ExprKind::Modulo, a.expr, size),
                     negate(binary(ExprKind::Modulo, negate(a.expr), size)));
}

ValuePtr calculate(char name, const Value& a, const Value& b, Node node) {
  if (a.is(Kind::NotANumber) || b.is(Kind::NotANumber)) return notANumber(node);
  const bool divides = name == '/' || name == '%';
  const auto isFixed = [](const Value& value) { return value.constant || value.is(Kind::Infinite); };
  const bool hasInfinity = a.is(Kind::Infinite) || b.is(Kind::Infinite);
  const bool isOpaque = a.is(Kind::Opaque) || b.is(Kind::Opaque);
  if ((isFixed(a) && isFixed(b)) || (hasInfinity && !isOpaque && !divides && name != '*')) {
    const double x = standInFor(a);
    const double y = standInFor(b);
    if (divides) return number(name == '/' ? x / y : std::fmod(x, y), node);
    return number(name == '+' ? x + y : name == '-' ? x - y : x * y, node);
  }
  // Beside so large a constant even whole numbers are rounded, and a rounded divisor may or may not be zero.
  constexpr double kLarge = 0x1p52;
  const bool isLarge = std::max(std::abs(a.constant.value_or(0)), std::abs(b.constant.value_or(0))) >= kLarge;
  if (isOpaque || hasInfinity || isLarge || (name == '%' && !(a.isWhole() && b.isWhole())) ||
      (divides && !b.constant && b.grain == Grain::Rounded)) {
    Value result = *someNumber(a, b, node);
    if (divides && b.constant.value_or(0) == 0) result.kinds |= kNaN | (name == '/' ? kInfinite : 0);
    if (name == '/') result.grain = Grain::Exact;
    return share(std::move(result));
  }
  const bool integral = a.isWhole() && b.isWhole();
  const Grain grain = std::max(a.grain, b.grain) < Grain::Nearest ? std::max(a.grain, b.grain) : Grain::Rounded;
  if (!divides) {
    const ExprKind kind = name == '+' ? ExprKind::Add : name == '-' ? ExprKind::Subtract : ExprKind::Multiply;
    return number(binary(kind, a.expr, b.expr), grain, node);
  }
  int exponent = 0;
  const bool halves = b.constant && std::abs(std::frexp(*b.constant, &exponent)) == 0.5;
  Value result = name == '%' ? *number(remainder(a, b), grain, node)
                             : *number(binary(ExprKind::Divide, a.expr, b.expr),
                                       std::max(grain, halves ? Grain::Exact : Grain::Nearest), node);
  result.ratio = name == '/' && integral;
  // The sign of a zero is not kept, so neither is that of the infinity.
  const ValuePtr zero = number(0, node);
  const ExprPtr hasNoValue = name == '%' ? truthValue(true) : identical(a, *zero, node);
  return choose(identical(b, *zero, node), choose(hasNoValue, notANumber(node), opaque(node, kInfinite), node),
                share(std::move(result)), node);
}

/// A string that is built from a variable could grow without end, so only constants are joined.
ValuePtr addValues(const ValuePtr& left, const ValuePtr& right, Node node) {
  constexpr size_t kMaxBytes = 1000;
  constexpr Kinds kJoins = kText | kArray | kObject;
  const auto x = textOf(*left);
  const auto y = textOf(*right);
  if (x && y && (left->is(Kind::String) || right->is(Kind::String)))
    return x->size() + y->size() <= kMaxBytes ? string(*x + *y, node) : opaque(node, kText);
  if (kindsOf(*left) == kText || kindsOf(*right) == kText) return opaque(node, kText);
  return combine(enumerate(left), enumerate(right), node, [&](const ValuePtr& a, const ValuePtr& b) {
    if (kindsOf(*a) == kText || kindsOf(*b) == kText) return opaque(node, kText);
    const Kinds kinds = kindsOf(*a) | kindsOf(*b);
    ValuePtr sum = calculate('+', *toNumber(a, node), *toNumber(b, node), node);
    if ((kinds & (kJoins | kAnything)) == 0) return sum;
    return opaque(node, kindsOf(*sum) | (kinds & kAnything) | (kinds & kJoins ? kText | kFinite : 0));
  });
}

ValuePtr power(const ValuePtr& base, const ValuePtr& exponent, Node node) {
  constexpr double kMaxExponent = 8;
  // Engines differ in the last digit of any other power.
  if (base->constant && exponent->constant && base->isWhole() && exponent->isWhole() && *exponent->constant >= 0 &&
      std::abs(std::pow(*base->constant, *exponent->constant)) <= 0x1p53) {
    return number(std::pow(*base->constant, *exponent->constant), node);
  }
  if (base->constant == 2 && exponent->constant && exponent->isWhole())
    return number(std::exp2(*exponent->constant), node);
  if (!exponent->constant || !exponent->isWhole() || *exponent->constant < 2 || *exponent->constant > kMaxExponent)
    return opaque(node, kNumeric | (kindsOf(*base) & kAnything));
  ValuePtr product = base;
  for (int i = 1; i < *exponent->constant; ++i) product = applyBinary("*", product, base, node);
  return product;
}

ValuePtr typeOf(const ValuePtr& operand, Node node) {
  ask(operand, &Cell::expectTypeTest);
  return distribute(enumerate(operand), [&](const ValuePtr& value) {
    const auto isOnly = [&](Kinds kinds) { return (kindsOf(*value) & ~kinds) == 0; };
    const char* name = isOnly(kNumeric)                                    ? "number"
                       : isOnly(kText)                                     ? "string"
                       : isOnly(kBoolean)                                  ? "boolean"
                       : isOnly(kUndefined)                                ? "undefined"
                       : isOnly(kNull | kArray) || value->is(Kind::Object) ? "object"
                       : value->is(Kind::Function)                         ? "function"
                                                                           : nullptr;
    return name ? string(name, node) : opaque(node, kText);
  });
}

/// What `other` or `falsy` stands for.
ValuePtr unnamedOf(const Value& symbol, const std::string& member) {
  Value value = *opaque(symbol.node, symbol.cell->kinds() & (kAnything | kText | kArray | kObject));
  if (member == kFalsyMember || symbol.cell->shape().has(kFalsyMember)) value.truthy = member == kOtherMember;
  return share(std::move(value));
}

bool isInherited(const std::string& key) {
  static const std::set<std::string_view> kKeys = {"constructor",    "hasOwnProperty", "isPrototypeOf",
                                                   "toString",       "valueOf",        "propertyIsEnumerable",
                                                   "toLocaleString", "__proto__"};
  return kKeys.contains(key);
}

}  // namespace

ValuePtr force(const ValuePtr& value) {
  return distribute(value, [](const ValuePtr& branch) {
    return branch->is(Kind::Cell) ? branch->cell->read(branch->snapshot, branch->node) : branch;
  });
}

ValuePtr enumerate(const ValuePtr& value) {
  ask(value, &Cell::expectValue);
  return distribute(force(value), [](const ValuePtr& branch) {
    if (!branch->is(Kind::Symbol)) return branch;
    const std::vector<std::string> members = branch->cell->shape().members;
    ValuePtr result;
    for (auto member = members.rbegin(); member != members.rend(); ++member) {
      if (*member == kNumberMember || *member == kFlagMember) continue;
      const bool isUnnamed = *member == kOtherMember || *member == kFalsyMember;
      const ValuePtr literal = isUnnamed ? unnamedOf(*branch, *member) : valueOfMember(*member, branch->node);
      result = result ? choose(holds(*branch, *member), literal, result, branch->node) : literal;
    }
    return result;
  });
}

ValuePtr memberOf(const ValuePtr& object, const std::string& key, Node node) {
  return distribute(object, [&](const ValuePtr& value) {
    if (value->isNullish()) return undefined(node);  // As `?.` gives; `.` would throw.
    if (value->is(Kind::Cell)) return value->cell->member(key, value->snapshot, node);
    if (value->is(Kind::Library)) return library(key, node, value);
    if (ValuePtr own = value->field(key)) return own;
    if (value->is(Kind::Object) && !isInherited(key))
      return value->rest ? memberOf(value->rest, key, node) : undefined(node);
    if (key == "length" && value->is(Kind::Array)) return number(value->items.size(), node);
    if (key == "length" && (kindsOf(*value) & ~(kArray | kText)) == 0) return opaque(node, kFinite, Grain::Whole);
    if (!value->is(Kind::Array) || (key.size() > 1 && key[0] == '0')) return opaque(node);
    if (key.empty() || key.size() > 9 || key.find_first_not_of("0123456789") != std::string::npos) return opaque(node);
    return argument(value->items, std::stoul(key));
  });
}

void spread(Value& object, const ValuePtr& source, Node node) {
  if (source->truthy == false || (kindsOf(*source) & ~(kNull | kUndefined | kBoolean | kNumeric)) == 0) return;
  const bool isClosed = source->is(Kind::Object) && !source->rest;
  if (!isClosed) {
    const ValuePtr rest = source->is(Kind::Object) ? source->rest : source;
    const bool isData = rest->is(Kind::Cell) && rest->cell->role() == Cell::Role::State;
    object.rest = isData && !object.rest ? rest : opaque(node);
    for (Field& earlier : object.fields) earlier.value = opaque(node);
  }
  if (source->is(Kind::Object)) object.fields.insert(object.fields.end(), source->fields.begin(), source->fields.end());
}

ExprPtr truthOf(const ValuePtr& value) {
  if (value->truthy) return truthValue(*value->truthy);
  switch (value->kind) {
    case Kind::Undefined:
    case Kind::Null:
    case Kind::NotANumber: return truthValue(false);
    case Kind::Bool: return value->expr;
    case Kind::Number: return negation(identical(*value, *number(0, value->node), value->node));
    case Kind::String: return truthValue(!value->text.empty());
    case Kind::Choice: {
      const ExprPtr then = truthOf(value->items[0]);
      return conditional(value->expr, then, truthOf(value->items[1]));
    }
    case Kind::Cell: value->cell->expectTruth(); return truthOf(force(value));
    case Kind::Symbol: {
      ExprPtr truth = truthValue(true);
      for (const char* member : {"null", "undefined", "NaN", "false", "''"})
        truth = both(truth, negation(holds(*value, member)));
      return both(truth, negation(holds(*value, kFalsyMember)));
    }
    case Kind::Library: return value->called ? truthValue(true) : unknown(value->node);
    case Kind::Opaque:
      if ((value->kinds & ~(kArray | kObject)) == 0) return truthValue(true);
      return value->print ? identified(unknown(value->node), identityOf(*value->print)) : unknown(value->node);
    default: return truthValue(true);
  }
}

ExprPtr strictlyEqual(const ValuePtr& left, const ValuePtr& right, Node node) {
  compareWith(left, right);
  compareWith(right, left);
  return truthOf(combine(force(left), force(right), node,
                         [&](const ValuePtr& a, const ValuePtr& b) { return boolean(identical(*a, *b, node), node); }));
}

ExprPtr isNullish(const ValuePtr& value, Node node) {
  return truthOf(distribute(value, [&](const ValuePtr& branch) {
    const bool isPresent = branch->truthy == true || (kindsOf(*branch) & (kAnything | kNull | kUndefined)) == 0;
    if (branch->cell && branch->cell->isLength()) return boolean(truthValue(false), node);
    if (branch->is(Kind::Opaque)) return isPresent ? boolean(truthValue(false), node) : opaque(node);
    const ExprPtr isNull = strictlyEqual(branch, valueOfMember("null", node), node);
    return boolean(either(isNull, strictlyEqual(branch, undefined(node), node)), node);
  }));
}

ValuePtr whenPresent(const ValuePtr& value) {
  if (!value->is(Kind::Cell)) return value;
  const auto isAbsence = [](const std::string& member) {
    return member == kNumberMember || valueOfMember(member, {})->isNullish();
  };
  const Shape shape = value->cell->shape();
  if (!shape.number || !std::all_of(shape.members.begin(), shape.members.end(), isAbsence)) return value;
  const ValuePtr read = force(value);
  return read->is(Kind::Choice) ? read->items[0] : value;
}

ValuePtr toNumber(const ValuePtr& value, Node node) {
  return distribute(enumerate(value), [&](const ValuePtr& branch) {
    if (branch->is(Kind::Number) || branch->is(Kind::Infinite)) return branch;
    if (branch->is(Kind::Null)) return number(0, node);
    if (branch->is(Kind::Undefined) || branch->is(Kind::NotANumber)) return notANumber(node);
    if (branch->is(Kind::Bool)) return choose(branch->expr, number(1, node), number(0, node), node);
    if (branch->is(Kind::String) && branch->text.empty()) return number(0, node);
    if (isWord(*branch) && !branch->text.starts_with("Infinity")) return notANumber(node);
    const Kinds from = kindsOf(*branch);
    if ((from & (kText | kArray | kObject)) != 0) return opaque(node, kNumeric | (from & kAnything));
    const Kinds to = (from & (kNumeric | kAnything)) | (from & kUndefined ? kNaN : 0) |
                     (from & (kBoolean | kNull | kAnything) ? kFinite : 0);
    return opaque(node, to, from & kAnything ? Grain::Exact : branch->grain);
  });
}

ValuePtr someNumber(const Value& a, const Value& b, Node node) {
  const Kinds kinds = kindsOf(a) | kindsOf(b);
  const bool isWhole = std::max(a.grain, b.grain) == Grain::Whole;
  return opaque(node, kinds | kFinite | (kinds & kInfinite ? kNaN : 0), isWhole ? Grain::Whole : Grain::Exact);
}

ExprPtr isNumberOf(Kinds kinds, const ValuePtr& value, Node node) {
  ask(value, &Cell::expectNumber);
  ask(value, &Cell::expectTypeTest);
  return truthOf(distribute(force(value), [&](const ValuePtr& branch) {
    if (branch->is(Kind::Symbol)) {
      const ExprPtr isInfinite = either(holds(*branch, "Infinity"), holds(*branch, "-Infinity"));
      return boolean(either(both(truthValue((kinds & kNaN) != 0), holds(*branch, "NaN")),
                            both(truthValue((kinds & kInfinite) != 0), isInfinite)),
                     node);
    }
    const Kinds own = kindsOf(*branch);
    const bool isDecided = (own & ~kinds) == 0 || (own & (kinds | kAnything)) == 0;
    return isDecided ? boolean(truthValue((own & kinds) != 0), node) : opaque(node);
  }));
}

ValuePtr applyUnary(std::string_view name, const ValuePtr& operand, Node node) {
  if (name == "!") return boolean(negation(truthOf(operand)), node);
  if (name == "void") return undefined(node);
  if (name == "typeof") return typeOf(operand, node);
  if (name != "+" && name != "-") return name == "~" ? opaque(node, kFinite, Grain::Whole) : opaque(node, kBoolean);
  // `+` is written to parse text, and what does not parse gives NaN.
  if (name == "-") ask(operand, &Cell::expectNumber);
  return distribute(toNumber(operand, node), [&](const ValuePtr& value) {
    if (name == "+") return (kindsOf(*value) & kAnything) != 0 ? opaque(node, kNumeric) : value;
    if (value->constant || value->is(Kind::Infinite)) return number(-standInFor(*value), node);
    if (!value->is(Kind::Number)) return value;
    return number(syntax::compound(ExprKind::Negate, {value->expr}, node.place()), value->grain, node);
  });
}

ExprPtr unequal(const ExprPtr& equal, Node node) {
  const std::string text = unknown(node)->text;
  return negation(replaceUnknowns(equal, [&](const ExprPtr& choice) {
    return choice->text == text && identityOf(*choice).empty() ? negation(choice) : choice;
  }));
}

ExprPtr hasType(const ValuePtr& value, const std::string& type, Node node) {
  if (type == "number") return isNumberOf(kNumeric, value, node);
  if (type == "undefined") return strictlyEqual(value, undefined(node), node);
  if (type == "boolean") {
    ask(value, &Cell::expectTypeTest);
    return either(strictlyEqual(value, valueOfMember("true", node), node),
                  strictlyEqual(value, valueOfMember("false", node), node));
  }
  return strictlyEqual(typeOf(value, node), string(type, node), node);
}

ValuePtr applyBinary(std::string_view name, const ValuePtr& left, const ValuePtr& right, Node node) {
  if (ValuePtr test = testOfEmptiness(name, left, right, node)) return test;
  if (name == "===" || name == "!==" || name == "==" || name == "!=") {
    const ExprPtr equal = name.size() == 3 ? strictlyEqual(left, right, node) : looselyEqual(left, right, node);
    return boolean(name[0] == '!' ? unequal(equal, node) : equal, node);
  }
  static const std::map<std::string_view, ExprKind> kComparisons = {
      {"<", ExprKind::Less}, {"<=", ExprKind::LessEqual}, {">", ExprKind::Greater}, {">=", ExprKind::GreaterEqual}};
  const bool isComparison = kComparisons.contains(name);
  const bool isNumeric = name == "-" || name == "*" || name == "/" || name == "%";
  if (name == "**") return power(left, right, node);
  if (name == "in" || name == "instanceof") return boolean(unknown(node), node);
  if (!isComparison && !isNumeric && name != "+") return opaque(node, kFinite, Grain::Whole);  // Of bits.

  if (isComparison) noteFractions(left, right);
  if (isComparison) noteFractions(right, left);
  if (isNumeric || mayBeNumber(right)) ask(left, &Cell::expectNumber);
  if (isNumeric || mayBeNumber(left)) ask(right, &Cell::expectNumber);
  if (name == "+") return addValues(left, right, node);
  const ExprPtr open = unknown(node);
  return combine(enumerate(left), enumerate(right), node, [&](const ValuePtr& a, const ValuePtr& b) {
    return isComparison ? compare(kComparisons.at(name), a, b, open, node)
                        : calculate(name[0], *toNumber(a, node), *toNumber(b, node), node);
  });
}

}  // namespace fsmcheck::js
