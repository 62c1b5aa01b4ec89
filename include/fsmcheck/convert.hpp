// A spec, or one question about it, in another notation.
#pragma once

#include <string>

#include "fsmcheck/spec.hpp"

namespace fsmcheck {

/// One .fsm file with the same meaning, which needs none of the spec's imports. Comments are not kept.
std::string toFsm(const Spec& spec);

/// An SMT-LIB script that is satisfiable exactly if the question has a trace within its bound. Throws InputError if it
/// has no bound or cannot be put that way.
std::string toSmtLib(const Spec& spec, const Question& question);

}  // namespace fsmcheck
