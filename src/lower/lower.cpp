#include "lower/lower.hpp"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "lower/chart/charts.hpp"
#include "lower/chart/free_choices.hpp"
#include "lower/chart/safe_start.hpp"
#include "lower/rendezvous.hpp"
#include "lower/start_condition.hpp"
#include "lower/structure.hpp"
#include "lower/tiers.hpp"
#include "lower/time.hpp"

namespace fsmcheck {
namespace {

using model::Transition;

class Lowering {
 public:
  explicit Lowering(const model::Model& model)
      : model_(model), tiers_(model, system_), parts_(model.events.size()), ownEvents_(model.machines.size()) {}

  System run(bool tracksTime) {
    system_.terms = model_.terms;
    system_.inputCount = model_.inputCount;
    system_.unsettled = model_.terms->boolean(false);
    for (const model::Slot& slot : model_.slots) system_.variables.push_back({slot.name, slot.term, slot.initial});
    for (const model::Fairness& item : model_.fairness)
      system_.fairness.push_back({item.step, item.strong, item.offered, item.hasRoom});
    addStartCondition(model_, system_);
    for (uint32_t event = 0; event < model_.events.size(); ++event) {
      const uint32_t owner = model_.machines.size() == 1 ? 0 : model_.events[event].machine;
      if (owner != kNone && model_.events[event].message == kNone) ownEvents_[owner].push_back(event);
    }

    // Every machine is sized before any is expanded, so that a spec which is too large is refused at once.
    std::vector<Plan> plans;
    uint32_t next = 0;
    for (uint32_t machine = 0; machine < model_.machines.size(); ++machine) {
      const uint32_t first = next;
      while (next < model_.transitions.size() && model_.transitions[next].machine == machine) ++next;
      if (!model_.machines[machine].chart) plans.push_back(plan(machine, first, next));
    }
    for (const Plan& each : plans) addFlatMachine(each);
    addActions();
    chart::addCharts(model_, system_);
    joinRendezvous(model_, system_);
    addTime(model_, tracksTime, system_);
    chart::addFreeChoices(model_, system_);
    chart::requireSafeStart(system_);
    requireStartWithinInvariants(model_, system_);
    addStructure(model_, system_);
    return std::move(system_);
  }

 private:
  /// A flat machine's transitions by event, and the events that it takes part in.
  struct Plan {
    uint32_t machine = 0;
    absl::flat_hash_map<uint32_t, std::vector<uint32_t>> rows;  // Each in order of source.
    std::vector<std::pair<uint32_t, bool>> events;              // In order, with whether it only listens.

    std::span<const uint32_t> rowsOf(uint32_t event) const {
      const auto found = rows.find(event);
      return found == rows.end() ? std::span<const uint32_t>() : found->second;
    }
  };

  /// Its transitions are the model's from `first` up to `end`.
  Plan plan(uint32_t index, uint32_t first, uint32_t end) {
    const model::Machine& machine = model_.machines[index];
    Plan plan{index};
    for (uint32_t row = first; row < end; ++row) plan.rows[model_.transitions[row].event].push_back(row);
    const auto bySource = [&](uint32_t a, uint32_t b) {
      return model_.transitions[a].source < model_.transitions[b].source;
    };
    absl::flat_hash_map<uint32_t, bool> listens;
    for (const uint32_t event : machine.listens) listens[event] = true;
    for (auto& [event, rows] : plan.rows) {
      if (!std::is_sorted(rows.begin(), rows.end(), bySource)) std::stable_sort(rows.begin(), rows.end(), bySource);
      if (event != Transition::kSilent && event != Transition::kElse) listens.try_emplace(event, false);
    }
    if (plan.rows.contains(Transition::kElse)) {
      for (const uint32_t event : ownEvents_[index]) listens.try_emplace(event, false);
    }
    plan.events.assign(listens.begin(), listens.end());
    std::sort(plan.events.begin(), plan.events.end());
    for (uint32_t row = first; row < end; ++row) tiers_.requireRoom(row, plan.events.size());
    return plan;
  }

  void addFlatMachine(const Plan& plan) {
    const model::Machine& machine = model_.machines[plan.machine];
    if (const auto silent = plan.rowsOf(Transition::kSilent); !silent.empty())
      silent_.push_back({plan.machine, machine.control, false, tiers_.movesOf(machine, silent, {}, {})});
    const auto fallback = plan.rowsOf(Transition::kElse);
    for (const auto& [event, isListener] : plan.events) {
      const model::Event& declared = model_.events[event];
      const auto otherwise = declared.message == kNone ? fallback : std::span<const uint32_t>();
      parts_[event].push_back({plan.machine, machine.control, isListener,
                               tiers_.movesOf(machine, plan.rowsOf(event), otherwise, declared.possible)});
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

System lower(const model::Model& model) { return Lowering(model).run(needsTime(model)); }

System lowerWithTime(const model::Model& model) { return Lowering(model).run(true); }

}  // namespace fsmcheck
