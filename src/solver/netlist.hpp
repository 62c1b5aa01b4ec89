// Terms as gates, for an engine that evaluates the gates itself. They are the same gates that CaDiCaL is given.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/budget.hpp"
#include "term/term.hpp"

namespace fsmcheck {

/// As in DIMACS: minus is "not", and 0 is no literal. 1 is true.
using Literal = int;

struct Gate {
  enum class Kind : uint8_t {
    Free,  // A bit of a leaf.
    All,
    Choice,  // A condition, then, otherwise.
    Majority,
  };
  Kind kind = Kind::Free;
  std::vector<Literal> inputs;
};

/// Takes the terms that SolverKind::Sat does.
class Netlist {
 public:
  virtual ~Netlist() = default;

  virtual Literal literalOf(Term condition) = 0;
  /// In two's complement, lowest bit first. The last is the sign, which may be constant.
  virtual std::vector<Literal> bitsOf(Term leaf) = 0;
  /// Whether the leaf's bits stand for a value of its range. Where they do not, no other gate means anything.
  virtual Literal isInRange(Term leaf) = 0;
  /// By literal. A gate's inputs come before it.
  virtual std::vector<Gate> gates() const = 0;
};

std::unique_ptr<Netlist> makeNetlist(const Budget& budget);

}  // namespace fsmcheck
