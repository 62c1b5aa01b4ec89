// What the rules of lint share. A rule either reads the survey, or hands in goals whose witnesses are its findings.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fsmcheck/lint.hpp"
#include "system/enabledness.hpp"
#include "tools/cover/survey.hpp"

namespace fsmcheck {

/// A declaration. The members of a family or a loop share one, and so one finding.
using Written = std::pair<const Source*, uint32_t>;
inline Written writtenAt(Place place) { return {place.source, place.offset}; }

struct Probe {
  struct Wording {
    Place place;
    std::string message;
    std::string hint;
  };

  std::string rule;
  Place place;  // Of the probes of one rule that have the same two places, only the first found is reported.
  Place otherPlace;
  std::string question;        // As in "whether it can deadlock".
  std::function<Goal()> goal;  // It may throw Undecided.
  /// It may hand in further probes.
  std::function<Wording(const Execution&)> word;
};

class Linter {
 public:
  Linter(const LoadedSpec& spec, const SolveOptions& options)
      : spec(spec), model(spec.model), survey(spec, options), enabledness(spec.system) {}

  void report(std::string rule, const Probe::Wording& wording, std::string proof, const Execution* witness = nullptr);
  void leaveOpen(std::string rule, Place place, const std::string& question, const std::string& why);
  void add(Probe probe) { probes_.push_back(std::move(probe)); }
  void findFault(const Budget& budget);
  /// Answers the probes.
  Lint finish();

  /// Whether the machine only ever listens, as a monitor does.
  bool onlyListens(uint32_t machine) const;
  Goal reaching(Term state) const { return {ReachGoal{state, model.terms->boolean(false)}}; }

  const LoadedSpec& spec;
  const model::Model& model;
  Survey survey;
  Enabledness enabledness;

 private:
  void answerProbes();

  std::vector<Probe> probes_;
  Lint lint_;
};

/// Unreachable states, dead transitions and events that never happen.
void findUnused(Linter& linter, const Budget& budget);
/// Deadlocks, stuck machines, states that cannot finish and silent loops.
void findStandstills(Linter& linter);
void findOverlaps(Linter& linter);
/// What gv2fsm's code and JADE do with a machine that its file does not show.
void findRuntimeTraps(Linter& linter);

}  // namespace fsmcheck
