// selectTransitions and removeConflictingTransitions of the W3C's algorithm, for every configuration at once.
//
// The algorithm climbs from each active leaf. Here each state is visited once, after its children, and learns from them
// whether the event reaches it, so the conditions are linear in the size of the chart. Taking the transitions in that
// order and dropping each that conflicts with an earlier one leaves the same set as the algorithm does.
#include "lower/chart/selection.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "lower/chart/hidden.hpp"
#include "term/linear.hpp"

namespace fsmcheck::chart {
namespace {

class Selector {
 public:
  Selector(const Focus& focus, const Memories& memories, const Contenders& contenders, System& system)
      : focus_(focus),
        chart_(focus.chart()),
        memories_(memories),
        contenders_(contenders),
        system_(system),
        false_(focus.terms().boolean(false)) {
    anyRegionPassesOn_ =
        contenders.occasion == Contenders::Occasion::Eventless
            ? chart_.rules != Chart::Rules::Tiers
            : contenders.occasion == Contenders::Occasion::Event && chart_.rules == Chart::Rules::Scxml;
  }

  Selection select() {
    selection_.together = contenders_.occasion != Contenders::Occasion::Silent && spansRegions();
    visit(chart_.root(), contenders_.first, false_);
    if (!contenders_.fallback.empty()) visit(chart_.root(), contenders_.fallback, false_);
    selection_.any = focus_.terms().any(offers_);
    resolveConflicts();
    scheduleActions();
    return std::move(selection_);
  }

 private:
  /// Whether transitions of two regions may be taken at once.
  bool spansRegions() const {
    if (chart_.regions.size() == 1) return false;
    std::set<uint32_t> tops;
    for (const Contenders::BySource* tier : {&contenders_.first, &contenders_.fallback}) {
      for (const auto& [source, transitions] : *tier) {
        if (!focus_.isActive(source).isFalse()) tops.insert(chart_.regions[chart_.nodes[source].region].top);
      }
    }
    if (anyRegionPassesOn_) return tops.size() > 1;
    for (const uint32_t a : tops) {
      for (const uint32_t b : tops) {
        if (chart_.areOrthogonal(a, b)) return true;
      }
    }
    return false;
  }

  /// Returns whether the state is active and keeps the event from its parent. `outranked` says that an ancestor takes
  /// it in an earlier tier.
  Term visit(uint32_t state, const Contenders::BySource& tier, Term outranked) {
    const auto earlier = offered_.find(state);
    const Term takenEarlier = earlier == offered_.end() ? false_ : earlier->second;
    outranked = outranked || takenEarlier;
    std::vector<Term> below;
    for (const uint32_t child : focus_.children(state)) below.push_back(visit(child, tier, outranked));
    const bool needsAll = anyRegionPassesOn_ && chart_.nodes[state].kind == Chart::Kind::Parallel;
    Term keeps = (needsAll ? focus_.terms().all(below) : focus_.terms().any(below)) || takenEarlier;
    if (const auto own = tier.find(state); own != tier.end()) {
      const Term reached = focus_.isActive(state) && !keeps && !outranked;
      const Term enabled = consult(state, own->second, reached);
      offered_[state] = reached && enabled;
      offers_.push_back(reached && enabled);
      keeps = keeps || (focus_.isActive(state) && enabled);
    }
    return keeps;
  }

  const model::Behaviour& behaviourOf(uint32_t transition) const {
    return focus_.model().behaviours[focus_.model().transitions[transition].behaviour];
  }

  /// Chooses among one state's transitions, and returns whether any is enabled.
  Term consult(uint32_t state, const std::vector<uint32_t>& transitions, Term reached) {
    const bool inOrder = chart_.rules != Chart::Rules::Tiers;
    std::vector<Mark> guarded;
    std::vector<uint32_t> otherwise;
    Term enabled = false_;
    for (const uint32_t transition : transitions) {
      const model::Behaviour& behaviour = behaviourOf(transition);
      for (Hazard hazard : behaviour.guard.hazards) {
        hazard.when = reached && (inOrder ? !enabled : !false_) && focus_.simplify(hazard.when);
        if (!hazard.when.isFalse()) selection_.hazards.push_back(std::move(hazard));
      }
      if (behaviour.isElse) {
        otherwise.push_back(transition);
        continue;
      }
      guarded.push_back({transition, focus_.simplify(behaviour.guard.term)});
      enabled = enabled || guarded.back().when;
    }
    const Term noOther = !enabled;
    for (const uint32_t transition : otherwise) {
      const Term guard = focus_.simplify(behaviourOf(transition).guard.term);
      guarded.push_back({transition, noOther && guard});
      enabled = enabled || guard;
    }

    Term open = reached;
    for (size_t i = 0; i < guarded.size(); ++i) {
      Term picked = guarded[i].when;
      if (!inOrder && selection_.together) picked = picked && isPreferred(state, guarded, i);
      if (const Term when = open && picked; !when.isFalse()) selection_.taken.push_back({guarded[i].index, when, {}});
      if (inOrder || selection_.together) open = open && !picked;
    }
    return enabled;
  }

  /// A free choice between an enabled transition and those after it. One state of a region chooses at a time, so they
  /// share their inputs.
  Term isPreferred(uint32_t state, const std::vector<Mark>& guarded, size_t position) {
    Term rivals = false_;
    for (size_t i = position + 1; i < guarded.size(); ++i) {
      rivals = rivals || simplifyGiven(guarded[i].when, guarded[position].when);
    }
    if (rivals.isFalse()) return !false_;
    Term& choice = choices_[{chart_.nodes[state].region, position}];
    if (choice.isNull()) selection_.choices.push_back(choice = addBoolChoice(system_));
    return choice || !rivals;
  }

  uint32_t source(const Taken& taken) const { return sourceOf(focus_.model(), chart_, taken.transition); }

  bool mayCoincide(uint32_t earlier, uint32_t later) const {
    if (chart_.nodes[earlier].region == chart_.nodes[later].region) return false;
    return chart_.areOrthogonal(earlier, later) || (anyRegionPassesOn_ && chart_.contains(later, earlier));
  }

  /// Whether some state is exited from both domains.
  bool overlap(uint32_t a, uint32_t b) const {
    if (chart_.contains(b, a)) std::swap(a, b);
    return chart_.contains(a, b) && !chart_.nodes[b].children.empty();
  }

  void resolveConflicts() {
    std::vector<Taken>& taken = selection_.taken;
    // The tiers were visited one after the other.
    std::stable_sort(taken.begin(), taken.end(), [&](const Taken& a, const Taken& b) {
      const Chart::Node& first = chart_.nodes[source(a)];
      const Chart::Node& second = chart_.nodes[source(b)];
      return first.orderEnd != second.orderEnd ? first.orderEnd < second.orderEnd : first.order > second.order;
    });
    for (size_t i = 0; i < taken.size(); ++i) {
      taken[i].exits = exitsOf(focus_.model(), chart_, memories_, taken[i].transition);
      std::vector<Term> conflicts;
      for (size_t j = 0; selection_.together && j < i; ++j) {
        for (const Exit& own : taken[i].exits) {
          for (const Exit& other : taken[j].exits) {
            if (overlap(own.domain, other.domain) && mayCoincide(source(taken[j]), source(taken[i]))) {
              conflicts.push_back(own.when && other.when);
            }
          }
        }
      }
      taken[i].when = taken[i].when && !focus_.terms().any(conflicts);
      for (Exit& exit : taken[i].exits) exit.when = exit.when && taken[i].when;
    }
  }

  /// Actions run in the order of the first leaves that selected their transitions.
  void scheduleActions() {
    std::multimap<uint32_t, Mark> ranked;
    for (const Taken& taken : selection_.taken) {
      const uint32_t state = source(taken);
      const model::Behaviour& behaviour = behaviourOf(taken.transition);
      if (behaviour.action.empty() && behaviour.outputs.empty()) continue;
      const auto isWithin = [&](const Taken& other) {
        return chart_.contains(state, source(other)) && mayCoincide(source(other), state);
      };
      if (selection_.together && std::any_of(selection_.taken.begin(), selection_.taken.end(), isWithin)) {
        Term pending = taken.when;
        rankByLeaf(state, !false_, taken.transition, pending, ranked);
      } else {
        ranked.insert({chart_.nodes[state].order, {taken.transition, taken.when}});
      }
    }
    for (const auto& [rank, mark] : ranked) selection_.actions.push_back(mark);
  }

  /// `passed` says that no state between here and the transition's source takes the event.
  void rankByLeaf(uint32_t state, Term passed, uint32_t transition, Term& pending,
                  std::multimap<uint32_t, Mark>& ranked) const {
    if (chart_.nodes[state].children.empty()) {
      const Term selects = passed && focus_.isActive(state);
      ranked.insert({chart_.nodes[state].order, {transition, pending && selects}});
      pending = pending && !selects;
    }
    for (const uint32_t child : focus_.children(state)) {
      const auto offer = offered_.find(child);
      rankByLeaf(child, offer == offered_.end() ? passed : passed && !offer->second, transition, pending, ranked);
    }
  }

  const Focus& focus_;
  const Chart& chart_;
  const Memories& memories_;
  const Contenders& contenders_;
  System& system_;
  Term false_;
  bool anyRegionPassesOn_ = false;  // Whether the event reaches a parallel state if just one region does not take it.
  absl::flat_hash_map<uint32_t, Term> offered_;  // Whether the event reaches a state, and it has a transition enabled.
  std::vector<Term> offers_;
  std::map<std::pair<uint32_t, size_t>, Term> choices_;
  Selection selection_;
};

}  // namespace

std::vector<uint32_t> Contenders::transitions() const {
  std::vector<uint32_t> all;
  for (const BySource* tier : {&first, &fallback}) {
    for (const auto& [source, own] : *tier) all.insert(all.end(), own.begin(), own.end());
  }
  std::sort(all.begin(), all.end());
  return all;
}

Selection selectTransitions(const Focus& focus, const Memories& memories, const Contenders& contenders,
                            System& system) {
  return Selector(focus, memories, contenders, system).select();
}

}  // namespace fsmcheck::chart
