// What an expression or formula comes to once its names are resolved.
#pragma once

#include <optional>
#include <vector>

#include "model/model.hpp"

namespace fsmcheck::model {

struct Value : Checked {
  Sort sort = Sort::Bool;  // By the rules of the language; folding may leave `term` an Int where this is Real.
  Labels labels;
  bool isAboutStep = false;  // It holds a step atom, even if that has folded away.
  /// Its connectives and temporal operators. A value with a temporal operator has only this, and a null `term`.
  std::optional<Formula> shape;
  std::vector<Premise> premises;  // Of `term`, in a formula.

  static Value of(Term term, Labels labels = {}) { return {{term}, term.sort(), std::move(labels)}; }
  Checked checked() && { return {term, std::move(hazards)}; }
  bool isTemporal() const { return term.isNull(); }
  bool isNumber() const { return sort != Sort::Bool && !labels; }

  /// Takes on what comes of evaluating `part` wherever `when` holds.
  void absorb(const Value& part, Term when);
  void absorb(const Value& part);
  void addHazard(Hazard hazard);
};

Formula toFormula(Value value, Place place);

}  // namespace fsmcheck::model
