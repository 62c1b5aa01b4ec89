#include "import/jade/program.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "import/jade/methods.hpp"

namespace fsmcheck::jade {
namespace {

using ScopeKind = Unit::Scope::Kind;

constexpr size_t kMaxAncestors = 100;

bool importsAll(Node import) { return import.text().find('*') != std::string_view::npos; }

std::vector<std::string_view> joined(std::vector<std::string_view> path, std::span<const std::string_view> rest) {
  path.insert(path.end(), rest.begin(), rest.end());
  return path;
}

/// How many arrays or lists lie within one another in the variable.
size_t levelsOf(const Variable& variable) {
  size_t levels = 0;
  const Node type = variable.statement.is("spread_parameter") ? variable.statement : variable.statement.field("type");
  for (const Node part : {type, variable.node.field("dimensions")})
    levels +=
        std::count_if(part.text().begin(), part.text().end(), [](char byte) { return byte == '[' || byte == '<'; });
  if (type.text() == "var") return variable.node.field("value").text().find("[][]") == std::string_view::npos ? 1 : 2;
  return levels + (type == variable.statement ? 1 : 0);
}

/// Whether the methods that `call` may run only read this argument.
bool isReadByCall(Program& program, Node call, Node argument) {
  const std::vector<Node> methods =
      fitting(program, methodsNamed(program, receiverTypeOf(program, call).declaration, nameOf(call).text()), call);
  const std::vector<Node> arguments = argumentsOf(call);
  const size_t index = std::find(arguments.begin(), arguments.end(), argument) - arguments.begin();
  return !methods.empty() && std::all_of(methods.begin(), methods.end(), [&](Node method) {
    const std::vector<Node> parameters = parametersOf(method);
    const Node parameter = parameters[std::min(index, parameters.size() - 1)];
    const Node declarator = parameter.is("spread_parameter") ? parameter.children().back() : parameter;
    const Variable* variable = program.variableOf(declarator.field("name"));
    return variable && method.field("body") && !isOverridden(program, method) && program.isOnlyRead(*variable);
  });
}

/// Whether this mention of an array or a list can change neither it nor, with several `levels`, its rows.
bool onlyReads(Program& program, Node use, size_t levels) {
  const Node parent = use.parent();
  const auto isReadThrough = [&](Node declaration) {
    const Variable* alias = program.variableOf(declaration.field("name"));
    return alias && program.isOnlyRead(*alias);
  };
  if (parent.is("field_access")) return parent.field("object") == use || onlyReads(program, parent, levels);
  if (parent.is("array_access")) {
    const Node user = parent.parent();
    if (levels > 1) return onlyReads(program, parent, levels - 1);
    return !user.is("update_expression") && !(user.is("assignment_expression") && user.field("left") == parent);
  }
  if (parent.is("argument_list")) {
    const Node call = parent.parent();
    const std::string_view method = nameOf(call).text();
    if (isCallOf(call, "Arrays", "asList")) return onlyReads(program, call, levels);
    if (isCallOf(call, "Arrays", "stream")) return levels <= 1;
    return signatureNamed(method) || isAmong(method, {"resetStates", "println"}) ||
           isCallOf(call, "Arrays", "toString") || isCallOf(call, "String", "join") ||
           (call.is("method_invocation") && isReadByCall(program, call, use));
  }
  if (parent.field("name") == use) return true;
  if (parent.is("enhanced_for_statement")) return levels <= 1 || isReadThrough(parent);
  if (parent.is("variable_declarator")) return isReadThrough(parent);
  if (!parent.is("method_invocation") || !readsList(parent)) return false;
  const std::string_view method = nameOf(parent).text();
  return levels <= 1 || method == "size" || (method == "get" && onlyReads(program, parent, levels - 1));
}

}  // namespace

Node Program::memberClass(Node outer, std::string_view name) {
  for (const Node each : ancestry(outer)) {
    for (const Node nested : unitOf(each).classes[name]) {
      spend(nested);
      if (classAround(nested) == each) return nested;
    }
  }
  return {};
}

/// `path` is a package, a class, and classes within that. The first two take `shortest` parts or more.
Node Program::classAtPath(const Unit& from, const std::vector<std::string_view>& path, size_t shortest) {
  for (auto end = path.begin() + static_cast<ptrdiff_t>(std::min(shortest - 1, path.size())); end != path.end();) {
    const std::string_view name = *end++;
    const Unit* unit = fileOf(from, {path.begin(), end});
    if (!unit || unit->classes[name].empty()) continue;
    Node found = unit->classes[name].front();
    for (; end != path.end(); ++end) found = memberClass(found, *end);
    return found;
  }
  return {};
}

Node Program::findClass(Node name) {
  const std::vector<std::string_view> parts = partsOf(name);
  constexpr size_t kMaxParts = 32;
  if (parts.empty() || parts.size() > kMaxParts || parts.back() == kMachineClass) return {};
  spend(name, parts.size() * parts.size());
  const auto inner = std::span(parts).subspan(1);
  const Unit& unit = unitOf(name);
  Node found;
  for (Node around = classAround(name); around && !found; around = classAround(around))
    found = memberClass(around, parts[0]);
  for (const Node own : unit.classes[parts[0]]) {
    if (!found && !classAround(own)) found = own;
  }
  if (found) {
    for (const std::string_view part : inner) found = memberClass(found, part);
    return found;
  }
  for (const Node import : unit.imports) {
    if (!importsAll(import) && simpleName(pathOf(import)) == parts[0])
      return classAtPath(unit, joined(partsOf(pathOf(import)), inner), 2);
  }
  found = classAtPath(unit, joined(unit.package, parts), unit.package.size() + 1);
  for (const Node import : unit.imports) {
    if (!found && importsAll(import)) found = classAtPath(unit, joined(partsOf(pathOf(import)), parts), 2);
  }
  return found ? found : classAtPath(unit, parts, 2);
}

Node Program::classNamed(Node name) {
  if (!name.kind().ends_with("identifier") && !name.is("generic_type") && !name.is("field_access")) return {};
  if (const auto known = classes_.find(name.id()); known != classes_.end()) return known->second;
  const Node found = findClass(name);
  return classes_[name.id()] = found;
}

const std::vector<Node>& Program::ancestry(Node type) {
  const auto [entry, isNew] = ancestries_.try_emplace(type.id());
  std::vector<Node>& all = entry->second;
  if (!isNew || !type) return all;
  std::vector<Node> found;
  all = {type};  // What a superclass's name is looked up in, should it lead back here.
  ++depth_;
  const auto add = [&](Node each) {
    if (!each || std::find(found.begin(), found.end(), each) != found.end()) return false;
    if (std::max(found.size(), depth_) >= kMaxAncestors)
      fail(type.place(), fmt::format("this class has more than {} ancestors", kMaxAncestors));
    found.push_back(each);
    return true;
  };
  for (Node each = type; add(each);) each = classNamed(superclassOf(each));
  for (size_t index = 0; index < found.size(); ++index) {  // NOLINT(modernize-loop-convert): it grows.
    for (const Node name : interfacesOf(found[index])) add(classNamed(name));
  }
  --depth_;
  return all = std::move(found);
}

bool Program::descendsFrom(Node type, Node ancestor) {
  const std::vector<Node>& all = ancestry(type);
  return std::find(all.begin(), all.end(), ancestor) != all.end();
}

Node Program::foreignBaseOf(Node type) {
  for (const Node each : ancestry(type)) {
    const Node base = superclassOf(each);
    if (!classNamed(base)) return base;
  }
  return {};
}

const Variable* Program::field(Node type, std::string_view name) {
  for (const Node each : ancestry(type)) {
    const Variable* found = unitOf(each).variable(each, name);
    if (found && (each == type || !hasModifier(found->statement, "private"))) return found;
  }
  return nullptr;
}

const Variable* Program::importedField(const Unit& unit, std::string_view name) {
  for (const bool all : {false, true}) {
    for (const Node import : unit.imports) {
      const Node path = pathOf(import);
      if (importsAll(import) != all || !import.hasToken("static") || (!all && simpleName(path) != name)) continue;
      const Variable* found = field(classNamed(all ? path : path.field("scope")), name);
      if (found || !all) return found;
    }
  }
  return nullptr;
}

const Variable* Program::variableOf(Node use) {
  if (use.is("field_access")) return field(typeOf(use.field("object")).declaration, use.field("field").text());
  if (!use.is("identifier")) return nullptr;
  const Unit& unit = unitOf(use);
  for (const Unit::Scope* scope = unit.scopeAround(use); scope; scope = unit.outerOf(*scope)) {
    const bool isClass = scope->kind == ScopeKind::Class;
    const Variable* found = isClass ? field(scope->node, use.text()) : unit.variable(scope->node, use.text());
    if (found && (found->isField || found->node.place().offset <= use.place().offset)) return found;
  }
  return importedField(unit, use.text());
}

std::vector<const Unit*> Program::filesSeeing(Node declaration, std::string_view name) {
  const Unit* own = &unitOf(declaration);
  if (hasModifier(declaration, "private")) return {own};
  std::vector<const Unit*> units = mentioning(name);
  addOnce(units, own);
  return units;
}

const std::vector<Change>& Program::changesOf(const Variable& variable) {
  const auto [entry, isNew] = changes_.try_emplace(&variable);
  if (!isNew) return entry->second;
  const std::string_view name = variable.name().text();
  const bool isShared =
      variable.isField && variable.statement.is("field_declaration") && !hasModifier(variable.statement, "final");
  for (const Unit* unit : isShared ? filesSeeing(variable.statement, name) : std::vector{&unitOf(variable.node)}) {
    for (const Change& change : unit->changes[name]) {
      spend(change.node);
      if (!variable.isField && !surrounds(variable.scope, change.node)) continue;
      const Node target = change.target();
      const bool mayBeIt = isShared && target.is("field_access") && typeOf(target.field("object")).name.empty();
      if (mayBeIt || variableOf(target) == &variable) entry->second.push_back(change);
    }
  }
  return entry->second;
}

bool Program::isOnlyRead(const Variable& variable) {
  if (const auto known = onlyRead_.find(&variable); known != onlyRead_.end()) return known->second;
  constexpr size_t kMaxAliases = 20;  // It also ends a circle of them.
  if (aliases_ == kMaxAliases) return false;
  ++aliases_;
  const std::string_view name = variable.name().text();
  bool isSo = true;
  const auto look = [&](Node node) {
    if (node.is("identifier") && node.text() == name) isSo = isSo && onlyReads(*this, node, levelsOf(variable));
    spend(node);
    return isSo && node.text().find(name) != std::string_view::npos;
  };
  if (variable.isField) {
    for (const Unit* unit : filesSeeing(variable.statement, name)) unit->tree.root().walk(look);
  } else {
    variable.scope.walk(look);
  }
  --aliases_;
  return onlyRead_[&variable] = isSo;
}

Node Program::valueAt(const Variable& variable, Node use) {
  if (!variable.node.is("variable_declarator") || variable.statement.is("spread_parameter")) return {};
  const std::vector<Change>& changes = changesOf(variable);
  if (changes.empty()) return variable.node.field("value");
  if (changes.size() == 1 && hasModifier(variable.statement, "final")) return changes[0].node.field("right");

  // Otherwise the last assignment before the use counts, if it lies on the way there and no loop comes between.
  const Node code = codeAround(use);
  if (variable.isField && use.is("field_access") && !use.field("object").is("this")) return {};
  Node value = variable.isField ? Node() : variable.node.field("value");
  Node block = variable.scope;
  const Unit& unit = unitOf(use);
  for (const Change& change : changes) {
    spend(use);
    if (!(codeAround(change.node) == code)) return {};
    if (change.node.place().offset > use.place().offset) continue;
    const Node target = change.target();
    const bool isOwn = target.is("identifier") || target.field("object").is("this");
    const bool reaches =
        isOwn && change.node.field("operator").is("=") && surrounds(change.block, use) && !surrounds(change.node, use);
    value = reaches ? change.node.field("right") : Node();
    block = change.block;
  }
  for (const Unit::Scope* scope = unit.scopeAround(use); value && scope; scope = unit.outerOf(*scope)) {
    const auto isWithin = [&](const Change& change) { return surrounds(scope->node, change.node); };
    const bool isBetween = !(scope->node == block) || isLoop(block);
    if (isBetween && isLoop(scope->node) && std::any_of(changes.begin(), changes.end(), isWithin)) return {};
    if (scope->node == block) break;
  }
  return value;
}

Program::Type Program::written(Node type) {
  if (!type || type.text() == "var") return {};
  const Node declaration = classNamed(type);
  const std::string_view name = simpleName(type);
  if (declaration) return {name, declaration};
  // A type parameter may stand for any class.
  for (const Unit::Scope* scope = unitOf(type).scopeAround(type); scope; scope = unitOf(type).outerOf(*scope)) {
    for (const Node parameter : scope->node.field("type_parameters").children()) {
      if (parameter.child(0).text() == name) return {};
    }
  }
  return {name};
}

/// Known if every method of that name gives the same.
Program::Type Program::resultOf(Node call) {
  const std::string_view name = call.field("name").text();
  if (name == "toString" || name == "name") return {"String"};
  const Node object = call.field("object");
  for (Node type = object ? typeOf(object).declaration : classAround(call); type;
       type = object ? Node() : classAround(type)) {
    for (const Node each : ancestry(type)) {
      Node result;
      for (const Node method : unitOf(each).methods[name]) {
        spend(call);
        if (!(classAround(method) == each)) continue;
        if (result && result.text() != method.field("type").text()) return {};
        result = method.field("type");
      }
      if (result) return written(result);
    }
  }
  return {};
}

Program::Type Program::typeOf(Node expression) {
  const std::string_view kind = expression.kind();
  const auto ofClass = [](Node type) {
    return Type{simpleName(isClass(type) ? type.field("name") : superclassOf(type)), type};
  };
  if (kind == "string_literal") return {"String"};
  if (kind.ends_with("integer_literal")) return {"int"};
  if (kind == "this") return ofClass(classAround(expression));
  if (kind == "super") return written(superclassOf(classAround(expression)));
  if (kind == "parenthesized_expression") return typeOf(expression.child(0));
  if (kind == "object_creation_expression" && bodyOf(expression)) return ofClass(expression);
  if (kind == "cast_expression" || kind == "object_creation_expression") return written(expression.field("type"));
  if (kind == "method_invocation") return resultOf(expression);
  if (kind == "binary_expression") return typeOf(expression.field("left")).name == "String" ? Type{"String"} : Type{};
  if (expression.field("field").is("this")) return ofClass(classNamed(expression.field("object")));
  if (const Variable* variable = variableOf(expression)) {
    if (variable->node.is("enum_constant")) return ofClass(variable->scope);
    const Node value = variable->node.field("value");
    if (variable->statement.field("type").text() == "var" && value.is("object_creation_expression"))
      return typeOf(value);
    return variable->node.field("dimensions") ? Type() : written(variable->statement.field("type"));
  }
  return ofClass(classNamed(expression));
}

}  // namespace fsmcheck::jade
