// Terms as the expressions of one block of C, with a constant for each long or repeated part.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/gen/events/layout.hpp"

namespace fsmcheck::gen {

/// What the blocks of one function share.
struct Frame {
  const Layout& layout;
  std::string state = "s->now.";  // What stands before a variable's field.
  TermMap<std::string> choices;   // The local name of each that has been asked for.
  uint32_t names = 0;             // How many local names have been made.
};

class Block {
 public:
  /// Throws InputError, pointing at `place`, for a number that does not fit.
  Block(Frame& frame, std::span<const Term> roots, Place place);

  /// The expression for one of the roots.
  std::string operator()(Term root) const { return as(root, root.sort()).code; }
  /// The same, as a value for the variable `leaf`.
  std::string valueFor(Term leaf, Term root) const;
  /// `statements` after the declarations that they need.
  std::string around(const std::string& statements) const;

 private:
  enum class Level : uint8_t { Conditional, Or, And, Comparison, Sum, Product, Unary, Atom };
  struct Text {
    std::string code;
    Level level = Level::Atom;
    std::string negation;  // Of a comparison.
  };

  Text as(Term term, Sort sort) const;
  std::string operand(Term term, Level least, Sort sort) const;
  std::string operand(Term term, Level least) const { return operand(term, least, term.sort()); }
  Text write(Term term);
  Text junction(Term term) const;
  Text selection(Term term);
  Text comparison(Term term) const;
  Text sum(Term term) const;
  Text product(Term term) const;
  Text division(Term term) const;
  std::string declare(Sort sort, std::string_view suffix, const std::string& value);

  Frame& frame_;
  const Layout& layout_;
  Place place_;
  TermMap<Text> texts_;
  std::vector<std::pair<std::string, std::string>> declarations_;  // Each after its name.
};

}  // namespace fsmcheck::gen
