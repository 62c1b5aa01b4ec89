// What an expression or formula comes to once its names are resolved.
#pragma once

#include <optional>
#include <vector>

#include "model/data/datum.hpp"
#include "model/model.hpp"

namespace fsmcheck::model {

/// Its type is by the rules of the language; folding may leave `term` an Int where that is Real.
struct Value : Datum {
  std::vector<Hazard> hazards;
  bool isAboutStep = false;  // It holds a step atom, even if that has folded away.
  /// Its connectives and temporal operators. A value with a temporal operator has only this, and a null `term`.
  std::optional<Formula> shape;
  std::vector<Premise> premises;  // Of `term`, in a formula.

  static Value of(Term term) { return {Datum::of(term)}; }
  Checked checked() && { return {term, std::move(hazards)}; }
  bool isCondition() const { return is(Type::Kind::Bool); }
  bool isTemporal() const { return isCondition() && term.isNull(); }
  bool isNumber() const { return type->isNumber(); }
  /// Keeps the hazards.
  void become(Datum datum) { static_cast<Datum&>(*this) = std::move(datum); }

  /// Takes on what comes of evaluating `part` wherever `when` holds.
  void absorb(const Value& part, Term when);
  void absorb(const Value& part);
  void addHazard(Hazard hazard);
};

Formula toFormula(Value value, Place place);

}  // namespace fsmcheck::model
