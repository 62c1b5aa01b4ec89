#include "solver/script.hpp"

#include <algorithm>
#include <stdexcept>

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solver/backend/backends.hpp"
#include "term/post_order.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

const char* sortName(Sort sort) { return sort == Sort::Bool ? "Bool" : sort == Sort::Int ? "Int" : "Real"; }

std::string numeral(const Number& value, Sort sort) {
  if (sort == Sort::Bool) return value.isTrue() ? "true" : "false";
  if (value < 0) return fmt::format("(- {})", numeral(-value, sort));
  if (value.isInteger()) return value.toString() + (sort == Sort::Real ? ".0" : "");
  return fmt::format("(/ {} {})", numeral(value.numerator(), sort), numeral(value.denominator(), sort));
}

class Writer {
 public:
  Writer(std::span<const Term> roots, absl::FunctionRef<std::string(Term)> nameOf) : nameOf_(nameOf) {
    for (const Term term : subterms(roots)) {
      for (const Term operand : term.operands()) ++uses_[operand];
    }
  }

  void assertThat(Term root) {
    postOrder(
        root, [&](Term term) { return !texts_.contains(term); }, [&](Term term) { texts_.emplace(term, write(term)); });
    if (!root.isTrue()) out += fmt::format("(assert {})\n", texts_.at(root));
  }

  std::string out;

 private:
  std::string write(Term term) {
    constexpr size_t kShort = 40;
    constexpr size_t kLong = 400;
    if (term.isConstant()) return numeral(term.value(), term.sort());
    if (term.op() == Op::Leaf) return declare(term);
    std::string text = application(term);
    if (text.size() <= (uses_[term] > 1 ? kShort : kLong)) return text;
    std::string name = fmt::format("t{}", ++definitions_);
    out += fmt::format("(define-fun {} () {} {})\n", name, sortName(term.sort()), text);
    return name;
  }

  std::string declare(Term leaf) {
    std::string name = nameOf_(leaf);
    const auto isBarred = [](char c) { return c == '|' || c == '\\' || static_cast<unsigned char>(c) < ' '; };
    std::replace_if(name.begin(), name.end(), isBarred, '_');
    if (name[0] == '@' || name[0] == '.') name.insert(0, 1, '_');  // Such names are the solver's own.
    if (!names_.insert(name).second) name += fmt::format("#{}", leaf.index());
    name = fmt::format("|{}|", name);
    out += fmt::format("(declare-const {} {})\n", name, sortName(leaf.sort()));
    if (leaf.sort() == Sort::Bool) return name;
    const auto& [low, high] = leaf.range();
    if (low) out += fmt::format("(assert (>= {} {}))\n", name, numeral(*low, leaf.sort()));
    if (high) out += fmt::format("(assert (<= {} {}))\n", name, numeral(*high, leaf.sort()));
    return name;
  }

  std::string application(Term term) const {
    const Sort common = operandSort(term);
    std::vector<std::string> in;
    for (const Term operand : term.operands()) {
      if (operand.sort() != Sort::Int || common != Sort::Real) {
        in.push_back(texts_.at(operand));
      } else {
        in.push_back(operand.isConstant() ? numeral(operand.value(), common) : "(to_real " + texts_.at(operand) + ")");
      }
    }
    const auto call = [&](const char* name) { return fmt::format("({} {})", name, fmt::join(in, " ")); };
    const auto bySign = [&](const char* name, const char* forNegative) {
      if (term[1].range().low > 0) return call(name);
      const std::string negative = fmt::format(fmt::runtime(forNegative), in[0], in[1]);
      return fmt::format("(ite (> {0} 0) {1} (ite (= {0} 0) 0 {2}))", in[1], call(name), negative);
    };
    switch (term.op()) {
      case Op::Not: return call("not");
      case Op::And: return call("and");
      case Op::Or: return call("or");
      case Op::Ite: return call("ite");
      case Op::Equal: return call("=");
      case Op::LessEqual: return call("<=");
      case Op::Less: return call("<");
      case Op::Add: return call("+");
      case Op::Multiply: return call("*");
      case Op::Divide: return fmt::format("(ite (= {} 0.0) 0.0 {})", in[1], call("/"));
      case Op::FloorDivide:
        return common == Sort::Real ? "(to_int " + in[0] + ")" : bySign("div", "(div (- {}) (- {}))");
      case Op::Modulo: return bySign("mod", "(- (mod (- {}) (- {})))");
      default: throw std::logic_error("SMT-LIB has no such operation");
    }
  }

  absl::FunctionRef<std::string(Term)> nameOf_;
  TermMap<size_t> uses_;
  TermMap<std::string> texts_;
  absl::flat_hash_set<std::string> names_;
  size_t definitions_ = 0;
};

}  // namespace

std::string Script::text(absl::FunctionRef<std::string(Term)> nameOf) const {
  Writer writer(assertions_, nameOf);
  for (const Term assertion : assertions_) {
    for (const Term conjunct : split(Op::And, assertion)) writer.assertThat(conjunct);
  }
  return writer.out + "(check-sat)\n";
}

}  // namespace fsmcheck
