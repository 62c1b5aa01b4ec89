#include "import/js/program.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "import/js/project.hpp"

namespace fsmcheck::js {
namespace {

using tree_sitter::Grammar;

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

Program::Program(Sources& sources) : sources_(sources), project_(std::make_unique<Project>(sources)) {}

Program::~Program() = default;

Module& Program::add(std::string path, Node root) {
  Module& module = modules_.emplace_back(Module{std::move(path), root});
  resolveScopes(module, storage_, bindings_);
  if (!module.path.empty()) linkImports(module);
  return module;
}

const Module& Program::addFile(const Source& source) {
  const Node root = trees_.emplace_back(grammarOf(source.path()), source).root();
  unreadableStatement(root).requireValidSyntax();
  showsAbsolutePaths_ = Project::Path(source.path()).is_absolute();
  File& file = fileAt(source.path());
  file.source = &source;
  file.isRead = file.isParsed = file.isReached = true;
  file.module = &add(source.path(), root);
  reached_.push_back(&file);
  return *file.module;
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

Grammar grammarOf(std::string_view path) {
  return path.ends_with("ts") || path.ends_with("TS") ? Grammar::TypeScript : Grammar::Tsx;
}

Node unreadableStatement(Node root) {
  if (!root.syntaxError()) return {};
  if (!root.is("program")) return root;
  // The grammar lags behind TypeScript's newest forms of types, such as `export type * from`.
  const auto isOfTypes = [](Node statement) {
    const Node declared = statement.field("declaration") ? statement.field("declaration") : statement;
    return declared.is("type_alias_declaration") || declared.is("interface_declaration") ||
           (statement.field("source") &&
            statement.text().substr(std::string_view("import").size()).starts_with(" type "));
  };
  for (const Node statement : root.children()) {
    if (statement.syntaxError() && !isOfTypes(statement)) return statement;
  }
  return {};
}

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

bool isChangingFunction(Node callee) {
  const Node owner = unwrap(callee.field("object"));
  const std::string_view ownerName = (owner.is("member_expression") ? owner.field("property") : owner).text();
  return (ownerName == "Object" || ownerName == "Reflect") &&
         std::ranges::count(kChangingFunctions, callee.field("property").text()) > 0;
}

bool isChangingMethod(std::string_view name) {
  static const std::set<std::string_view> kNames = {"push", "pop",     "shift", "unshift",   "splice",
                                                    "sort", "reverse", "fill",  "copyWithin"};
  return kNames.contains(name);
}

bool isForwarding(std::string_view method) { return method == "call" || method == "apply" || method == "bind"; }

Node changedBy(Node node) {
  const std::string_view kind = node.kind();
  if (kind == "assignment_expression" || kind == "augmented_assignment_expression") return unwrap(node.field("left"));
  if (kind == "for_in_statement" && !node.field("kind")) return unwrap(node.field("left"));
  if (kind == "update_expression" || (kind == "unary_expression" && node.field("operator").is("delete"))) {
    return unwrap(node.field("argument"));
  }
  if (kind != "call_expression") return {};
  const Node callee = unwrap(node.field("function"));
  const auto changes = [&](Node member) {
    const Node index = member.field("index");
    return isChangingMethod(index.is("string") ? decodeString(index) : std::string(member.field("property").text()));
  };
  const bool isBorrowed = isForwarding(callee.field("property").text()) && changes(unwrap(callee.field("object")));
  if (isBorrowed || isChangingFunction(callee)) return unwrap(node.field("arguments").child(0));
  return changes(callee) ? unwrap(callee.field("object")) : Node();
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
