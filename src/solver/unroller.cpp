#include "solver/unroller.hpp"

#include <algorithm>

#include <absl/container/inlined_vector.h>
#include <fmt/core.h>

#include "system/execution.hpp"
#include "term/post_order.hpp"

namespace fsmcheck {
namespace {

bool isLiteral(Term term) { return (term.op() == Op::Not ? term[0] : term).operands().empty(); }

/// The range of a register, narrowed to that of its value in one frame.
Interval narrowed(const Interval& declared, const Interval& actual) {
  Interval range = declared;
  if (actual.low && declared.contains(*actual.low)) range.low = actual.low;
  if (actual.high && declared.contains(*actual.high)) range.high = actual.high;
  return range;
}

}  // namespace

Unroller::Unroller(const Relation& relation, Origin origin, Assertions& out, const Budget& budget)
    : relation_(relation), out_(out), pulse_(budget) {
  std::vector<Term> state;
  if (origin == Origin::Start) {
    for (const Term choice : relation.startChoices) startChoices_.push_back(copyOf(choice, 0, choice.range()));
    out_.add(now(relation.starts));
  }
  for (const Register& slot : relation.registers) {
    state.push_back(origin == Origin::Start ? now(slot.initial) : copyOf(slot.leaf, 0, slot.leaf.range()));
  }
  enter(std::move(state), 0);
  if (origin == Origin::AnyState) out_.add(now(relation.wellFormed));
}

Term Unroller::copyOf(Term leaf, size_t position, const Interval& range) {
  originals_.emplace_back(leaf, position);
  return terms_.leaf(Role::Scratch, originals_.size() - 1, leaf.sort(), range);
}

Term Unroller::valueOfLeaf(Term leaf) {
  if (leaf.is(Role::Scratch)) return startChoices_[leaf.index()];
  if (leaf.is(Role::State)) return frames_.back().state[leaf.index()];
  return frames_.back().inputs[leaf.index()] = copyOf(leaf, depth(), leaf.range());
}

Term Unroller::now(Term term) {
  const auto isFalseRegister = [&](Term operand) { return operand.is(Role::State) && valueOfLeaf(operand).isFalse(); };
  const auto enter = [&](Term inner) {
    if (!copies_[inner].isNull()) return false;
    // In a large table nearly every move is out of the question in a given frame.
    const auto operands = inner.operands();
    if (inner.op() != Op::And || std::none_of(operands.begin(), operands.end(), isFalseRegister)) return true;
    copies_[inner] = terms_.boolean(false);
    return false;
  };
  const auto copy = [&](Term inner) {
    if (inner.isConstant()) return terms_.constant(inner.sort(), inner.value());
    if (inner.op() == Op::Leaf) return valueOfLeaf(inner);
    pulse_.beat();
    absl::InlinedVector<Term, 8> operands;
    for (const Term operand : inner.operands()) operands.push_back(copies_[operand]);
    return terms_.make(inner.op(), operands);
  };
  postOrder(term, enter, [&](Term inner) {
    const Term copied = copy(inner);
    copies_[inner] = copied;
  });
  return copies_[term];
}

void Unroller::advance(std::span<const uint32_t> ruledOut) {
  out_.add(now(relation_.advances));
  std::vector<Term> state(relation_.registers.size());
  for (const uint32_t index : ruledOut) state[index] = terms_.boolean(false);
  for (size_t i = 0; i < state.size(); ++i) {
    if (state[i].isNull()) state[i] = now(relation_.registers[i].next);
  }
  enter(std::move(state), depth() + 1);
  // It is a step into a value that was left out that would make a whole set false.
  for (const std::vector<uint32_t>& oneHot : relation_.oneHots) {
    std::vector<Term> values;
    values.reserve(oneHot.size());
    for (const uint32_t index : oneHot) values.push_back(frames_.back().state[index]);
    out_.add(terms_.any(values));
  }
}

void Unroller::enter(std::vector<Term> state, size_t position) {
  for (size_t i = 0; i < state.size(); ++i) {
    if (isLiteral(state[i])) continue;
    const Term leaf = relation_.registers[i].leaf;
    const Term copy = copyOf(leaf, position, narrowed(leaf.range(), state[i].range()));
    out_.define(copy, std::exchange(state[i], copy));
  }
  frames_.push_back({std::move(state), std::vector<Term>(relation_.inputs.size())});
  copies_.reset();
}

Run Unroller::run(Solver& solver, bool lastStep) const {
  Run run;
  for (const Term choice : startChoices_) run.startChoices.push_back(solver.value(choice));
  for (const Frame& frame : frames_) {
    std::vector<Number>& state = run.states.emplace_back();
    for (const Term value : frame.state) state.push_back(solver.value(value));
    if (&frame == &frames_.back() && !lastStep) break;
    std::vector<Number>& inputs = run.inputs.emplace_back();
    for (const Term input : relation_.inputs) {
      const Term copy = frame.inputs[input.index()];
      inputs.push_back(copy.isNull() ? defaultValue(input) : solver.value(copy));
    }
  }
  return run;
}

std::string Unroller::nameOf(Term leaf) const {
  const auto& [original, position] = originals_[leaf.index()];
  return fmt::format("{}@{}", relation_.names.at(original), position);
}

}  // namespace fsmcheck
