// The store of terms, and the shorthands for making them. The folding rules are in fold.cpp.
#include "term/term.hpp"

#include <array>
#include <deque>
#include <mutex>

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

#include "base/budget.hpp"

namespace fsmcheck {
namespace {

struct NodeHash {
  size_t operator()(const TermNode* node) const {
    if (node->operands.empty()) return absl::HashOf(node->role, node->index, node->sort, node->range.low.value_or(0));
    return absl::HashOf(node->op, node->operands);
  }
};

struct NodeEqual {
  bool operator()(const TermNode* a, const TermNode* b) const {
    if (a->op != b->op || a->operands != b->operands) return false;
    return !a->operands.empty() ||
           (a->sort == b->sort && a->role == b->role && a->index == b->index && a->range == b->range);
  }
};

template <class... Operands>
Term make(Op op, Term first, Operands... rest) {
  const std::array<Term, 1 + sizeof...(rest)> operands = {first, rest...};
  return first.store().make(op, operands);
}

}  // namespace

struct Terms::Table {
  std::mutex mutex;
  std::deque<TermNode> nodes;
  absl::flat_hash_set<const TermNode*, NodeHash, NodeEqual> known;
};

Terms::Terms() : table_(std::make_unique<Table>()), false_(constant(Sort::Bool, 0)), true_(constant(Sort::Bool, 1)) {}

Terms::~Terms() = default;

Term Terms::intern(TermNode node) {
  Budget::tick(1 + std::ssize(node.operands));
  const std::lock_guard lock(table_->mutex);
  return Term(*table_->known.lazy_emplace(&node, [&](const auto& construct) {
    node.id = table_->nodes.size();
    node.store = this;
    construct(&table_->nodes.emplace_back(std::move(node)));
  }));
}

Term Terms::constant(Sort sort, const Number& value) {
  return intern({.op = Op::Constant, .sort = sort, .range = {value, value}});
}

Term Terms::leaf(Role role, uint32_t index, Sort sort, Interval range) {
  if (sort == Sort::Bool) range = {0, 1};
  const bool isClock = sort == Sort::Real && range.low && !range.high &&
                       (role == Role::State || role == Role::After || role == Role::Latch);
  const uint16_t mentioned = TermNode::bit(role) | (isClock ? TermNode::kClockBit : 0);
  return intern({Op::Leaf, sort, role, mentioned, index, 0, nullptr, {}, std::move(range)});
}

Term Terms::intern(Op op, Sort sort, std::vector<Term> operands, Interval range) {
  uint16_t mentioned = 0;
  for (const Term operand : operands) mentioned |= operand.node_->mentioned;
  if (op == Op::Enabled) mentioned = TermNode::bit(Role::State) | TermNode::kEnabledBit;
  return intern(
      {.op = op, .sort = sort, .mentioned = mentioned, .operands = std::move(operands), .range = std::move(range)});
}

Term operator!(Term a) { return make(Op::Not, a); }
Term operator&&(Term a, Term b) { return make(Op::And, a, b); }
Term operator||(Term a, Term b) { return make(Op::Or, a, b); }
Term implies(Term a, Term b) { return !a || b; }
Term ite(Term condition, Term then, Term otherwise) { return make(Op::Ite, condition, then, otherwise); }
Term equal(Term a, Term b) { return make(Op::Equal, a, b); }
Term lessEqual(Term a, Term b) { return make(Op::LessEqual, a, b); }
Term less(Term a, Term b) { return make(Op::Less, a, b); }
Term operator+(Term a, Term b) { return make(Op::Add, a, b); }
Term operator-(Term a) { return a.store().integer(-1) * a; }
Term operator-(Term a, Term b) { return a + -b; }
Term operator*(Term a, Term b) { return make(Op::Multiply, a, b); }
Term operator/(Term a, Term b) { return make(Op::Divide, a, b); }
Term floorDivide(Term a, Term b) { return make(Op::FloorDivide, a, b); }
Term modulo(Term a, Term b) { return make(Op::Modulo, a, b); }
Term enabled(Term step) { return make(Op::Enabled, step); }

Term equal(Term a, const Number& value) {
  return equal(a, a.store().constant(value.isInteger() ? a.sort() : Sort::Real, value));
}

Term select(Term index, std::span<const Term> options) {
  std::vector<Term> operands = {index};
  operands.insert(operands.end(), options.begin(), options.end());
  return index.store().make(Op::Select, operands);
}

Term within(Term a, const Interval& interval) {
  Terms& store = a.store();
  if (a.sort() == Sort::Bool) return ite(a, store.boolean(interval.contains(1)), store.boolean(interval.contains(0)));
  const Term above = interval.low ? lessEqual(store.real(*interval.low), a) : store.boolean(true);
  return interval.high ? above && lessEqual(a, store.real(*interval.high)) : above;
}

}  // namespace fsmcheck
