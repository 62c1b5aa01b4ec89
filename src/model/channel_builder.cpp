// Declares channels, and an event for each machine that receives each of their messages.
#include <algorithm>

#include <fmt/core.h>

#include "model/builder.hpp"
#include "model/channel_store.hpp"
#include "model/statement_analysis.hpp"
#include "term/walk.hpp"

namespace fsmcheck::model {
namespace {

bool isSync(const Channel& channel) { return channel.kind == Channel::Kind::Sync; }
bool isBlocking(const Channel& channel) { return channel.blocking; }

/// The receipt, if there is one, and then the statements.
std::vector<Statement> afterReceipt(const Model& model, const Behaviour& behaviour,
                                    std::span<const Statement> statements) {
  std::vector<Statement> whole;
  if (behaviour.receives != kNone) whole = model.events[behaviour.receives].receipt;
  whole.insert(whole.end(), statements.begin(), statements.end());
  return whole;
}

/// Whether the transition is enabled or its guard faults. Tiers only decide which of several such is taken.
Term isCandidate(const Model& model, const Transition& row) {
  const Checked& guard = model.behaviours[row.behaviour].guard;
  Term holds = guard.term;
  for (const Hazard& hazard : guard.hazards) holds = holds || hazard.when;
  if (row.source != Transition::kEverySource) holds = isIn(model, row.machine, row.source) && holds;
  return !isTerminal(model, row.machine) && holds;
}

}  // namespace

void Builder::declareChannel(const syntax::Channel& written) {
  const Place place = written.name.place;
  Symbol symbol{.kind = Symbol::kChannel, .index = static_cast<uint32_t>(model_.channels.size()), .place = place};
  const Elaborator::Span span = addMembers(symbol, written.indices, {});
  if (span.count == 0)
    fail(place, fmt::format("the family {} has no members", written.name.text), "its range is empty");
  requireRoom(symbol.index, span.count, kMaxMachines, "channels", place);

  std::vector<Field> records;
  std::vector<std::shared_ptr<const Universe>> universes;
  for (const syntax::Event& each : written.messages) {
    const auto isNamesake = [&](const Field& other) { return other.name == each.name.text; };
    if (std::any_of(records.begin(), records.end(), isNamesake))
      fail(each.name.place, fmt::format("'{}' is declared twice", each.name.text));
    const TypePtr record = elaborator_.record(each.name.text, each.parameters, {});
    records.push_back({each.name.text, record});
    const bool isSmall = countValues(*record) <= kMaxMessageValues;
    universes.push_back(isSmall ? std::make_shared<const Universe>(record, *model_.terms) : nullptr);
    elaborator_.spend(span.count, place);
  }
  const auto kind = static_cast<Channel::Kind>(written.kind);
  const TypePtr messages = Elaborator::bounded(messageOf(records), place);
  const int64_t capacity = written.capacity ? elaborator_.constantInteger(*written.capacity, {}) : 1;
  if (capacity < 1) {
    fail(written.capacity->place, fmt::format("a channel cannot have room for {} messages", capacity),
         "for one that stores nothing, write 'sync'");
  }
  if (kind == Channel::Kind::Set) {
    for (size_t i = 0; i < records.size(); ++i)
      elaborator_.requireListable(*records[i].type, written.messages[i].name.place);
  }
  const TypePtr contents = Elaborator::bounded(
      channelContents(kind, messages, std::min<int64_t>(capacity, INT32_MAX), *model_.terms), place);
  symbols_->declare(written.name.text, symbol);

  uint32_t& nextSignal = kind == Channel::Kind::Sync ? nextRendezvousSignal_ : nextSignal_;
  for (uint32_t i = 0; i < span.count; ++i) {
    Channel channel{written.name.text + (written.indices ? span.subscript(i) : ""),
                    kind,
                    written.blocking,
                    written.lossy,
                    written.duplicating,
                    messages,
                    static_cast<uint32_t>(model_.messages.size()),
                    kNone,
                    place};
    for (size_t m = 0; m < records.size(); ++m) {
      const Message& message = model_.messages.emplace_back(Message{channel.name + "." + records[m].name,
                                                                    symbol.index + i,
                                                                    records[m].type,
                                                                    universes[m],
                                                                    nextSignal,
                                                                    {},
                                                                    false,
                                                                    written.messages[m].name.place});
      const uint32_t values = message.universe ? message.universe->values.size() : 1;
      elaborator_.spend(values / 16, place);
      nextSignal = message.signal(Message::Signal::Sent, values);
    }
    if (kind != Channel::Kind::Sync) {
      channel.variable = addVariable({channel.name, 0, contents, kNone, place});
      uint32_t slot = model_.variables[channel.variable].firstSlot;
      for (const Term blank : blankOf(*contents, *model_.terms)) model_.slots[slot++].initial = {blank.value()};
    }
    model_.channels.push_back(std::move(channel));
  }
}

/// An event that has the trigger's whole name goes first.
const Symbol* Builder::channelOf(const syntax::Trigger& trigger, uint32_t machine) const {
  if (model_.channels.empty() || trigger.kind != syntax::Trigger::Kind::Event) return nullptr;
  const syntax::Name& name = trigger.name;
  if (symbols_->own(name, machine, Symbol::kEvent) || symbols_->own(name, kNone, Symbol::kEvent)) return nullptr;
  const Symbol* whole = symbols_->own(name, kNone, Symbol::kChannel);
  return whole ? whole : symbols_->own({name.text.substr(0, name.text.find('.')), name.place}, kNone, Symbol::kChannel);
}

std::vector<uint32_t> Builder::receipts(const Symbol& channel, const syntax::Trigger& trigger, const Context& context) {
  std::optional<syntax::Name> wanted = trigger.pattern ? trigger.pattern->message : std::nullopt;
  const bool isDotted = !symbols_->own(trigger.name, kNone, Symbol::kChannel);
  if (isDotted) wanted = {trigger.name.text.substr(trigger.name.text.find('.') + 1), trigger.name.place};
  if (!wanted && trigger.pattern) {
    fail(trigger.name.place, "only a message can be given arguments",
         fmt::format("write '{}.MESSAGE(...)'", trigger.name.text));
  }
  const Elaborator::Span members = membersOf(channel, isDotted ? syntax::Trigger{} : trigger, context);
  std::vector<uint32_t> events;
  for (uint64_t i = 0; i < members.count; ++i) {
    const Channel& member = model_.channels[members.first + i];
    const uint32_t first = wanted ? Elaborator::messageNamed(member, *wanted) : member.firstMessage;
    for (uint32_t index = first; index < first + (wanted ? 1 : member.messages->fields.size()); ++index) {
      Message& message = model_.messages[index];
      const auto isOwn = [&](uint32_t event) { return model_.events[event].machine == context.machine; };
      if (std::none_of(message.events.begin(), message.events.end(), isOwn)) {
        requireRoom(model_.events.size(), 1, kMaxEvents, "events", trigger.name.place);
        Event event{.name = message.name, .machine = context.machine, .place = message.place, .message = index};
        addParameters(event, *message.type);
        elaborator_.addReceipt(event);
        message.events.push_back(model_.events.size());
        model_.events.push_back(std::move(event));
      }
      events.push_back(*std::find_if(message.events.begin(), message.events.end(), isOwn));
    }
  }
  return events;
}

void Builder::declareReceipts() {
  visitAll(Pass::Transitions, [&](const syntax::Body& body, const Context& context) {
    attemptEach(body, [&](const syntax::Transition& transition) {
      for (const syntax::Trigger& trigger : transition.triggers) {
        if (const Symbol* channel = channelOf(trigger, context.machine)) receipts(*channel, trigger, context);
      }
    });
  });
}

void Builder::prepareSends(Behaviour& behaviour) {
  std::vector<Statement>& action = behaviour.action;
  if (const Statement* send = findSend(action, model_, isBlocking)) {
    const auto hasRoom = [&](const Statement& each) {
      return !ChannelStore(model_, each.index, each.values, each.place).isFull();
    };
    behaviour.guard.term =
        behaviour.guard.term && holdsAtSends(afterReceipt(model_, behaviour, action), model_, isBlocking, hasRoom);
    if (!behaviour.guardPlace.source) behaviour.guardPlace = send->place;
  }
  const auto offers = [&](const Statement& each) { return findSend({&each, 1}, model_, isSync) != nullptr; };
  const auto last = std::find_if(action.begin(), action.end(), offers);
  if (last == action.end()) return;
  if (behaviour.receives != kNone && model_.isRendezvous(model_.events[behaviour.receives])) {
    fail(last->place, "a transition that receives from a sync channel cannot send on one", "send in a step of its own");
  }
  if (!behaviour.guardPlace.source) behaviour.guardPlace = last->place;
  behaviour.offer.assign(action.begin(), last + 1);
  action.erase(action.begin(), last + 1);
}

void Builder::awaitReceivers() {
  absl::flat_hash_map<uint32_t, Term> isTaken;  // By event.
  for (const Transition& row : model_.transitions) {
    if (row.event >= model_.events.size() || !model_.isRendezvous(model_.events[row.event])) continue;
    Term& taken = isTaken.try_emplace(row.event, model_.terms->boolean(false)).first->second;
    taken = taken || isCandidate(model_, row);
  }
  std::vector<bool> isDone(model_.behaviours.size());
  for (uint32_t index = 0; index < model_.transitions.size(); ++index) {
    const Transition& row = model_.transitions[index];
    Behaviour& behaviour = model_.behaviours[row.behaviour];
    if (behaviour.offer.empty()) continue;
    const auto hasReceiver = [&](const Statement& send) {
      std::vector<Term> ways;
      for (const uint32_t event : model_.messages[send.index].events) {
        if (model_.events[event].machine == row.machine || !isTaken.contains(event)) continue;
        TermMap<Term> sent;
        for (size_t i = 0; i < send.values.size(); ++i) sent[model_.events[event].parameters[i].term] = send.values[i];
        ways.push_back(substitute(isTaken.at(event), sent));
      }
      return model_.terms->any(ways);
    };
    attempt(behaviour.guardPlace, [&] {
      const Chart* chart = model_.machines[row.machine].chart.get();
      const bool isInternal = row.event < model_.events.size() && model_.events[row.event].internal;
      if (chart && (isInternal || chart->route(index).eventless)) {
        fail(behaviour.offer.back().place,
             "a send on a sync channel must start its step, and this transition is taken within one",
             "give the transition an event that is not internal, or use a fifo");
      }
      if (isDone[row.behaviour]) return;
      isDone[row.behaviour] = true;
      behaviour.guard.term = behaviour.guard.term && holdsAtSends(afterReceipt(model_, behaviour, behaviour.offer),
                                                                  model_, isSync, hasReceiver);
    });
  }
}

}  // namespace fsmcheck::model
