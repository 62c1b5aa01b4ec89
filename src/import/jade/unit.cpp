#include "import/jade/unit.hpp"

#include <algorithm>

#include "import/core/text.hpp"

namespace fsmcheck::jade {
namespace {

using ScopeKind = Unit::Scope::Kind;

uint32_t endOf(Place place) { return place.offset + place.length; }

bool isClassBody(std::string_view kind) {
  return kind == "class_body" || kind == "interface_body" || kind == "enum_body";
}

bool isBlock(Node node) { return node.is("block") || node.is("constructor_body"); }

}  // namespace

bool isClass(Node node) {
  const std::string_view kind = node.kind();
  return kind == "class_declaration" || kind == "interface_declaration" || kind == "enum_declaration" ||
         kind == "record_declaration";
}

bool isLoop(Node node) {
  const std::string_view kind = node.kind();
  return kind.ends_with("for_statement") || kind == "while_statement" || kind == "do_statement";
}

bool surrounds(Node outer, Node inner) {
  const Place a = outer.place(), b = inner.place();
  return a.source == b.source && a.offset <= b.offset && endOf(b) <= endOf(a);
}

Node bodyOf(Node type) {
  if (!type.is("object_creation_expression")) return type.field("body");
  const Node last = type.children().back();
  return last.is("class_body") ? last : Node();
}

Node superclassOf(Node type) { return isClass(type) ? type.field("superclass").child(0) : type.field("type"); }

std::vector<Node> interfacesOf(Node type) {
  if (!isClass(type)) return {};
  for (const Node part : type.children()) {
    if (part.is("super_interfaces") || part.is("extends_interfaces")) return part.child(0).children();
  }
  return {};
}

std::vector<std::string_view> partsOf(Node name) {
  return splitTrimmed(name.text().substr(0, name.text().find('<')), '.');
}

std::string_view simpleName(Node name) {
  const std::string_view text = name.text().substr(0, name.text().find('<'));
  return trim(text.substr(text.rfind('.') + 1));
}

bool hasModifier(Node declaration, std::string_view modifier) {
  const Node modifiers = declaration.child(0);
  return modifiers.is("modifiers") && modifiers.hasToken(modifier);
}

Node pathOf(Node declaration) {
  for (const Node child : declaration.children()) {
    if (child.kind().ends_with("identifier")) return child;
  }
  return {};
}

Node nameOf(Node call) { return call.is("method_reference") ? call.children().back() : call.field("name"); }

Node receiverOf(Node call) { return call.is("method_reference") ? call.child(0) : call.field("object"); }

bool isCallOf(Node call, std::string_view type, std::string_view method) {
  return call.field("name").text() == method && simpleName(call.field("object")) == type;
}

bool readsList(Node call) {
  return isAmong(call.field("name").text(), {"get", "size", "isEmpty", "contains", "indexOf", "forEach", "stream"});
}

Unit::Unit(const Source& source, bool mustParse) : source(source), tree(tree_sitter::Grammar::Java, source) {
  if (mustParse) tree.root().requireValidSyntax();
  std::vector<Node> path;
  std::vector<uint32_t> ends;
  tree.root().walk([&](Node node) {
    const std::string_view kind = node.kind();
    if (kind.ends_with("_literal")) return false;
    const Place place = node.place();
    for (; !ends.empty() && ends.back() <= place.offset; ends.pop_back()) path.pop_back();
    path.push_back(node);
    ends.push_back(endOf(place));
    if (path.size() > 1 && kind != "identifier" && kind != "argument_list" && kind != "expression_statement") {
      open(path);
      index(path);
    }
    return true;
  });
}

void Unit::open(std::span<const Node> path) {
  const Node node = path.back(), parent = path[path.size() - 2];
  const std::string_view kind = node.kind();
  if (kind == "method_invocation") return;
  const auto add = [&](ScopeKind as, Node owner) {
    const Scope* outer = scopeAround(node);
    scopes_.push_back({as, owner, node.place().offset, endOf(node.place()),
                       outer ? static_cast<uint32_t>(outer - scopes_.data()) : kNone});
  };
  const bool isMember = isClassBody(parent.kind()) || parent.is("enum_body_declarations");
  if (isClassBody(kind)) {
    add(ScopeKind::Class, parent);
  } else if (kind == "lambda_expression" || (isMember && !isClass(node) && kind != "enum_body_declarations")) {
    add(ScopeKind::Code, node);
  } else if (isBlock(node) || isLoop(node) || kind == "switch_block" || kind == "catch_clause" ||
             kind == "try_with_resources_statement") {
    add(ScopeKind::Block, node);
  }
}

void Unit::index(std::span<const Node> path) {
  const Node node = path.back(), parent = path[path.size() - 2];
  const std::string_view kind = node.kind();
  if (kind == "method_invocation" || kind == "method_reference") {
    calls.add(nameOf(node).text(), node);
  } else if (kind == "object_creation_expression") {
    calls.add(simpleName(node.field("type")), node);
  } else if (kind == "explicit_constructor_invocation") {
    calls.add(node.field("constructor").text(), node);
  } else if (kind == "assignment_expression" || kind == "update_expression") {
    const Node block = parent.is("expression_statement") && path.size() > 2 ? path[path.size() - 3] : Node();
    changes.add(simpleName(node.child(0)), {node, isBlock(block) ? block : Node()});
  } else if (kind == "variable_declarator") {
    declare(node, parent);
  } else if (kind.ends_with("formal_parameter") || kind == "enum_constant" || kind == "enhanced_for_statement" ||
             kind == "resource" || kind == "instanceof_expression") {
    declare(node, node);
  } else if (kind == "lambda_expression") {
    const Node parameters = node.field("parameters");
    for (const Node each : parameters.is("identifier") ? std::vector{parameters} : parameters.children()) {
      if (each.is("identifier")) declare(each, each);
    }
  } else if (kind == "method_declaration" || kind == "constructor_declaration") {
    methods.add(node.field("name").text(), node);
  } else if (isClass(node)) {
    classes.add(node.field("name").text(), node);
  } else if (kind == "package_declaration") {
    package = partsOf(pathOf(node));
  } else if (kind == "import_declaration") {
    imports.push_back(node);
  } else if (kind == "return_statement" || kind == "break_statement" || kind == "continue_statement" ||
             kind == "yield_statement" || kind == "throw_statement") {
    jumps_.push_back(node.place().offset);
  }
}

void Unit::declare(Node node, Node statement) {
  Variable variable{node, statement};
  const Scope* scope = variable.name() ? scopeAround(variable.name()) : nullptr;
  if (scope && scope->kind == ScopeKind::Code && scope->node == statement) scope = outerOf(*scope);
  if (!scope) return;
  variable.scope = scope->node;
  variable.isField = scope->kind == ScopeKind::Class;
  variables_.try_emplace({scope->node.id(), variable.name().text()}, variable);
}

const Unit::Scope* Unit::scopeAround(Node node) const {
  const Place place = node.place();
  const auto after = std::partition_point(scopes_.begin(), scopes_.end(),
                                          [&](const Scope& scope) { return scope.begin <= place.offset; });
  const Scope* scope = after == scopes_.begin() ? nullptr : &*std::prev(after);
  while (scope && (scope->end < endOf(place) || scope->node == node)) scope = outerOf(*scope);
  return scope;
}

Node Unit::around(Node node, ScopeKind kind) const {
  const Scope* scope = scopeAround(node);
  while (scope && scope->kind != kind) scope = outerOf(*scope);
  return scope ? scope->node : Node();
}

const Variable* Unit::variable(Node scope, std::string_view name) const {
  const auto found = variables_.find(std::pair(scope.id(), name));
  return found == variables_.end() ? nullptr : &found->second;
}

bool Unit::hasJump(Node node) const {
  const auto next = std::lower_bound(jumps_.begin(), jumps_.end(), node.place().offset);
  return next != jumps_.end() && *next < endOf(node.place());
}

}  // namespace fsmcheck::jade
