#include "prove/infer/exclusions.hpp"

#include <algorithm>

#include "base/tuning.hpp"
#include "prove/infer/facts.hpp"

namespace fsmcheck {
namespace {

class Pairs {
 public:
  Pairs(const Facts& facts, Pulse& pulse)
      : facts_(facts), pulse_(pulse), none_(facts.size()), reached_(none_), partners_(facts.size(), none_) {
    const FactSet initial = facts.initial();
    initial.forEach([&](uint32_t fact) { mark(fact, initial); });
  }

  void saturate(const std::vector<ActionOutline>& actions) {
    while (std::exchange(grew_, false)) {
      for (const ActionOutline& action : actions) fire(action);
    }
  }

  Term invariant(Terms& store) const {
    std::vector<Term> terms;
    for (uint32_t fact = 0; fact < facts_.size(); ++fact) terms.push_back(facts_.term(fact));
    std::vector<Term> clauses;
    size_t pairs = 0;
    for (uint32_t fact = 0; fact < facts_.size(); ++fact) {
      std::vector<Term> rivals = {store.boolean(!reached_.has(fact))};
      (FactSet(reached_) -= partners_[fact]).forEach([&](uint32_t other) {
        if (reached_.has(fact) && facts_.variableOf(other) > facts_.variableOf(fact)) rivals.push_back(terms[other]);
      });
      if ((pairs += rivals.size()) > tuning::kMostExclusions) return store.boolean(true);
      clauses.push_back(!(terms[fact] && store.any(rivals)));
    }
    return store.all(clauses);
  }

 private:
  /// A way that may be taken, and the facts that may hold as it is.
  struct Open {
    const Way* way;
    size_t part;
    FactSet before;
  };

  /// Marks `fact` as possible together with each of `others`, but for other values of its own variable.
  void mark(uint32_t fact, FactSet others) {
    grew_ = grew_ || !reached_.has(fact);
    reached_.add(fact);
    partners_[fact].add(fact);
    (others -= partners_[fact]).forEach([&](uint32_t other) {
      if (facts_.variableOf(other) == facts_.variableOf(fact)) return;
      partners_[fact].add(other);
      partners_[other].add(fact);
      grew_ = true;
    });
  }

  /// Whether each variable that the way tests has a value among the facts.
  bool isPossible(const Way& way, const FactSet& before) const {
    return std::all_of(way.tested.begin(), way.tested.end(), [&](uint32_t variable) {
      uint32_t fact = facts_.first(variable);
      while (fact < facts_.first(variable + 1) && !before.has(fact)) ++fact;
      return fact < facts_.first(variable + 1);
    });
  }

  FactSet compatibleWith(const Way& way) const {
    FactSet before = reached_;
    before &= way.allows;
    for (const uint32_t variable : way.tested) {
      FactSet supported = none_;
      for (uint32_t fact = facts_.first(variable); fact < facts_.first(variable + 1); ++fact) {
        if (before.has(fact)) supported |= partners_[fact];
      }
      before &= supported;
    }
    return before;
  }

  FactSet made(const Way& way, const FactSet& before) const {
    FactSet set = none_;
    for (const auto& [fact, given] : way.makes) {
      if (given == kNone || before.has(given)) set.add(fact);
    }
    return set;
  }

  void fire(const ActionOutline& action) {
    std::vector<Open> open;
    FactSet agreed = reached_;
    FactSet touched = none_;
    for (size_t part = 0; part < action.size(); ++part) {
      FactSet some = none_;
      const size_t before = open.size();
      for (const Way& way : action[part].ways) {
        pulse_.beat();
        FactSet compatible = compatibleWith(way);
        if (!isPossible(way, compatible)) continue;
        some |= compatible;
        open.push_back({&way, part, std::move(compatible)});
      }
      if (open.size() == before) return;
      agreed &= some;
      touched |= action[part].touches;
    }
    for (Open& one : open) {
      if (one.way->makes.empty() || !isPossible(*one.way, one.before &= agreed)) continue;
      FactSet after = FactSet(one.before) -= touched;
      for (const Open& other : open) {
        if (other.part == one.part && &other != &one) continue;
        pulse_.beat();
        FactSet both = FactSet(one.before) &= other.before;
        if (!isPossible(*one.way, both) || !isPossible(*other.way, both)) continue;
        const FactSet fresh = made(*other.way, both);
        after |= ((both &= action[other.part].touches) -= other.way->erases) |= fresh;
      }
      const FactSet fresh = made(*one.way, one.before);
      (after -= one.way->erases) |= fresh;
      fresh.forEach([&](uint32_t fact) { mark(fact, after); });
    }
  }

  const Facts& facts_;
  Pulse& pulse_;
  const FactSet none_;
  FactSet reached_;
  std::vector<FactSet> partners_;  // A fact that has been reached is its own partner.
  bool grew_ = false;
};

}  // namespace

Term exclusions(const System& system, const Layout& layout, const Budget& budget) {
  Pulse pulse(budget);
  Facts facts(system, layout, pulse);
  const auto actions = facts.variableCount() > 0 ? facts.outlines() : std::nullopt;
  if (!actions) return system.terms->boolean(true);
  Pairs pairs(facts, pulse);
  pairs.saturate(*actions);
  return pairs.invariant(*system.terms);
}

}  // namespace fsmcheck
