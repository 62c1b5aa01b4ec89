// Keeps clocks to the uses that zones can follow: each is compared with, or assigned, a whole number that reads none.
// Each function throws InputError for any other.
#pragma once

#include <span>

#include "model/model.hpp"

namespace fsmcheck::model {

void checkClockUses(Term term, Place place);
void checkClockUses(const Checked& checked, Place place);
void checkClockUses(const Model& model, std::span<const Statement> statements);
void checkClockUses(const Formula& formula);

}  // namespace fsmcheck::model
