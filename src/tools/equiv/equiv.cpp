// A short search over sets of states goes first, and settles tables and everyday specs. What it leaves open is put to
// the engines as a product, and what only looks like a difference there goes back to the search, now at length.
#include "fsmcheck/equiv.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "check/describe.hpp"
#include "check/trust.hpp"
#include "fsmcheck/formats.hpp"
#include "portfolio/portfolio.hpp"
#include "term/eliminate.hpp"
#include "tools/equiv/compare.hpp"
#include "tools/equiv/identical.hpp"
#include "tools/equiv/lockstep.hpp"
#include "tools/equiv/pair_search.hpp"
#include "tools/equiv/product.hpp"
#include "tools/equiv/word.hpp"

namespace fsmcheck {
namespace equiv {
namespace {

using Outcome = Comparison::Outcome;

constexpr uint64_t kShortSearchSteps = 20'000;
constexpr uint64_t kLongSearchSteps = 200'000'000;
/// Over endless data the work need never end, so without a timeout each way of comparing gets this long.
constexpr double kPatienceSeconds = 10;

bool hasEndlessData(const LoadedSpec& spec) {
  return std::any_of(spec.system.variables.begin(), spec.system.variables.end(),
                     [](const Variable& variable) { return !isFinite(variable.term); });
}

bool leansOnFreeChoice(const Trace& trace) {
  return !trace.assumptions.empty() ||
         std::ranges::any_of(trace.steps, [](const TraceStep& step) { return !step.assumptions.empty(); });
}

class Comparer {
 public:
  Comparer(const Alphabet& alphabet, const SolveOptions& options)
      : alphabet_(alphabet), options_(options), budget_(options), result_{alphabet.how} {
    isEndless_ = hasEndlessData(*alphabet.specs[0]) || hasEndlessData(*alphabet.specs[1]);
    if (!options.timeoutSeconds && isEndless_) patience_ = kPatienceSeconds;
  }

  Comparison run(Faults faults) {
    for (size_t side = 0; side < 2; ++side) {
      const LoadedSpec& spec = *alphabet_.specs[side];
      result_.sides[side].name = spec.path;
      if (!alphabet_.how.byLanguage || !spec.model.accepting.isFalse()) continue;
      result_.warnings.push_back(diagnose(Diagnostic::Severity::Warning, {},
                                          fmt::format("{} has no accepting state, so it accepts no word", spec.path),
                                          "name them with 'accepting' or --accepting"));
    }
    try {
      budget_.enforce([&] { lookForDifference(); });
    } catch (const Undecided& undecided) {
      if (result_.outcome == Outcome::Unknown) result_.method = undecided.what();
    }
    const size_t sides = faults == Faults::WhereMet ? 0 : areIdentical_ ? 1 : 2;
    for (size_t side = isFirstFaultless_ ? 1 : 0; side < sides && result_.outcome != Outcome::Fault; ++side)
      lookForFault(side);
    result_.mayDiffer &= result_.outcome == Outcome::Unknown;
    if (result_.outcome == Outcome::Equivalent) result_.word.clear();
    if (result_.outcome == Outcome::Equivalent) qualifyProof();
    result_.shortest = result_.outcome == Outcome::Different && isSettled();
    if (result_.outcome == Outcome::Unknown && cleared_ >= 0) result_.clearedSteps = cleared_;
    if (result_.outcome == Outcome::Fault) result_.word = result_.sides[result_.shownBy].trace.steps;
    return std::move(result_);
  }

 private:
  /// Says what it assumes, and where foreign code differs in a way that neither model shows.
  void qualifyProof() {
    std::set<std::string> said;
    std::array<std::multimap<std::string_view, Place>, 2> unmodelled;
    for (size_t side = 0; side < 2; ++side) {
      for (Diagnostic& assumption : everyAssumption(*alphabet_.specs[side])) {
        if (said.insert(assumption.message).second) result_.assumptions.push_back(std::move(assumption));
      }
      for (const syntax::Machine& machine : alphabet_.specs[side]->tree.machines) {
        for (const syntax::Name& code : machine.unmodelled) unmodelled[side].emplace(code.text, code.place);
      }
    }
    if (!alphabet_.specs[0]->origin.xstate || !alphabet_.specs[1]->origin.xstate) return;
    for (const size_t side : {1, 0}) {
      for (const auto& [identity, place] : unmodelled[side]) {
        if (unmodelled[1 - side].contains(identity)) continue;
        result_.warnings.push_back(diagnose(Diagnostic::Severity::Note, place,
                                            "the other side lacks this code, but what it does is not compared"));
        return;
      }
    }
  }

  void lookForDifference() {
    areIdentical_ = areIdentical(alphabet_);
    if (areIdentical_) {
      settles({.proved = true, .engine = "explicit", .method = withSharedCode("they have the same steps")});
      return;
    }
    const bool searchesFirst = options_.engine == EngineChoice::Auto || options_.engine == EngineChoice::Explicit;
    const auto searches = [&](uint64_t steps) {
      return searchesFirst && settles(searchPairs(alphabet_, budget_, steps));
    };
    // A product can prove nothing about what sides with silent steps refuse.
    const bool needsSearch = alphabet_.how.byFailures && alphabet_.hasSilentSteps() && !isEndless_;
    if (searches(needsSearch ? kLongSearchSteps : kShortSearchSteps)) return;
    // The solvers alone may never find the proof for a finite product, which the search is sure to.
    const std::optional<double> seconds = searchesFirst || options_.timeoutSeconds ? patience_ : kPatienceSeconds;
    for (const Operands operands : {Operands::AsWritten, Operands::Tabulated}) {
      Finding finding = askProduct(alphabet_, operands, bound(), options_, Budget(&budget_, seconds));
      if (finding.proved) finding.method = withSharedCode(finding.method);
      if (settles(finding)) return;
      if (finding.suspects.empty() && patience_ && finding.clearedSteps >= 0) return;
      if (finding.suspects.empty()) break;
      const bool isWorthSearching = !isEndless_ && !needsSearch && !hasSearchedAll_ && !result_.mayDiffer;
      if (operands == Operands::AsWritten && isWorthSearching && searches(kLongSearchSteps)) return;
    }
    if (result_.outcome != Outcome::Unknown || hasSearchedAll_) return;
    // With a word that may differ in hand, one that surely does is worth only a little more work.
    settles(
        searchPairs(alphabet_, Budget(&budget_, patience_), result_.mayDiffer ? 10 * kShortSearchSteps : UINT64_MAX));
  }

  std::string withSharedCode(const std::string& method) const {
    if (alphabet_.isFullyKnown(0) || alphabet_.isFullyKnown(1)) return method;
    return method + "; the same untranslated code is taken to do the same in both";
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
    isFirstFaultless_ |= finding.isFirstFaultless;
    const auto isReal = [&](const Suspect& suspect) {
      return (!bound() || suspect.word.size() <= *bound()) && confirm(alphabet_, suspect, budget_, result_);
    };
    if (std::any_of(finding.suspects.begin(), finding.suspects.end(), isReal)) {
      result_.engine = finding.engine;
      result_.method.clear();
    } else if (result_.outcome == Outcome::Unknown && !finding.engine.empty()) {
      result_.engine = finding.engine;
      result_.method =
          finding.suspects.empty() ? finding.method : "a spec has too many runs of one word to follow them all";
      if (finding.proved) result_.outcome = Outcome::Equivalent;
      if (finding.runs && !result_.mayDiffer) result_.mayDiffer = describeParting(alphabet_, *finding.runs, result_);
      hasSearchedAll_ |= finding.dependsOnFreeChoice;
      if (!finding.proved && (hasSearchedAll_ || result_.mayDiffer)) result_.method = freeChoiceText();
      if (!finding.proved && isSettled()) result_.method = "no longer word was tried";
    }
    return isSettled();
  }

  std::string freeChoiceText() const {
    const std::vector<const model::FreeChoice*> added = codeOnlyIn(alphabet_, 1), removed = codeOnlyIn(alphabet_, 0);
    const model::FreeChoice& choice = !added.empty()     ? *added.front()
                                      : !removed.empty() ? *removed.front()
                                                         : alphabet_.specs[0]->model.freeChoices.front();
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
    // Of untranslated code a model shows only what it might do, and the same code faults in both or in neither.
    const bool isSameCode = areIdentical_ && !alphabet_.isFullyKnown(side) && !isNative(spec.path);
    Portfolio portfolio(spec.system, options_);
    const Budget budget(&budget_, patience_);
    const Answer answer = isSameCode ? portfolio.glance(goal, budget) : portfolio.solve(goal, budget, spec.path);
    Trace trace = answer.witness ? describe(spec, *answer.witness) : Trace();
    if (answer.witness && !(isSameCode && leansOnFreeChoice(trace))) {
      result_.outcome = Outcome::Fault;
      result_.shownBy = side;
      result_.sides[side] = {spec.path, std::move(trace)};
    } else if (isSameCode && answer.verdict != Verdict::None) {
      result_.warnings.push_back(diagnose(Diagnostic::Severity::Note, {},
                                          "a fault is not ruled out, but both sides would have the same",
                                          "'lint' looks for one"));
    } else if (answer.verdict == Verdict::Unknown && result_.outcome != Outcome::Different) {
      const int64_t faultless = answer.clearedSteps ? static_cast<int64_t>(*answer.clearedSteps) : -1;
      const bool wasProved = std::exchange(result_.outcome, Outcome::Unknown) == Outcome::Equivalent;
      cleared_ = wasProved ? faultless : std::min(cleared_, faultless);
      result_.method = fmt::format("{} may fault: {}", spec.path, answer.method);
    }
  }

  const Alphabet& alphabet_;
  const SolveOptions& options_;
  const Budget budget_;
  std::optional<double> patience_;
  int64_t cleared_ = -1;
  bool isEndless_ = false;
  bool areIdentical_ = false;
  bool isFirstFaultless_ = false;
  bool hasSearchedAll_ = false;  // And only untranslated code stood in the way of an answer.
  Comparison result_;
};

}  // namespace

Comparison compare(const Alphabet& alphabet, const SolveOptions& options, Faults faults) {
  return Comparer(alphabet, options).run(faults);
}

}  // namespace equiv

Comparison compare(const Spec& first, const Spec& second, const CompareOptions& how, const SolveOptions& options) {
  for (const Spec* spec : {&first, &second}) requireNoClocks(spec->loaded(), "equiv");
  return equiv::compare(equiv::Alphabet(first.loaded(), second.loaded(), how), options, equiv::Faults::RuleOut);
}

}  // namespace fsmcheck
