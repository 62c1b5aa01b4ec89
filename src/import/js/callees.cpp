#include "import/js/callees.hpp"

#include <algorithm>

#include "import/js/calls.hpp"

namespace fsmcheck::js {
namespace {

/// Whether it is, or gives access to, a built-in function that changes its argument or its receiver.
bool leadsToChanger(Node value, Node user, const Program& program) {
  const std::string_view name = value.is("member_expression") ? value.field("property").text() : value.text();
  if (program.binding(baseOf(value)) || user.is("binary_expression")) return false;
  if (name == "Function") return unwrap(user.field("object")) != value;
  if (name == "Object" || name == "Reflect") return calledBy(user) != value && !user.is("member_expression");
  const Node owner = unwrap(value.field("object"));
  if (isChangingFunction(value)) return calledBy(user) != value;
  const bool isOfArrays = owner.is("array") || owner.text().ends_with("Array.prototype");
  return isOfArrays && isChangingMethod(name) && calledBy(user) != value && !changedBy(user.parent());
}

}  // namespace

Node plainFunction(const Program& program, Node expression) {
  const Binding* binding = program.binding(expression);
  if (!binding) return isFunction(expression) ? expression : Node();
  const Node declared =
      isFunction(binding->declaration) ? binding->declaration : unwrap(binding->declaration.field("value"));
  return isFunction(declared) && !binding->reassigned && !binding->unstable ? declared : Node();
}

Node calledBy(Node call) {
  return call.is("call_expression") ? unwrap(call.field("function")) : unwrap(call.field("constructor"));
}

bool hasNoValues(std::string_view kind) {
  const bool isType = kind.find("type") != std::string_view::npos && kind != "type_assertion";
  return isType || kind.ends_with("_annotation") || kind == "interface_declaration" || kind == "import_statement" ||
         kind == "export_clause" || kind == "namespace_export";
}

bool runsCallbackAtOnce(std::string_view method) {
  static const std::set<std::string_view> kNames = {"every",   "filter", "find",   "findIndex",   "findLast", "flatMap",
                                                    "forEach", "map",    "reduce", "reduceRight", "some",     "sort"};
  return kNames.contains(method);
}

Callees::Callees(const Program& program, Node root) : program_(program) {
  visit(root, {});
  if (!changingValue_) return;
  for (const std::string_view name : kChangingFunctions) methods_[name].isOpen = true;
}

/// `user` is the nearest node around it that is no parenthesis or cast. For an argument that is the call.
void Callees::visit(Node node, Node user) {
  node = unwrap(node);
  const std::string_view kind = node.kind();
  if (hasNoValues(kind)) return;
  if (isFunction(node) || kind == "identifier" || kind == "shorthand_property_identifier" ||
      kind == "member_expression") {
    readValue(node, user);
  }
  if (kind == "shorthand_property_identifier") readMember(node, node);
  if (kind == "method_definition") readMember(node.field("name"), node);
  if (kind == "pair" || kind.ends_with("field_definition"))
    readMember(node.field(kind == "pair" ? "key" : "name"), unwrap(node.field("value")));
  if (kind.ends_with("assignment_expression")) {
    const Node target = unwrap(node.field("left"));
    readMember(target.field("property") ? target.field("property") : target, unwrap(node.field("right")));
  }
  for (const Node child : node.children()) visit(child, kind == "arguments" ? user : node);
}

void Callees::readValue(Node value, Node user) {
  if (!changingValue_ && leadsToChanger(value, user, program_)) changingValue_ = value;
  const Node function = plainFunction(program_, value);
  const Binding* base = program_.binding(value.is("member_expression") ? unwrap(value.field("object")) : value);
  if (!function && !(base && base->isOfProject)) return;
  const bool isDeclared = (user.is("variable_declarator") || isFunction(user)) && user.field("name") == value;
  const bool isOwner = unwrap(user.field("object")) == value && user.field("property").text() != "bind";
  if (isDeclared || isOwner || calledBy(user) == value) return;
  if (!function) return importedValues_.push_back({base, value.field("property").text(), false, true});
  const Node name = (value.kind().ends_with("_declaration") ? value : user).field("name");
  if (function == value && plainFunction(program_, name) == function) return;
  if (!runsCallbackAtOnce(calledBy(user).field("property").text())) values_.functions.push_back(function);
}

void Callees::readMember(Node key, Node value) {
  static const std::set<std::string_view> kOfNoFunction = {
      "", "array", "false", "null", "number", "true", "object", "string", "template_string", "undefined"};
  if (kOfNoFunction.contains(value.kind())) return;
  const Node function = plainFunction(program_, value);
  if (key.is("computed_property_name") || key.is("subscript_expression")) {
    hasComputedMethod_ |= static_cast<bool>(function);
    return;
  }
  Group& named = methods_[key.is("string") ? key.child(0).text() : key.text()];
  if (function) named.functions.push_back(function);
  named.isOpen |= !function;
}

const Callees::Group* Callees::group(std::string_view method) const {
  const auto found = methods_.find(method);
  return found == methods_.end() ? nullptr : &found->second;
}

/// What a package makes, such as a setter, is none of the project's functions, unless it was made from one.
bool Callees::mayHoldOwnFunction(const Binding& binding) const {
  if (!binding.imported.empty()) return false;
  const Node made = unwrap(binding.declaration.field("value"));
  if (!made.is("call_expression") || binding.reassigned) return true;
  const Binding* maker = program_.binding(baseOf(calledBy(made)));
  const auto mayBeFunction = [&](Node given) { return isFunction(unwrap(given)) || program_.binding(baseOf(given)); };
  return !maker || maker->imported.empty() || maker->isOfProject ||
         std::ranges::any_of(made.field("arguments").children(), mayBeFunction);
}

Callees::Import Callees::importBehind(Node function, std::string_view method) const {
  constexpr int kMaxHops = 8;
  bool isMade = false;
  Node base = baseOf(function);
  for (int hop = 0; hop < kMaxHops && base; ++hop) {
    const Binding* binding = program_.binding(base);
    if (binding && binding->isOfProject) return {binding, method, isMade};
    isMade |= static_cast<bool>(calledBy(base));
    base = baseOf(binding                       ? binding->declaration.field("value")
                  : base.is("await_expression") ? base.child(0)
                                                : calledBy(base));
  }
  return {};
}

Callees::Callee Callees::of(Node call) const {
  Node function = calledBy(call);
  Callee callee;
  if (const std::string_view name = function.field("property").text(); isForwarding(name)) {
    function = unwrap(function.field("object"));
    callee.through = name;
  }
  const bool isNew = call.is("new_expression");
  callee.receiver = function.field("object");
  callee.method = isNew ? "constructor" : function.field("property").text();
  callee.import = importBehind(function, callee.method);
  const Binding* base = program_.binding(baseOf(function));
  const bool isOwn = base ? base->imported.empty() : !baseOf(function).is("identifier");
  if (const Node plain = plainFunction(program_, function)) {
    callee.id = plain.id();
  } else if (isNew) {
    if (base) callee.id = isOwn && !base->declaration.is("class_declaration") ? &values_ : group(callee.method);
  } else if (!callee.method.empty()) {
    callee.id = isOwn && hasComputedMethod_ && !runsCallbackAtOnce(callee.method) ? &values_ : group(callee.method);
  } else if (!function.is("identifier") || (base && mayHoldOwnFunction(*base))) {
    callee.id = &values_;
  } else if (!base) {
    callee.id = group(function.text());  // As `window.f = ...` makes it.
  }
  return callee;
}

const void* Callees::ofExport(Node exported, const Import& import) const {
  if (const Group* named = import.method.empty() ? nullptr : group(import.method)) return named;
  if (!import.method.empty() && (import.isMade || import.isValue || isPureMethod(import.method))) return nullptr;
  const Node function = import.isMade ? Node() : plainFunction(program_, exported);
  return function ? function.id() : &values_;
}

}  // namespace fsmcheck::js
