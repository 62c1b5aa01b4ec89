#include "import/js/calls.hpp"

namespace fsmcheck::js {
namespace {

bool runsLater(Node function) { return function.hasToken("async") || function.hasToken("*"); }

/// Whether the functions that it is given run at another time, or have their errors caught.
bool defersCallbacks(Node callee) {
  static const std::set<std::string_view> kNames = {
      "setTimeout", "setInterval", "queueMicrotask", "requestAnimationFrame", "addEventListener", "then", "catch",
      "finally",    "subscribe",   "Promise",        "fromPromise",           "fromCallback",     "spawn"};
  return kNames.contains(callee.is("member_expression") ? callee.field("property").text() : callee.text());
}

/// These neither throw, in ordinary use, nor change what they are given.
bool isHarmlessGlobal(std::string_view name) {
  static const std::set<std::string_view> kNames = {"console", "Math",  "Number",   "String",   "Boolean",   "Date",
                                                    "isNaN",   "Error", "isFinite", "parseInt", "parseFloat"};
  return kNames.contains(name);
}

}  // namespace

bool isPureMethod(std::string_view name) {
  static const std::set<std::string_view> kNames = {
      "at",      "concat",     "endsWith",    "every",   "filter",     "find",        "findIndex",
      "flat",    "flatMap",    "includes",    "indexOf", "join",       "lastIndexOf", "map",
      "match",   "reduce",     "replace",     "slice",   "some",       "split",       "test",
      "toFixed", "startsWith", "toLowerCase", "trim",    "toUpperCase"};
  return kNames.contains(name);
}

/// The code of a name's value, in whichever file. Null for a parameter, a global or an export of a package.
Node Calls::definitionOf(Node identifier) {
  constexpr int kMaxHops = 16;
  for (int hop = 0; hop < kMaxHops; ++hop) {
    const Binding* binding = program_.binding(identifier);
    if (!binding) return identifier.is("identifier") ? Node() : identifier;
    if (binding->imported.empty())
      return binding->declaration.is("variable_declarator") ? binding->declaration.field("value")
                                                            : binding->declaration;
    identifier = program_.follow(*binding, binding->imported).node;
  }
  return {};
}

/// Objects are not told apart: it may be any function of that name where the call is, or where its receiver is made.
std::vector<Node> Calls::methodsOf(Node callee) {
  const std::string_view name = callee.field("property").text();
  const Node base = baseOf(callee);
  const Binding* binding = program_.binding(base);
  if (base.is("identifier") && !binding) return {};
  if (binding && binding->imported == "*") {
    const Node exported = definitionOf(program_.follow(*binding, name).node);
    return exported ? std::vector{exported} : std::vector<Node>();
  }
  const Node made = definitionOf(base);
  const Node maker = definitionOf(unwrap(made).field(unwrap(made).is("new_expression") ? "constructor" : "function"));
  std::set<const Module*> modules;
  for (const Node within : {binding && !binding->imported.empty() ? Node() : callee, made, maker}) {
    if (within) modules.insert(&program_.moduleOf(within));
  }
  std::vector<Node> found;
  for (const Module* module : modules) {
    const auto [entry, isNew] = methods_.try_emplace(module);
    auto& byName = entry->second;
    (isNew ? module->root : Node()).walk([&](Node node) {
      const bool isMember = node.is("pair") || node.kind().ends_with("field_definition");
      if (node.is("method_definition")) byName.emplace(node.field("name").text(), node);
      if (node.is("shorthand_property_identifier")) byName.emplace(node.text(), node);
      if (isMember) byName.emplace(node.field(node.is("pair") ? "key" : "name").text(), unwrap(node.field("value")));
      return true;
    });
    for (auto [each, end] = byName.equal_range(name); each != end; ++each) {
      if (const Node function = unwrap(definitionOf(each->second)); isFunction(function)) found.push_back(function);
    }
  }
  return found;
}

void Calls::readCall(Node call, Direct& direct) {
  const Node callee = unwrap(call.field(call.is("new_expression") ? "constructor" : "function"));
  const size_t known = direct.callees.size();
  if (callee.is("member_expression")) {
    const std::string_view method = callee.field("property").text();
    for (const Node function : methodsOf(callee)) direct.callees.push_back(function);
    if (method == "call" || method == "apply") direct.callees.push_back(definitionOf(unwrap(callee.field("object"))));
  } else if (const Node definition = definitionOf(baseOf(callee)); definition.kind().ends_with("class_declaration")) {
    for (const Node member : definition.field("body").children()) {
      if (member.field("name").text() == "constructor") direct.callees.push_back(member);
    }
  } else if (definition) {
    direct.callees.push_back(definition);
  }
  const Binding* base = program_.binding(baseOf(callee));
  const bool isGlobal = !base && baseOf(callee).is("identifier");
  const bool isHarmless = isGlobal ? isHarmlessGlobal(baseOf(callee).text())
                                   : (!base || base->imported.empty()) && isPureMethod(callee.field("property").text());
  if (direct.callees.size() == known && !isHarmless && !direct.reach.unseen) direct.reach.unseen = call;

  read(callee, direct);
  for (const Node given : call.field("arguments").children()) {
    const Node function = unwrap(definitionOf(unwrap(given)));
    if (!isFunction(function)) {
      read(given, direct);
    } else if (!defersCallbacks(callee)) {
      direct.callees.push_back(function);
    }
  }
}

void Calls::read(Node code, Direct& direct) {
  code.walk([&](Node node) {
    if (isFunction(node)) return !runsLater(node);
    if (node.is("try_statement") && node.field("handler")) {
      read(node.field("handler"), direct);
      read(node.field("finalizer"), direct);
      return false;
    }
    if (node.is("throw_statement") && !direct.reach.thrower) direct.reach.thrower = node;
    if ((node.is("member_expression") || node.is("subscript_expression")) && !node.field("optional_chain")) {
      const Node owner = unwrap(node.field("object"));
      direct.reach.owners.insert(owner.is("member_expression") ? owner.field("property").text() : owner.text());
    }
    if (!node.is("call_expression") && !node.is("new_expression")) return true;
    readCall(node, direct);
    return false;
  });
}

const Calls::Direct& Calls::directOf(Node code) {
  const auto [entry, isNew] = direct_.try_emplace(code.id());
  if (isNew) read(code, entry->second);
  return entry->second;
}

const Calls::Reach& Calls::of(Node code) {
  const auto [entry, isNew] = reach_.try_emplace(code.id());
  Reach& all = entry->second;
  std::set<const void*> seen;
  for (std::vector<Node> pending(isNew ? 1 : 0, code); !pending.empty();) {
    const Node next = pending.back();
    pending.pop_back();
    if (!next || !seen.insert(next.id()).second) continue;
    const Direct& direct = directOf(next);
    if (!all.thrower) all.thrower = direct.reach.thrower;
    if (!all.unseen) all.unseen = direct.reach.unseen;
    all.owners.insert(direct.reach.owners.begin(), direct.reach.owners.end());
    pending.insert(pending.end(), direct.callees.rbegin(), direct.callees.rend());
  }
  return all;
}

}  // namespace fsmcheck::js
