// Makes the two sides of a product choose alike.
//
// Untranslated code that stands on both sides is taken to give both the same result in the same firing. An `any` of one
// variable is paired too, which assumes nothing: each side still has all its runs, and now has a likely match for each.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "system/execution.hpp"
#include "tools/equiv/alphabet.hpp"

namespace fsmcheck::equiv {

/// Equal for two free choices just if they stand for the same code.
const std::string& identityOf(const Alphabet& alphabet, const model::FreeChoice& choice);

/// The side's untranslated code that the other side does not have, each piece once.
std::vector<const model::FreeChoice*> codeOnlyIn(const Alphabet& alphabet, size_t side);

class Lockstep {
 public:
  /// Where a side's own variables, inputs and effects begin among the product's.
  struct Offsets {
    uint32_t variable = 0;
    uint32_t input = 0;
    uint32_t effect = 0;
  };

  Lockstep(const Alphabet& alphabet, System& product) : alphabet_(alphabet), product_(product) {}

  /// The side has been copied into the product as it is written.
  void addSide(size_t side, Offsets offsets);
  /// What to put in the `transition` of a copied move, so that `runsOf` can tell where it came from.
  uint32_t tag(size_t side, uint32_t action, uint32_t part, uint32_t move);

  /// The parts of a firing of both sides. Two that have a choice in common become one.
  std::vector<Part> join(std::vector<Part> first, std::vector<Part> second);
  /// Copies each free initial value of the first side to its twin on the second, which then has none of its own.
  std::vector<Assignment> shareStart();

  /// Each side's own run within one of the product. Nothing unless both were added, and one has untranslated code.
  std::optional<std::array<Execution, 2>> runsOf(const Execution& execution) const;

 private:
  /// One side's share in a move of the product.
  struct Origin {
    size_t side = 0;
    uint32_t action = 0;
    uint32_t part = 0;
    uint32_t move = 0;
    std::vector<std::pair<Term, Term>> borrowed;  // Each choice of its own, with the one that stands in for it.
  };
  /// An effect's choices, each under a name that its twin on the other side has too.
  using Choices = std::vector<std::pair<std::string, Term>>;

  bool isTraced() const { return !alphabet_.isFullyKnown(0) || !alphabet_.isFullyKnown(1); }
  std::vector<std::string> namesIn(const Part& part) const;
  Part merge(const Part& first, const Part& second);
  Move merge(const Move& first, const Part& secondPart, const Move& second);
  Firing ownFiring(size_t side, const Firing& firing) const;

  const Alphabet& alphabet_;
  System& product_;
  std::array<std::optional<Offsets>, 2> offsets_;
  absl::flat_hash_map<uint32_t, Choices> choices_;       // By the product's effect.
  std::vector<absl::InlinedVector<Origin, 2>> origins_;  // By tag.
  std::vector<Assignment> sharedStart_;
};

}  // namespace fsmcheck::equiv
