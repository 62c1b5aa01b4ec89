#include "check/messages.hpp"

#include <deque>
#include <map>

#include "model/data/text.hpp"
#include "system/firing.hpp"

namespace fsmcheck {

std::vector<TraceMessage> messagesOf(const LoadedSpec& spec, const Execution& execution) {
  const model::Model& model = spec.model;
  std::vector<TraceMessage> messages;
  if (model.channels.empty()) return messages;
  std::map<std::pair<uint32_t, std::vector<Number>>, std::deque<size_t>> waiting;
  const auto follow = [&](const Step& step, std::optional<size_t> index) {
    for (const Transferred& each : step.transfers) {
      const model::Channel& channel = model.channelOf(each.message);
      const std::string& machine = model.machines[each.machine].name;
      std::deque<size_t>& equals = waiting[{each.message, each.values}];
      if (each.isSend && !step.fault) {
        if (!each.isVoid) equals.push_back(messages.size());
        messages.push_back({channel.name, model::shownValue(*model.messages[each.message].type, each.values), machine,
                            index, each.isVoid});
        messages.back().value.kind = Value::Kind::Message;
      } else if (!each.isSend && index && !equals.empty()) {
        messages[channel.kind == model::Channel::Kind::Set ? equals.back() : equals.front()].receipts.push_back(
            {machine, *index});
        if (!each.isVoid) equals.pop_front();
      }
    }
  };
  Step start{.after = execution.unsettledStart};
  for (const Firing& firing : execution.settling) fire(spec.system, firing, start);
  follow(start, std::nullopt);
  for (size_t i = 0; i < execution.steps.size(); ++i) follow(execution.steps[i], i);
  return messages;
}

}  // namespace fsmcheck
