// A machine's transitions, one for each source and event, and what it listens to.
#include <algorithm>

#include <fmt/core.h>

#include "model/builder.hpp"
#include "model/limits.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {

using syntax::Trigger;

namespace {

/// Whether the statements plainly cannot fault, so that it never matters where they are written.
bool isFaultless(const std::vector<Statement>& statements) {
  return std::all_of(statements.begin(), statements.end(), [&](const Statement& each) {
    return each.kind != Statement::Kind::Choose && each.kind != Statement::Kind::Send && each.value.hazards.empty() &&
           isFaultless(each.body) && isFaultless(each.otherwise);
  });
}

/// Makes a guard demand `condition` first.
void narrow(Checked& guard, const Checked& condition) {
  Value whole{Datum::of(condition.term && guard.term), condition.hazards};
  whole.absorb({{}, guard.hazards}, condition.term);
  guard = std::move(whole).checked();
}

}  // namespace

const Symbol& Builder::eventOf(const syntax::Name& name, uint32_t machine) const {
  if (const Symbol* own = symbols_->own(name, machine, Symbol::kEvent)) return *own;
  if (const Symbol* shared = symbols_->own(name, kNone, Symbol::kEvent)) return *shared;
  std::vector<const Symbol*> others = symbols_->inMachines(name.text, Symbol::kEvent);
  if (const Symbol* event = symbols_->qualified(name, Symbol::kEvent)) {
    if (event->machine == machine || event->machine == kNone) return *event;
    others = {event};
  }
  if (!others.empty()) {
    fail(name.place,
         fmt::format("the event '{}' belongs to machine {}", name.text, model_.machines[others.front()->machine].name),
         "to share it, declare it at the top level");
  }
  for (const Message& message : model_.messages) {
    if (message.type->name != name.text) continue;
    const std::string& channel = model_.channels[message.channel].name;
    fail(name.place, fmt::format("'{}' is a message, not an event", name.text),
         fmt::format("write '{}.{}'", channel.ends_with(']') ? channel.substr(0, channel.find('[')) + "[i]" : channel,
                     name.text));
  }
  symbols_->unknown(name, Symbol::kEvent, std::nullopt,
                    fmt::format("declare it: 'events {}'", syntax::printName(name.text)));
}

Elaborator::Span Builder::membersOf(const Symbol& event, const Trigger& trigger, const Context& context) {
  if (!event.isIndexed()) return {event.index, 1};
  if (!trigger.index) return {event.index, event.members};
  const int64_t index = elaborator_.constantIndex(*trigger.index, event, context);
  const int64_t last = event.firstMember + event.members - 1;
  if (index < event.firstMember || index > last) {
    fail(trigger.index->place, fmt::format("'{}' has no member {}", trigger.name.text, index),
         fmt::format("its indices are {}..{}", event.firstMember, last));
  }
  return {event.index + (index - event.firstMember), 1};
}

void Builder::addListens(const Trigger& trigger, const Context& context) {
  if (channelOf(trigger, context.machine))
    fail(trigger.name.place, "a machine cannot listen to a channel",
         "one machine receives each message; to watch for it, use a formula");
  const Symbol& event = eventOf(trigger.name, context.machine);
  if (event.machine != kNone) {
    fail(trigger.name.place, fmt::format("'{}' is this machine's own event", trigger.name.text),
         "only a shared event can be listened to; declare it at the top level");
  }
  if (trigger.index && !event.isIndexed())
    fail(trigger.index->place, fmt::format("'{}' takes no index", trigger.name.text));
  const Elaborator::Span members = membersOf(event, trigger, context);
  elaborator_.spend(members.count, trigger.name.place);
  for (uint32_t i = 0; i < members.count; ++i) model_.machines[context.machine].listens.push_back(members.first + i);
}

/// Brackets after an event that takes no index are the guard.
const syntax::Expr* Builder::guardOf(const syntax::Transition& written, const Context& context) const {
  const syntax::Expr* guard = written.guard.get();
  for (const Trigger& trigger : written.triggers) {
    if (!trigger.index) continue;
    const Symbol* channel = channelOf(trigger, context.machine);
    if (channel ? channel->isIndexed() && symbols_->own(trigger.name, kNone, Symbol::kChannel)
                : !isImplicit(trigger, context.machine) && eventOf(trigger.name, context.machine).isIndexed())
      continue;
    if (guard || trigger.pattern || &trigger != &written.triggers.back()) {
      fail(trigger.index->place, fmt::format("'{}' takes no index", trigger.name.text),
           "a transition has one guard, after its last event");
    }
    guard = trigger.index.get();
  }
  return guard;
}

void Builder::addGuard(const syntax::Expr& guard, const Context& context, Behaviour& behaviour) {
  behaviour.guardText = syntax::print(guard);
  behaviour.guardPlace = guard.place;
  behaviour.isElse = guard.kind == syntax::ExprKind::Else;
  if (behaviour.isElse) return;
  const bool mayRecur = !context.bindings && !context.isExpansion;
  std::pair key(mayRecur ? behaviour.guardText : "", context.machine);
  if (const auto known = knownGuards_.find(key); known != knownGuards_.end()) {
    behaviour.guard.term = known->second;
    return;
  }
  const size_t freeChoices = model_.freeChoices.size();
  behaviour.guard = elaborator_.guard(guard, context);
  if (mayRecur && behaviour.guard.hazards.empty() && model_.freeChoices.size() == freeChoices)
    knownGuards_.emplace(std::move(key), behaviour.guard.term);
}

/// `context` has the event's arguments bound, and the values that are given for them cannot read those.
void Builder::addPattern(const Event& event, const syntax::Pattern& pattern, const Context& context,
                         Behaviour& behaviour) {
  Context outer = context;
  for (size_t i = argumentsOf(event).size(); i > 0; --i) outer.bindings = outer.bindings->outer;
  narrow(behaviour.guard, elaborator_.pattern(event, pattern.arguments, outer));
  std::string text;
  for (size_t i = 0; i < pattern.arguments.size(); ++i) {
    const syntax::Expr& given = *pattern.arguments[i];
    const bool isNamed = given.kind == syntax::ExprKind::Field;
    const std::string value = syntax::print(syntax::Range{isNamed ? given.operands[0] : pattern.arguments[i]});
    if (value != "_")
      text += fmt::format("{}{} == {}", text.empty() ? "" : " and ", isNamed ? given.text : argumentsOf(event)[i].name,
                          value);
  }
  if (text.empty()) return;
  if (behaviour.guardText.empty())
    behaviour.guardPlace = pattern.arguments.front()->place.through(pattern.arguments.back()->place);
  behaviour.guardText = behaviour.guardText.empty() ? text : fmt::format("{} and ({})", text, behaviour.guardText);
}

/// A guard is blamed and mutated by its place, so a behaviour that has one is never shared.
uint32_t Builder::addBehaviour(const syntax::Transition& written, const syntax::Expr* guard, uint32_t event,
                               const Trigger* trigger, const Context& context) {
  const syntax::Pattern* pattern =
      trigger && trigger->pattern && !trigger->pattern->arguments.empty() ? trigger->pattern.get() : nullptr;
  const bool receives = event != kNone && model_.events[event].message != kNone;
  const auto index = static_cast<uint32_t>(model_.behaviours.size());
  BehaviourKey key{{}, syntax::print(written.action), written.action.empty() ? kNone : context.machine};
  auto& [outputs, actionText, machine] = key;
  if (context.isExpansion && written.outputs.size() > 1) elaborator_.spend(written.outputs.size(), written.place);
  for (const syntax::Name& name : written.outputs) outputs.push_back(elaborator_.output(name, context));
  const bool mayRecur =
      !pattern && !receives && (written.action.empty() ? !guard : !context.bindings && !context.isExpansion);
  const auto known = mayRecur ? knownActions_.find(key) : knownActions_.end();
  const bool isKnown = known != knownActions_.end();
  const auto isUnguarded = [](const Behaviour& each) { return each.guardText.empty() && each.guard.term.isTrue(); };
  if (isKnown && !guard && isUnguarded(model_.behaviours[known->second])) return known->second;

  Behaviour behaviour{
      .guard = {model_.terms->boolean(true)}, .outputs = {outputs.begin(), outputs.end()}, .actionText = actionText};
  if (guard) addGuard(*guard, context, behaviour);
  if (!addedVariables_.empty()) behaviour.actionText = authoredText(written.action, addedVariables_);
  if (guard && (!addedVariables_.empty() || !model_.freeChoices.empty()))
    behaviour.guardText = authoredText(*guard, addedVariables_);
  if (receives) behaviour.receives = event;
  if (pattern) addPattern(model_.events[event], *pattern, context, behaviour);
  const bool isReached = !behaviour.guard.term.isFalse();
  const size_t freeChoices = model_.freeChoices.size();
  behaviour.action = isKnown ? model_.behaviours[known->second].action
                             : elaborator_.transitionAction(written.action, context, isReached);
  if (!model_.channels.empty()) prepareSends(behaviour);
  if (mayRecur && isReached && !(isKnown && guard) && model_.freeChoices.size() == freeChoices &&
      behaviour.offer.empty() && isFaultless(behaviour.action)) {
    knownActions_.insert_or_assign(std::move(key), index);
  }
  model_.behaviours.push_back(std::move(behaviour));
  return index;
}

void Builder::addTransition(const syntax::Transition& written, const Context& context) {
  const Machine& machine = model_.machines[context.machine];
  syntax::Few<uint32_t> sources;
  for (const syntax::Name& name : written.sources) {
    sources.push_back(stateOf(name, context.machine));
    const bool isForeign = machine.chart && machine.chart->rules != Chart::Rules::Tiers;
    if (machine.states[sources.back()].terminal && !isForeign) {
      fail(name.place, fmt::format("'{}' is terminal, so no transition can leave it", name.text),
           "if the machine may stop there or go on, make it 'accepting'");
    }
  }
  if (sources.empty()) sources.push_back(Transition::kEverySource);
  const syntax::Expr* guard = guardOf(written, context);
  const uint32_t target =
      written.targets.empty() ? Transition::kStay : stateOf(written.targets.front(), context.machine);

  uint32_t withoutArguments = kNone;
  const size_t firstRow = model_.transitions.size();
  if (written.triggers.empty() && written.targets.empty() && !written.eventless && !machine.isStateless &&
      written.sources.empty())
    fail(written.place, "a transition with no event needs a target",
         "only in a machine with no states may it be left out");
  const auto add = [&](uint32_t event, std::span<const uint32_t> from, const Trigger* trigger = nullptr) {
    uint32_t behaviour = withoutArguments;
    if (event < model_.events.size() && (!model_.events[event].parameters.empty() ||
                                         model_.events[event].message != kNone || (trigger && trigger->pattern))) {
      elaborator_.withArguments(model_.events[event], context, [&](const Context& inner) {
        behaviour = addBehaviour(written, guard, event, trigger, inner);
      });
    } else if (behaviour == kNone) {
      behaviour = withoutArguments = addBehaviour(written, guard, kNone, nullptr, context);
    }
    requireRoom(model_.transitions.size(), from.size(), kMaxTransitions, "transitions", written.place);
    for (const uint32_t source : from)
      model_.transitions.push_back({context.machine, source, event, target, behaviour, written.added, written.place});
  };
  if (written.triggers.empty()) add(Transition::kSilent, sources);
  for (const Trigger& trigger : written.triggers) {
    if (trigger.kind == Trigger::Kind::Else) {
      add(Transition::kElse, sources);
      continue;
    }
    if (isImplicit(trigger, context.machine)) {
      for (const uint32_t& source : sources) add(implicitEvent(trigger, source, context.machine), {&source, 1});
      continue;
    }
    if (const Symbol* channel = channelOf(trigger, context.machine)) {
      for (const uint32_t event : receipts(*channel, trigger, context)) add(event, sources, &trigger);
      continue;
    }
    const Elaborator::Span members = membersOf(eventOf(trigger.name, context.machine), trigger, context);
    if (trigger.pattern && trigger.pattern->message)
      fail(trigger.pattern->message->place, fmt::format("'{}' is an event, so it has no messages", trigger.name.text));
    requireRoom(model_.transitions.size(), members.count * sources.size(), kMaxTransitions, "transitions",
                written.place);
    for (uint32_t i = 0; i < members.count; ++i) add(members.first + i, sources, &trigger);
  }
  if (machine.chart) addRoutes(written, firstRow, context.machine);
}

}  // namespace fsmcheck::model
