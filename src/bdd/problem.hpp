// BuDDy has one global table and cannot be interrupted, so it runs in a worker. This is what the two processes say to
// each other: a problem in gates, and then replies until one is the answer.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/worker.hpp"
#include "solver/netlist.hpp"

namespace fsmcheck::bdds {

struct Problem {
  /// A variable of the diagrams.
  struct Bit {
    enum class Kind : uint8_t { Current, Next, Unknown };  // A bit's Next stands straight after its Current.
    Kind kind = Kind::Current;
    Literal literal = 0;
    uint32_t first = 0;  // The first bit of the same leaf.
  };

  struct Firing {
    std::vector<Literal> guard;    // Conjuncts.
    std::vector<Literal> effect;   // Conjuncts that rule out a fault and fix the Next of each written bit.
    Literal ends = 0;              // Whether it ends a witness, given the guard.
    std::vector<Literal> written;  // Indices of Current bits, in order.
  };

  std::vector<Gate> gates;
  std::vector<Bit> bits;
  std::vector<Literal> start;  // Conjuncts.
  Literal target = 0;
  Literal escape = 0;  // As in `Rules`, or 0.
  std::vector<Firing> firings;
  uint32_t bound = UINT32_MAX;

  void send(Link& link) const;
  static Problem receive(Link& link);
};

enum Reply : uint32_t {
  kCleared,  // Then a number of steps within which there is no witness. More replies follow.
  kWithinBound,
  kProved,   // Then the binary logarithm of the number of reachable states, as text.
  kWitness,  // Then the start's bits and the number of steps, each a firing and its bits. Bits are a text of 0 and 1.
  kNotClosed,
};

Worker::Job job();

}  // namespace fsmcheck::bdds
