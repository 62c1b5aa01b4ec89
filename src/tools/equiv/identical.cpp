#include "tools/equiv/identical.hpp"

#include <algorithm>

#include "term/walk.hpp"
#include "tools/equiv/lockstep.hpp"

namespace fsmcheck::equiv {
namespace {

/// Terms are shared as they are made, so two that are copied into one store are equal just if they are the same.
class Twins {
 public:
  explicit Twins(const Alphabet& alphabet) : alphabet_(alphabet) {}

  bool areTwins() {
    const auto& [first, second] = alphabet_.specs;
    const System &a = first->system, &b = second->system;
    const auto isReadAlike = [](const Alphabet::Event& event) {
      return event.readings[0].arguments == event.readings[1].arguments &&
             event.readings[0].fits == event.readings[1].fits;
    };
    return alphabet_.eventOfAction[0] == alphabet_.eventOfAction[1] &&
           std::all_of(alphabet_.events.begin(), alphabet_.events.end(), isReadAlike) &&
           same(a.variables, b.variables) && same(a.actions, b.actions) && same(a.effects, b.effects) &&
           same(a.unsettled, b.unsettled) && same(a.start, b.start) &&
           same(alphabet_.accepting[0], alphabet_.accepting[1]) &&
           same(first->model.freeChoices, second->model.freeChoices);
  }

 private:
  template <class T>
  bool same(const std::vector<T>& a, const std::vector<T>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [&](const T& x, const T& y) { return same(x, y); });
  }

  bool same(Term a, Term b) {
    if (a.isNull() || b.isNull()) return a.isNull() == b.isNull();
    if (a.isConstant() && b.isConstant()) return a.value() == b.value();
    const auto keep = [](Term) { return Term(); };
    return rewrite(a, store_, keep, copies_) == rewrite(b, store_, keep, copies_);
  }

  bool same(const Variable& a, const Variable& b) { return same(a.term, b.term) && a.initial == b.initial; }
  bool same(const Action& a, const Action& b) {
    return a.internal == b.internal && same(a.arguments, b.arguments) && same(a.parts, b.parts);
  }
  bool same(const Part& a, const Part& b) {
    return a.control == b.control && a.listens == b.listens && same(a.moves, b.moves);
  }
  bool same(const Move& a, const Move& b) {
    return a.source == b.source && a.target == b.target && a.effect == b.effect && same(a.guard, b.guard);
  }
  bool same(const Effect& a, const Effect& b) {
    return same(a.choices, b.choices) && same(a.assignments, b.assignments) && same(a.hazards, b.hazards) &&
           same(a.outputs, b.outputs);
  }
  bool same(const Assignment& a, const Assignment& b) {
    return a.variable == b.variable && same(a.value, b.value) && same(a.when, b.when);
  }
  bool same(const Hazard& a, const Hazard& b) { return same(a.when, b.when); }
  /// Of an output.
  bool same(const Mark& a, const Mark& b) {
    return alphabet_.outputOf[0][a.index] == alphabet_.outputOf[1][b.index] && same(a.when, b.when);
  }
  bool same(const model::FreeChoice& a, const model::FreeChoice& b) {
    return identityOf(alphabet_, a) == identityOf(alphabet_, b) && same(a.term, b.term);
  }

  const Alphabet& alphabet_;
  Terms store_;
  TermMap<Term> copies_;
};

}  // namespace

bool areIdentical(const Alphabet& alphabet) { return Twins(alphabet).areTwins(); }

}  // namespace fsmcheck::equiv
