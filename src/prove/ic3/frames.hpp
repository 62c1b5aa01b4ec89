// IC3's frames, and the questions that it asks of them. Frame 0 is the start; frame k holds every state that is reached
// within k steps, as the states outside the cubes that are blocked at level k or above.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "prove/ic3/cubes.hpp"
#include "solver/certificate.hpp"

namespace fsmcheck {

/// States from which the same inputs all lead to the same end.
struct Predecessor {
  Cube cube;
  std::vector<Number> inputs;
};

class Frames {
 public:
  Frames(const Relation& relation, std::span<const Lemma> lemmas, SolverKind kind);

  /// Lets every solver go. Those that later questions need are made under this budget.
  void spend(const Budget* budget);

  Vocabulary vocabulary;

  size_t top() const { return blocked_.size() - 1; }
  void addLevel();
  const std::vector<Cube>& blockedAt(size_t level) const { return blocked_[level]; }
  /// Also drops the cubes up to that level that lie within it. The frames below `from` exclude it already.
  void block(const Cube& cube, size_t level, size_t from = 1);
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
  /// A solver for one frame. It is made when first asked, and again once its past questions weigh on it.
  struct Oracle {
    std::unique_ptr<Solver> solver;
    size_t questions = 0;
  };

  /// Also makes it the one whose answer is in hand.
  Solver& ask(Oracle& oracle, std::optional<size_t> level, Term given);
  /// Widens the model's state to a cube in which its inputs make every one of `failures` false.
  Predecessor lift(std::span<const Term> failures);

  const Relation& relation_;
  std::span<const Lemma> lemmas_;
  SolverKind kind_;
  const Budget* budget_ = nullptr;
  std::vector<std::vector<Cube>> blocked_;
  std::vector<Oracle> steps_;  // By level: that frame and a step from it.
  Oracle top_;                 // The top frame alone.
  Oracle anywhere_;            // No frame at all.
  Solver* last_ = nullptr;
};

}  // namespace fsmcheck
