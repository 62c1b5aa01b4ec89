#include "import/xstate/chart.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "import/js/finish.hpp"

namespace fsmcheck::xstate {
namespace {

using Cause = Edge::Cause;

constexpr size_t kMaxStates = 200'000;
constexpr size_t kMaxDepth = 64;

[[noreturn]] void refuseComputed(const ValuePtr& value, std::string_view what, std::string_view expected) {
  if (value->is(Kind::Opaque) || value->is(Kind::Choice)) {
    fail(value->node.place(), fmt::format("cannot work out {} without running the code", what),
         "write it as a literal, or as a constant that no code changes, in this file or one that it imports by a "
         "relative path");
  }
  fail(value->node.place(), fmt::format("{} must be {}", what, expected));
}

/// Splits at the dots that no backslash escapes.
std::vector<std::string> splitPath(std::string_view path) {
  std::vector<std::string> keys(1);
  for (size_t i = 0; i < path.size(); ++i) {
    if (path[i] == '.') {
      keys.emplace_back();
    } else {
      keys.back() += path[i] == '\\' && i + 1 < path.size() ? path[++i] : path[i];
    }
  }
  return keys;
}

bool isSet(const ValuePtr& flag, std::string_view what) {
  if (!flag) return false;
  const auto text = js::textOf(*flag);
  if (!text) refuseComputed(flag, what, "true or false");
  return *text != "false";
}

StateNode::Kind kindOf(const ValuePtr& config, bool hasChildren) {
  const ValuePtr type = option(config, "type");
  const ValuePtr history = option(config, "history");
  const std::string name = type                                              ? requireText(type, "a state's type")
                           : isSet(option(config, "parallel"), "'parallel'") ? "parallel"
                           : !hasChildren && isSet(history, "'history'")     ? "history"
                                                                             : "compound";
  if (name == "compound") return StateNode::Kind::Plain;
  if (name == "parallel" && hasChildren) return StateNode::Kind::Parallel;
  if (name == "parallel") fail(config->node.place(), "a parallel state needs child states");
  if (name != "atomic" && name != "final" && name != "history") {
    fail(type->node.place(), fmt::format("unknown state type '{}'", name),
         suggest(name, {"atomic", "compound", "parallel", "final", "history"}));
  }
  if (hasChildren) fail(type->node.place(), fmt::format("a state of type '{}' cannot have child states", name));
  if (name != "history") return name == "final" ? StateNode::Kind::Final : StateNode::Kind::Plain;
  return isSet(history, "'history'") && history->text == "deep" ? StateNode::Kind::DeepHistory
                                                                : StateNode::Kind::ShallowHistory;
}

void enterAll(const StateNode& state, States& entered) {
  for (const StateNode* child : state.children) {
    entered.push_back(child);
    enterAll(*child, entered);
  }
}

void descend(const StateNode& state, const States& targets, States& entered) {
  States inner;
  std::copy_if(targets.begin(), targets.end(), std::back_inserter(inner),
               [&](const StateNode* target) { return state.towards(target); });
  if (inner.empty()) inner = state.initial;
  if (std::any_of(inner.begin(), inner.end(),
                  [&](const StateNode* target) { return target->isHistory() && target->parent == &state; })) {
    return enterAll(state, entered);
  }
  for (const StateNode* child : state.isParallel() ? state.children
                                : inner.empty()    ? States{}
                                                   : States{state.towards(inner[0])}) {
    if (!child || child->isHistory()) continue;
    entered.push_back(child);
    descend(*child, inner, entered);
  }
}

}  // namespace

void requireObject(const ValuePtr& value, std::string_view what) {
  if (!value->is(Kind::Object)) refuseComputed(value, what, "an object");
  if (value->rest) refuseComputed(value->rest, what, "an object");
}

const std::string& requireText(const ValuePtr& value, std::string_view what) {
  if (!value->is(Kind::String)) refuseComputed(value, what, "a string");
  return value->text;
}

bool StateNode::contains(const StateNode* inner) const { return inner == this || towards(inner); }

const StateNode* StateNode::towards(const StateNode* inner) const {
  while (inner && inner->parent != this) inner = inner->parent;
  return inner;
}

Chart::Chart(const ValuePtr& config) {
  add({"root", config, config->node}, nullptr, 0);
  name();
  for (StateNode& state : states_) readInitial(state);
  size_t edges = 0;
  for (StateNode& state : states_) {
    readEdges(state);
    js::checkTransitionCount(edges += state.edges.size(), state.place);
  }
}

StateNode& Chart::add(const js::Field& field, const StateNode* parent, size_t depth) {
  const Place place = field.node.place();
  if (states_.size() == kMaxStates) fail(place, fmt::format("more states than the limit of {}", kMaxStates));
  if (depth > kMaxDepth) fail(place, fmt::format("states nest deeper than the limit of {}", kMaxDepth));
  const ValuePtr& config = field.value;
  requireObject(config, parent ? fmt::format("the state '{}'", field.key) : "the machine's configuration");
  for (const char* key : {"route", "delimiter"}) {
    if (option(config, key)) fail(option(config, key)->node.place(), fmt::format("'{}' is not supported", key));
  }
  const ValuePtr children = option(config, "states");
  if (children) requireObject(children, "'states'");

  StateNode& state =
      states_.emplace_back(StateNode{.key = field.key, .place = place, .config = config, .parent = parent});
  state.kind = kindOf(config, children && !children->fields.empty());
  // The path of a state that has no id starts at the machine's id, whatever ids lie between.
  for (const StateNode* outer = &state; outer->parent; outer = outer->parent) state.id.insert(0, "." + outer->key);
  state.id.insert(0, parent ? root().id : "(machine)");
  // An id that is computed can be no target's, which is all that matters of it.
  if (const ValuePtr id = option(config, "id"); id && id->is(Kind::String)) state.id = id->text;
  state.invokes = listOf(option(config, "invoke"));
  byId_[state.id] = &state;
  byKey_[{parent, state.key}] = &state;
  if (children) {
    for (const js::Field& child : children->fields) state.children.push_back(&add(child, &state, depth + 1));
  }
  return state;
}

void Chart::name() {
  std::map<std::string, size_t> uses;
  for (const StateNode& state : states_) uses[state.key] += state.parent ? 1 : 0;
  std::set<std::string> given = {""};
  const auto give = [&](StateNode& state) {
    state.name = state.key;
    for (const StateNode* outer = state.parent; uses[state.key] > 1 && outer && outer->parent; outer = outer->parent) {
      state.name.insert(0, outer->key + ".");
    }
    while (!given.insert(state.name).second) state.name += '_';
  };
  std::for_each(states_.begin() + 1, states_.end(), give);
  give(states_.front());
}

const StateNode* Chart::find(const StateNode& start, const std::string& path) const {
  const StateNode* state = &start;
  for (const std::string& key : splitPath(path)) {
    if (key.empty()) break;
    if (key[0] == '#') {
      const auto found = byId_.find(key.substr(1));
      state = found == byId_.end() ? nullptr : found->second;
    } else {
      const auto found = byKey_.find({state, key});
      state = found == byKey_.end() ? nullptr : found->second;
    }
    if (!state) break;
  }
  // Version 4 takes an id that has dots in it whole.
  return !state && path.starts_with('#') && byId_.contains(path.substr(1)) ? byId_.at(path.substr(1)) : state;
}

const StateNode* Chart::resolve(const StateNode& start, const std::string& path, const ValuePtr& written) const {
  if (const StateNode* state = find(start, path)) return state;
  std::vector<std::string> candidates;
  for (const StateNode* child : start.children) candidates.push_back(child->key);
  for (const auto& entry : byId_) candidates.push_back("#" + entry.first);
  fail(written->node.place(), fmt::format("there is no state '{}' here", written->text), suggest(path, candidates));
}

void Chart::readInitial(StateNode& state) const {
  if (state.isHistory()) {
    if (!state.parent) fail(state.place, "the machine itself cannot be a history state");
    for (const ValuePtr& target : listOf(option(state.config, "target"))) {
      state.initial.push_back(resolve(*state.parent, requireText(target, "a history state's target"), target));
    }
    if (state.initial.empty())
      state.initial = state.parent->isParallel() ? state.parent->children : state.parent->initial;
    if (!option(state.config, "target"))
      std::erase_if(state.initial, [](const StateNode* each) { return each->isHistory(); });
    if (state.initial.empty())
      fail(state.place, "this history state has nothing to enter at first", "give it a 'target'");
  } else if (!state.children.empty() && !state.isParallel()) {
    ValuePtr initial = option(state.config, "initial");
    if (!initial) {
      fail(state.place, "a state that has child states needs an 'initial'",
           fmt::format("add initial: '{}'", state.children[0]->key));
    }
    if (option(initial, "target")) initial = option(initial, "target");
    const std::string key = initial->constant ? *js::textOf(*initial) : requireText(initial, "the initial state");
    const auto child = byKey_.find({&state, key});
    if (child == byKey_.end()) {
      std::vector<std::string> keys;
      for (const StateNode* each : state.children) keys.push_back(each->key);
      fail(initial->node.place(), fmt::format("the initial state '{}' is not among the child states", key),
           suggest(key, keys));
    }
    state.initial = {child->second};
  }
}

void Chart::readEdges(StateNode& state) const {
  // The machine is never in a history state, and stops in a final child of its root.
  if (state.isHistory() || (state.kind == StateNode::Kind::Final && state.parent == &root() && !root().isParallel()))
    return;
  state.invokes = listOf(option(state.config, "invoke"));
  const auto addOption = [&](const ValuePtr& owner, std::string_view key, Cause cause, size_t invoke = 0) {
    for (const js::Field& field : owner->fields) {
      if (field.key == key && !field.value->isNullish())
        addEdges(state, {cause, {}, invoke, field.node.place()}, field.value);
    }
  };
  // Version 4 also has lists, whose items name their own event or delay.
  const auto addTable = [&](std::string_view key, std::string_view itemKey, Cause cause) {
    const ValuePtr table = option(state.config, key);
    if (!table) return;
    std::vector<js::Field> rows = table->fields;
    if (!table->is(Kind::Array)) requireObject(table, fmt::format("'{}'", key));
    std::stable_partition(rows.begin(), rows.end(), [](const js::Field& row) { return row.key != "*"; });
    for (const ValuePtr& item : table->items) {
      const ValuePtr label = option(item, itemKey);
      if (!label) fail(item->node.place(), fmt::format("this transition needs '{}'", itemKey));
      rows.push_back({js::textOf(*label).value_or(cause == Cause::After ? "delay" + std::to_string(rows.size()) : ""),
                      item, item->node});
      if (cause == Cause::Event) requireText(label, "a transition's event");
    }
    for (const js::Field& row : rows) addEdges(state, {cause, row.key, 0, row.node.place()}, row.value);
  };
  addOption(state.config, "onDone", Cause::Done);
  for (size_t i = 0; i < state.invokes.size(); ++i) {
    if (state.invokes[i]->is(Kind::Library)) continue;  // Version 4 takes a machine for `{src: machine}`.
    requireObject(state.invokes[i], "'invoke'");
    addOption(state.invokes[i], "onDone", Cause::InvokeDone, i);
    addOption(state.invokes[i], "onError", Cause::InvokeError, i);
    addOption(state.invokes[i], "onSnapshot", Cause::InvokeSnapshot, i);
  }
  addTable("on", "event", Cause::Event);
  addOption(state.config, "always", Cause::Always);
  addTable("after", "delay", Cause::After);
}

void Chart::addEdges(StateNode& state, Edge common, const ValuePtr& value) const {
  common.source = &state;
  for (const ValuePtr& item : value->is(Kind::Array) ? value->items : Values{value}) {
    Edge& edge = state.edges.emplace_back(common);
    if (value->is(Kind::Array)) edge.place = item->node.place();
    if (item->isNullish()) continue;
    if (!item->is(Kind::String)) {
      requireObject(item, "a transition");
      edge.config = item;
    }
    for (const ValuePtr& target : listOf(edge.config ? option(item, "target") : item)) {
      const std::string& path = requireText(target, "a transition's target");
      if (path.empty()) continue;
      const bool isChild = path[0] == '.';
      edge.namesChild |= isChild;
      edge.targets.push_back(
          resolve(isChild || !state.parent ? state : *state.parent, path.substr(isChild ? 1 : 0), target));
    }
  }
}

bool canBeDone(const StateNode& state) {
  const States& inner = state.children;
  if (!state.isParallel()) {
    return std::any_of(inner.begin(), inner.end(),
                       [](const StateNode* child) { return child->kind == StateNode::Kind::Final; });
  }
  return std::all_of(inner.begin(), inner.end(), [](const StateNode* region) {
    return region->isHistory() || region->kind == StateNode::Kind::Final || canBeDone(*region);
  });
}

const StateNode* commonAncestor(const StateNode* a, const StateNode* b) {
  while (!a->contains(b)) a = a->parent;
  return a;
}

bool areOrthogonal(const StateNode* a, const StateNode* b) {
  const StateNode* common = commonAncestor(a, b);
  return common != a && common != b && common->isParallel();
}

bool mayBeActiveTogether(const StateNode* a, const StateNode* b) {
  return a->contains(b) || b->contains(a) || areOrthogonal(a, b);
}

States enteredWithin(const StateNode& root, const StateNode* domain, const States& targets) {
  States entered;
  descend(domain ? *domain : root, targets, entered);
  if (!domain) entered.push_back(&root);
  return entered;
}

const StateNode* domainOf(const StateNode& source, const States& targets, syntax::Scope scope) {
  const StateNode* domain = &source;
  for (const StateNode* target : targets) domain = commonAncestor(domain, target);
  if (domain == &source) return scope == syntax::Scope::Internal ? domain : domain->parent;
  return std::find(targets.begin(), targets.end(), domain) == targets.end() ? domain : domain->parent;
}

syntax::Scope scopeOf(const Edge& edge, Version version) {
  const ValuePtr internal = option(edge.config, "internal");
  const bool isInternal = version == Version::V5 ? !isSet(option(edge.config, "reenter"), "'reenter'")
                          : internal             ? isSet(internal, "'internal'")
                                                 : edge.namesChild;
  return isInternal ? syntax::Scope::Internal : syntax::Scope::External;
}

}  // namespace fsmcheck::xstate
