// Passes over terms. Each visits a shared subterm once, and none recurses, so depth is no danger.
#pragma once

#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include "term/term.hpp"

namespace fsmcheck {

template <class T>
using TermMap = absl::flat_hash_map<Term, T>;

/// The operands of a term with the operation `op`, such as its conjuncts; else the term alone.
std::vector<Term> split(Op op, Term term);

/// Every subterm of the roots, each after its operands.
std::vector<Term> subterms(std::span<const Term> roots);

/// The leaves of `role` in the roots, in the order of their indices.
std::vector<Term> leaves(std::span<const Term> roots, Role role);
inline std::vector<Term> leaves(Term root, Role role) { return leaves({&root, 1}, role); }

/// Replaces subterms and folds again, in `store`, which may be another than the term's own. `replace` gives a subterm's
/// replacement, or null to go on into it. `done` carries results from call to call.
Term rewrite(Term term, Terms& store, absl::FunctionRef<Term(Term)> replace, TermMap<Term>& done);

/// Replaces each key of `bindings`, all at once.
Term substitute(Term term, const TermMap<Term>& bindings);

/// The same term of the state that a step leads to.
Term afterStep(Term term);

/// The exact value of an operation other than Constant, Leaf and Enabled.
Number compute(Op op, std::span<const Number> operands);

/// The exact value of a term with no Enabled in it.
Number evaluate(Term term, absl::FunctionRef<Number(Term leaf)> valueOf);

}  // namespace fsmcheck
