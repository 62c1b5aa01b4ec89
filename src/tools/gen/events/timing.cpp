// Clocks are exact fractions, as in the spec. Between two instants at which a comparison of a clock changes, nothing
// that the machine can do changes. So `next_time` tries a copy of the machine at the whole times around those instants.
#include "tools/gen/events/timing.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "system/timing.hpp"
#include "tools/gen/events/block.hpp"

namespace fsmcheck::gen {
namespace {

constexpr std::string_view kSetExactTime = R"(step_t step, *s = begin_step(m, &step);
if (!real_reduce(&now) || real_compare(now, s->now.%TIME%) < 0) {
  stop_step(s, @STEP_BAD_VALUE, "that time is earlier than the last one");
  return end_step(m, s);
}
const $real_t waited = real_add(s, now, $real(-s->now.%TIME%.num, s->now.%TIME%.den));
%TICKS%if (waited.num != 0 && (stops_time(s) || !keeps_invariants(s))) {
  stop_step(s, @STEP_REFUSED, "a step is due before that time");
}
return end_step(m, s);
)";

constexpr std::string_view kTryTimes =
    R"(// Whether at that time the machine can step by itself, or cannot wait for the next.
static bool needs_to_run(const $machine_t *m, int64_t time) {
  $machine_t trial;
  memset(&trial, 0, sizeof trial);  // No hook hears of this.
  trial.state = m->state;
  if ($set_time(&trial, time) != @STEP_TAKEN) return true;
%ADVANCE%  return $set_time(&trial, time + 1) != @STEP_TAKEN;
}

// Lowers `first` to a whole time next to `instant`, if the machine needs to run then.
static void try_times_around(const $machine_t *m, $real_t instant, int64_t *first) {
  const int64_t whole = floor_divide(instant.num, instant.den);
  for (int64_t time = whole - 1; time < *first && time - 1 <= whole; ++time) {
    if (real_compare($real(time, 1), m->state.%TIME%) >= 0 && needs_to_run(m, time)) *first = time;
  }
}

)";

std::string conditionFunction(const Layout& layout, const char* name, Term condition) {
  Frame frame{layout};
  const Block block(frame, {&condition, 1}, layout.model.machines.front().place);
  return fmt::format("static bool {}(step_t *s) {{\n{}}}\n\n", name,
                     indented("(void)s;\n" + block.around(fmt::format("return {};\n", block(condition)))));
}

/// Now, and each time at which a clock reaches a bound of an invariant or of a spontaneous step's guard.
std::vector<Term> tellingInstants(const Layout& layout) {
  const System& system = layout.system;
  std::vector<Term> conditions = {system.timing->invariant()};
  for (const Layout::Entry& entry : layout.entries) {
    if (entry.action == kNone || !isSpontaneous(layout, entry)) continue;
    for (const Part& part : system.actions[entry.action].parts) {
      for (const Move& move : part.moves) conditions.push_back(move.guard);
    }
  }
  for (Term& condition : conditions) condition = isolateClocks(condition);
  const Term now = system.variables[system.timing->now()].term;
  std::vector<Term> instants = {now};
  for (const Term atom : clockAtoms(conditions)) {
    const ClockLimit limit = limitOf(atom).value();
    const Term instant = now - limit.clock + limit.bound;
    if (std::find(instants.begin(), instants.end(), instant) == instants.end()) instants.push_back(instant);
  }
  return instants;
}

std::string nextTimeBody(const Layout& layout) {
  const std::vector<Term> instants = tellingInstants(layout);
  Frame frame{layout};
  const Block block(frame, instants, layout.model.machines.front().place);
  std::string trials;
  for (const Term instant : instants) {
    const std::string code =
        instant.sort() == Sort::Real ? block(instant) : layout.fill("$real(") + block(instant) + ", 1)";
    trials += fmt::format("try_times_around(m, {}, &first);\n", code);
  }
  return "step_t step, *s = begin_step(m, &step);\nint64_t first = INT64_MAX;\n" + block.around(trials) +
         "return first;\n";
}

}  // namespace

bool isSpontaneous(const Layout& layout, const Layout::Entry& entry) {
  if (entry.constant.empty()) return true;
  if (!layout.system.timing || entry.action == kNone) return false;
  const uint32_t event = layout.system.actions[entry.action].event;
  const auto strikes = [&](const model::Timeout& each) { return each.event == event && each.earliest; };
  return std::ranges::any_of(layout.model.time.timeouts, strikes) ||
         std::ranges::count(layout.model.time.delays, event, &model::Delay::event) > 0;
}

void addTiming(Layout& layout, Steps& steps) {
  const Timing& timing = *layout.system.timing;
  const std::string& time = layout.fields[timing.now()];
  std::string ticks;
  for (const Clock& clock : timing.clocks)
    ticks += fmt::format("s->now.{0} = real_add(s, s->now.{0}, waited);\n", layout.fields[clock.variable]);
  const bool canAdvance =
      std::ranges::any_of(layout.entries, [&](const Layout::Entry& entry) { return isSpontaneous(layout, entry); });
  const std::string advance = layout.fill("  if ($advance(&trial) != @STEP_REFUSED) return true;\n");
  steps.internals += conditionFunction(layout, "keeps_invariants", timing.invariant()) +
                     conditionFunction(layout, "stops_time", timing.urgent) +
                     layout.fill(kTryTimes, {{"%TIME%", time}, {"%ADVANCE%", canAdvance ? advance : ""}});

  const std::string result = layout.fill("$result_t");
  steps.functions.push_back(
      {"// Lets time pass until `now`, counted from init. It is refused if a step is due before then.\n",
       result,
       layout.claim("set_time"),
       {{"int64_t ", "now"}},
       layout.fill("return $set_exact_time(m, $real(now, 1));\n")});
  steps.functions.push_back({"",
                             result,
                             layout.claim("set_exact_time"),
                             {{layout.fill("$real_t "), "now"}},
                             layout.fill(kSetExactTime, {{"%TIME%", time}, {"%TICKS%", ticks}})});
  steps.functions.push_back(
      {"// The first whole time, from now on, at which the machine can take a step by itself or after which a step is\n"
       "// overdue. INT64_MAX if it can wait for ever. Ask again after each step.\n",
       "int64_t",
       layout.claim("next_time"),
       {},
       nextTimeBody(layout),
       true});
}

}  // namespace fsmcheck::gen
