#include "import/js/value.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "import/js/cell.hpp"

namespace fsmcheck::js {
namespace {

/// Locals are inlined, so a few lines can make an expression that is exponentially large, or too deep to read back.
constexpr size_t kMaxWeight = 2000;
constexpr size_t kMaxValueDepth = 100;

void weigh(const ExprPtr& expr, size_t depth, size_t& weight) {
  weight += depth > kMaxValueDepth ? kMaxWeight : 1;
  for (const ExprPtr& operand : expr->operands) {
    if (weight <= kMaxWeight) weigh(operand, depth + 1, weight);
  }
}

ValuePtr bounded(Value value) {
  weigh(value.expr, 0, value.weight);
  for (const ValuePtr& branch : value.items) value.weight += branch->weight + kMaxWeight / kMaxValueDepth / 2;
  if (value.weight <= kMaxWeight) return share(std::move(value));
  return share({.node = value.node, .grain = Grain::Exact, .kinds = kindsOf(value), .isShared = true});
}

/// Its value if the key is an array index, else more than any index.
uint64_t rankOf(const std::string& key) {
  const bool isIndex = !key.empty() && key.size() < 10 && key.find_first_not_of("0123456789") == std::string::npos &&
                       (key[0] != '0' || key.size() == 1);
  return isIndex ? std::stoull(key) : UINT64_MAX;
}

Grain grainOf(double constant) {
  const auto isMultiple = [&](int exponent) { return std::fmod(constant, std::ldexp(1, exponent)) == 0; };
  if (isMultiple(0)) return Grain::Whole;
  if (isMultiple(-10)) return Grain::Exact;
  // So many digits are what is left of a number such as a third.
  return decimal(constant).size() > std::numeric_limits<double>::digits10 ? Grain::Rounded : Grain::Nearest;
}

}  // namespace

ValuePtr Value::field(std::string_view key) const {
  const auto found = std::find_if(fields.begin(), fields.end(), [&](const Field& each) { return each.key == key; });
  return found == fields.end() ? nullptr : found->value;
}

ValuePtr finishObject(Value object) {
  std::vector<Field> distinct;
  absl::flat_hash_map<std::string, size_t> positions;
  for (Field& field : object.fields) {
    const auto [entry, isNew] = positions.try_emplace(field.key, distinct.size());
    (isNew ? distinct.emplace_back() : distinct[entry->second]) = std::move(field);
  }
  std::stable_sort(distinct.begin(), distinct.end(),
                   [](const Field& a, const Field& b) { return rankOf(a.key) < rankOf(b.key); });
  object.kind = Kind::Object;
  object.fields = std::move(distinct);
  return share(std::move(object));
}

ValuePtr boolean(ExprPtr expr, Node node) {
  return bounded({.kind = Kind::Bool, .node = node, .expr = std::move(expr)});
}

ValuePtr number(ExprPtr expr, Grain grain, Node node) {
  return bounded({.kind = Kind::Number, .node = node, .expr = std::move(expr), .grain = grain});
}

ValuePtr number(double constant, Node node) {
  if (!std::isfinite(constant))
    return std::isnan(constant)
               ? notANumber(node)
               : share({.kind = Kind::Infinite, .node = node, .text = constant > 0 ? "Infinity" : "-Infinity"});
  return share({.kind = Kind::Number,
                .node = node,
                .expr = numeral(constant, node.place()),
                .constant = constant,
                .grain = grainOf(constant)});
}

ValuePtr choose(const ExprPtr& condition, const ValuePtr& then, const ValuePtr& otherwise, Node node) {
  if (isTrue(condition) || then == otherwise) return then;
  if (isFalse(condition)) return otherwise;
  if (then->kind == otherwise->kind) {
    if (then->isNullish() || then->is(Kind::NotANumber)) return then;
    if (then->is(Kind::Opaque) && then->truthy == otherwise->truthy && !then->length && !otherwise->length) {
      Value either = *then;
      either.print = nullptr;
      either.kinds |= otherwise->kinds;
      either.isShared |= otherwise->isShared;
      either.grain = std::max(either.grain, otherwise->grain);
      return share(std::move(either));
    }
    if (then->is(Kind::Bool)) return boolean(conditional(condition, then->expr, otherwise->expr), node);
    if (then->is(Kind::Number)) {
      return number(conditional(condition, then->expr, otherwise->expr), std::max(then->grain, otherwise->grain), node);
    }
  }
  return bounded({.kind = Kind::Choice, .node = node, .expr = condition, .items = {then, otherwise}});
}

ValuePtr distribute(const ValuePtr& value, const std::function<ValuePtr(const ValuePtr&)>& transform) {
  if (!value->is(Kind::Choice)) return transform(value);
  const ValuePtr then = distribute(value->items[0], transform);
  return choose(value->expr, then, distribute(value->items[1], transform), value->node);
}

Kinds kindsOf(const Value& value) {
  switch (value.kind) {
    case Kind::Undefined: return kUndefined;
    case Kind::Null: return kNull;
    case Kind::NotANumber: return kNaN;
    case Kind::Infinite: return kInfinite;
    case Kind::Bool: return kBoolean;
    case Kind::Number: return kFinite;
    case Kind::String: return kText;
    case Kind::Array: return kArray;
    case Kind::Object:
    case Kind::Function:
    case Kind::Native: return kObject;
    case Kind::Cell:
    case Kind::Symbol: return value.cell->kinds();
    case Kind::Choice: return kindsOf(*value.items[0]) | kindsOf(*value.items[1]);
    case Kind::Opaque: return value.kinds;
    case Kind::Library: break;
  }
  return kAnything;
}

std::optional<std::string> textOf(const Value& value) {
  if (value.is(Kind::String) || value.is(Kind::Infinite)) return value.text;
  if (value.is(Kind::NotANumber)) return "NaN";
  if (value.isNullish()) return value.is(Kind::Null) ? "null" : "undefined";
  if (value.is(Kind::Bool) && (isTrue(value.expr) || isFalse(value.expr))) return isTrue(value.expr) ? "true" : "false";
  if (!value.constant) return std::nullopt;
  const double size = std::abs(*value.constant);
  const bool hasExponent = size != 0 && (size < 1e-6 || size >= 1e21);
  return hasExponent ? std::nullopt : std::optional(decimal(*value.constant));
}

}  // namespace fsmcheck::js
