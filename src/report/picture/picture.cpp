#include "report/picture/picture.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <absl/strings/ascii.h>

#include "report/text.hpp"

namespace fsmcheck::report {
namespace {

constexpr size_t kLongestText = 160;
constexpr size_t kLongestAction = 120;

std::string shortened(std::string_view text, size_t most = kLongestText) {
  std::string shown = printable(text);
  size_t characters = 0;
  for (size_t at = 0; at < shown.size(); ++at) {
    const bool startsCharacter = (shown[at] & 0xC0) != 0x80;
    if (startsCharacter && ++characters > most) return shown.substr(0, at) + "…";
  }
  return shown;
}

std::string actionText(std::string action) {
  std::replace(action.begin(), action.end(), '\n', ' ');
  absl::RemoveExtraAsciiWhitespace(&action);
  return shortened(action, kLongestAction);
}

Label labelOf(const Diagram::Transition& transition, Mark mark) {
  std::vector<std::string> parts;
  if (!transition.guard.empty()) parts.push_back('[' + shortened(transition.guard) + ']');
  if (!transition.outputs.empty()) parts.push_back("/ " + shortened(joined(transition.outputs)));
  return {{}, joined(parts, " "), actionText(transition.action), std::move(mark)};
}

}  // namespace

Picture::Picture(const Diagram& diagram, Overlay overlay)
    : Picture(diagram, std::move(overlay), diagram.machines, false) {}

Picture Picture::toLight(const Diagram& diagram, uint32_t machine) { return {diagram, {}, {machine}, true}; }

Picture::Picture(const Diagram& diagram, Overlay overlay, std::vector<uint32_t> machines, bool isToLight)
    : diagram(diagram), overlay(std::move(overlay)), machines(std::move(machines)), isToLight(isToLight) {
  const uint32_t first = firstState();
  std::map<std::tuple<uint32_t, uint32_t, bool>, size_t> arrowIndices;
  std::map<std::tuple<size_t, bool, std::string, std::string, std::string, Tone, std::string>, size_t> labelIndices;
  for (uint32_t index = 0; index < diagram.transitions.size(); ++index) {
    const Diagram::Transition& transition = diagram.transitions[index];
    const uint32_t source = transition.source;
    if (transition.added || source < first || source > this->machines.back()) continue;
    const bool stays =
        transition.targets.empty() && !diagram.states[source].children.empty() && !diagram.isMachine(source);
    const Label label = labelOf(transition, this->overlay.markOf(index));
    for (const uint32_t target : transition.targets.empty() ? std::vector{source} : transition.targets) {
      const size_t at = arrowIndices.try_emplace({source, target, stays}, arrows.size()).first->second;
      if (at == arrows.size()) arrows.push_back({source, target, stays});
      Arrow& arrow = arrows[at];
      arrow.tone = std::max(arrow.tone, label.mark.tone);

      const bool isSilent = transition.event.empty();
      const auto [entry, isNew] =
          labelIndices.try_emplace({at, isSilent, isToLight ? transition.event : "", label.condition, transition.action,
                                    label.mark.tone, label.mark.note},
                                   arrow.labels.size());
      if (isNew) arrow.labels.push_back(label);
      Label& merged = arrow.labels[entry->second];
      merged.transitions.push_back(index);
      if (!isSilent) merged.events.push_back(shortened(transition.event));
    }
  }
}

std::string Picture::nameOf(uint32_t state) const {
  const Diagram::State& named = diagram.states[state];
  return shortened(named.caption.empty() ? named.name : named.caption);
}

std::vector<std::string> Picture::notesOf(uint32_t state) const {
  std::vector<std::string> actions;
  for (const std::string& each : diagram.states[state].timing) actions.push_back(actionText(each));
  if (const std::string& entry = diagram.states[state].entry; !entry.empty())
    actions.push_back("entry / " + actionText(entry));
  if (const std::string& exit = diagram.states[state].exit; !exit.empty())
    actions.push_back("exit / " + actionText(exit));
  return actions;
}

uint32_t Picture::firstState() const {
  const auto machine = std::lower_bound(diagram.machines.begin(), diagram.machines.end(), machines.front());
  return machine == diagram.machines.begin() ? 0 : *std::prev(machine) + 1;
}

bool Picture::hasWildcard(uint32_t machine) const {
  return !diagram.states[machine].timing.empty() ||
         std::any_of(arrows.begin(), arrows.end(), [&](const Arrow& arrow) { return arrow.source == machine; });
}

}  // namespace fsmcheck::report
