#include "query/equiv/word.hpp"

#include <algorithm>
#include <deque>

#include <absl/container/flat_hash_set.h>

#include "portfolio/portfolio.hpp"
#include "query/describe.hpp"
#include "query/equiv/subsets.hpp"
#include "query/runs/event_steps.hpp"
#include "query/runs/shown.hpp"
#include "system/stepper.hpp"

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
        matters_(variablesThatMatter(spec_)),
        budget_(budget) {
    for (State& state : steps_.starts(isComplete)) add(nullptr, {.after = std::move(state)});
    close();
    follows = std::all_of(word.begin(), word.end(), [&](const Symbol& symbol) { return take(symbol); });
    if (!follows) return;
    const auto isAccepting = [&](const Node* node) {
      return evaluate(spec_.model.accepting, node->step.after).isTrue();
    };
    const auto accepting = std::find_if(layer_.begin(), layer_.end(), isAccepting);
    accepts = accepting != layer_.end();
    surelyAccepts =
        alphabet.isFullyKnown(side) || (isComplete && std::all_of(layer_.begin(), layer_.end(), isAccepting));
    end_ = accepts ? *accepting : layer_.front();
  }

  bool faults() const { return faulting_ != nullptr; }

  void describeIn(Comparison::Side& side) const {
    Execution execution;
    const Node* node = faulting_ ? faulting_ : end_;
    for (; node->parent; node = node->parent) execution.steps.push_back(node->step);
    execution.start = node->step.after;
    std::reverse(execution.steps.begin(), execution.steps.end());
    side = {side.name, describe(spec_, execution), {}, follows, accepts};
    for (size_t i = 0; i < execution.steps.size(); ++i) {
      if (!isHidden(execution.steps[i])) side.steps.push_back(i);
    }
  }

  bool follows = false;
  bool accepts = false;
  bool isSure = true;  // Whether it follows the word whatever untranslated code decides.
  bool surelyAccepts = false;
  bool isComplete = true;

 private:
  struct Node {
    const Node* parent = nullptr;
    Step step;  // At a start it has only the state.
  };

  bool isHidden(const Step& step) const {
    return step.event == kNone && alphabet_.observed(side_, step.outputs).empty();
  }

  const Node* keep(const Node* parent, Step step) { return &nodes_.emplace_back(Node{parent, std::move(step)}); }

  void add(const Node* parent, Step step) {
    if (step.fault) {
      if (!faulting_) faulting_ = keep(parent, std::move(step));
      return;
    }
    State key = step.after;
    for (size_t i = 0; i < key.size(); ++i) {
      if (!matters_[i]) key[i] = 0;
    }
    isComplete &= layer_.size() < kMostStates;
    if (layer_.size() < kMostStates && seen_.insert(std::move(key)).second)
      layer_.push_back(keep(parent, std::move(step)));
  }

  void close() {
    for (size_t i = 0; i < layer_.size() && !faulting_; ++i) {
      budget_.check();
      for (const uint32_t action : steps_.silentActions()) {
        for (Step& step : steps_.from(layer_[i]->step.after, action, {}, isComplete)) {
          if (step.fault || isHidden(step)) add(layer_[i], std::move(step));
        }
      }
    }
  }

  bool take(const Symbol& symbol) {
    std::vector<uint32_t> actions = steps_.silentActions();
    std::optional<std::vector<Number>> arguments = std::vector<Number>();
    if (symbol.event != kNone) {
      actions = {alphabet_.events[symbol.event].readings[side_].action};
      arguments = alphabet_.argumentsFor(side_, symbol.event, symbol.arguments);
    }
    const std::vector<const Node*> before = std::exchange(layer_, {});
    seen_.clear();
    end_ = before.front();
    if (!arguments || faulting_) return false;
    bool isUnanimous = symbol.event != kNone;
    for (const Node* node : before) {
      budget_.check();
      for (const uint32_t action : actions) {
        std::vector<Step> steps = steps_.from(node->step.after, action, *arguments, isComplete);
        isUnanimous &= !steps.empty();
        for (Step& step : steps) {
          if (step.fault || alphabet_.observed(side_, step.outputs) == symbol.outputs) {
            add(node, std::move(step));
            continue;
          }
          isUnanimous = false;
          if (end_ == before.front() && !isHidden(step)) end_ = keep(node, std::move(step));
        }
      }
    }
    isSure &= alphabet_.isFullyKnown(side_) || (isUnanimous && isComplete);
    close();
    return !layer_.empty();
  }

  const Alphabet& alphabet_;
  const size_t side_;
  const LoadedSpec& spec_;
  const EventSteps steps_;
  const std::vector<bool> matters_;
  const Budget& budget_;
  std::deque<Node> nodes_;
  std::vector<const Node*> layer_;   // Where the runs are now.
  absl::flat_hash_set<State> seen_;  // As much of those states as matters.
  const Node* end_ = nullptr;        // Of the run to show.
  const Node* faulting_ = nullptr;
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
    return other.isComplete || hasNoRun(alphabet, 1 - side, word, atEnd, budget);
  };
  const model::Model& model = alphabet.specs[1 - side]->model;
  if (!alphabet.how.byLanguage && !other.follows) return isCertain(model.terms->boolean(true));
  return own.accepts && own.surelyAccepts && !other.accepts && isCertain(model.accepting);
}

}  // namespace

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
