// Turns terms into programs. Code is made back to front: each piece is told where to go on.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include <absl/container/inlined_vector.h>

#include "space/program.hpp"
#include "term/walk.hpp"

namespace fsmcheck::search {

/// A condition that is no more than some bits having one value.
struct Pin {
  Field field;
  Word bits = 0;
};

/// `field = value`, if `when` holds.
struct Write {
  Field field;
  Term value;
  Term when;
};

class Compiler {
 public:
  /// `fieldOf` says where a leaf is read. Words from `firstTemporary` on are the programs' own. A long condition that
  /// reads at most `mostRecalledBits` keeps its answers among them, so they must start as zeros.
  Compiler(Programs& programs, std::function<Field(Term)> fieldOf, uint32_t firstTemporary,
           uint64_t mostRecalledBits = 0);

  /// A program that answers whether the pins and the condition hold.
  Entry condition(Term term, std::span<const Pin> pins = {});
  /// A program that answers false if `failure` holds, else does the writes and goes on at `next`. No term may read what
  /// one of them writes.
  Entry writes(Term failure, std::span<const Write> writes, Entry next);
  /// A program that writes constants and goes on at `next`.
  Entry patch(std::span<const Patch> patches, Entry next);
  /// Goes on at `yes` if the pins hold, else at `no`.
  Entry branch(std::span<const Pin> pins, Entry yes, Entry no);

  /// The pin that is the same as `term` having the value `truth`, if there is one.
  std::optional<Pin> pinOf(Term term, bool truth = true) const;
  const Programs& programs() const { return programs_; }
  /// How many words a program may touch.
  uint32_t words() const { return words_; }

 private:
  /// Gives each subterm that the roots share a temporary, and returns them in the order to compute them in.
  std::vector<Term> share(std::span<const Term> roots);
  Entry computeShared(std::span<const Term> shared, Entry next);

  /// A program that answers as `body` does, which is the code of `term` from `first` on.
  Entry recalling(Term term, Entry body, size_t first);

  Entry branch(Term term, Entry yes, Entry no);
  Entry branchAnew(Term term, Entry yes, Entry no);
  Entry junction(Term term, Entry yes, Entry no);
  Entry choose(Term term, absl::FunctionRef<Entry(Term option)> take);

  /// Where the term can be read with no code, if anywhere.
  std::optional<Field> direct(Term term) const;
  /// Code that has the term's value ready, and then `use` of where it is.
  Entry withValue(Term term, absl::FunctionRef<Entry(Field)> use);
  Entry computeInto(Term term, uint32_t word, Entry next);
  /// Adds up the operands of a sum.
  Entry sumInto(Term sum, uint32_t word, Entry next);
  uint32_t newTemporary();
  Entry emit(const Instruction& instruction);

  Programs& programs_;
  std::function<Field(Term)> fieldOf_;
  uint32_t firstTemporary_;
  uint32_t nextTemporary_;
  uint32_t words_;
  const uint64_t mostRecalledBits_;
  TermMap<uint32_t> shared_;
  // The rows of a table mostly test and write the same few things.
  TermMap<Entry> conditions_;
  absl::flat_hash_map<std::tuple<Entry, uint32_t, Word, Word>, Entry> pinnedConditions_;  // With one pin.
  using WritesKey = std::tuple<Term, Entry, absl::InlinedVector<std::tuple<uint32_t, Word, Term, Term>, 4>>;
  absl::flat_hash_map<WritesKey, Entry> writes_;
};

}  // namespace fsmcheck::search
