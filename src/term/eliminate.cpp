#include "term/eliminate.hpp"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_set.h>

#include "base/budget.hpp"
#include "term/linear.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

constexpr const char* kTooHard = "a guard is too intricate in its arguments to tell whether any satisfy it";

/// The least multiple of `scale` whose product with `factor` is whole.
Number makingWhole(const Number& scale, const Number& factor) { return scale * (scale * factor).denominator(); }

Number leastCommonMultiple(const Number& a, const Number& b) { return makingWhole(a, Number(1) / b); }

/// Null where a part of it is a real but no leaf. A finite system can have those, and bits cannot round them.
Term floorOf(Term value) {
  Terms& store = value.store();
  Linear sum = Linear::of(value);
  Number scale = sum.constant.denominator();
  bool hasReal = false;
  for (const auto& [part, factor] : sum.parts) {
    if (part.sort() == Sort::Real && part.op() != Op::Leaf) return {};
    hasReal |= part.sort() == Sort::Real;
    scale = makingWhole(scale, factor);
  }
  if (hasReal) return floorDivide(value, store.integer(1));
  sum.scale(scale);
  return floorDivide(sum.toTerm(store), store.integer(scale));
}

/// slope * leaf + rest, and on top of that what rounding leaves: from 0 to `spread`, repeating with `period`.
struct Line {
  Number slope;
  Term rest;
  Number spread;
  Number period = 1;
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
  std::vector<Line> known(Term term) const {
    if (varies(term)) return lines_.at(term);
    return {{0, term}};
  }

  static std::vector<Line> sum(const std::vector<Line>& as, const std::vector<Line>& bs) {
    std::vector<Line> sums;
    if (as.size() * bs.size() > kMostLines) return sums;
    for (const Line& a : as) {
      for (const Line& b : bs) {
        sums.push_back(
            {a.slope + b.slope, a.rest + b.rest, a.spread + b.spread, leastCommonMultiple(a.period, b.period)});
      }
    }
    return sums;
  }

  std::vector<Line> scaled(std::vector<Line> lines, const Number& factor) const {
    for (auto& [slope, rest, spread, repeats] : lines) {
      slope = slope * factor;
      spread = spread * factor;
      rest = rest * store_.real(factor);
      if (spread >= 0) continue;
      rest = rest + store_.real(spread);
      spread = -spread;
    }
    return lines;
  }

  static bool dividesByConstant(Term term) {
    return (term.op() == Op::Modulo || term.op() == Op::FloorDivide) && term[1].isConstant();
  }

  /// A quotient stays within 1 of its exact value, and a remainder within its range.
  std::vector<Line> linesOfDivision(Term term) const {
    std::vector<Line> lines = scaled(known(term[0]), Number(1) / term[1].value());
    const auto& [low, high] = term.range();
    for (Line& line : lines) {
      const Number repeats = makingWhole(line.period, line.slope);
      line = term.op() == Op::Modulo ? Line{0, store_.integer(*low), *high - *low, repeats}
                                     : Line{line.slope, line.rest - store_.integer(1), line.spread + 1, repeats};
    }
    return lines;
  }

  std::vector<Line> linesOf(Term term) const {
    if (term == leaf_) return {{1, store_.integer(0)}};
    if (term.op() == Op::Multiply && term[0].isConstant()) return scaled(known(term[1]), term[0].value());
    if (dividesByConstant(term) && leaf_.sort() == Sort::Int) return linesOfDivision(term);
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
    if (dividesByConstant(a) && !varies(b) && b.sort() == Sort::Int) {
      if (a.op() == Op::FloorDivide) {
        compare(a[0], b * a[1]);
        return compare(a[0], b * a[1] + a[1]);
      }
      if (addTurns(a, b)) return;
    }
    const std::vector<Line> differences = sum(known(a), scaled(known(b), -1));
    if (differences.empty()) complete = false;
    for (const Line& line : differences) line.slope == 0 ? addPeriod(line.period) : addCrossing(line);
  }

  void addPeriod(const Number& repeats) {
    const Number both = leastCommonMultiple(period, repeats);
    complete &= both <= kLongestPeriod;
    if (both <= kLongestPeriod) period = both.small();
  }

  /// Where a line that slopes passes 0. With a spread that is a stretch of integers, and each is a root.
  void addCrossing(const Line& line) {
    const Term first = -(line.slope > 0 ? line.rest + store_.real(line.spread) : line.rest) / store_.real(line.slope);
    if (leaf_.sort() == Sort::Real) return roots.push_back(first);
    const Number width = (line.spread / line.slope * line.slope.sign()).ceiling();
    const Term whole = floorOf(first);
    if (whole.isNull() || width > kLongestPeriod) {
      complete = false;
      return;
    }
    for (int64_t offset = 0; offset <= width; ++offset) roots.push_back(whole + store_.integer(offset));
  }

  /// Whether the comparison of a remainder with `other` has one long period, and is now among the turns.
  bool addTurns(Term remainder, Term other) {
    const std::vector<Line> lines = known(remainder[0]);
    const bool isPlain = leaf_.sort() == Sort::Int && lines.size() == 1 && lines[0].slope == 1 && lines[0].spread == 0;
    if (!isPlain || remainder[1].value() <= kLongestPeriod || !(longModulus.isNull() || longModulus == remainder[1])) {
      return false;
    }
    longModulus = remainder[1];
    turns.insert(turns.end(), {-lines[0].rest, other - lines[0].rest, other - lines[0].rest + store_.integer(1)});
    return true;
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

std::vector<Term> everyValue(Term leaf) {
  std::vector<Term> constants;
  for (const Number& value : valuesOf(leaf)) constants.push_back(leaf.store().constant(leaf.sort(), value));
  return constants;
}

bool contains(Term term, Term leaf) {
  const std::vector<Term> found = leaves(term, leaf.role());
  return std::find(found.begin(), found.end(), leaf) != found.end();
}

/// The one value to try, if some conjunct is an equation that is linear in the leaf; else null.
Term solutionOf(Term leaf, Term body) {
  for (const Term conjunct : split(Op::And, body)) {
    if (conjunct.op() != Op::Equal || conjunct[0].sort() == Sort::Bool) continue;
    const Term difference = conjunct[0] - conjunct[1];
    const Term slope = leaf.store().real(Linear::of(difference).coefficient(leaf));
    const Term rest = difference - slope * leaf;
    if (slope.value() == 0 || contains(rest, leaf)) continue;
    return leaf.sort() == Sort::Real ? -rest / slope : floorOf(-rest / slope);
  }
  return {};
}

/// Values of which one makes `body` true if any does.
std::vector<Term> candidatesFor(Term leaf, Term body) {
  constexpr uint64_t kMostValues = 4096;
  TestPoints points = testPoints(leaf, {&body, 1});
  // Constants leave the other leaves as easy to eliminate as they were.
  if (countValues(leaf, points.complete ? points.values.size() : kMostValues)) return everyValue(leaf);
  if (const Term solution = solutionOf(leaf, body); !solution.isNull()) return {solution};
  if (!points.complete) throw Undecided(kTooHard);
  return std::move(points.values);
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

  std::vector<Term> cases = candidatesFor(leaf, body);
  work -= std::ssize(cases) * std::ssize(subterms({&body, 1}));
  if (work < 0) throw Undecided(kTooHard);
  for (Term& one : cases) one = within(one, leaf.range()) && substitute(body, {{leaf, one}});
  return store.all(apart) && store.any(cases);
}

}  // namespace

std::optional<uint64_t> countValues(Term leaf, uint64_t most) {
  if (!isFinite(leaf)) return std::nullopt;
  const Number count = *leaf.range().high - *leaf.range().low + 1;
  if (!count.isSmall() || static_cast<uint64_t>(count.small()) > most) return std::nullopt;
  return count.small();
}

std::vector<Number> valuesOf(Term leaf) {
  std::vector<Number> values;
  for (Number value = *leaf.range().low; value <= *leaf.range().high; value = value + 1) values.push_back(value);
  return values;
}

std::vector<TermMap<Term>> settingsOf(std::span<const Term> leaves, uint64_t most) {
  std::vector<TermMap<Term>> settings(1);
  for (const Term leaf : leaves) {
    if (!countValues(leaf, most / settings.size())) continue;
    const std::vector<Term> values = everyValue(leaf);
    for (const TermMap<Term>& setting : std::exchange(settings, {})) {
      for (const Term value : values) settings.emplace_back(setting)[leaf] = value;
    }
  }
  return settings;
}

TestPoints testPoints(Term leaf, std::span<const Term> conditions) {
  constexpr uint64_t kFewValues = 8;
  if (countValues(leaf, kFewValues)) return {everyValue(leaf)};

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
      if ((leaf.sort() == Sort::Int && offset == 1) || !leaf.range().low) add(root - store.integer(offset));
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
