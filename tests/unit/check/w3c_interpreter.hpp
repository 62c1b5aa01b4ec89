// The algorithm of the SCXML recommendation (appendix D), procedure for procedure, on sets of states. It shares nothing
// with the lowering, which it judges.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "random_chart.hpp"

namespace fsmcheck::testing {

class W3cInterpreter {
 public:
  using States = std::set<int>;  // In document order, which is entry order.
  enum class Ending : uint8_t { Ignored, Settled, Diverged };

  explicit W3cInterpreter(const RandomChart& chart) : chart_(chart) {}

  Ending start() {
    const RandomChart::Transition initial{RandomChart::kRoot, "", 0, -1, chart_.states[RandomChart::kRoot].initial};
    enterStates({&initial});
    return runToCompletion();
  }

  Ending send(const std::string& event) {
    const Transitions enabled = running_ ? selectTransitions(event) : Transitions();
    if (enabled.empty()) return Ending::Ignored;
    microstep(enabled);
    return runToCompletion();
  }

  States configuration;
  std::map<int, States> historyValue;
  int x = 0;

 private:
  using Kind = RandomChart::Kind;
  using Transition = RandomChart::Transition;
  using Transitions = std::vector<const Transition*>;
  struct EntrySet {
    States statesToEnter;
    States statesForDefaultEntry;
    std::map<int, int> defaultHistoryContent;
  };

  const RandomChart::State& node(int state) const { return chart_.states[state]; }

  Ending runToCompletion() {
    for (int count = 0; running_; ++count) {
      if (count == 3000) return Ending::Diverged;
      Transitions enabled = selectTransitions("");
      if (enabled.empty()) {
        if (internalQueue_.empty()) return Ending::Settled;
        enabled = selectTransitions(internalQueue_.front());
        internalQueue_.pop_front();
      }
      microstep(enabled);
    }
    for (auto state = configuration.rbegin(); state != configuration.rend(); ++state) execute(node(*state).exit);
    return Ending::Settled;
  }

  const Transition* firstEnabled(int state, const std::string& event) const {
    for (; state >= 0; state = node(state).parent) {
      for (const Transition& t : chart_.transitions) {
        const bool matches = t.event == event || (t.event == "*" && !event.empty());
        const bool holds = (t.divisor == 0 || x % t.divisor == 0) && (t.onlyIn < 0 || configuration.contains(t.onlyIn));
        if (t.source == state && matches && holds) return &t;
      }
    }
    return nullptr;
  }

  Transitions selectTransitions(const std::string& event) const {
    Transitions enabled;
    for (const int state : configuration) {
      const Transition* t = node(state).children.empty() ? firstEnabled(state, event) : nullptr;
      if (t && std::find(enabled.begin(), enabled.end(), t) == enabled.end()) enabled.push_back(t);
    }
    return removeConflictingTransitions(enabled);
  }

  Transitions removeConflictingTransitions(const Transitions& enabled) const {
    Transitions filtered;
    for (const Transition* t1 : enabled) {
      const States exits = computeExitSet({t1});
      bool preempted = false;
      Transitions toRemove;
      for (const Transition* t2 : filtered) {
        const States other = computeExitSet({t2});
        if (std::none_of(other.begin(), other.end(), [&](int state) { return exits.contains(state); })) continue;
        preempted = !chart_.isDescendant(t1->source, t2->source);
        if (preempted) break;
        toRemove.push_back(t2);
      }
      if (preempted) continue;
      for (const Transition* t3 : toRemove) std::erase(filtered, t3);
      filtered.push_back(t1);
    }
    return filtered;
  }

  void microstep(const Transitions& enabled) {
    exitStates(enabled);
    for (const Transition* t : enabled) execute(t->action);
    enterStates(enabled);
  }

  void execute(const RandomChart::Block& block) {
    for (const RandomChart::Act& act : block) {
      if (act.onlyIn >= 0 && !configuration.contains(act.onlyIn)) continue;
      if (act.raise.empty()) {
        x = (3 * x + act.mix) % RandomChart::kModulus;
      } else {
        internalQueue_.push_back(act.raise);
      }
    }
  }

  void exitStates(const Transitions& enabled) {
    const States statesToExit = computeExitSet(enabled);
    for (const int state : statesToExit) {
      for (const int history : node(state).histories) {
        historyValue[history] = configuration;
        std::erase_if(historyValue[history], [&](int s) {
          return node(history).kind == Kind::Deep ? !node(s).children.empty() || !chart_.isDescendant(s, state)
                                                  : node(s).parent != state;
        });
      }
    }
    for (auto state = statesToExit.rbegin(); state != statesToExit.rend(); ++state) {
      execute(node(*state).exit);
      configuration.erase(*state);
    }
  }

  States computeExitSet(const Transitions& transitions) const {
    States statesToExit;
    for (const Transition* t : transitions) {
      if (t->targets.empty()) continue;
      const int domain = getTransitionDomain(*t);
      for (const int state : configuration) {
        if (chart_.isDescendant(state, domain)) statesToExit.insert(state);
      }
    }
    return statesToExit;
  }

  void enterStates(const Transitions& enabled) {
    EntrySet set;
    for (const Transition* t : enabled) {
      for (const int state : t->targets) addDescendantStatesToEnter(state, set);
      for (const int state : getEffectiveTargetStates(t->targets)) {
        addAncestorStatesToEnter(state, getTransitionDomain(*t), set);
      }
    }
    for (const int state : set.statesToEnter) {
      configuration.insert(state);
      execute(node(state).entry);
      if (set.statesForDefaultEntry.contains(state)) execute(node(state).initialAction);
      if (set.defaultHistoryContent.contains(state)) execute(node(set.defaultHistoryContent[state]).initialAction);
      if (node(state).kind != Kind::Final) continue;
      const int parent = node(state).parent;
      if (parent == RandomChart::kRoot) {
        running_ = false;
        continue;
      }
      internalQueue_.push_back("done.s" + std::to_string(parent));
      const int grandparent = node(parent).parent;
      if (node(grandparent).kind == Kind::Parallel && isInFinalState(grandparent)) {
        internalQueue_.push_back("done.s" + std::to_string(grandparent));
      }
    }
  }

  void addDescendantStatesToEnter(int state, EntrySet& set) const {
    if (chart_.isHistory(state)) {
      const auto value = historyValue.find(state);
      const bool remembers = value != historyValue.end();
      if (!remembers) set.defaultHistoryContent[node(state).parent] = state;
      const States states = remembers ? value->second : States(node(state).initial.begin(), node(state).initial.end());
      for (const int s : states) addDescendantStatesToEnter(s, set);
      for (const int s : states) addAncestorStatesToEnter(s, node(state).parent, set);
      return;
    }
    set.statesToEnter.insert(state);
    if (chart_.isCompound(state)) {
      set.statesForDefaultEntry.insert(state);
      for (const int s : node(state).initial) addDescendantStatesToEnter(s, set);
      for (const int s : node(state).initial) addAncestorStatesToEnter(s, state, set);
    }
    addOtherRegions(state, set);
  }

  void addAncestorStatesToEnter(int state, int ancestor, EntrySet& set) const {
    for (int above = node(state).parent; above != ancestor; above = node(above).parent) {
      set.statesToEnter.insert(above);
      addOtherRegions(above, set);
    }
  }

  void addOtherRegions(int state, EntrySet& set) const {
    if (node(state).kind != Kind::Parallel) return;
    for (const int child : node(state).children) {
      const auto isInside = [&](int s) { return chart_.isDescendant(s, child); };
      if (std::none_of(set.statesToEnter.begin(), set.statesToEnter.end(), isInside)) {
        addDescendantStatesToEnter(child, set);
      }
    }
  }

  bool isInFinalState(int state) const {
    const std::vector<int>& children = node(state).children;
    if (node(state).kind == Kind::Parallel) {
      return std::all_of(children.begin(), children.end(), [&](int s) { return isInFinalState(s); });
    }
    return std::any_of(children.begin(), children.end(),
                       [&](int s) { return node(s).kind == Kind::Final && configuration.contains(s); });
  }

  int getTransitionDomain(const Transition& t) const {
    const States targets = getEffectiveTargetStates(t.targets);
    const auto holdsAll = [&](int state) {
      return std::all_of(targets.begin(), targets.end(), [&](int s) { return chart_.isDescendant(s, state); });
    };
    if (t.source == RandomChart::kRoot || (t.internal && chart_.isCompound(t.source) && holdsAll(t.source))) {
      return t.source;
    }
    int domain = node(t.source).parent;
    while (!chart_.isCompound(domain) || !holdsAll(domain)) domain = node(domain).parent;
    return domain;
  }

  States getEffectiveTargetStates(const std::vector<int>& targets) const {
    States effective;
    for (const int state : targets) {
      if (!chart_.isHistory(state)) {
        effective.insert(state);
      } else {
        effective.merge(historyValue.contains(state) ? States(historyValue.at(state))
                                                     : getEffectiveTargetStates(node(state).initial));
      }
    }
    return effective;
  }

  const RandomChart& chart_;
  std::deque<std::string> internalQueue_;
  bool running_ = true;
};

}  // namespace fsmcheck::testing
