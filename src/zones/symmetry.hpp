// Symmetry reduction on zones. The location is put in order as an untimed state is, and its clocks move with their
// owners. Members that it does not tell apart are then sorted by the age of their clocks (after Hendriks, Behrmann,
// Larsen, Niebert and Vaandrager 2003).
#pragma once

#include <vector>

#include "space/reduce/symmetries.hpp"
#include "zones/automaton.hpp"

namespace fsmcheck::zones {

class ZoneSymmetries {
 public:
  explicit ZoneSymmetries(Automaton& automaton);

  bool isEmpty() const { return symmetries_.isEmpty(); }
  /// Permutes a location and its zone into those that stand for them, and adds the swaps that this took to `made`.
  void normalise(uint32_t& location, Zone& zone, std::vector<uint32_t>* made = nullptr);
  uint32_t undo(uint32_t location, std::span<const uint32_t> made);

 private:
  struct Form {
    uint32_t location = kNone;   // The one that stands for it,
    std::vector<uint32_t> made;  // the swaps that lead there,
    std::vector<uint32_t> idle;  // and those that leave that as it is.
  };

  const Form& formOf(uint32_t location);
  std::vector<search::Word> stateOf(uint32_t location);
  void rankByAge(const Zone& zone);

  Automaton& automaton_;
  search::Symmetries symmetries_;
  std::vector<std::vector<std::pair<uint32_t, uint32_t>>> traded_;  // By swap: the clocks that trade places, in order.
  std::vector<Form> forms_;                                         // By location.

  // Kept from call to call.
  std::vector<uint32_t> sources_;                // By clock: the place that it takes its values from, or 0.
  std::vector<std::pair<int64_t, Bound>> ages_;  // By place.
  std::vector<Origin> origins_;
  Zone permuted_;
};

}  // namespace fsmcheck::zones
