#include "zones/skeleton.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/budget.hpp"
#include "system/firing.hpp"
#include "term/eliminate.hpp"
#include "term/linear.hpp"

namespace fsmcheck::zones {
namespace {

constexpr uint64_t kMostPieces = 1 << 14;

/// A listener may be picked for a piece in which it does nothing, so these Takes signals stand in for its Moves.
uint32_t movesMark(uint32_t machine) { return model::kFirstEntry - 1 - machine; }

/// A move on its way to being a piece.
struct Draft {
  Term guard;
  Effect effect;
  Piece piece;

  void change(absl::FunctionRef<Term(Term)> changed) {
    guard = changed(guard);
    for (Assignment& each : effect.assignments) each = {each.variable, changed(each.value), changed(each.when)};
    for (Hazard& hazard : effect.hazards) hazard = {changed(hazard.when), hazard.place};
    for (Mark& mark : effect.outputs) mark.when = changed(mark.when);
    for (Mark& mark : effect.transitions) mark.when = changed(mark.when);
    effect.transfers.clear();
    for (ClockLimit& limit : piece.limits) limit.bound = changed(limit.bound);
  }
  Draft with(Term part, Term value) const {
    Draft result = *this;
    const TermMap<Term> binding = {{part, value}};
    result.change([&](Term term) { return substitute(term, binding); });
    return result;
  }
};

bool contradicts(const ClockLimit& a, const ClockLimit& b) {
  if (a.clock != b.clock || a.isUpper == b.isUpper) return false;
  const ClockLimit& upper = a.isUpper ? a : b;
  const ClockLimit& lower = a.isUpper ? b : a;
  return (upper.strict || !lower.strict ? lessEqual(upper.bound, lower.bound) : less(upper.bound, lower.bound))
      .isTrue();
}

class Splitter {
 public:
  Splitter(const System& timed, System& system) : timed_(timed), system_(system), store_(*timed.terms) {}

  /// Makes `part` of the pieces of `original`. Returns whether it now marks the steps that its machine takes part in.
  bool split(const Part& original, Part& part, std::vector<Piece>& pieces) {
    const auto readsClock = [](const Move& move) { return move.guard.mentionsClock(); };
    const bool mayIdle = original.listens && std::any_of(original.moves.begin(), original.moves.end(), readsClock);
    const bool marks = mayIdle && original.machine != kNone;
    part = {marks ? kNone : original.machine, original.control, original.listens};
    part_ = &part;
    pieces_ = &pieces;
    for (const Move& move : original.moves) {
      const auto index = static_cast<uint32_t>(&move - original.moves.data());
      if (!marks && !touchesClock(move)) {
        part.moves.push_back(move);
        pieces.push_back({index});
        continue;
      }
      Draft draft{move.guard, timed_.effects[move.effect], {index}};
      if (marks) draft.effect.transitions.push_back({movesMark(original.machine), store_.boolean(true)});
      add(move, std::move(draft));
    }
    if (mayIdle) addIdling(original);
    return marks;
  }

 private:
  bool isClock(uint32_t variable) const { return timed_.variables[variable].term.isClock(); }

  bool touchesClock(const Move& move) const {
    const Effect& effect = timed_.effects[move.effect];
    const std::vector<Term> terms = termsOf(effect);
    return move.guard.mentionsClock() ||
           std::any_of(terms.begin(), terms.end(), [](Term term) { return term.mentionsClock(); }) ||
           std::any_of(effect.assignments.begin(), effect.assignments.end(),
                       [&](const Assignment& each) { return isClock(each.variable); });
  }

  /// For the clock values at which the listener has no move. They have no source, so as to stand last.
  void addIdling(const Part& original) {
    const auto blocked = [&](uint32_t source) {
      Term none = store_.boolean(true);
      for (const Move& move : original.movesFrom(source)) none = none && !move.guard;
      return none;
    };
    Term elsewhere = blocked(kNone);
    for (size_t at = 0; at < original.moves.size() && original.moves[at].source != kNone;) {
      const uint32_t source = original.moves[at].source;
      const Term here = equal(timed_.variables[original.control].term, source);
      add({}, {here && blocked(source) && blocked(kNone)});
      elsewhere = elsewhere && !here;
      at += original.movesFrom(source).size();
    }
    add({}, {elsewhere});
  }

  void add(const Move& move, Draft draft) {
    move_ = move;
    count_ = 0;
    draft.change(isolateClocks);
    splitOnClocks(draft);
  }

  void splitOnClocks(const Draft& draft) {
    if (draft.guard.isFalse()) return;
    std::vector<Term> atoms = clockAtoms({&draft.guard, 1});
    if (atoms.empty()) atoms = clockAtoms(termsOf(draft.effect));
    if (atoms.empty()) return splitOnInputs(draft);
    for (const bool value : {true, false}) {
      const ClockLimit limit = limitOf(value ? atoms[0] : !atoms[0]).value();
      const auto& known = draft.piece.limits;
      if (std::any_of(known.begin(), known.end(), [&](const ClockLimit& other) { return contradicts(limit, other); }))
        continue;
      Draft narrower = draft.with(atoms[0], store_.boolean(value));
      narrower.piece.limits.push_back(limit);
      splitOnClocks(narrower);
    }
  }

  /// Search tells inputs apart only by what they do to the variables, so those that only the clocks see are fixed here.
  void splitOnInputs(Draft draft) {
    if (draft.guard.isFalse()) return;
    if (++count_ > kMostPieces)
      throw Undecided(fmt::format("a transition has more than {} cases of how it uses clocks", kMostPieces));
    draft.piece.resets.clear();
    for (const auto& [variable, value, when] : draft.effect.assignments) {
      // The value can be the clock's own only where nothing is assigned.
      const TermMap<Term> unassigned = {{timed_.variables[variable].term, store_.integer(0)}};
      if (isClock(variable) && !when.isFalse())
        draft.piece.resets.push_back({variable, substitute(value, unassigned), when});
    }
    const std::vector<Term> inputs = leaves(draft.piece.terms(), Role::Input);
    if (inputs.empty()) return finish(std::move(draft));
    const Term input = inputs[0];
    if (!countValues(input, kMostPieces))
      throw Undecided("a clock is compared with, or assigned, an argument or choice that has too many values");
    for (const Number& value : valuesOf(input)) {
      const Term constant = store_.constant(input.sort(), value);
      Draft fixed = draft.with(input, constant);
      if (std::erase(fixed.effect.choices, input) > 0) {
        fixed.piece.choices.emplace_back(input.index(), value);
      } else {
        fixed.guard = fixed.guard && equal(input, constant);
      }
      splitOnInputs(std::move(fixed));
    }
  }

  void finish(Draft draft) {
    // The assignments stay, since two machines that assign one clock fault.
    for (Assignment& each : draft.effect.assignments) {
      if (isClock(each.variable)) each.value = store_.integer(0);
    }
    std::erase_if(draft.effect.hazards, [](const Hazard& hazard) { return hazard.when.isFalse(); });
    part_->moves.push_back(
        {move_.source, move_.target, draft.guard, static_cast<uint32_t>(system_.effects.size()), move_.transition});
    system_.effects.push_back(std::move(draft.effect));
    pieces_->push_back(std::move(draft.piece));
  }

  const System& timed_;
  System& system_;
  Terms& store_;
  Part* part_ = nullptr;
  std::vector<Piece>* pieces_ = nullptr;
  Move move_;
  uint64_t count_ = 0;
};

}  // namespace

std::vector<Term> Piece::terms() const {
  std::vector<Term> all;
  for (const ClockLimit& limit : limits) all.push_back(limit.bound);
  for (const Assignment& reset : resets) all.insert(all.end(), {reset.value, reset.when});
  return all;
}

Skeleton::Skeleton(const System& timed) : timed(timed), system(timed) {
  system.timing = nullptr;
  for (const Clock& clock : timed.timing->clocks)
    system.variables[clock.variable].term = system.terms->leaf(Role::State, clock.variable, Sort::Int, {0, 0});
  Splitter splitter(timed, system);
  std::vector<bool> isUsed;
  for (size_t action = 0; action < timed.actions.size(); ++action) {
    const std::vector<Part>& parts = timed.actions[action].parts;
    auto& pieces = pieces_.emplace_back(parts.size());
    for (size_t i = 0; i < parts.size(); ++i) {
      Part& part = system.actions[action].parts[i];
      if (splitter.split(parts[i], part, pieces[i]) && !timed.actions[action].internal)
        listeners_.push_back(parts[i].machine);
      isUsed.resize(system.effects.size());
      for (const Move& move : part.moves) isUsed[move.effect] = true;
    }
  }
  for (size_t effect = 0; effect < isUsed.size(); ++effect) {
    if (!isUsed[effect]) system.effects[effect] = {};
  }
}

Firing Skeleton::original(Firing firing) const {
  for (size_t part = 0; part < firing.moves.size(); ++part) {
    if (firing.moves[part] == kNone) continue;
    const Piece& picked = piece(firing.action, part, firing.moves[part]);
    firing.moves[part] = picked.move;
    firing.inputs.insert(firing.inputs.begin(), picked.choices.begin(), picked.choices.end());
  }
  return firing;
}

Term Skeleton::observed(Term term) const {
  TermMap<Term> marked;
  for (const uint32_t machine : listeners_) {
    const Term moves = system.terms->leaf(Role::Moves, machine);
    marked[moves] = moves || system.terms->leaf(Role::Takes, movesMark(machine));
  }
  return isolateClocks(substitute(term, marked));
}

}  // namespace fsmcheck::zones
