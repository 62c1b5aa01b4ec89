// What is known about a goal once an engine's claim has been checked.
#pragma once

#include <optional>
#include <string>

#include "base/budget.hpp"
#include "fsmcheck/spec.hpp"
#include "system/execution.hpp"
#include "system/goal.hpp"
#include "system/system.hpp"

namespace fsmcheck {

class Engine;
struct Outcome;

struct Answer {
  Verdict verdict = Verdict::Unknown;  // Fault only for a goal that asks for faults.
  std::optional<Execution> witness;    // Replayed by the exact stepper.
  Path path;                           // What was replayed.
  bool shortest = false;
  bool proved = false;
  std::string engine;
  std::string method;  // How a None was shown, or why it is Unknown.
  std::optional<uint64_t> clearedSteps;
  std::string certificate;  // SMT-LIB, if the options ask for it and the proof is by induction.
  ProofCheck proofCheck = ProofCheck::None;
};

/// Replays the outcome's witness, or rechecks its invariant. Throws std::logic_error if that fails.
Answer believe(const System& system, const Goal& goal, const Engine& engine, Outcome outcome, const Budget& budget,
               bool keepCertificate);

/// In a few words, as in "a witness of length 3".
std::string summaryOf(const Answer& answer);

}  // namespace fsmcheck
