#include "import/jade/program.hpp"

#include <algorithm>
#include <filesystem>

#include "import/text.hpp"

namespace fsmcheck::jade {
namespace {

namespace fs = std::filesystem;

bool opensScope(Node node) {
  const std::string_view kind = node.kind();
  return kind.ends_with("block") || kind.ends_with("_body") || kind.ends_with("for_statement") ||
         kind == "method_declaration" || kind == "constructor_declaration" || kind == "lambda_expression";
}

bool surrounds(Node outer, Node inner) {
  const Place a = outer.place(), b = inner.place();
  return a.offset <= b.offset && b.offset + b.length <= a.offset + a.length;
}

std::vector<std::string_view> partsOf(Node name) {
  return splitTrimmed(name.text().substr(0, name.text().find('<')), '.');
}

template <class T>
std::vector<T> allNamed(const std::multimap<std::string_view, T>& table, std::string_view name) {
  std::vector<T> found;
  for (auto entry = table.lower_bound(name); entry != table.end() && entry->first == name; ++entry) {
    found.push_back(entry->second);
  }
  return found;
}

/// The dotted name in a package or import declaration.
Node pathOf(Node declaration) {
  for (const Node child : declaration.children()) {
    if (child.kind().ends_with("identifier")) return child;
  }
  return {};
}

/// The variable that an assignment or increment changes, or changes an element of.
Node changedBy(Node change) {
  const Node target = change.child(0);
  return target.is("array_access") ? target.field("array") : target;
}

bool importsAll(Node import) { return import.text().find('*') != std::string_view::npos; }

}  // namespace

bool isClass(Node node) {
  return node.is("class_declaration") || node.is("interface_declaration") || node.is("enum_declaration") ||
         node.is("record_declaration");
}

Node classAround(Node node) {
  do {
    node = node.parent();
  } while (node && !node.is("class_body") && !node.is("interface_body") && !node.is("enum_body"));
  return node.parent();
}

Node bodyOf(Node type) {
  if (isClass(type) || !type) return type.field("body");
  const Node last = type.children().back();
  return last.is("class_body") ? last : Node();
}

Node superclassOf(Node type) { return isClass(type) ? type.field("superclass").child(0) : type.field("type"); }

std::string_view simpleName(Node name) {
  const std::vector<std::string_view> parts = partsOf(name);
  return parts.empty() ? "" : parts.back();
}

Program::Unit::Unit(const Source& source) : source(source), tree(tree_sitter::Grammar::Java, source) {
  tree.root().walk([&](Node node) {
    if (isClass(node)) classes.emplace(node.field("name").text(), node);
    if (node.is("package_declaration")) package = partsOf(pathOf(node));
    if (node.is("import_declaration")) imports.push_back(node);
    if (node.is("method_declaration")) methods.emplace(node.field("name").text(), node);
    if (node.is("assignment_expression") || node.is("update_expression"))
      changes.emplace(simpleName(changedBy(node)), node);
    const bool isLambdaParameter = node.is("identifier") && node.parent().is("inferred_parameters");
    if (node.is("variable_declarator") || node.is("formal_parameter") || node.is("enum_constant") ||
        node.is("enhanced_for_statement") || node.is("lambda_expression") || isLambdaParameter) {
      const Node name = isLambdaParameter ? node : node.field(node.is("lambda_expression") ? "parameters" : "name");
      Node scope = node;
      while (scope && !opensScope(scope)) scope = scope.parent();
      if (scope) variables.emplace(name.text(), Declaration{node, scope});
    }
    return true;
  });
}

Program::Program(const Source& source, Sources& sources) : sources_(sources) { units_.emplace_back(source); }

const Program::Unit& Program::unitOf(Node node) const {
  return *std::find_if(units_.begin(), units_.end(),
                       [&](const Unit& unit) { return &unit.source == node.place().source; });
}

/// `path` is a package and a class, found as javac would from the folder of `from`.
Node Program::classInFile(const Unit& from, const std::vector<std::string_view>& path) {
  if (path.empty() || !std::all_of(path.begin(), path.end(), isIdentifier)) return {};
  const auto shared = std::mismatch(from.package.begin(), from.package.end(), path.begin(), path.end() - 1);
  fs::path file = fs::path(from.source.path()).parent_path();
  for (auto up = shared.first; up != from.package.end(); ++up) file /= "..";
  for (auto part = shared.second; part != path.end(); ++part) file /= *part;
  const std::string name = file.lexically_normal().string() + ".java";

  const auto [entry, isNew] = opened_.try_emplace(name);
  if (std::error_code missing; isNew && fs::is_regular_file(name, missing)) {
    entry->second = &units_.emplace_back(sources_.read(name));
  }
  if (!entry->second) return {};
  const auto found = entry->second->classes.find(path.back());
  return found == entry->second->classes.end() ? Node() : found->second;
}

Node Program::classNamed(Node name) {
  const std::vector<std::string_view> parts = partsOf(name);
  if (parts.empty()) return {};
  const Unit& unit = unitOf(name);
  const auto within = [&](Node outer, std::string_view inner) {
    for (const Node nested : outer ? allNamed(unitOf(outer).classes, inner) : std::vector<Node>()) {
      if (surrounds(outer, nested)) return nested;
    }
    return Node();
  };
  const auto follow = [&](const std::vector<std::string_view>& path, size_t least) {
    Node found;
    for (size_t length = least; length <= path.size(); ++length) {
      found = found ? within(found, path[length - 1]) : classInFile(unit, {path.begin(), path.begin() + length});
    }
    return found;
  };
  const auto inPackage = [&](std::vector<std::string_view> path) {
    const size_t least = path.size() + 1;
    path.insert(path.end(), parts.begin(), parts.end());
    return follow(path, least);
  };

  Node found;
  for (Node around = classAround(name); around && !found; around = classAround(around))
    found = within(around, parts[0]);
  if (const auto own = unit.classes.find(parts[0]); !found && own != unit.classes.end()) found = own->second;
  if (found) {
    for (size_t index = 1; index < parts.size(); ++index) found = within(found, parts[index]);
    return found;
  }
  for (const Node import : unit.imports) {
    std::vector<std::string_view> path = partsOf(pathOf(import));
    if (importsAll(import) || path.empty() || path.back() != parts[0]) continue;
    path.insert(path.end(), parts.begin() + 1, parts.end());
    return follow(path, 2);
  }
  found = inPackage(unit.package);
  for (const Node import : unit.imports) {
    if (!found && importsAll(import)) found = inPackage(partsOf(pathOf(import)));
  }
  return found ? found : follow(parts, 2);
}

/// The class itself, then what it extends and implements, as far as their sources are found.
std::vector<Node> Program::ancestry(Node type) {
  std::vector<Node> all;
  if (type) all.push_back(type);
  for (size_t index = 0; index < all.size() && index < kMaxAncestors; ++index) {
    std::vector<Node> names = all[index].field("interfaces").child(0).children();
    names.insert(names.begin(), superclassOf(all[index]));
    for (const Node name : names) {
      const Node ancestor = simpleName(name) == "FSMBehaviour" ? Node() : classNamed(name);
      if (ancestor && std::find(all.begin(), all.end(), ancestor) == all.end()) all.push_back(ancestor);
    }
  }
  return all;
}

Node Program::field(Node type, std::string_view name) {
  for (const Node each : ancestry(type)) {
    for (const Declaration& declaration : allNamed(unitOf(each).variables, name)) {
      if (declaration.scope.parent() == each) return declaration.node;
    }
  }
  return {};
}

Node Program::importedField(const Unit& unit, std::string_view name) {
  for (const Node import : unit.imports) {
    const Node path = pathOf(import);
    if (!import.hasToken("static") || (!importsAll(import) && simpleName(path) != name)) continue;
    if (const Node found = field(classNamed(importsAll(import) ? path : path.field("scope")), name)) return found;
  }
  return {};
}

Node Program::declarationOf(Node use) {
  if (use.is("field_access")) {
    const Node object = use.field("object");
    const bool isOwn = object.is("this") || object.is("super");
    return field(isOwn ? classAround(use) : classNamed(object), use.field("field").text());
  }
  if (!use.is("identifier")) return {};
  const Unit& unit = unitOf(use);
  Declaration nearest;
  for (const Declaration& declaration : allNamed(unit.variables, use.text())) {
    const bool isMember = declaration.scope.is("class_body") || isClass(declaration.scope.parent());
    if (!surrounds(declaration.scope, use) || (!isMember && declaration.node.place().offset > use.place().offset))
      continue;
    if (!nearest.node || surrounds(nearest.scope, declaration.scope)) nearest = declaration;
  }
  for (Node type = classAround(use); type && !nearest.node; type = classAround(type))
    nearest.node = field(type, use.text());
  return nearest.node ? nearest.node : importedField(unit, use.text());
}

Node Program::method(Node type, std::string_view name, size_t arguments) {
  for (const Node each : ancestry(type)) {
    for (const Node found : allNamed(unitOf(each).methods, name)) {
      if (classAround(found) == each && found.field("parameters").children().size() == arguments) return found;
    }
  }
  return {};
}

std::vector<Node> Program::changesOf(Node declaration) {
  std::vector<Node> changes = allNamed(unitOf(declaration).changes, declaration.field("name").text());
  std::erase_if(changes, [&](Node change) { return !(declarationOf(changedBy(change)) == declaration); });
  return changes;
}

}  // namespace fsmcheck::jade
