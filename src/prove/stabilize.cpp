#include "prove/stabilize.hpp"

#include <algorithm>
#include <deque>

namespace fsmcheck {
namespace {

using Rule = Inference::Rule;

class Stabilizer {
 public:
  Stabilizer(const Relation& relation, std::span<const Lemma> lemmas, SolverKind kind, const Budget& budget)
      : solver_(makeLightSolver(kind, budget)), budget_(budget) {
    solver_->add(relation.wellFormed && relation.advances);
    for (const Lemma& lemma : lemmas) solver_->add(lemma.holds);
    // Later ones are split on first, and the goal's own registers come last.
    std::vector<Term> terms = relation.comparisons();
    for (const Register& slot : relation.registers) terms.push_back(slot.leaf);
    TermMap<Term> done;
    for (const Term term : terms) {
      const Term after = relation.after(term, done);
      const bool isBool = term.sort() == Sort::Bool;
      const Term opposite = isBool ? !term : -term;
      Measure measure = {{term, opposite},
                         {event(resists(term, after)), event(resists(opposite, isBool ? !after : -after))},
                         event(equal(term, after))};
      if (isBool) measure.values = {event(term), event(opposite)};
      measures_.push_back(std::move(measure));
    }
    for (const auto& [met, unless] : *relation.endless) {
      demands_.push_back({event(met), unless.isNull() ? std::nullopt : std::optional(event(!unless))});
    }
  }

  std::vector<Inference> argue() {
    std::vector<Case> open(1);
    open[0].resting.resize(measures_.size());
    while (!open.empty()) {
      budget_.check();
      Case& current = open.back();
      const std::vector<bool> possible = survey(current);
      if (endsHere(current, possible)) {
        open.pop_back();
      } else if (!addsKnowledge(current, possible)) {
        const auto isOpen = [&](size_t i) {
          const std::vector<size_t>& values = measures_[i].values;
          return !values.empty() && possible[values[0]] && possible[values[1]];
        };
        const auto chosen = std::find_if(current.rested.rbegin(), current.rested.rend(), isOpen);
        if (chosen == current.rested.rend()) return {};
        const Measure& measure = measures_[*chosen];
        argument_.push_back({Rule::Suppose, measure.ways[0]});
        Case supposed = current;
        learn(supposed, measure.values[0]);
        learn(current, measure.values[1]);
        open.push_back(std::move(supposed));
      }
    }
    return argument_;
  }

 private:
  /// Which events a step that the solver has found shows. An event is a step term.
  using Sample = std::vector<bool>;

  struct Measure {
    std::array<Term, 2> ways;  // It and its opposite.
    std::array<size_t, 2> resists;
    size_t stays;
    std::vector<size_t> values;  // For a Bool, that it holds and that it fails.
  };

  struct Demand {
    size_t met;
    std::optional<size_t> waived;
  };

  /// The late steps of the runs that are still in question.
  struct Case {
    std::vector<size_t> known;  // Events that all of them show.
    std::vector<const Sample*> samples;
    std::vector<bool> resting;   // By measure.
    std::vector<size_t> rested;  // The same, in the order of coming to rest.
  };

  size_t event(Term term) {
    events_.push_back(term);
    return events_.size() - 1;
  }

  static void learn(Case& current, size_t event) {
    current.known.push_back(event);
    std::erase_if(current.samples, [&](const Sample* sample) { return !(*sample)[event]; });
  }

  /// Finds a step for each event that can have one.
  std::vector<bool> survey(Case& current) {
    std::vector<Term> assumptions;
    for (const size_t known : current.known) assumptions.push_back(events_[known]);
    std::vector<bool> possible(events_.size());
    for (size_t seen = 0;;) {
      for (; seen < current.samples.size(); ++seen) {
        for (size_t i = 0; i < possible.size(); ++i) possible[i] = possible[i] || (*current.samples[seen])[i];
      }
      std::vector<Term> wanted;
      for (size_t i = 0; i < possible.size(); ++i) {
        if (!possible[i]) wanted.push_back(events_[i]);
      }
      if (wanted.empty() || !solver_->check(assumptions, wanted)) return possible;
      Sample& sample = samples_.emplace_back();
      for (const Term event : events_) sample.push_back(solver_->holds(event));
      current.samples.push_back(&sample);
    }
  }

  bool endsHere(const Case& current, const std::vector<bool>& possible) {
    if (current.samples.empty()) {
      argument_.push_back({Rule::Stuck});
      return true;
    }
    for (uint32_t i = 0; i < demands_.size(); ++i) {
      if (possible[demands_[i].met] || demands_[i].waived) continue;
      argument_.push_back({Rule::Starves, {}, i});
      return true;
    }
    return false;
  }

  bool addsKnowledge(Case& current, const std::vector<bool>& possible) {
    const size_t before = current.known.size();
    for (uint32_t i = 0; i < demands_.size(); ++i) {
      const auto [met, waived] = demands_[i];
      if (possible[met] || std::find(current.known.begin(), current.known.end(), *waived) != current.known.end())
        continue;
      argument_.push_back({Rule::Starves, {}, i});
      learn(current, *waived);
    }
    for (size_t i = 0; i < measures_.size(); ++i) {
      const Measure& measure = measures_[i];
      const std::array sinks = {!possible[measure.resists[0]], !possible[measure.resists[1]]};
      if (current.resting[i] || (!sinks[0] && !sinks[1])) continue;
      current.resting[i] = true;
      current.rested.push_back(i);
      if (sinks[0] && sinks[1]) continue;  // It cannot change as it is.
      argument_.push_back({Rule::Sinks, measure.ways[sinks[1]]});
      learn(current, measure.stays);
    }
    return current.known.size() > before;
  }

  const std::unique_ptr<Solver> solver_;
  const Budget& budget_;
  std::vector<Term> events_;
  std::vector<Measure> measures_;
  std::vector<Demand> demands_;
  std::deque<Sample> samples_;
  std::vector<Inference> argument_;
};

}  // namespace

std::vector<Inference> argueAgainstEndlessRuns(const Relation& relation, std::span<const Lemma> lemmas, SolverKind kind,
                                               const Budget& budget) {
  return Stabilizer(relation, lemmas, kind, budget).argue();
}

}  // namespace fsmcheck
