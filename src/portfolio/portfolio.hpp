// Chooses and races engines, and believes only what has been certified.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/budget.hpp"
#include "fsmcheck/spec.hpp"
#include "system/execution.hpp"
#include "system/goal.hpp"
#include "system/system.hpp"

namespace fsmcheck {

struct Answer {
  Verdict verdict = Verdict::Unknown;  // Fault only for a goal that asks for faults.
  std::optional<Execution> witness;    // Replayed by the exact stepper.
  bool shortest = false;
  bool proved = false;
  std::string engine;
  std::string method;  // How a None was shown, or why it is Unknown.
  std::optional<uint64_t> clearedSteps;
  std::string certificate;  // SMT-LIB, if the options ask for it and the proof is by induction.
};

/// Answers goals over one system, which must outlive it, and shares work between them.
class Portfolio {
 public:
  Portfolio(const System& system, SolveOptions options);
  ~Portfolio();

  /// Names goals that will be asked, so that one search can watch for them all. Their bounds do not matter.
  void expect(std::span<const Goal> goals);
  /// `question` is for progress reports. Running out of budget gives Unknown.
  Answer solve(const Goal& goal, const Budget& budget, const std::string& question = {});
  /// The same with only a few milliseconds of search and no solver, and the same answer on every run.
  Answer glance(const Goal& goal, const Budget& budget);

 private:
  class Race;
  std::unique_ptr<Race> race_;
};

}  // namespace fsmcheck
