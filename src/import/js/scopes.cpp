// Lexical scoping: which declaration each identifier means, and which bindings get other values after they are made.
#include "import/js/program.hpp"

namespace fsmcheck::js {
namespace {

bool isUse(Node node) {
  return node.is("identifier") || node.is("shorthand_property_identifier") ||
         node.is("shorthand_property_identifier_pattern");
}

void collectTargets(Node pattern, std::vector<Node>& targets) {
  const std::string_view kind = pattern.kind();
  if (kind == "pair_pattern") {
    collectTargets(pattern.field("value"), targets);
  } else if (kind.ends_with("assignment_pattern")) {
    collectTargets(pattern.field("left"), targets);
  } else if (kind.ends_with("_parameter")) {
    collectTargets(pattern.field("pattern"), targets);
  } else if (kind == "object_pattern" || kind == "array_pattern" || kind == "rest_pattern") {
    for (const Node part : pattern.children()) collectTargets(part, targets);
  } else if (pattern) {
    targets.push_back(pattern);
  }
}

class Resolver {
 public:
  Resolver(Module& module, std::deque<Binding>& storage, Bindings& bindings)
      : module_(module), storage_(storage), bindings_(bindings) {}

  void run() { visit(module_.root, {}); }

 private:
  using Scope = std::map<std::string, Binding*, std::less<>>;

  std::vector<Binding*> declare(Node pattern, Node declaration) {
    std::vector<Binding*> declared;
    for (const Node name : targetsOf(pattern)) {
      const auto [entry, isNew] = scopes_.back().try_emplace(std::string(name.text()));
      if (isNew) entry->second = &storage_.emplace_back(Binding{declaration, function_, {}, &module_});
      entry->second->unstable |= !isNew;
      bindings_[name.id()] = entry->second;
      declared.push_back(entry->second);
    }
    return declared;
  }

  void declareImports(Node statement) {
    const auto import = [&](Node name, std::string_view original) {
      for (Binding* binding : declare(name, statement)) binding->imported = original;
    };
    if (!statement.child(0).is("import_clause")) return;
    for (const Node clause : statement.child(0).children()) {
      if (clause.is("identifier")) import(clause, "default");
      if (clause.is("namespace_import")) import(clause.child(0), "*");
      if (!clause.is("named_imports")) continue;
      for (const Node item : clause.children()) {
        import(item.field("alias") ? item.field("alias") : item.field("name"), item.field("name").text());
      }
    }
  }

  void hoist(Node statement) {
    const std::string_view kind = statement.kind();
    if (kind == "export_statement") {
      hoist(statement.field("declaration"));
    } else if (kind == "switch_case" || kind == "switch_default") {
      for (const Node inner : statement.children()) hoist(inner);
    } else if (kind == "import_statement") {
      declareImports(statement);
    } else if (kind == "lexical_declaration") {
      for (const Node declarator : statement.children()) declare(declarator.field("name"), declarator);
    } else if (kind == "type_alias_declaration" || kind == "interface_declaration" || kind == "enum_declaration") {
      const auto [entry, isNew] = module_.types.try_emplace(std::string(statement.field("name").text()), statement);
      if (!isNew) entry->second = {};
      if (kind == "enum_declaration") declare(statement.field("name"), statement);
    } else if (kind.ends_with("function_declaration") || kind.ends_with("class_declaration")) {
      declare(statement.field("name"), statement);
    }
  }

  /// A `var` belongs to its function. One in an inner block may not have run by the time it is read.
  void hoistVars(Node body) {
    body.walk([&](Node node) {
      if (!node.is("variable_declaration")) return !isFunction(node);
      const bool always = node.parent() == body || node.parent().is("export_statement");
      for (const Node declarator : node.children()) {
        for (Binding* binding : declare(declarator.field("name"), declarator)) binding->unstable |= !always;
      }
      return false;
    });
  }

  void visit(Node node, Node parent) {
    if (isUse(node)) {
      for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
        if (const auto found = scope->find(node.text()); found != scope->end()) {
          bindings_.try_emplace(node.id(), found->second);
          break;
        }
      }
      return;
    }
    const std::string_view kind = node.kind();
    const Node outer = function_;
    const size_t depth = scopes_.size();
    const std::vector<Node> children = node.children();
    if (isFunction(node)) {
      function_ = node;
      scopes_.emplace_back();
      if (kind == "function_expression") declare(node.field("name"), node);
      scopes_.emplace_back();
      for (const Node parameter : parametersOf(node)) declare(parameter, {});
      hoistVars(node.field("body"));
    } else if (kind == "program" || kind == "statement_block" || kind == "switch_body" || kind == "for_statement") {
      scopes_.emplace_back();
      if (kind == "program") hoistVars(node);
      for (const Node statement : children) hoist(statement);
      if (kind == "program") module_.topLevel = scopes_.back();
    } else if (kind == "catch_clause" || (kind == "for_in_statement" && node.field("kind"))) {
      scopes_.emplace_back();
      declare(node.field(kind == "catch_clause" ? "parameter" : "left"), {});
    }
    for (const Node child : children) visit(child, node);
    noteChanges(node, parent);
    scopes_.resize(depth);
    function_ = outer;
  }

  void noteChanges(Node node, Node parent) {
    const Node changed = changedBy(node);
    for (const Node target : targetsOf(changed)) {
      if (node.is("call_expression") || !isUse(target)) continue;
      if (const auto found = bindings_.find(target.id()); found != bindings_.end()) {
        Binding& binding = *found->second;
        binding.reassigned = true;
        binding.unstable |= !(target == changed && parent.is("expression_statement") && binding.function == function_);
      }
    }
  }

  Module& module_;
  std::deque<Binding>& storage_;
  Bindings& bindings_;
  std::vector<Scope> scopes_;
  Node function_;
};

}  // namespace

std::vector<Node> targetsOf(Node pattern) {
  std::vector<Node> targets;
  collectTargets(pattern, targets);
  return targets;
}

void resolveScopes(Module& module, std::deque<Binding>& storage, Bindings& bindings) {
  Resolver(module, storage, bindings).run();
}

}  // namespace fsmcheck::js
