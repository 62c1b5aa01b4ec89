// Gates that are folded, shared and written to CaDiCaL as they are made.
#pragma once

#include <array>
#include <memory>
#include <span>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "solver/backend/backends.hpp"
#include "solver/netlist.hpp"
#include "solver/pulse.hpp"

namespace fsmcheck {

using Literals = absl::InlinedVector<Literal, 6>;

class Circuit {
 public:
  static constexpr Literal kTrue = 1;
  static constexpr Literal kFalse = -1;

  Circuit(const Budget& budget, Workload workload);
  ~Circuit();

  Literal fresh();
  Literal all(Literals inputs);
  Literal any(Literals inputs);
  Literal differ(Literal a, Literal b);
  Literal choose(Literal condition, Literal then, Literal otherwise);
  Literal majority(Literal a, Literal b, Literal c);

  /// By literal.
  std::vector<Gate> gates() const;

  void require(const Literals& clause);
  /// `someOf`, unless empty, is a clause for this call alone.
  bool solve(std::span<const Literal> assumptions, std::span<const Literal> someOf);
  bool holds(Literal literal);
  bool needed(Literal assumption);

 private:
  class Sat;

  std::unique_ptr<Sat> sat_;
  Pulse pulse_;
  Literal last_ = kTrue;
  absl::flat_hash_map<Literals, Literal> conjunctions_;
  absl::flat_hash_map<std::array<Literal, 3>, Literal> choices_;
  absl::flat_hash_map<std::array<Literal, 3>, Literal> majorities_;
};

}  // namespace fsmcheck
