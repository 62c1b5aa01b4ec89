// Follows the internal firings from the start symbolically. A variable that may start at any value stays a leaf, so it
// costs nothing unless the start depends on it, and the usual start is all constants.
#include "lower/chart/safe_start.hpp"

#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/diagnostics.hpp"
#include "system/firing.hpp"
#include "term/eliminate.hpp"
#include "term/walk.hpp"

namespace fsmcheck::chart {
namespace {

constexpr size_t kMostPoints = 20'000;
constexpr int64_t kMostWork = 500'000;  // In subterms visited: some tenths of a second.
constexpr const char* kTooManyWays = "it can start in too many ways";

bool mayFaultWhileSettling(const System& system) {
  for (const Action& action : system.actions) {
    if (!action.internal) continue;
    if (!contestedVariables(system, action).empty()) return true;
    for (const Part& part : action.parts) {
      const auto faults = [&](const Move& move) { return !system.effects[move.effect].hazards.empty(); };
      if (std::any_of(part.moves.begin(), part.moves.end(), faults)) return true;
    }
  }
  return system.settlesWithin == kNone;
}

class Explorer {
 public:
  explicit Explorer(const System& system) : system_(system), terms_(*system.terms) {}

  void run() {
    Point start{{}, terms_.boolean(true), nullptr, 0};
    for (const Variable& variable : system_.variables) {
      const bool isKnown = variable.initial.size() == 1;
      const Term value = isKnown ? terms_.constant(variable.term.sort(), variable.initial[0]) : fresh(variable.term);
      std::vector<Term> listed;
      for (const Number& each : variable.initial) listed.push_back(equal(value, each));
      if (!listed.empty()) start.path = start.path && terms_.any(listed);
      start.values.push_back(value);
    }
    if (!system_.start.isNull()) {
      TermMap<Term> values;
      for (const Variable& variable : system_.variables) values[variable.term] = start.values[variable.term.index()];
      start.path = start.path && substitute(system_.start, values);
    }
    pending_.push_back(&points_.emplace_back(std::move(start)));
    while (!pending_.empty()) {
      Point& point = *pending_.back();
      pending_.pop_back();
      expand(point);
    }
  }

 private:
  struct Point {
    std::vector<Term> values;
    Term path;  // The condition for coming here.
    const Point* previous = nullptr;
    uint32_t depth = 0;
  };

  Term fresh(Term like) { return terms_.leaf(Role::Scratch, scratchCount_++, like.sort(), like.range()); }

  Term at(const Point& point, Term term) {
    const auto replace = [&](Term leaf) {
      if (leaf.is(Role::State)) return point.values[leaf.index()];
      return leaf.is(Role::Input) ? fresh(leaf) : Term();
    };
    return rewrite(term, terms_, replace, rewritten_);
  }

  /// Whether some values of the leaves that are not `kept` satisfy it.
  Term forSome(Term condition, const std::vector<Term>& kept = {}) {
    if (condition.isConstant()) return condition;
    std::vector<Term> bound = leaves(condition, Role::Scratch);
    std::erase_if(bound, [&](Term leaf) { return std::find(kept.begin(), kept.end(), leaf) != kept.end(); });
    const int64_t size = std::ssize(subterms({&condition, 1}));
    // A number is tried at each of the condition's boundaries.
    const bool hasNumber = std::any_of(bound.begin(), bound.end(), [](Term leaf) { return leaf.sort() != Sort::Bool; });
    work_ += size * (hasNumber ? size : 1);
    if (work_ > kMostWork) throw Undecided(kTooManyWays);
    return exists(bound, condition);
  }

  bool isPossible(Term condition) { return forSome(condition).isTrue(); }

  void expand(Point& point) {
    rewritten_.clear();
    point.path = point.path && at(point, system_.unsettled);
    if (!isPossible(point.path)) return;
    // Free choices that no variable remembers would only make the path grow with each firing.
    if (!point.path.isTrue()) point.path = forSome(point.path, leaves(point.values, Role::Scratch));
    bool loops = point.depth == System::kMaxSettling;
    for (const Point* earlier = point.previous; earlier && !loops; earlier = earlier->previous) {
      loops = earlier->values == point.values;
    }
    if (loops) {
      fail(system_.settlingPlace, "the machine may never settle as it starts",
           "its eventless transitions or raised events go on without end");
    }
    std::vector<const Move*> picked;
    for (const Action& action : system_.actions) {
      if (action.internal) pickMoves(point, action, picked, point.path);
    }
  }

  void pickMoves(const Point& point, const Action& action, std::vector<const Move*>& picked, Term path) {
    if (path.isFalse()) return;
    if (picked.size() == action.parts.size()) return fire(point, action, picked, path);
    const Part& part = action.parts[picked.size()];
    Term none = terms_.boolean(part.listens);
    picked.push_back(nullptr);
    for (const Move& move : part.moves) {
      const Term here = move.source == kNone ? terms_.boolean(true) : equal(point.values[part.control], move.source);
      const Term enabled = here.isFalse() ? here : here && at(point, move.guard);
      picked.back() = &move;
      pickMoves(point, action, picked, path && enabled);
      none = none && !enabled;
    }
    picked.back() = nullptr;
    pickMoves(point, action, picked, path && none);
    picked.pop_back();
  }

  void fire(const Point& point, const Action& action, const std::vector<const Move*>& picked, Term path) {
    if (std::count(picked.begin(), picked.end(), nullptr) == std::ssize(picked)) return;
    if (points_.size() == kMostPoints) throw Undecided(kTooManyWays);
    Point next{point.values, path, &point, point.depth + 1};
    std::vector<Term> assigned(point.values.size(), terms_.boolean(false));
    for (size_t i = 0; i < picked.size(); ++i) {
      if (!picked[i]) continue;
      const Effect& effect = system_.effects[picked[i]->effect];
      for (const Hazard& hazard : effect.hazards) {
        if (isPossible(path && at(point, hazard.when))) refuse(point, hazard);
      }
      for (const auto& [variable, value, condition] : effect.assignments) {
        const Term when = at(point, condition);
        if (isPossible(path && when && assigned[variable])) {
          fail(system_.settlingPlace,
               fmt::format("two machines assign '{}' as they start", system_.variables[variable].name));
        }
        assigned[variable] = assigned[variable] || when;
        next.values[variable] = ite(when, at(point, value), next.values[variable]);
      }
      if (picked[i]->target != kNone) next.values[action.parts[i].control] = terms_.integer(picked[i]->target);
    }
    pending_.push_back(&points_.emplace_back(std::move(next)));
  }

  [[noreturn]] void refuse(const Point& point, const Hazard& hazard) {
    const Term value = hazard.value.isNull() ? hazard.when : at(point, hazard.value);
    const Fault fault = faultOf(hazard, value.isConstant() ? value.value().toString() : "a value");
    fail(fault.place, "the machine faults as it starts: " + fault.message);
  }

  const System& system_;
  Terms& terms_;
  std::deque<Point> points_;
  std::vector<Point*> pending_;
  TermMap<Term> rewritten_;  // For the point that is being expanded.
  uint32_t scratchCount_ = 0;
  int64_t work_ = 0;
};

}  // namespace

void requireSafeStart(const System& system) {
  if (system.unsettled.isFalse() || !mayFaultWhileSettling(system)) return;
  try {
    Explorer(system).run();
  } catch (const Undecided& why) {
    fail(system.settlingPlace, fmt::format("cannot tell whether the machine faults as it starts: {}", why.what()),
         "give the variables that its first entry actions and eventless transitions read an initial value");
  }
}

}  // namespace fsmcheck::chart
