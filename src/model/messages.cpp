// What channels add to actions and formulas: sending, receiving, their atoms and their fairness.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/channel_store.hpp"
#include "model/elaborator.hpp"
#include "model/limits.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {
namespace {

using syntax::ExprKind;

/// The indices of the messages that a channel's or a message's symbol stands for.
std::pair<uint32_t, uint32_t> messagesOf(const Symbol& symbol, const Model& model) {
  if (symbol.kind == Symbol::kMessage) return {symbol.index, symbol.index + 1};
  const Channel& channel = model.channels[symbol.index];
  return {channel.firstMessage, channel.firstMessage + channel.messages->fields.size()};
}

uint32_t valuesToldApart(const Message& message) { return message.universe ? message.universe->values.size() : 1; }

void requireUniverse(const Message& message, Place place, std::string_view what) {
  if (message.universe) return;
  fail(place,
       fmt::format("'{}' has more than {} values, which is too many for {}", message.name, kMaxMessageValues, what),
       "give its arguments smaller ranges");
}

}  // namespace

void Elaborator::pickMessage(Reference& reference, const syntax::Name& name) const {
  for (Reference::Target& target : reference.targets) {
    target.symbol = {.kind = Symbol::kMessage,
                     .index = messageNamed(model_.channels[target.symbol.index], name),
                     .place = target.symbol.place};
  }
}

uint32_t Elaborator::messageNamed(const Channel& channel, const syntax::Name& name) {
  std::vector<std::string> names;
  for (const Field& message : channel.messages->fields) {
    if (message.name == name.text) return channel.firstMessage + names.size();
    names.push_back(message.name);
  }
  const std::string nearest = suggest(name.text, names);
  fail(name.place, fmt::format("the channel '{}' has no message '{}'", channel.name, name.text),
       nearest.empty() ? fmt::format("it carries {}", fmt::join(names, ", ")) : nearest);
}

Term Elaborator::channelSize(const Channel& channel) {
  if (channel.variable == kNone) return terms_.integer(0);
  const Variable& held = model_.variables[channel.variable];
  return held.type->is(Type::Kind::Set) ? sizeOf(contents(held), terms_) : model_.slots[held.firstSlot].term;
}

void Elaborator::send(const syntax::Statement& statement, const Context& context, Block& into) {
  const bool isFirst = std::exchange(mayRendezvous_, false);
  const bool hasArguments = statement.value->kind == ExprKind::Call;
  const Expr& subject = hasArguments ? *statement.value->operands[0] : *statement.value;
  const Place place = statement.place;
  const Reference reference = throughAlias(subject, context, Symbol::kChannel | Symbol::kMessage);
  if (const Symbol& symbol = reference.symbol(); symbol.kind != Symbol::kMessage) {
    fail(subject.place, fmt::format("expected a message after 'send', found {}", describe(symbol.kind)),
         symbol.kind == Symbol::kChannel ? fmt::format("write 'send {}.{}'", syntax::print(subject),
                                                       model_.channels[symbol.index].messages->fields[0].name)
                                         : "declare it in a channel: 'channel c: fifo 2 { MESSAGE }'");
  }
  if (reference.isAnyMember) fail(subject.place, "a send needs the channel's index", "pick one member, or use 'for'");
  check(reference.evaluation.hazards, place, into);
  const TypePtr& record = model_.messages[reference.symbol().index].type;
  const auto written =
      std::span(statement.value->operands).subspan(hasArguments ? 1 : statement.value->operands.size());
  Value message = construction(record, written, subject.place, context);
  std::vector<Term> faults;
  for (const Hazard& hazard : reference.evaluation.hazards) faults.push_back(hazard.when);
  for (const Hazard& hazard : message.hazards) faults.push_back(hazard.when);
  const std::vector<Term> arguments = flatten(pinned(std::move(message), place, into), *record, terms_).scalars;

  forTarget(reference.targets, place, into, [&](const Symbol& symbol, Block& branch) {
    const Channel& channel = model_.channels[model_.messages[symbol.index].channel];
    Statement sending{.kind = Statement::Kind::Send,
                      .index = symbol.index,
                      .value = {terms_.boolean(false)},
                      .values = arguments,
                      .place = place};
    if (channel.kind == Channel::Kind::Sync) {
      if (!isFirst) {
        fail(place,
             fmt::format("a send on the sync channel '{}' must be the first statement of a transition's action",
                         channel.name),
             "put its condition in the guard, and give each send a transition of its own");
      }
      // A send that faults waits for no receiver.
      return branch.push_back(
          {.kind = Statement::Kind::If, .value = {!terms_.any(faults)}, .body = {std::move(sending)}, .place = place});
    }
    spend(model_.variables[channel.variable].size(), place);
    const ChannelStore store(model_, symbol.index, arguments, place);
    sending.body = store.add();
    if (channel.lossy) {
      const Term isLost = newLocal(Sort::Bool);
      branch.push_back({.kind = Statement::Kind::Choose, .locals = {isLost}, .place = place});
      sending.value.term = isLost || store.isFull();
      sending.body = {{.kind = Statement::Kind::If,
                       .value = sending.value,
                       .body = {store.touch()},
                       .otherwise = std::move(sending.body),
                       .place = place}};
    } else if (!store.isFull().isFalse()) {
      sending.value.hazards.push_back({store.isFull(), place, fmt::format("the channel '{}' is full", channel.name)});
    }
    branch.push_back(std::move(sending));
  });
}

void Elaborator::addReceipt(Event& event) {
  const Channel& channel = model_.channels[model_.messages[event.message].channel];
  if (channel.kind == Channel::Kind::Sync) return;
  spend(model_.variables[channel.variable].size(), event.place);
  const ChannelStore store(model_, event.message, scalarsOf(event), event.place);
  event.possible = store.isOffered();
  Statement receiving{.kind = Statement::Kind::Receive,
                      .index = event.message,
                      .value = {terms_.boolean(channel.kind == Channel::Kind::Set)},
                      .values = scalarsOf(event),
                      .body = store.remove(),
                      .place = event.place};
  if (channel.duplicating) {
    receiving.value.term = newLocal(Sort::Bool);
    event.receipt.push_back({.kind = Statement::Kind::Choose, .locals = {receiving.value.term}, .place = event.place});
    receiving.body = {{.kind = Statement::Kind::If,
                       .value = receiving.value,
                       .otherwise = std::move(receiving.body),
                       .place = event.place}};
  }
  event.receipt.push_back(std::move(receiving));
}

Value Elaborator::messageAtom(const Symbol& symbol, bool isSent, const Expr* call, const Context& context) {
  if (call) requireUse(Use::Formula, *call, "a message");
  Value result{{}, {}, true};
  std::vector<Term> ways;
  const auto add = [&](const Value& way) {
    result.absorb(way);
    ways.push_back(way.term);
  };
  for (auto [index, end] = messagesOf(symbol, model_); index < end; ++index) {
    const Message& message = model_.messages[index];
    if (isSent || model_.channels[message.channel].kind == Channel::Kind::Sync) {
      add(sentAtom(message, call, context));
      continue;
    }
    for (const uint32_t event : message.events)
      add(call ? eventWith({.kind = Symbol::kEvent, .index = event}, *call, context) : Value::of(eventAtom(event)));
  }
  result.term = terms_.any(ways);
  return result;
}

Value Elaborator::sentAtom(const Message& message, const Expr* call, const Context& context) {
  if (call) requireUniverse(message, call->place, "a condition on its sending");
  Value result;
  std::vector<Term> ways;
  for (uint32_t i = 0; i < valuesToldApart(message); ++i) {
    ways.push_back(terms_.leaf(Role::Takes, message.signal(Message::Signal::Sent, i)));
    if (!call) continue;
    std::vector<Binding> bindings;
    bindings.reserve(message.type->fields.size());
    Context inner = context;
    inner.isExpansion = true;
    for (const Field& field : message.type->fields) {
      const Datum& argument = message.universe->values[i].items[bindings.size()];
      inner = inner.with(bindings.emplace_back(Binding{field.name, inner.bindings, argument}));
    }
    const Value way = withConditions(ways.back(), *call, message.type->fields, inner);
    result.absorb(way);
    ways.back() = way.term;
  }
  result.term = terms_.any(ways);
  return result;
}

Value Elaborator::sent(const Expr& subject, const Expr& whole, const Context& context) {
  requireUse(Use::Formula, whole, "'sent'");
  const Expr* call = subject.kind == ExprKind::Call ? &subject : nullptr;
  Reference reference =
      throughAlias(call ? *subject.operands[0] : subject, context, Symbol::kChannel | Symbol::kMessage);
  if (reference.symbol().kind != Symbol::kMessage && (call || reference.symbol().kind != Symbol::kChannel)) {
    fail(subject.place, fmt::format("expected a message after 'sent', found {}", describe(reference.symbol().kind)),
         "write 'sent channel.MESSAGE'");
  }
  spreadMembers(reference, subject.place);
  return combine(reference, whole, [&](const Symbol& symbol) { return messageAtom(symbol, true, call, context); });
}

/// A fifo offers one message at a time, so one item serves for all its receiving. Each value of a message that may be
/// lost or left in place has an item that says that this does not always happen.
void Elaborator::addChannelFairness(const Symbol& symbol, const syntax::Fairness& item, std::vector<Fairness>& into) {
  const Place place = item.item->place;
  const auto [first, end] = messagesOf(symbol, model_);
  const Channel& channel = model_.channels[model_.messages[first].channel];
  const bool isOrdered = channel.kind == Channel::Kind::Fifo || channel.kind == Channel::Kind::Sync;
  const Term anyReceipt = messageAtom(symbol, false, nullptr, {}).term;
  if (isOrdered) into.push_back({anyReceipt, item.strong, place});
  std::vector<Term> removals;
  for (uint32_t index = first; index < end; ++index) {
    const Message& message = model_.messages[index];
    growing_->messages[index].isFair = true;
    if (!isOrdered || channel.lossy) requireUniverse(message, place, "fairness");
    spend(valuesToldApart(message), place);
    for (uint32_t i = 0; i < valuesToldApart(message); ++i) {
      const auto signal = [&](Message::Signal what) { return terms_.leaf(Role::Takes, message.signal(what, i)); };
      removals.push_back(signal(Message::Signal::Removed));
      if (channel.lossy) {
        const Term hasRoom = !equal(channelSize(channel), model_.variables[channel.variable].type->length);
        into.push_back({signal(Message::Signal::Stored), true, place, signal(Message::Signal::Sent), hasRoom});
      }
      if (isOrdered) continue;
      std::vector<Term> receipts;
      for (const uint32_t event : message.events) {
        std::vector<Term> tests = scalarsOf(model_.events[event]);
        for (size_t j = 0; j < tests.size(); ++j) tests[j] = equal(tests[j], message.universe->scalars[i][j]);
        receipts.push_back(eventAtom(event) && terms_.all(tests));
      }
      into.push_back({terms_.any(receipts), item.strong, place});
      if (channel.duplicating)
        into.push_back({removals.back(), true, place, terms_.any(receipts), terms_.boolean(true)});
    }
  }
  if (isOrdered && channel.duplicating)
    into.push_back({terms_.any(removals), true, place, anyReceipt, terms_.boolean(true)});
}

}  // namespace fsmcheck::model
