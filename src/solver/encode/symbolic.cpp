#include "solver/encode/symbolic.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/tuning.hpp"
#include "term/post_order.hpp"
#include "term/walk.hpp"

namespace fsmcheck {

Symbolic::Symbolic(Term term) : term_(term) {
  if (term.isConstant() && term.sort() == Sort::Int) cases_.push_back({term.value(), term.store().boolean(true)});
}

Symbolic::Symbolic(std::vector<Case> cases) {
  Terms& store = cases[0].when.store();
  std::stable_sort(cases.begin(), cases.end(), [](const Case& a, const Case& b) { return a.value < b.value; });
  std::vector<Term> ways;
  for (size_t i = 0; i < cases.size(); ++i) {
    ways.push_back(cases[i].when);
    if (i + 1 < cases.size() && cases[i + 1].value == cases[i].value) continue;
    if (const Term when = store.any(ways); !when.isFalse()) cases_.push_back({cases[i].value, when});
    ways.clear();
  }
  // Only after a step that is sure to fault is no value possible.
  if (cases_.empty()) cases_.push_back({cases[0].value, store.boolean(false)});
}

Term Symbolic::term() const {
  if (!term_.isNull()) return term_;
  Terms& store = cases_[0].when.store();
  term_ = store.integer(cases_[0].value);
  for (size_t i = 1; i < cases_.size(); ++i) term_ = ite(cases_[i].when, store.integer(cases_[i].value), term_);
  return term_;
}

Term Symbolic::is(const Number& value) const {
  if (cases_.empty()) return equal(term_, value);
  const auto found = std::partition_point(cases_.begin(), cases_.end(), [&](const Case& c) { return c.value < value; });
  return found != cases_.end() && found->value == value ? found->when : cases_[0].when.store().boolean(false);
}

Term Symbolic::sameAs(const Symbolic& other) const {
  if (cases_.empty() || other.cases_.empty()) return equal(term(), other.term());
  if (other.cases_.size() < cases_.size()) return other.sameAs(*this);
  std::vector<Term> ways;
  for (const Case& mine : cases_) ways.push_back(mine.when && other.is(mine.value));
  return ways[0].store().any(ways);
}

Term atMostOne(Terms& store, std::span<const Term> conditions) {
  if (conditions.size() <= tuning::kMostPairwiseExclusions) {
    std::vector<Term> pairs;
    for (size_t i = 0; i < conditions.size(); ++i) {
      for (size_t j = 0; j < i; ++j) pairs.push_back(!(conditions[i] && conditions[j]));
    }
    return store.all(pairs);
  }
  const auto width = static_cast<size_t>(std::ceil(std::sqrt(conditions.size())));
  const auto inOneLine = [&](auto lineOf) {
    std::vector<std::vector<Term>> members(width);
    for (size_t i = 0; i < conditions.size(); ++i) members[lineOf(i)].push_back(conditions[i]);
    std::vector<Term> lines;
    lines.reserve(width);
    for (const std::vector<Term>& line : members) lines.push_back(store.any(line));
    return atMostOne(store, lines);
  };
  return inOneLine([&](size_t i) { return i / width; }) && inOneLine([&](size_t i) { return i % width; });
}

std::vector<Term> Choices::oneOf(size_t count, const std::function<std::string(size_t)>& nameOf) {
  if (count == 1) return {store_.boolean(true)};
  if (count == 2) {
    const Term second = makeLeaf_(nameOf(1), Sort::Bool, {});
    return {!second, second};
  }
  std::vector<Term> options;
  for (size_t i = 0; i < count; ++i) options.push_back(makeLeaf_(nameOf(i), Sort::Bool, {}));
  require(store_.any(options) && atMostOne(store_, options));
  return options;
}

Symbolic Choices::among(const std::string& name, const std::vector<Number>& values) {
  const std::vector<Term> options = oneOf(values.size(), [&](size_t i) { return name + "=" + values[i].toString(); });
  std::vector<Symbolic::Case> cases;
  for (size_t i = 0; i < values.size(); ++i) cases.push_back({values[i], options[i]});
  return Symbolic(std::move(cases));
}

const Symbolic& Lifter::value(Term term) {
  postOrder(
      term, [&](Term inner) { return !done_.contains(inner); }, [&](Term inner) { done_.emplace(inner, lift(inner)); });
  return done_.at(term);
}

Symbolic Lifter::lift(Term term) {
  pulse_.beat();
  const auto operands = term.operands();
  const auto isListed = [&](Term operand) { return !done_.at(operand).cases().empty(); };
  if (term.isConstant()) return Symbolic(store_.constant(term.sort(), term.value()));
  if (term.op() == Op::Leaf) return valueOf_(term);
  if (term.op() == Op::Ite) {
    const Term condition = done_.at(term[0]).term();
    return choose(std::array{!condition, condition}, std::array{term[2], term[1]});
  }
  if (term.op() == Op::Select) {
    std::vector<Term> conditions;
    for (size_t i = 1; i < operands.size(); ++i)
      conditions.push_back(done_.at(term[0]).is(static_cast<int64_t>(i - 1)));
    const Interval& range = term[0].range();
    const bool inside = range.isBounded() && *range.low >= 0 && *range.high < static_cast<int64_t>(conditions.size());
    if (!inside) conditions[0] = !store_.any(std::span(conditions).subspan(1));
    return choose(conditions, operands.subspan(1));
  }
  // A longer sum stays a sum, for linear reasoning to see.
  if (operands.size() == 2 && term.sort() != Sort::Real && isListed(term[0]) && isListed(term[1])) {
    const Symbolic& a = done_.at(term[0]);
    const Symbolic& b = done_.at(term[1]);
    if (term.op() == Op::Equal) return Symbolic(a.sameAs(b));
    if (a.cases().size() * b.cases().size() <= tuning::kMostListedPairs) return combine(term.op(), a, b);
  }
  std::vector<Term> lifted;
  for (const Term operand : operands) lifted.push_back(done_.at(operand).term());
  return Symbolic(store_.make(term.op(), lifted));
}

Symbolic Lifter::choose(std::span<const Term> conditions, std::span<const Term> options) {
  if (std::none_of(options.begin(), options.end(), [&](Term option) { return done_.at(option).cases().empty(); })) {
    std::vector<Symbolic::Case> cases;
    for (size_t i = 0; i < options.size(); ++i) {
      for (const auto& [value, when] : done_.at(options[i]).cases()) cases.push_back({value, conditions[i] && when});
    }
    return Symbolic(std::move(cases));
  }
  Term chosen = done_.at(options[0]).term();
  for (size_t i = 1; i < options.size(); ++i) chosen = ite(conditions[i], done_.at(options[i]).term(), chosen);
  return Symbolic(chosen);
}

Symbolic Lifter::combine(Op op, const Symbolic& a, const Symbolic& b) {
  std::vector<Symbolic::Case> cases;
  for (const Symbolic::Case& left : a.cases()) {
    for (const Symbolic::Case& right : b.cases()) {
      cases.push_back({compute(op, std::array{left.value, right.value}), left.when && right.when});
    }
  }
  const Symbolic result(std::move(cases));
  return op == Op::LessEqual || op == Op::Less ? Symbolic(result.is(1)) : result;
}

}  // namespace fsmcheck
