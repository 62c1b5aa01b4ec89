#include "tools/equiv/word.hpp"

#include <algorithm>
#include <deque>

#include "check/describe.hpp"
#include "portfolio/portfolio.hpp"
#include "system/stepper.hpp"
#include "tools/equiv/subsets.hpp"
#include "tools/runs/run_layer.hpp"
#include "tools/runs/shown.hpp"

namespace fsmcheck::equiv {
namespace {

constexpr size_t kMostStates = 1 << 20;

/// Every run of one side along a word.
class Runs {
 public:
  Runs(const Alphabet& alphabet, size_t side, const Word& word, const Budget& budget)
      : alphabet_(alphabet),
        side_(side),
        spec_(*alphabet.specs[side]),
        steps_(spec_),
        matters_(variablesThatMatter(alphabet, side)),
        budget_(budget) {
    layers_.emplace_back(kMostStates, &matters_).addStarts(steps_);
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

  void describeIn(Comparison::Side& side) const {
    const RunEnd end = layers_.back().faulting.value_or(end_);
    const std::vector<const RunEnd*> way = end.way();
    Execution execution{way.front()->state()};
    for (const RunEnd* each : std::span(way).subspan(1)) execution.steps.push_back(each->step);
    side = {side.name, describe(spec_, execution), {}, follows, accepts};
    for (size_t i = 0; i < execution.steps.size(); ++i) {
      if (!isHidden(execution.steps[i])) side.steps.push_back(i);
    }
  }

  bool follows = false;
  bool accepts = false;
  bool isSure = true;  // Whether it follows the word whatever untranslated code decides.
  bool surelyAccepts = false;

 private:
  bool isHidden(const Step& step) const {
    return step.event == kNone && alphabet_.observed(side_, step.outputs).empty();
  }

  void close() {
    layers_.back().close(steps_, [&](const Step& step) {
      budget_.check();
      return isHidden(step);
    });
  }

  bool take(const Symbol& symbol) {
    std::vector<uint32_t> actions = steps_.silentActions();
    std::optional<std::vector<Number>> arguments = std::vector<Number>();
    if (symbol.event != kNone) {
      actions = {alphabet_.events[symbol.event].readings[side_].action};
      arguments = alphabet_.argumentsFor(side_, symbol.event, symbol.arguments);
    }
    const RunLayer& before = layers_.back();
    end_ = before.ends.front();
    if (!arguments || faults()) return false;
    RunLayer& layer = layers_.emplace_back(before.next());
    bool isUnanimous = symbol.event != kNone;
    bool hasStrayed = false;
    for (const RunEnd& end : before.ends) {
      budget_.check();
      for (const uint32_t action : actions) {
        std::vector<Step> steps = steps_.from(end.state(), action, *arguments, layer.isComplete);
        isUnanimous &= !steps.empty();
        for (Step& step : steps) {
          if (step.fault || alphabet_.observed(side_, step.outputs) == symbol.outputs) {
            layer.add(&end, std::move(step));
            continue;
          }
          isUnanimous = false;
          if (!isHidden(step) && !std::exchange(hasStrayed, true)) end_ = {&end, std::move(step)};
        }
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
  RunEnd end_;                   // Of the run to show.
};

/// A step term: the side takes the symbol.
Term takes(const Alphabet& alphabet, size_t side, const Symbol& symbol) {
  const LoadedSpec& spec = *alphabet.specs[side];
  const Term never = spec.system.terms->boolean(false);
  Term step = isEvent(spec, kNone, {});
  if (symbol.event != kNone) {
    const auto arguments = alphabet.argumentsFor(side, symbol.event, symbol.arguments);
    if (!arguments) return never;
    step = isEvent(spec, spec.system.actions[alphabet.events[symbol.event].readings[side].action].event, *arguments);
  }
  if (alphabet.how.byLanguage) return step;
  std::vector<uint32_t> outputs;
  for (uint32_t own = 0; own < alphabet.outputOf[side].size(); ++own) {
    if (std::count(symbol.outputs.begin(), symbol.outputs.end(), alphabet.outputOf[side][own]) > 0)
      outputs.push_back(own);
  }
  return outputs.size() == symbol.outputs.size() ? step && givesExactly(spec, outputs) : never;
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
  if (EventSteps(spec).silentActions().empty()) goal.bound = word.size();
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

bool replayWord(const Alphabet& alphabet, const Word& word, const Budget& budget, Comparison& comparison) {
  const std::array<Runs, 2> runs = {Runs(alphabet, 0, word, budget), Runs(alphabet, 1, word, budget)};
  if (runs[0].faults() || runs[1].faults()) {
    comparison.outcome = Comparison::Outcome::Fault;
    comparison.shownBy = runs[0].faults() ? 0 : 1;
    runs[comparison.shownBy].describeIn(comparison.sides[comparison.shownBy]);
    return true;
  }
  for (size_t side = 0; side < alphabet.directions(); ++side) {
    if (!showsMore(alphabet, runs, side, word, budget)) continue;
    comparison.outcome = Comparison::Outcome::Different;
    comparison.shownBy = side;
    comparison.word.clear();
    for (const Symbol& symbol : word) comparison.word.push_back(alphabet.describe(symbol));
    for (size_t each = 0; each < 2; ++each) runs[each].describeIn(comparison.sides[each]);
    return true;
  }
  return false;
}

}  // namespace fsmcheck::equiv
