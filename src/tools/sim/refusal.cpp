#include "tools/sim/refusal.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/diagnostics.hpp"
#include "model/atoms.hpp"
#include "model/chart.hpp"
#include "system/firing.hpp"
#include "system/timing.hpp"
#include "term/walk.hpp"
#include "tools/cover/blame.hpp"
#include "tools/replay/deadline.hpp"

namespace fsmcheck {
namespace {

std::string writtenText(const Value& value) {
  if (!value.text.empty()) return value.text;
  std::vector<std::string> items;
  for (const Value& item : value.items) items.push_back(writtenText(item));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

class RefusalExplainer {
 public:
  RefusalExplainer(const LoadedSpec& spec, const State& state, const EventCall& call, uint32_t action)
      : spec_(spec),
        model_(spec.model),
        state_(state),
        index_(call.event),
        event_(model_.events[call.event]),
        firing_{action} {
    for (size_t i = 0; i < call.arguments.size(); ++i)
      firing_.inputs.emplace_back(event_.parameters[i].term.index(), call.arguments[i]);
  }

  std::vector<Diagnostic> explain() {
    if (model_.isRendezvous(event_)) {
      note(event_.place, fmt::format("{} is received only within the step that sends it", event_.name));
    } else if (firing_.action == kNone) {
      note(event_.place, fmt::format("no transition takes {}", event_.name));
    } else if (event_.message != kNone && !holds(event_.possible)) {
      note(event_.place, fmt::format("that message is not there to be received{}", valuesReadBy(event_.possible)));
    } else {
      const std::vector<Part>& parts = spec_.system.actions[firing_.action].parts;
      const bool allListen = std::all_of(parts.begin(), parts.end(), [](const Part& part) { return part.listens; });
      for (const Part& part : parts) {
        if (part.machine != kNone && (allListen || !part.listens) && enabledMoves(part, state_, firing_).empty())
          blameMachine(part.machine);
      }
    }
    return std::move(notes_);
  }

 private:
  bool holds(Term term) const { return evaluate(term, state_, firing_).isTrue(); }

  void note(Place place, std::string message) {
    notes_.push_back(diagnose(Diagnostic::Severity::Note, place, std::move(message)));
  }

  void blameMachine(uint32_t index) {
    constexpr size_t kMostListed = 8;
    const model::Machine& machine = model_.machines[index];
    std::vector<std::string_view> sources;
    Place place = machine.place;
    const size_t before = notes_.size();
    for (const model::Transition& row : model_.transitions) {
      if (row.machine != index || row.event != index_) continue;
      if (row.source == model::Transition::kEverySource || holds(model::isIn(model_, index, row.source))) {
        blameTransition(row);
      } else if (std::count(sources.begin(), sources.end(), sourceName(model_, row)) == 0) {
        if (sources.empty()) place = row.place;
        sources.push_back(sourceName(model_, row));
      }
    }
    if (notes_.size() > before) return;
    if (sources.size() > kMostListed) {
      sources.resize(kMostListed);
      sources.emplace_back("…");
    }
    std::vector<std::string_view> leaves;
    for (const uint32_t leaf : model::activeLeaves(machine, state_)) leaves.push_back(machine.states[leaf].name);
    note(place, fmt::format("{} is in {}, and takes {} {}{}", machine.name, fmt::join(leaves, ", "), event_.name,
                            sources.empty() ? "nowhere" : "only in ", fmt::join(sources, ", ")));
  }

  /// The model's guard also says that given arguments match and that blocking sends fit.
  void blameTransition(const model::Transition& row) {
    const model::Behaviour& behaviour = model_.behaviours[row.behaviour];
    const std::string subject = fmt::format("{}: {}", model_.machines[row.machine].name, transitionText(model_, row));
    if (!holds(behaviour.guard.term)) {
      note(behaviour.guardPlace.source ? behaviour.guardPlace : row.place,
           fmt::format("{} is not enabled{}", subject, valuesReadBy(behaviour.guard.term)));
    } else if (!behaviour.offer.empty()) {
      note(row.place, subject + " waits for a machine to receive its message");
    } else {
      note(row.place, subject + " cannot be taken here");
    }
  }

  std::string valuesReadBy(Term term) const {
    const std::vector<Term> read = leaves(term, Role::State);
    const auto isRead = [&](uint32_t first, uint32_t count) {
      return std::any_of(read.begin(), read.end(), [&](Term leaf) { return leaf.index() - first < count; });
    };
    std::vector<std::string> items;
    for (const model::Machine& machine : model_.machines) {
      if (!isRead(machine.control, 1)) continue;
      items.push_back(
          fmt::format("{} = {}", machine.name, machine.states[model::activeLeaves(machine, state_).front()].name));
    }
    for (const model::Variable& variable : model_.variables) {
      if (!isRead(variable.firstSlot, variable.size())) continue;
      const Value value = model::shownValue(*variable.type, std::span(state_).subspan(variable.firstSlot));
      items.push_back(fmt::format("{} = {}", variable.name, shortened(writtenText(value))));
    }
    return items.empty() ? "" : fmt::format(", since {}", fmt::join(items, ", "));
  }

  const LoadedSpec& spec_;
  const model::Model& model_;
  const State& state_;
  const uint32_t index_;
  const model::Event& event_;
  Firing firing_;
  std::vector<Diagnostic> notes_;
};

}  // namespace

std::vector<Diagnostic> explainRefusal(const LoadedSpec& spec, const EventSteps& steps, const State& state,
                                       const EventCall& call) {
  const uint32_t action = steps.actionOf(call.event);
  std::vector<Diagnostic> notes = RefusalExplainer(spec, state, call, action).explain();
  const auto add = [&](std::string message) {
    notes.push_back(diagnose(Diagnostic::Severity::Note, {}, std::move(message)));
  };
  for (const Number& length : tellingWaits(spec.system, state)) {
    bool isComplete = true;
    if (steps.from(advanced(spec.system, state, length), action, call.arguments, isComplete).empty()) continue;
    if (length != 0) add(fmt::format("it can happen after 'wait {}'", length.toString()));
    return notes;
  }
  if (notes.empty()) add("it would break an invariant, or a machine in a committed state must move first");
  return notes;
}

std::vector<Diagnostic> explainWait(const LoadedSpec& spec, const State& state, const Number& length) {
  if (allowsWait(spec.system, state, length)) return {};
  return {logs::deadlineAt(spec, *spec.system.timing, state, advanced(spec.system, state, length))};
}

}  // namespace fsmcheck
