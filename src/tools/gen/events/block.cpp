// Integer arithmetic is plain where the operands' ranges show that it cannot overflow, and checked elsewhere.
#include "tools/gen/events/block.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "term/interval.hpp"
#include "tools/gen/scan.hpp"

namespace fsmcheck::gen {
namespace {

constexpr size_t kLongestRepeated = 40;
constexpr size_t kLongestInline = 160;

/// Whether any C compiler's `int` holds it.
bool fitsInt(const Interval& range) {
  return range.low && range.high && *range.low >= -INT16_MAX && *range.high <= INT16_MAX;
}

bool isNegation(Term term) { return term.op() == Op::Multiply && term[0].isConstant() && term[0].value() == -1; }

}  // namespace

Block::Block(Frame& frame, std::span<const Term> roots, Place place)
    : frame_(frame), layout_(frame.layout), place_(place) {
  const std::vector<Term> all = subterms(roots);
  TermMap<uint32_t> uses;
  for (const Term root : roots) ++uses[root];
  for (const Term term : all) {
    for (const Term each : term.operands()) ++uses[each];
  }
  for (const Term term : all) {
    if (term.isConstant()) continue;
    Text text = write(term);
    if (term.op() != Op::Leaf && text.code.size() > (uses[term] > 1 ? kLongestRepeated : kLongestInline)) {
      text = {declare(term.sort(), "", text.code)};
    }
    texts_[term] = std::move(text);
  }
}

std::string Block::declare(Sort sort, std::string_view suffix, const std::string& value) {
  std::string name = fmt::format("t{}", ++frame_.names);
  declarations_.emplace_back(name, fmt::format("const {} {}{} = {};\n", layout_.typeOf(sort), name, suffix, value));
  return name;
}

std::string Block::around(const std::string& statements) const {
  if (declarations_.empty()) return statements;
  std::set<std::string_view> used;
  const auto note = [&](std::string_view code) {
    for (const std::string_view token : tokens(code)) used.insert(token);
  };
  note(statements);
  for (auto each = declarations_.rbegin(); each != declarations_.rend(); ++each) {
    if (used.contains(each->first)) note(each->second);
  }
  std::string text;
  for (const auto& [name, declaration] : declarations_) {
    if (used.contains(name)) text += declaration;
  }
  return text + statements;
}

std::string Block::valueFor(Term leaf, Term root) const {
  if (root.isConstant()) return layout_.valueOf(leaf, root.value(), place_);
  const std::string type = layout_.storageOf(leaf);
  if (type == layout_.typeOf(leaf.sort())) return as(root, leaf.sort()).code;
  return fmt::format("({}){}", type, operand(root, Level::Unary));
}

Block::Text Block::as(Term term, Sort sort) const {
  if (term.isConstant()) return {layout_.constant(term.value(), sort, place_)};
  const Text& text = texts_.at(term);
  return sort == term.sort() ? text : Text{fmt::format("{}real({}, 1)", layout_.prefix, text.code)};
}

std::string Block::operand(Term term, Level least, Sort sort) const {
  const Text text = as(term, sort);
  return text.level < least ? '(' + text.code + ')' : text.code;
}

Block::Text Block::write(Term term) {
  switch (term.op()) {
    case Op::Leaf:
      if (term.is(Role::State)) return {frame_.state + layout_.fields[term.index()]};
      return {frame_.choices.contains(term) ? frame_.choices.at(term) : layout_.arguments.at(term)};
    case Op::Not:
      if (const Text& inner = texts_.at(term[0]); !inner.negation.empty()) return {inner.negation, Level::Comparison};
      return {'!' + operand(term[0], Level::Unary), Level::Unary};
    case Op::And:
    case Op::Or: return junction(term);
    case Op::Ite:
      return {fmt::format("{} ? {} : {}", operand(term[0], Level::Comparison),
                          operand(term[1], Level::Comparison, term.sort()),
                          operand(term[2], Level::Comparison, term.sort())),
              Level::Conditional};
    case Op::Select: return selection(term);
    case Op::Equal:
    case Op::LessEqual:
    case Op::Less: return comparison(term);
    case Op::Add: return sum(term);
    case Op::Multiply: return product(term);
    case Op::Divide:
    case Op::FloorDivide:
    case Op::Modulo: return division(term);
    case Op::Constant:
    case Op::Enabled: break;
  }
  throw std::logic_error("a guard or an action asks what is enabled");
}

Block::Text Block::junction(Term term) const {
  std::vector<std::string> items;
  for (const Term each : term.operands()) items.push_back(operand(each, Level::Comparison));
  const bool isAnd = term.op() == Op::And;
  return {absl::StrJoin(items, isAnd ? " && " : " || "), isAnd ? Level::And : Level::Or};
}

Block::Text Block::selection(Term term) {
  std::vector<std::string> options;
  for (const Term each : term.operands().subspan(1)) options.push_back(as(each, term.sort()).code);
  std::string array = options[0].substr(0, options[0].rfind('['));
  bool isArray = term[1].is(Role::State);
  for (size_t i = 0; i < options.size(); ++i) isArray = isArray && options[i] == fmt::format("{}[{}]", array, i);
  if (!isArray) array = declare(term.sort(), "[]", '{' + absl::StrJoin(options, ", ") + '}');
  return {fmt::format("{}[safe_index({}, {})]", array, (*this)(term[0]), options.size())};
}

Block::Text Block::comparison(Term term) const {
  const Sort sort = std::max(term[0].sort(), term[1].sort());
  const Level least = sort == Sort::Bool ? Level::Atom : Level::Sum;
  std::string left = operand(term[0], least, sort);
  std::string right = operand(term[1], least, sort);
  if (sort == Sort::Real) {
    left = fmt::format("real_compare({}, {})", left, std::exchange(right, "0"));
  } else if (term[1].isConstant()) {
    right = layout_.valueOf(term[0], term[1].value(), place_);
  }
  const auto joined = [&](const char* ifEqual, const char* ifAtMost, const char* ifLess) {
    return fmt::format("{} {} {}", left,
                       term.op() == Op::Equal       ? ifEqual
                       : term.op() == Op::LessEqual ? ifAtMost
                                                    : ifLess,
                       right);
  };
  return {joined("==", "<=", "<"), Level::Comparison, joined("!=", ">", ">=")};
}

Block::Text Block::sum(Term term) const {
  std::vector<Term> items(term.operands().begin(), term.operands().end());
  std::stable_partition(items.begin(), items.end(), [](Term item) { return !isNegation(item); });
  Interval total{Number(0), Number(0)};
  bool isSafe = term.sort() == Sort::Int, isNarrow = true;
  for (const Term item : items) {
    total = total + item.range();
    isSafe = isSafe && fits(total) && fits(item.range());
    isNarrow = isNarrow && fitsInt(total) && fitsInt(item.range());
  }
  std::string code = !isSafe    ? as(items[0], term.sort()).code
                     : isNarrow ? operand(items[0], Level::Sum)
                                : "(int64_t)" + operand(items[0], Level::Unary);
  for (const Term item : std::span(items).subspan(1)) {
    if (!isSafe) {
      code = fmt::format("{}_add(s, {}, {})", term.sort() == Sort::Int ? "checked" : "real", code,
                         as(item, term.sort()).code);
    } else if (item.isConstant() && item.value() < 0) {
      code += " - " + (-item.value()).toString();
    } else {
      code += isNegation(item) ? " - " + operand(item[1], Level::Product) : " + " + operand(item, Level::Product);
    }
  }
  return {code, isSafe ? Level::Sum : Level::Atom};
}

Block::Text Block::product(Term term) const {
  if (term.sort() == Sort::Real || !fits(term.range())) {
    return {fmt::format("{}_multiply(s, {}, {})", term.sort() == Sort::Int ? "checked" : "real",
                        as(term[0], term.sort()).code, as(term[1], term.sort()).code)};
  }
  return {fmt::format("{}{} * {}", fitsInt(term.range()) ? "" : "(int64_t)", operand(term[0], Level::Unary),
                      operand(term[1], Level::Unary)),
          Level::Product};
}

Block::Text Block::division(Term term) const {
  if (term.op() == Op::Divide) {
    return {fmt::format("real_divide(s, {}, {})", as(term[0], Sort::Real).code, as(term[1], Sort::Real).code)};
  }
  const bool isQuotient = term.op() == Op::FloorDivide;
  if (const auto& low = term[0].range().low; low && *low >= 0 && term[1].isConstant() && term[1].value() > 0) {
    return {fmt::format("{} {} {}", operand(term[0], Level::Unary), isQuotient ? '/' : '%', (*this)(term[1])),
            Level::Product};
  }
  return {fmt::format("{}({}, {})", isQuotient ? "floor_divide" : "floor_modulo", (*this)(term[0]), (*this)(term[1]))};
}

}  // namespace fsmcheck::gen
