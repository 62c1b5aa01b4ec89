// What a name means, with its members and indices.
#include <algorithm>

#include <fmt/core.h>

#include "base/plural.hpp"
#include "model/elaborator.hpp"
#include "model/limits.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {
namespace {

using syntax::ExprKind;

/// The kind that `state X`, `event X` or `output X` insists on, or 0.
Symbol::Kinds statedKind(ExprKind kind) {
  if (kind == ExprKind::StateName) return Symbol::kState;
  if (kind == ExprKind::EventName) return Symbol::kEvent;
  return kind == ExprKind::OutputName ? Symbol::kOutput : 0;
}

/// The place of the last name in `M.x`.
Place lastName(const syntax::Expr& expr) {
  const bool ends = expr.place.source && expr.place.text().ends_with(expr.text);
  return ends ? expr.place.source->place(expr.place.offset + expr.place.length - expr.text.size(), expr.text.size())
              : expr.place;
}

const syntax::Expr& rootOf(const syntax::Expr& expr) {
  return expr.operands.empty() ? expr : rootOf(*expr.operands[0]);
}

/// `a.b.c`, for an expression that is nothing but names and dots.
std::optional<std::string> pathOf(const syntax::Expr& expr) {
  if (expr.kind == ExprKind::Name) return expr.text;
  const auto base = expr.kind == ExprKind::Member ? pathOf(*expr.operands[0]) : std::nullopt;
  return base ? std::optional(*base + "." + expr.text) : std::nullopt;
}

}  // namespace

const Binding* Elaborator::bound(const Expr& expr, const Context& context) {
  if (expr.kind != ExprKind::Name) return nullptr;
  const Binding* binding = context.bindings;
  while (binding && binding->name != expr.text) binding = binding->outer;
  return binding;
}

void Elaborator::withArguments(const Event& event, const Context& context,
                               absl::FunctionRef<void(const Context&)> inside) {
  std::vector<Binding> bindings;
  bindings.reserve(event.parameters.size());
  Context inner = context;
  const std::vector<Term> scalars = scalarsOf(event);
  for (size_t i = 0; i < scalars.size(); i += event.parameters[i].argument->type->width) {
    const Field& argument = *event.parameters[i].argument;
    const Datum value = rebuild(argument.type, std::span(scalars).subspan(i), terms_);
    inner = inner.with(bindings.emplace_back(Binding{argument.name, inner.bindings, value}));
  }
  inside(inner);
}

Closure Elaborator::closureOf(const Symbol& definition) const {
  const Symbols::Definition& entry = symbols_.definitions[definition.index];
  return {entry.body.get(), entry.parameters, {definition.machine}};
}

void Elaborator::requireNoRecursion(const void* body, const Expr& use, const Context& context) {
  for (const Context::Call* outer = context.calls; outer; outer = outer->outer) {
    if (outer->body == body) fail(use.place, fmt::format("'{}' is defined in terms of itself", syntax::print(use)));
  }
}

void Elaborator::expand(const Closure& closure, const Expr& use, std::span<const syntax::ExprPtr> arguments,
                        const Context& context, absl::FunctionRef<void(const Context&)> inside) {
  if (arguments.size() != closure.parameters.size()) {
    const size_t count = closure.parameters.size();
    fail(use.place,
         fmt::format("'{}' takes {}, not {}", syntax::print(use), plural(count, "argument"), arguments.size()));
  }
  Context inner = closure.home;
  inner.isExpansion = true;
  const Context::Call call{closure.body, context.calls};
  if (!closure.isArgument) {
    requireNoRecursion(closure.body, use, context);
    inner.calls = &call;
  }
  std::vector<Binding> bindings;
  bindings.reserve(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Closure argument{arguments[i].get(), {}, context, true};
    inner = inner.with(bindings.emplace_back(Binding{closure.parameters[i].text, inner.bindings, {}, argument}));
  }
  inside(inner);
}

/// `kinds` are those that fit here. Another kind is found only if none of them is, so that the error can name it.
Reference Elaborator::resolve(const Expr& expr, const Context& context, Symbol::Kinds kinds) {
  const auto level = deeper(expr, context);
  switch (expr.kind) {
    case ExprKind::Name:
    case ExprKind::StateName:
    case ExprKind::EventName:
    case ExprKind::OutputName:
    case ExprKind::Member:
      return expr.operands.empty() ? resolveName(expr, context, kinds) : resolveMember(expr, context, kinds);
    case ExprKind::Index: return resolveIndex(expr, context, kinds);
    case ExprKind::Primed: {
      Reference reference = throughAlias(*expr.operands[0], context, kinds);
      if (reference.symbol().kind == Symbol::kValue) return holding(primed(std::move(reference.evaluation), expr));
      reference.isPrimed = true;
      return reference;
    }
    default:
      if ((kinds & Symbol::kValue) == 0) fail(expr.place, "expected a name");
      return holding(value(expr, context, {Symbol::kData}));
  }
}

Reference Elaborator::holding(Value value) const {
  return {.targets = {{{.kind = Symbol::kValue}, terms_.boolean(true)}}, .evaluation = std::move(value)};
}

/// As `resolve`, but a `def` that only names something else, such as `def left = Phil[i - 1]`, stands for that.
Reference Elaborator::throughAlias(const Expr& expr, const Context& context, Symbol::Kinds kinds) {
  Reference reference = resolve(expr, context, kinds | Symbol::kDefinition);
  if (reference.symbol().kind != Symbol::kDefinition || reference.targets.size() > 1) return reference;
  const Closure alias = closureOf(reference.symbol());
  const Value evaluation = std::move(reference.evaluation);
  expand(alias, expr, {}, context, [&](const Context& inner) { reference = throughAlias(*alias.body, inner, kinds); });
  reference.evaluation.absorb(evaluation);
  return reference;
}

Reference Elaborator::resolveName(const Expr& expr, const Context& context, Symbol::Kinds kinds) {
  const Binding* binding = bound(expr, context);
  if (binding && binding->closure.body) {
    Reference reference;
    expand(binding->closure, expr, {}, context,
           [&](const Context& inner) { reference = resolve(*binding->closure.body, inner, kinds); });
    return reference;
  }
  if (binding && binding->reference) return *binding->reference;
  if (binding && !binding->value.type->isScalar() && (kinds & Symbol::kValue) != 0)
    return holding(named(expr, context, {}));
  const syntax::Name name{expr.text, expr.place};
  const Symbol::Kinds stated = statedKind(expr.kind);
  const Symbol* symbol = symbols_.find(name, context.machine, stated != 0 ? stated : kinds);
  if (!symbol && binding) {
    if ((kinds & Symbol::kValue) != 0) return holding(named(expr, context, {}));
    fail(expr.place, fmt::format("'{}' is a fixed value", expr.text), "it cannot be assigned or indexed");
  }
  if (!symbol && stated == 0) symbol = symbols_.find(name, context.machine, Symbol::kEveryKind);
  if (!symbol) unknownName(name, stated != 0 ? stated : Symbol::kEveryKind);
  return {{{*symbol, terms_.boolean(true)}}};
}

void Elaborator::unknownName(const syntax::Name& name, Symbol::Kinds kinds) const {
  for (const Event& event : model_.events) {
    const auto matches = [&](const Parameter& each) { return each.argument->name == name.text; };
    if (std::none_of(event.parameters.begin(), event.parameters.end(), matches)) continue;
    fail(name.place, fmt::format("'{}' is an argument of {}, which is not the event here", name.text, event.name),
         use_ == Use::Formula ? fmt::format("write '{}(condition)'", event.name)
                              : "only a transition on that event can read it");
  }
  for (const Message& message : model_.messages) {
    if (message.type->name == name.text)
      fail(name.place, fmt::format("the message '{}' needs its channel", name.text),
           fmt::format("write '{}'", message.name));
  }
  constexpr auto kMeant = std::to_array<std::pair<std::string_view, std::string_view>>({
      {" len Len length Cardinality card nempty empty full nfull ", "write 'size(x)'"},
      {" Head head ", "write 'first(l)'"},
      {" Tail tail ", "write 'rest(l)'"},
      {" Append append push ", "write 'l + [x]'"},
      {" null nil None NULL Nil undefined ", "write 'none'"},
  });
  for (const auto& [words, meant] : kMeant) {
    if (words.find(" " + name.text + " ") != std::string_view::npos)
      fail(name.place, fmt::format("unknown name '{}'", name.text), std::string(meant));
  }
  symbols_.unknown(name, kinds, std::nullopt, use_ == Use::Constant ? "only a constant can stand here" : "");
}

/// Imported code calls a variable `context.user.name`, or `Machine.context.user.name`, where the spec has
/// `"user.name"`.
std::optional<Reference> Elaborator::resolvePath(const Expr& expr, const Context& context) {
  constexpr std::string_view kContext = "context.";
  const Expr& root = rootOf(expr);
  const std::optional<std::string> path = pathOf(expr);
  if (!path || bound(root, context)) return std::nullopt;
  std::string_view rest = *path;
  const Symbol* machine = symbols_.own({root.text, root.place}, kNone, Symbol::kMachine | Symbol::kType);
  if (machine && (machine->kind != Symbol::kMachine || machine->isIndexed())) return std::nullopt;
  if (machine) rest.remove_prefix(root.text.size() + 1);
  const bool isOfContext = !symbols_.has(std::string(rest), Symbol::kVariable) &&
                           !symbols_.has("context", Symbol::kEveryKind) && rest.starts_with(kContext);
  if (isOfContext) rest.remove_prefix(kContext.size());
  if (!isOfContext && rest.find('.') == std::string_view::npos) return std::nullopt;

  const syntax::Name name{std::string(rest), expr.place};
  const Symbol* variable = machine ? symbols_.own(name, machine->index, Symbol::kVariable)
                                   : symbols_.find(name, context.machine, Symbol::kVariable);
  if (!variable && isOfContext) symbols_.unknown(name, Symbol::kVariable, std::nullopt);
  return variable ? std::optional(Reference{{{*variable, terms_.boolean(true)}}}) : std::nullopt;
}

/// A reader puts the path of its parent before a name that several states have.
std::optional<Symbol> Elaborator::childOf(const Symbol& state, const std::string& name) const {
  const Machine& machine = model_.machines[state.machine];
  if (!machine.chart) return std::nullopt;
  for (const uint32_t child : machine.chart->nodes[state.index].children) {
    const State& found = machine.states[child];
    if (found.name == name || found.name.ends_with("." + name))
      return Symbol{.kind = Symbol::kState, .index = child, .machine = state.machine, .place = found.place};
  }
  return std::nullopt;
}

Reference Elaborator::resolveMember(const Expr& expr, const Context& context, Symbol::Kinds kinds) {
  if (std::optional<Reference> variable = resolvePath(expr, context)) return std::move(*variable);
  const Expr& base = *expr.operands[0];
  const syntax::Name name{expr.text, lastName(expr)};
  const bool mayBeState = rootOf(expr).kind == ExprKind::Name && symbols_.has(rootOf(expr).text, Symbol::kState);
  if (const Expr& root = rootOf(expr);
      !bound(root, context) && !symbols_.own({root.text, root.place}, kNone, Symbol::kMachine | Symbol::kType)) {
    if (const std::string whole = syntax::print(expr);
        symbols_.has(whole, mayBeState ? Symbol::kEveryKind & ~Symbol::kState : Symbol::kEveryKind)) {
      fail(expr.place, "a name with a dot in it needs quotes here", fmt::format("write {}", syntax::printName(whole)));
    }
  }
  const bool namesState = mayBeState && !bound(base, context) &&
                          !symbols_.has(base.text, Symbol::kMachine | Symbol::kType | Symbol::kDefinition) &&
                          symbols_.has(base.text, Symbol::kState);
  constexpr Symbol::Kinds kOwners = Symbol::kMachine | Symbol::kType | Symbol::kChannel;
  const Symbol* variable = base.kind == ExprKind::Name && namesState && symbols_.has(base.text, Symbol::kVariable)
                               ? symbols_.find({base.text, base.place}, context.machine, Symbol::kVariable)
                               : nullptr;
  const bool isRecord = variable && !model_.variables[variable->index].type->isScalar();
  const bool namesData = base.kind == ExprKind::Member || !symbols_.has(rootOf(expr).text, kOwners);
  const Symbol::Kinds owners = namesState && !isRecord ? Symbol::kState : namesData ? kOwners | Symbol::kData : kOwners;
  Reference reference = throughAlias(base, context, owners | (kinds & Symbol::kValue));
  if ((reference.symbol().kind & (Symbol::kData | Symbol::kValue)) != 0) {
    pickField(reference, expr, context);
    return reference;
  }
  if (reference.symbol().kind == Symbol::kChannel) {
    spreadMembers(reference, base.place);
    pickMessage(reference, name);
    return reference;
  }
  if (reference.symbol().kind == Symbol::kType) {
    const TypePtr type = declaredType(reference.symbol().index, base.place);
    if (!type->labels)
      fail(base.place, fmt::format("'{}' is a type, and only an enum has named members", syntax::print(base)));
    const std::optional<Symbol> member = symbols_.member(*type, name.text);
    if (!member)
      fail(name.place, fmt::format("enum {} has no member '{}'", type->name, name.text),
           suggest(name.text, *type->labels));
    reference.targets.front().symbol = *member;
    return reference;
  }
  if (reference.symbol().kind == Symbol::kState) {
    for (Reference::Target& target : reference.targets) {
      const std::optional<Symbol> child = childOf(target.symbol, name.text);
      if (!child) {
        const std::string whole = syntax::print(expr);
        fail(name.place, fmt::format("the state '{}' has no child '{}'", syntax::print(base), name.text),
             symbols_.has(whole, Symbol::kState) ? fmt::format("write {}", syntax::printName(whole)) : "");
      }
      target.symbol = *child;
    }
    return reference;
  }
  if (reference.symbol().kind != Symbol::kMachine) {
    fail(base.place, fmt::format("expected a machine before '.', found {}", describe(reference.symbol().kind)));
  }
  requireUse(Use::Action, base, "a machine");
  spreadMembers(reference, base.place);
  const Symbol::Kinds stated = statedKind(expr.kind);
  for (Reference::Target& target : reference.targets) {
    const uint32_t machine = target.symbol.index;
    const Symbol* symbol = symbols_.own(name, machine, stated != 0 ? stated : kinds);
    if (!symbol && stated == 0) symbol = symbols_.own(name, machine, Symbol::kEveryKind);
    // An imported machine's events are shared, and `Door.OPEN` is still the natural way to name one.
    if (!symbol)
      symbol = symbols_.own(name, kNone, (stated != 0 ? stated : kinds) & (Symbol::kEvent | Symbol::kOutput));
    if (!symbol) symbols_.unknown(name, stated != 0 ? stated : Symbol::kEveryKind, machine);
    target.symbol = *symbol;
  }
  return reference;
}

TypePtr Elaborator::dataType(Reference& reference, const Expr& expr, const Context& context) {
  if (reference.symbol().kind != Symbol::kVariable) {
    reference = holding(unwrapped(valueOf(std::move(reference), expr, context), expr));
    return reference.evaluation.type;
  }
  const auto inside = [](const TypePtr& type) { return type->is(Type::Kind::Optional) ? type->element : type; };
  TypePtr type = inside(model_.variables[reference.symbol().index].type);
  for (const Reference::Selector& each : reference.path)
    type = inside(each.field == kNone ? type->element : type->fields[each.field].type);
  return type;
}

void Elaborator::pickField(Reference& reference, const Expr& expr, const Context& context) {
  const Expr& base = *expr.operands[0];
  const TypePtr type = dataType(reference, base, context);
  if (!type->is(Type::Kind::Record)) {
    const bool asksSize = !type->isScalar() && (expr.text == "size" || expr.text == "length" || expr.text == "len");
    const char* hint = asksSize                     ? "write 'size({0})'"
                       : type->is(Type::Kind::Set)  ? "a set has no methods; write 'x in {0}' or '{0} := {0} + {{x}}'"
                       : type->is(Type::Kind::List) ? "a list has no methods; write 'first({0})' or '{0} := {0} + [x]'"
                                                    : "";
    fail(base.place, fmt::format("expected a machine or a record before '.', found {}", describe(*type)),
         fmt::format(fmt::runtime(hint), syntax::print(base)));
  }
  std::vector<std::string> names;
  for (const Field& field : type->fields) names.push_back(field.name);
  const uint32_t field = std::find(names.begin(), names.end(), expr.text) - names.begin();
  if (field == names.size())
    fail(lastName(expr), fmt::format("record {} has no field '{}'", type->name, expr.text), suggest(expr.text, names));
  if (reference.symbol().kind == Symbol::kVariable) return reference.path.push_back({field});
  reference.evaluation.become(std::move(reference.evaluation.items[field]));
}

Reference Elaborator::resolveIndex(const Expr& expr, const Context& context, Symbol::Kinds kinds) {
  constexpr Symbol::Kinds kIndexed =
      Symbol::kData | Symbol::kEvent | Symbol::kMachine | Symbol::kChannel | Symbol::kValue;
  const Expr& base = *expr.operands[0];
  // A constant of a machine does not hide an array of the top level.
  const bool hasArray = symbols_.has(rootOf(base).text, Symbol::kVariable);
  Reference reference = throughAlias(base, context, kinds & kIndexed & ~(hasArray ? Symbol::kConstant : 0));
  if (reference.symbol().isIndexed()) {
    pickMember(reference, expr, context);
    return reference;
  }
  const bool isData = (reference.symbol().kind & (Symbol::kData | Symbol::kValue)) != 0;
  const TypePtr type = isData ? dataType(reference, base, context) : nullptr;
  if (!type || !type->isSequence() || !type->element) {
    fail(expr.place, fmt::format("'{}' takes no index", syntax::print(base)),
         type && type->is(Type::Kind::Set)
             ? fmt::format("write '{} in {}'", syntax::print(*expr.operands[1]), syntax::print(base))
             : "");
  }
  Value index = ordinal(*expr.operands[1], type->index ? type->index : typeOf(Sort::Int), context);
  if (reference.symbol().kind != Symbol::kVariable)
    return holding(element(std::move(reference.evaluation), index, expr));
  reference.path.push_back({kNone, std::move(index)});
  return reference;
}

void Elaborator::pickMember(Reference& reference, const Expr& expr, const Context& context) {
  const Value index = ordinal(*expr.operands[1], symbols_.indicesOf(reference.symbol()), context);
  reference.evaluation.absorb(index);
  std::vector<Reference::Target> picked;
  for (const Reference::Target& target : reference.targets) {
    const Symbol& group = target.symbol;
    const std::string name = syntax::print(*expr.operands[0]);
    if (group.members == 0) fail(expr.place, fmt::format("'{}' has no members", name));
    const Interval range{Number(group.firstMember), Number(group.firstMember + group.members - 1)};
    const Term outside = index.isNumber() ? target.when && !within(index.term, range) : terms_.boolean(false);
    if (outside.isTrue() && index.term.isConstant() && reached_) {
      fail(expr.place, fmt::format("'{}' has no member {}", name, index.term.value().toString()),
           fmt::format("its indices are {}", describe(range)));
    }
    reference.evaluation.addHazard(
        {outside, expr.place, fmt::format("index {{}} is outside {} of '{}'", describe(range), name), index.term});

    const auto clamped = [&](const std::optional<Number>& end, const Number& otherwise) {
      return std::clamp(end.value_or(otherwise), *range.low, *range.high).small();
    };
    const int64_t last = clamped(index.term.range().high, *range.high);
    for (int64_t i = clamped(index.term.range().low, *range.low); i <= last; ++i) {
      if (!index.term.isConstant()) spend(1, expr.place);
      picked.push_back({group.member(i - group.firstMember), target.when && equal(index.term, i)});
    }
  }
  reference.targets = std::move(picked);
}

/// Makes a family or an indexed event that has no index stand for each of its members.
void Elaborator::spreadMembers(Reference& reference, Place place) {
  if (!reference.symbol().isIndexed()) return;
  std::vector<Reference::Target> members;
  for (const Reference::Target& target : reference.targets) {
    spend(target.symbol.members, place);
    for (uint32_t i = 0; i < target.symbol.members; ++i) members.push_back({target.symbol.member(i), target.when});
  }
  if (members.empty()) fail(place, "this has no members");
  reference.targets = std::move(members);
  reference.isAnyMember = true;
}

}  // namespace fsmcheck::model
