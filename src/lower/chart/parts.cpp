// Lowers a statechart's micro-steps to moves.
//
// The moves for an event are listed by the leaves of the innermost region that holds all of its sources, so where one
// region takes it a move is as plain as a flat machine's. Regions that take it without touching each other get a part
// each. Otherwise one move holds them all, as conditional assignments.
#include "lower/chart/parts.hpp"

#include <algorithm>
#include <set>

#include "lower/chart/hidden.hpp"
#include "model/atoms.hpp"
#include "term/linear.hpp"

namespace fsmcheck::chart {
namespace {

/// What the moves of a part read after their guards, and write.
struct Access {
  std::set<uint32_t> reads;
  std::set<uint32_t> writes;
  bool givesOutputs = false;

  explicit Access(const std::vector<Draft>& drafts) {
    std::vector<Term> terms;
    for (const Draft& draft : drafts) {
      const std::vector<Term> own = termsOf(draft.effect);
      terms.insert(terms.end(), own.begin(), own.end());
      for (const Assignment& assignment : draft.effect.assignments) writes.insert(assignment.variable);
      givesOutputs = givesOutputs || !draft.effect.outputs.empty();
    }
    for (const Term leaf : leaves(terms, Role::State)) reads.insert(leaf.index());
  }

  bool disturbs(const Access& other) const {
    return (givesOutputs && other.givesOutputs) || std::any_of(writes.begin(), writes.end(), [&](uint32_t variable) {
             return other.reads.contains(variable) || other.writes.contains(variable);
           });
  }
};

std::set<uint32_t> sourcesOf(const model::Model& model, const Chart& chart, const Contenders& contenders) {
  std::set<uint32_t> sources;
  for (const uint32_t transition : contenders.transitions()) sources.insert(sourceOf(model, chart, transition));
  return sources;
}

/// The values of a region at which one of the states, which lie within it, may be active.
std::set<uint32_t> valuesUnder(const Chart& chart, uint32_t region, const std::set<uint32_t>& states) {
  std::set<uint32_t> values;
  for (uint32_t state : states) {
    while (chart.nodes[state].region != region) state = chart.nodes[state].parent;
    const Chart::Node& node = chart.nodes[state];
    for (uint32_t value = node.firstValue; value < node.endValue; ++value) values.insert(value);
  }
  return values;
}

}  // namespace

ChartParts::ChartParts(const model::Model& model, uint32_t machine, System& system)
    : model_(model),
      index_(machine),
      machine_(model.machines[machine]),
      chart_(*machine_.chart),
      system_(system),
      triggers_(model, chart_),
      memories_(addMemories(model, machine_, system)),
      bounds_(model, machine_, triggers_, memories_, system.inputCount),
      queue_(machine_, bounds_.queuedEvents(), bounds_.queueLength(), system),
      running_(!model::isTerminal(model, machine)),
      starting_(system.terms->boolean(false)),
      resting_(bounds_.mayIdle() ? addHiddenFlag(system, machine_.name + ".resting", false) : starting_) {}

std::vector<Effect> ChartParts::starts() const {
  Focus nowhere(model_, machine_, kNone);
  queue_.assumeEmpty(nowhere);
  std::vector<Effect> effects;
  for (const std::vector<uint32_t>& states : chart_.starts) {
    effects.push_back(complete(nowhere, start(nowhere, memories_, states, system_.inputCount), Turn::First));
  }
  return effects;
}

void ChartParts::startBySettling(std::vector<Effect> starts) {
  starting_ = addHiddenFlag(system_, machine_.name + ".starting", true);
  starts_ = std::move(starts);
}

std::vector<Part> ChartParts::forEvent(uint32_t event) {
  const Contenders& contenders = triggers_.byEvent.at(event);
  Term allowed = running_;
  if (const auto timeout = chart_.timeouts.find(event); timeout != chart_.timeouts.end()) {
    allowed = allowed && model::isActive(model_, machine_, timeout->second);
  }
  const model::Event& declared = model_.events[event];
  if (!declared.possible.isNull()) allowed = allowed && declared.possible;
  std::vector<Drafts> apart;
  if (declared.message == kNone) apart = draftRegionsApart(contenders, allowed);
  if (apart.empty()) apart.push_back(draftFirstMicroStep(contenders, allowed));
  std::vector<Part> parts;
  parts.reserve(apart.size());
  for (Drafts& drafts : apart) parts.push_back(toPart(std::move(drafts)));
  return parts;
}

Part ChartParts::forSilentSteps() { return toPart(draftFirstMicroStep(triggers_.silent, running_)); }

ChartParts::Drafts ChartParts::draftFirstMicroStep(const Contenders& contenders, Term allowed) {
  const std::set<uint32_t> sources = sourcesOf(model_, chart_, contenders);
  uint32_t common = *sources.begin();
  for (const uint32_t source : sources) common = chart_.commonAncestor(common, source);
  Drafts drafts{chart_.nodes[common].region, {}};
  const Chart::Region& region = chart_.regions[drafts.region];
  if (region.top != chart_.root()) allowed = allowed && model::isActive(model_, machine_, region.top);

  for (const uint32_t value : valuesUnder(chart_, drafts.region, sources)) {
    Focus focus(model_, machine_, region.leaves[value]);
    queue_.assumeEmpty(focus);
    // The enclosing regions' values are known only once this guard has passed.
    const Term own =
        region.slot == kNone ? allowed : substitute(allowed, {{model_.slots[region.slot].term, focus.valueOf(region)}});
    draft(focus, contenders, Turn::First, own, drafts.all);
  }
  return drafts;
}

/// Nothing unless there are several regions and none can tell whether another has moved.
std::vector<ChartParts::Drafts> ChartParts::draftRegionsApart(const Contenders& contenders, Term allowed) {
  std::map<uint32_t, Contenders> byRegion;
  for (const auto tier : {&Contenders::first, &Contenders::fallback}) {
    for (const auto& [source, transitions] : contenders.*tier) {
      const uint32_t region = chart_.nodes[source].region;
      const auto leaves = [&](uint32_t transition) {
        const uint32_t domain = domainOf(model_, chart_, transition);
        return domain != kNone && !chart_.contains(chart_.regions[region].top, domain);
      };
      const auto stopsWithin = [&](uint32_t state) { return chart_.contains(chart_.regions[region].top, state); };
      if (std::any_of(transitions.begin(), transitions.end(), leaves)) return {};
      if (std::any_of(chart_.finishing.begin(), chart_.finishing.end(), stopsWithin)) return {};
      (byRegion[region].*tier)[source] = transitions;
    }
  }
  if (byRegion.size() < 2) return {};
  std::vector<Drafts> apart;
  std::vector<Access> accesses;
  for (const auto& [region, own] : byRegion) {
    apart.push_back(draftFirstMicroStep(own, allowed));
    accesses.emplace_back(apart.back().all);
    for (size_t i = 0; i + 1 < apart.size(); ++i) {
      if (chart_.contains(chart_.regions[apart[i].region].top, chart_.regions[region].top) ||
          accesses[i].disturbs(accesses.back()) || accesses.back().disturbs(accesses[i])) {
        return {};
      }
    }
  }
  return apart;
}

std::pair<Part, Term> ChartParts::forSettling() {
  Terms& terms = *model_.terms;
  const Chart::Region& top = chart_.regions.front();
  const Term queued = queue_.events().empty() ? terms.boolean(false) : !queue_.isEmpty();
  std::vector<std::vector<uint32_t>> queuedAt(top.leaves.size());
  for (const uint32_t event : queue_.events()) {
    const std::set<uint32_t> sources = sourcesOf(model_, chart_, triggers_.byEvent.at(event));
    for (const uint32_t value : valuesUnder(chart_, 0, sources)) queuedAt[value].push_back(event);
  }
  Drafts drafts;
  std::vector<Term> eventlessDue;
  std::vector<Term> queuedTaken;
  for (uint32_t value = 0; value < top.leaves.size() && (!triggers_.eventless.empty() || !queued.isFalse()); ++value) {
    const Focus focus(model_, machine_, top.leaves[value]);
    const Term here = equal(model_.slots[top.slot].term, Number(value));
    const Term due = draft(focus, triggers_.eventless, Turn::Eventless,
                           focus.simplify(running_) && !starting_ && !resting_, drafts.all);
    eventlessDue.push_back(here && due);
    for (const uint32_t event : queuedAt[value]) {
      const Term allowed = queue_.startsWith(event) && !due;
      queuedTaken.push_back(here && draft(focus, triggers_.byEvent.at(event), Turn::Queued, allowed, drafts.all));
    }
  }
  const Term eventless = terms.any(eventlessDue);
  if (!queued.isFalse()) {
    const Outcome nothing{{}, {}, {}, terms.boolean(false), terms.boolean(true)};
    drafts.all.push_back({kNone, queued && !eventless && !terms.any(queuedTaken),
                          complete(Focus(model_, machine_, kNone), nothing, Turn::Queued)});
  }
  for (Effect& effect : starts_) {
    effect.assignments.push_back({starting_.index(), terms.boolean(false), terms.boolean(true)});
    drafts.all.push_back({kNone, starting_, std::move(effect)});
  }
  return {toPart(std::move(drafts)), starting_ || queued || eventless};
}

Term ChartParts::draft(const Focus& focus, const Contenders& contenders, Turn turn, Term allowed,
                       std::vector<Draft>& drafts) {
  if (allowed.isFalse()) return allowed;
  const uint32_t source = chart_.nodes[focus.state()].firstValue;
  const Selection selection = selectTransitions(focus, memories_, contenders, system_);
  Term faults = focus.terms().boolean(false);
  for (const Hazard& hazard : selection.hazards) faults = faults || hazard.when;

  const auto add = [&](Term guard, Effect effect, uint32_t transition) {
    const auto isRuledOut = [&](const Hazard& hazard) { return simplifyGiven(hazard.when, guard).isFalse(); };
    std::erase_if(effect.hazards, isRuledOut);
    if (!guard.isFalse()) drafts.push_back({source, guard, std::move(effect), transition});
  };
  if (selection.together && !selection.taken.empty()) {
    Outcome outcome = takeTransitions(focus, memories_, selection.taken, selection.actions, system_.inputCount);
    Effect effect = complete(focus, std::move(outcome), turn);
    effect.choices.insert(effect.choices.end(), selection.choices.begin(), selection.choices.end());
    for (const Taken& taken : selection.taken) effect.transitions.push_back({taken.transition, taken.when});
    add(allowed && selection.any && !faults, std::move(effect), kNone);
  } else {
    for (const Taken& taken : selection.taken) {
      const Focus narrow = focus.narrowedTo(sourceOf(model_, chart_, taken.transition));
      Outcome outcome = takeTransition(narrow, memories_, taken.transition, system_.inputCount);
      add(allowed && taken.when && !faults, complete(narrow, std::move(outcome), turn), taken.transition);
    }
  }
  if (!faults.isFalse()) drafts.push_back({source, allowed && faults, {{}, {}, selection.hazards, {}, {}}});
  return allowed && (selection.any || faults);
}

Effect ChartParts::complete(const Focus& focus, Outcome outcome, Turn turn) const {
  queue_.update(focus, turn == Turn::Queued, outcome.raised, outcome.finished, outcome.effect);
  if (!resting_.isConstant()) {
    const Term rests = turn == Turn::Eventless ? outcome.idle : focus.terms().boolean(false);
    outcome.effect.assignments.push_back({resting_.index(), rests, focus.terms().boolean(true)});
  }
  return std::move(outcome.effect);
}

/// The region's slot is the part's control variable, unless some move's target is not a constant.
Part ChartParts::toPart(Drafts drafts) {
  const uint32_t slot = chart_.regions[drafts.region].slot;
  const auto isToSlot = [&](const Assignment& assignment) { return assignment.variable == slot; };
  const bool indexed = slot != kNone && std::all_of(drafts.all.begin(), drafts.all.end(), [&](const Draft& draft) {
                         const auto& assignments = draft.effect.assignments;
                         const auto target = std::find_if(assignments.begin(), assignments.end(), isToSlot);
                         return target == assignments.end() || (target->when.isTrue() && target->value.isConstant());
                       });
  Part part{index_, indexed ? slot : kNone, true, {}};
  uint32_t noEffect = kNone;
  for (Draft& draft : drafts.all) {
    Move move{kNone, kNone, draft.guard, 0, draft.transition};
    std::vector<Assignment>& assignments = draft.effect.assignments;
    if (indexed) {
      move.source = draft.source;
      if (const auto target = std::find_if(assignments.begin(), assignments.end(), isToSlot);
          target != assignments.end()) {
        move.target = target->value.value().small();
        assignments.erase(target);
      }
    } else if (slot != kNone && draft.source != kNone) {
      move.guard = equal(model_.slots[slot].term, Number(draft.source)) && draft.guard;
    }
    const bool isEmpty = termsOf(draft.effect).empty() && draft.effect.transfers.empty();
    move.effect = isEmpty && noEffect != kNone ? noEffect : addEffect(system_, std::move(draft.effect));
    if (isEmpty) noEffect = move.effect;
    part.moves.push_back(move);
  }
  return part;
}

}  // namespace fsmcheck::chart
