// The two sides take each event together, and one that cannot drops out. The goal is a run of each on which they
// disagree. If there is none, then every run of one matches every run of the other, which is a proof even where they
// have choices. Firings that settle a step are taken together too, and lockstep.hpp pairs the choices of the two.
#include "tools/equiv/product.hpp"

#include <algorithm>

#include "portfolio/portfolio.hpp"
#include "tools/equiv/operand.hpp"
#include "tools/runs/shown.hpp"

namespace fsmcheck::equiv {
namespace {

/// Each event of the alphabet is three of the product's: that of either side alone, then that of both.
constexpr uint32_t kWays = 3;
constexpr uint32_t kTogether = 2;

class Product {
 public:
  Product(const Alphabet& alphabet, Operands form, const Budget& budget)
      : alphabet_(alphabet), store_(*alphabet.terms), yes_(store_.boolean(true)), lockstep_(alphabet, system) {
    system.terms = alphabet.terms;
    system.inputCount = alphabet.inputCount;
    for (size_t side = 0; side < 2; ++side) {
      operands_[side] = operandOf(side, form, budget);
      isIn_[side] = store_.leaf(Role::State, system.variables.size());
      system.variables.push_back({"in", isIn_[side], {Number(1)}});
    }
    const uint32_t nothing = addEffect({});
    const std::array dropOut = {addEffect({{}, {{isIn_[0].index(), !yes_, yes_}}}),
                                addEffect({{}, {{isIn_[1].index(), !yes_, yes_}}})};
    for (uint32_t event = 0; event < alphabet.events.size(); ++event) {
      const std::array shares = {&operands_[0].events[event], &operands_[1].events[event]};
      add(event, kTogether, isIn_[0] && isIn_[1], nothing, shares);
      for (uint32_t side = 0; side < directions(); ++side) {
        const Term otherCannot = !isIn_[1 - side] || (operands_[1 - side].isStable && !shares[1 - side]->can);
        Action* alone = add(event, side, isIn_[side] && otherCannot, dropOut[1 - side], std::array{shares[side]});
        if (alone && !alphabet.how.byLanguage && operands_[side].unsettled.isFalse()) dropAssignments(*alone);
      }
    }
    for (size_t side = 0; side < 2; ++side) {
      for (const Operand::Share& share : operands_[side].silent) {
        if (Action* action = add(kNone, 0, isIn_[side], nothing, std::array{&share}))
          action->arguments = share.arguments;
      }
    }
    addSettling(nothing);
  }

  Goal goal() const {
    std::vector<Term> states, steps;
    for (size_t side = 0; side < directions(); ++side) {
      const Operand& other = operands_[1 - side];
      const Term otherRejects = !isIn_[1 - side] || (other.isStable && !other.accepting);
      states.push_back(isIn_[side] && operands_[side].accepting && otherRejects);
      if (!alphabet_.how.byLanguage) states.push_back(!isIn_[1 - side]);
    }
    for (uint32_t output = 0; output < alphabet_.outputs.size() && !alphabet_.how.byLanguage; ++output) {
      const auto gives = [&](size_t side) { return store_.leaf(Role::Output, outputIndex(output, side)); };
      steps.push_back(!equal(gives(0), gives(1)));
    }
    return {.what = ReachGoal{store_.any(states), store_.any(steps)}, .faults = true};
  }

  /// Whether each of its steps is one of the word.
  bool countsWords() const { return operands_[0].silent.empty() && operands_[1].silent.empty(); }

  /// The events of a run, with the outputs that one side gives.
  Word wordOf(const Execution& execution, size_t side) const {
    Word word;
    for (const Step& step : execution.steps) {
      Symbol symbol;
      if (step.event != kNone) symbol = {step.event / kWays, argumentsOf(system, step)};
      for (const uint32_t output : step.outputs) {
        if (output % 2 == side && !alphabet_.how.byLanguage) symbol.outputs.push_back(output / 2);
      }
      std::sort(symbol.outputs.begin(), symbol.outputs.end());
      if (symbol.event != kNone || !symbol.outputs.empty()) word.push_back(std::move(symbol));
    }
    return word;
  }

  /// The first side's states along a run, unless it is a table.
  std::vector<State> wayOf(const Execution& execution) const {
    std::vector<State> way;
    for (size_t i = 0; !isTable_[0] && i <= execution.steps.size() - (execution.faults() ? 1 : 0); ++i) {
      way.emplace_back(execution.state(i)).resize(alphabet_.specs[0]->system.variables.size());
    }
    return way;
  }

  /// Two sides with no silent step refuse alike if all their runs agree, whichever is to refine the other.
  bool decidesFailures() const { return alphabet_.how.byFailures && !alphabet_.hasSilentSteps() && !hasTable(); }
  bool hasTable() const { return isTable_[0] || isTable_[1]; }
  const Lockstep& lockstep() const { return lockstep_; }

  System system;

 private:
  size_t directions() const { return decidesFailures() ? 2 : alphabet_.directions(); }

  Operand operandOf(size_t side, Operands form, const Budget& budget) {
    if (form == Operands::AsWritten) return copyOperand(alphabet_, side, system, lockstep_);
    try {
      Operand table = tabulateOperand(alphabet_, side, system, budget);
      isTable_[side] = true;
      return table;
    } catch (const Undecided&) {
      return copyOperand(alphabet_, side, system, lockstep_);
    }
  }

  void addSettling(uint32_t nothing) {
    const auto addInternal = [&](Term when, uint32_t effect, std::span<const Operand::Share* const> shares) {
      if (Action* action = add(kNone, 0, when, effect, shares)) action->internal = true;
    };
    Term isFresh = !yes_;
    if (std::vector<Assignment> copies = lockstep_.shareStart(); !copies.empty()) {
      isFresh = store_.leaf(Role::State, system.variables.size());
      system.variables.push_back({"fresh", isFresh, {Number(1)}});
      copies.push_back({isFresh.index(), !yes_, yes_});
      addInternal(isFresh, addEffect({{}, std::move(copies)}), {});
    }
    const std::array isDue = {operands_[0].unsettled && !isFresh, operands_[1].unsettled && !isFresh};
    for (size_t side = 0; side < 2; ++side) {
      for (const Operand::Share& share : operands_[side].internal) {
        addInternal(isDue[side] && !operands_[1 - side].unsettled, nothing, std::array{&share});
      }
    }
    for (const Operand::Share& first : operands_[0].internal) {
      for (const Operand::Share& second : operands_[1].internal) {
        addInternal(isDue[0] && isDue[1], nothing, std::array{&first, &second});
      }
    }
    system.unsettled = isFresh || operands_[0].unsettled || operands_[1].unsettled;
    const uint64_t longest = uint64_t{std::max(operands_[0].settlesWithin, operands_[1].settlesWithin)};
    system.settlesWithin = std::min<uint64_t>(longest + (isFresh.isFalse() ? 0 : 1), kNone);
  }

  uint32_t addEffect(Effect effect) {
    system.effects.push_back(std::move(effect));
    return system.effects.size() - 1;
  }

  /// Where taking an event alone is the goal, what that assigns cannot matter. Without it, the provers see the sums
  /// that the two sides keep equal.
  void dropAssignments(Action& action) {
    for (Part& part : std::span(action.parts).first(action.parts.size() - 1)) {
      for (Move& move : part.moves) {
        if (system.effects[move.effect].assignments.empty()) continue;
        Effect effect = system.effects[move.effect];
        effect.assignments.clear();
        move.effect = addEffect(std::move(effect));
      }
    }
  }

  /// Null if it could never fire.
  Action* add(uint32_t event, uint32_t way, Term when, uint32_t effect, std::span<const Operand::Share* const> shares) {
    for (const Operand::Share* share : shares) when = when && (share->can.isFalse() ? share->can : share->needs);
    if (when.isFalse()) return nullptr;
    Action& action = system.actions.emplace_back();
    if (event != kNone) {
      action.event = event * kWays + way;
      for (const model::Parameter& each : alphabet_.events[event].parameters) action.arguments.push_back(each.term);
    }
    if (!shares.empty()) action.parts = shares[0]->parts;
    if (shares.size() == 2) action.parts = lockstep_.join(std::move(action.parts), shares[1]->parts);
    action.parts.push_back({.moves = {{.guard = when, .effect = effect}}});
    return &action;
  }

  const Alphabet& alphabet_;
  Terms& store_;
  const Term yes_;
  Lockstep lockstep_;
  std::array<Operand, 2> operands_;
  std::array<bool, 2> isTable_ = {false, false};
  std::array<Term, 2> isIn_;  // Whether the side has taken every event so far.
};

}  // namespace

Finding askProduct(const Alphabet& alphabet, Operands operands, std::optional<uint64_t> bound, SolveOptions options,
                   const Budget& budget) {
  const Product product(alphabet, operands, budget);
  if (operands == Operands::Tabulated && !product.hasTable()) return {};
  Goal goal = product.goal();
  const uint64_t lookahead = alphabet.how.byFailures ? 1 : 0;  // A refusal shows in the step after its word.
  if (product.countsWords() && bound) goal.bound = *bound + lookahead;
  options.shortest = true;
  options.certificates = false;
  Answer answer = Portfolio(product.system, std::move(options)).solve(goal, budget, "equiv");

  Finding finding{.proved = answer.proved, .engine = std::move(answer.engine), .method = std::move(answer.method)};
  if (answer.witness) {
    const std::vector<State> way = product.wayOf(*answer.witness);
    for (size_t side = 0; side < 2; ++side) {
      Word word = product.wordOf(*answer.witness, side);
      if (product.decidesFailures() && !word.empty()) {
        finding.suspects.push_back(
            {{word.begin(), word.end() - 1}, {{word.back().event, word.back().arguments}}, false, way});
      }
      finding.suspects.push_back({.word = std::move(word), .way = way});
    }
    finding.runs = product.lockstep().runsOf(*answer.witness);
  }
  if (alphabet.how.byFailures && !product.decidesFailures()) {
    if (std::exchange(finding.proved, false))
      finding.method = "the traces agree, but there are too many states to compare what they refuse";
    return finding;
  }
  if (!product.countsWords()) return finding;
  std::optional<uint64_t> cleared = answer.verdict == Verdict::None ? goal.bound : answer.clearedSteps;
  if (answer.witness) {
    const size_t steps = answer.witness->steps.size();
    cleared = answer.shortest && steps > 0 ? std::optional(steps - 1) : std::nullopt;
  }
  if (cleared) finding.clearedSteps = static_cast<int64_t>(*cleared - lookahead);
  return finding;
}

}  // namespace fsmcheck::equiv
