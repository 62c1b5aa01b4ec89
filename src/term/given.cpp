// Simplifying a condition by what its context already says.
#include <algorithm>
#include <array>

#include <absl/container/flat_hash_set.h>

#include "term/interval.hpp"
#include "term/linear.hpp"
#include "term/post_order.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

/// sum <= 0, or sum < 0.
struct Bound {
  Linear sum;
  bool strict = false;
};

Bound boundOf(Term smaller, Term larger, bool strict) {
  Bound bound{Linear::of(smaller), strict};
  bound.sum.add(larger, -1);
  if (strict && smaller.sort() == Sort::Int && larger.sort() == Sort::Int) {
    bound.sum.constant = bound.sum.constant + 1;
    bound.strict = false;
  }
  return bound;
}

class Facts {
 public:
  explicit Facts(Term context) : store_(context.store()) {
    const std::vector<Term> conjuncts = split(Op::And, context);
    for (const Term conjunct : conjuncts) learn(conjunct, true);
    for (const Term conjunct : conjuncts) {
      if (conjunct.op() == Op::Not && conjunct[0].op() == Op::Equal) trimEnd(conjunct[0][0], conjunct[0][1]);
    }
  }

  Term simplify(Term condition) {
    // The first pass puts in known values, which may fold comparisons into forms that the second can decide.
    const Term plain = rewriteNear(condition, [&](Term term) {
      const auto found = known_.find(term);
      return found == known_.end() ? Term() : found->second;
    });
    // Splitting the comparisons within a choice too would do the same work again at each level.
    absl::flat_hash_set<Term> outermost;
    postOrder(
        plain, [&](Term term) { return outermost.insert(term).second && !comparesNumbers(term); }, [](Term) {});
    return rewriteNear(plain, [&](Term term) {
      if (!comparesNumbers(term)) return Term();
      const Term decided = decide(term);
      return decided.isNull() && outermost.contains(term) ? splitChoice(term) : decided;
    });
  }

 private:
  /// After a run of conditional assignments a number is a choice among choices, as deep as the run is long. Only the
  /// nearest are looked into, so that each statement costs the same however many came before it.
  Term rewriteNear(Term root, absl::FunctionRef<Term(Term)> replace) const {
    constexpr size_t kMostChoices = 48;
    size_t choices = 0;
    const auto near = [&](Term term) {
      const Term replacement = replace(term);
      const bool isChoice = (term.op() == Op::Ite || term.op() == Op::Select) && term.sort() != Sort::Bool;
      return replacement.isNull() && isChoice && ++choices > kMostChoices ? term : replacement;
    };
    TermMap<Term> done;
    return rewrite(root, store_, near, done);
  }

  void learn(Term fact, bool truth) {
    if (fact.op() == Op::Not) return learn(fact[0], !truth);
    if (fact.op() == (truth ? Op::And : Op::Or)) {
      for (const Term operand : fact.operands()) learn(operand, truth);
    }
    if (!fact.isConstant()) known_[fact] = store_.boolean(truth);
    if (!comparesNumbers(fact)) return;
    if (fact.op() != Op::Equal) {
      const bool strict = fact.op() == Op::Less;
      learn(truth ? boundOf(fact[0], fact[1], strict) : boundOf(fact[1], fact[0], !strict));
    } else if (truth) {
      if (fact[1].isConstant()) known_[fact[0]] = fact[1];
      learn(boundOf(fact[0], fact[1], false));
      learn(boundOf(fact[1], fact[0], false));
    }
  }

  void learn(Bound bound) {
    if (bound.sum.parts.size() == 1) {
      const auto& [part, factor] = bound.sum.parts[0];
      Interval allowed;
      (factor > 0 ? allowed.high : allowed.low) = -bound.sum.constant / factor;
      ranges_[part] = intersect(rangeOf(part), allowed);
    }
    bounds_.push_back(std::move(bound));
  }

  /// An integer that differs from an end of its range lies inside that end.
  void trimEnd(Term part, Term excluded) {
    if (part.sort() != Sort::Int || !excluded.isConstant()) return;
    Interval range = rangeOf(part);
    if (range.low == excluded.value()) range.low = excluded.value() + 1;
    if (range.high == excluded.value()) range.high = excluded.value() - 1;
    ranges_[part] = range;
  }

  Interval rangeOf(Term part) const {
    const auto found = ranges_.find(part);
    return found == ranges_.end() ? part.range() : found->second;
  }

  bool followsFromRanges(const Linear& sum, bool strict) const {
    Interval total{sum.constant, sum.constant};
    for (const auto& [part, factor] : sum.parts) total = total + factor * rangeOf(part);
    return total.high && (strict ? *total.high < 0 : *total.high <= 0);
  }

  /// By the ranges alone, or by one known bound and the ranges.
  bool follows(const Bound& claim) const {
    return followsFromRanges(claim.sum, claim.strict) ||
           std::any_of(bounds_.begin(), bounds_.end(), [&](const Bound& known) {
             Linear slack = claim.sum;
             for (const auto& [part, factor] : known.sum.parts) slack.add(part, -factor);
             slack.constant = slack.constant - known.sum.constant;
             return followsFromRanges(slack, claim.strict && !known.strict);
           });
  }

  Term decide(Term comparison) const {
    const Term a = comparison[0];
    const Term b = comparison[1];
    if (comparison.op() == Op::Equal) {
      return follows(boundOf(a, b, true)) || follows(boundOf(b, a, true)) ? store_.boolean(false) : Term();
    }
    const bool strict = comparison.op() == Op::Less;
    if (follows(boundOf(a, b, strict))) return store_.boolean(true);
    return follows(boundOf(b, a, !strict)) ? store_.boolean(false) : Term();
  }

  /// `x := min(x + 1, 3)` stays in range in each branch, though not by the ranges of the whole.
  Term splitChoice(Term comparison) const {
    constexpr int kDeepest = 3;
    const auto choice = std::find_if(comparison.operands().begin(), comparison.operands().end(),
                                     [](Term side) { return side.op() == Op::Ite; });
    if (comparison.op() == Op::Equal || choice == comparison.operands().end() || depth_ == kDeepest) return {};
    const auto branch = [&](bool taken) {
      Facts facts = *this;
      ++facts.depth_;
      facts.learn((*choice)[0], taken);
      std::array sides = {comparison[0], comparison[1]};
      std::replace(sides.begin(), sides.end(), *choice, (*choice)[taken ? 1 : 2]);
      return facts.simplify(store_.make(comparison.op(), sides));
    };
    const Term then = branch(true);
    return then.isConstant() && then == branch(false) ? then : Term();
  }

  Terms& store_;
  TermMap<Term> known_;
  TermMap<Interval> ranges_;
  std::vector<Bound> bounds_;
  int depth_ = 0;
};

}  // namespace

Term simplifyGiven(Term condition, Term context) {
  if (condition.isConstant()) return condition;
  Terms& store = condition.store();
  if (context.isFalse()) return store.boolean(false);
  std::vector<Term> conjuncts = split(Op::And, Facts(context).simplify(condition));
  // Each conjunct is context for the others too, as in `i < N and a[i]`.
  constexpr size_t kMostConjuncts = 8;
  if (conjuncts.size() > 1 && conjuncts.size() <= kMostConjuncts) {
    for (Term& conjunct : conjuncts) {
      const Term own = std::exchange(conjunct, context);
      conjunct = Facts(store.all(conjuncts)).simplify(own);
    }
  }
  return store.all(conjuncts);
}

}  // namespace fsmcheck
