#include "import/js/flow_graph.hpp"

#include <algorithm>
#include <span>

#include "import/js/calls.hpp"

namespace fsmcheck::js {
namespace {

using Words = std::set<std::string_view>;
using WriteKind = FlowGraph::Write::Kind;

/// An expression's value may be reached this way from what the holder has.
struct Origin {
  Holder holder;
  Way way;
};
using Origins = std::vector<Origin>;

Way into(std::string_view key = {}) { return {{Hop::Kind::Into, key}}; }
Way wrapped(std::string_view key = {}) { return {{Hop::Kind::Wrap, key}}; }
Way anywhere() { return {{Hop::Kind::Anywhere}}; }
Way throughPackage() { return {{Hop::Kind::Unseen}}; }

Origins operator/(Origins origins, const Way& further) {
  for (Origin& origin : origins) origin.way.insert(origin.way.end(), further.begin(), further.end());
  return origins;
}

void operator+=(Origins& all, const Origins& more) { all.insert(all.end(), more.begin(), more.end()); }

Origins from(Holder holder) { return {{holder}}; }

/// Empty unless it is a plain name.
std::string_view keyOf(Node key) {
  return key.kind().find("property_identifier") == std::string_view::npos ? "" : key.text();
}

int slotAt(size_t position) { return static_cast<int>(std::min<size_t>(position, Holder::kLastParameter)); }

bool isGlobalObject(std::string_view name) {
  return name == "globalThis" || name == "window" || name == "self" || name == "global";
}

/// Whether the values of its children are followed where it passes them on. Statements only test or drop them.
bool isUnderstood(std::string_view kind) {
  static const Words kKinds = {
      // These pass values on.
      "arguments", "array", "arrow_function", "as_expression", "assignment_expression",
      "augmented_assignment_expression", "await_expression", "binary_expression", "call_expression", "class",
      "class_heritage", "extends_clause", "instantiation_expression", "member_expression", "new_expression",
      "non_null_expression", "object", "pair", "parenthesized_expression", "satisfies_expression",
      "sequence_expression", "spread_element", "subscript_expression", "template_string", "template_substitution",
      "ternary_expression", "type_assertion", "variable_declarator", "yield_expression",
      // These declare names, or only look at values.
      "catch_clause", "class_body", "computed_property_name", "enum_assignment", "function_expression",
      "generator_function", "switch_case", "unary_expression", "update_expression"};
  static constexpr std::string_view kEndings[] = {"_statement", "_declaration", "_definition", "_pattern",
                                                  "_parameter", "_specifier",   "_signature"};
  return kind != "with_statement" &&
         (kKinds.contains(kind) || kind.starts_with("jsx_") ||
          std::ranges::any_of(kEndings, [&](std::string_view ending) { return kind.ends_with(ending); }));
}

}  // namespace

Way backAlong(const Way& way) {
  Way back;
  for (const Hop& hop : Way(way.rbegin(), way.rend())) {
    if (hop.kind == Hop::Kind::Anywhere) back.insert(back.end(), {hop, {Hop::Kind::Wrap}});
    if (hop.kind == Hop::Kind::Into) back.push_back({Hop::Kind::Wrap, hop.key});
    if (hop.kind == Hop::Kind::Wrap) back.push_back({Hop::Kind::Unwrap, hop.key});
    if (hop.kind == Hop::Kind::Unseen) back.push_back(hop);
  }
  return back;
}

class FlowGraph::Builder {
 public:
  explicit Builder(FlowGraph& graph) : graph_(graph), program_(graph.program_), callees_(graph.callees_) {}

  void run(const Module& module) {
    module_ = &module;
    visit(module.root, {});
    const void* values = &callees_.values();
    for (const Node function : callees_.values().functions) join(values, function);
    for (const auto& [name, group] : callees_.methods()) {
      for (const Node function : group.functions) join(&group, function);
      if (!group.isOpen) continue;
      flow(from({values, Holder::kResult}), {&group, Holder::kResult});
      for (const int slot : kGiven) flow(from({&group, slot}), {values, slot});
    }
    for (const int slot : kGiven) {
      for (const Callees::Import& import : callees_.importedValues())
        graph_.uses_[{values, slot}].exports.push_back({{}, import, slot});
      if (const Node changer = callees_.changingValue()) escape(from({values, slot}), changer);
    }
  }

 private:
  /// The slots that a call fills.
  static constexpr int kGiven[] = {Holder::kThis, Holder::kAnyParameter, 0, 1, 2, 3, 4, 5, 6, Holder::kLastParameter};

  struct Scope {
    Node function;
    Node self;   // The function that `arguments` belongs to,
    Node maker;  // and the literal, class or constructor that `this` does.
  };

  /// What is thrown or given to a generator. Any `catch` or `yield` may get it.
  Holder thrown() const { return {&graph_.thrown_}; }
  Holder globals() const { return {&graph_.globals_}; }

  void join(const void* group, Node function) {
    flow(from({function.id(), Holder::kResult}), {group, Holder::kResult});
    for (const int slot : kGiven) {
      if (graph_.usesOf({function.id(), slot})) flow(from({group, slot}), {function.id(), slot});
    }
  }

  /// `literal` is the object or class of which the node is a member, or the value of one.
  void visit(Node node, Node literal) {
    const std::string_view kind = node.kind();
    if (hasNoValues(kind)) return;
    const Scope outer = scope_;
    const bool isClass = kind == "class" || kind.ends_with("class_declaration");
    if (isClass) scope_.maker = node;
    if (isFunction(node)) scope_.function = node;
    if (isFunction(node) && kind != "arrow_function") scope_ = {node, node, literal ? literal : node};
    if (scope_.maker && makers_.insert(scope_.maker.id()).second) flow(from(instance()), self());
    read(node);
    const bool keepsLiteral = kind == "pair" || kind == "class_body" || kind.ends_with("field_definition");
    for (const Node child : node.children())
      visit(child, kind == "object" || isClass ? node : keepsLiteral ? literal : Node());
    scope_ = outer;
  }

  void read(Node node) {
    const std::string_view kind = node.kind();
    if (isFunction(node)) {
      readFunction(node);
    } else if (kind == "this") {
      readThis();
    } else if (kind == "return_statement") {
      flow(originsOf(node.child(0)), {scope_.function.id(), Holder::kResult});
    } else if (kind == "yield_expression") {
      flow(originsOf(node.child(0)) / anywhere() / wrapped(), {scope_.function.id(), Holder::kResult});
    } else if (kind == "throw_statement") {
      flow(originsOf(node.child(0)), thrown());
    } else if (kind == "catch_clause") {
      bind(node.field("parameter"), from(thrown()));
    } else if (kind == "variable_declarator") {
      bind(node.field("name"), originsOf(node.field("value")));
      bind(node.field("name").is("object_pattern") ? node.field("name") : Node(),
           from(graph_.contexts()) / wrapped("context"));
    } else if (kind == "for_in_statement") {
      bind(node.field("left"), originsOf(node.field("right")) / into());
    } else if (kind == "call_expression" || kind == "new_expression") {
      readCall(node);
    } else if (kind.ends_with("assignment_expression") || kind.ends_with("assignment_pattern")) {
      bind(unwrap(node.field("left")), originsOf(node.field("right")));
    } else if (kind.ends_with("field_definition")) {
      flow(originsOf(node.field("value")) / wrapped(keyOf(node.field("name"))), instance());
    } else if (kind == "extends_clause") {
      flow(originsOf(node.child(0)), instance());
    } else if (kind.ends_with("class_declaration")) {
      bind(node.field("name"), from(instance()));
    } else if (kind == "export_statement") {
      if (const Node value = node.field("value"); !program_.binding(value)) flow(originsOf(value), {value.id()});
    } else if (kind == "jsx_expression") {
      flow(originsOf(node.child(0)) / wrapped(), {&callees_.values(), 0});  // Some component gets it.
    } else if (!isUnderstood(kind)) {
      for (const Node child : node.children()) escape(originsOf(child), node);
    }
    for (const Node target : targetsOf(changedBy(node))) readChange(node, unwrap(target));
  }

  Holder instance() const { return {scope_.maker.id(), Holder::kInstance}; }
  /// What `this` is in any member of the maker.
  Holder self() const { return {scope_.maker.id()}; }

  void readThis() {
    if (scope_.self && usersOfThis_.insert(scope_.self.id()).second)
      flow(from({scope_.self.id(), Holder::kThis}), self());
  }

  void readFunction(Node function) {
    const std::vector<Node> parameters = parametersOf(function);
    for (size_t i = 0; i < parameters.size(); ++i) {
      const size_t last = parameters[i].text().starts_with("...") ? Holder::kLastParameter : i;
      Origins given = from({function.id(), Holder::kAnyParameter});
      for (size_t position = i; position <= std::max(i, last); ++position) {
        given += from({function.id(), slotAt(position)});
        graph_.uses_[given.back().holder].parameter = parameters[i];
      }
      given += originsOf(parameters[i].field("value"));
      if (function.hasToken("set")) given += from(instance()) / into(keyOf(function.field("name")));
      bind(parameters[i], given);
      // As in `constructor(private limits)`.
      if (parameters[i].child(0).is("accessibility_modifier") || parameters[i].hasToken("readonly"))
        flow(given / wrapped(), instance());
    }
    const Holder result{function.id(), Holder::kResult};
    flow(originsOf(function.field("body")), result);
    if (function.hasToken("get")) flow(from(result) / wrapped(keyOf(function.field("name"))), instance());
    if (function.is("function_declaration")) bind(function.field("name"), from(instance()));
  }

  void readChange(Node change, Node target) {
    if (change.is("call_expression")) {
      const Origins objects = originsOf(target);
      write(objects, {{}, change, "", isChangingFunction(calledBy(change)) ? WriteKind::Property : WriteKind::Items});
      return store(contentsOf(change.field("arguments")) / anywhere() / wrapped(), objects);
    }
    const Node owner = unwrap(target.field("object"));
    const bool isWhole = change.is("assignment_expression") && target == changedBy(change);
    const Origins values = originsOf(change.field("right")) / (isWhole ? Way() : anywhere());
    // Any file may read a global.
    const Node named = owner ? owner : target;
    if (named.kind().find("identifier") != std::string_view::npos && !program_.binding(named) &&
        (!owner || isGlobalObject(owner.text()))) {
      escape(values, change);
    }
    const Origins objects = originsOf(owner);
    write(objects, {{}, change, target.field("property").text()});
    store(values / wrapped(target.field("property").text()), objects);
  }

  void write(const Origins& objects, Write write) {
    for (const auto& [holder, way] : objects) {
      write.way = way;
      graph_.uses_[holder].writes.push_back(write);
    }
  }

  void escape(const Origins& values, Node cause) { write(values / anywhere(), {{}, cause, "", WriteKind::Escape}); }

  void store(const Origins& values, const Origins& objects) {
    for (const Origin& object : objects) {
      for (const auto& [holder, way] : values / backAlong(object.way))
        graph_.uses_[holder].edges.push_back({way, object.holder, true});
    }
  }

  void readCall(Node call) {
    const Callees::Callee callee = callees_.of(call);
    const Node list = call.field("arguments");
    if (calledBy(call).text() == "eval") readEval(call);
    if (callee.method == "set" || callee.method == "add") store(contentsOf(list), originsOf(callee.receiver));
    if (callee.method == "next" || callee.method == "throw") flow(contentsOf(list) / into(), thrown());
    if (calledBy(call).is("subscript_expression"))
      write(originsOf(callee.receiver) / throughPackage(), {{}, call, "", WriteKind::Items});
    // Immer's callback gets a draft.
    if (calledBy(call).text() != "produce" && (!callee.id || !callee.method.empty())) readCallbacks(call, callee);
    if (callee.import.binding) flow(originsOfCall(call), thrown());

    const auto give = [&](const Origins& origins, int slot) {
      if (callee.id) flow(origins, {callee.id, slot});
      for (const auto& [holder, way] : callee.import.binding ? origins : Origins())
        graph_.uses_[holder].exports.push_back({way, callee.import, slot});
    };
    if (!callee.id && !callee.import.binding) return;
    give(originsOf(callee.receiver), Holder::kThis);
    const std::vector<Node> arguments = list.children();
    const size_t first = callee.through.empty() ? 0 : 1;
    bool isInPlace = list.is("arguments") && callee.through != "apply";
    for (size_t i = 0; i < arguments.size(); ++i) {
      isInPlace &= !arguments[i].is("spread_element");
      const Origins origins = originsOf(arguments[i]) / (i > 0 && callee.through == "apply" ? into() : Way());
      if (i < first) give(origins, Holder::kThis);
      if (i >= first || !isInPlace) give(origins, isInPlace ? slotAt(i - first) : Holder::kAnyParameter);
    }
    if (callee.through != "bind" || arguments.size() == 1) return;
    // The arguments of a later call follow these.
    for (const int slot : kGiven) give(from({&callees_.values(), slot}), Holder::kAnyParameter);
  }

  void readEval(Node call) {
    const auto escapeName = [&](Node node) {
      if (program_.binding(node)) escape(originsOf(node), call);
      return true;
    };
    module_->root.walk(escapeName);
  }

  /// Code that is not seen, such as `forEach`, may give a callback any part of its receiver and its other arguments. A
  /// package may also give it what another call has handed in, as an emitter does.
  void readCallbacks(Node call, const Callees::Callee& callee) {
    const std::vector<Node> arguments = call.field("arguments").children();
    const bool isAtOnce = runsCallbackAtOnce(callee.method);
    const bool isPromised = callee.method == "then" || callee.method == "catch";
    Origins given;
    for (const Node argument : arguments) given += originsOf(argument) / anywhere();
    if (const Binding* base = isAtOnce ? nullptr : program_.binding(baseOf(calledBy(call)))) {
      const Holder handedIn{base->imported.empty() ? base : base->declaration.id(), Holder::kAnyParameter};
      if (!isPureMethod(callee.method)) flow(given / throughPackage(), handedIn);
      given += from(handedIn);
    }
    given += originsOf(callee.receiver) / (isAtOnce ? into() : anywhere());
    if (isPromised) given += from(thrown());
    for (const Node callback : arguments) {
      const Node function = plainFunction(program_, unwrap(callback));
      if (!function && callback == arguments[0] && (isAtOnce || isPromised) && callback.text() != "Boolean")
        flow(given, {&callees_.values(), Holder::kAnyParameter});
      if (!function) continue;
      const bool accumulates = callee.method.starts_with("reduce") && arguments.size() == 2;
      flow(accumulates ? originsOf(arguments[1]) : given, {function.id(), 0});
      if (callee.method.starts_with("reduce")) flow(from({function.id(), Holder::kResult}), {function.id(), 0});
      for (size_t i = 1; i < parametersOf(function).size(); ++i) flow(given, {function.id(), slotAt(i)});
      if (isAtOnce) flow(originsOf(callee.receiver), {function.id(), callee.method.starts_with("reduce") ? 3 : 2});
      if (!function.is("arrow_function")) flow(given, {function.id(), Holder::kThis});
    }
  }

  /// As within a new object that holds the node's children.
  Origins contentsOf(Node list) {
    Origins all;
    for (const Node item : list.children()) {
      const bool isPair = item.is("pair");
      all += originsOf(isPair ? item.field("value") : item) / wrapped(keyOf(isPair ? item.field("key") : item));
      if (item.is("method_definition") || (isPair && item.field("value").is("function_expression")))
        all += from({list.id(), Holder::kInstance});
    }
    return all;
  }

  Origins originsOfName(Node name) {
    if (const Binding* binding = program_.binding(name)) {
      graph_.uses_[{binding}].binding = binding;
      return from({binding});
    }
    if (name.text() != "arguments") return from(globals()) / (isGlobalObject(name.text()) ? Way() : into(name.text()));
    Origins all;
    for (const int slot : std::span(kGiven).subspan(1)) all += from({scope_.self.id(), slot}) / wrapped();
    return all;
  }

  Origins originsOf(Node expression) {
    static const Words kChoosing = {"&&", "||", "??"};
    const Node node = unwrap(expression);
    const std::string_view kind = node.kind();
    if (kind == "identifier" || kind.starts_with("shorthand_property_identifier")) return originsOfName(node);
    if (kind == "object" || kind == "array") return contentsOf(node);
    if (kind == "call_expression" || kind == "new_expression") return originsOfCall(node);
    if (kind == "this" || kind == "super") return from(self());
    if (kind == "class") return from({node.id(), Holder::kInstance});
    if (kind == "yield_expression") return from(thrown());
    if (kind == "spread_element") return originsOf(node.child(0)) / into();
    Origins all;
    if (kind == "member_expression" || kind == "subscript_expression") {
      const std::string_view key = node.field("property").text();
      all = originsOf(node.field("object")) / into(key);
      if (key == "context" && !node.field("object").is("this")) all += from(graph_.contexts());
    } else if (kind == "ternary_expression") {
      for (const char* side : {"consequence", "alternative"}) all += originsOf(node.field(side));
    } else if (kind == "await_expression" || kind == "sequence_expression" || kind == "template_substitution" ||
               kind.ends_with("assignment_expression") ||
               (kind == "binary_expression" && kChoosing.contains(node.field("operator").kind()))) {
      for (const Node operand : node.children()) all += originsOf(operand);
    }
    return all;
  }

  Origins originsOfCall(Node call) {
    static const Words kCopying = {"map",  "filter", "slice", "toSorted", "toReversed",
                                   "from", "values", "keys",  "split"};
    static const Words kReshaping = {"concat", "flat", "flatMap", "with", "entries", "fromEntries", "of", "toSpliced"};
    static const Words kCloning = {"structuredClone", "cloneDeep", "produce", "stringify"};
    const Callees::Callee callee = callees_.of(call);
    const std::string_view name = callee.method.empty() ? calledBy(call).text() : callee.method;
    Origins all;
    if (callee.id) all += from({callee.id, Holder::kResult});
    if (callee.import.binding) all += originsOf(baseOf(calledBy(call))) / anywhere();
    if (call.is("new_expression")) {
      all += originsOf(calledBy(call)) / anywhere();
      all += contentsOf(call.field("arguments")) / anywhere() / (calledBy(call).text() == "Proxy" ? Way() : wrapped());
      return all;
    }
    if (!callee.id && !callee.import.binding && kCloning.contains(name)) return all;
    const bool copies = kCopying.contains(callee.method);
    const bool isNew = copies || kReshaping.contains(callee.method);
    const bool reduces = callee.method.starts_with("reduce");
    const std::string_view receiver = callee.receiver.text();
    const auto within = [&](const Origins& origins) {
      return copies ? origins / into() / wrapped() : isNew ? origins / anywhere() / wrapped() : origins / anywhere();
    };
    const std::vector<Node> arguments = call.field("arguments").children();
    if (!reduces || arguments.size() < 2) all += within(originsOf(callee.receiver));
    const bool isKnown = isNew || reduces || callee.import.binding || callee.method == "then" || receiver == "Object" ||
                         receiver == "Promise" || receiver == "Reflect" || name == "Object" || name == "Array";
    if (!isKnown && ((callee.id && callee.method.empty()) || isPureMethod(callee.method))) return all;
    for (const Node argument : arguments) {
      // `Object.assign` and `Object.freeze` give their first argument.
      const bool isMerged = receiver == "Object" && argument != arguments[0];
      Origins given = isMerged ? originsOf(argument) / into() / wrapped() : within(originsOf(argument));
      if (const Node callback = isKnown ? plainFunction(program_, unwrap(argument)) : Node())
        given += from({callback.id(), Holder::kResult}) / anywhere() / (isNew ? wrapped() : Way());
      all += given / (isKnown ? Way() : throughPackage());
    }
    return all;
  }

  void flow(const Origins& origins, Holder to) {
    for (const auto& [holder, way] : origins) {
      graph_.uses_[holder].edges.push_back({way, to});
      graph_.uses_[to].sources.push_back({way, holder});
    }
  }

  void bind(Node pattern, const Origins& origins) {
    const std::string_view kind = pattern.kind();
    if (origins.empty()) return;
    if (program_.binding(pattern)) return flow(origins, originsOfName(pattern).front().holder);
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
  const Callees& callees_;
  const Module* module_ = nullptr;
  Scope scope_;
  std::set<const void*> makers_;
  std::set<const void*> usersOfThis_;
};

FlowGraph::FlowGraph(const Program& program, const Module& module) : program_(program), callees_(program, module.root) {
  Builder(*this).run(module);
}

const FlowGraph::Uses* FlowGraph::usesOf(Holder holder) const {
  const auto found = uses_.find(holder);
  return found == uses_.end() ? nullptr : &found->second;
}

}  // namespace fsmcheck::js
