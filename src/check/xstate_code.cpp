#include "check/xstate_code.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace fsmcheck {

using syntax::XstateCode;

const XstateCode* xstateCodeOf(const LoadedSpec& spec, const model::Machine& machine) {
  for (const auto& code : spec.origin.allXstate) {
    // An import renames the machine, but its states keep their places.
    const auto isOwn = [&](const model::State& state) {
      const auto own = code->states.find(state.name);
      return own != code->states.end() && own->second.place.source == state.place.source &&
             own->second.place.offset == state.place.offset;
    };
    if (std::any_of(machine.states.begin(), machine.states.end(), isOwn)) return code.get();
  }
  return nullptr;
}

// A transition keeps the place of its code. A helper function may give several that one place.
std::vector<const XstateCode::Transition*> writtenTransitions(const model::Model& model, uint32_t machine,
                                                              const XstateCode& code) {
  std::map<std::pair<const Source*, uint32_t>, std::vector<const XstateCode::Transition*>> byPlace;
  for (const XstateCode::Transition& each : code.transitions)
    byPlace[{each.place.source, each.place.offset}].push_back(&each);
  const std::vector<model::State>& states = model.machines[machine].states;
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, size_t> seen;
  std::vector<const XstateCode::Transition*> result(model.transitions.size());
  for (size_t index = 0; index < result.size(); ++index) {
    const model::Transition& row = model.transitions[index];
    if (row.machine != machine || row.added) continue;
    std::vector<const XstateCode::Transition*> written = byPlace[{row.place.source, row.place.offset}];
    const std::string& source = row.source < states.size() ? states[row.source].name : code.root;
    if (written.size() > 1) std::erase_if(written, [&](const auto* each) { return each->state != source; });
    if (written.size() > 1 && row.event < model.events.size()) {
      std::erase_if(written, [&](const auto* each) {
        return std::count(each->events.begin(), each->events.end(), model.events[row.event].name) == 0;
      });
    }
    if (!written.empty()) result[index] = written[seen[{row.place.offset, row.source, row.event}]++ % written.size()];
  }
  return result;
}

}  // namespace fsmcheck
