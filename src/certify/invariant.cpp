#include "certify/invariant.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include <fmt/core.h>

#include "solver/script.hpp"
#include "solver/unroller.hpp"
#include "term/linear.hpp"

namespace fsmcheck {
namespace {

/// Constraints that must have no model.
struct Question {
  std::string claim;  // What it shows that they have none.
  SolverKind solver;
  Origin origin;
  std::function<void(Unroller&, Assertions&)> pose;
};

/// By how much a part of a sum grows in a step. An indicator that stays as it is gives 0 whichever way it stands, which
/// spares the solver a case for each setting of those that the step leaves alone.
Term growth(const Relation& relation, Term part, TermMap<Term>& done) {
  if (!isIndicator(part)) return relation.after(part, done) - part;
  const Term rise = part[1] - part[2];
  return ite(equal(part[0], relation.after(part[0], done)), part.store().integer(0), ite(part[0], -rise, rise));
}

/// A step term: given that `lemma` holds before the step, whether it does after.
Term persists(const Relation& relation, Term lemma) {
  TermMap<Term> done;
  std::vector<Term> conjuncts = split(Op::And, lemma);
  for (Term& conjunct : conjuncts) {
    if (conjunct.op() == Op::Equal && conjunct[0].sort() != Sort::Bool) {
      Linear total;
      for (const auto& [part, factor] : Linear::of(conjunct[0] - conjunct[1]).parts) {
        total.add(growth(relation, part, done), factor);
      }
      conjunct = equal(total.toTerm(*relation.terms), 0);
    } else {
      conjunct = relation.after(conjunct, done);
    }
  }
  return relation.terms->all(conjuncts);
}

/// A step term: some inference is wrong about this step.
Term flawsOf(const Relation& relation, std::span<const Inference> argument) {
  Terms& store = *relation.terms;
  TermMap<Term> done;
  Term known = store.boolean(true);
  std::vector<Term> otherCases;
  std::vector<Term> flaws;
  for (const auto& [rule, term, index] : argument) {
    if (rule == Inference::Rule::Sinks) {
      flaws.push_back(known && resists(term, relation.after(term, done)));
      known = known && equal(term, relation.after(term, done));
      continue;
    }
    if (rule == Inference::Rule::Suppose) {
      flaws.push_back(known && !equal(term, relation.after(term, done)));
      otherCases.push_back(known && !term);
      known = known && term;
      continue;
    }
    const LoopDemand demand = rule == Inference::Rule::Starves ? relation.endless->at(index) : LoopDemand{known};
    flaws.push_back(known && demand.met);
    if (!demand.unless.isNull()) {
      known = known && !demand.unless;
    } else if (otherCases.empty()) {
      return store.any(flaws);
    } else {
      known = otherCases.back();
      otherCases.pop_back();
    }
  }
  return store.boolean(true);
}

void assume(std::span<const Lemma> lemmas, Unroller& unroller, Assertions& out) {
  for (const Lemma& lemma : lemmas) out.add(unroller.now(lemma.holds));
}

std::vector<Question> questions(const Certificate& certificate) {
  const Relation& relation = *certificate.relation;
  const std::span<const Lemma> lemmas = certificate.lemmas;
  std::vector<Question> all;
  for (size_t i = 0; i < lemmas.size(); ++i) {
    all.push_back({fmt::format("Lemma {} holds at the start.", i + 1), lemmas[i].solver, Origin::Start,
                   [=](Unroller& unroller, Assertions& out) { out.add(!unroller.now(lemmas[i].holds)); }});
    all.push_back({fmt::format("A step keeps lemma {}, given those before it.", i + 1), lemmas[i].solver,
                   Origin::AnyState, [=, &relation](Unroller& unroller, Assertions& out) {
                     assume(lemmas.first(i + 1), unroller, out);
                     out.add(unroller.now(relation.advances));
                     out.add(!unroller.now(persists(relation, lemmas[i].holds)));
                   }});
  }
  for (uint32_t position = 0; position < certificate.depth; ++position) {
    all.push_back({fmt::format("No witness ends at position {} or in the step from it.", position), certificate.solver,
                   Origin::Start, [=, &relation](Unroller& unroller, Assertions& out) {
                     while (unroller.depth() < position) unroller.advance();
                     out.add(unroller.now(relation.bad()));
                   }});
  }
  all.push_back(
      {fmt::format("Where the lemmas hold, no witness ends after {} positions at which none does.", certificate.depth),
       certificate.solver, Origin::AnyState, [&, lemmas](Unroller& unroller, Assertions& out) {
         assume(lemmas, unroller, out);
         while (unroller.depth() < certificate.depth) {
           out.add(!unroller.now(relation.bad()));
           unroller.advance();
           assume(lemmas, unroller, out);
         }
         out.add(unroller.now(relation.bad()));
       }});
  if (relation.endless) {
    all.push_back({"Each inference about the late steps of a fair infinite run is right, and together they leave none.",
                   certificate.argumentSolver, Origin::AnyState, [&, lemmas](Unroller& unroller, Assertions& out) {
                     assume(lemmas, unroller, out);
                     out.add(unroller.now(relation.advances));
                     out.add(unroller.now(flawsOf(relation, certificate.argument)));
                   }});
  }
  return all;
}

}  // namespace

bool recheck(const Certificate& certificate, const Budget& budget) {
  const std::vector<Question> all = questions(certificate);
  return std::none_of(all.begin(), all.end(), [&](const Question& question) {
    const std::unique_ptr<Solver> solver = makeLightSolver(question.solver, budget);
    Unroller unroller(*certificate.relation, question.origin, *solver, budget);
    question.pose(unroller, *solver);
    return solver->check({}, {});
  });
}

std::string toSmtLib(const Certificate& certificate) {
  const Budget unlimited;
  std::string text = "; A proof by induction. It stands if every check-sat answers unsat.\n";
  for (const Question& question : questions(certificate)) {
    Script script;
    Unroller unroller(*certificate.relation, question.origin, script, unlimited);
    question.pose(unroller, script);
    // Not every solver takes `push` unless it is told to, and none knows another's way of being told.
    text += fmt::format("\n; {}\n(set-logic ALL)\n{}(reset)\n", question.claim,
                        script.text([&](Term leaf) { return unroller.nameOf(leaf); }));
  }
  return text;
}

}  // namespace fsmcheck
