// Random statecharts, lowered and stepped, against a direct implementation of the W3C's algorithm.
#include <map>
#include <optional>
#include <random>

#include "lower/lower.hpp"
#include "model/build.hpp"
#include "model/chart.hpp"
#include "support/catch.hpp"
#include "syntax/parser.hpp"
#include "syntax/printer.hpp"
#include "system/stepper.hpp"
#include "w3c_interpreter.hpp"

namespace fsmcheck::testing {
namespace {

using Ending = W3cInterpreter::Ending;

struct Lowered {
  /// The text goes through the printer too, so that it is judged as well.
  explicit Lowered(const std::string& text) {
    Diagnostics diagnostics;
    const Source& printed = sources.add("chart.fsm", syntax::print(syntax::parse(sources.add("", text), diagnostics)));
    model = model::build(syntax::parse(printed, diagnostics), printed.place(0), diagnostics);
    system = lower(model);
  }

  std::vector<Step> send(const State& state, const std::string& event) const {
    for (uint32_t i = 0; i < system.actions.size(); ++i) {
      const uint32_t own = system.actions[i].event;
      if (own != kNone && model.events[own].name == event) return stepsFrom(system, state, i, {});
    }
    return {};
  }

  std::set<int> leaves(const State& state) const {
    std::set<int> numbers;
    for (const uint32_t leaf : model::activeLeaves(model.machines[0], state)) {
      numbers.insert(std::stoi(model.machines[0].states[leaf].name.substr(1)));
    }
    return numbers;
  }

  Sources sources;
  model::Model model;
  System system;
};

/// Each state of the reference must have one state of the system, or hidden variables would split configurations.
using Seen = std::map<std::tuple<std::set<int>, std::map<int, std::set<int>>, int>, State>;

void compare(const RandomChart& chart, const W3cInterpreter& reference, const Lowered& lowered, const State& state,
             Seen& seen) {
  std::set<int> leaves = reference.configuration;
  std::erase_if(leaves, [&](int each) { return !chart.states[each].children.empty(); });
  REQUIRE(lowered.leaves(state) == leaves);
  REQUIRE(state[lowered.model.variables[0].firstSlot].small() == reference.x);
  const auto known = seen.try_emplace({reference.configuration, reference.historyValue, reference.x}, state).first;
  REQUIRE((known->second == state));
}

TEST_CASE("a statechart's steps are those of the W3C's algorithm") {
  size_t compared = 0;
  for (uint32_t seed = 0; seed < chartCount(40); ++seed) {
    const RandomChart chart(seed);
    const std::string text = chart.text("priority scxml");
    INFO("seed " << seed << "\n" << text);
    W3cInterpreter first(chart);
    if (first.start() == Ending::Diverged) {
      REQUIRE_THROWS_AS(Lowered(text), InputError);
      continue;
    }
    const Lowered lowered(text);
    const std::vector<State> starts = initialStates(lowered.system);
    REQUIRE(starts.size() == 1);
    Seen seen;
    compare(chart, first, lowered, starts[0], seen);

    std::mt19937 random(seed);
    std::optional<W3cInterpreter> reference(first);
    State state = starts[0];
    std::string sent;
    for (int i = 0; i < 40; ++i) {
      const std::string event(1, static_cast<char>('A' + random() % 3));
      sent += event;
      INFO("events " << sent << ", the last from x = " << reference->x << " in "
                     << Catch::Detail::stringify(reference->configuration));
      const Ending ending = reference->send(event);
      const std::vector<Step> steps = lowered.send(state, event);
      REQUIRE(steps.size() == (ending == Ending::Ignored ? 0 : 1));
      if (steps.empty()) continue;
      REQUIRE(steps[0].fault.has_value() == (ending == Ending::Diverged));
      if (steps[0].fault) {
        REQUIRE(lowered.system.settlesWithin == kNone);
        break;
      }
      REQUIRE(steps[0].firings.size() - 1 <= lowered.system.settlesWithin);
      compare(chart, *reference, lowered, state = steps[0].after, seen);
      ++compared;
    }
  }
  CHECK(compared > 300);
}

TEST_CASE("under every priority, steps settle within their bound into legal states") {
  for (uint32_t seed = 0; seed < chartCount(24); ++seed) {
    const std::string text = RandomChart(seed / 2).text(seed % 2 == 0 ? "" : "priority xstate");
    INFO("seed " << seed << "\n" << text);
    std::optional<Lowered> lowered;
    try {
      lowered.emplace(text);
    } catch (const InputError& error) {
      REQUIRE(error.diagnostics().front().message.find("as it starts") != std::string::npos);
      continue;
    }
    const System& system = lowered->system;
    const model::Machine& machine = lowered->model.machines[0];
    // Listing every way in which free choices can go round a loop would take too long.
    if (seed % 2 == 0 && system.settlesWithin == kNone) continue;
    std::mt19937 random(seed);
    State state = initialStates(system).front();
    for (int i = 0; i < 30; ++i) {
      const std::vector<Step> steps = lowered->send(state, std::string(1, static_cast<char>('A' + random() % 3)));
      if (steps.empty()) continue;
      const Step& step = steps[random() % steps.size()];
      if (step.fault) {
        REQUIRE(system.settlesWithin == kNone);
        break;
      }
      REQUIRE(step.firings.size() - 1 <= system.settlesWithin);
      state = step.after;
      for (const model::Chart::Region& region : machine.chart->regions) {
        if (region.slot == kNone || state[region.slot] == 0) continue;
        REQUIRE(evaluate(model::isActive(lowered->model, machine, region.top), state).isTrue());
      }
    }
  }
}

}  // namespace
}  // namespace fsmcheck::testing
