// Actions in outline: which values of small variables each move needs, and which it may leave behind.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include <absl/container/inlined_vector.h>

#include "solver/encode/layout.hpp"
#include "solver/pulse.hpp"
#include "term/walk.hpp"

namespace fsmcheck {

/// A fact is one value of one variable.
class FactSet {
 public:
  explicit FactSet(size_t facts = 0, bool full = false) : words_((facts + 63) / 64) {
    for (size_t i = 0; full && i < words_.size(); ++i)
      words_[i] = ~uint64_t{0} >> (64 - std::min<size_t>(64, facts - 64 * i));
  }

  bool has(uint32_t fact) const { return ((words_[fact / 64] >> (fact % 64)) & 1) != 0; }
  void add(uint32_t fact) { words_[fact / 64] |= uint64_t{1} << (fact % 64); }
  void remove(uint32_t fact) { words_[fact / 64] &= ~(uint64_t{1} << (fact % 64)); }
  FactSet& operator|=(const FactSet& other) {
    return merge(other, [](uint64_t a, uint64_t b) { return a | b; });
  }
  FactSet& operator&=(const FactSet& other) {
    return merge(other, [](uint64_t a, uint64_t b) { return a & b; });
  }
  FactSet& operator-=(const FactSet& other) {
    return merge(other, [](uint64_t a, uint64_t b) { return a & ~b; });
  }

  template <class Visit>
  void forEach(Visit visit) const {
    for (size_t i = 0; i < words_.size(); ++i) {
      for (uint64_t rest = words_[i]; rest != 0; rest &= rest - 1)
        visit(static_cast<uint32_t>(64 * i + std::countr_zero(rest)));
    }
  }

 private:
  template <class Merge>
  FactSet& merge(const FactSet& other, Merge both) {
    for (size_t i = 0; i < words_.size(); ++i) words_[i] = both(words_[i], other.words_[i]);
    return *this;
  }

  absl::InlinedVector<uint64_t, 6> words_;
};

/// One way for a part to move. It allows at least all that the move can do.
struct Way {
  struct Product {
    uint32_t fact;
    uint32_t given;  // A fact that it needs, or kNone.
  };

  FactSet allows;                // Before it.
  std::vector<uint32_t> tested;  // The variables of which it does not allow every value.
  std::vector<Product> makes;
  FactSet erases;  // The facts of the variables that it is sure to write.
};

struct PartOutline {
  std::vector<Way> ways;
  FactSet touches;  // The facts of the variables that some way may write.
};

using ActionOutline = std::vector<PartOutline>;

class Facts {
 public:
  Facts(const System& system, const Layout& layout, Pulse& pulse);

  size_t size() const { return variableOf_.size(); }
  size_t variableCount() const { return tracked_; }
  uint32_t variableOf(uint32_t fact) const { return variableOf_[fact]; }
  /// A variable's facts run from `first(variable)` up to `first(variable + 1)`.
  uint32_t first(uint32_t variable) const { return first_[variable]; }
  Term term(uint32_t fact) const { return equal(system_.variables[variableOf(fact)].term, valueOf(fact)); }
  FactSet initial() const;

  /// An action with few arguments has an outline for each. Nothing if they would be too many.
  std::optional<std::vector<ActionOutline>> outlines();

 private:
  Number valueOf(uint32_t fact) const;
  uint32_t factOf(uint32_t variable, const Number& value) const;
  void addAll(uint32_t variable, FactSet& set) const;
  /// Calls `visit` with each fact and the term's value there, if the term reads one tracked variable and nothing else.
  bool tabulate(Term term, absl::FunctionRef<void(uint32_t, const Number&)> visit) const;
  FactSet allowedBy(Term condition, bool wanted, int depth = 6);

  PartOutline outline(const Part& part, const FactSet& phase, const TermMap<Term>& arguments);
  void addWays(const Part& part, const Move& move, const FactSet& phase, const TermMap<Term>& arguments,
               PartOutline& out);
  void addProducts(uint32_t variable, Term value, Way& way, int depth = 4) const;
  void finish(Way way, PartOutline& out) const;

  const System& system_;
  const Layout& layout_;
  Pulse& pulse_;
  size_t tracked_ = 0;
  std::vector<uint32_t> first_;
  std::vector<uint32_t> variableOf_;
  absl::flat_hash_map<std::pair<Term, bool>, FactSet> allowed_;
};

}  // namespace fsmcheck
