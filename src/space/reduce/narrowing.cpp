#include "space/reduce/narrowing.hpp"

#include <algorithm>
#include <bit>

#include <absl/strings/ascii.h>

#include "base/assert.hpp"
#include "base/tuning.hpp"
#include "space/reduce/dead_variables.hpp"
#include "space/sampling.hpp"
#include "system/firing.hpp"
#include "term/interval.hpp"

namespace fsmcheck::search {
namespace {

/// Larger numbers are left as they are, so that nothing here overflows.
constexpr int64_t kLargestNarrowed = int64_t{1} << 40;

bool isNarrowable(const Number& value) {
  return value.isSmall() && value < kLargestNarrowed && value > -kLargestNarrowed;
}

/// It is the same for the elements of an array, and for one variable of machines that are numbered.
std::string kindOf(const Variable& variable) {
  std::string name = variable.name;
  std::erase_if(name, absl::ascii_isdigit);
  return name;
}

}  // namespace

bool Narrowing::Range::include(int64_t from, int64_t to) {
  if (!isOpen || (low <= from && to <= high)) return false;
  low = std::min(low, from);
  high = std::max(high, to);
  isOpen = isNarrowable(low) && isNarrowable(high);
  return true;
}

Narrowing::Narrowing(const System& system, const View& view, const Budget& budget, bool reorders) : narrowed_(&system) {
  if (countMoves(system) > tuning::kMostSimplifiedMoves) return;
  original_ = system;
  if (view.slice) resetDeadVariables(original_, view);
  sampled_.emplace(original_, View{view.observed, view.latches, view.slice});
  ranges_.resize(system.variables.size());
  for (uint32_t i = 0; i < ranges_.size(); ++i) {
    const auto& [name, term, initial] = system.variables[i];
    ranges_[i].isOpen = sampled_->kept[i] && term.sort() != Sort::Real && !initial.empty() &&
                        std::all_of(initial.begin(), initial.end(), isNarrowable);
    for (const Number& value : initial) ranges_[i].include(value.small(), value.small());
  }
  for (const Action& action : system.actions) {
    for (const Part& part : action.parts) {
      if (part.control != kNone) ranges_[part.control].isOpen = false;
    }
  }
  noteSymmetries();
  for (const Effect& effect : original_.effects) {
    for (const Assignment& assignment : effect.assignments) noteSources(assignment.variable, assignment.value);
  }
  // A step that faults half way through settling has no state to learn from, and a start must not fault at all.
  const bool mayGuess = system.unsettled.isFalse();
  for (const Collection& each : system.collections) {
    // Walks seldom fill a fifo, so guesses about its far end would be wrong one after another.
    for (uint32_t i = each.first; each.kind == Collection::Kind::Fifo && i < each.first + each.count; ++i)
      ranges_[i].isOpen = false;
  }
  for (Queue& queue : reorders&& mayGuess&& system.symmetries.empty() ? queuesOf(system) : std::vector<Queue>()) {
    if (system.collections[queue.collection].whenFull == Collection::Full::Faults)
      counted_.push_back({std::move(queue)});
  }
  bool guesses = !counted_.empty();
  for (uint32_t i = 0; i < ranges_.size(); ++i) {
    if (ranges_[i].isComputed && (!mayGuess || system.variables[i].term.sort() == Sort::Bool))
      ranges_[i].isOpen = false;
    guesses |= ranges_[i].isComputed && ranges_[i].isOpen;
  }
  if (guesses) sample(nullptr, budget);
  rebuild();
}

/// Variables that trade places must keep the same range.
void Narrowing::noteSymmetries() {
  for (const Symmetry& symmetry : original_.symmetries) {
    for (const uint32_t variable : symmetry.holders) ranges_[variable].isOpen = false;
    for (const std::vector<uint32_t>& image : symmetry.swaps) {
      for (uint32_t variable = 0; variable < image.size(); ++variable) {
        if (image[variable] != variable) copies_.push_back({variable, image[variable]});
      }
    }
  }
}

void Narrowing::noteSources(uint32_t variable, Term value) {
  Range& range = ranges_[variable];
  absl::flat_hash_set<Term> seen;
  for (std::vector<Term> pending = {value}; range.isOpen && !pending.empty();) {
    const Term term = pending.back();
    pending.pop_back();
    if (term.isConstant()) {
      range.isOpen = isNarrowable(term.value());
      range.include(term.value().small(), term.value().small());
    } else if (term.is(Role::State)) {
      copies_.push_back({term.index(), variable});
    } else if (term.op() != Op::Ite && term.op() != Op::Select) {
      range.isComputed = true;
    } else if (seen.insert(term).second) {
      pending.insert(pending.end(), term.operands().begin() + 1, term.operands().end());
    }
  }
}

void Narrowing::sample(const Word* from, const Budget& budget) {
  std::vector<uint32_t> guessed;
  for (uint32_t i = 0; i < ranges_.size(); ++i) {
    if (ranges_[i].isComputed && ranges_[i].isOpen) guessed.push_back(i);
  }
  Expander expander(*sampled_);
  // A wrong guess is dear too, so slow rules do not cut the walks short in proportion.
  const uint64_t steps = tuning::kRangeSamples / std::max(sampled_->stepCost(), sampled_->slowness() / 4);
  sampleStates(expander, from, steps, budget, [&](const Word* state, const Word* before) {
    for (auto& [queue, sent, fits] : counted_) {
      const Field& size = sampled_->variables[queue.size];
      sent = before ? sent + std::max<int64_t>(0, size.read(state) - size.read(before)) : 0;
      fits &= sent <= queue.capacity;
    }
    for (const uint32_t variable : guessed) {
      const int64_t value = sampled_->variables[variable].read(state);
      ranges_[variable].include(value, value);
    }
  });
  std::erase_if(counted_, [](const Counted& each) { return !each.fits; });
  followCopies();
  for (const uint32_t variable : guessed) roundUp(variable, 0);
}

/// Fills the bits that the range takes, downwards to 0 first.
void Narrowing::roundUp(uint32_t variable, unsigned moreBits) {
  Range& range = ranges_[variable];
  if (!range.isOpen) return;
  const Interval& declared = original_.variables[variable].term.range();
  const unsigned bits = std::bit_width(static_cast<Word>(range.high - range.low) | 1) + moreBits;
  const int64_t span = (int64_t{1} << bits) - 1;
  const int64_t spare = span - (range.high - range.low);
  Number low = range.low >= 0 && range.high <= span ? 0 : range.low - spare / 2;
  if (declared.high) low = std::min(low, *declared.high - span);
  if (declared.low) low = std::max(low, *declared.low);
  range.include(low.small(), std::min(low + span, declared.high.value_or(low + span)).small());
}

void Narrowing::followCopies() {
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto [from, to] : copies_) {
      Range& range = ranges_[to];
      const auto& [low, high] = original_.variables[from].term.range();
      if (ranges_[from].isOpen) {
        changed |= range.include(ranges_[from].low, ranges_[from].high);
      } else if (low && high && isNarrowable(*low) && isNarrowable(*high)) {
        changed |= range.include(low->small(), high->small());
      } else {
        changed |= std::exchange(range.isOpen, false);
      }
    }
  }
}

bool Narrowing::widensAt(const Space& space, const Word* state, const Budget& budget) {
  if (!guesses_) return false;
  Path path;
  Expander(space).follow(state, budget, path, [](const Word* after) { return !after; });
  Step step{.after = space.unpack(state)};
  fire(original_, path.firings.at(0), step);
  if (step.fault) return false;
  const auto isWithinRange = [&](const Variable& variable) {
    return isValueOf(variable.term, step.after[variable.term.index()]);
  };
  if (std::all_of(copy_.variables.begin(), copy_.variables.end(), isWithinRange)) {
    FSMCHECK_ASSERT(!counted_.empty());
    counted_.clear();
    rebuild();
  } else {
    widen(step.after, budget);
  }
  return true;
}

void Narrowing::stopGuessing() {
  if (!guesses_) return;
  for (Range& range : ranges_) range.isOpen &= !range.isComputed;
  counted_.clear();
  rebuild();
}

void Narrowing::widen(const State& state, const Budget& budget) {
  const bool givesUp = ++widenings_ >= tuning::kMostWidenings;
  std::vector<Word> packed(sampled_->words);
  // Machines are often alike, so what one did the others may do next.
  absl::flat_hash_map<std::tuple<std::string, int64_t, int64_t>, int64_t> outliers;
  const auto likenessOf = [&](uint32_t i) {
    return std::tuple(kindOf(original_.variables[i]), ranges_[i].low, ranges_[i].high);
  };
  for (uint32_t i = 0; i < ranges_.size(); ++i) {
    if (ranges_[i].isOpen && isNarrowable(state[i]) && (state[i] < ranges_[i].low || state[i] > ranges_[i].high))
      outliers[likenessOf(i)] = state[i].small();
  }
  for (uint32_t i = 0; i < ranges_.size(); ++i) {
    if (sampled_->kept[i]) sampled_->variables[i].write(packed.data(), sampled_->programs.numbers.encode(state[i]));
    Range& range = ranges_[i];
    if (!range.isComputed) continue;
    if (givesUp || !isNarrowable(state[i])) range.isOpen = false;
    if (const auto outlier = outliers.find(likenessOf(i)); outlier != outliers.end()) {
      range.include(std::min(state[i].small(), outlier->second), std::max(state[i].small(), outlier->second));
      roundUp(i, std::min(2 * range.widenings++, 4U));
    }
    if (widenings_ % 3 == 0) roundUp(i, 1);
  }
  sample(packed.data(), budget);
  rebuild();
}

void Narrowing::rebuild() {
  followCopies();
  copy_ = original_;
  narrowed_ = &copy_;
  for (const Counted& each : counted_) countSends(copy_, each.queue);
  guesses_ = !counted_.empty();
  translated_.clear();
  Terms& store = *original_.terms;
  for (uint32_t i = 0; i < ranges_.size(); ++i) {
    if (!ranges_[i].isOpen) continue;
    const Term declared = original_.variables[i].term;
    const Interval range = intersect({ranges_[i].low, ranges_[i].high}, declared.range());
    copy_.variables[i].term = store.leaf(Role::State, i, declared.sort(), range);
    for (const Role role : {Role::State, Role::After}) {
      translated_[store.leaf(role, i, declared.sort(), declared.range())] =
          range.low == range.high ? store.constant(declared.sort(), *range.low)
                                  : store.leaf(role, i, declared.sort(), range);
    }
  }

  copy_.unsettled = translate(copy_.unsettled);
  copy_.start = translate(copy_.start);
  for (Action& action : copy_.actions) {
    for (Part& part : action.parts) {
      for (Move& move : part.moves) move.guard = translate(move.guard);
    }
  }
  for (Effect& effect : copy_.effects) {
    for (Hazard& hazard : effect.hazards) hazard.when = translate(hazard.when);
    for (Mark& mark : effect.outputs) mark.when = translate(mark.when);
    for (Mark& mark : effect.transitions) mark.when = translate(mark.when);
    for (auto& [variable, value, when] : effect.assignments) {
      value = translate(value);
      when = translate(when);
      if (variable >= ranges_.size()) continue;
      const Term leaf = copy_.variables[variable].term;
      if (!ranges_[variable].isComputed || leaf == original_.variables[variable].term) continue;
      effect.hazards.push_back({when && !within(value, leaf.range())});
      guesses_ |= !effect.hazards.back().when.isFalse();
    }
    std::erase_if(effect.hazards, [](const Hazard& hazard) { return hazard.when.isFalse(); });
  }
}

Term Narrowing::translate(Term term) {
  if (term.isNull() || term.isConstant() || !sampled_) return term;
  const auto replace = [&](Term inner) {
    const auto known = translated_.find(inner);
    return known != translated_.end() ? known->second : Term();
  };
  return rewrite(term, *original_.terms, replace, translated_);
}

std::vector<Term> Narrowing::translate(std::vector<Term> terms) {
  for (Term& term : terms) term = translate(term);
  return terms;
}

Path Narrowing::restore(Path path) const {
  if (sampled_) path.start.resize(original_.variables.size());
  return path;
}

Goal Narrowing::translate(Goal goal) {
  forEachTerm(goal, [&](Term& term, ReadAt) { term = translate(term); });
  return goal;
}

}  // namespace fsmcheck::search
