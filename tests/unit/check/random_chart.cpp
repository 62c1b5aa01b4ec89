// Makes up statecharts and writes them out.
#include "random_chart.hpp"

#include <algorithm>
#include <cstdlib>
#include <random>

#include <fmt/core.h>

namespace fsmcheck::testing {
namespace {

using Kind = RandomChart::Kind;

class Generator {
 public:
  Generator(RandomChart& chart, uint32_t seed) : chart_(chart), random_(seed) {}

  void generate() {
    addState(Kind::Plain, -1, 0);
    const int count = chart_.states.size();
    for (int state = 0; state < count; ++state) decorate(state);
    for (int i = count + below(count + 1); i > 0; --i) addTransition();
  }

 private:
  int below(size_t bound) { return static_cast<int>(random_() % bound); }
  bool oneIn(int n) { return below(n) == 0; }
  int anyState() { return 1 + below(chart_.states.size() - 1); }
  int anyRealState() {
    const int state = anyState();
    return chart_.isHistory(state) ? chart_.states[state].parent : state;
  }

  int addState(Kind kind, int parent, int depth) {
    const int state = chart_.states.size();
    chart_.states.push_back({kind, parent});
    if (kind != Kind::Parallel && (kind != Kind::Plain || depth > 3)) return state;
    const bool isRegion = parent >= 0 && chart_.states[parent].kind == Kind::Parallel;
    if (kind == Kind::Plain && depth > 0 && (isRegion ? oneIn(5) : !oneIn(depth + 1))) return state;
    for (int i = 0, count = 2 + below(2); i < count; ++i) {
      Kind child = depth < 3 && oneIn(3 + 2 * depth) ? Kind::Parallel : Kind::Plain;
      if (kind == Kind::Plain && i > 0 && oneIn(depth == 0 ? 8 : 3)) child = Kind::Final;
      const int added = addState(child, state, depth + 1);
      chart_.states[state].children.push_back(added);
    }
    if (depth > 0 && oneIn(3)) {
      const int added = addState(oneIn(2) ? Kind::Shallow : Kind::Deep, state, depth + 1);
      chart_.states[state].histories.push_back(added);
    }
    return state;
  }

  int anyChild(int state) { return chart_.states[state].children[below(chart_.states[state].children.size())]; }
  /// The state, or a descendant that is reached through compound states alone.
  int deeper(int state) { return chart_.isCompound(state) && oneIn(2) ? deeper(anyChild(state)) : state; }

  void decorate(int index) {
    RandomChart::State& state = chart_.states[index];
    if (chart_.isHistory(index)) {
      const bool goesDeep = state.kind == Kind::Deep && chart_.isCompound(state.parent);
      state.initial = {goesDeep ? deeper(anyChild(state.parent)) : anyChild(state.parent)};
    } else if (chart_.isCompound(index)) {
      state.initial = {!state.histories.empty() && oneIn(4) ? state.histories[0] : state.children[0]};
      if (oneIn(4)) state.initial = {deeper(anyChild(index))};
    }
    if (index == RandomChart::kRoot) return;
    if (!state.initial.empty()) state.initialAction = block(4);
    if (chart_.isHistory(index)) return;
    state.entry = block(2);
    state.exit = block(2);
  }

  RandomChart::Block block(int rarity) {
    RandomChart::Block acts;
    while (acts.size() < 2 && oneIn(rarity)) {
      acts.push_back({below(RandomChart::kModulus), oneIn(6) ? anyRealState() : -1, ""});
      if (oneIn(8)) acts.back().raise = oneIn(3) ? "C" : "R";
    }
    return acts;
  }

  bool areOrthogonal(int a, int b) const {
    int common = chart_.states[a].parent;
    while (!chart_.isDescendant(b, common)) common = chart_.states[common].parent;
    return a != b && !chart_.isDescendant(a, b) && !chart_.isDescendant(b, a) &&
           chart_.states[common].kind == Kind::Parallel && !chart_.isHistory(a) && !chart_.isHistory(b);
  }

  void addTransition() {
    RandomChart::Transition transition;
    transition.source = oneIn(25) ? RandomChart::kRoot : anyRealState();
    const RandomChart::State& source = chart_.states[transition.source];
    if (source.kind == Kind::Final) return;
    const int finished = oneIn(2) && source.parent >= 0 ? transition.source : anyRealState();
    const std::vector<std::string> events = {"A", "A", "A", "B", "B", "B", "C", "C", "R", ""};
    transition.event = oneIn(40) ? "*" : events[below(events.size())];
    if (!chart_.states[finished].children.empty() && oneIn(3)) transition.event = fmt::format("done.s{}", finished);
    if (oneIn(4) || (transition.event.empty() && !oneIn(4))) transition.divisor = 2 + below(3);
    if (oneIn(8)) transition.onlyIn = anyRealState();
    if (!oneIn(6)) {
      int target = source.parent >= 0 && oneIn(2) ? anyChild(source.parent) : anyState();
      if (!chart_.states[target].histories.empty() && oneIn(2)) target = chart_.states[target].histories[0];
      transition.targets = {target};
      if (const int second = anyState(); areOrthogonal(target, second)) transition.targets.push_back(second);
      const auto isInside = [&](int each) { return chart_.isDescendant(each, transition.source); };
      transition.internal = chart_.isCompound(transition.source) && oneIn(2) &&
                            std::all_of(transition.targets.begin(), transition.targets.end(), isInside);
    }
    transition.action = block(transition.targets.empty() ? 1 : 2);
    chart_.transitions.push_back(std::move(transition));
  }

  RandomChart& chart_;
  std::mt19937 random_;
};

std::string names(const std::vector<int>& states) {
  std::string text;
  for (const int state : states) text += fmt::format("{}s{}", text.empty() ? "" : ", ", state);
  return text;
}

std::string written(const RandomChart::Block& block) {
  std::string text;
  for (const RandomChart::Act& act : block) {
    const std::string statement = act.raise.empty()
                                      ? fmt::format("x := (3 * x + {}) % {}", act.mix, RandomChart::kModulus)
                                      : "raise " + act.raise;
    text += act.onlyIn < 0 ? statement + "; " : fmt::format("if s{} {{ {} }}; ", act.onlyIn, statement);
  }
  return "{ " + text + "}";
}

std::string declared(const RandomChart& chart, int index, const std::string& indent) {
  const RandomChart::State& state = chart.states[index];
  if (chart.isHistory(index)) {
    return fmt::format("{}{}history s{} -> {} {}\n", indent, state.kind == Kind::Deep ? "deep " : "", index,
                       names(state.initial), written(state.initialAction));
  }
  const char* keyword = state.kind == Kind::Parallel ? "parallel" : state.kind == Kind::Final ? "final" : "state";
  std::string text =
      fmt::format("{}{} s{} {{ entry {}; exit {}", indent, keyword, index, written(state.entry), written(state.exit));
  if (!state.initial.empty())
    text += fmt::format("; initial {} {}", names(state.initial), written(state.initialAction));
  if (state.children.empty()) return text + " }\n";
  text += "\n";
  for (const int child : state.children) text += declared(chart, child, indent + "  ");
  for (const int history : state.histories) text += declared(chart, history, indent + "  ");
  return text + indent + "}\n";
}

std::string written(const RandomChart::Transition& transition) {
  std::string trigger = transition.event.empty() ? "always" : transition.event == "*" ? "else" : transition.event;
  std::replace(trigger.begin(), trigger.end(), '.', ' ');
  std::string guard = transition.divisor == 0 ? "true" : fmt::format("x % {} == 0", transition.divisor);
  if (transition.onlyIn >= 0) guard += fmt::format(" and s{}", transition.onlyIn);
  const std::string arrow = transition.targets.empty() ? "" : transition.internal ? "-> within " : "-> ";
  return fmt::format("  {} + {} [{}] {}{} {}\n",
                     transition.source == RandomChart::kRoot ? "*" : names({transition.source}), trigger, guard, arrow,
                     names(transition.targets), written(transition.action));
}

}  // namespace

uint32_t chartCount(uint32_t usual) {
  const char* asked = std::getenv("FSMCHECK_CHARTS");
  return asked ? std::atoi(asked) : usual;
}

RandomChart::RandomChart(uint32_t seed) { Generator(*this, seed).generate(); }

bool RandomChart::isDescendant(int state, int ancestor) const {
  const int parent = states[state].parent;
  return parent >= 0 && (parent == ancestor || isDescendant(parent, ancestor));
}

std::string RandomChart::text(const std::string& priority) const {
  std::string text = fmt::format("machine M {{\n  {}\n  events A, B, C\n  internal events R\n  var x: 0..{} = 0\n",
                                 priority, kModulus - 1);
  text += fmt::format("  initial {}\n", names(states[kRoot].initial));
  for (const int child : states[kRoot].children) text += declared(*this, child, "  ");
  for (const Transition& transition : transitions) text += written(transition);
  return text + "}\n";
}

}  // namespace fsmcheck::testing
