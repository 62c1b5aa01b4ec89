#include "system/lower.hpp"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "system/chart/charts.hpp"
#include "system/lower/tiers.hpp"

namespace fsmcheck {
namespace {

using model::Transition;

class Lowering {
 public:
  explicit Lowering(const model::Model& model)
      : model_(model), tiers_(model, system_), parts_(model.events.size()), ownEvents_(model.machines.size()) {}

  System run() {
    system_.terms = model_.terms;
    system_.inputCount = model_.inputCount;
    system_.unsettled = model_.terms->boolean(false);
    for (const model::Slot& slot : model_.slots) system_.variables.push_back({slot.name, slot.term, slot.initial});
    for (const model::Fairness& item : model_.fairness) system_.fairness.push_back({item.step, item.strong});
    for (uint32_t event = 0; event < model_.events.size(); ++event) {
      const uint32_t owner = model_.machines.size() == 1 ? 0 : model_.events[event].machine;
      if (owner != kNone) ownEvents_[owner].push_back(event);
    }

    uint32_t next = 0;
    for (uint32_t machine = 0; machine < model_.machines.size(); ++machine) {
      const uint32_t first = next;
      while (next < model_.transitions.size() && model_.transitions[next].machine == machine) ++next;
      if (!model_.machines[machine].chart) addFlatMachine(machine, first, next);
    }
    addActions();
    chart::addCharts(model_, system_);
    return std::move(system_);
  }

 private:
  /// Its transitions are the model's from `first` up to `end`.
  void addFlatMachine(uint32_t index, uint32_t first, uint32_t end) {
    const model::Machine& machine = model_.machines[index];
    absl::flat_hash_map<uint32_t, std::vector<uint32_t>> rows;  // By event.
    for (uint32_t row = first; row < end; ++row) rows[model_.transitions[row].event].push_back(row);
    const auto take = [&](uint32_t event) {
      std::vector<uint32_t> taken = std::move(rows[event]);
      rows.erase(event);
      const auto bySource = [&](uint32_t a, uint32_t b) {
        return model_.transitions[a].source < model_.transitions[b].source;
      };
      if (!std::is_sorted(taken.begin(), taken.end(), bySource)) std::stable_sort(taken.begin(), taken.end(), bySource);
      return taken;
    };

    if (const std::vector<uint32_t> silent = take(Transition::kSilent); !silent.empty()) {
      silent_.push_back({index, machine.control, false, tiers_.movesOf(machine, silent, {})});
    }
    const std::vector<uint32_t> fallback = take(Transition::kElse);
    absl::flat_hash_map<uint32_t, bool> listens;  // For each event that it takes part in.
    for (const uint32_t event : machine.listens) listens[event] = true;
    for (const auto& entry : rows) listens.try_emplace(entry.first, false);
    if (!fallback.empty()) {
      for (const uint32_t event : ownEvents_[index]) listens.try_emplace(event, false);
    }
    std::vector<std::pair<uint32_t, bool>> events(listens.begin(), listens.end());
    std::sort(events.begin(), events.end());
    for (const auto& [event, isListener] : events) {
      parts_[event].push_back({index, machine.control, isListener, tiers_.movesOf(machine, take(event), fallback)});
    }
  }

  /// An event that no machine takes part in has no action.
  void addActions() {
    for (uint32_t event = 0; event < parts_.size(); ++event) {
      if (parts_[event].empty()) continue;
      Action& action = system_.actions.emplace_back(Action{event, {}, std::move(parts_[event])});
      for (const model::Parameter& each : model_.events[event].parameters) action.arguments.push_back(each.term);
    }
    for (Part& part : silent_) system_.actions.emplace_back().parts.push_back(std::move(part));
  }

  const model::Model& model_;
  System system_;
  Tiers tiers_;
  std::vector<std::vector<Part>> parts_;  // By event.
  std::vector<Part> silent_;
  std::vector<std::vector<uint32_t>> ownEvents_;  // By machine. In a spec with one machine, every event is its own.
};

}  // namespace

System lower(const model::Model& model) { return Lowering(model).run(); }

}  // namespace fsmcheck
