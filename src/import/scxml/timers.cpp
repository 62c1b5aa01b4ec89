#include "import/scxml/timers.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace fsmcheck::scxml {
namespace {

using js::append;
using js::assignment;
using js::Block;
using js::ExprKind;
using js::ExprPtr;
using js::truthValue;

/// Past this many, only timers that one block starts keep their order, since the flags grow with the square.
constexpr size_t kMostOrdered = 24;

/// Processors differ on equal delays, but the queue of events with no delay is in order.
bool comesFirst(const Send& earlier, const Send& later) {
  return earlier.delay && later.delay &&
         (*earlier.delay < *later.delay || (!earlier.isDelayed() && !later.isDelayed()));
}

/// Node takes whole milliseconds, and strikes at once if they overflow.
int64_t leastDelayOf(const Send& send) {
  const double delay = send.delay.value_or(0);
  return delay > 0 && delay <= INT32_MAX ? static_cast<int64_t>(delay) : 0;
}

/// The element whose actions run together with this one's: a state for its `<onentry>`s, or else its parent.
Element occasionOf(const Document& document, Element action) {
  return document.nameOf(action.parent()) == "onentry" ? action.parent().parent() : action.parent();
}

/// The `<send>` that keeps its id in a location, if nothing else may write there.
Element onlyWriterOf(const Document& document, const std::string& location) {
  std::vector<Element> writers;
  std::copy_if(document.elements().begin(), document.elements().end(), std::back_inserter(writers), [&](Element each) {
    return location == each.attribute("idlocation").value() || location == each.attribute("location").value() ||
           document.nameOf(each) == "script";
  });
  return writers.size() == 1 && document.nameOf(writers[0]) == "send" ? writers[0] : Element();
}

}  // namespace

Timers::Timers(const Document& document, const Events& events, js::Data& data) : document_(document) {
  std::map<std::string, size_t> byKey;
  std::map<std::string, size_t> counts;
  for (const Element element : document.elements("send")) {
    const Send send(element);
    if (send.to != Send::To::Self || !send.event || !events.isTaken(*send.event)) continue;
    const std::string key = fmt::format("{} {} {} {}", *send.event, send.delay.value_or(-1),
                                        element.attribute("id").value(), element.attribute("idlocation").value());
    const auto [entry, isNew] = byKey.try_emplace(key, timers_.size());
    positions_[element] = entry->second;
    if (!isNew) continue;
    const size_t number = ++counts[*send.event];
    const std::string name = number == 1 ? *send.event : fmt::format("{}.{}", *send.event, number);
    timers_.push_back({element, send, data.takeUnused("pending." + name), events.isTimeout(*send.event) ? 2 : 1});
    const bool isTimer = send.isDelayed() || events.isTimeout(*send.event);
    if (number == 1) steps_[*send.event] = data.takeUnused((isTimer ? "timer." : "queued.") + *send.event);
  }
  const auto nameOf = [](const Timer& timer) { return timer.pending.substr(timer.pending.find('.') + 1); };
  for (Timer& later : timers_) {
    // The order of events that the environment may send too would show nowhere.
    for (size_t i = 0; i < timers_.size() && later.most > 1; ++i) {
      const Timer& earlier = timers_[i];
      const bool isNear = occasionOf(document, earlier.element) == occasionOf(document, later.element);
      if (&earlier == &later || !comesFirst(earlier.send, later.send) || (timers_.size() > kMostOrdered && !isNear))
        continue;
      later.waitsFor[i] = data.takeUnused(fmt::format("order.{}.before.{}", nameOf(earlier), nameOf(later)));
    }
  }
}

ExprPtr Timers::counts(const Timer& timer, ExprKind comparison, int count) const {
  return js::binary(comparison, js::variable(timer.pending, document_.place(timer.element)), js::numeral(count));
}

ExprPtr Timers::isDue(const Timer& timer) const {
  ExprPtr due = counts(timer, ExprKind::Greater, 0);
  for (const auto& entry : timer.waitsFor)
    due = js::both(due, js::negation(js::variable(entry.second, document_.place(timer.element))));
  return due;
}

Block Timers::release(size_t index, Place place) const {
  Block block;
  for (const Timer& timer : timers_) {
    for (const auto& [other, flag] : timer.waitsFor) {
      if (other == index || &timer == &timers_[index]) block.push_back(assignment(flag, truthValue(false), place));
    }
  }
  return block;
}

Block Timers::takeOne(size_t index, Place place) const {
  const Timer& timer = timers_[index];
  const ExprPtr isLast = js::unknown(fmt::format("no other '{}' is pending", *timer.send.event), place);
  Block block = release(index, place);
  js::appendIf(block, timer.most > 1 ? js::either(counts(timer, ExprKind::Less, 2), isLast) : truthValue(true),
               {assignment(timer.pending, js::numeral(0), place)}, {}, place);
  return block;
}

/// The timers that are sure to have been started by the same actions, and so at the same time.
std::vector<size_t> Timers::startedJustBefore(Element send) const {
  std::vector<size_t> found;
  // The branches of an <if> are its children alike.
  if (document_.nameOf(send.parent()) == "if") return found;
  for (const auto& [other, index] : positions_) {
    const bool isEarlier = document_.place(other).offset < document_.place(send).offset;
    if (isEarlier && occasionOf(document_, other) == occasionOf(document_, send)) found.push_back(index);
  }
  return found;
}

Block Timers::start(Element send) const {
  Block block;
  if (!positions_.contains(send)) return block;
  const size_t index = positions_.at(send);
  const Timer& timer = timers_[index];
  const Place place = document_.place(send);
  for (const size_t before : startedJustBefore(send)) {
    const Timer& longer = timers_[before];
    if (!longer.send.isDelayed() || !longer.waitsFor.contains(index)) continue;
    js::appendIf(block, counts(longer, ExprKind::Equal, 1),
                 {assignment(longer.waitsFor.at(index), truthValue(true), place)}, {}, place);
  }
  // The flags are about the oldest event of each timer.
  Block first = {assignment(timer.pending, js::numeral(1), place)};
  for (const auto& [other, flag] : timer.waitsFor)
    first.push_back(assignment(flag, counts(timers_[other], ExprKind::Greater, 0), place));
  js::appendIf(block, timer.most > 1 ? counts(timer, ExprKind::Equal, 0) : truthValue(true), std::move(first),
               {assignment(timer.pending, js::numeral(2), place)}, place);
  // Once two events share an id, a <cancel> may miss either.
  const std::string_view id = send.attribute("id").value();
  for (const Timer& other : timers_) {
    if (&other == &timer || id.empty() || id != other.element.attribute("id").value()) continue;
    js::appendIf(block, counts(other, ExprKind::Greater, 0),
                 {assignment(timer.pending, js::numeral(timer.most), place),
                  assignment(other.pending, js::numeral(other.most), place)},
                 {}, place);
  }
  return block;
}

/// Of several events that are pending under one id, some processors cancel all and some only one.
Block Timers::cancel(Element cancel) const {
  const Place place = document_.place(cancel);
  const std::optional<std::string> id = constantOf(cancel, "sendid");
  const std::string holder = cancel.attribute("sendidexpr").value();
  const Element held = id ? Element() : onlyWriterOf(document_, holder);
  Block block;
  for (size_t index = 0; index < timers_.size(); ++index) {
    const Element element = timers_[index].element;
    const std::string_view own = element.attribute("id").value();
    if (!timers_[index].send.isDelayed() || (own.empty() && !element.attribute("idlocation"))) continue;
    ExprPtr hits = truthValue(id ? *id == own : element == held);
    if (!id && !held)
      hits = js::unknown(fmt::format("{} is the id of '{}'", holder, *timers_[index].send.event), place);
    js::appendIf(block, hits, takeOne(index, place), {}, place);
  }
  return block;
}

void Timers::declare(syntax::Body& body) const {
  std::set<std::string> declared;
  for (size_t index = 0; index < timers_.size(); ++index) {
    const Timer& timer = timers_[index];
    const Place place = document_.place(timer.element);
    const syntax::Type count{.range = syntax::Range{js::numeral(0), js::numeral(timer.most)}, .place = place};
    body.variables.push_back({.name = {timer.pending, place}, .type = count, .initial = js::numeral(0), .added = true});
    for (const auto& entry : timer.waitsFor) body.variables.push_back(flagNamed({entry.second, place}));

    const syntax::Name step{steps_.at(*timer.send.event), place};
    if (timer.most > 1) body.delays.push_back({step, {timer.pending, place}, leastDelayOf(timer.send)});
    if (declared.insert(step.text).second) {
      body.events.push_back({.name = step, .added = true});
      body.fairness.push_back({js::variable(step.text, place)});
    }
    // The first transition that is enabled is taken, so each must leave room for the later ones of its step.
    ExprPtr isOtherDue = truthValue(false);
    for (size_t later = index + 1; later < timers_.size(); ++later) {
      if (timers_[later].send.event == timer.send.event) isOtherDue = js::either(isOtherDue, isDue(timers_[later]));
    }
    const ExprPtr isFirst = js::unknown(fmt::format("this '{}' arrives before the others", *timer.send.event), place);
    syntax::Transition& arrival = body.transitions.emplace_back(
        syntax::Transition{.triggers = {{step}}, .action = takeOne(index, place), .place = place, .added = true});
    arrival.guard = js::both(isDue(timer), js::either(js::negation(isOtherDue), isFirst));
    arrival.action.push_back(js::raising(*timer.send.event, place));
  }
}

}  // namespace fsmcheck::scxml
