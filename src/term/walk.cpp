#include "term/walk.hpp"

#include <algorithm>
#include <stdexcept>

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include "term/post_order.hpp"

namespace fsmcheck {
namespace {

size_t selectedOption(const Number& index, size_t count) {
  return index.isSmall() && static_cast<uint64_t>(index.small()) < count ? index.small() : 0;
}

/// Evaluates only the operands that matter.
class Evaluator {
 public:
  explicit Evaluator(absl::FunctionRef<Number(Term)> valueOf) : valueOf_(valueOf) {}

  Number run(Term root) {
    Budget::tick();
    start(root);
    while (!frames_.empty()) {
      const auto [term, base, next] = frames_.back();
      ++frames_.back().next;
      const bool isChoice = term.op() == Op::Ite || term.op() == Op::Select;
      const bool isJunction = term.op() == Op::And || term.op() == Op::Or;
      if (isChoice && next == 1) {
        const Number& chooser = values_.back();
        const size_t options = term.operands().size() - 1;
        start(term[1 + (term.op() == Op::Ite ? size_t{!chooser.isTrue()} : selectedOption(chooser, options))]);
      } else if (next > 0 && (isChoice || (isJunction && values_.back().isTrue() == (term.op() == Op::Or)))) {
        finish(values_.back());
      } else if (next < term.operands().size()) {
        start(term[next]);
      } else {
        finish(compute(term.op(), std::span(values_).subspan(base)));
      }
    }
    return values_.back();
  }

 private:
  struct Frame {
    Term term;
    size_t base;
    size_t next;
  };

  void start(Term term) {
    if (term.operands().empty()) {
      values_.push_back(term.isConstant() ? term.value() : valueOf_(term));
    } else if (const auto found = remembered_.find(term); found != remembered_.end()) {
      values_.push_back(found->second);
    } else {
      frames_.push_back({term, values_.size(), 0});
    }
  }

  void finish(Number value) {
    // Most terms are small trees, where remembering would cost more than it saves.
    constexpr size_t kSmall = 200;
    if (++finished_ > kSmall) {
      Budget::tick();
      remembered_.emplace(frames_.back().term, value);
    }
    values_.resize(frames_.back().base);
    values_.push_back(std::move(value));
    frames_.pop_back();
  }

  absl::FunctionRef<Number(Term)> valueOf_;
  absl::InlinedVector<Frame, 16> frames_;
  absl::InlinedVector<Number, 24> values_;
  TermMap<Number> remembered_;
  size_t finished_ = 0;
};

}  // namespace

std::vector<Term> split(Op op, Term term) {
  return term.op() == op ? std::vector(term.operands().begin(), term.operands().end()) : std::vector{term};
}

std::vector<Term> subterms(std::span<const Term> roots) {
  std::vector<Term> found;
  absl::flat_hash_set<Term> seen;
  for (const Term root : roots) {
    postOrder(
        root, [&](Term term) { return seen.insert(term).second; }, [&](Term term) { found.push_back(term); });
  }
  return found;
}

std::vector<Term> leaves(std::span<const Term> roots, Role role) {
  std::vector<Term> found;
  absl::flat_hash_set<Term> seen;
  for (const Term root : roots) {
    postOrder(
        root, [&](Term term) { return (term.mentions(role) || term.mentionsEnabled()) && seen.insert(term).second; },
        [&](Term term) {
          if (term.is(role)) found.push_back(term);
        });
  }
  std::sort(found.begin(), found.end(), [](Term a, Term b) { return a.index() < b.index(); });
  return found;
}

Term rewrite(Term term, Terms& store, absl::FunctionRef<Term(Term)> replace, TermMap<Term>& done) {
  const auto enter = [&](Term inner) {
    if (done.contains(inner)) return false;
    const Term replacement = replace(inner);
    if (!replacement.isNull()) done.emplace(inner, replacement);
    return replacement.isNull();
  };
  const auto rebuilt = [&](Term inner) {
    absl::InlinedVector<Term, 8> operands;
    for (const Term operand : inner.operands()) operands.push_back(done.at(operand));
    if (&inner.store() == &store && std::equal(operands.begin(), operands.end(), inner.operands().begin()))
      return inner;
    if (inner.isConstant()) return store.constant(inner.sort(), inner.value());
    if (inner.op() == Op::Leaf) return store.leaf(inner.role(), inner.index(), inner.sort(), inner.range());
    return store.make(inner.op(), operands);
  };
  postOrder(term, enter, [&](Term inner) { done.emplace(inner, rebuilt(inner)); });
  return done.at(term);
}

Term substitute(Term term, const TermMap<Term>& bindings) {
  if (bindings.empty() || term.isConstant()) return term;
  const auto bound = [&](Term inner) {
    const auto found = bindings.find(inner);
    return found == bindings.end() ? Term() : found->second;
  };
  TermMap<Term> done;
  return rewrite(term, term.store(), bound, done);
}

Term afterStep(Term term) {
  TermMap<Term> after;
  for (const Term leaf : leaves(term, Role::State)) {
    after[leaf] = term.store().leaf(Role::After, leaf.index(), leaf.sort(), leaf.range());
  }
  return substitute(term, after);
}

Number compute(Op op, std::span<const Number> operands) {
  const auto isTrue = [](const Number& value) { return value.isTrue(); };
  switch (op) {
    case Op::Not: return !operands[0].isTrue();
    case Op::And: return std::all_of(operands.begin(), operands.end(), isTrue);
    case Op::Or: return std::any_of(operands.begin(), operands.end(), isTrue);
    case Op::Ite: return operands[operands[0].isTrue() ? 1 : 2];
    case Op::Select: return operands[1 + selectedOption(operands[0], operands.size() - 1)];
    case Op::Equal: return operands[0] == operands[1];
    case Op::LessEqual: return operands[0] <= operands[1];
    case Op::Less: return operands[0] < operands[1];
    case Op::Add: {
      Number sum;
      for (const Number& operand : operands) sum = sum + operand;
      return sum;
    }
    case Op::Multiply: return operands[0] * operands[1];
    case Op::Divide: return operands[0] / operands[1];
    case Op::FloorDivide: return floorDivide(operands[0], operands[1]);
    case Op::Modulo: return modulo(operands[0], operands[1]);
    case Op::Constant:
    case Op::Leaf:
    case Op::Enabled: break;
  }
  throw std::logic_error("this operation has no value of its operands alone");
}

Number evaluate(Term term, absl::FunctionRef<Number(Term)> valueOf) {
  return term.isConstant() ? term.value() : Evaluator(valueOf).run(term);
}

}  // namespace fsmcheck
