// A tableau: each operator is unfolded into what it demands now and what it promises for the next position.
#include "system/monitor.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/budget.hpp"
#include "model/deadline.hpp"
#include "system/waits.hpp"

namespace fsmcheck {
namespace {

using Kind = Formula::Kind;

/// What it takes for a formula to have a wanted value at a position.
struct Demand {
  Term step;  // Where a step leaves the position.
  Term cut;   // At the last position of a prefix, whatever may follow.
  Term end;   // At the last position of a finite trace.

  static Demand everywhere(Term term) { return {term, term, term}; }
  friend Demand operator&&(Demand a, Demand b) { return {a.step && b.step, a.cut && b.cut, a.end && b.end}; }
  friend Demand operator||(Demand a, Demand b) { return {a.step || b.step, a.cut || b.cut, a.end || b.end}; }
};

bool isConnective(Kind kind) {
  return kind == Kind::Not || kind == Kind::And || kind == Kind::Or || kind == Kind::Implies || kind == Kind::Iff;
}

/// Such an operand ranges over the steps of a finite trace, and so skips its last position.
bool isAboutSteps(const Formula& formula) {
  if (!isConnective(formula.kind)) return formula.kind == Kind::StepAtom;
  return !formula.operands.empty() && std::all_of(formula.operands.begin(), formula.operands.end(), isAboutSteps);
}

bool looksForward(const Formula& formula) {
  return isFuture(formula.kind) || std::any_of(formula.operands.begin(), formula.operands.end(), looksForward);
}

bool hasHazards(const Formula& formula) {
  return !formula.hazards.empty() || std::any_of(formula.operands.begin(), formula.operands.end(), hasHazards);
}

class Tableau {
 public:
  Tableau(const System& system, Enabledness& enabledness)
      : system_(system), store_(*system.terms), enabledness_(enabledness), owed_(1), fulfils_(1) {}

  /// `atStart` says that the formula is asked at the first position only.
  Demand demand(const Formula& formula, bool want, bool atStart = false) {
    const auto key = std::tuple(&formula, want, atStart);
    if (const auto found = demands_.find(key); found != demands_.end()) return found->second;
    const Demand result = unfold(formula, want, atStart);
    return demands_[key] = result;
  }

  /// The same at the first position. Remembering an inner `initially` in a latch would keep a lasso from returning to
  /// the start, so where there are few, each case of their values is taken in turn.
  Demand demandAtStart(const Formula& formula, bool want) {
    constexpr size_t kMostCases = 6;
    std::vector<const Formula*> open;
    collectOpenStarts(formula, true, open);
    if (open.size() > kMostCases) open.clear();
    Demand some = constant(false);
    for (uint32_t values = 0; values < 1U << open.size(); ++values) {
      demands_.clear();
      Demand all = constant(true);
      for (size_t i = 0; i < open.size(); ++i) supposed_[open[i]] = (values >> i & 1) != 0;
      for (const Formula* start : open) all = all && demand(start->operands[0], supposed_.at(start), true);
      some = some || (all && demand(formula, want, true));
    }
    return some;
  }

  /// A prefix is enough where it demands no more than a trace that ends.
  Term lastOf(const Demand& demand) {
    return demand.cut == demand.end ? demand.cut : demand.cut || (demand.end && enabledness_.ended());
  }

  /// The goal whose first promise is `root`, with `last` choosing what the last position must meet.
  template <class Last>
  TraceGoal traceGoal(const Demand& root, Last last) {
    owed_[0] = root;
    TraceGoal goal{.finish = store_.boolean(true)};
    for (size_t i = 0; i < owed_.size(); ++i) goal.promises.push_back({owed_[i].step, last(owed_[i]), fulfils_[i]});
    return goal;
  }

  /// If having the wanted value is no more than reaching some state or step, what that demands.
  std::optional<Demand> target(const Formula& formula, bool want) {
    const auto& operands = formula.operands;
    if (formula.within) return std::nullopt;
    if (formula.kind == Kind::Not) return target(operands[0], !want);
    if (formula.kind == (want ? Kind::Eventually : Kind::Always)) {
      const Demand now = skippingEnd(operands[0], want, false);
      return now.step.mentions(Role::Promise) ? std::nullopt : std::optional(now);
    }
    if (formula.kind != (want ? Kind::Or : Kind::And)) return std::nullopt;
    Demand some = constant(false);
    for (const Formula& operand : operands) {
      const auto one = target(operand, want);
      if (!one) return std::nullopt;
      some = some || *one;
    }
    return some;
  }

  /// Collects the hazards of a formula that is evaluated wherever `asked` holds, from left to right and stopping early.
  void collectHazards(const Formula& formula, Term asked, std::vector<Hazard>& found) {
    if (!hasHazards(formula)) return;
    const auto& operands = formula.operands;
    const auto mayBe = [&](const Formula& operand, bool value) {
      return looksForward(operand) ? store_.boolean(true) : demand(operand, value).step;
    };
    const auto lasting = [&](Term goesOn) {
      if (asked == first() && goesOn.isTrue()) return goesOn;
      const uint32_t index = addLatch();
      latches[index].next = (asked || latch(index)) && goesOn;
      return asked || latch(index);
    };
    for (Hazard hazard : formula.hazards) {
      hazard.when = asked && enabledness_.resolve(hazard.when);
      found.push_back(std::move(hazard));
    }
    switch (formula.kind) {
      case Kind::Always: asked = lasting(store_.boolean(true)); break;
      case Kind::Eventually: asked = lasting(mayBe(operands[0], false)); break;
      case Kind::Until:
        asked = lasting(mayBe(operands[1], false) && mayBe(operands[0], true));
        collectHazards(operands[1], asked, found);
        return collectHazards(operands[0], asked && mayBe(operands[1], false), found);
      case Kind::Next: {
        const uint32_t index = addLatch();
        latches[index].next = std::exchange(asked, latch(index));
        break;
      }
      case Kind::Initially: asked = first(); break;
      case Kind::Previously:
      case Kind::Once:
      case Kind::Since:
      case Kind::Possibly: asked = store_.boolean(true); break;
      default: break;
    }
    for (const Formula& operand : operands) {
      collectHazards(operand, asked, found);
      if (formula.kind == Kind::And || formula.kind == Kind::Implies) asked = asked && mayBe(operand, true);
      if (formula.kind == Kind::Or) asked = asked && mayBe(operand, false);
    }
  }

  /// True at the first position only.
  Term first() {
    if (first_.isNull()) {
      first_ = latch(latches.size());
      latches.push_back({true, store_.boolean(false)});
    }
    return first_;
  }

  std::vector<Latch> latches;
  bool mayHoldForEver = false;  // Whether some promise can be kept by a trace that goes on for ever, and by no prefix.

 private:
  Demand constant(bool value) const { return Demand::everywhere(store_.boolean(value)); }
  Term latch(uint32_t index) const { return store_.leaf(Role::Latch, index); }
  static Term literal(Term term, bool want) { return want ? term : !term; }

  static Demand join(bool conjunction, const Demand& a, const Demand& b) { return conjunction ? a && b : a || b; }

  /// The `initially` parts that stand under a temporal operator, other than one that looks back, and that the initial
  /// values do not settle.
  void collectOpenStarts(const Formula& formula, bool atStart, std::vector<const Formula*>& found) {
    if (formula.kind == Kind::Initially && !atStart) {
      if (formula.operands[0].kind == Kind::StateAtom && !valueAtStart(formula.operands[0])) found.push_back(&formula);
    } else if (isConnective(formula.kind) || looksForward(formula)) {
      for (const Formula& operand : formula.operands) {
        collectOpenStarts(operand, atStart && (isConnective(formula.kind) || formula.kind == Kind::Initially), found);
      }
    }
  }

  std::optional<bool> valueAtStart(const Formula& formula) {
    if (formula.kind != Kind::StateAtom || !system_.unsettled.isFalse()) return std::nullopt;
    TermMap<Term> start;
    for (const Variable& variable : system_.variables) {
      if (variable.initial.size() == 1)
        start[variable.term] = store_.constant(variable.term.sort(), variable.initial[0]);
    }
    const Term value = substitute(enabledness_.resolve(formula.atom), start);
    return value.isConstant() ? std::optional(value.isTrue()) : std::nullopt;
  }

  uint32_t addLatch() {
    latches.emplace_back();
    return latches.size() - 1;
  }

  Demand unfold(const Formula& formula, bool want, bool atStart) {
    const auto& operands = formula.operands;
    const auto operand = [&](size_t i, bool value) { return demand(operands[i], value, atStart); };
    if (formula.within) throw Undecided("a deadline stands among other claims");
    switch (formula.kind) {
      case Kind::StateAtom: return Demand::everywhere(literal(enabledness_.resolve(formula.atom), want));
      case Kind::StepAtom:
        return {literal(enabledness_.resolve(formula.atom), want), store_.boolean(false), store_.boolean(!want)};
      case Kind::Not: return operand(0, !want);
      case Kind::And:
      case Kind::Or: {
        const bool conjunction = (formula.kind == Kind::And) == want;
        Demand whole = constant(conjunction);
        for (size_t i = 0; i < operands.size(); ++i) whole = join(conjunction, whole, operand(i, want));
        return whole;
      }
      case Kind::Implies: return join(!want, operand(0, !want), operand(1, want));
      case Kind::Iff: return (operand(0, true) && operand(1, want)) || (operand(0, false) && operand(1, !want));
      case Kind::Next: return next(operands[0], want);
      case Kind::Eventually:
      case Kind::Always: {
        const bool eventual = (formula.kind == Kind::Eventually) == want;
        return unwind(eventual, constant(eventual), skippingEnd(operands[0], want, !eventual));
      }
      case Kind::Until: return unwind(want, demand(operands[0], want), skippingEnd(operands[1], want, !want));
      case Kind::Previously:
      case Kind::Once:
      case Kind::Since: return past(formula, want);
      case Kind::Initially:
        if (const auto known = supposed_.find(&formula); known != supposed_.end())
          return constant(known->second == want);
        return atStart ? operand(0, want) : initially(formula, want);
      case Kind::Possibly: break;
    }
    throw std::logic_error("`possibly` stands where the language does not allow it");
  }

  Demand skippingEnd(const Formula& operand, bool want, bool valueIfSkipped) {
    Demand result = demand(operand, want);
    if (isAboutSteps(operand)) result.end = store_.boolean(valueIfSkipped);
    return result;
  }

  Term promise(const Demand& demand, Term fulfils) {
    owed_.push_back(demand);
    fulfils_.push_back(fulfils);
    return store_.leaf(Role::Promise, owed_.size() - 1);
  }

  /// `a until b` is b now, or a now and the same again. Its dual, "b is released by a", is b now, and a now or the same
  /// again; a finite trace may end with that still owed.
  Demand unwind(bool eventual, const Demand& a, const Demand& b) {
    const Demand again{store_.leaf(Role::Promise, owed_.size()), store_.boolean(false), store_.boolean(!eventual)};
    const Demand whole = eventual ? b || (a && again) : b && (a || again);
    promise(whole, eventual ? b.step : Term());
    mayHoldForEver |= !eventual;
    return whole;
  }

  Demand next(const Formula& operand, bool want) {
    const Demand then = demand(operand, want);
    Demand result{{}, store_.boolean(false), store_.boolean(!want)};
    if (operand.kind == Kind::StateAtom && !then.step.mentionsClock() && !then.step.mentionsEnabled()) {
      // The step itself shows the next state, so nothing need be promised.
      result.step = afterStep(then.step);
    } else {
      result.step = promise(then, {});
    }
    return result;
  }

  /// One latch for each operator: the value that its operand, or for `once` and `since` itself, had a step ago.
  Demand past(const Formula& formula, bool want) {
    const auto [entry, isNew] = latchOf_.try_emplace(&formula, latches.size());
    const uint32_t index = entry->second;
    if (isNew) addLatch();
    const auto value = [&](bool wanted) {
      Demand earlier = Demand::everywhere(literal(latch(index), wanted));
      if (formula.kind == Kind::Previously) return earlier;
      if (formula.kind == Kind::Since) earlier = join(wanted, earlier, demand(formula.operands[0], wanted));
      return join(!wanted, earlier, demand(formula.operands.back(), wanted));
    };
    const Term next = formula.kind == Kind::Previously ? demand(formula.operands[0], true).step : value(true).step;
    latches[index].next = next;
    return value(want);
  }

  Demand initially(const Formula& formula, bool want) {
    const Formula& operand = formula.operands[0];
    if (const auto value = valueAtStart(operand)) return constant(*value == want);
    const auto [entry, isNew] = latchOf_.try_emplace(&formula, latches.size());
    const uint32_t index = entry->second;
    if (isNew) addLatch();
    const Term next = ite(first(), demand(operand, true).step, latch(index));
    latches[index].next = next;
    return (Demand::everywhere(first()) && demand(operand, want)) ||
           Demand::everywhere(!first() && literal(latch(index), want));
  }

  const System& system_;
  Terms& store_;
  Enabledness& enabledness_;
  std::vector<Demand> owed_;  // By promise.
  std::vector<Term> fulfils_;
  Term first_;
  absl::flat_hash_map<const Formula*, bool> supposed_;
  absl::flat_hash_map<std::tuple<const Formula*, bool, bool>, Demand> demands_;
  absl::flat_hash_map<const Formula*, uint32_t> latchOf_;
};

/// The premise and target of `always possibly q` or `always (p implies possibly q)`.
std::optional<Goal> strandedGoal(Tableau& tableau, const Formula& claim) {
  if (claim.kind != Kind::Always) return std::nullopt;
  const Formula& body = claim.operands[0];
  const Formula& conclusion = body.kind == Kind::Implies ? body.operands[1] : body;
  if (conclusion.kind != Kind::Possibly) return std::nullopt;
  const Term target = tableau.demand(conclusion.operands[0], true).step;
  const Term premise = &conclusion == &body ? target.store().boolean(true) : tableau.demand(body.operands[0], true).cut;
  return Goal{StrandedGoal{premise, target}};
}

/// Its stopwatch runs from the oldest premise that is still unanswered, or for `always within` from the newest.
Goal deadlineGoal(Tableau& tableau, Enabledness& enabledness, const model::Deadline& deadline, Terms& store) {
  const Term no = store.boolean(false);
  const Demand premise = deadline.premise ? tableau.demand(*deadline.premise, true) : Demand::everywhere(no);
  const Demand condition = tableau.demand(*deadline.condition, true);
  const Demand own = deadline.isNext ? Demand::everywhere(no) : premise;
  const Term isLate = less(store.integer(deadline.time), Stopwatch::leaf(store));
  const Term running = store.leaf(Role::Latch, tableau.latches.size());
  if (deadline.isLasting) {
    const Demand broken = tableau.demand(*deadline.condition, false);
    tableau.latches.push_back({!deadline.premise, running || premise.step});
    const Term isDue = running && !isLate;
    return {.what = ReachGoal{(own.cut || isDue) && broken.cut, (own.step || isDue) && broken.step},
            .stopwatch = Stopwatch{premise.step || !running, running}};
  }
  // While a wait lasts no step happens, which is how the end of a trace reads a step atom too.
  const Term owed = running || own.cut;
  const Term next = ((running || own.step) && !condition.step) || (deadline.isNext ? premise.step : no);
  tableau.latches.push_back({!deadline.premise, next});
  // A condition such as `x > 5` has no first instant, so it is late if it comes just after the last that would do.
  const Term isJustLate = changesInWait(condition.step)
                              ? pausing(store) && lessEqual(store.integer(deadline.time), Stopwatch::leaf(store))
                              : no;
  return {.what = ReachGoal{owed && !condition.end && (isLate || enabledness.ended()),
                            owed && !condition.step && isJustLate},
          .stopwatch = Stopwatch{!owed || condition.step, owed, true}};
}

/// A condition that holds again and again just if the item is due. Its latch remembers an offer until there is room.
Term watchOffers(const Fairness& item, std::vector<Latch>& latches) {
  const Term wasOffered = item.step.store().leaf(Role::Latch, latches.size());
  latches.push_back({false, item.offered || (wasOffered && !item.hasRoom)});
  return wasOffered && item.hasRoom;
}

}  // namespace

Formula never(Formula condition) {
  for (const Kind kind : {Kind::Not, Kind::Always}) {
    Formula outer{.kind = kind, .place = condition.place};
    outer.operands.push_back(std::move(condition));
    condition = std::move(outer);
  }
  return condition;
}

Goal counterexampleGoal(const System& system, Enabledness& enabledness, const Formula& claim,
                        std::optional<uint64_t> bound) {
  Tableau tableau(system, enabledness);
  Goal goal;
  if (const std::optional<model::Deadline> deadline = model::deadlineOf(claim)) {
    goal = deadlineGoal(tableau, enabledness, *deadline, *system.terms);
  } else if (auto stranded = strandedGoal(tableau, claim)) {
    goal = std::move(*stranded);
  } else if (const auto target = tableau.target(claim, false)) {
    const Term step =
        target->step.mentionsStep() || target->step != target->cut ? target->step : system.terms->boolean(false);
    goal.what = ReachGoal{tableau.lastOf(*target), step};
  } else {
    Tableau whole(system, enabledness);
    TraceGoal trace =
        whole.traceGoal(whole.demandAtStart(claim, false), [&](const Demand& d) { return whole.lastOf(d); });
    tableau.latches = std::move(whole.latches);
    // Where every lasso has a refuting prefix, the lasso still matters under a bound, for it may be the shorter.
    trace.lassos = whole.mayHoldForEver || bound;
    for (const Fairness& item : system.fairness) {
      if (!trace.lassos) break;
      const Term isDue =
          item.offered.isNull() ? enabledness.resolve(enabled(item.step)) : watchOffers(item, tableau.latches);
      trace.fairness.push_back({item.step, isDue, item.strong});
    }
    goal.what = std::move(trace);
  }
  goal.latches = std::move(tableau.latches);
  goal.bound = bound;
  return goal;
}

Goal instanceGoal(const System& system, Enabledness& enabledness, const Formula& formula, uint64_t steps) {
  Tableau tableau(system, enabledness);
  TraceGoal trace = tableau.traceGoal(tableau.demand(formula, true, true), [](const Demand& d) { return d.end; });
  trace.exactLength = true;
  return {std::move(trace), std::move(tableau.latches), steps};
}

Goal timeTrapGoal(const System& system, std::optional<uint64_t> bound) {
  const Term yes = system.terms->boolean(true);
  return {.what = StrandedGoal{yes, !enabled(yes), true}, .bound = bound};
}

Goal valueGoal(const System& system, Enabledness& enabledness, const Formula& formula, bool value, bool onlyFirst) {
  Tableau tableau(system, enabledness);
  TraceGoal trace =
      tableau.traceGoal(tableau.demand(formula, value, onlyFirst), [&](const Demand& d) { return tableau.lastOf(d); });
  trace.lassos = true;
  return {std::move(trace), std::move(tableau.latches)};
}

FormulaHazards hazardsOf(const System& system, Enabledness& enabledness, const Formula& formula) {
  FormulaHazards found;
  Tableau tableau(system, enabledness);
  if (hasHazards(formula)) tableau.collectHazards(formula, tableau.first(), found.hazards);
  std::vector<Term> inStates;
  std::vector<Term> inSteps;
  for (const Hazard& hazard : found.hazards) (hazard.when.mentionsStep() ? inSteps : inStates).push_back(hazard.when);
  found.goal = {ReachGoal{system.terms->any(inStates), system.terms->any(inSteps)}, std::move(tableau.latches)};
  return found;
}

}  // namespace fsmcheck
