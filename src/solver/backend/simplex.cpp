#include "solver/backend/simplex.hpp"

#include <algorithm>

#include "base/tuning.hpp"
#include "solver/backend/backends.hpp"

namespace fsmcheck {
namespace {

/// A number plus a multiple of an infinitesimal, by which strict bounds are kept.
struct Nearly {
  Number real;
  Number tiny;

  void add(const Number& factor, const Nearly& other) {
    real = real + factor * other.real;
    if (other.tiny.isTrue()) tiny = tiny + factor * other.tiny;
  }
  bool operator<(const Nearly& other) const { return real == other.real ? tiny < other.tiny : real < other.real; }
  bool operator<=(const Nearly& other) const { return !(other < *this); }
};

Nearly limitOf(const Inequality& inequality) { return {inequality.bound, inequality.strict ? -1 : 0}; }

using Conflict = std::optional<std::vector<size_t>>;

/// An inequality gets a row only once the values break it, so the tableau stays tiny. Its columns are the unknowns,
/// which are free, and then one for the sum of each inequality.
class Tableau {
 public:
  Tableau(std::vector<const Inequality*> inequalities, size_t lastResort, std::vector<Unknown>& unknowns)
      : inequalities_(std::move(inequalities)), lastResort_(lastResort), unknowns_(unknowns) {
    values_.reserve(unknowns.size() + inequalities_.size());
    for (const Unknown& unknown : unknowns) values_.push_back({unknown.value});
    values_.resize(unknowns.size() + inequalities_.size());
  }

  Conflict solve(int& branchesLeft) {
    if (Conflict conflict = satisfy(lastResort_)) return conflict;
    if (Conflict conflict = satisfy(inequalities_.size())) return conflict;
    for (uint32_t i = 0; i < unknowns_.size(); ++i) {
      if (unknowns_[i].whole && (!values_[i].real.isInteger() || values_[i].tiny != 0)) return branch(i, branchesLeft);
    }
    store();
    return {};
  }

 private:
  struct Row {
    uint32_t basic;
    SparseRow sum;
  };

  bool isFree(uint32_t column) const { return column < unknowns_.size(); }
  Nearly limit(uint32_t column) const { return limitOf(*inequalities_[column - unknowns_.size()]); }

  Nearly valueOf(const SparseRow& sum) const {
    Nearly total;
    for (const auto& [column, coefficient] : sum) total.add(coefficient, values_[column]);
    return total;
  }

  /// Makes the first `count` inequalities hold.
  Conflict satisfy(size_t count) {
    for (size_t i = 0, holding = 0; holding < count; i = (i + 1) % count, ++holding) {
      Nearly value = valueOf(inequalities_[i]->sum);
      if (value <= limitOf(*inequalities_[i])) continue;
      Row added = {static_cast<uint32_t>(unknowns_.size() + i), inequalities_[i]->sum};
      for (const Row& row : rows_) eliminate(row, added.sum);
      values_[added.basic] = std::move(value);
      rows_.push_back(std::move(added));
      if (Conflict conflict = repair()) return conflict;
      holding = 0;
    }
    return {};
  }

  /// Writes `sum` without the row's basic column, and gives the coefficient that this had.
  static Number eliminate(const Row& row, SparseRow& sum) {
    const Number* found = coefficientOf(sum, row.basic);
    if (!found) return 0;
    Number coefficient = *found;
    std::erase_if(sum, [&](const auto& entry) { return entry.first == row.basic; });
    sum = addMultiple(sum, coefficient, row.sum);
    return coefficient;
  }

  /// Always taking the lowest column, which is Bland's rule, cannot cycle.
  Conflict repair() {
    for (;;) {
      Row* broken = nullptr;
      for (Row& row : rows_) {
        if (isFree(row.basic) || values_[row.basic] <= limit(row.basic)) continue;
        if (!broken || row.basic < broken->basic) broken = &row;
      }
      if (!broken) return {};
      const auto helps = [&](const auto& entry) {
        return isFree(entry.first) || entry.second > 0 || values_[entry.first] < limit(entry.first);
      };
      const auto entering = std::find_if(broken->sum.begin(), broken->sum.end(), helps);
      if (entering == broken->sum.end()) {
        std::vector<size_t> conflict = {broken->basic - unknowns_.size()};
        for (const auto& entry : broken->sum) conflict.push_back(entry.first - unknowns_.size());
        return conflict;
      }
      pivot(*broken, entering->first);
    }
  }

  /// Brings the row's basic column to its limit by moving `column`, which takes its place.
  void pivot(Row& row, uint32_t column) {
    const Number inverse = Number(1) / *coefficientOf(row.sum, column);
    Nearly shift;
    shift.add(inverse, limit(row.basic));
    shift.add(-inverse, values_[row.basic]);
    values_[row.basic] = limit(row.basic);
    values_[column].add(1, shift);
    std::erase_if(row.sum, [&](const auto& entry) { return entry.first == column; });
    row = {column, addMultiple({{row.basic, inverse}}, -inverse, row.sum)};
    for (Row& other : rows_) {
      if (const Number coefficient = eliminate(row, other.sum); coefficient != 0) {
        values_[other.basic].add(coefficient, shift);
      }
    }
  }

  Conflict branch(uint32_t unknown, int& branchesLeft) {
    if (--branchesLeft < 0) throw TooHard();
    const Nearly& value = values_[unknown];
    const Number below = value.real.isInteger() && value.tiny < 0 ? value.real - 1 : value.real.floor();
    std::vector<size_t> reasons;
    for (const Inequality& side : {Inequality{{{unknown, 1}}, below}, Inequality{{{unknown, -1}}, -below - 1}}) {
      Tableau narrower = *this;
      narrower.inequalities_.push_back(&side);
      narrower.values_.emplace_back();
      Conflict conflict = narrower.solve(branchesLeft);
      if (!conflict || std::erase(*conflict, inequalities_.size()) == 0) return conflict;
      reasons.insert(reasons.end(), conflict->begin(), conflict->end());
    }
    return reasons;
  }

  /// Picks an infinitesimal that is small enough for every inequality.
  void store() {
    Number tiny = 1;
    for (const Inequality* inequality : inequalities_) {
      Nearly room = limitOf(*inequality);
      room.add(-1, valueOf(inequality->sum));
      if (room.tiny < 0) tiny = std::min(tiny, room.real / -room.tiny);
    }
    for (size_t i = 0; i < unknowns_.size(); ++i) unknowns_[i].value = values_[i].real + values_[i].tiny * tiny;
  }

  std::vector<const Inequality*> inequalities_;
  size_t lastResort_;
  std::vector<Unknown>& unknowns_;
  std::vector<Nearly> values_;
  std::vector<Row> rows_;
};

}  // namespace

std::optional<std::vector<size_t>> findConflict(std::vector<const Inequality*> inequalities, size_t lastResort,
                                                std::vector<Unknown>& unknowns) {
  int branchesLeft = tuning::kMostIntegerBranches;
  return Tableau(std::move(inequalities), lastResort, unknowns).solve(branchesLeft);
}

}  // namespace fsmcheck
