#include "import/js/program.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace fsmcheck::js {
namespace {

namespace fs = std::filesystem;
using tree_sitter::Grammar;

/// JavaScript may hold JSX, while TypeScript's `<T>x` would be taken for it.
Grammar grammarOf(const fs::path& path) {
  const std::string extension = path.extension().string();
  return extension.ends_with("ts") || extension.ends_with("TS") ? Grammar::TypeScript : Grammar::Tsx;
}

/// The file that a relative specifier means, as bundlers and TypeScript find it; empty if there is none.
fs::path locate(const fs::path& folder, const std::string& specifier) {
  if (!specifier.starts_with('.')) return {};
  const fs::path given = (folder / specifier).lexically_normal();
  const std::set<fs::path> extensions = {".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".json"};
  std::vector<fs::path> candidates;
  if (extensions.contains(given.extension())) {
    candidates = {given, fs::path(given).replace_extension(".ts"), fs::path(given).replace_extension(".tsx")};
  }
  for (const fs::path& stem : {given, given / "index"}) {
    for (const char* extension : {".ts", ".tsx", ".js", ".jsx"}) candidates.emplace_back(stem.string() + extension);
  }
  for (const fs::path& candidate : candidates) {
    std::error_code unreadable;
    if (fs::is_regular_file(candidate, unreadable)) return candidate;
  }
  return {};
}

void appendUtf8(std::string& text, uint32_t code) {
  const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(trailing == 0 ? code : (0xFF80U >> trailing) | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

uint32_t codeOf(std::string_view escape) {
  const auto number = [](std::string_view digits, int base) {
    return static_cast<uint32_t>(std::strtoul(std::string(digits).c_str(), nullptr, base));
  };
  if (escape[1] == 'x' || escape[1] == 'u') return number(escape.substr(escape.starts_with("\\u{") ? 3 : 2), 16);
  if (escape[1] >= '0' && escape[1] <= '7') return number(escape.substr(1), 8);
  const size_t control = std::string_view("btnvfr").find(escape[1]);
  return control == std::string_view::npos ? escape[1] : '\b' + control;
}

}  // namespace

Module& Program::add(std::string path, Node root) {
  Module& module = modules_.emplace_back(Module{std::move(path), root});
  resolveScopes(module, storage_, bindings_);
  return module;
}

const Module& Program::addFile(const Source& source) {
  const Node root = trees_.emplace_back(grammarOf(source.path()), source).root();
  root.requireValidSyntax();
  const Module& module = add(source.path(), root);
  byPath_[fs::path(source.path()).lexically_normal().string()] = &module;
  return module;
}

Node Program::addExpression(std::string_view text, Place origin) {
  text = text.substr(0, text.find_last_not_of("; \t\r\n") + 1);
  const Node root = trees_.emplace_back(Grammar::TypeScript, fmt::format("({}\n)", text), origin).root();
  const Node parentheses = root.child(0).child(0);
  if (root.syntaxError() || root.children().size() != 1 || !parentheses.is("parenthesized_expression")) return {};
  add({}, root);
  return parentheses.child(0);
}

const Binding* Program::binding(Node identifier) const {
  const auto found = bindings_.find(identifier.id());
  return found == bindings_.end() ? nullptr : found->second;
}

const Module& Program::moduleOf(Node node) const {
  while (const Node parent = node.parent()) node = parent;
  return *std::find_if(modules_.begin(), modules_.end(), [&](const Module& module) { return module.root == node; });
}

const Module* Program::open(const Module& importer, Node statement) {
  const fs::path path = locate(fs::path(importer.path).parent_path(), decodeString(statement.field("source")));
  if (path.empty()) return nullptr;
  const auto [entry, isNew] = byPath_.try_emplace(path.string());
  if (isNew) {
    const Node root = trees_.emplace_back(grammarOf(path), sources_.read(path.string(), statement.place())).root();
    if (root.syntaxError()) return nullptr;
    Module& module = add(path.string(), root);
    module.isImported = module.mayChangeObjects = true;
    entry->second = &module;
  }
  return entry->second;
}

std::vector<const Module*> Program::openAll() {
  std::vector<const Module*> all;
  while (all.size() < modules_.size()) {
    const Module* module = all.emplace_back(&modules_[all.size()]);
    for (const Node statement : module->root.children()) {
      if (statement.field("source")) open(*module, statement);
    }
  }
  return all;
}

Program::Export Program::follow(const Binding& import, std::string_view name) {
  const Module* module = open(*import.module, import.declaration);
  std::set<const Module*> visited;
  return module ? findExport(*module, name, visited) : Export{};
}

Program::Export Program::findExport(const Module& module, std::string_view name, std::set<const Module*>& visited) {
  if (!visited.insert(&module).second) return {};
  if (module.path.ends_with(".json")) return {&module, name == "default" ? module.root.child(0).child(0) : Node()};
  const auto through = [&](Node statement, std::string_view original) {
    const Module* other = open(module, statement);
    return other ? findExport(*other, original, visited) : Export{};
  };
  const auto local = [&](Node identifier) {
    const auto type = module.types.find(identifier.text());
    return Export{&module, binding(identifier) || type == module.types.end() ? identifier : type->second};
  };
  std::vector<Node> wholesale;
  for (const Node statement : module.root.children()) {
    if (!statement.is("export_statement")) continue;
    const Node declaration = statement.field("declaration");
    if (statement.hasToken("default")) {
      if (name == "default") return {&module, declaration ? declaration.field("name") : statement.field("value")};
    } else if (statement.hasToken("*")) {
      wholesale.push_back(statement);
    } else if (declaration.field("name").text() == name) {
      return local(declaration.field("name"));
    }
    for (const Node item : (declaration ? declaration : statement.child(0)).children()) {
      if (!item.is("variable_declarator") && !item.is("export_specifier")) continue;
      const Node original = item.field("name");
      if ((item.field("alias") ? item.field("alias") : original).text() != name) continue;
      return statement.field("source") ? through(statement, original.text()) : local(original);
    }
  }
  for (const Node statement : wholesale) {
    if (const Export found = through(statement, name); found.node) return found;
  }
  return {};
}

bool isRelativeImport(Node statement) { return decodeString(statement.field("source")).starts_with('.'); }

bool isFunction(Node node) {
  const std::string_view kind = node.kind();
  return kind == "arrow_function" || kind == "function_expression" || kind == "function_declaration" ||
         kind == "method_definition" || kind.starts_with("generator_function");
}

std::vector<Node> parametersOf(Node function) {
  if (const Node only = function.field("parameter")) return {only};
  std::vector<Node> all = function.field("parameters").children();
  std::erase_if(all, [](Node parameter) { return parameter.field("pattern").is("this"); });
  return all;
}

Node unwrap(Node expression) {
  while (true) {
    const std::string_view kind = expression.kind();
    if (kind == "parenthesized_expression" || kind == "as_expression" || kind == "satisfies_expression" ||
        kind == "non_null_expression" || kind == "instantiation_expression") {
      expression = expression.child(0);
    } else if (kind == "type_assertion") {
      expression = expression.child(1);
    } else {
      return expression;
    }
  }
}

Node changedBy(Node node) {
  const std::string_view kind = node.kind();
  if (kind == "assignment_expression" || kind == "augmented_assignment_expression") return unwrap(node.field("left"));
  if (kind == "for_in_statement" && !node.field("kind")) return unwrap(node.field("left"));
  if (kind == "update_expression" || (kind == "unary_expression" && node.field("operator").is("delete"))) {
    return unwrap(node.field("argument"));
  }
  if (kind != "call_expression") return {};
  static const std::set<std::string_view> kFunctions = {"Object.assign", "Object.defineProperty", "Reflect.set",
                                                        "Object.defineProperties", "Reflect.deleteProperty"};
  static const std::set<std::string_view> kMethods = {"push", "pop",     "shift", "unshift",   "splice",
                                                      "sort", "reverse", "fill",  "copyWithin"};
  const Node callee = unwrap(node.field("function"));
  if (kFunctions.contains(callee.text())) return unwrap(node.field("arguments").child(0));
  return kMethods.contains(callee.field("property").text()) ? unwrap(callee.field("object")) : Node();
}

Node baseOf(Node expression) {
  expression = unwrap(expression);
  while (expression.is("member_expression") || expression.is("subscript_expression")) {
    expression = unwrap(expression.field("object"));
  }
  return expression;
}

std::string decodeString(Node literal) {
  std::string text;
  uint32_t highSurrogate = 0;
  for (const Node piece : literal.is("string") ? literal.children() : std::vector{literal}) {
    const std::string_view written = piece.text();
    if (!piece.is("escape_sequence")) {
      text += written;
    } else if ((written[1] & 0x80) != 0) {
      text += written.substr(1);
    } else if (written[1] != '\n') {
      const uint32_t code = codeOf(written);
      if (code >> 10 == 0x36) {
        highSurrogate = code;
      } else {
        appendUtf8(text, code >> 10 == 0x37 ? 0x10000 + ((highSurrogate & 0x3FF) << 10) + (code & 0x3FF) : code);
      }
    }
  }
  return text;
}

}  // namespace fsmcheck::js
