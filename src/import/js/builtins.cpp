// The parts of JavaScript's standard library that guards, assignments and generated charts commonly use.
#include <algorithm>
#include <cmath>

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

ValuePtr onNumber(const ValuePtr& operand, Node node, const std::function<ValuePtr(const ValuePtr&)>& apply) {
  if (operand->cell) operand->cell->expectNumber();
  return distribute(toNumber(operand, node),
                    [&](const ValuePtr& value) { return value->is(Kind::Number) ? apply(value) : value; });
}

Native extreme(const std::string& name) {
  return [name](const Values& arguments, Node node) {
    ValuePtr result = onNumber(argument(arguments, 0), node, std::identity());
    for (size_t i = 1; i < arguments.size(); ++i) {
      result = onNumber(result, node, [&](const ValuePtr& a) {
        return onNumber(arguments[i], node, [&](const ValuePtr& b) {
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
    return value->constant ? number(std::abs(*value->constant), node)
                           : number(callOf("abs", {value->expr}), value->grain, node);
  });
}

/// Of reals, only a quotient of integers can be rounded exactly: by `div`.
Native rounding(bool down) {
  return [down](const Values& arguments, Node node) {
    return onNumber(argument(arguments, 0), node, [&](const ValuePtr& value) {
      if (value->constant) return number(down ? std::floor(*value->constant) : std::ceil(*value->constant), node);
      if (value->isWhole()) return value;
      if (!value->ratio) return opaque(node);
      const auto flip = [&](const ExprPtr& expr) {
        return down ? expr : syntax::compound(ExprKind::Negate, {expr}, expr->place);
      };
      return number(flip(binary(ExprKind::FloorDivide, flip(value->expr->operands[0]), value->expr->operands[1])),
                    Grain::Whole, node);
    });
  };
}

Native listing(const std::function<ValuePtr(const Field&)>& item) {
  return [item](const Values& arguments, Node node) {
    const ValuePtr object = argument(arguments, 0);
    if (!object->is(Kind::Object) || object->rest) return opaque(node);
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
         {"floor", rounding(true)},
         {"ceil", rounding(false)}},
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
                        return made ? made : opaque(call);
                      }}},
                    node);
  }
  if (name == "Boolean") {
    return native([](const Values& arguments, Node call) { return boolean(truthOf(argument(arguments, 0)), call); });
  }
  if (name == "Number")
    return native([](const Values& arguments, Node call) { return toNumber(argument(arguments, 0), call); });
  return nullptr;
}

ValuePtr callArrayMethod(const Value& list, std::string_view name, const Values& arguments, Evaluator& evaluator,
                         Node node) {
  const ValuePtr operand = argument(arguments, 0);
  if (arguments.size() != 1) return nullptr;
  if (name == "includes") {
    ExprPtr found = truthValue(false);
    for (const ValuePtr& item : list.items) found = either(found, strictlyEqual(operand, item, node));
    return boolean(found, node);
  }
  if (name != "map" || !operand->is(Kind::Function) || parametersOf(operand->node).size() > 2) return nullptr;
  Values results;
  for (const ValuePtr& item : list.items)
    results.push_back(evaluator.call(operand, {item, number(results.size(), node)}, node));
  return array(std::move(results), node);
}

}  // namespace fsmcheck::js
