#include "term/eliminate.hpp"

#include <algorithm>
#include <numeric>

#include <absl/container/flat_hash_set.h>

#include "base/budget.hpp"
#include "term/linear.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

constexpr const char* kTooHard = "a guard is too intricate in its arguments to tell whether any satisfy it";

/// slope * leaf + rest
struct Line {
  Number slope;
  Term rest;
};

/// Finds where the comparisons within some conditions change as one leaf varies.
class Boundaries {
 public:
  Boundaries(Term leaf, std::span<const Term> conditions) : leaf_(leaf), store_(leaf.store()) {
    for (const Term term : subterms(conditions)) {
      const auto operands = term.operands();
      if (term != leaf && std::none_of(operands.begin(), operands.end(), [&](Term t) { return varies(t); })) continue;
      lines_[term] = term.sort() == Sort::Bool ? std::vector<Line>() : linesOf(term);
      if (term.op() == Op::Select && varies(term[0])) {
        for (size_t option = 1; option < operands.size(); ++option) compare(term[0], store_.integer(option - 1));
      } else if (term.sort() == Sort::Bool && operands.size() == 2 && term[0].sort() != Sort::Bool) {
        compare(term[0], term[1]);
      }
    }
  }

  std::vector<Term> roots;
  int64_t period = 1;  // Between two roots, the conditions repeat with this period.
  // One period may be too long to try each value of. Then these are the remainders by it at which something changes.
  Term longModulus;
  std::vector<Term> turns;
  bool complete = true;

 private:
  static constexpr size_t kMostLines = 64;
  static constexpr int64_t kLongestPeriod = 128;

  bool varies(Term term) const { return lines_.contains(term); }

  /// The lines that a term follows, one at a time, as its inner conditions change. None if it is not of that shape.
  std::vector<Line> known(Term term) const { return varies(term) ? lines_.at(term) : std::vector<Line>{{0, term}}; }

  static std::vector<Line> sum(const std::vector<Line>& as, const std::vector<Line>& bs) {
    std::vector<Line> sums;
    if (as.size() * bs.size() > kMostLines) return sums;
    for (const Line& a : as) {
      for (const Line& b : bs) sums.push_back({a.slope + b.slope, a.rest + b.rest});
    }
    return sums;
  }

  static std::vector<Line> scaled(std::vector<Line> lines, Term factor) {
    for (Line& line : lines) line = {line.slope * factor.value(), line.rest * factor};
    return lines;
  }

  std::vector<Line> linesOf(Term term) const {
    if (term == leaf_) return {{1, store_.integer(0)}};
    if (term.op() == Op::Multiply && term[0].isConstant()) return scaled(known(term[1]), term[0]);
    std::vector<Line> lines;
    if (term.op() == Op::Add) {
      lines = {{0, store_.integer(0)}};
      for (const Term operand : term.operands()) lines = sum(lines, known(operand));
    } else if (term.op() == Op::Ite || term.op() == Op::Select) {
      for (const Term option : term.operands().subspan(1)) {
        const std::vector<Line> more = known(option);
        if (more.empty()) return {};
        lines.insert(lines.end(), more.begin(), more.end());
      }
    }
    return lines;
  }

  void compare(Term a, Term b) {
    if (!varies(a)) std::swap(a, b);
    const bool dividesByConstant = (a.op() == Op::Modulo || a.op() == Op::FloorDivide) && a[1].isConstant();
    if (dividesByConstant && !varies(b) && b.sort() == Sort::Int && !known(a[0]).empty()) {
      if (a.op() == Op::Modulo) return compareRemainder(a, b);
      compare(a[0], b * a[1]);
      return compare(a[0], b * a[1] + a[1]);
    }
    const std::vector<Line> differences = sum(known(a), scaled(known(b), store_.integer(-1)));
    if (differences.empty()) complete = false;
    for (const auto& [slope, rest] : differences) {
      if (slope == 0) continue;
      if (leaf_.sort() == Sort::Real) {
        roots.push_back(-rest / store_.real(slope));
      } else if (rest.isConstant()) {
        roots.push_back(store_.integer((-rest.value() / slope).floor()));
      } else {
        addFloor(-rest / store_.real(slope));
      }
    }
  }

  void addFloor(Term root) {
    Linear sum = Linear::of(root);
    Number scale = sum.constant.denominator();
    bool hasReal = false;
    for (const auto& [part, factor] : sum.parts) {
      scale = scale * (factor * scale).denominator();
      hasReal |= part.sort() == Sort::Real;
      if (part.sort() == Sort::Real && part.op() != Op::Leaf) complete = false;
    }
    if (!complete) return;
    sum.scale(scale);
    roots.push_back(hasReal ? floorDivide(root, store_.integer(1))
                            : floorDivide(sum.toTerm(store_), store_.integer(scale)));
  }

  void compareRemainder(Term remainder, Term other) {
    const Number& modulus = remainder[1].value();
    const std::vector<Line> lines = known(remainder[0]);
    if (leaf_.sort() == Sort::Int && modulus > kLongestPeriod && lines.size() == 1 && lines[0].slope == 1 &&
        (longModulus.isNull() || longModulus == remainder[1])) {
      longModulus = remainder[1];
      turns.insert(turns.end(), {-lines[0].rest, other - lines[0].rest, other - lines[0].rest + store_.integer(1)});
      return;
    }
    const bool isShort = Interval{-kLongestPeriod, kLongestPeriod}.contains(modulus);
    if (isShort && leaf_.sort() == Sort::Int && std::lcm(period, modulus.small()) <= kLongestPeriod) {
      period = std::lcm(period, modulus.small());
    } else {
      complete = false;
    }
  }

  Term leaf_;
  Terms& store_;
  TermMap<std::vector<Line>> lines_;  // For each subterm that varies with the leaf.
};

void removeRepeats(std::vector<Term>& terms) {
  absl::flat_hash_set<Term> seen;
  std::erase_if(terms, [&](Term term) { return !seen.insert(term).second; });
}

/// A point between each two roots that may be neighbours.
std::vector<Term> midpoints(std::vector<Term> roots) {
  const auto unknown = std::stable_partition(roots.begin(), roots.end(), [](Term t) { return t.isConstant(); });
  std::sort(roots.begin(), unknown, [](Term a, Term b) { return a.value() < b.value(); });
  std::vector<Term> points;
  constexpr size_t kMostRoots = 300;
  if (roots.end() - unknown > static_cast<ptrdiff_t>(kMostRoots)) throw Undecided(kTooHard);
  for (auto a = roots.begin(); a != roots.end(); ++a) {
    for (auto b = a + 1; b != roots.end(); ++b) {
      if (b == a + 1 || b >= unknown) points.push_back((*a + *b) / a->store().integer(2));
    }
  }
  return points;
}

std::vector<Term> everyValue(Term leaf, uint64_t count) {
  std::vector<Term> values;
  for (uint64_t i = 0; i < count; ++i) {
    values.push_back(leaf.store().constant(leaf.sort(), leaf.range().low.value_or(0) + static_cast<int64_t>(i)));
  }
  return values;
}

bool contains(Term term, Term leaf) {
  const std::vector<Term> found = leaves(term, leaf.role());
  return std::find(found.begin(), found.end(), leaf) != found.end();
}

/// `work` is how many more subterms may be rebuilt: with several leaves the result can grow past any use.
Term eliminate(Term leaf, Term condition, int64_t& work) {
  Terms& store = leaf.store();
  if (!contains(condition, leaf)) return condition;
  if (condition.op() == Op::Or) {
    std::vector<Term> cases = split(Op::Or, condition);
    for (Term& one : cases) one = eliminate(leaf, one, work);
    return store.any(cases);
  }
  std::vector<Term> apart = split(Op::And, condition);
  const auto bound = std::partition(apart.begin(), apart.end(), [&](Term term) { return !contains(term, leaf); });
  const Term body = store.all(std::span(bound, apart.end()));
  apart.erase(bound, apart.end());

  TestPoints points = testPoints(leaf, {&body, 1});
  if (!points.complete) {
    constexpr uint64_t kMostValues = 4096;
    const auto count = countValues(leaf, kMostValues);
    if (!count) throw Undecided(kTooHard);
    points.values = everyValue(leaf, *count);
  }
  work -= std::ssize(points.values) * std::ssize(subterms({&body, 1}));
  if (work < 0) throw Undecided(kTooHard);
  for (Term& point : points.values) point = within(point, leaf.range()) && substitute(body, {{leaf, point}});
  return store.all(apart) && store.any(points.values);
}

}  // namespace

std::optional<uint64_t> countValues(Term leaf, uint64_t most) {
  const auto& [low, high] = leaf.range();
  if (leaf.sort() == Sort::Real || !low || !high) return std::nullopt;
  const Number count = *high - *low + 1;
  if (!count.isSmall() || static_cast<uint64_t>(count.small()) > most) return std::nullopt;
  return count.small();
}

TestPoints testPoints(Term leaf, std::span<const Term> conditions) {
  constexpr uint64_t kFewValues = 8;
  if (const auto count = countValues(leaf, kFewValues)) return {everyValue(leaf, *count)};

  Terms& store = leaf.store();
  const Boundaries boundaries(leaf, conditions);
  std::vector<Term> roots;
  for (const auto& end : {leaf.range().low, leaf.range().high}) {
    if (end) roots.push_back(store.constant(leaf.sort(), *end));
  }
  roots.insert(roots.end(), boundaries.roots.begin(), boundaries.roots.end());
  if (roots.empty()) roots.push_back(store.constant(leaf.sort(), 0));
  removeRepeats(roots);
  for (const Term root : std::vector(roots)) {
    for (const Term turn : boundaries.turns) {
      // The first such value past the root and the last before it. With no lower end, one more round is tried too.
      const Term above = root + store.integer(1) + modulo(turn - root - store.integer(1), boundaries.longModulus);
      roots.insert(roots.end(), {above, above - boundaries.longModulus});
      if (!leaf.range().low) roots.push_back(above - boundaries.longModulus - boundaries.longModulus);
    }
  }
  removeRepeats(roots);

  TestPoints points{roots, boundaries.complete && (boundaries.turns.empty() || boundaries.period == 1)};
  const auto add = [&](Term value) { points.values.push_back(value); };
  if (leaf.sort() == Sort::Real) {
    for (const Term point : midpoints(roots)) add(point);
  }
  for (const Term root : roots) {
    for (int64_t offset = 1; offset <= boundaries.period; ++offset) {
      if (leaf.sort() == Sort::Int || !leaf.range().low) add(root - store.integer(offset));
      if (leaf.sort() == Sort::Int || !leaf.range().high) add(root + store.integer(offset));
    }
  }
  removeRepeats(points.values);
  std::erase_if(points.values, [&](Term value) { return within(value, leaf.range()).isFalse(); });
  return points;
}

Term exists(std::span<const Term> bound, Term condition) {
  // Reals go first: an integer's boundary rounds them down, which is not linear.
  std::vector<Term> order(bound.begin(), bound.end());
  std::stable_partition(order.begin(), order.end(), [](Term leaf) { return leaf.sort() == Sort::Real; });
  int64_t work = 200'000;
  for (const Term leaf : order) condition = eliminate(leaf, condition, work);
  return condition;
}

}  // namespace fsmcheck
