#include "prove/infer/conservation.hpp"

#include <algorithm>
#include <map>

#include "base/tuning.hpp"
#include "solver/pulse.hpp"
#include "solver/sparse_row.hpp"
#include "term/eliminate.hpp"
#include "term/linear.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

/// How a move changes the sum: for each product of a condition and a part, its factor in terms of the weights.
using Change = absl::flat_hash_map<std::pair<Term, Term>, SparseRow>;

/// The values that a guard fixes.
TermMap<Number> pinnedBy(Term guard) {
  TermMap<Number> pinned;
  for (const Term conjunct : split(Op::And, guard)) {
    if (conjunct.op() == Op::Not) pinned[conjunct[0]] = 0;
    if (conjunct.op() == Op::Leaf) pinned[conjunct] = 1;
    if (conjunct.op() == Op::Equal && conjunct[1].isConstant()) pinned[conjunct[0]] = conjunct[1].value();
  }
  return pinned;
}

class Conservation {
 public:
  Conservation(const System& system, const Layout& layout, const Budget& budget)
      : system_(system), store_(*system.terms), pulse_(budget), columnsOf_(layout.size()) {
    const auto isNumber = [&](Term leaf) { return layout[leaf.index()] == Form::Plain && leaf.sort() != Sort::Bool; };
    std::vector<const Variable*> numbers;
    for (const Variable& variable : system.variables) {
      if (isNumber(variable.term) && variable.initial.size() == 1) numbers.push_back(&variable);
    }
    if (numbers.empty()) return;
    // Every initial value weighs 0. Numbers come last, so that they are the free columns of the solution.
    for (const auto& [name, leaf, initial] : system.variables) {
      const Form form = layout[leaf.index()];
      if (form == Form::Absent || form == Form::Fixed || isNumber(leaf)) continue;
      if (initial.empty() || !countValues(leaf, tuning::kMostCountedValues)) continue;
      for (const Number& value : valuesOf(leaf)) {
        if (std::find(initial.begin(), initial.end(), value) == initial.end()) addColumn(leaf, value);
      }
    }
    firstNumber_ = columns_.size();
    for (const Variable* variable : numbers) addColumn(variable->term, variable->initial[0]);
  }

  Term laws() {
    for (size_t i = 0; i < system_.actions.size() && !columns_.empty(); ++i) balance(system_.actions[i]);
    std::vector<Term> found;
    for (uint32_t column = firstNumber_; column < columns_.size(); ++column) {
      if (!pivots_.contains(column)) found.push_back(lawOf(column));
    }
    return store_.all(found);
  }

 private:
  struct Column {
    Term variable;
    Number value;  // The one that it indicates, or a number's initial value.
  };

  void addColumn(Term variable, const Number& value) {
    columnsOf_[variable.index()].push_back(columns_.size());
    columns_.push_back({variable, value});
  }

  /// All the moves of a part must change the sum alike, and the parts' changes must cancel.
  void balance(const Action& action) {
    Change total;
    for (const Part& part : action.parts) {
      const Change usual = part.listens || part.moves.empty() ? Change() : changeOf(part, part.moves[0]);
      for (const Move& move : part.moves) {
        Change difference = changeOf(part, move);
        accumulate(difference, -1, usual);
        requireNone(difference);
      }
      accumulate(total, 1, usual);
    }
    requireNone(total);
  }

  static void accumulate(Change& total, const Number& factor, const Change& more) {
    for (const auto& [product, row] : more) total[product] = addMultiple(total[product], factor, row);
  }

  Change changeOf(const Part& part, const Move& move) {
    pulse_.beat();
    TermMap<Number> pinned = pinnedBy(move.guard);
    if (move.source != kNone) pinned[system_.variables[part.control].term] = move.source;
    Change change;
    if (move.target != kNone) write(part.control, store_.integer(move.target), store_.boolean(true), pinned, change);
    for (const Assignment& assignment : system_.effects[move.effect].assignments) {
      write(assignment.variable, assignment.value, assignment.when, pinned, change);
    }
    return change;
  }

  void write(uint32_t variable, Term value, Term when, const TermMap<Number>& pinned, Change& change, int splits = 4) {
    const Term leaf = system_.variables[variable].term;
    if (columnsOf_[variable].empty() || value == leaf) return;
    if (value.op() == Op::Ite && splits > 0) {
      write(variable, value[1], when && value[0], pinned, change, splits - 1);
      return write(variable, value[2], when && !value[0], pinned, change, splits - 1);
    }
    for (const uint32_t column : columnsOf_[variable]) {
      const auto add = [&](Term part, const Number& factor) {
        const auto found = pinned.find(part);
        SparseRow& row = change[{when, found == pinned.end() ? part : Term()}];
        row = addMultiple(row, found == pinned.end() ? factor : factor * found->second, {{column, 1}});
      };
      if (column >= firstNumber_) {
        const Linear growth = Linear::of(value - leaf);
        for (const auto& [part, factor] : growth.parts) add(part, factor);
        add({}, growth.constant);
      } else if (const auto before = pinned.find(leaf); before != pinned.end() && value.isConstant()) {
        add({}, int{value.value() == columns_[column].value} - int{before->second == columns_[column].value});
      } else {
        requireZero({{column, 1}});
      }
    }
  }

  void requireNone(const Change& change) {
    for (const auto& entry : change) requireZero(entry.second);
  }

  /// Gaussian elimination, a row at a time.
  void requireZero(SparseRow row) {
    while (!row.empty()) {
      pulse_.beat();
      const auto [pivot, isNew] = pivots_.try_emplace(row[0].first, row);
      if (isNew) return;
      row = addMultiple(row, -row[0].second / pivot->second[0].second, pivot->second);
    }
  }

  /// The solution in which this free column has a weight, and the others none.
  Term lawOf(uint32_t free) {
    std::map<uint32_t, Number> weights = {{free, 1}};
    for (auto pivot = pivots_.rbegin(); pivot != pivots_.rend(); ++pivot) {
      pulse_.beat();
      Number rest;
      for (const auto& [column, factor] : pivot->second) {
        if (const auto found = weights.find(column); found != weights.end()) rest = rest + factor * found->second;
      }
      if (rest != 0) weights[pivot->first] = -rest / pivot->second[0].second;
    }
    const Number scale = primitiveFactor({weights.begin(), weights.end()});
    Linear sum;
    for (const auto& [column, weight] : weights) {
      const auto& [variable, value] = columns_[column];
      const Term one = store_.integer(1);
      sum.add(column < firstNumber_ ? ite(equal(variable, value), one, store_.integer(0)) : variable, weight * scale);
      if (column >= firstNumber_) sum.add(one, -weight * scale * value);
    }
    return equal(sum.toTerm(store_), 0);
  }

  const System& system_;
  Terms& store_;
  Pulse pulse_;
  std::vector<Column> columns_;
  std::vector<std::vector<uint32_t>> columnsOf_;  // By variable.
  uint32_t firstNumber_ = 0;
  std::map<uint32_t, SparseRow> pivots_;  // Each row by its first column.
};

}  // namespace

Term conservationLaws(const System& system, const Layout& layout, const Budget& budget) {
  return Conservation(system, layout, budget).laws();
}

}  // namespace fsmcheck
