// Works out the types that are written, and refuses those that are too large to expand.
#include <cmath>

#include <fmt/core.h>

#include "model/elaborator.hpp"
#include "model/limits.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {
namespace {

std::string countText(double count) {
  constexpr double kExact = 1e15;
  return count < kExact ? fmt::format("{:.0f}", count)
                        : fmt::format("{} {:.0e}", count < 1e300 ? "about" : "more than", count);
}

double trueWidth(const Type& type) {
  double width =
      type.isSequence() ? (type.index ? countValues(*type.index) : type.length) * trueWidth(*type.element) : 0;
  for (const Field& field : type.fields) width += trueWidth(*field.type);
  return std::max(width, static_cast<double>(type.width < (1U << 31) ? type.width : 0));
}

int depthOf(const Type& type) {
  int below = type.element ? depthOf(*type.element) : 0;
  for (const Field& field : type.fields) below = std::max(below, depthOf(*field.type));
  return below + 1;
}

}  // namespace

TypePtr Elaborator::bounded(TypePtr type, Place place) {
  if (type->width > kMaxSlots) {
    throw LimitError(place, fmt::format("a spec can have at most {} variables, array elements and machines", kMaxSlots),
                     fmt::format("this type alone needs {}", countText(trueWidth(*type))));
  }
  if (depthOf(*type) > kMaxTypeDepth)
    throw LimitError(place, fmt::format("this type is nested more than {} levels deep", kMaxTypeDepth));
  return type;
}

void Elaborator::requireListable(const Type& type, Place place) {
  const double count = countValues(type);
  if (std::isinf(count)) {
    fail(place, fmt::format("'{}' has no end of values, so they cannot be listed", spell(type)),
         "use a range such as '0..9' in place of 'int' or 'real'");
  }
  const double scalars = count * static_cast<double>(type.width);
  if (count > kMaxSlots || scalars > kMaxListed) {
    throw LimitError(
        place, fmt::format("'{}' has {} values, which is too many to list", spell(type), countText(count)),
        fmt::format("the most is {}; to hold a few of them, use a list", std::min(kMaxSlots, kMaxListed / type.width)));
  }
  spend(static_cast<uint64_t>(count), place);
}

TypePtr Elaborator::declaredType(uint32_t index, Place use) {
  const Symbols::NamedType& named = symbols_.types[index];
  if (named.known) return named.known;
  if (named.isBroken) throw Symbols::AlreadyReported{};
  if (const auto [entry, isNew] = types_.try_emplace(index); !isNew) {
    if (!entry->second) fail(use, fmt::format("'{}' is defined in terms of itself", named.name));
    return entry->second;
  }
  const Expr name{syntax::ExprKind::Name, named.name, {}, use};
  const syntax::TypeDeclaration& written = named.written;
  try {
    const auto level = deeper(name, {});
    const Override reach(reached_, true);
    TypePtr found = written.fields.empty() ? nullptr : record(named.name, written.fields, {});
    if (!found && written.type.kind == syntax::Type::Kind::Symmetric) {
      const int64_t size = constantInteger(*written.type.size, {});
      if (size < 1) fail(written.type.size->place, fmt::format("a symmetric type cannot have {} values", size));
      found = symmetricType(named.name, size);
    }
    if (!found) found = type(written.type, {});
    return types_[index] = found;
  } catch (...) {
    types_.erase(index);
    throw;
  }
}

TypePtr Elaborator::record(const std::string& name, std::span<const syntax::Parameter> fields, const Context& context) {
  std::vector<Field> typed;
  absl::flat_hash_set<std::string> seen;
  for (const syntax::Parameter& field : fields) {
    if (!seen.insert(field.name.text).second)
      fail(field.name.place, fmt::format("'{}' is declared twice", field.name.text));
    typed.push_back({field.name.text, type(field.type, context)});
  }
  return bounded(recordOf(name, std::move(typed)), fields.empty() ? Place() : fields.front().name.place);
}

TypePtr Elaborator::typeNamed(const Expr& expr, const Context& context) {
  if (expr.kind != syntax::ExprKind::Name) return nullptr;
  if (const Binding* binding = bound(expr, context))
    return binding->closure.isArgument ? typeNamed(*binding->closure.body, binding->closure.home) : nullptr;
  if (const Symbol* symbol = symbols_.own({expr.text, expr.place}, kNone, Symbol::kType))
    return declaredType(symbol->index, expr.place);
  return expr.text == "bool" && !symbols_.has(expr.text, Symbol::kData) ? typeOf(Sort::Bool) : nullptr;
}

TypePtr Elaborator::numberType(Sort sort, const syntax::Range& range, const Context& context) {
  const auto end = [&](const Expr& expr) {
    const Value value = constant(expr, context);
    if (!value.isNumber()) fail(expr.place, "the end of a range must be a number");
    if (value.type->sort() > sort)
      fail(expr.place, "the end of an integer range must be an integer", "for reals, write 'real in low..high'");
    return value.term.value();
  };
  const Interval ends{end(*range.low), end(*range.high)};
  if (*ends.low > *ends.high) fail(range.place(), fmt::format("the range {} is empty", describe(ends)));
  return rangeType(sort, ends);
}

TypePtr Elaborator::indexType(const Expr& dimension, const Context& context) {
  if (dimension.kind == syntax::ExprKind::Span)
    return numberType(Sort::Int, {dimension.operands[0], dimension.operands[1]}, context);
  // A constant and an enum may share a name, and then it is the size.
  TypePtr named = symbols_.has(dimension.text, Symbol::kConstant) ? nullptr : typeNamed(dimension, context);
  if (named && !named->isOrdinal()) {
    fail(dimension.place, fmt::format("'{}' cannot index an array", dimension.text),
         "write a size, a range, an enum or a symmetric type");
  }
  if (named) return named;
  const int64_t length = constantInteger(dimension, context);
  if (length < 1) fail(dimension.place, fmt::format("an array cannot have {} elements", length));
  return rangeType(Sort::Int, {0, length - 1});
}

TypePtr Elaborator::type(const syntax::Type& written, const Context& context) {
  TypePtr result = bounded(elementType(written, context), written.place);
  for (auto dimension = written.dimensions.rbegin(); dimension != written.dimensions.rend(); ++dimension)
    result = bounded(arrayOf(result, indexType(**dimension, context)), written.place);
  return result;
}

/// The type without its dimensions.
TypePtr Elaborator::elementType(const syntax::Type& written, const Context& context) {
  using Written = syntax::Type::Kind;
  if (written.kind == Written::Bool) return typeOf(Sort::Bool);
  if (written.kind == Written::Clock) return rangeType(Sort::Real, {0, {}});
  if (written.kind == Written::Enum) {
    const Symbol* symbol = symbols_.own(written.enumeration, kNone, Symbol::kType);
    if (!symbol) symbols_.unknownType(written.enumeration);
    return declaredType(symbol->index, written.enumeration.place);
  }
  if (!written.element) {
    const Sort sort = written.kind == Written::Real ? Sort::Real : Sort::Int;
    return written.range ? numberType(sort, *written.range, context) : typeOf(sort);
  }
  const TypePtr element = type(*written.element, context);
  if (written.kind == Written::Set) {
    requireListable(*element, written.element->place);
    return storedSetOf(element, terms_);
  }
  if (written.kind == Written::List) {
    const int64_t length = constantInteger(*written.size, context);
    if (length < 1) fail(written.size->place, fmt::format("a list cannot have room for {} values", length));
    return listOf(element, std::min<int64_t>(length, INT32_MAX));
  }
  if (element->is(Type::Kind::Optional)) fail(written.place, "this type is optional already", "leave out the '?'");
  if (element->labels && symbols_.member(*element, "none")) {
    fail(written.place, fmt::format("{} has a member called none, so it cannot be optional too", element->name),
         "leave out the '?', or rename the member");
  }
  return optionalOf(element);
}

}  // namespace fsmcheck::model
