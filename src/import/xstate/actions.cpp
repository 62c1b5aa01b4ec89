// Actions. Only those that assign, raise or throw matter. One that cannot be seen into may assign and raise anything.
#include <algorithm>

#include <fmt/core.h>

#include "import/js/operators.hpp"
#include "import/js/snapshot.hpp"
#include "import/xstate/behaviour.hpp"

namespace fsmcheck::xstate {
namespace {

using js::append;
using js::appendIf;
using js::argument;
using js::Order;

/// What these send comes back, if at all, as an event from outside.
const std::set<std::string> kOutward = {"log",       "emit",       "cancel",    "sendTo", "sendParent",
                                        "forwardTo", "spawnChild", "stopChild", "stop",   "start",
                                        "respond",   "escalate",   "sendUpdate"};

}  // namespace

Block Behaviour::actions(const ValuePtr& list, Unseen& unseen) {
  Block block = actions(list);
  if (unseen_) unseen = unseen_;
  return block;
}

Block Behaviour::actions(const ValuePtr& list) {
  Block block;
  for (const ValuePtr& item : listOf(list)) append(block, action(item, nullptr));
  return block;
}

/// Whatever an action's own functions read, they read as the context is when its turn comes.
Block Behaviour::action(const ValuePtr& action, const ValuePtr& params) {
  step(action->node);
  const js::Evaluator::Thrown outer = setting_.evaluator.takeThrown();
  ++snapshot_;
  Block effects = dispatch(action, params);
  Block block = takeThrown();
  append(block, std::move(effects));
  setting_.evaluator.addThrown(outer);
  identify(block, action, params);
  noteLosses(action, params);
  return resolveSnapshot(std::move(block), snapshot_--, Order::Fixed, setting_.data);
}

Block Behaviour::takeThrown() {
  const auto [when, by] = setting_.evaluator.takeThrown();
  return js::isFalse(when) ? Block() : Block{js::mark(kThrows, when, by.place())};
}

/// A plain function changes nothing, so it is followed only if it may throw.
Block Behaviour::plain(const ValuePtr& function, const ValuePtr& params) {
  drop(function, params);
  trust(function->node);
  const js::Calls::Reach& reach = setting_.evaluator.calls().of(function->node);
  const auto nullable = setting_.data.nullableKeys();
  const auto isNullable = [&](std::string_view name) { return nullable.contains(name); };
  if (!reach.thrower && std::none_of(reach.owners.begin(), reach.owners.end(), isNullable)) return {};
  apply(function, params);
  Block block = takeThrown();
  // Version 4 may run it after the step, which then stands, and after assignments that are listed later.
  if (block.empty() || setting_.version != Version::V4) return block;
  const Place place = block[0].place;
  return {js::mark(kThrowsAfterwards, js::unknown(fmt::format("{} throws", place.text()), place), place)};
}

Block Behaviour::unseen(Node node, const std::string& name, std::string_view why) {
  setting_.diagnostics.note(node.place(),
                            fmt::format("the action '{}' {}, so it may assign and raise anything", name, why));
  if (!setting_.trust.unseenCall.source) setting_.trust.unseenCall = node.place();
  unseen_ = {name, node.place()};
  return setting_.data.havoc(setting_.data.root(), node);
}

Block Behaviour::unreadable(Node node) { return unseen(node, js::unknown(node)->text, "cannot be read"); }

Block Behaviour::dispatch(const ValuePtr& action, const ValuePtr& params) {
  Block block;
  switch (action->kind) {
    case Kind::Undefined:
    case Kind::Null: return block;
    case Kind::Function: return plain(action, params);
    case Kind::Array: return actions(action);
    case Kind::Library: return builtIn(action, params);
    case Kind::String:
    case Kind::Object: return named(action);
    case Kind::Choice: {
      Block then = this->action(action->items[0], params);
      appendIf(block, action->expr, std::move(then), this->action(action->items[1], params), action->node.place());
      return block;
    }
    default:
      if (action->node.text().starts_with("console.")) return block;
      drop(action, params);
      return unreadable(action->node);
  }
}

Block Behaviour::named(const ValuePtr& action) {
  const Node node = action->node;
  if (action->rest) return unreadable(node);
  const Named named = lookUp(action, "actions");
  if (named.implementation) return this->action(named.implementation, named.params);
  if (const ValuePtr exec = option(action, "exec")) return this->action(exec, named.params);
  // As built-in actions are exported to JSON.
  if (named.name == "xstate.raise" && option(action, "event"))
    return raise(option(action, "event"), action, nullptr, node);
  if (named.name == "xstate.assign") {
    const ValuePtr assignment = option(action, "assignment");
    return assign(assignment && !assignment->fields.empty() ? assignment : js::opaque(node), nullptr, node);
  }
  if (named.name.starts_with("xstate.")) {
    if (kOutward.contains(named.name.substr(named.name.find('.') + 1))) return {};
    return unreadable(node);
  }
  drop(action, named.params);
  return unseen(node, named.name, "has no implementation here");
}

Block Behaviour::builtIn(const ValuePtr& action, const ValuePtr& params) {
  const Node node = action->node;
  const std::string& name = action->text;
  const ValuePtr first = argument(action->items, 0);
  const ValuePtr second = argument(action->items, 1);
  if (!action->called) return unreadable(node);
  const bool isInternal = name == "send" && option(second, "to") && option(second, "to")->text == "#_internal";
  if (name == "cancel" && !(first && first->is(Kind::String) && !first->text.starts_with("xstate.after")))
    setting_.cancelsTimeouts = true;
  if (kOutward.contains(name) || (name == "send" && !isInternal)) {
    // Its arguments may be functions, which XState calls.
    drop(action, params);
    if (name == "spawnChild" && !setting_.trust.spawning.source) setting_.trust.spawning = node.place();
    Block block = name == "sendTo" || name == "forwardTo"     ? sendTo(first, node)
                  : name == "send" && option(second, "to")    ? sendTo(option(second, "to"), node)
                  : name == "sendParent" || name == "respond" ? sendTo(js::opaque(node), node)
                                                              : Block();
    for (const ValuePtr& given : action->items)
      append(block, given->is(Kind::Function) ? plain(given, params) : Block());
    return block;
  }
  if (name == "assign") return assign(first, params, node);
  if (name == "immerAssign") return setting_.data.havoc(setting_.data.root(), node);
  if (name == "reset" && action->rest && action->rest->isCallOf("createModel"))
    return assign(argument(action->rest->items, 0), params, node);
  if (name == "raise" || isInternal) return raise(first, second, params, node);
  if (name == "enqueueActions") return enqueue(first, params, node);
  if (name != "pure" && (name != "choose" || !first->is(Kind::Array))) return unreadable(node);

  Block block = name == "choose" ? choose(first->items, node) : this->action(apply(first, params), nullptr);
  const ValuePtr& config = setting_.definition.config;
  if (isOn(config, "predictableActionArguments") || isOn(config, "preserveActionOrder")) return block;
  Block effects = block;
  js::removeMarks(effects);
  if (effects.empty()) return block;
  block.insert(block.begin(), js::mark(kDeferredStart, js::truthValue(true), node.place()));
  block.push_back(js::mark(kDeferredEnd, js::truthValue(true), node.place()));
  return block;
}

Block Behaviour::sendTo(const ValuePtr& receiver, Node node) {
  const auto hasId = [&](const ValuePtr& invoke) {
    const ValuePtr id = option(invoke, "id");
    return id && id->is(Kind::String) && receiver->is(Kind::String) && id->text == receiver->text;
  };
  States owners;
  for (const StateNode& state : setting_.chart.states()) {
    if (std::ranges::any_of(state.invokes, hasId)) owners.push_back(&state);
  }
  const Place place = node.place();
  if (std::ranges::all_of(owners, &StateNode::parent) && !setting_.trust.sending.source) setting_.trust.sending = place;
  const auto isAround = [&](const StateNode* owner) { return owner->contains(source_); };
  // An actor that is spawned may have the same id.
  const std::string& text = place.source->text();
  const bool maySpawn = text.find("spawn(") != std::string::npos || text.find("spawnChild(") != std::string::npos;
  if (!source_ || owners.empty() || maySpawn || std::ranges::any_of(owners, isAround)) return {};
  const bool isOld = setting_.version == Version::V4;
  ExprPtr isMissing =
      isOld ? js::unknown(fmt::format("'{}' is not running", receiver->text), place) : js::truthValue(true);
  for (const StateNode* owner : owners) isMissing = js::both(isMissing, js::negation(js::inState(owner->name, place)));
  return {js::mark(isOld ? kThrowsAfterwards : kThrows, isMissing, place)};
}

Block Behaviour::choose(const Values& branches, Node node) {
  Block block;
  for (auto branch = branches.rbegin(); branch != branches.rend(); ++branch) {
    requireObject(*branch, "a branch of 'choose'");
    const ValuePtr condition = option(*branch, "cond");
    Block chosen;
    const ExprPtr holds = condition ? guard(condition, nullptr) : js::truthValue(true);
    append(chosen, takeThrown());
    appendIf(chosen, holds, actions(option(*branch, "actions")), std::move(block), node.place());
    block = std::move(chosen);
  }
  return block;
}

Block Behaviour::assign(const ValuePtr& assigner, const ValuePtr& params, Node node) {
  const unsigned snapshot = ++snapshot_;
  ValuePtr update = apply(assigner, params);
  if (assigner->is(Kind::Object)) {
    js::Value object = *assigner;
    for (js::Field& field : object.fields) field.value = apply(field.value, params);
    update = js::share(std::move(object));
  }
  --snapshot_;
  Block block = resolveSnapshot(takeThrown(), snapshot, Order::Fixed, setting_.data);
  const Block writes = setting_.data.root().write(update, {node.place(), snapshot, true});
  append(block, resolveSnapshot(writes, snapshot, Order::Free, setting_.data));
  return block;
}

Block Behaviour::raise(const ValuePtr& event, const ValuePtr& options, const ValuePtr& params, Node node) {
  const auto raiseAny = [&] {
    setting_.diagnostics.note(node.place(), "cannot work out what is raised here or when, so it may be any event");
    unseen_ = {js::unknown(node)->text, node.place()};
    return Block();
  };
  if (const ValuePtr delay = option(options, "delay")) {
    // It comes later, like an event from outside, unless the delay turns out to be none.
    const bool mayBeNone = (js::kindsOf(*apply(delay, params)) & (js::kNull | js::kUndefined | js::kBoolean)) != 0;
    return mayBeNone ? raiseAny() : Block();
  }
  if (!options->isNullish() && (!options->is(Kind::Object) || options->rest)) return raiseAny();
  const ValuePtr object = apply(event, params);
  const std::function<Block(const ValuePtr&)> raiseType = [&](const ValuePtr& type) {
    Block block;
    if (type->is(Kind::Choice)) {
      Block then = raiseType(type->items[0]);
      appendIf(block, type->expr, std::move(then), raiseType(type->items[1]), node.place());
      return block;
    }
    if (!type->is(Kind::String)) return raiseAny();
    const Event& raised = setting_.alphabet.add({type->text, node.place()});
    if (!raised.owners.empty() || raised.type.empty())
      fail(node.place(), fmt::format("the event '{}' is XState's own to send", raised.type));
    if (setting_.raised.insert(&raised).second) setting_.data.usesChanged();
    return Block{js::raising(raised.name.text, node.place())};
  };
  return raiseType(js::enumerate(object->is(Kind::String) ? object : js::memberOf(object, "type", node)));
}

/// The collector runs first, on the context as it is, and then the actions that it has queued.
Block Behaviour::enqueue(const ValuePtr& collector, const ValuePtr& params, Node node) {
  if (!collector->is(Kind::Function)) return unreadable(node);
  std::vector<std::pair<ExprPtr, ValuePtr>> queue;
  const auto adder = [&](const std::string& builtIn) {
    js::Value add = *js::native([&, builtIn](const Values& arguments, Node call) {
      const ValuePtr queued = builtIn.empty() ? argument(arguments, 0)
                                              : setting_.evaluator.call(js::library(builtIn, call), arguments, call);
      queue.emplace_back(setting_.evaluator.pathCondition(), queued);
      return js::undefined(call);
    });
    add.hasEffect = !kOutward.contains(builtIn);
    return add;
  };
  js::Value enqueue = adder({});
  for (const std::string& name : kOutward) enqueue.fields.push_back({name, js::share(adder(name))});
  for (const char* name : {"assign", "raise"}) enqueue.fields.push_back({name, js::share(adder(name))});
  const ValuePtr check = js::native(
      [&](const Values& arguments, Node call) { return js::boolean(guard(argument(arguments, 0), nullptr), call); });

  apply(collector, params, {{"enqueue", js::share(std::move(enqueue))}, {"check", check}});
  if (const Node use = setting_.evaluator.takeHiddenEffect()) {
    drop(collector, params);
    return unseen(use, js::unknown(use)->text, "is called by code that is not followed");
  }
  Block block;
  for (const auto& [condition, queued] : std::vector(queue))
    appendIf(block, condition, action(queued, nullptr), {}, node.place());
  return block;
}

}  // namespace fsmcheck::xstate
