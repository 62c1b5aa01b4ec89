#include "model/value.hpp"

#include "term/linear.hpp"

namespace fsmcheck::model {

void Value::absorb(const Value& part, Term when) {
  isAboutStep = isAboutStep || part.isAboutStep;
  for (Hazard hazard : part.hazards) {
    hazard.when = when && simplifyGiven(hazard.when, when);
    addHazard(std::move(hazard));
  }
}

void Value::absorb(const Value& part) {
  isAboutStep = isAboutStep || part.isAboutStep;
  hazards.insert(hazards.end(), part.hazards.begin(), part.hazards.end());
}

void Value::addHazard(Hazard hazard) {
  if (!hazard.when.isFalse()) hazards.push_back(std::move(hazard));
}

Formula toFormula(Value value, Place place) {
  if (value.shape && (value.isTemporal() || value.isAboutStep)) return std::move(*value.shape);
  const auto kind = value.isAboutStep ? Formula::Kind::StepAtom : Formula::Kind::StateAtom;
  return {kind, value.term, std::move(value.hazards), {}, place, {}, std::move(value.premises)};
}

}  // namespace fsmcheck::model
