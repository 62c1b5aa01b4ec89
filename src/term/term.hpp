// Typed terms, shared and folded as they are made, so that equal terms are the same pointer.
//
// Terms are total: dividing by zero gives 0, and a Select outside its options gives the first. Where the language calls
// that a fault, a separate term states the fault's condition.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "term/number.hpp"

namespace fsmcheck {

enum class Sort : uint8_t { Bool, Int, Real };

enum class Op : uint8_t {
  Constant,
  Leaf,  // Has a role and an index.
  Not,
  And,  // Two operands or more, none itself an And; Or likewise.
  Or,
  Ite,
  Select,  // An Int index from 0, then the options.
  Equal,   // Of two Bools or two numbers. A constant stands second.
  LessEqual,
  Less,      // Only where an operand is Real: between integers it becomes LessEqual.
  Add,       // Two operands or more; a constant stands last.
  Multiply,  // Two operands; a constant stands first. Negation is a product with -1.
  Divide,
  FloorDivide,  // Of Ints, or of a Real by 1, rounding down.
  Modulo,       // Of Ints, with the sign of the divisor.
  Enabled,      // Whether some step from here satisfies the operand. It is eliminated before an engine sees it.
};

/// What a leaf stands for. Its index counts within its role.
enum class Role : uint8_t {
  State,    // A variable of the state.
  Input,    // An event's argument, or the choice of an `any`.
  Latch,    // A Bool that a goal remembers about the past.
  Promise,  // A Bool that a goal still owes about the future.
  Scratch,  // Private to whoever made it.
  // Signals, which describe the step that leaves a state.
  After,   // A State variable's value after it.
  Event,   // Whether it is this event.
  Output,  // Whether it gives this output.
  Moves,   // Whether this machine takes part in it.
  Takes,   // Whether it takes this transition.
};

/// A closed interval; a missing end is unbounded.
struct Interval {
  std::optional<Number> low;
  std::optional<Number> high;

  bool isBounded() const { return low && high; }
  bool contains(const Number& value) const { return (!low || *low <= value) && (!high || value <= *high); }
  bool operator==(const Interval&) const = default;
};

class Terms;
struct TermNode;

/// A handle to an immutable node, valid while its store lives. Int and Real operands mix freely.
class Term {
 public:
  Term() = default;
  explicit Term(const TermNode* node) : node_(node) {}
  bool isNull() const { return node_ == nullptr; }

  Op op() const;
  Sort sort() const;
  std::span<const Term> operands() const;
  Term operator[](size_t i) const { return operands()[i]; }
  /// Dense within the store, and greater than that of every operand.
  uint32_t id() const;
  /// Holds the value whenever every leaf lies in its own range. A Bool's lies within 0..1.
  const Interval& range() const;
  Terms& store() const;

  bool isConstant() const { return op() == Op::Constant; }
  const Number& value() const { return *range().low; }
  bool isTrue() const { return isConstant() && value().isTrue(); }
  bool isFalse() const { return isConstant() && !value().isTrue(); }

  bool is(Role wanted) const { return op() == Op::Leaf && role() == wanted; }
  Role role() const;
  uint32_t index() const;
  /// Whether a leaf of this role occurs in it.
  bool mentions(Role wanted) const;
  /// Whether a signal or an input occurs in it, other than under Enabled.
  bool mentionsStep() const;
  bool mentionsEnabled() const;
  /// Whether a clock occurs in it, other than under Enabled. See clocks.hpp.
  bool mentionsClock() const;
  bool isClock() const { return op() == Op::Leaf && mentionsClock(); }

  bool operator==(const Term&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash state, Term term) {
    return Hash::combine(std::move(state), term.node_);
  }

 private:
  friend class Terms;

  const TermNode* node_ = nullptr;
};

struct TermNode {
  static constexpr uint16_t kEnabledBit = 1 << 15;
  static constexpr uint16_t kClockBit = 1 << 14;
  static constexpr uint16_t bit(Role role) { return 1 << static_cast<int>(role); }

  Op op = Op::Constant;
  Sort sort = Sort::Bool;
  Role role = Role::State;
  uint16_t mentioned = 0;
  uint32_t index = 0;
  uint32_t id = 0;
  Terms* store = nullptr;
  std::vector<Term> operands;
  Interval range;
};

/// Owns terms. Any number of threads may make and read them at once.
class Terms {
 public:
  Terms();
  ~Terms();
  Terms(const Terms&) = delete;
  Terms& operator=(const Terms&) = delete;

  Term boolean(bool value) const { return value ? true_ : false_; }
  Term integer(const Number& value) { return constant(Sort::Int, value); }
  Term real(const Number& value) { return constant(Sort::Real, value); }
  Term constant(Sort sort, const Number& value);
  /// The same arguments give the same term. A Bool's range is ignored. A leaf stays a leaf even with one value.
  Term leaf(Role role, uint32_t index, Sort sort = Sort::Bool, Interval range = {});

  /// Any operation but Constant and Leaf, folded. The result may have another operation, and be an Int for a Real.
  Term make(Op op, std::span<const Term> operands);
  Term all(std::span<const Term> operands) { return make(Op::And, operands); }
  Term any(std::span<const Term> operands) { return make(Op::Or, operands); }
  Term sum(std::span<const Term> operands) { return make(Op::Add, operands); }

  /// The node as it is given, with no folding. For the folding rules themselves.
  Term intern(Op op, Sort sort, std::vector<Term> operands, Interval range);

 private:
  Term intern(TermNode node);

  struct Table;
  std::unique_ptr<Table> table_;
  Term false_;
  Term true_;
};

inline Op Term::op() const { return node_->op; }
inline Sort Term::sort() const { return node_->sort; }
inline std::span<const Term> Term::operands() const { return node_->operands; }
inline uint32_t Term::id() const { return node_->id; }
inline const Interval& Term::range() const { return node_->range; }
inline Terms& Term::store() const { return *node_->store; }
inline Role Term::role() const { return node_->role; }
inline uint32_t Term::index() const { return node_->index; }
inline bool Term::mentions(Role wanted) const { return (node_->mentioned & TermNode::bit(wanted)) != 0; }
inline bool Term::mentionsEnabled() const { return (node_->mentioned & TermNode::kEnabledBit) != 0; }
inline bool Term::mentionsClock() const { return (node_->mentioned & TermNode::kClockBit) != 0; }
inline bool Term::mentionsStep() const {
  return mentions(Role::Input) || mentions(Role::After) || mentions(Role::Event) || mentions(Role::Output) ||
         mentions(Role::Moves) || mentions(Role::Takes);
}

Term operator!(Term a);
Term operator&&(Term a, Term b);
Term operator||(Term a, Term b);
Term implies(Term a, Term b);
Term ite(Term condition, Term then, Term otherwise);
Term select(Term index, std::span<const Term> options);
Term equal(Term a, Term b);
/// With a constant of `a`'s sort.
Term equal(Term a, const Number& value);
Term lessEqual(Term a, Term b);
Term less(Term a, Term b);
/// Whether `a` lies in the interval. For a leaf and its own range this folds to true.
Term within(Term a, const Interval& interval);
Term operator+(Term a, Term b);
Term operator-(Term a);
Term operator-(Term a, Term b);
Term operator*(Term a, Term b);
Term operator/(Term a, Term b);
Term floorDivide(Term a, Term b);
Term modulo(Term a, Term b);
Term enabled(Term step);

}  // namespace fsmcheck
