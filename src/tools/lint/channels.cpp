// Messages that nothing receives, and those that block their channel for good.
#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/atoms.hpp"
#include "model/data/text.hpp"
#include "tools/lint/linter.hpp"

namespace fsmcheck {
namespace {

/// In a family, it is a finding only if it is so for every member.
void findUnreceived(Linter& linter) {
  std::set<Written> settled;
  for (const model::Message& message : linter.model.messages) {
    if (!message.events.empty()) settled.insert(writtenAt(message.place));
  }
  for (const model::Message& message : linter.model.messages) {
    if (!settled.insert(writtenAt(message.place)).second) continue;
    linter.report("unreceived-message",
                  {message.place, fmt::format("nothing receives '{}'", message.name),
                   fmt::format("add a transition such as '* + {}'", message.name)},
                  "no transition names it");
  }
}

/// What is left over for machines that can still finish holds nobody up.
void probeBlocked(Linter& linter, const model::Channel& channel) {
  const model::Model& model = linter.model;
  const model::Variable& held = model.variables[channel.variable];
  const bool isFifo = channel.kind == model::Channel::Kind::Fifo;
  std::vector<Term> receipts;
  std::vector<Term> finished;
  for (size_t i = 0; i < channel.messages->fields.size(); ++i) {
    for (const uint32_t event : model.messages[channel.firstMessage + i].events) {
      receipts.push_back(model.terms->leaf(Role::Event, event));
      finished.push_back(model::isTerminal(model, model.events[event].machine));
    }
  }
  if (receipts.empty()) return;
  const Term size = model.slots[held.firstSlot].term;
  const Term isInTheWay = isFifo ? !equal(size, 0) : equal(size, held.type->length);
  const auto goal = [&linter, isInTheWay, any = model.terms->any(receipts), done = model.terms->all(finished)] {
    return Goal{StrandedGoal{isInTheWay, linter.enabledness.resolve(enabled(any)) || done}};
  };
  const auto word = [&channel, &held, isFifo](const Execution& witness) -> Probe::Wording {
    const State& state = witness.state(witness.steps.size());
    const Value contents = model::shownValue(*held.type, std::span(state).subspan(held.firstSlot));
    std::vector<std::string_view> stuck;
    for (const Value& message : std::span(contents.items).first(isFifo ? 1 : contents.items.size()))
      stuck.push_back(message.text);
    return {channel.place,
            fmt::format("{} can block '{}' for good: nothing will ever receive {}", fmt::join(stuck, ", "),
                        channel.name, stuck.size() == 1 ? "it" : "them"),
            fmt::format("to drop what is not expected, add '* + {}'", channel.name), channel.name};
  };
  linter.add(
      {"blocked-channel", channel.place, {}, fmt::format("whether '{}' can be blocked", channel.name), goal, word});
}

}  // namespace

void findStuckMessages(Linter& linter) {
  findUnreceived(linter);
  for (const model::Channel& channel : linter.model.channels) {
    if (channel.kind == model::Channel::Kind::Fifo || channel.kind == model::Channel::Kind::Bag)
      probeBlocked(linter, channel);
  }
}

}  // namespace fsmcheck
