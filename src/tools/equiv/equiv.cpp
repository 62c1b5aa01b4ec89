// A short search over sets of states goes first, and settles tables and everyday specs. What it leaves open is put to
// the engines as a product, and what only looks like a difference there goes back to the search, now in full.
#include "fsmcheck/equiv.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "check/describe.hpp"
#include "portfolio/portfolio.hpp"
#include "term/eliminate.hpp"
#include "tools/equiv/pair_search.hpp"
#include "tools/equiv/product.hpp"
#include "tools/equiv/word.hpp"

namespace fsmcheck {
namespace equiv {
namespace {

using Outcome = Comparison::Outcome;

constexpr uint64_t kShortSearchSteps = 20'000;
/// Over endless data the work need never end, so without a timeout each way of comparing gets this long.
constexpr double kPatienceSeconds = 10;

bool hasEndlessData(const LoadedSpec& spec) {
  return std::any_of(spec.system.variables.begin(), spec.system.variables.end(),
                     [](const Variable& variable) { return !isFinite(variable.term); });
}

class Comparer {
 public:
  Comparer(const LoadedSpec& first, const LoadedSpec& second, const CompareOptions& how, const SolveOptions& options)
      : alphabet_(first, second, how), options_(options), budget_(options), result_{how} {
    if (!options.timeoutSeconds && (hasEndlessData(first) || hasEndlessData(second))) patience_ = kPatienceSeconds;
  }

  Comparison run() {
    for (size_t side = 0; side < 2; ++side) {
      const LoadedSpec& spec = *alphabet_.specs[side];
      result_.sides[side].name = spec.path;
      if (!alphabet_.how.byLanguage || !spec.model.accepting.isFalse()) continue;
      result_.warnings.push_back(diagnose(Diagnostic::Severity::Warning, {},
                                          fmt::format("{} has no accepting state, so it accepts no word", spec.path),
                                          "name them with 'accepting' or --accepting"));
    }
    try {
      lookForDifference();
    } catch (const Undecided& undecided) {
      if (result_.outcome == Outcome::Unknown) result_.method = undecided.what();
    }
    for (size_t side = 0; side < 2 && result_.outcome != Outcome::Fault; ++side) lookForFault(side);
    result_.shortest = result_.outcome == Outcome::Different && isSettled();
    if (result_.outcome == Outcome::Unknown && cleared_ >= 0) result_.clearedSteps = cleared_;
    if (result_.outcome == Outcome::Fault) result_.word = result_.sides[result_.shownBy].trace.steps;
    return std::move(result_);
  }

 private:
  void lookForDifference() {
    const bool searchesFirst = options_.engine == EngineChoice::Auto || options_.engine == EngineChoice::Explicit;
    if (searchesFirst && settles(searchPairs(alphabet_, budget_, kShortSearchSteps))) return;
    // The solvers alone may never find the proof for a finite product, which the search is sure to.
    const std::optional<double> seconds = searchesFirst || options_.timeoutSeconds ? patience_ : kPatienceSeconds;
    for (const Operands operands : {Operands::AsWritten, Operands::Tabulated}) {
      const Finding finding = askProduct(alphabet_, operands, bound(), options_, Budget(&budget_, seconds));
      if (settles(finding)) return;
      if (finding.words.empty() && patience_ && finding.clearedSteps >= 0) return;
      if (finding.words.empty()) break;
    }
    if (result_.outcome == Outcome::Unknown) settles(searchPairs(alphabet_, Budget(&budget_, patience_)));
  }

  /// The longest word that is still of interest.
  std::optional<uint64_t> bound() const {
    return result_.outcome == Outcome::Different ? result_.word.size() - 1 : alphabet_.how.steps;
  }

  bool isSettled() const {
    if (result_.outcome == Outcome::Different) return cleared_ + 1 >= std::ssize(result_.word);
    return result_.outcome != Outcome::Unknown || (bound() && cleared_ >= static_cast<int64_t>(*bound()));
  }

  bool settles(const Finding& finding) {
    cleared_ = std::max(cleared_, finding.clearedSteps);
    const auto isReal = [&](const Word& word) {
      return (!bound() || word.size() <= *bound()) && replayWord(alphabet_, word, budget_, result_);
    };
    if (std::any_of(finding.words.begin(), finding.words.end(), isReal)) {
      result_.engine = finding.engine;
      result_.method.clear();
    } else if (result_.outcome == Outcome::Unknown && !finding.engine.empty()) {
      result_.engine = finding.engine;
      result_.method =
          finding.words.empty() ? finding.method : "a spec has too many runs of one word to follow them all";
      if (finding.proved) result_.outcome = Outcome::Equivalent;
      if (finding.dependsOnFreeChoice) result_.method = freeChoiceText();
      if (!finding.proved && isSettled()) result_.method = "no longer word was tried";
    }
    return isSettled() || finding.dependsOnFreeChoice;
  }

  std::string freeChoiceText() const {
    const model::FreeChoice& choice = alphabet_.specs[alphabet_.isFullyKnown(0) ? 1 : 0]->model.freeChoices.front();
    const Location at = choice.place.location();
    return fmt::format("it depends on code that could not be translated, such as '{}' at {}:{}", choice.text, at.file,
                       at.line);
  }

  /// Of a fault and a difference the shorter wins, and a tie goes to the fault.
  void lookForFault(size_t side) {
    const LoadedSpec& spec = *alphabet_.specs[side];
    if (!mayFault(spec.system)) return;
    const Term never = spec.system.terms->boolean(false);
    Goal goal{.what = ReachGoal{never, never}, .faults = true};
    if (result_.outcome == Outcome::Different) goal.bound = result_.word.size();
    if (result_.outcome == Outcome::Unknown) goal.bound = alphabet_.how.steps;
    const Answer answer = Portfolio(spec.system, options_).solve(goal, Budget(&budget_, patience_), spec.path);
    if (answer.witness) {
      result_.outcome = Outcome::Fault;
      result_.shownBy = side;
      result_.sides[side] = {spec.path, describe(spec, *answer.witness)};
    } else if (answer.verdict == Verdict::Unknown && result_.outcome != Outcome::Different) {
      const int64_t faultless = answer.clearedSteps ? static_cast<int64_t>(*answer.clearedSteps) : -1;
      const bool wasProved = std::exchange(result_.outcome, Outcome::Unknown) == Outcome::Equivalent;
      cleared_ = wasProved ? faultless : std::min(cleared_, faultless);
      result_.method = fmt::format("{} may fault: {}", spec.path, answer.method);
    }
  }

  const Alphabet alphabet_;
  const SolveOptions& options_;
  const Budget budget_;
  std::optional<double> patience_;
  int64_t cleared_ = -1;
  Comparison result_;
};

}  // namespace
}  // namespace equiv

Comparison compare(const Spec& first, const Spec& second, const CompareOptions& how, const SolveOptions& options) {
  return equiv::Comparer(first.loaded(), second.loaded(), how, options).run();
}

}  // namespace fsmcheck
