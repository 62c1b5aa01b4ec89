// The parts of JavaScript's standard library that guards, assignments and generated charts commonly use.
#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>

#include "import/js/cell.hpp"
#include "import/js/evaluator.hpp"
#include "import/js/operators.hpp"

namespace fsmcheck::js {
namespace {

using Native = std::function<ValuePtr(const Values&, Node)>;

/// Keys that it does not list are opaque.
ValuePtr objectOf(const std::vector<std::pair<std::string, Native>>& functions, Node node) {
  Value object{.kind = Kind::Object, .node = node, .rest = opaque(node)};
  for (const auto& function : functions) object.fields.push_back({function.first, native(function.second), node});
  return share(std::move(object));
}

/// `apply` gets a Number, an infinity or an opaque number.
ValuePtr onNumber(const ValuePtr& operand, Node node, const std::function<ValuePtr(const ValuePtr&)>& apply) {
  if (operand->cell) operand->cell->expectNumber();
  return distribute(toNumber(operand, node),
                    [&](const ValuePtr& value) { return value->is(Kind::NotANumber) ? value : apply(value); });
}

Native extreme(const std::string& name) {
  return [name](const Values& arguments, Node node) {
    const std::string_view loser = name == "min" ? "Infinity" : "-Infinity";
    ValuePtr result = valueOfMember(std::string(loser), node);
    for (const ValuePtr& operand : arguments) {
      result = onNumber(result, node, [&](const ValuePtr& a) {
        return onNumber(operand, node, [&](const ValuePtr& b) {
          if (a->text == loser || b->text == loser) return a->text == loser ? b : a;
          if (a->is(Kind::Opaque) || b->is(Kind::Opaque)) return someNumber(*a, *b, node);
          if (a->is(Kind::Infinite) || b->is(Kind::Infinite)) return a->is(Kind::Infinite) ? a : b;
          if (a->constant && b->constant) return (a->constant < b->constant) == (name == "min") ? a : b;
          return number(callOf(name, {a->expr, b->expr}), std::max(a->grain, b->grain), node);
        });
      });
    }
    return result;
  };
}

ValuePtr absolute(const Values& arguments, Node node) {
  return onNumber(argument(arguments, 0), node, [&](const ValuePtr& value) {
    if (!value->is(Kind::Number)) return value->is(Kind::Infinite) ? number(HUGE_VAL, node) : value;
    return value->constant ? number(std::abs(*value->constant), node)
                           : number(callOf("abs", {value->expr}), value->grain, node);
  });
}

enum class Rounding : uint8_t { Down, Up, Otherwise };

/// Of reals, only a quotient of integers can be rounded exactly: by `div`.
Native rounding(Rounding way) {
  return [way](const Values& arguments, Node node) {
    const bool down = way == Rounding::Down;
    return onNumber(argument(arguments, 0), node, [&](const ValuePtr& value) {
      if (value->isWhole() || value->is(Kind::Infinite)) return value;
      if (way == Rounding::Otherwise || (!value->constant && !value->ratio))
        return opaque(node, kindsOf(*value), Grain::Whole);
      if (value->constant) return number(down ? std::floor(*value->constant) : std::ceil(*value->constant), node);
      const auto flip = [&](const ExprPtr& expr) {
        return down ? expr : syntax::compound(ExprKind::Negate, {expr}, expr->place);
      };
      return number(flip(binary(ExprKind::FloorDivide, flip(value->expr->operands[0]), value->expr->operands[1])),
                    Grain::Whole, node);
    });
  };
}

/// A function of which only the kinds of its results are known.
Native giving(Kinds kinds, Grain grain = Grain::Exact) {
  return [kinds, grain](const Values&, Node node) { return opaque(node, kinds, grain); };
}

Native testFor(Kinds kinds) {
  return [kinds](const Values& arguments, Node node) {
    return boolean(isNumberOf(kinds, argument(arguments, 0), node), node);
  };
}

/// The global `isNaN` and `isFinite`, which convert first.
Native convertingTestFor(Kinds kinds) {
  return [kinds](const Values& arguments, Node node) {
    return boolean(isNumberOf(kinds, onNumber(argument(arguments, 0), node, std::identity()), node), node);
  };
}

ValuePtr isInteger(const Values& arguments, Node node) {
  const ExprPtr isFinite = isNumberOf(kFinite, argument(arguments, 0), node);
  const ExprPtr isWhole = truthOf(distribute(force(argument(arguments, 0)), [&](const ValuePtr& value) {
    return value->isWhole() || value->constant ? boolean(truthValue(value->isWhole()), node) : opaque(node);
  }));
  return boolean(both(isFinite, isWhole), node);
}

ValuePtr numberFunction(Node node) {
  Value function = *objectOf({{"isNaN", testFor(kNaN)},
                              {"isFinite", testFor(kFinite)},
                              {"isInteger", isInteger},
                              {"parseInt", giving(kFinite | kNaN, Grain::Whole)},
                              {"parseFloat", giving(kNumeric)}},
                             node);
  function.kind = Kind::Native;
  function.native = [](const Values& arguments, Node call) {
    return arguments.empty() ? number(0, call) : applyUnary("+", arguments[0], call);
  };
  function.rest = nullptr;
  for (const auto& [name, value] : {std::pair{"POSITIVE_INFINITY", HUGE_VAL},
                                    {"NEGATIVE_INFINITY", -HUGE_VAL},
                                    {"NaN", NAN},
                                    {"MAX_SAFE_INTEGER", 0x1p53 - 1},
                                    {"MIN_SAFE_INTEGER", 1 - 0x1p53}})
    function.fields.push_back({name, number(value, node), node});
  return share(std::move(function));
}

Native listing(const std::function<ValuePtr(const Field&)>& item) {
  return [item](const Values& arguments, Node node) {
    const ValuePtr object = argument(arguments, 0);
    if (!object->is(Kind::Object) || object->rest) return opaque(node, kArray);
    Values items;
    for (const Field& field : object->fields) items.push_back(item(field));
    return array(std::move(items), node);
  };
}

ValuePtr fromEntries(const Values& arguments, Node node) {
  const ValuePtr entries = argument(arguments, 0);
  if (!entries->is(Kind::Array)) return opaque(node);
  Value object{.node = node};
  for (const ValuePtr& entry : entries->items) {
    const auto key = entry->is(Kind::Array) ? textOf(*argument(entry->items, 0)) : std::nullopt;
    if (!key) return opaque(node);
    object.fields.push_back({*key, argument(entry->items, 1), entry->node});
  }
  return finishObject(std::move(object));
}

/// `Object.assign`, where its first argument is a new object.
ValuePtr merged(const Values& arguments, Node node) {
  if (!unwrap(node.field("arguments").child(0)).is("object")) return opaque(node);
  Value object{.node = node};
  for (const ValuePtr& each : arguments) spread(object, each, node);
  return finishObject(std::move(object));
}

ValuePtr joinItems(const Value& list, const ValuePtr& separator, Node node) {
  ValuePtr text = string({}, node);
  for (size_t i = 0; i < list.items.size(); ++i) {
    if (!textOf(*list.items[i]) || !textOf(*separator)) return nullptr;
    if (i > 0) text = applyBinary("+", text, separator->is(Kind::Undefined) ? string(",", node) : separator, node);
    if (!list.items[i]->isNullish()) text = applyBinary("+", text, list.items[i], node);
  }
  return text;
}

ValuePtr concatenated(const Value& list, const Values& arguments, Node node) {
  constexpr size_t kMaxLength = 10'000;
  Values items = list.items;
  for (const ValuePtr& more : arguments) {
    if (items.size() > kMaxLength || (!more->is(Kind::Array) && (kindsOf(*more) & (kArray | kAnything)) != 0))
      return nullptr;
    const Values added = more->is(Kind::Array) ? more->items : Values{more};
    items.insert(items.end(), added.begin(), added.end());
  }
  return array(std::move(items), node);
}

/// `Array.from({length: n}, f)`
ValuePtr arrayFrom(const Values& arguments, Evaluator& evaluator, Node node) {
  constexpr double kMaxLength = 10'000;
  const ValuePtr source = argument(arguments, 0);
  const ValuePtr length = source->fields.size() == 1 && !source->rest ? source->field("length") : nullptr;
  if (!length || !length->constant || *length->constant < 0 || *length->constant > kMaxLength) return nullptr;
  const ValuePtr blank = array(Values(static_cast<size_t>(*length->constant), undefined(node)), node);
  return arguments.size() == 1 ? blank : callArrayMethod(*blank, "map", {arguments[1]}, evaluator, node);
}

}  // namespace

ValuePtr standardGlobal(std::string_view name, Evaluator& evaluator, Node node) {
  if (name == "Math") {
    return objectOf(
        {{"min", extreme("min")},
         {"max", extreme("max")},
         {"abs", absolute},
         {"pow", [](const Values& arguments,
                    Node call) { return applyBinary("**", argument(arguments, 0), argument(arguments, 1), call); }},
         {"floor", rounding(Rounding::Down)},
         {"ceil", rounding(Rounding::Up)},
         {"round", rounding(Rounding::Otherwise)},
         {"trunc", rounding(Rounding::Otherwise)},
         {"random", giving(kFinite)},
         {"sqrt", giving(kNumeric)},
         {"log", giving(kNumeric)}},
        node);
  }
  if (name == "Object") {
    const auto key = [](const Field& field) { return string(field.key, field.node); };
    return objectOf({{"freeze", [](const Values& arguments, Node) { return argument(arguments, 0); }},
                     {"keys", listing(key)},
                     {"values", listing([](const Field& field) { return field.value; })},
                     {"entries", listing([key](const Field& field) {
                        return array({key(field), field.value}, field.node);
                      })},
                     {"assign", merged},
                     {"fromEntries", fromEntries}},
                    node);
  }
  if (name == "Array") {
    return objectOf({{"from",
                      [&evaluator](const Values& arguments, Node call) {
                        const ValuePtr made = arrayFrom(arguments, evaluator, call);
                        return made ? made : opaque(call, kArray);
                      }}},
                    node);
  }
  if (name == "Boolean") {
    return native([](const Values& arguments, Node call) { return boolean(truthOf(argument(arguments, 0)), call); });
  }
  if (name == "Number") return numberFunction(node);
  if (name == "NaN" || name == "Infinity") return valueOfMember(std::string(name), node);
  if (name == "parseInt" || name == "parseFloat") return numberFunction(node)->field(name);
  if (name == "isNaN" || name == "isFinite") return native(convertingTestFor(name == "isNaN" ? kNaN : kFinite));
  if (name == "String") return native(giving(kText));
  if (name == "Date")
    return objectOf({{"now", giving(kFinite, Grain::Whole)}, {"parse", giving(kFinite | kNaN, Grain::Whole)}}, node);
  return nullptr;
}

ValuePtr callArrayMethod(const Value& list, std::string_view name, const Values& arguments, Evaluator& evaluator,
                         Node node) {
  const ValuePtr operand = argument(arguments, 0);
  if (name == "join" || name == "concat")
    return name == "join" ? joinItems(list, operand, node) : concatenated(list, arguments, node);
  if (arguments.size() != 1) return nullptr;
  if (name == "includes") {
    ExprPtr found = truthValue(false);
    for (const ValuePtr& item : list.items) {
      // Unlike `===`, it finds NaN.
      const bool mayBeNaN = (kindsOf(*item) & (kNaN | kAnything)) != 0;
      found = either(found, strictlyEqual(operand, item, node));
      if (mayBeNaN) found = either(found, both(isNumberOf(kNaN, item, node), isNumberOf(kNaN, operand, node)));
    }
    return boolean(found, node);
  }
  if (!operand->is(Kind::Function) && !operand->is(Kind::Native)) return nullptr;
  const auto resultAt = [&](size_t i) {
    return evaluator.call(operand, {list.items[i], number(i, node), opaque(node)}, node);
  };
  if (constexpr size_t kMaxTested = 32; (name == "some" || name == "every") && list.items.size() <= kMaxTested) {
    ExprPtr goesOn = truthValue(true);
    for (size_t i = 0; i < list.items.size() && !isFalse(goesOn); ++i) {
      const ExprPtr holds = truthOf(evaluator.under(goesOn, [&] { return resultAt(i); }));
      goesOn = truthOf(boolean(both(goesOn, name == "every" ? holds : negation(holds)), node));
    }
    return boolean(name == "every" ? goesOn : negation(goesOn), node);
  }
  if (name != "map" && name != "filter") return nullptr;
  Values results;
  for (size_t i = 0; i < list.items.size(); ++i) {
    const ValuePtr result = resultAt(i);
    const ExprPtr isKept = name == "map" ? truthValue(true) : truthOf(result);
    if (!isTrue(isKept) && !isFalse(isKept)) return nullptr;
    if (isTrue(isKept)) results.push_back(name == "map" ? result : list.items[i]);
  }
  return array(std::move(results), node);
}

ValuePtr resultOfMethod(const Value& receiver, std::string_view name, Node node) {
  using Names = std::set<std::string_view>;
  static const Names kTests = {"includes", "some", "every", "startsWith", "endsWith"};
  static const Names kPositions = {"indexOf", "lastIndexOf", "findIndex", "push"};
  static const Names kOfSameKind = {"slice", "concat"};
  static const Names kLists = {"map", "filter", "flat", "flatMap", "sort", "toSorted", "reverse", "split"};
  static const Names kTexts = {"join", "trim", "toLowerCase", "toUpperCase", "substring", "replace", "padStart"};
  const bool isAscii = std::all_of(receiver.text.begin(), receiver.text.end(), absl::ascii_isascii);
  if (receiver.is(Kind::String) && isAscii && name == "toUpperCase")
    return string(absl::AsciiStrToUpper(receiver.text), node);
  if (receiver.is(Kind::String) && isAscii && name == "toLowerCase")
    return string(absl::AsciiStrToLower(receiver.text), node);
  const Kinds own = kindsOf(receiver) & ~(kNull | kUndefined);
  if (own == 0 || (own & ~(kArray | kText)) != 0) return opaque(node);
  if (kPositions.contains(name)) return opaque(node, kFinite, Grain::Whole);
  return opaque(node, kTests.contains(name)        ? kBoolean
                      : kOfSameKind.contains(name) ? own
                      : kLists.contains(name)      ? kArray
                      : kTexts.contains(name)      ? kText
                                                   : kAnything);
}

}  // namespace fsmcheck::js
