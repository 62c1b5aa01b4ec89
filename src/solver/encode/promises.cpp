#include "solver/encode/promises.hpp"

#include <fmt/core.h>

namespace fsmcheck {

Monitor watchPromises(RelationBuilder& builder, const TraceGoal& goal, const std::vector<Term>& promisedNext,
                      Lifter& lift, MonitorOptions options) {
  Terms& store = builder.store();
  Monitor monitor;
  std::vector<Term> keeps;
  std::vector<Term> asked(goal.promises.size(), store.boolean(options.owesFreely));
  std::vector<Term> ends = {lift(goal.finish)};
  for (size_t i = 0; i < goal.promises.size(); ++i) {
    const Promise& promise = goal.promises[i];
    const std::string name = fmt::format("promise{}", i);
    const Term atStart =
        i > 0 && options.owesFreely ? builder.start.plain(name, store.boolean(true)) : store.boolean(i == 0);
    const Term owed = monitor.owed.emplace_back(builder.flag(name, atStart));
    builder.slot(owed).next = promisedNext[i];
    keeps.push_back(implies(owed, lift(promise.step)));
    const std::array demanded = {promise.step, promise.fulfils.isNull() ? promise.step : promise.fulfils};
    for (const Term next : leaves(demanded, Role::Promise)) asked[next.index()] = asked[next.index()] || owed;
    ends.push_back(implies(owed, lift(promise.last)));
    if (!promise.fulfils.isNull()) monitor.demands.push_back({implies(owed, lift(promise.fulfils))});
  }
  for (size_t i = 0; i < asked.size(); ++i) keeps.push_back(implies(promisedNext[i], asked[i]));
  for (const FairnessCondition& item : goal.fairness) {
    const Term taken = lift(item.taken);
    const Term enabled = lift(item.enabled);
    monitor.demands.push_back(item.strong ? LoopDemand{taken, enabled} : LoopDemand{taken || !enabled});
  }
  monitor.keeps = store.all(keeps);
  monitor.faithful = store.boolean(true);
  if (options.outlives) {
    monitor.faithful = builder.flag("promises.kept", store.boolean(true));
    builder.slot(monitor.faithful).next = monitor.faithful && std::exchange(monitor.keeps, store.boolean(true));
  }
  monitor.ends = store.all(ends);
  return monitor;
}

}  // namespace fsmcheck
