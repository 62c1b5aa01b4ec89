// Compiles a system's actions. An action with few combinations of arguments, moves and choices becomes a rule for each,
// with the inputs folded in, so that array indices turn into constants and guards into pins. The rest become compounds.
#include <algorithm>
#include <array>

#include <absl/container/inlined_vector.h>

#include "space/domains.hpp"
#include "space/space.hpp"
#include "system/enabledness.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck::search {
namespace {

constexpr uint64_t kMostRules = 256;

class RuleCompiler {
 public:
  explicit RuleCompiler(Space& space)
      : space_(space), system_(space.system), store_(*system_.terms), compiler_(space.compiler()), domains_(space) {}

  void run() {
    Dispatch::Builder visible(compiler_);
    Dispatch::Builder internal(compiler_);
    // A table has a rule for each move, and would be copied many times as it grew.
    size_t moves = 0;
    for (const Action& action : system_.actions) {
      for (const Part& part : action.parts) moves += part.moves.size();
    }
    visible.reserve(moves);
    space_.rules.reserve(moves);
    space_.moves.reserve(moves);
    for (index_ = 0; index_ < system_.actions.size(); ++index_) {
      action_ = &system_.actions[index_];
      guards_ = action_->internal ? &internal : &visible;
      contested_ = contestedVariables(system_, *action_);
      if (isSmall()) {
        bindInputs(action_->arguments, [&] { pickMoves(store_.boolean(true)); });
      } else {
        addCompound();
      }
    }
    space_.visible = visible.build();
    space_.internal = internal.build();
    space_.start = domains_.ofStart();
  }

 private:
  using Picks = absl::InlinedVector<std::pair<const Part*, const Move*>, 4>;

  static double combinations(std::span<const Term> inputs) {
    double product = 1;
    for (const Term input : inputs) product *= static_cast<double>(countValues(input, kMostRules).value_or(UINT32_MAX));
    return product;
  }

  bool isSmall() const {
    double rules = combinations(action_->arguments);
    size_t moves = 0;
    for (const Part& part : action_->parts) {
      double ways = part.listens ? 1 : 0;
      for (const Move& move : part.moves) ways += combinations(system_.effects[move.effect].choices);
      rules *= ways;
      moves += part.moves.size();
    }
    return rules <= static_cast<double>(std::max(kMostRules, 2 * moves));
  }

  Term bound(Term term) const { return substitute(term, bindings_); }

  void bindInputs(std::span<const Term> inputs, absl::FunctionRef<void()> then) {
    if (inputs.empty()) return then();
    const Term input = inputs[0];
    for (const Number& value : valuesOf(input)) {
      bindings_[input] = store_.constant(input.sort(), value);
      values_.emplace_back(input.index(), value);
      bindInputs(inputs.subspan(1), then);
      values_.pop_back();
    }
    bindings_.erase(input);
  }

  void pickMoves(Term guard) {
    if (guard.isFalse()) return;
    if (moves_.size() == action_->parts.size()) {
      if (!picks_.empty()) addRule(*guards_, picks_, moves_, guard);
      return;
    }
    const Part& part = action_->parts[moves_.size()];
    moves_.push_back(kNone);
    if (part.listens) pickMoves(guard && !bound(hasMove(system_, part)));
    for (const Move& move : part.moves) {
      moves_.back() = &move - part.moves.data();
      picks_.emplace_back(&part, &move);
      const Term own = bound(move.guard);
      Term both = guard.isTrue() ? own : guard;
      if (!guard.isTrue() && !own.isTrue()) both = guard && own;
      bindInputs(system_.effects[move.effect].choices, [&] { pickMoves(both); });
      picks_.pop_back();
    }
    moves_.pop_back();
  }

  void addCompound() {
    Compound compound;
    std::vector<Term> guards;
    std::vector<uint32_t> effects;
    for (const Part& part : action_->parts) {
      Dispatch::Builder moves(compiler_);
      for (const Move& move : part.moves) {
        const std::array<uint32_t, 1> index = {static_cast<uint32_t>(&move - part.moves.data())};
        addRule(moves, {{&part, &move}}, index, move.guard);
        if (!move.guard.isTrue()) guards.push_back(move.guard);
        if (effects.empty() || effects.back() != move.effect) effects.push_back(move.effect);
        const std::vector<Term>& choices = system_.effects[move.effect].choices;
        if (!choices.empty() && !space_.choices.contains(move.effect)) {
          space_.choices[move.effect] = domains_.ofInputs(choices, {}, {&move.effect, 1});
        }
      }
      compound.parts.push_back(moves.build());
    }
    compound.arguments = domains_.ofInputs(action_->arguments, std::move(guards), effects);

    const auto lead = static_cast<uint32_t>(space_.rules.size());
    space_.rules.push_back({.action = index_, .compound = static_cast<uint32_t>(space_.compounds.size())});
    space_.compounds.push_back(std::move(compound));
    const auto narrows = [](const Part& part) { return !part.listens && part.movesFrom(kNone).empty(); };
    const auto part = std::find_if(action_->parts.begin(), action_->parts.end(), narrows);
    if (part == action_->parts.end()) return guards_->add(lead, store_.boolean(true));
    for (size_t i = 0; i < part->moves.size(); ++i) {
      if (i > 0 && part->moves[i].source == part->moves[i - 1].source) continue;
      guards_->add(lead, store_.boolean(true), sourcePins({{&*part, &part->moves[i]}}));
    }
  }

  absl::InlinedVector<Pin, 2> sourcePins(const Picks& picks) const {
    absl::InlinedVector<Pin, 2> pins;
    for (const auto& [part, move] : picks) {
      if (move->source == kNone || space_.variables[part->control].mask == 0) continue;
      pins.push_back({space_.variables[part->control], move->source});
    }
    return pins;
  }

  void addRule(Dispatch::Builder& guards, const Picks& picks, std::span<const uint32_t> moves, Term guard) {
    guards.add(space_.rules.size(), guard, sourcePins(picks));
    Rule& rule =
        space_.rules.emplace_back(Rule{.action = index_, .firstMove = static_cast<uint32_t>(space_.moves.size())});
    space_.moves.insert(space_.moves.end(), moves.begin(), moves.end());
    if (!values_.empty()) {
      if (space_.inputs.back() != values_) space_.inputs.push_back(values_);
      rule.inputs = space_.inputs.size() - 1;
    }
    for (const auto& [part, move] : picks) addEffect(rule, *part, *move);
  }

  void addEffect(Rule& rule, const Part& part, const Move& move) {
    const Term always = store_.boolean(true);
    writes_.clear();
    const auto fits = [&](Field field, Term when) {
      return when.isTrue() && (rule.keep == ~Word{0} || rule.word == field.word);
    };
    const auto writeConstant = [&](Field field, int64_t value, Term when) {
      if (field.mask == 0 || when.isFalse()) return;
      if (!fits(field, when)) return writes_.push_back({space_.after(field), store_.integer(value), when});
      rule.word = field.word;
      rule.keep &= ~(field.mask << field.shift);
      rule.set |= field.place(value);
    };
    const auto signal = [&](Role role, uint32_t index, Term when) {
      if (space_.signals.empty()) return;
      if (const auto found = space_.signals.find({role, index}); found != space_.signals.end()) {
        writeConstant(found->second, 1, bound(when));
      }
    };

    if (move.target != kNone && move.target != move.source)
      writeConstant(space_.variables[part.control], move.target, always);
    const Effect& effect = system_.effects[move.effect];
    std::vector<Term> failures;
    for (const Hazard& hazard : effect.hazards) failures.push_back(bound(hazard.when));
    for (const Assignment& assignment : effect.assignments) {
      if (!space_.kept[assignment.variable]) continue;
      const Field field = space_.variables[assignment.variable];
      const Term value = bound(assignment.value);
      const Term when = bound(assignment.when);
      if (value.isConstant() && value.value().isSmall() && Numbers::isPlain(value.value().small())) {
        writeConstant(field, value.value().small(), when);
      } else if (!when.isFalse()) {
        writes_.push_back({space_.after(field), value, when});
      }
      if (std::binary_search(contested_.begin(), contested_.end(), assignment.variable))
        claim(rule, assignment.variable, when);
    }
    signal(Role::Event, action_->event, always);
    signal(Role::Takes, move.transition, always);
    if (!action_->internal) signal(Role::Moves, part.machine, always);
    for (const Mark& mark : effect.outputs) signal(Role::Output, mark.index, mark.when);
    for (const Mark& mark : effect.transitions) signal(Role::Takes, mark.index, mark.when);
    rule.effect =
        compiler_.writes(failures.empty() ? store_.boolean(false) : store_.any(failures), writes_, rule.effect);
  }

  /// The first part to assign a contested variable claims it, and a second faults.
  void claim(Rule& rule, uint32_t variable, Term when) {
    const Field flag = space_.after(space_.claims.at(variable));
    const Write take{flag, store_.boolean(true), when};
    const Entry taken = compiler_.writes(when, {}, rule.effect);
    const Entry free = compiler_.writes(store_.boolean(false), {&take, 1}, rule.effect);
    rule.effect = compiler_.branch(std::array{Pin{flag, 1}}, taken, free);
  }

  Space& space_;
  const System& system_;
  Terms& store_;
  Compiler& compiler_;
  Domains domains_;

  // The action in hand, and what has been chosen for it so far.
  uint32_t index_ = 0;
  const Action* action_ = nullptr;
  Dispatch::Builder* guards_ = nullptr;
  std::vector<uint32_t> contested_;
  TermMap<Term> bindings_;
  std::vector<std::pair<uint32_t, Number>> values_;
  std::vector<uint32_t> moves_;
  Picks picks_;
  std::vector<Write> writes_;
};

}  // namespace

void compileRules(Space& space) { RuleCompiler(space).run(); }

}  // namespace fsmcheck::search
