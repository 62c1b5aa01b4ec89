#include "space/reduce/symmetries.hpp"

#include <algorithm>
#include <bit>

namespace fsmcheck::search {
namespace {

bool fieldsMatch(const Space& space, const Symmetry& symmetry) {
  for (const std::vector<uint32_t>& image : symmetry.swaps) {
    for (uint32_t variable = 0; variable < space.kept.size(); ++variable) {
      const Field& own = space.variables[variable];
      const Field& other = space.variables[image[variable]];
      if (own.mask != other.mask || own.offset != other.offset) return false;
    }
  }
  return true;
}

bool adjoins(const Field& run, const Field& next) {
  return run.word == next.word && run.shift + std::popcount(run.mask) == next.shift;
}

}  // namespace

Symmetries::Symmetries(const Space& space) {
  const auto maskOf = [&](uint32_t variable) { return space.variables[variable].mask; };
  std::vector<bool> isHolder(space.kept.size());
  for (const Symmetry& symmetry : space.system.symmetries) {
    for (const uint32_t variable : symmetry.holders) isHolder[variable] = true;
  }
  for (const Symmetry& symmetry : space.system.symmetries) {
    if (!fieldsMatch(space, symmetry)) continue;
    const absl::flat_hash_set<uint32_t> renamed(symmetry.holders.begin(), symmetry.holders.end());
    for (uint32_t value = 0; value < symmetry.swaps.size(); ++value) {
      Swap& swap = swaps_.emplace_back(Swap{value, symmetry.swaps[value]});
      for (uint32_t variable = 0; variable < space.kept.size(); ++variable) {
        const uint32_t image = symmetry.swaps[value][variable];
        const Field& own = space.variables[variable];
        const Field& other = space.variables[image];
        if (maskOf(variable) == 0) continue;
        if (isHolder[variable]) {
          if (image != variable || renamed.contains(variable))
            swap.holders.push_back({own, other, renamed.contains(variable)});
        } else if (image > variable) {
          Run* const last = swap.runs.empty() ? nullptr : &swap.runs.back();
          if (last && adjoins(last->first, own) && adjoins(last->second, other)) {
            last->second.mask = last->first.mask |= own.mask << (own.shift - last->first.shift);
          } else {
            swap.runs.push_back({own, other});
          }
        }
      }
    }
  }
}

Word Symmetries::Swap::bitsAfter(const Holder& holder, const Word* state) const {
  const int64_t held = holder.source.read(state);
  const int64_t renamed = held == value ? value + 1 : held == value + 1 ? value : held;
  return static_cast<Word>((holder.isRenamed ? renamed : held) - holder.field.offset);
}

/// States are ordered by the bits of their other variables, each from its lowest, and then by their holders.
bool Symmetries::Swap::lowers(const Word* state) const {
  for (const auto& [first, second] : runs) {
    const Word bits = first.bits(state);
    if (const Word differences = bits ^ second.bits(state); differences != 0)
      return (bits >> std::countr_zero(differences) & 1) == 0;
  }
  for (const Holder& holder : holders) {
    if (const Word after = bitsAfter(holder, state); after != holder.field.bits(state))
      return after < holder.field.bits(state);
  }
  return false;
}

void Symmetries::Swap::apply(Word* state) const {
  for (const auto& [first, second] : runs) {
    const Word differences = first.bits(state) ^ second.bits(state);
    state[first.word] ^= differences << first.shift;
    state[second.word] ^= differences << second.shift;
  }
  absl::InlinedVector<Word, 32> differences;
  for (const Holder& holder : holders) differences.push_back(bitsAfter(holder, state) ^ holder.field.bits(state));
  for (size_t i = 0; i < holders.size(); ++i) state[holders[i].field.word] ^= differences[i] << holders[i].field.shift;
}

void Symmetries::normalise(Word* state, std::vector<uint32_t>* made) const {
  // It ends once every swap has been tried since the last that was made. After one, its neighbour is the likeliest.
  const auto count = static_cast<uint32_t>(swaps_.size());
  for (uint32_t index = 0, untried = count; untried > 0;) {
    if (swaps_[index].lowers(state)) {
      swaps_[index].apply(state);
      if (made) made->push_back(index);
      untried = count;
      index -= index > 0 ? 1 : 0;
    } else {
      --untried;
      index = index + 1 == count ? 0 : index + 1;
    }
  }
}

void Symmetries::undo(Word* state, std::span<const uint32_t> made) const {
  std::for_each(made.rbegin(), made.rend(), [&](uint32_t index) { swaps_[index].apply(state); });
}

}  // namespace fsmcheck::search
