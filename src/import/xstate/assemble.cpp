// Writes a draft as a machine of the syntax tree.
#include <algorithm>

#include "import/xstate/translate.hpp"

namespace fsmcheck::xstate {
namespace {

using syntax::Trigger;

syntax::Name stateName(const StateNode& state, Place place) { return {state.name, place}; }

syntax::State stateOf(const StateNode& node, Draft& draft) {
  StateActions& actions = draft.actions[&node];
  syntax::State state{
      stateName(node, node.place), node.kind, {}, {}, std::move(actions.initial), std::move(actions.entry),
      std::move(actions.exit)};
  state.added = node.added;
  for (const StateNode* child : node.children) state.children.push_back(stateOf(*child, draft));
  for (const StateNode* initial : node.initial) state.initial.push_back(stateName(*initial, node.place));
  return state;
}

/// Whether the root needs a state of its own, or is only the parent of the others, which `*` stands for.
bool needsRoot(const StateNode& root, const Draft& draft) {
  const StateActions& actions = draft.actions.at(&root);
  const bool acts = !actions.entry.empty() || !actions.exit.empty() || !actions.initial.empty();
  const auto isHistory = [](const StateNode* child) { return child->isHistory(); };
  const auto concernsRoot = [&](const Move& move) {
    const bool entersRoot = std::find(move.targets.begin(), move.targets.end(), &root) != move.targets.end();
    if (entersRoot && move.source != &root && !actions.exit.empty()) {
      fail(move.place, "a transition to the machine itself is not supported where the machine has an exit action",
           "target its initial state");
    }
    return entersRoot || (move.event && move.event->kind == Trigger::Kind::After && move.event->owners[0] == &root);
  };
  return std::count_if(draft.moves.begin(), draft.moves.end(), concernsRoot) > 0 || acts || root.isParallel() ||
         root.children.empty() || std::any_of(root.children.begin(), root.children.end(), isHistory);
}

Trigger triggerOf(const Move& move, const Draft& draft) {
  const Event& event = *move.event;
  const bool isOwn = !event.owners.empty() && event.owners[0] == move.source;
  if (event.kind == Trigger::Kind::Done) {
    return isOwn ? Trigger{{"done", move.place}, {}, event.kind}
                 : Trigger{stateName(*event.owners[0], move.place), {}, Trigger::Kind::DoneOf};
  }
  if (event.kind != Trigger::Kind::After || !isOwn) return {{event.name.text, move.place}};
  Trigger timeout{{event.delay, move.place}, {}, event.kind};
  if (draft.delays.contains(&event))
    timeout.delay =
        std::make_shared<const syntax::Range>(syntax::Range{js::numeral(draft.delays.at(&event), move.place)});
  return timeout;
}

/// Whether two moves are one wildcard's, with nothing that tells their events apart.
bool areAlike(const Move& a, const Move& b) {
  const auto isPlain = [](const Move& move) { return move.event && move.action.empty(); };
  const bool shareGuard = a.guard == b.guard || (js::isTrue(a.guard) && js::isTrue(b.guard));
  return isPlain(a) && isPlain(b) && shareGuard && a.source == b.source && a.targets == b.targets &&
         a.added == b.added && a.scope == b.scope && a.place.offset == b.place.offset;
}

}  // namespace

syntax::Machine assemble(const Setting& setting, Draft draft) {
  const StateNode& root = setting.chart.root();
  syntax::Machine machine{.priority = syntax::Priority::Xstate};
  syntax::Body& body = machine.body;
  draft.forEachBlock(js::removeMarks);
  const bool hasRoot = needsRoot(root, draft);
  syntax::State top = stateOf(root, draft);
  if (hasRoot) {
    body.initial = {top.name};
    if (canBeDone(root)) body.terminal = {top.name};
    body.states.push_back(std::move(top));
  } else {
    body.initial = std::move(top.initial);
    body.states = std::move(top.children);
  }
  std::map<const Event*, bool> isAuthored;
  for (const Move& move : draft.moves) isAuthored[move.event] |= !move.added;
  for (const Event& event : setting.alphabet.events()) {
    const bool added = isAuthored.contains(&event) && !isAuthored.at(&event);
    if (event.kind == Trigger::Kind::Event) body.events.push_back({.name = event.name, .added = added});
  }
  for (const Variant& variant : setting.variants.all) {
    const Place place = variant.node.place();
    if (!variant.flag.empty())
      body.variables.push_back(
          {{variant.flag, place}, {.kind = syntax::Type::Kind::Bool, .place = place}, nullptr, true});
  }
  for (const syntax::Name& flag : draft.flags) {
    body.variables.push_back({flag,
                              {.kind = syntax::Type::Kind::Bool, .place = flag.place},
                              js::truthValue(draft.setAtStart.contains(flag.text)),
                              true});
  }
  const Move* last = nullptr;
  for (const Move& move : draft.moves) {
    if (!last || !areAlike(*last, move)) {
      syntax::Transition& transition = body.transitions.emplace_back();
      if (hasRoot || move.source != &root) transition.sources = {stateName(*move.source, move.place)};
      if (!js::isTrue(move.guard)) transition.guard = move.guard;
      for (const StateNode* target : move.targets) transition.targets.push_back(stateName(*target, move.place));
      transition.action = move.action;
      transition.place = move.place;
      transition.eventless = !move.event;
      transition.added = move.added;
      // The scope matters only to a transition that stays within its source, as one to a history state may.
      const auto isWithin = [&](const StateNode* target) {
        return move.source->contains(target) || (target->isHistory() && target->parent->contains(move.source));
      };
      const bool staysWithin = !move.targets.empty() && std::all_of(move.targets.begin(), move.targets.end(), isWithin);
      if (staysWithin && !transition.sources.empty()) transition.scope = move.scope;
    }
    if (move.event) body.transitions.back().triggers.push_back(triggerOf(move, draft));
    last = &move;
  }
  return machine;
}

}  // namespace fsmcheck::xstate
