// What the rules of lint share. A rule either reads the survey, or hands in goals whose witnesses are its findings.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "fsmcheck/lint.hpp"
#include "lower/chart/doubt.hpp"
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
    std::string subject;  // As in Finding; empty if the message will do.
  };

  std::string rule;
  Place place;  // Of the probes of one rule that have the same two places, only the first found is reported.
  Place otherPlace;
  std::string question;        // As in "whether it can deadlock".
  std::function<Goal()> goal;  // It may throw Undecided.
  /// It may hand in further probes.
  std::function<Wording(const Execution&)> word;
  bool sure = true;  // False makes even a witness that leans on no free choice only possible.
  /// For a StrandedGoal: whether the arrows alone strand the witness's last state, whatever its data.
  std::function<bool(const Execution&)> isStrandedByShape;
  /// Called if there is no witness.
  std::function<void(const Goal&)> otherwise;
  /// If it is set, the goal gets only a short search, and this is called where that does not decide it.
  std::function<void()> instead;
};

class Linter {
 public:
  Linter(const LoadedSpec& spec, const SolveOptions& options, std::set<std::string> skippedRules)
      : spec(spec),
        model(spec.model),
        survey(spec, options),
        enabledness(spec.system),
        explained(model.terms->boolean(false)),
        explainingStep(explained),
        options_(options),
        skippedRules_(std::move(skippedRules)) {}

  bool wants(const std::string& rule) const { return !skippedRules_.contains(rule); }
  void report(Finding finding);
  void report(std::string rule, const Probe::Wording& wording, std::string proof, std::optional<Trace> trace = {},
              bool sure = true);
  void leaveOpen(std::string rule, Place place, const std::string& question, const std::string& why);
  void add(Probe probe);
  void findFault(const Budget& budget);
  /// Asks a goal of a system that notes where a free choice has mattered. It takes only a share of the time, and
  /// in code only a short search, so that what is sure on one computer is sure on all.
  Answer solve(const chart::DoubtingSystem& doubting, const Goal& goal);
  /// Answers the probes.
  Lint finish();

  /// Whether the machine only ever listens, as a monitor does.
  bool onlyListens(uint32_t machine) const;
  Goal reaching(Term state) const { return {ReachGoal{state, model.terms->boolean(false)}}; }
  /// The same ReachGoal or StrandedGoal, for traces that have had no `explainingStep`.
  Goal unexplained(Goal goal) const;

  const LoadedSpec& spec;
  const model::Model& model;
  Survey survey;
  Enabledness enabledness;
  Term explained;       // The states that a reader's remark has accounted for, as it does for a crash.
  Term explainingStep;  // Likewise, a step that accounts for all that follows it.

 private:
  void answerProbes();
  void reportWitness(const Probe& probe, const Goal& goal, Execution witness);

  const SolveOptions options_;
  const std::set<std::string> skippedRules_;
  std::vector<Probe> probes_;
  Lint lint_;
};

/// It goes first, since it sets `explained`.
void findRemarks(Linter& linter);
/// Unreachable states, dead transitions and events that never happen.
void findUnused(Linter& linter, const Budget& budget);
/// Deadlocks, stuck machines, states that cannot finish and silent loops.
void findStandstills(Linter& linter);
void findOverlaps(Linter& linter);
void findStuckMessages(Linter& linter);
/// Where time cannot pass for ever without a step. It is false if that is no rule's business.
Term timeIsBounded(const Linter& linter);
void findTimeStops(Linter& linter);
/// What gv2fsm's code and JADE do with a machine that its file does not show.
void findRuntimeTraps(Linter& linter);

}  // namespace fsmcheck
