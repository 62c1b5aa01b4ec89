// How far a state seems to be from a goal, and how far it certainly is.
#pragma once

#include <cstdint>
#include <vector>

#include "search/reach/control_graph.hpp"
#include "space/space.hpp"

namespace fsmcheck::search {

class Distance {
 public:
  static constexpr uint32_t kNever = 1 << 24;

  struct Estimate {
    uint32_t guess = 0;  // Adds up what each unmet part of the goal lacks. It may be too high.
    uint32_t least = 0;  // No witness is nearer; kNever if there is none from here.
  };

  /// The goal's terms must be among those that the space observes.
  Distance(Space& space, const ReachGoal& goal, bool faults);

  /// Of the state in `frame`.
  Estimate measure(Word* frame);

 private:
  enum class Kind : uint8_t {
    Free,     // Nothing is known to be lacking.
    Test,     // A program answers whether it is met.
    Gap,      // The same, and a second program writes by how much a comparison is missed.
    Control,  // A table over one control variable.
    All,
    Any,
    Step,  // One step after its operand is met.
  };
  struct Node {
    Kind kind = Kind::Free;
    Entry test = kTrue;
    Entry gap = kTrue;
    Field field;
    uint32_t group = 0;
    std::vector<uint32_t> items;  // A table, or operands, which are earlier nodes; Controls first, by group.
  };

  uint32_t nodeFor(Term term, bool want, int depth = 0);
  Node makeNode(Term term, bool want, int depth);
  uint32_t add(Node node);
  /// A condition on the state that holds wherever a step that raises the signal can leave.
  Term precondition(Term signal) const;
  Term faultPrecondition() const;
  Estimate combineAll(const Node& node) const;

  Space& space_;
  ControlGraph control_;
  std::vector<Node> nodes_;
  absl::flat_hash_map<std::pair<Term, bool>, uint32_t> known_;
  uint64_t tableWork_ = 0;
  uint32_t target_ = 0;
  uint32_t fault_ = 0;
  std::vector<Estimate> values_;
};

}  // namespace fsmcheck::search
