// Answers run, reach and check queries by the language's rules for faults, traces that end early and vacuity.
#pragma once

#include <optional>
#include <span>

#include "check/goals.hpp"
#include "check/vacuity.hpp"
#include "portfolio/portfolio.hpp"

namespace fsmcheck {

/// A result that says which query it is of, and has no verdict yet.
Result unanswered(const LoadedSpec& spec, const model::Query& query, const Question& question);

/// One spec, which must outlive it, and whatever its questions have taught the engines so far.
class Asker {
 public:
  Asker(const LoadedSpec& spec, const SolveOptions& options);

  /// Names queries that will be asked, so that they can share a search.
  void expect(std::span<const model::Query> queries);
  /// `query` comes from `queryOf(spec, question)`, and is no `equiv`.
  Result ask(const model::Query& query, const Question& question);
  /// Whether the engines have run on other threads, which may take a moment to stop.
  bool hasRaced() const { return portfolio_.hasRaced() || (timed_ && timed_->hasRaced()); }

 private:
  struct Inquiry;

  /// Sets the inquiry's goal and hazards, and answers them. Throws Undecided.
  Answer decide(Inquiry& inquiry);
  /// The same for a query that may have several deadlines. The inquiry is left with the goal that has a witness.
  Answer decideEach(Inquiry& inquiry);
  void measureDeadline(const Inquiry& inquiry, const Question& question, Result& result);
  Answer answerRun(Inquiry& inquiry);
  Answer answerSearch(Inquiry& inquiry);
  Answer findFault(Inquiry& inquiry, std::optional<uint64_t> bound);
  /// The answer to a `possibly` if it holds whatever the free choices are. Any other answer stays as it is.
  Answer confirmPossibly(Inquiry& inquiry, Answer answer);
  void judgePass(Inquiry& inquiry, const Question& question, Result& result);
  /// Looks for a second proof, by induction. The verdict stands whether or not one is found.
  void addCertificate(const Inquiry& inquiry, Result& result);
  void addFailure(const model::Query& query, const Execution& witness, Trace& trace);
  bool endsAt(const State& state);

  const LoadedSpec& spec_;
  const SolveOptions options_;
  Enabledness enabledness_;
  Portfolio portfolio_;
  Vacuity vacuity_{spec_, options_, enabledness_, portfolio_};
  // For deadlines, where the spec itself does not track time.
  std::unique_ptr<const LoadedSpec> timedSpec_;
  std::unique_ptr<Asker> timed_;
};

}  // namespace fsmcheck
