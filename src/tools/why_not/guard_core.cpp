// Guards are let go a stretch at a time, in ever shorter stretches, and stay so wherever there is still no trace.
#include "tools/why_not/guard_core.hpp"

#include <algorithm>
#include <map>

#include "lower/lower.hpp"
#include "system/firing.hpp"
#include "term/eliminate.hpp"
#include "term/walk.hpp"
#include "tools/cover/targets.hpp"

namespace fsmcheck {
namespace {

/// The behaviours that come of one written guard.
using Guard = std::vector<uint32_t>;

/// A statechart's guards within a step decide when it has settled, so they are never let go.
std::vector<Guard> guardsOf(const LoadedSpec& spec) {
  const model::Model& model = spec.model;
  const Targets targets(spec, false);
  std::vector<bool> isFixed(model.behaviours.size());
  for (uint32_t index = 0; index < model.transitions.size(); ++index) {
    if (targets.isWithinStep(index)) isFixed[model.transitions[index].behaviour] = true;
  }
  std::vector<Guard> guards;
  std::map<std::pair<const Source*, uint32_t>, size_t> indices;
  for (uint32_t index = 0; index < model.behaviours.size(); ++index) {
    const model::Behaviour& behaviour = model.behaviours[index];
    if (behaviour.guardText.empty() || behaviour.isElse || isFixed[index]) continue;
    const auto [entry, isNew] =
        indices.try_emplace({behaviour.guardPlace.source, behaviour.guardPlace.offset}, guards.size());
    if (isNew) guards.emplace_back();
    guards[entry->second].push_back(index);
  }
  return guards;
}

/// Each guard that is let go becomes an input. It is eliminated, unless an effect reads it: then it is an argument.
System loosened(model::Model model, const std::vector<Guard>& guards, const std::vector<bool>& isKept) {
  const uint32_t first = model.inputCount;
  for (size_t i = 0; i < guards.size(); ++i) {
    if (isKept[i]) continue;
    for (const uint32_t index : guards[i])
      model.behaviours[index].guard = {model.terms->leaf(Role::Input, model.inputCount++)};
  }
  const auto looseIn = [&](std::span<const Term> terms) {
    std::vector<Term> found = leaves(terms, Role::Input);
    std::erase_if(found, [&](Term leaf) { return leaf.index() < first || leaf.index() >= model.inputCount; });
    return found;
  };

  System system = lower(model);
  for (Action& action : system.actions) {
    std::vector<Term> read;
    for (Part& part : action.parts) {
      for (Move& move : part.moves) {
        std::vector<Term> terms = termsOf(system.effects[move.effect]);
        if (looseIn(terms).empty()) {
          if (move.guard.mentions(Role::Input)) move.guard = exists(looseIn({&move.guard, 1}), move.guard);
          continue;
        }
        read.insert(read.end(), terms.begin(), terms.end());
        read.push_back(move.guard);
      }
    }
    for (const Term leaf : looseIn(read)) action.arguments.push_back(leaf);
  }
  if (system.unsettled.mentions(Role::Input)) throw Undecided("a guard decides when a step has settled");
  return system;
}

}  // namespace

std::optional<std::vector<uint32_t>> guardCore(const LoadedSpec& spec, const Budget& budget,
                                               absl::FunctionRef<Verdict(const System&)> search) {
  constexpr size_t kFew = 6;
  // Letting go of an urgent event's guard takes waits away, so fewer guards need not mean more traces.
  if (!spec.model.time.urgent.empty()) return std::nullopt;
  const std::vector<Guard> guards = guardsOf(spec);
  std::vector<bool> isKept(guards.size(), true);
  for (size_t stretch = guards.size(); stretch > 0; stretch = stretch == 1 ? 0 : (stretch + 1) / 2) {
    for (size_t first = 0; first < guards.size() && !budget.stopped(); first += stretch) {
      std::vector<bool> fewer = isKept;
      std::fill_n(fewer.begin() + first, std::min(stretch, guards.size() - first), false);
      try {
        if (fewer != isKept && search(loosened(spec.model, guards, fewer)) == Verdict::None) isKept = std::move(fewer);
      } catch (const Undecided&) {
        continue;  // They are kept.
      }
    }
  }
  std::vector<uint32_t> core;
  for (size_t i = 0; i < guards.size(); ++i) {
    if (isKept[i]) core.push_back(guards[i].front());
  }
  return core.size() <= kFew ? std::optional(core) : std::nullopt;
}

}  // namespace fsmcheck
