#include "tools/equiv/word.hpp"

#include <algorithm>
#include <deque>

#include "check/describe.hpp"
#include "portfolio/portfolio.hpp"
#include "system/stepper.hpp"
#include "tools/equiv/arguments.hpp"
#include "tools/runs/run_layer.hpp"
#include "tools/runs/shown.hpp"

namespace fsmcheck::equiv {
namespace {

constexpr size_t kMostStates = 1 << 20;

/// Every run of one side along a word, or only those that keep to a given way.
class Runs {
 public:
  Runs(const Alphabet& alphabet, size_t side, const Word& word, std::span<const State> way, const Budget& budget)
      : alphabet_(alphabet),
        side_(side),
        spec_(*alphabet.specs[side]),
        steps_(spec_, alphabet.silentActions[side]),
        matters_(variablesThatMatter(alphabet, side)),
        budget_(budget) {
    layers_.emplace_back(kMostStates, &matters_).addStarts(steps_);
    for (const State& state : way) way_.insert(layers_.back().keyOf(state));
    close();
    follows = std::all_of(word.begin(), word.end(), [&](const Symbol& symbol) { return take(symbol); });
    if (!follows) return;
    const std::deque<RunEnd>& ends = layers_.back().ends;
    const auto isAccepting = [&](const RunEnd& end) {
      return evaluate(alphabet.accepting[side], end.state()).isTrue();
    };
    const auto accepting = std::find_if(ends.begin(), ends.end(), isAccepting);
    accepts = accepting != ends.end();
    surelyAccepts = alphabet.isFullyKnown(side) || (isComplete() && std::all_of(ends.begin(), ends.end(), isAccepting));
    end_ = accepts ? *accepting : ends.front();
  }

  bool faults() const { return layers_.back().faulting.has_value(); }
  bool isComplete() const { return layers_.back().isComplete; }

  /// Whether a run of the word can stop where it has no hidden step and takes none of these. That run is then shown.
  /// Nothing if that is not known.
  std::optional<bool> refuses(std::span<const Symbol> symbols) {
    bool isKnown = isComplete();
    for (const RunEnd& end : layers_.back().ends) {
      budget_.check();
      bool hasAllSteps = true;
      const std::vector<Step> silent = steps_.silentFrom(end.state(), hasAllSteps);
      const auto isOffered = [&](const Symbol& symbol) { return !stepsOf(symbol, end.state(), hasAllSteps).empty(); };
      if (std::any_of(silent.begin(), silent.end(), [&](const Step& step) { return isHidden(step); }) ||
          std::any_of(symbols.begin(), symbols.end(), isOffered)) {
        continue;
      }
      isKnown &= hasAllSteps;
      if (!hasAllSteps) continue;
      end_ = end;
      return true;
    }
    return isKnown ? std::optional(false) : std::nullopt;
  }

  /// Likewise, whether one can go on with hidden steps for ever. Its loop closes on the variables that matter.
  std::optional<bool> diverges() {
    RunLayer& layer = layers_.back();
    const auto hiddenSteps = [&](const State& state) {
      budget_.check();
      std::vector<Step> steps = steps_.silentFrom(state, layer.isComplete);
      std::erase_if(steps, [&](const Step& step) { return !isHidden(step) || layer.indexOf(step.after) == kNone; });
      return steps;
    };
    Divergence divergence([&](uint32_t index) {
      std::vector<uint32_t> targets;
      for (const Step& step : hiddenSteps(layer.ends[index].state())) targets.push_back(layer.indexOf(step.after));
      return targets;
    });
    uint32_t first = 0;
    while (first < layer.ends.size() && !divergence.startsAt(first)) ++first;
    if (first == layer.ends.size()) return isComplete() ? std::optional(false) : std::nullopt;
    const std::vector<uint32_t> lasso = divergence.lassoFrom(first);
    const RunEnd* end = &layer.ends[lasso.back()];
    loopStart = end->way().size() - 1;
    for (auto next = std::find(lasso.begin(), lasso.end(), lasso.back()) + 1; next != lasso.end(); ++next) {
      std::vector<Step> steps = hiddenSteps(end->state());
      std::erase_if(steps, [&](const Step& step) { return layer.indexOf(step.after) != *next; });
      end = &loop_.emplace_back(RunEnd{end, std::move(steps.at(0))});
    }
    end_ = *end;
    return true;
  }

  /// The event of the symbol at which it has stopped, with the few other arguments that it can take there.
  std::vector<TraceStep> alternativesTo(const Symbol& symbol) const {
    constexpr size_t kMostTried = 64, kMostStatesTried = 1000;
    const std::deque<RunEnd>& ends = layers_[layers_.size() - 2].ends;
    std::vector<TraceStep> steps;
    if (symbol.event == kNone || ends.size() > kMostStatesTried) return steps;
    for (const std::vector<Number>& values :
         everyCombination(alphabet_.events[symbol.event], kMostTried).value_or(Arguments())) {
      const Symbol other{symbol.event, values};
      bool isComplete = true;
      const auto takesIt = [&](const RunEnd& end) { return !stepsOf(other, end.state(), isComplete).empty(); };
      if (values != symbol.arguments && std::any_of(ends.begin(), ends.end(), takesIt))
        steps.push_back(alphabet_.describe(other));
    }
    return steps;
  }

  void describeIn(Comparison::Side& side) const {
    const RunEnd end = layers_.back().faulting.value_or(end_);
    const std::vector<const RunEnd*> way = end.way();
    Execution execution{way.front()->state()};
    for (const RunEnd* each : std::span(way).subspan(1)) execution.steps.push_back(each->step);
    side = {side.name, describe(spec_, execution), {}, follows, accepts};
    dropUnusedVariables(side.trace);
    for (size_t i = 0; i < execution.steps.size(); ++i) {
      if (!isHidden(execution.steps[i])) side.steps.push_back(i);
    }
  }

  bool follows = false;
  bool accepts = false;
  bool isSure = true;  // Whether it follows the word whatever untranslated code decides.
  bool surelyAccepts = false;
  std::optional<size_t> loopStart;

 private:
  /// A side that is cut from a spec has all its shared variables and channels, even those that only the other uses.
  void dropUnusedVariables(Trace& trace) const {
    if (!spec_.tree.isExcerpt) return;
    std::vector<bool> isUsed = matters_;
    for (const Effect& effect : spec_.system.effects) {
      for (const Assignment& assignment : effect.assignments) isUsed[assignment.variable] = true;
    }
    for (const model::Variable& variable : spec_.model.variables) {
      const auto first = isUsed.begin() + variable.firstSlot;
      if (variable.machine == kNone && std::count(first, first + variable.size(), true) == 0)
        dropColumn(trace, variable.name);
    }
  }

  bool isSilent(const Step& step) const { return alphabet_.eventOfAction[side_][step.firings.front().action] == kNone; }
  bool isHidden(const Step& step) const {
    return !step.fault && isSilent(step) && alphabet_.observed(side_, step.outputs).empty();
  }
  bool keepsToWay(const Step& step) const { return way_.empty() || way_.contains(layers_.back().keyOf(step.after)); }

  void close() {
    layers_.back().close(steps_, [&](const Step& step) {
      budget_.check();
      return isHidden(step) && keepsToWay(step);
    });
  }

  /// Whatever their outputs.
  std::vector<Step> stepsOf(const Symbol& symbol, const State& state, bool& isComplete) const {
    if (symbol.event == kNone) return steps_.silentFrom(state, isComplete);
    const auto arguments = alphabet_.argumentsFor(side_, symbol.event, symbol.arguments);
    if (!arguments) return {};
    return steps_.from(state, alphabet_.events[symbol.event].readings[side_].action, *arguments, isComplete);
  }

  bool take(const Symbol& symbol) {
    const RunLayer& before = layers_.back();
    end_ = before.ends.front();
    if (faults()) return false;
    RunLayer& layer = layers_.emplace_back(before.next());
    bool isUnanimous = symbol.event != kNone;
    bool hasStrayed = false;
    for (const RunEnd& end : before.ends) {
      budget_.check();
      std::vector<Step> steps = stepsOf(symbol, end.state(), layer.isComplete);
      isUnanimous &= !steps.empty();
      for (Step& step : steps) {
        if (step.fault || alphabet_.observed(side_, step.outputs) == symbol.outputs) {
          if (step.fault || keepsToWay(step)) layer.add(&end, std::move(step));
          continue;
        }
        isUnanimous = false;
        if (!isHidden(step) && !std::exchange(hasStrayed, true)) end_ = {&end, std::move(step)};
      }
    }
    isSure &= alphabet_.isFullyKnown(side_) || (isUnanimous && layer.isComplete);
    close();
    return !layer.ends.empty();
  }

  const Alphabet& alphabet_;
  const size_t side_;
  const LoadedSpec& spec_;
  const EventSteps steps_;
  const std::vector<bool> matters_;
  const Budget& budget_;
  std::deque<RunLayer> layers_;  // The start's, then one for each symbol.
  absl::flat_hash_set<State> way_;
  std::deque<RunEnd> loop_;
  RunEnd end_;  // Of the run to show.
};

/// A step term: the side takes the symbol.
Term takes(const Alphabet& alphabet, size_t side, const Symbol& symbol) {
  const LoadedSpec& spec = *alphabet.specs[side];
  const Term never = spec.system.terms->boolean(false);
  Terms& store = *spec.system.terms;
  std::vector<Term> conditions;
  if (symbol.event != kNone) {
    const auto arguments = alphabet.argumentsFor(side, symbol.event, symbol.arguments);
    if (!arguments) return never;
    const uint32_t action = alphabet.events[symbol.event].readings[side].action;
    conditions.push_back(isEvent(spec, spec.system.actions[action].event, *arguments));
  }
  for (size_t action = 0; symbol.event == kNone && action < spec.system.actions.size(); ++action) {
    if (alphabet.eventOfAction[side][action] == kNone) continue;
    conditions.push_back(!store.leaf(Role::Event, spec.system.actions[action].event));
  }
  size_t given = 0;
  for (uint32_t own = 0; own < alphabet.outputOf[side].size() && !alphabet.how.byLanguage; ++own) {
    if (alphabet.outputOf[side][own] == kNone) continue;
    const bool gives = std::count(symbol.outputs.begin(), symbol.outputs.end(), alphabet.outputOf[side][own]) > 0;
    conditions.push_back(gives ? store.leaf(Role::Output, own) : !store.leaf(Role::Output, own));
    given += gives ? 1 : 0;
  }
  return given == symbol.outputs.size() ? store.all(conditions) : never;
}

/// Where the stepper could not list every run, the engines prove that none takes the word and ends as `atEnd` says.
bool hasNoRun(const Alphabet& alphabet, size_t side, const Word& word, Term atEnd, const Budget& budget) {
  constexpr double kMostSeconds = 10;
  const LoadedSpec& spec = *alphabet.specs[side];
  Terms& store = *spec.system.terms;
  const Term hidden = takes(alphabet, side, {});
  Goal goal{.what = ReachGoal{store.leaf(Role::Latch, word.size()) && atEnd, store.boolean(false)}};
  for (size_t taken = 0; taken <= word.size(); ++taken) {
    Term next = store.leaf(Role::Latch, taken) && hidden;
    if (taken > 0) next = next || (store.leaf(Role::Latch, taken - 1) && takes(alphabet, side, word[taken - 1]));
    goal.latches.push_back({taken == 0, next});
  }
  if (alphabet.silentActions[side].empty()) goal.bound = word.size();
  return Portfolio(spec.system, {}).solve(goal, Budget(&budget, kMostSeconds)).verdict == Verdict::None;
}

bool showsMore(const Alphabet& alphabet, const std::array<Runs, 2>& runs, size_t side, const Word& word,
               const Budget& budget) {
  const Runs& own = runs[side];
  const Runs& other = runs[1 - side];
  if (!own.follows || !own.isSure) return false;
  const auto isCertain = [&](Term atEnd) {
    return other.isComplete() || hasNoRun(alphabet, 1 - side, word, atEnd, budget);
  };
  const model::Model& model = alphabet.specs[1 - side]->model;
  if (!alphabet.how.byLanguage && !other.follows) return isCertain(model.terms->boolean(true));
  return own.accepts && own.surelyAccepts && !other.accepts && isCertain(alphabet.accepting[1 - side]);
}

bool failsMore(const Alphabet& alphabet, std::array<Runs, 2>& runs, size_t side, const Suspect& suspect) {
  Runs &own = runs[side], &other = runs[1 - side];
  if (!alphabet.isFullyKnown(0) || !alphabet.isFullyKnown(1) || !own.follows || !other.follows) return false;
  if (other.diverges() != false) return false;
  if (suspect.diverges) return own.diverges() == true;
  return other.refuses(suspect.refused) == false && own.refuses(suspect.refused) == true;
}

}  // namespace

bool describeParting(const Alphabet& alphabet, const std::array<Execution, 2>& runs, Comparison& comparison) {
  std::array<Comparison::Side, 2> sides;
  std::array<std::vector<uint32_t>, 2> lastOutputs;
  for (size_t side = 0; side < 2; ++side) {
    const Execution& run = runs[side];
    sides[side] = {comparison.sides[side].name, describe(*alphabet.specs[side], run)};
    sides[side].accepts = evaluate(alphabet.accepting[side], run.state(run.steps.size())).isTrue();
    for (size_t i = 0; i < run.steps.size(); ++i) {
      std::vector<uint32_t> outputs = alphabet.observed(side, run.steps[i].outputs);
      if (alphabet.eventOfAction[side][run.steps[i].firings.front().action] == kNone && outputs.empty()) continue;
      sides[side].steps.push_back(i);
      lastOutputs[side] = std::move(outputs);
    }
  }
  const size_t length = std::max(sides[0].steps.size(), sides[1].steps.size());
  const bool takeAsMany = sides[0].steps.size() == sides[1].steps.size();
  const bool agree = takeAsMany && lastOutputs[0] == lastOutputs[1];
  const size_t shownBy = (agree ? !sides[0].accepts : sides[0].steps.size() < length) ? 1 : 0;
  if (shownBy >= alphabet.directions() || (alphabet.how.steps && length > *alphabet.how.steps)) return false;
  sides[shownBy].follows = true;
  sides[1 - shownBy].follows = agree;
  sides[1 - shownBy].accepts &= agree;
  comparison.word.clear();
  for (const size_t step : sides[shownBy].steps) {
    const TraceStep& taken = sides[shownBy].trace.steps[step];
    const bool isSilent = alphabet.eventOfAction[shownBy][runs[shownBy].steps[step].firings.front().action] == kNone;
    TraceStep& symbol = comparison.word.emplace_back(
        alphabet.describe({.outputs = alphabet.observed(shownBy, runs[shownBy].steps[step].outputs)}));
    if (isSilent) continue;
    symbol.event = taken.event;
    symbol.arguments = taken.arguments;
  }
  comparison.sides = std::move(sides);
  comparison.shownBy = shownBy;
  return true;
}

bool confirm(const Alphabet& alphabet, const Suspect& suspect, const Budget& budget, Comparison& comparison) {
  const Word& word = suspect.word;
  const bool needsOneRun = alphabet.how.refines && alphabet.isFullyKnown(0);
  std::array<Runs, 2> runs = {Runs(alphabet, 0, word, needsOneRun ? suspect.way : std::span<const State>(), budget),
                              Runs(alphabet, 1, word, {}, budget)};
  if (runs[0].faults() || runs[1].faults()) {
    comparison.outcome = Comparison::Outcome::Fault;
    comparison.shownBy = runs[0].faults() ? 0 : 1;
    runs[comparison.shownBy].describeIn(comparison.sides[comparison.shownBy]);
    return true;
  }
  for (size_t side = 0; side < alphabet.directions(); ++side) {
    const bool isFailure = suspect.diverges || !suspect.refused.empty();
    if (isFailure ? !failsMore(alphabet, runs, side, suspect) : !showsMore(alphabet, runs, side, word, budget))
      continue;
    comparison.repeatsFrom = runs[side].loopStart;
    comparison.refused.clear();
    for (const Symbol& symbol : suspect.refused) comparison.refused.push_back(alphabet.describe(symbol));
    comparison.outcome = Comparison::Outcome::Different;
    comparison.shownBy = side;
    comparison.word.clear();
    for (const Symbol& symbol : word) comparison.word.push_back(alphabet.describe(symbol));
    for (size_t each = 0; each < 2; ++each) runs[each].describeIn(comparison.sides[each]);
    const bool stopsShort = comparison.sides[1 - side].steps.size() + 1 == word.size();
    comparison.instead = stopsShort ? runs[1 - side].alternativesTo(word.back()) : std::vector<TraceStep>();
    return true;
  }
  return false;
}

}  // namespace fsmcheck::equiv
