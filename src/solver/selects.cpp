#include "solver/selects.hpp"

namespace fsmcheck {

Term withoutSelects(Term term, TermMap<Term>& done) {
  const auto replace = [&](Term inner) {
    if (inner.op() != Op::Select) return Term();
    const Term index = withoutSelects(inner[0], done);
    Term chain = withoutSelects(inner[1], done);
    for (int64_t option = 1; option + 1 < std::ssize(inner.operands()); ++option) {
      chain = ite(equal(index, option), withoutSelects(inner[option + 1], done), chain);
    }
    return chain;
  };
  return rewrite(term, term.store(), replace, done);
}

}  // namespace fsmcheck
