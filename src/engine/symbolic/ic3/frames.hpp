// IC3's frames, and the questions that it asks of them. Frame 0 is the start; frame k holds every state that is reached
// within k steps, as the states outside the cubes that are blocked at level k or above.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/symbolic/ic3/cubes.hpp"
#include "solver/certificate.hpp"

namespace fsmcheck {

/// States from which the same inputs all lead to the same end.
struct Predecessor {
  Cube cube;
  std::vector<Number> inputs;
};

class Frames {
 public:
  Frames(const Relation& relation, std::span<const Lemma> lemmas, SolverKind kind, const Budget& budget);

  Vocabulary vocabulary;

  size_t top() const { return blocked_.size() - 1; }
  void addLevel();
  const std::vector<Cube>& blockedAt(size_t level) const { return blocked_[level]; }
  /// Also drops the cubes up to that level that lie within it.
  void block(const Cube& cube, size_t level);
  /// Whether it lies within a cube that is blocked at the level or above.
  bool isBlocked(const Cube& cube, size_t level) const;
  /// Whether no state of the cube holds.
  Term outside(const Cube& cube) const;

  /// Choices that put the start within the cube.
  std::optional<std::vector<Number>> startWithin(const Cube& cube);
  bool meetsStart(const Cube& cube);
  /// States of the top frame in which `condition` can hold.
  std::optional<Predecessor> find(Term condition);

  /// Whether a step leads into the cube from outside it in the frame below `level`. One of the next three may follow.
  bool isEntered(const Cube& cube, size_t level);
  /// After no: a part of the cube for which the same is true, and which does not meet the start either.
  Cube core(const Cube& cube);
  /// After yes: the literals of the cube that hold before that step.
  Cube heldBefore(const Cube& cube);
  /// After yes, or after `heldBefore`.
  Predecessor predecessor(const Cube& cube);

 private:
  void rebuild();
  void assertBlocked(const Cube& cube, size_t level);
  /// Widens the model's state to a cube in which its inputs make every one of `failures` false.
  Predecessor lift(std::span<const Term> failures);

  const Relation& relation_;
  std::span<const Lemma> lemmas_;
  SolverKind kind_;
  const Budget& budget_;
  std::vector<std::vector<Cube>> blocked_;
  std::vector<Term> switches_;  // Each turns on a frame, and so all those above it.
  std::unique_ptr<Solver> solver_;
  size_t questions_ = 0;  // Since the solver was made.
};

}  // namespace fsmcheck
