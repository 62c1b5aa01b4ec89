// The evaluator's names: locals, constants, enums, imports and the patterns that bind them.
#include <algorithm>

#include "import/js/cell.hpp"
#include "import/js/evaluator.hpp"
#include "import/js/lengths.hpp"
#include "import/js/operators.hpp"

namespace fsmcheck::js {
namespace {

/// The machine's data knows for itself which of its fields change in place.
bool isChangeable(const Value& value) {
  if (value.node.is("enum_declaration")) return false;  // TypeScript lets no code change one.
  if (value.is(Kind::Choice)) return isChangeable(*value.items[0]) || isChangeable(*value.items[1]);
  if (value.is(Kind::Opaque)) return (value.kinds & kArray) != 0;
  return value.is(Kind::Object) || value.is(Kind::Array) ||
         (value.is(Kind::Cell) && value.cell->role() != Cell::Role::State);
}

/// What is still known of an object that code may change in place.
ValuePtr afterChanges(const ValuePtr& value, const Flows::Changes& changes, bool isShared) {
  if (value->is(Kind::Opaque))
    return share({.node = value->node, .grain = value->grain, .kinds = value->kinds, .isShared = true});
  if (changes.anywhere) return changing(changes.anywhere);
  if (!value->is(Kind::Object)) {
    const Node within = changes.within.empty() ? changes.withinAny : changes.within.begin()->second;
    const bool isFlat =
        value->is(Kind::Array) && std::none_of(value->items.begin(), value->items.end(),
                                               [](const ValuePtr& item) { return isChangeable(*item); });
    return !changes.to.empty() ? opaque(changes.to.begin()->second) : isFlat ? value : opaque(within);
  }
  Value object = *value;
  object.isShared |= isShared;
  for (Field& field : object.fields) {
    const auto within = changes.within.find(field.key);
    const Node change = within == changes.within.end() ? changes.withinAny : within->second;
    if (change && isChangeable(*field.value)) field.value = opaque(change);
  }
  for (const auto& [key, change] : changes.to) object.fields.push_back({std::string(key), changing(change), change});
  return finishObject(std::move(object));
}

/// What `...rest` gets of an object, in a pattern that has taken those keys.
ValuePtr remainderOf(const ValuePtr& value, const std::vector<std::string>& keys, Node node) {
  Value object{.node = node};
  spread(object, value, node);
  std::erase_if(object.fields, [&](const Field& field) { return std::count(keys.begin(), keys.end(), field.key) > 0; });
  // It lacks them, which for `assign` is not the same as their being undefined.
  for (const std::string& key : object.rest ? keys : std::vector<std::string>())
    object.fields.push_back({key, opaque(node), node});
  return finishObject(std::move(object));
}

using Keys = std::optional<std::set<std::string>>;

/// The keys that code reads of an import, or nothing if it also uses it as a whole. A module may export thousands.
Keys keysRead(const Program& program, const Binding& imported) {
  Keys keys = std::set<std::string>();
  imported.module->root.walk([&](Node node) {
    if (!keys || node == imported.declaration || node.is("nested_type_identifier")) return false;
    if (node.is("member_expression") && program.binding(node.field("object")) == &imported) {
      keys->emplace(node.field("property").text());
      return false;
    }
    if (program.binding(node) == &imported) keys.reset();
    return true;
  });
  return keys;
}

}  // namespace

ValuePtr Evaluator::lookUp(Node identifier, Frame& frame) {
  const Binding* binding = program_.binding(identifier);
  if (!binding) {
    ValuePtr global = host_.global(identifier);
    if (!global) global = standardGlobal(identifier.text(), *this, identifier);
    return global ? global : opaque(identifier);
  }
  return distribute(valueOf(*binding, identifier, frame), [&](const ValuePtr& value) {
    if (!isChangeable(*value) || flows_.changesOf(*binding).empty()) return value;
    giveUp(identifier, frame);
    return afterChanges(value, flows_.changesOf(*binding), !binding->function);
  });
}

ValuePtr Evaluator::withOwnChanges(const ValuePtr& object, Node literal) {
  const Flows::Changes& changes = flows_.changesOfThis(literal);
  return distribute(object, [&](const ValuePtr& value) {
    const bool hasAccessor = std::ranges::any_of(value->fields, [](const Field& field) {
      return field.value->is(Kind::Opaque) && field.value->node.is("method_definition");
    });
    return hasAccessor || !changes.empty() ? afterChanges(value, changes, true) : value;
  });
}

ValuePtr Evaluator::valueOf(const Binding& binding, Node identifier, Frame& frame) {
  const auto local = frame.locals.find(&binding);
  const bool isBound = local != frame.locals.end();
  // A closure may run before or after any reassignment.
  if (binding.unstable || (binding.reassigned && !(isBound && binding.function == frame.function))) {
    return giveUp(identifier, frame);
  }
  if (isBound) return local->second;
  if (binding.function) return define(binding, identifier, frame);
  const auto [constant, isNew] = constants_.try_emplace(&binding);
  if (isNew) constant->second = define(binding, identifier, {});
  return constant->second && !constant->second->is(Kind::Opaque) ? constant->second : opaque(identifier);
}

/// The value of a binding whose declaration evaluation has not passed through.
ValuePtr Evaluator::define(const Binding& binding, Node use, const Frame& frame) {
  const Node declaration = binding.declaration;
  if (declaration.is("import_statement")) return evaluateImport(binding, binding.imported, use);
  if (declaration.is("enum_declaration")) return evaluateEnum(declaration);
  Frame inner{{}, frame.locals};
  if (isFunction(declaration)) return evaluate(declaration, inner);
  if (!declaration.field("value") || (binding.function && fuel_ == 0)) return opaque(use);
  if (binding.function) --fuel_;
  bind(declaration.field("name"), evaluate(declaration.field("value"), inner), inner);
  return inner.locals.contains(&binding) ? inner.locals.at(&binding) : opaque(use);
}

ValuePtr Evaluator::evaluateEnum(Node declaration) {
  Frame frame;
  Value members{.node = declaration};
  ValuePtr value = number(-1, declaration);
  for (const Node member : declaration.field("body").children()) {
    const bool isGiven = member.is("enum_assignment");
    const Node name = isGiven ? member.field("name") : member;
    value = isGiven ? evaluate(member.field("value"), frame) : applyBinary("+", value, number(1, member), member);
    members.fields.push_back({keyOf(name, frame).value_or(""), value, name});
  }
  members.rest = opaque(declaration);  // Numbers map back to names.
  return finishObject(std::move(members));
}

ValuePtr Evaluator::evaluateImport(const Binding& binding, const std::string& name, Node use) {
  if (const ValuePtr package = host_.package(decodeString(binding.declaration.field("source")), use)) {
    return name == "*" || name == "default" ? package : memberOf(package, name, use);
  }
  const Program::Export exported = program_.follow(binding, name);
  const auto evaluateExport = [&](Node node) {
    Frame top;
    return !node ? opaque(use) : program_.binding(node) ? lookUp(node, top) : evaluate(node);
  };
  if (!exported.isWhole) return evaluateExport(exported.node);

  std::vector<const Module*> open;  // Modules may pass each other on.
  const std::function<ValuePtr(const Module&, const Keys&)> evaluateModule = [&](const Module& module,
                                                                                 const Keys& named) {
    if (std::count(open.begin(), open.end(), &module) > 0) return opaque(use);
    open.push_back(&module);
    std::set<std::string> keys = named.value_or(std::set<std::string>());
    const bool isClosed = !named && program_.listExports(module, keys);
    Value object{.node = use, .rest = isClosed ? nullptr : opaque(use)};
    for (const std::string& key : keys) {
      const Program::Export member = program_.exportOf(module, key);
      if (member.node.kind().ends_with("_declaration") && !isFunction(member.node)) continue;  // A type.
      const ValuePtr value =
          member.isWhole ? evaluateModule(*member.module, std::nullopt) : evaluateExport(member.node);
      object.fields.push_back({key, value, member.node ? member.node : use});
    }
    open.pop_back();
    return finishObject(std::move(object));
  };
  return evaluateModule(*exported.module, keysRead(program_, binding));
}

void Evaluator::bind(Node pattern, const ValuePtr& value, Frame& frame) {
  const std::string_view kind = pattern.kind();
  const bool isParameter = kind.ends_with("_parameter");
  if (isParameter || kind.ends_with("assignment_pattern")) {
    const Node target = pattern.field(isParameter ? "pattern" : "left");
    const Node fallback = pattern.field(isParameter ? "value" : "right");
    if (!fallback) return bind(target, value, frame);
    const ExprPtr missing = strictlyEqual(value, undefined(pattern), pattern);
    bind(target, choose(missing, evaluateUnder(missing, fallback, frame), value, pattern), frame);
  } else if (kind == "object_pattern") {
    std::vector<std::string> taken;
    bool areKnown = true;
    requirePresent(
        value, pattern.child(0).is("shorthand_property_identifier_pattern") ? std::string(pattern.child(0).text()) : "",
        pattern);
    for (const Node part : pattern.children()) {
      if (part.is("rest_pattern")) {
        bind(part.child(0), areKnown ? remainderOf(value, taken, part) : opaque(part), frame);
        continue;
      }
      const bool isPair = part.is("pair_pattern");
      const auto key = keyOf(isPair ? part.field("key") : part.field("left") ? part.field("left") : part, frame);
      areKnown = areKnown && key;
      taken.push_back(key.value_or(""));
      bind(isPair ? part.field("value") : part, key ? memberOf(value, *key, part) : opaque(part), frame);
    }
  } else if (const Binding* binding = program_.binding(pattern)) {
    frame.locals[binding] = value;
  } else {
    const bool isList = kind == "array_pattern";
    if (isList) requirePresent(value, {}, pattern);
    const char* from = pattern.text().data();
    size_t position = 0;
    for (const Node part : pattern.children()) {
      // A hole leaves no node, only a comma more.
      const std::string between = withoutComments({from, part.text().data()});
      position += std::count(between.begin(), between.end(), ',');
      from = part.text().data() + part.text().size();
      ValuePtr item;
      if (isList && part.is("rest_pattern")) {
        item = derivedArray(value, "slice", {number(static_cast<double>(position), part)}, part);
      } else if (isList && value->is(Kind::Array)) {
        item = argument(value->items, position);
      }
      bind(part.is("rest_pattern") ? part.child(0) : part, item ? item : opaque(part), frame);
    }
  }
}

}  // namespace fsmcheck::js
