// Compiles a system's actions. An action with few combinations of moves and few cases of its inputs becomes a rule for
// each, so that guards turn into pins and assignments into masks. The rest become compounds.
#include <algorithm>
#include <array>

#include <absl/container/inlined_vector.h>

#include "base/tuning.hpp"
#include "space/domains.hpp"
#include "space/space.hpp"
#include "system/enabledness.hpp"
#include "system/footprint.hpp"

namespace fsmcheck::search {
namespace {

class RuleCompiler {
 public:
  explicit RuleCompiler(Space& space)
      : space_(space),
        system_(space.system),
        store_(*system_.terms),
        true_(store_.boolean(true)),
        compiler_(space.compiler()),
        domains_(space) {
    for (const Collection& each : system_.collections) {
      if (each.kind != Collection::Kind::Fifo) continue;
      const Term size = system_.variables[each.first].term;
      if (size.range().high.value() > tuning::kLongestSplitFifo) longFifoSizes_.insert(size);
    }
  }

  void run() {
    Dispatch::Builder visible(compiler_);
    Dispatch::Builder internal(compiler_);
    // A table has a rule for each move, and would be copied many times as it grew.
    const size_t moves = countMoves(system_);
    visible.reserve(moves);
    space_.rules.reserve(moves);
    space_.moves.reserve(moves);
    for (index_ = 0; index_ < system_.actions.size(); ++index_) {
      action_ = &system_.actions[index_];
      guards_ = action_->internal ? &internal : &visible;
      contested_ = contestedVariables(system_, *action_);
      const bool isGiven = !space_.view.given.empty() && space_.view.given[index_];
      if (isGiven || !addCases()) addCompound(!isGiven);
    }
    space_.visible = visible.build();
    space_.internal = internal.build();
    space_.start = domains_.ofStart();
  }

 private:
  using Picks = absl::InlinedVector<std::pair<const Part*, const Move*>, 4>;

  /// False, with nothing added, if there would be too many.
  bool addCases() {
    double combinations = 1;
    size_t moves = 0;
    hasInputs_ = !action_->arguments.empty();
    for (const Part& part : action_->parts) {
      combinations *= static_cast<double>(part.moves.size() + (part.listens ? 1 : 0));
      moves += part.moves.size();
      for (const Move& move : part.moves) hasInputs_ |= !system_.effects[move.effect].choices.empty();
    }
    const uint64_t most = space_.view.isLong ? tuning::kMostRulesOfLongSearch : tuning::kMostRules;
    if (combinations > static_cast<double>(std::max(most, 2 * moves))) return false;
    room_ = static_cast<int64_t>(2 * tuning::kMostRules + 8 * moves);
    found_.clear();
    if (!pickMoves(true_)) return false;
    for (const auto& [one, picked] : found_) addCase(one, picked);
    return true;
  }

  bool pickMoves(Term guard) {
    if (guard.isFalse()) return true;
    if (moves_.size() == action_->parts.size()) return picks_.empty() || takePicks(guard);
    const Part& part = action_->parts[moves_.size()];
    moves_.push_back(kNone);
    bool fits = !part.listens || pickMoves(guard && !hasMove(system_, part));
    for (auto move = part.moves.begin(); fits && move != part.moves.end(); ++move) {
      moves_.back() = move - part.moves.begin();
      picks_.emplace_back(&part, &*move);
      fits = pickMoves(guard.isTrue() ? move->guard : move->guard.isTrue() ? guard : guard && move->guard);
      picks_.pop_back();
    }
    moves_.pop_back();
    return fits;
  }

  bool takePicks(Term guard) {
    Case& whole = caseOf(picks_, guard);
    if (!hasInputs_) {
      addCase(whole, moves_);
      return true;
    }
    for (const Term argument : action_->arguments) {
      if (space_.shows(argument)) whole.updates.push_back({argument, argument, true_});
    }
    return splitter_.splitInputs(whole, room_, [&](const Case& one) { found_.emplace_back(one, moves_); });
  }

  /// What the moves do together. It is valid until the next call.
  Case& caseOf(const Picks& picks, Term guard) {
    Case& whole = whole_;
    whole.before.clear();
    whole.after.clear();
    whole.updates.clear();
    whole.guard = guard;
    const auto signal = [&](Role role, uint32_t index, Term when) {
      if (!space_.signals.empty() && space_.signals.contains({role, index}))
        whole.updates.push_back({store_.leaf(role, index), true_, when});
    };
    std::vector<Term> failures;
    TermMap<Term> assigned;  // Where an earlier part assigns a contested variable.
    signal(Role::Event, action_->event, true_);
    for (const auto& [part, move] : picks) {
      if (move->source != kNone) whole.before.emplace_back(part->control, move->source);
      if (move->target != kNone && move->target != move->source) whole.after.emplace_back(part->control, move->target);
      const Effect& effect = system_.effects[move->effect];
      for (const Hazard& hazard : effect.hazards) failures.push_back(hazard.when);
      for (const auto& [variable, value, when] : effect.assignments) {
        if (!space_.kept[variable] || when.isFalse()) continue;
        const Term leaf = system_.variables[variable].term;
        whole.updates.push_back({leaf, value, when});
        if (!std::binary_search(contested_.begin(), contested_.end(), variable)) continue;
        Term& earlier = assigned.try_emplace(leaf, !true_).first->second;
        failures.push_back(earlier && when);
        earlier = earlier || when;
      }
      signal(Role::Takes, move->transition, true_);
      if (!action_->internal) signal(Role::Moves, part->machine, true_);
      for (const Mark& mark : effect.outputs) signal(Role::Output, mark.index, mark.when);
      for (const Mark& mark : effect.transitions) signal(Role::Takes, mark.index, mark.when);
    }
    whole.failure = failures.empty() ? store_.boolean(false) : store_.any(failures);
    return whole;
  }

  void addCase(const Case& whole, std::span<const uint32_t> moves) {
    const auto isOfLongFifo = [&](const Update& update) { return longFifoSizes_.contains(update.leaf); };
    if (!space_.view.isLong || std::any_of(whole.updates.begin(), whole.updates.end(), isOfLongFifo))
      return addRule(*guards_, whole, moves);
    splitter_.splitVariables(whole, [&](const Case& one) { addRule(*guards_, one, moves); });
  }

  /// With no `lead`, it fires only with given arguments.
  void addCompound(bool lead) {
    Compound compound = domains_.ofAction(*action_);
    for (const Part& part : action_->parts) {
      Dispatch::Builder moves(compiler_);
      for (const Move& move : part.moves) {
        const std::array<uint32_t, 1> index = {static_cast<uint32_t>(&move - part.moves.data())};
        addRule(moves, caseOf({{&part, &move}}, move.guard), index);
        space_.rules.back().isShare = true;
        const Effect& effect = system_.effects[move.effect];
        for (const Assignment& assignment : effect.assignments) claim(space_.rules.back(), assignment);
        if (!effect.choices.empty() && !space_.choices.contains(move.effect))
          space_.choices[move.effect] = domains_.ofChoices(move.effect);
      }
      compound.parts.push_back(moves.build());
    }
    const auto rule = static_cast<uint32_t>(space_.rules.size());
    space_.rules.push_back({.action = index_, .compound = static_cast<uint32_t>(space_.compounds.size())});
    if (space_.view.isLong) space_.cases.emplace_back();
    space_.compounds.push_back(std::move(compound));
    space_.compoundRules[index_] = rule;
    if (!lead) return;

    const auto narrows = [](const Part& part) { return !part.listens && part.movesFrom(kNone).empty(); };
    const auto part = std::find_if(action_->parts.begin(), action_->parts.end(), narrows);
    if (part == action_->parts.end()) return guards_->add(rule, true_);
    for (size_t i = 0; i < part->moves.size(); ++i) {
      if (i > 0 && part->moves[i].source == part->moves[i - 1].source) continue;
      guards_->add(rule, true_, pinsOf({{part->control, part->moves[i].source}}));
    }
  }

  absl::InlinedVector<Pin, 4> pinsOf(const Case::Values& values) const {
    absl::InlinedVector<Pin, 4> pins;
    for (const auto& [variable, value] : values) {
      const Field& field = space_.variables[variable];
      if (field.mask != 0) pins.push_back({field, static_cast<Word>(value - field.offset)});
    }
    return pins;
  }

  void addRule(Dispatch::Builder& guards, const Case& one, std::span<const uint32_t> moves) {
    guards.add(space_.rules.size(), one.guard, pinsOf(one.before));
    Rule& rule =
        space_.rules.emplace_back(Rule{.action = index_, .firstMove = static_cast<uint32_t>(space_.moves.size())});
    if (space_.view.isLong) space_.cases.push_back(one);
    space_.moves.insert(space_.moves.end(), moves.begin(), moves.end());
    if (!one.inputs.empty()) {
      if (space_.inputs.back() != one.inputs) space_.inputs.push_back(one.inputs);
      rule.inputs = space_.inputs.size() - 1;
    }

    absl::InlinedVector<Patch, 4> patches;
    const auto patch = [&](Field field, int64_t value) {
      if (field.mask == 0) return;
      auto same = std::find_if(patches.begin(), patches.end(), [&](const Patch& p) { return p.word == field.word; });
      Patch& own = same != patches.end() ? *same : patches.emplace_back(Patch{.word = field.word});
      own.keep &= ~(field.mask << field.shift);
      own.set |= field.place(value);
    };
    for (const auto& [variable, value] : one.after) patch(space_.after(space_.variables[variable]), value);
    writes_.clear();
    for (const auto& [leaf, value, when] : one.updates) {
      const Field field = leaf.is(Role::State) ? space_.after(space_.fieldOf(leaf)) : space_.fieldOf(leaf);
      if (when.isTrue() && value.isConstant()) {
        patch(field, space_.programs.numbers.encode(value.value()));
      } else {
        writes_.push_back({field, value, when});
      }
    }
    const auto inRule = std::min(patches.size(), rule.patches.size());
    rule.patches.fill({.word = space_.spanWords});
    std::copy_n(patches.begin(), inRule, rule.patches.begin());
    rule.effect = compiler_.writes(one.failure, writes_, compiler_.patch(std::span(patches).subspan(inRule), kTrue));
  }

  /// The first part to assign a contested variable claims it, and a second faults.
  void claim(Rule& rule, const Assignment& assignment) {
    if (!std::binary_search(contested_.begin(), contested_.end(), assignment.variable)) return;
    const Field flag = space_.after(space_.claims.at(assignment.variable));
    const Write take{flag, true_, assignment.when};
    const Entry taken = compiler_.writes(assignment.when, {}, rule.effect);
    const Entry free = compiler_.writes(!true_, {&take, 1}, rule.effect);
    rule.effect = compiler_.branch(std::array{Pin{flag, 1}}, taken, free);
  }

  Space& space_;
  const System& system_;
  Terms& store_;
  const Term true_;
  Compiler& compiler_;
  Domains domains_;
  CaseSplitter splitter_;
  absl::flat_hash_set<Term> longFifoSizes_;

  // The action in hand, and what has been chosen for it so far.
  uint32_t index_ = 0;
  const Action* action_ = nullptr;
  Dispatch::Builder* guards_ = nullptr;
  std::vector<uint32_t> contested_;
  bool hasInputs_ = false;
  int64_t room_ = 0;
  std::vector<uint32_t> moves_;
  Picks picks_;
  Case whole_;
  std::vector<std::pair<Case, std::vector<uint32_t>>> found_;  // With their moves, until all are known to fit.
  std::vector<Write> writes_;
};

}  // namespace

void compileRules(Space& space) { RuleCompiler(space).run(); }

}  // namespace fsmcheck::search
