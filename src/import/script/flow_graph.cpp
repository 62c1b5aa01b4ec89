// Reads from a module's text how values move between names, parameters and results, and where objects are changed.
#include <algorithm>

#include "import/script/flows.hpp"

namespace fsmcheck::script {
namespace {

using Edge = FlowGraph::Edge;
using Is = Relation::Kind;
using Role = Holder::Role;
using Words = std::set<std::string_view>;

/// An expression's value may stand in this relation to what the holder has.
struct Origin {
  Holder holder;
  Relation relation;
};
using Origins = std::vector<Origin>;

Relation then(Relation first, Is second, std::string_view key = {}) {
  if (second != Is::Same) first.kind = second;
  if (!key.empty()) first.keys.push_back(key);
  return first;
}

void add(Origins& all, const Origins& more, Is kind = Is::Same, std::string_view key = {}) {
  for (const Origin& origin : more) all.push_back({origin.holder, then(origin.relation, kind, key)});
}

/// What the names in a pattern get of a value.
void bindPattern(const Program& program, Node pattern, const Relation& relation, std::vector<Edge>& edges) {
  const Node whole = pattern.kind().ends_with("_parameter") ? pattern.field("pattern") : pattern;
  for (const Node name : targetsOf(pattern)) {
    const Binding* binding = program.binding(name);
    if (!binding) continue;
    const bool isKey = name.is("shorthand_property_identifier_pattern");
    edges.push_back({name == whole ? relation : then(relation, Is::Part, isKey ? name.text() : ""), {binding}});
  }
}

class Builder {
 public:
  Builder(FlowGraph& graph, const Module& module) : graph_(graph), program_(graph.program), module_(module) {}

  void run() {
    visit(module_.root, {});
    // Only now are all the methods known.
    for (const auto& [node, scope] : sites_) {
      scope_ = scope;
      read(node);
    }
  }

 private:
  struct Scope {
    Node function;
    Node self;  // The function that `this` belongs to.
  };

  void visit(Node node, Scope scope) {
    const std::string_view kind = node.kind();
    if (isFunction(node)) {
      scope = {node, kind == "arrow_function" ? scope.self : node};
      sites_.emplace_back(node, scope);
      if (kind == "method_definition") graph_.methods[node.field("name").text()].push_back(node);
    } else if (kind == "pair" || kind.ends_with("field_definition")) {
      const Node value = unwrap(node.field("value"));
      for (const Node function : graph_.functionsOf(value))
        graph_.methods[node.field(kind == "pair" ? "key" : "name").text()].push_back(function);
    } else if (kind == "shorthand_property_identifier") {
      for (const Node function : graph_.functionsOf(node)) graph_.methods[node.text()].push_back(function);
    } else if (kind == "variable_declarator" || kind == "for_in_statement" || kind == "return_statement" ||
               kind == "call_expression" || kind.ends_with("assignment_pattern") || changedBy(node)) {
      sites_.emplace_back(node, scope);
    }
    for (const Node child : node.children()) visit(child, scope);
  }

  void read(Node node) {
    const std::string_view kind = node.kind();
    const Holder result{scope_.function.id(), Role::Result};
    if (isFunction(node)) {
      for (const Node parameter : parametersOf(node)) {
        bind(parameter, {{{&module_, Role::AnyParameter}, {}}});
        bind(parameter, originsOf(parameter.field("value")));
      }
      flow(originsOf(node.field("body")), result);
    } else if (kind == "return_statement") {
      flow(originsOf(node.child(0)), result);
    } else if (kind == "variable_declarator") {
      bind(node.field("name"), originsOf(node.field("value")));
    } else if (kind == "for_in_statement") {
      bind(node.field("left"), partsOf(node.field("right")));
    } else if (kind == "call_expression") {
      readCall(node);
    } else if (node.field("right")) {
      bind(unwrap(node.field("left")), originsOf(node.field("right")));
    }
    for (const Node target : targetsOf(changedBy(node))) readChange(node, target);
  }

  void readChange(Node change, Node target) {
    const bool isCall = change.is("call_expression");
    const bool isToArray = isCall && !change.text().starts_with("Object.") && !change.text().starts_with("Reflect.");
    const Origins objects = originsOf(isCall ? target : target.field("object"));
    const Origins stored = isCall ? contentsOf(change.field("arguments")) : originsOf(change.field("right"));
    for (const auto& [holder, relation] : objects) {
      graph_.uses[holder].writes.push_back(
          {relation, change, isCall ? "" : target.field("property").text(), isToArray});
      for (const Origin& origin : stored) {
        if (origin.holder != holder) flow({{origin.holder, then(origin.relation, Is::Contains)}}, holder);
      }
    }
  }

  /// The functions that a call may run.
  struct Callee {
    Node receiver;
    std::string_view method;
    std::vector<Node> functions;
    const Binding* import = nullptr;  // From another file of the project.
    bool isUnknown = false;
  };

  Callee calleeOf(Node call) const {
    const Node function = unwrap(call.field("function"));
    Callee callee{function.field("object"), function.field("property").text(), graph_.functionsOf(function)};
    const Binding* base = program_.binding(baseOf(function));
    const bool isImport = base && base->declaration.is("import_statement");
    if (isImport && isRelativeImport(base->declaration)) callee.import = base;
    if (const auto named = graph_.methods.find(callee.method); named != graph_.methods.end())
      callee.functions = named->second;
    const bool isComputed = callee.method.empty() || callee.method == "call" || callee.method == "apply";
    callee.isUnknown = callee.functions.empty() && isComputed && !isImport && (base || !function.is("identifier"));
    return callee;
  }

  void readCall(Node call) {
    const Callee callee = calleeOf(call);
    const std::vector<Node> arguments = call.field("arguments").children();
    const auto give = [&](Node value, size_t position) {
      if (callee.functions.empty() && !callee.import && !callee.isUnknown) return;
      for (const auto& [holder, relation] : originsOf(value)) {
        FlowGraph::Uses& uses = graph_.uses[holder];
        for (Edge& edge : graph_.pass(callee.functions, position, relation)) uses.edges.push_back(std::move(edge));
        if (callee.import) uses.exports.push_back({relation, callee.import, callee.method, position});
        if (callee.isUnknown && position != FlowGraph::kReceiver)
          uses.edges.push_back({relation, {&module_, Role::AnyParameter}});
      }
    };
    give(callee.receiver, FlowGraph::kReceiver);
    for (size_t i = 0; i < arguments.size(); ++i) give(arguments[i], i);
    // Immer's callback gets a draft.
    if (callee.functions.empty() && call.field("function").text() != "produce") readCallbacks(callee, arguments);
  }

  /// Code that is not seen, such as `forEach`, may give a callback any part of its receiver and its other arguments.
  void readCallbacks(const Callee& callee, const std::vector<Node>& arguments) {
    std::vector<Node> callbacks;
    for (const Node argument : arguments) {
      for (const Node function : graph_.functionsOf(unwrap(argument))) callbacks.push_back(function);
    }
    if (callbacks.empty()) return;
    Origins given;
    for (const Node argument : arguments) add(given, partsOf(argument));
    Origins all = partsOf(callee.receiver);
    add(all, given);
    for (const Node callback : callbacks) {
      const std::vector<Node> parameters = parametersOf(callback);
      const bool accumulates = callee.method.starts_with("reduce") && arguments.size() == 2;
      for (size_t i = 0; i < parameters.size(); ++i)
        bind(parameters[i], i == 0 && accumulates ? originsOf(arguments[1]) : all);
    }
  }

  Origins partsOf(Node expression) const {
    Origins parts;
    add(parts, originsOf(expression), Is::Part);
    return parts;
  }

  /// As within a new object that holds the node's children.
  Origins contentsOf(Node list) const {
    Origins all;
    for (const Node item : list.children())
      add(all, originsOf(item.is("pair") ? item.field("value") : item), Is::Contains);
    return all;
  }

  Origins originsOf(Node expression) const {
    const Node node = unwrap(expression);
    const std::string_view kind = node.kind();
    Origins all;
    if (kind == "object" || kind == "array") return contentsOf(node);
    if (kind == "call_expression") return originsOfCall(node);
    if (kind == "this") return {{{scope_.self.id(), Role::This}, {}}};
    if (const Binding* binding = program_.binding(node)) return {{{binding}, {}}};
    if (kind == "member_expression" || kind == "subscript_expression") {
      add(all, originsOf(node.field("object")), Is::Part, node.field("property").text());
    } else if (kind == "spread_element") {
      return partsOf(node.child(0));
    } else if (kind == "ternary_expression") {
      for (const char* side : {"consequence", "alternative"}) add(all, originsOf(node.field(side)));
    } else if (kind == "await_expression" || kind == "sequence_expression" || kind == "assignment_expression" ||
               (kind == "binary_expression" && Words{"&&", "||", "??"}.contains(node.field("operator").kind()))) {
      for (const Node operand : node.children()) add(all, originsOf(operand));
    }
    return all;
  }

  Origins originsOfCall(Node call) const {
    static const Words kCopying = {"map",        "filter", "slice", "concat", "flat",    "flatMap", "toSorted",
                                   "toReversed", "with",   "from",  "values", "entries", "keys",    "fromEntries"};
    const Callee callee = calleeOf(call);
    const Node arguments = call.field("arguments");
    Origins all;
    for (const Node function : callee.functions) all.push_back({{function.id(), Role::Result}, {}});
    if (callee.method.empty() && !callee.import && !callee.isUnknown) return all;
    const bool copies = kCopying.contains(callee.method);
    if (!callee.method.starts_with("reduce")) add(all, originsOf(callee.receiver), copies ? Is::Contains : Is::Part);
    if (callee.import) all.push_back({{callee.import}, {Is::Part}});
    if (callee.receiver.text() == "Object" && !copies) {
      // As `assign` and `freeze` give.
      for (const Node each : arguments.children())
        add(all, originsOf(each), each == arguments.child(0) ? Is::Same : Is::Contains);
    } else if (copies || callee.import || callee.isUnknown || callee.method.starts_with("reduce")) {
      for (const Node argument : arguments.children()) {
        add(all, originsOf(argument), copies ? Is::Contains : Is::Part);
        for (const Node callback : graph_.functionsOf(unwrap(argument)))
          add(all, {{{callback.id(), Role::Result}, {}}}, copies ? Is::Contains : Is::Same);
      }
    }
    return all;
  }

  void flow(const Origins& origins, Holder to) {
    for (const auto& [holder, relation] : origins) graph_.uses[holder].edges.push_back({relation, to});
  }

  void bind(Node pattern, const Origins& origins) {
    for (const auto& [holder, relation] : origins) bindPattern(program_, pattern, relation, graph_.uses[holder].edges);
  }

  FlowGraph& graph_;
  const Program& program_;
  const Module& module_;
  std::vector<std::pair<Node, Scope>> sites_;
  Scope scope_;  // Of the site that is being read.
};

}  // namespace

FlowGraph::FlowGraph(const Program& program, const Module& module) : program(program) { Builder(*this, module).run(); }

std::vector<Node> FlowGraph::functionsOf(Node callee) const {
  const Binding* binding = program.binding(callee);
  const Node declared = !binding                           ? callee
                        : isFunction(binding->declaration) ? binding->declaration
                                                           : unwrap(binding->declaration.field("value"));
  return isFunction(declared) && !(binding && binding->reassigned) ? std::vector{declared} : std::vector<Node>();
}

std::vector<Edge> FlowGraph::pass(const std::vector<Node>& functions, size_t position, const Relation& relation) const {
  std::vector<Edge> edges;
  for (const Node function : functions) {
    const std::vector<Node> parameters = parametersOf(function);
    if (position == kReceiver) {
      edges.push_back({relation, {function.id(), Role::This}});
    } else if (position < parameters.size() || (!parameters.empty() && parameters.back().text().starts_with("..."))) {
      bindPattern(program, parameters[std::min(position, parameters.size() - 1)], relation, edges);
    }
  }
  return edges;
}

}  // namespace fsmcheck::script
