#include "import/js/flow_graph.hpp"

#include <algorithm>

namespace fsmcheck::js {
namespace {

using Words = std::set<std::string_view>;

// Groups that no method's name can clash with.
constexpr std::string_view kTable = "[]";      // What `table[key](...)` may run.
constexpr std::string_view kCallbacks = "()";  // What is handed to the project's own functions, or returned by them.

/// An expression's value may be reached this way from what the holder has.
struct Origin {
  Holder holder;
  Way way;
};
using Origins = std::vector<Origin>;

Way into(std::string_view key = {}) { return {{Hop::Kind::Into, key}}; }
Way wrapped(std::string_view key = {}) { return {{Hop::Kind::Wrap, key}}; }
Way anywhere() { return {{Hop::Kind::Anywhere}}; }

Origins operator/(Origins origins, const Way& further) {
  for (Origin& origin : origins) origin.way.insert(origin.way.end(), further.begin(), further.end());
  return origins;
}

void operator+=(Origins& all, const Origins& more) { all.insert(all.end(), more.begin(), more.end()); }

/// Empty unless it is a plain name.
std::string_view keyOf(Node key) {
  return key.kind().find("property_identifier") == std::string_view::npos ? "" : key.text();
}

Holder parameterOf(const void* callee, size_t position) {
  return {callee, static_cast<int>(std::min<size_t>(position, Holder::kLastParameter))};
}

}  // namespace

class FlowGraph::Builder {
 public:
  explicit Builder(FlowGraph& graph) : graph_(graph), program_(graph.program_) {}

  void run(Node root) {
    graph_.groups_[kCallbacks];
    visit(root, {});
    // Only now are all the methods known.
    for (const auto& [node, scope] : sites_) {
      scope_ = scope;
      read(node);
    }
    for (const auto& [name, functions] : graph_.groups_) {
      for (const Node function : functions) {
        flow({{{function.id(), Holder::kResult}}}, {&functions, Holder::kResult});
        flow({{{&functions, Holder::kThis}}}, {function.id(), Holder::kThis});
        for (int slot = 0; slot <= Holder::kLastParameter && graph_.usesOf({function.id(), slot}); ++slot)
          flow({{{&functions, slot}}}, {function.id(), slot});
      }
    }
  }

 private:
  struct Scope {
    Node function;
    Node self;  // The function that `this` belongs to.
  };
  struct Callee {
    Node receiver;
    std::string_view method;
    const void* id = nullptr;         // Null if this module does not have it.
    const Binding* import = nullptr;  // From another file of the project.
    size_t skipped = 0;               // `call` and `bind` take a receiver first.
  };

  void join(std::string_view group, Node expression) {
    if (const Node function = plainFunction(program_, unwrap(expression))) graph_.groups_[group].push_back(function);
  }

  void visit(Node node, Scope scope) {
    static const Words kSites = {"variable_declarator",      "for_in_statement", "return_statement",
                                 "call_expression",          "new_expression",   "assignment_pattern",
                                 "object_assignment_pattern"};
    const std::string_view kind = node.kind();
    if (isFunction(node)) scope = {node, kind == "arrow_function" ? scope.self : node};
    if (isFunction(node) || kSites.contains(kind) || changedBy(node)) sites_.emplace_back(node, scope);
    const bool isOwnKey = kind == "shorthand_property_identifier";
    if (isOwnKey || kind == "method_definition" || kind == "pair" || kind.ends_with("field_definition")) {
      const Node key = isOwnKey ? node : node.field(kind == "pair" ? "key" : "name");
      for (const std::string_view group : {key.text(), kTable})
        join(group, node.field("value") ? node.field("value") : node);
    }
    for (const Node child : node.children()) {
      if (kind == "array") join(kTable, child);
      visit(child, scope);
    }
  }

  void read(Node node) {
    const std::string_view kind = node.kind();
    if (isFunction(node)) {
      readParameters(node);
      readResult(node.field("body"));
    } else if (kind == "return_statement") {
      readResult(node.child(0));
    } else if (kind == "variable_declarator") {
      bind(node.field("name"), originsOf(node.field("value")));
    } else if (kind == "for_in_statement") {
      bind(node.field("left"), originsOf(node.field("right")) / into());
    } else if (kind == "call_expression" || kind == "new_expression") {
      readCall(node);
    } else if (node.field("right")) {
      bind(unwrap(node.field("left")), originsOf(node.field("right")));
    }
    for (const Node target : targetsOf(changedBy(node))) readChange(node, target);
  }

  void readParameters(Node function) {
    const std::vector<Node> parameters = parametersOf(function);
    for (size_t i = 0; i < parameters.size(); ++i) {
      const size_t last = parameters[i].text().starts_with("...") ? Holder::kLastParameter : i;
      for (size_t position = i; position <= std::max(i, last); ++position) {
        graph_.uses_[parameterOf(function.id(), position)];
        bind(parameters[i], {{parameterOf(function.id(), position)}});
      }
      bind(parameters[i], originsOf(parameters[i].field("value")));
    }
  }

  void readResult(Node expression) {
    flow(originsOf(expression), {scope_.function.id(), Holder::kResult});
    join(kCallbacks, expression);
  }

  void readChange(Node change, Node target) {
    const bool isCall = change.is("call_expression");
    const bool isToArray = isCall && !change.text().starts_with("Object.") && !change.text().starts_with("Reflect.");
    const Origins objects = originsOf(isCall ? target : target.field("object"));
    for (const auto& [holder, way] : objects)
      graph_.uses_[holder].writes.push_back({way, change, isCall ? "" : target.field("property").text(), isToArray});
    store(isCall ? contentsOf(change.field("arguments")) / anywhere() / wrapped()
                 : originsOf(change.field("right")) / wrapped(),
          objects);
  }

  void store(const Origins& values, const Origins& objects) {
    for (const Origin& object : objects) {
      // Back along the way by which the object was reached.
      Origins stored = values;
      for (auto hop = object.way.rbegin(); hop != object.way.rend(); ++hop)
        stored = hop->kind == Hop::Kind::Into ? stored / wrapped(hop->key) : stored / anywhere() / wrapped();
      std::erase_if(stored, [&](const Origin& value) { return value.holder == object.holder; });
      flow(stored, object.holder);
    }
  }

  const void* group(std::string_view name) const {
    const auto found = graph_.groups_.find(name);
    return found == graph_.groups_.end() ? nullptr : &found->second;
  }

  /// Whether a name that is called may hold a function of the project. A package's own, such as a setter, does not.
  bool mayBeCallback(const Binding* binding) const {
    if (!binding || binding->declaration.is("import_statement")) return false;
    const Node made = unwrap(binding->declaration.field("value"));
    const Binding* maker = program_.binding(baseOf(made.field("function")));
    return !made.is("call_expression") || (maker && (!maker->declaration.is("import_statement") || maker->isOfProject));
  }

  Callee calleeOf(Node call) const {
    const bool isNew = call.is("new_expression");
    Node function = unwrap(call.field(isNew ? "constructor" : "function"));
    Callee callee;
    if (const std::string_view name = function.field("property").text(); name == "call" || name == "bind") {
      function = unwrap(function.field("object"));
      callee.skipped = 1;
    }
    callee.receiver = function.field("object");
    callee.method = isNew ? "constructor" : function.field("property").text();
    const Binding* base = program_.binding(baseOf(function));
    if (base && base->isOfProject) callee.import = base;
    if (const Node plain = plainFunction(program_, function)) {
      callee.id = plain.id();
    } else if (!callee.method.empty()) {
      callee.id = isNew && !base ? nullptr : group(callee.method);
    } else if (function.is("subscript_expression")) {
      callee.id = group(kTable);
    } else if (!function.is("identifier") || mayBeCallback(base)) {
      callee.id = group(kCallbacks);
    }
    return callee;
  }

  void readCall(Node call) {
    const Callee callee = calleeOf(call);
    const std::vector<Node> arguments = call.field("arguments").children();
    if (callee.method == "set" || callee.method == "add")
      store(contentsOf(call.field("arguments")), originsOf(callee.receiver));
    // Immer's callback gets a draft.
    if (call.field("function").text() != "produce" && (!callee.id || !callee.method.empty()))
      readCallbacks(callee, arguments);
    if (!callee.id && !callee.import) return;
    const auto give = [&](Node value, int slot) {
      const Origins origins = originsOf(value);
      if (callee.id) flow(origins, {callee.id, slot});
      for (const auto& [holder, way] : callee.import ? origins : Origins())
        graph_.uses_[holder].exports.push_back({way, callee.import, callee.method, slot});
    };
    give(callee.receiver, Holder::kThis);
    for (size_t i = 0; i < arguments.size(); ++i) {
      give(arguments[i], i < callee.skipped ? Holder::kThis : parameterOf(nullptr, i - callee.skipped).slot);
      if (callee.id != group(kCallbacks)) join(kCallbacks, arguments[i]);
    }
  }

  /// Code that is not seen, such as `forEach`, may give a callback any part of its receiver and its other arguments.
  void readCallbacks(const Callee& callee, const std::vector<Node>& arguments) {
    for (const Node callback : arguments) {
      const Node function = plainFunction(program_, unwrap(callback));
      if (!function) continue;
      Origins given = originsOf(callee.receiver) / (callee.method == "then" ? anywhere() : into());
      for (const Node argument : arguments) given += originsOf(argument) / anywhere();
      const bool accumulates = callee.method.starts_with("reduce") && arguments.size() == 2;
      for (size_t i = 0; i < parametersOf(function).size(); ++i)
        flow(i == 0 && accumulates ? originsOf(arguments[1]) : given, parameterOf(function.id(), i));
    }
  }

  /// As within a new object that holds the node's children.
  Origins contentsOf(Node list) const {
    Origins all;
    for (const Node item : list.children()) {
      const bool isPair = item.is("pair");
      all += originsOf(isPair ? item.field("value") : item) / wrapped(keyOf(isPair ? item.field("key") : item));
    }
    return all;
  }

  Origins originsOf(Node expression) const {
    static const Words kChoosing = {"&&", "||", "??"};
    const Node node = unwrap(expression);
    const std::string_view kind = node.kind();
    if (kind == "object" || kind == "array") return contentsOf(node);
    if (kind == "call_expression") return originsOfCall(node);
    if (kind == "new_expression") return contentsOf(node.field("arguments")) / anywhere() / wrapped();
    if (kind == "this") return {{{scope_.self.id(), Holder::kThis}}};
    if (const Binding* binding = program_.binding(node)) return {{{binding}}};
    if (kind == "member_expression" || kind == "subscript_expression")
      return originsOf(node.field("object")) / into(node.field("property").text());
    if (kind == "spread_element") return originsOf(node.child(0)) / into();
    Origins all;
    if (kind == "ternary_expression") {
      for (const char* side : {"consequence", "alternative"}) all += originsOf(node.field(side));
    } else if (kind == "await_expression" || kind == "sequence_expression" || kind == "assignment_expression" ||
               (kind == "binary_expression" && kChoosing.contains(node.field("operator").kind()))) {
      for (const Node operand : node.children()) all += originsOf(operand);
    }
    return all;
  }

  Origins originsOfCall(Node call) const {
    static const Words kCopying = {"map",  "filter", "slice", "toSorted", "toReversed",
                                   "from", "values", "keys",  "split"};
    static const Words kReshaping = {"concat", "flat", "flatMap", "with", "entries", "fromEntries"};
    const Callee callee = calleeOf(call);
    const std::vector<Node> arguments = call.field("arguments").children();
    const bool copies = kCopying.contains(callee.method);
    const bool isNew = copies || kReshaping.contains(callee.method);
    const bool reduces = callee.method.starts_with("reduce");
    const std::string_view receiver = callee.receiver.text();
    const auto within = [&](const Origins& origins) {
      return copies ? origins / into() / wrapped() : isNew ? origins / anywhere() / wrapped() : origins / anywhere();
    };
    Origins all;
    if (callee.id) all.push_back({{callee.id, Holder::kResult}});
    if (callee.import) all.push_back({{callee.import}, anywhere()});
    if (!reduces) all += within(originsOf(callee.receiver));
    if (!isNew && !reduces && !callee.import && receiver != "Object" && receiver != "Promise") return all;
    for (const Node argument : arguments) {
      // `Object.assign` and `Object.freeze` give their first argument.
      const bool isMerged = receiver == "Object" && argument != arguments[0];
      all += isMerged ? originsOf(argument) / into() / wrapped() : within(originsOf(argument));
      if (const Node callback = plainFunction(program_, unwrap(argument)))
        all += Origins{{{callback.id(), Holder::kResult}}} / anywhere() / (isNew ? wrapped() : Way());
    }
    return all;
  }

  void flow(const Origins& origins, Holder to) {
    for (const auto& [holder, way] : origins) graph_.uses_[holder].edges.push_back({way, to});
  }

  void bind(Node pattern, const Origins& origins) {
    const std::string_view kind = pattern.kind();
    if (origins.empty()) return;
    if (const Binding* binding = program_.binding(pattern)) return flow(origins, {binding});
    if (kind.ends_with("_parameter")) return bind(pattern.field("pattern"), origins);
    if (kind.ends_with("assignment_pattern")) return bind(pattern.field("left"), origins);
    if (kind == "pair_pattern") return bind(pattern.field("value"), origins);
    if (kind == "rest_pattern") return bind(pattern.child(0), origins / wrapped());
    if (kind != "object_pattern" && kind != "array_pattern") return;
    for (const Node part : pattern.children()) {
      const Node key = part.is("pair_pattern") ? part.field("key") : part.field("left") ? part.field("left") : part;
      bind(part, origins / into(keyOf(key)));
    }
  }

  FlowGraph& graph_;
  const Program& program_;
  std::vector<std::pair<Node, Scope>> sites_;
  Scope scope_;  // Of the site that is being read.
};

FlowGraph::FlowGraph(const Program& program, const Module& module) : program_(program) {
  Builder(*this).run(module.root);
}

const FlowGraph::Uses* FlowGraph::usesOf(Holder holder) const {
  const auto found = uses_.find(holder);
  return found == uses_.end() ? nullptr : &found->second;
}

const void* FlowGraph::calleeOf(Node exported, std::string_view method) const {
  if (const Node function = plainFunction(program_, exported)) return function.id();
  const auto named = groups_.find(method);
  return named == groups_.end() ? &groups_.at(kCallbacks) : &named->second;
}

Node plainFunction(const Program& program, Node expression) {
  const Binding* binding = program.binding(expression);
  if (!binding) return isFunction(expression) ? expression : Node();
  const Node declared =
      isFunction(binding->declaration) ? binding->declaration : unwrap(binding->declaration.field("value"));
  return isFunction(declared) && !binding->reassigned ? declared : Node();
}

}  // namespace fsmcheck::js
