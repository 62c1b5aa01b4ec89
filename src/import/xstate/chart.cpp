#include "import/xstate/chart.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "import/xstate/config.hpp"

namespace fsmcheck::xstate {
namespace {

constexpr size_t kMaxStates = 200'000;
constexpr size_t kMaxDepth = 64;

[[noreturn]] void refuseComputed(const ValuePtr& value, std::string_view what, std::string_view expected) {
  if (value->is(Kind::Opaque) || value->is(Kind::Choice)) {
    fail(value->node.place(), fmt::format("cannot work out {} without running the code", what),
         "write it as a literal, or as a constant that no code changes, in a file of the project");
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

bool isSet(const ValuePtr& flag) { return flag && !isAbsent(flag); }

ValuePtr objectWith(std::vector<js::Field> fields, Node node) {
  return js::share({.kind = Kind::Object, .node = node, .fields = std::move(fields)});
}

/// A state that only some configurations have is taken to be there.
ValuePtr withoutAbsent(const ValuePtr& value) {
  if (!value || !value->is(Kind::Choice)) return value;
  const ValuePtr then = withoutAbsent(value->items[0]);
  const ValuePtr otherwise = withoutAbsent(value->items[1]);
  return isAbsent(then)        ? otherwise
         : isAbsent(otherwise) ? then
                               : js::choose(value->expr, then, otherwise, value->node);
}

bool hasEntryWithin(const StateNode& state) {
  return std::any_of(state.children.begin(), state.children.end(), [](const StateNode* child) {
    return option(child->config, "entry") || option(child->config, "onEntry") || hasEntryWithin(*child);
  });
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

Chart::Chart(const ValuePtr& config, const Runtime& runtime, Diagnostics& diagnostics)
    : runtime_(runtime), diagnostics_(diagnostics) {
  if (!config->is(Kind::Object)) refuseComputed(config, "the machine's configuration", "an object");
  add({"root", config, config->node}, nullptr, 0);
  for (size_t i = 0, written = states_.size(); i < written; ++i) readInitial(states_[i]);
  for (StateNode& state : states_) readHistory(state);
  name();
  readEdges();
  diagnostics.throwIfErrors();
}

void Chart::noteUnknown(Node node, std::string_view what, std::string_view outcome) {
  diagnostics_.note(node.place(), fmt::format("cannot work out {} without running the code, so {}", what, outcome));
}

StateNode::Kind Chart::kindOf(const StateNode& state, bool hasChildren) {
  const ValuePtr type = option(state.config, "type");
  const ValuePtr history = option(state.config, "history");
  const ValuePtr parallel = runtime_.version == Version::V4 ? option(state.config, "parallel") : nullptr;
  const auto refuse = [&](Node node, std::string message, std::string hint = {}) {
    diagnostics_.error(node.place(), std::move(message), std::move(hint));
    return StateNode::Kind::Plain;
  };
  for (const ValuePtr& each : {type, history, parallel}) {
    if (!each || !(isUnknown(each) || each->is(Kind::Choice))) continue;
    const bool isPlain = each != history && (!hasChildren || option(state.config, "initial"));
    return isPlain ? StateNode::Kind::Plain
                   : refuse(each->node, "cannot work out this state's type without running the code");
  }
  const std::string name = type                             ? type->text
                           : isSet(parallel)                ? "parallel"
                           : !hasChildren && isSet(history) ? "history"
                                                            : "compound";
  if (name == "compound" || (name == "parallel" && !hasChildren)) return StateNode::Kind::Plain;
  if (name == "parallel") return StateNode::Kind::Parallel;
  if (name != "atomic" && name != "final" && name != "history") {
    return refuse(type->node, fmt::format("unknown state type '{}'", name),
                  suggest(name, {"atomic", "compound", "parallel", "final", "history"}));
  }
  if (hasChildren) return refuse(type->node, fmt::format("a state of type '{}' cannot have child states", name));
  if (name != "history") return name == "final" ? StateNode::Kind::Final : StateNode::Kind::Plain;
  return history && history->text == "deep" ? StateNode::Kind::DeepHistory : StateNode::Kind::ShallowHistory;
}

StateNode& Chart::add(const js::Field& field, const StateNode* parent, size_t depth) {
  const Place place = field.node.place();
  if (states_.size() == kMaxStates) fail(place, fmt::format("more states than the limit of {}", kMaxStates));
  if (depth > kMaxDepth) fail(place, fmt::format("states nest deeper than the limit of {}", kMaxDepth));
  // An unknown `after` stands for transitions on any event.
  ValuePtr config = asObject(withoutAbsent(field.value), {"entry", "exit", "always", "after"});
  if (!config) {
    diagnostics_.error(field.value->node.place(), fmt::format("the state '{}' must be an object", field.key));
    config = objectWith({}, field.node);
  }
  if (const ValuePtr delimiter = option(config, "delimiter"); delimiter && runtime_.version == Version::V4)
    diagnostics_.error(delimiter->node.place(), "'delimiter' is not supported");
  StateNode& state =
      states_.emplace_back(StateNode{.key = field.key, .place = place, .config = config, .parent = parent});

  // The path of a state that has no id starts at the machine's id, whatever ids lie between.
  const ValuePtr rootKey = runtime_.version == Version::V4 ? option(root().config, "key") : nullptr;
  for (const StateNode* outer = &state; outer->parent; outer = outer->parent) state.id.insert(0, "." + outer->key);
  state.id.insert(0, rootKey ? rootKey->text : parent ? root().id : "(machine)");
  const ValuePtr id = option(config, "id");
  if (id && id->is(Kind::String)) state.id = id->text;
  state.isVague = config->rest || (id && !id->is(Kind::String)) ||
                  (field.node.is("computed_property_name") && field.key == field.node.text());
  isVague_ |= state.isVague;
  if (config->rest) noteUnknown(config->rest->node, "all of this state", "it may do anything, and lead anywhere");
  byId_[state.id] = &state;
  byKey_[{parent, state.key}] = &state;
  addChildren(state, depth);
  return state;
}

StateNode& Chart::addImplied(StateNode& parent, const std::string& key, const ValuePtr& config) {
  std::string unused = key;
  while (byKey_.contains({&parent, unused})) unused += '_';
  StateNode& state = add({unused, config, config->node}, &parent, 0);
  state.added = true;
  parent.children.push_back(&state);
  return state;
}

/// One added state stands for all those that are not known, and another for the final ones among them.
void Chart::addChildren(StateNode& state, size_t depth) {
  const ValuePtr written = option(state.config, "states");
  const ValuePtr table = written ? asObject(written) : nullptr;
  if (written && !table) diagnostics_.error(written->node.place(), "'states' must be an object");
  const ValuePtr others = table ? table->rest : nullptr;
  state.kind = kindOf(state, table && (others || !table->fields.empty()));
  if (table) {
    for (const js::Field& child : table->fields) state.children.push_back(&add(child, &state, depth + 1));
  }
  if (others) addImplied(state, "(unknown)", js::opaque(others->node));

  const auto mayBeFinal = [](const StateNode* child) {
    const ValuePtr type = option(child->config, "type");
    return child->children.empty() && (type ? !type->is(Kind::String) : child->config->rest != nullptr);
  };
  const Node node = state.config->node;
  if (state.isRegion() && mayBeFinal(&state)) {
    state.initial = {&addImplied(state, "(unknown)", js::opaque(node))};
  }
  if (!state.isParallel() && std::any_of(state.children.begin(), state.children.end(), mayBeFinal))
    addImplied(state, "(final)", objectWith({{"type", js::string("final", node), node}}, node));
}

void Chart::name() {
  std::map<std::string, size_t> uses;
  for (const StateNode& state : states_) uses[state.key] += state.parent ? 1 : 0;
  std::set<std::string> given = {""};
  const auto give = [&](StateNode& state) {
    state.name = state.key;
    const bool isQualified = state.added || uses[state.key] > 1;
    for (const StateNode* outer = state.parent; isQualified && outer && outer->parent; outer = outer->parent) {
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

void Chart::reportMissing(const StateNode& start, const ValuePtr& path) {
  std::vector<std::string> candidates;
  for (const StateNode* child : start.children) candidates.push_back(child->key);
  for (const auto& entry : byId_) candidates.push_back("#" + entry.first);
  diagnostics_.error(path->node.place(), fmt::format("there is no state '{}' here", path->text),
                     suggest(path->text.substr(path->text.starts_with('.') ? 1 : 0), candidates));
}

void Chart::readHistory(StateNode& state) {
  if (!state.isHistory()) return;
  if (!state.parent) fail(state.place, "the machine itself cannot be a history state");
  const Values targets = listOf(option(state.config, "target"));
  for (const ValuePtr& target : targets) {
    const StateNode* found = find(*state.parent, requireText(target, "a history state's target"));
    if (!found) return reportMissing(*state.parent, target);
    state.initial.push_back(found);
  }
  if (!targets.empty()) return;
  state.initial = state.parent->isParallel() ? state.parent->children : state.parent->initial;
  std::erase_if(state.initial, [](const StateNode* each) { return each->isHistory(); });
  if (state.initial.empty() && !diagnostics_.hasErrors())
    diagnostics_.error(state.place, "this history state has nothing to enter at first", "give it a 'target'");
}

/// Where it may be one of several, an added state leads on to each at once.
void Chart::readInitial(StateNode& state) {
  if (state.children.empty() || state.isParallel() || !state.initial.empty()) return;
  ValuePtr initial = withoutAbsent(option(state.config, "initial"));
  if (!initial && state.config->rest) initial = state.config->rest;
  if (!initial && runtime_.version == Version::V4) {
    StateNode& none = addImplied(state, "(none)", objectWith({}, state.config->node));
    none.standsForNone = true;
    state.initial = {&none};
    return;
  }
  if (!initial) {
    return diagnostics_.error(state.place, "a state that has child states needs an 'initial'",
                              fmt::format("add initial: '{}'", state.children[0]->key));
  }
  if (option(initial, "target")) initial = option(initial, "target");
  const std::optional<std::string> key = js::textOf(*initial);
  if (const auto child = byKey_.find({&state, key.value_or(fmt::format("[{}]", initial->node.text()))});
      child != byKey_.end()) {
    state.initial = {child->second};
    return;
  }
  const auto isVagueChild = [](const StateNode* child) { return child->isVague; };
  if (key && std::none_of(state.children.begin(), state.children.end(), isVagueChild)) {
    std::vector<std::string> keys;
    for (const StateNode* each : state.children) keys.push_back(each->key);
    return diagnostics_.error(initial->node.place(),
                              fmt::format("the initial state '{}' is not among the child states", *key),
                              suggest(*key, keys));
  }
  // The entry actions would run after those of the other regions, and not among them.
  if (state.liesInRegion() && hasEntryWithin(state) && !state.isVague) {
    return diagnostics_.error(initial->node.place(),
                              "cannot work out the initial state of a region whose states have entry actions",
                              "write it as a literal, or as a constant that no code changes");
  }
  const Node node = initial->node;
  state.initial = {&addImplied(state, "(initial)",
                               objectWith({{"always", objectWith({{"target", initial, node}}, node), node}}, node))};
  states_.back().choosesInitial = true;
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

}  // namespace fsmcheck::xstate
