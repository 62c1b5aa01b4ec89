#include "solver/encode/loops.hpp"

#include <fmt/core.h>

namespace fsmcheck {
namespace {

/// A register that holds once a step has satisfied `when`.
Term sticky(RelationBuilder& builder, std::string name, Term when) {
  const Term leaf = builder.flag(std::move(name), builder.store().boolean(false));
  builder.slot(leaf).next = leaf || when;
  return leaf;
}

}  // namespace

Loop closeLoop(RelationBuilder& builder, size_t registers, const std::vector<LoopDemand>& demands) {
  std::vector<Term> same;
  for (size_t i = 0; i < registers; ++i) {
    const Register slot = builder.relation()->registers[i];
    if (slot.next == slot.leaf) continue;
    same.push_back(equal(slot.leaf, builder.guess("loop." + builder.relation()->names.at(slot.leaf), slot.leaf)));
  }
  const Term back = builder.store().all(same);
  const Term inLoop = sticky(builder, "loop.begun", builder.freeBool("loop.begins") && back);
  const Term entered = builder.slot(inLoop).next;
  std::vector<Term> done = {inLoop, back};
  for (size_t i = 0; i < demands.size(); ++i) {
    const auto& [met, unless] = demands[i];
    done.push_back(sticky(builder, fmt::format("loop.met{}", i), entered && met));
    if (!unless.isNull())
      done.back() = done.back() || !sticky(builder, fmt::format("loop.due{}", i), entered && unless);
  }
  return {builder.store().all(done), entered};
}

Loop countLaps(RelationBuilder& builder, uint32_t laps, const std::vector<LoopDemand>& demands) {
  Terms& store = builder.store();
  // A strong demand that is waived from some point on spoils the count if it comes due after all.
  Term entered = store.boolean(true);
  std::vector<Term> spoils;
  std::vector<std::pair<Term, Term>>
      progress;  // Whether each demand has been met in this lap, before and after a step.
  std::vector<Term> lapEnds;
  for (size_t i = 0; i < demands.size(); ++i) {
    Term met = demands[i].met;
    if (!demands[i].unless.isNull()) {
      if (entered.isTrue()) entered = builder.slot(sticky(builder, "lap.begun", builder.freeBool("lap.begins"))).next;
      const Term waived = builder.guess(fmt::format("lap.waived{}", i), met);
      spoils.push_back(entered && waived && demands[i].unless);
      met = met || waived;
    }
    const Term seen = builder.flag(fmt::format("lap.met{}", i), store.boolean(false));
    progress.emplace_back(seen, seen || met);
    lapEnds.push_back(seen || met);
  }
  const Term lap = entered && store.all(lapEnds);
  for (const auto& [before, after] : progress) builder.slot(before).next = after && !lap;
  Term counted = store.boolean(true);
  for (uint32_t i = 1; i <= laps; ++i) counted = sticky(builder, fmt::format("lap{}", i), counted && lap);
  return {counted && !sticky(builder, "lap.spoilt", store.any(spoils)), entered};
}

}  // namespace fsmcheck
