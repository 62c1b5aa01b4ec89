#include "lower/structure.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "model/data/layout.hpp"

namespace fsmcheck {
namespace {

using model::Type;

void addCollections(const model::Model& model, System& system) {
  std::vector<const model::Channel*> channels(model.variables.size());
  for (const model::Channel& channel : model.channels) {
    if (channel.variable != kNone) channels[channel.variable] = &channel;
  }
  for (size_t i = 0; i < model.variables.size(); ++i) {
    const model::Variable& variable = model.variables[i];
    const Type& type = *variable.type;
    const model::Channel* channel = channels[i];
    if (!channel && !type.is(Type::Kind::Set)) continue;
    const auto kind = type.is(Type::Kind::Set)                      ? Collection::Kind::Set
                      : type.is(Type::Kind::List) && !type.isSorted ? Collection::Kind::Fifo
                                                                    : Collection::Kind::Bag;
    Collection& added = system.collections.emplace_back(Collection{kind, variable.firstSlot, variable.size()});
    if (!channel) continue;
    using enum Collection::Full;
    added.isChannel = true;
    added.whenFull = channel->blocking ? Blocks : channel->lossy ? Loses : Faults;
    added.isMeasured = channel->isMeasured;
    added.firstMessage = channel->firstMessage;
    added.messages = channel->messages->fields.size();
  }
}

/// Where two machines may assign a variable in one step, even storing what it holds is a fault.
void dropIdleAssignments(const model::Model& model, System& system) {
  std::vector<bool> mayDrop;
  for (const model::Variable& variable : model.variables) {
    const Type* inner = variable.type.get();
    while (inner->is(Type::Kind::Array)) inner = inner->element.get();
    if (inner->isScalar()) continue;
    mayDrop.resize(system.variables.size());
    std::fill_n(mayDrop.begin() + variable.firstSlot, variable.size(), true);
  }
  if (mayDrop.empty()) return;
  for (const Action& action : system.actions) {
    for (const uint32_t variable : contestedVariables(system, action)) mayDrop[variable] = false;
  }
  for (Effect& effect : system.effects) {
    std::erase_if(effect.assignments, [&](const Assignment& each) {
      return mayDrop[each.variable] && each.value == system.variables[each.variable].term;
    });
  }
}

/// Nothing where a swap is more than moving variables and renaming values: a sorted bag would have to be sorted again,
/// and what a statechart or an `unknown` keeps hidden is not known here.
std::optional<Symmetry> symmetryOf(const Type& type, const model::Model& model, const System& system) {
  constexpr uint64_t kMostEntries = 1 << 24;
  const auto size = static_cast<uint32_t>(std::min<double>(model::countValues(type), kMostEntries));
  if (size < 2 || size * system.variables.size() > kMostEntries || !model.freeChoices.empty()) return std::nullopt;
  Symmetry symmetry{size};
  for (uint32_t slot = 0; slot < model.slots.size(); ++slot) {
    if (model.slots[slot].type && model::Swap{type}.changes(model.slots[slot].type)) symmetry.holders.push_back(slot);
  }
  std::vector<std::vector<uint32_t>> variablesOf(model.machines.size());
  for (uint32_t i = 0; i < model.variables.size(); ++i) {
    const model::Variable& variable = model.variables[i];
    if (variable.type->isSorted && model::symmetricPartOf(*variable.type)) return std::nullopt;
    if (variable.machine != kNone) variablesOf[variable.machine].push_back(i);
  }

  for (uint32_t value = 0; value + 1 < size; ++value) {
    const model::Swap swap{type, value};
    std::vector<uint32_t>& image = symmetry.swaps.emplace_back(system.variables.size());
    std::iota(image.begin(), image.end(), 0);
    std::vector<uint32_t> twin(model.variables.size());
    std::iota(twin.begin(), twin.end(), 0);
    for (const model::SymmetricFamily& family : model.symmetricFamilies) {
      const uint32_t first = family.first + value;
      if (!swap.moves(family.index)) continue;
      if (family.ofChannels) {
        if (const uint32_t held = model.channels[first].variable; held != kNone)
          std::swap(twin[held], twin[model.channels[first + 1].variable]);
        continue;
      }
      if (model.machines[first].chart) return std::nullopt;
      std::swap(image[model.machines[first].control], image[model.machines[first + 1].control]);
      for (size_t i = 0; i < variablesOf[first].size(); ++i)
        std::swap(twin[variablesOf[first][i]], twin[variablesOf[first + 1][i]]);
    }
    for (size_t i = 0; i < twin.size(); ++i)
      model::permute(*model.variables[i].type, swap, model.variables[i].firstSlot, model.variables[twin[i]].firstSlot,
                     image);
  }
  return symmetry;
}

}  // namespace

void addStructure(const model::Model& model, System& system) {
  addCollections(model, system);
  dropIdleAssignments(model, system);
  for (const model::TypePtr& type : model.symmetricTypes) {
    if (std::optional<Symmetry> symmetry = symmetryOf(*type, model, system))
      system.symmetries.push_back(std::move(*symmetry));
  }
}

}  // namespace fsmcheck
