// Linear arithmetic for easy questions, which it answers in less time than Z3 takes to start.
//
// CaDiCaL treats each comparison as a free Bool. Of its model only the comparisons that make the assertions true are
// kept, each Ite within them takes the branch that the model chose, and the simplex method either finds numbers for
// them or gives a clause that rules this model out. An indicator is an unknown of its own instead, so that a count is
// not split into every case.
#include <algorithm>
#include <deque>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include "base/tuning.hpp"
#include "solver/backend/backends.hpp"
#include "solver/backend/sat_solver.hpp"
#include "solver/backend/simplex.hpp"
#include "system/execution.hpp"
#include "term/post_order.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

class LinearSolver final : public SatSolver {
 public:
  explicit LinearSolver(const Budget& budget) : SatSolver(budget, Workload::ManyEasy) {}

  void add(Term condition) override {
    for (const Term conjunct : split(Op::And, condition)) {
      if (hasArithmetic(conjunct)) {
        circuit_.require({encode(conjunct)});
        asserted_.push_back(conjunct);
      } else {
        SatSolver::add(conjunct);
      }
    }
  }

  bool check(std::span<const Term> assumptions, std::span<const Term> someOf) override {
    for (int conflicts = 0; conflicts < tuning::kMostLinearConflicts; ++conflicts) {
      if (!SatSolver::check(assumptions, someOf)) return false;
      ++round_;
      pending_.assign(asserted_.begin(), asserted_.end());
      pending_.insert(pending_.end(), assumptions.begin(), assumptions.end());
      if (!someOf.empty())
        pending_.push_back(*std::find_if(someOf.begin(), someOf.end(), [&](Term t) { return is(t); }));
      collectFacts();
      if (!refuteFacts()) return true;
    }
    throw TooHard();
  }

 private:
  /// An inequality that holds wherever the reasons do.
  struct Fact {
    Inequality inequality;
    Literals reasons;
  };

  struct Marks {
    uint32_t round = 0;       // The last in which it was explained.
    bool arithmetic = false;  // Whether a comparison occurs in it.
    bool known = false;       // Whether `arithmetic` is.
  };

  void encodeNumber(Term number) override {
    const Op op = number.op();
    if (op == Op::Divide || (op == Op::Multiply && !number[0].isConstant())) throw TooHard();
    if ((op == Op::FloorDivide || op == Op::Modulo) && !number[1].isConstant()) throw TooHard();
    if (op == Op::FloorDivide && number[0].sort() == Sort::Real) throw TooHard();
  }

  Literal encodeComparison(Term comparison) override {
    if (comparison.op() != Op::Equal) return circuit_.fresh();
    const Term bothWays = lessEqual(comparison[0], comparison[1]) && lessEqual(comparison[1], comparison[0]);
    bothWays_[comparison] = bothWays;
    return encode(bothWays);
  }

  Number valueOfNumber(Term leaf) override {
    const auto found = unknownOf_.find(leaf);
    return found == unknownOf_.end() ? defaultValue(leaf) : unknowns_[found->second].value;
  }

  bool is(Term condition) { return circuit_.holds(literals_[condition]); }
  Literal asItIs(Term condition) { return is(condition) ? literals_[condition] : -literals_[condition]; }

  /// Follows each pending term down to the comparisons that give it its value in the model.
  void collectFacts() {
    facts_.clear();
    indicatorFacts_.clear();
    made_.clear();
    while (!pending_.empty()) {
      const Term term = pending_.back();
      pending_.pop_back();
      if (!hasArithmetic(term) || std::exchange(marks_[term].round, round_) == round_) continue;
      if (term.sort() != Sort::Bool) {
        explainUnknown(term);
      } else if (comparesNumbers(term)) {
        explainComparison(term);
      } else if (term.op() == Op::Ite) {
        pending_.insert(pending_.end(), {term[0], term[is(term[0]) ? 1 : 2]});
      } else if (term.op() == (is(term) ? Op::Or : Op::And)) {
        pending_.push_back(decidingOperand(term));
      } else {
        pending_.insert(pending_.end(), term.operands().begin(), term.operands().end());
      }
    }
  }

  bool hasArithmetic(Term root) {
    if (marks_[root].known) return marks_[root].arithmetic;
    postOrder(
        root, [&](Term term) { return !std::exchange(marks_[term].known, true); },
        [&](Term term) {
          const auto operands = term.operands();
          const bool found = term.sort() != Sort::Bool || std::any_of(operands.begin(), operands.end(),
                                                                      [&](Term t) { return marks_[t].arithmetic; });
          marks_[term].arithmetic = found;
        });
    return marks_[root].arithmetic;
  }

  /// One that costs no further facts, if there is such a one.
  Term decidingOperand(Term junction) {
    Term chosen;
    for (const Term operand : junction.operands()) {
      const bool costless = !hasArithmetic(operand) || marks_[operand].round == round_;
      if ((!costless && !chosen.isNull()) || is(operand) != (junction.op() == Op::Or)) continue;
      if (costless) return operand;
      chosen = operand;
    }
    return chosen;
  }

  void explainComparison(Term comparison) {
    if (comparison.op() == Op::Equal) return pending_.push_back(bothWays_.at(comparison));
    const Literal reason = asItIs(comparison);
    if (const auto found = plainFacts_.find(reason); found != plainFacts_.end())
      return facts_.push_back(&found->second);
    const bool holds = is(comparison);
    const size_t explained = pending_.size();
    Fact fact = relate({{comparison[0], holds ? 1 : -1}, {comparison[1], holds ? -1 : 1}}, 0,
                       (comparison.op() == Op::Less) == holds);
    fact.reasons.push_back(reason);
    const bool plain = pending_.size() == explained;
    facts_.push_back(plain ? &(plainFacts_[reason] = std::move(fact)) : &made_.emplace_back(std::move(fact)));
  }

  /// What is known of an indicator or a quotient.
  void explainUnknown(Term term) {
    for (const int sign : {1, -1}) {
      if (isIndicator(term)) {
        const Number& value = term[is(term[0]) ? 1 : 2].value();
        indicatorFacts_.push_back(
            &made_.emplace_back(Fact{{{{unknown(term), sign}}, value * sign}, {asItIs(term[0])}}));
        pending_.push_back(term[0]);
      } else {
        // The remainder lies from 0 to just short of the divisor.
        const Number& divisor = term[1].value();
        const Number most = sign == divisor.sign() ? divisor * sign - 1 : 0;
        facts_.push_back(&made_.emplace_back(relate({{term[0], sign}, {term, -divisor * sign}}, most, false)));
      }
    }
  }

  /// That the weighted sum is at most, or below, `bound`, in the branches that the model takes.
  Fact relate(std::vector<std::pair<Term, Number>> sum, const Number& bound, bool strict) {
    Fact fact = {{{}, bound, strict}};
    Inequality& inequality = fact.inequality;
    while (!sum.empty()) {
      const auto [term, factor] = sum.back();
      sum.pop_back();
      if (term.isConstant()) {
        inequality.bound = inequality.bound - factor * term.value();
      } else if (term.op() == Op::Add) {
        for (const Term operand : term.operands()) sum.emplace_back(operand, factor);
      } else if (term.op() == Op::Multiply) {
        sum.emplace_back(term[1], factor * term[0].value());
      } else if (term.op() == Op::Modulo) {
        sum.insert(sum.end(), {{term[0], factor}, {floorDivide(term[0], term[1]), -factor * term[1].value()}});
      } else if (term.op() == Op::Ite && !isIndicator(term)) {
        fact.reasons.push_back(asItIs(term[0]));
        pending_.push_back(term[0]);
        sum.emplace_back(term[is(term[0]) ? 1 : 2], factor);
      } else {
        inequality.sum = addMultiple(inequality.sum, factor, {{unknown(term), 1}});
        if (term.op() != Op::Leaf) pending_.push_back(term);
      }
    }
    tighten(inequality);
    return fact;
  }

  /// Rounds the bound of a sum of integers.
  void tighten(Inequality& inequality) const {
    const auto isWhole = [&](const auto& entry) { return unknowns_[entry.first].whole; };
    if (!std::all_of(inequality.sum.begin(), inequality.sum.end(), isWhole)) return;
    const Number factor = primitiveFactor(inequality.sum);
    const Number bound = inequality.bound * factor;
    inequality = {addMultiple({}, factor, inequality.sum), inequality.strict ? bound.ceiling() - 1 : bound.floor()};
  }

  uint32_t unknown(Term term) {
    const auto [entry, isNew] = unknownOf_.try_emplace(term, unknowns_.size());
    if (isNew) {
      unknowns_.push_back({defaultValue(term), term.sort() == Sort::Int});
      if (term.range().low) ranges_.push_back({{{{entry->second, -1}}, -*term.range().low}});
      if (term.range().high) ranges_.push_back({{{{entry->second, 1}}, *term.range().high}});
    }
    return entry->second;
  }

  /// Adds a clause against the facts if they contradict each other.
  bool refuteFacts() {
    for (const Fact& range : ranges_) facts_.push_back(&range);
    const size_t lastResort = facts_.size();
    facts_.insert(facts_.end(), indicatorFacts_.begin(), indicatorFacts_.end());
    std::vector<const Inequality*> inequalities;
    inequalities.reserve(facts_.size());
    for (const Fact* fact : facts_) inequalities.push_back(&fact->inequality);
    const auto conflict = findConflict(std::move(inequalities), lastResort, unknowns_);
    if (!conflict) return false;
    Literals clause;
    for (const size_t index : *conflict) {
      for (const Literal reason : facts_[index]->reasons) clause.push_back(-reason);
    }
    circuit_.require(clause);
    return true;
  }

  std::vector<Term> asserted_;
  absl::flat_hash_map<Term, Term> bothWays_;  // Each equation as two inequalities.
  absl::flat_hash_map<Term, uint32_t> unknownOf_;
  std::vector<Unknown> unknowns_;
  std::vector<Fact> ranges_;
  absl::node_hash_map<Literal, Fact> plainFacts_;  // Those that are the same in every model.
  TermTable<Marks> marks_;

  // Of the model in hand.
  uint32_t round_ = 0;
  std::vector<Term> pending_;
  std::deque<Fact> made_;
  std::vector<const Fact*> facts_;
  std::vector<const Fact*> indicatorFacts_;
};

}  // namespace

std::unique_ptr<Solver> makeLinearSolver(const Budget& budget) { return std::make_unique<LinearSolver>(budget); }

}  // namespace fsmcheck
