#include "term/influence.hpp"

#include <algorithm>

#include "term/walk.hpp"

namespace fsmcheck {
namespace {

/// What the known leaves tell of a subterm. Each condition errs towards true.
struct Outlook {
  bool isKnown = false;
  Term mayHold;  // These two are of a Bool.
  Term mayFail;
  Term mayVary;
};

class Influence {
 public:
  Influence(Terms& store, absl::FunctionRef<bool(Term)> varies, absl::FunctionRef<bool(Term)> isKnown)
      : store_(store), varies_(varies), isKnown_(isKnown) {}

  Term on(std::span<const Term> roots) {
    for (const Term term : subterms(roots)) outlooks_.emplace(term, outlookOf(term));
    return store_.any(each(roots, &Outlook::mayVary));
  }

 private:
  std::vector<Term> each(std::span<const Term> terms, Term Outlook::*part) const {
    std::vector<Term> parts;
    for (const Term term : terms) parts.push_back(outlooks_.at(term).*part);
    return parts;
  }

  Outlook outlookOf(Term term) const {
    const Term yes = store_.boolean(true);
    const std::span<const Term> operands = term.operands();
    const auto isKnown = [&](Term operand) { return outlooks_.at(operand).isKnown; };
    if (term.op() == Op::Leaf ? isKnown_(term) : term.op() != Op::Enabled && std::ranges::all_of(operands, isKnown))
      return term.sort() == Sort::Bool ? Outlook{true, term, !term, !yes} : Outlook{true, yes, yes, !yes};
    const Term varies =
        term.op() == Op::Leaf ? store_.boolean(varies_(term)) : store_.any(each(operands, &Outlook::mayVary));
    switch (term.op()) {
      case Op::Not: return {false, outlooks_.at(term[0]).mayFail, outlooks_.at(term[0]).mayHold, varies};
      case Op::And: {
        const Term mayHold = store_.all(each(operands, &Outlook::mayHold));
        return {false, mayHold, store_.any(each(operands, &Outlook::mayFail)), mayHold && varies};
      }
      case Op::Or: {
        const Term mayFail = store_.all(each(operands, &Outlook::mayFail));
        return {false, store_.any(each(operands, &Outlook::mayHold)), mayFail, mayFail && varies};
      }
      case Op::Ite: {
        const Outlook& test = outlooks_.at(term[0]);
        const auto either = [&](Term Outlook::*part) {
          return (test.mayHold && outlooks_.at(term[1]).*part) || (test.mayFail && outlooks_.at(term[2]).*part);
        };
        return {false, either(&Outlook::mayHold), either(&Outlook::mayFail), test.mayVary || either(&Outlook::mayVary)};
      }
      default: return {false, yes, yes, varies};
    }
  }

  Terms& store_;
  const absl::FunctionRef<bool(Term)> varies_;
  const absl::FunctionRef<bool(Term)> isKnown_;
  TermMap<Outlook> outlooks_;
};

}  // namespace

Term mayInfluence(Terms& store, std::span<const Term> roots, absl::FunctionRef<bool(Term)> varies,
                  absl::FunctionRef<bool(Term)> isKnown) {
  return Influence(store, varies, isKnown).on(roots);
}

}  // namespace fsmcheck
