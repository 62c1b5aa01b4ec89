// Prints names, expressions, types and statements, with no more parentheses than a reader needs.
#include <span>

#include <fmt/core.h>

#include "base/plain_text.hpp"
#include "syntax/joined.hpp"
#include "syntax/operators.hpp"
#include "syntax/printer.hpp"
#include "syntax/unknown.hpp"

namespace fsmcheck::syntax {
namespace {

Precedence levelOf(const Expr& expr) {
  if (expr.kind == ExprKind::Number && expr.text.starts_with('-')) return Precedence::Sign;
  const Operator* op = operatorOf(expr.kind);
  return op ? op->level : Precedence::Atom;
}

std::string parenthesised(const Expr& expr) { return "(" + print(expr) + ")"; }

std::string operand(const Expr& expr, Precedence least) {
  return levelOf(expr) < least ? parenthesised(expr) : print(expr);
}

/// Whether a connective after it could be taken for part of an `always` or `eventually` at its end.
bool endsOpen(const Expr& expr) {
  if (expr.kind == ExprKind::Always || expr.kind == ExprKind::Eventually) return true;
  const Precedence level = levelOf(expr);
  return level != Precedence::Binder && level <= Precedence::Prefix && levelOf(*expr.operands.back()) >= level &&
         endsOpen(*expr.operands.back());
}

std::string infix(const Operator& op, const Expr& expr) {
  const bool groupsLeft = op.level == Precedence::Iff || op.level >= Precedence::BitOr;
  std::string text;
  for (size_t i = 0; i + 1 < expr.operands.size(); ++i) {
    const Expr& left = *expr.operands[i];
    text += endsOpen(left) ? parenthesised(left) : operand(left, groupsLeft ? op.level : tighter(op.level));
    text.append(" ").append(op.spelling).append(" ");
  }
  if (op.kind == ExprKind::BitXor &&
      (text.starts_with("2 ") || text.starts_with("10 ") || text.ends_with(" 2 ^ ") || text.ends_with(" 10 ^ ")))
    text = "(" + text.substr(0, text.size() - 3) + ") ^ ";  // Else it would be refused as a power.
  const std::string right = operand(*expr.operands.back(), op.groupsRight() ? op.level : tighter(op.level));
  // In `next leadsto -a`, the word would be a name.
  const bool hidesWord = op.kind == ExprKind::LeadsTo && right.find_first_of("-[{") == 0;
  return text + (hidesWord ? "(" + right + ")" : right);
}

std::string prefix(const Operator& op, const Expr& expr) {
  const Expr& inner = *expr.operands.back();
  if (op.kind == ExprKind::Negate) return "-" + operand(inner, Precedence::Atom);
  const bool bare =
      levelOf(inner) >= op.level && (levelOf(inner) == Precedence::Prefix || levelOf(inner) == Precedence::Atom ||
                                     inner.kind == ExprKind::Enabled || inner.kind == ExprKind::Entered);
  const std::string deadline = expr.operands.size() == 2 ? " within " + printDuration(*expr.operands[0]) : "";
  return fmt::format("{}{} {}", op.spelling, deadline, bare ? print(inner) : parenthesised(inner));
}

std::string member(const Expr& expr, const std::string& name) {
  return expr.operands.empty() ? name : operand(*expr.operands.front(), Precedence::Atom) + "." + name;
}

std::string expressions(std::span<const ExprPtr> all) {
  return joined(all, ", ", [](const ExprPtr& each) { return print(*each); });
}

/// Whether a `?` or a `[n]` after it would be taken for part of its end.
bool isOpen(const Type& type) { return type.range || type.kind == Type::Kind::Set || type.kind == Type::Kind::List; }

std::string braced(const Block& block) { return block.empty() ? "{ }" : "{ " + print(block) + " }"; }

std::string statement(const Statement& each) {
  switch (each.kind) {
    case Statement::Kind::Assign: return fmt::format("{} := {}", print(*each.target), print(*each.value));
    case Statement::Kind::Choose:
      return print(*each.target) + " := any" + (each.range ? " in " + print(*each.range) : "");
    case Statement::Kind::If: {
      std::string text = fmt::format("if {} {}", print(*each.value), braced(each.body));
      if (each.otherwise.empty()) return text;
      const bool chains = each.otherwise.size() == 1 && each.otherwise.front().kind == Statement::Kind::If;
      return text + " else " + (chains ? print(each.otherwise) : braced(each.otherwise));
    }
    case Statement::Kind::For:
      return fmt::format("for {} in {} {}", printName(each.name.text), print(*each.range), braced(each.body));
    case Statement::Kind::Raise: return "raise " + printName(each.name.text);
    case Statement::Kind::Output: return "output " + printName(each.name.text);
    case Statement::Kind::Let: return fmt::format("let {} = {}", printName(each.name.text), print(*each.value));
    case Statement::Kind::Assert:
      return "assert " + (print(*each.value).starts_with('[') ? parenthesised(*each.value) : print(*each.value));
    case Statement::Kind::Call: return print(*each.value);
    case Statement::Kind::Send: return "send " + print(*each.value);
  }
  return {};
}

}  // namespace

std::string printName(std::string_view name) {
  std::string text(name);
  const Token token = Lexer(text).next();
  return token.kind == TokenKind::Word && token.text.size() == text.size() ? text : quote(name);
}

std::string printDuration(const Expr& expr) {
  return expr.operands.empty() && levelOf(expr) == Precedence::Atom ? print(expr) : parenthesised(expr);
}

std::string print(const Range& range) {
  return operand(*range.low, Precedence::BitOr) + (range.high ? ".." + operand(*range.high, Precedence::BitOr) : "");
}

std::string print(const Expr& expr) {
  const std::span<const ExprPtr> operands = expr.operands;
  const Operator* op = operatorOf(expr.kind);
  switch (expr.kind) {
    case ExprKind::Number: return expr.text;
    case ExprKind::True: return "true";
    case ExprKind::False: return "false";
    case ExprKind::Deadlock: return "deadlock";
    case ExprKind::Else: return "else";
    case ExprKind::Terminal: return member(expr, "terminal");
    case ExprKind::Name:
    case ExprKind::Member: return member(expr, printName(expr.text));
    case ExprKind::StateName:
    case ExprKind::EventName:
    case ExprKind::OutputName: return fmt::format("{} {}", op->spelling, member(expr, printName(expr.text)));
    case ExprKind::Unknown:
      return "unknown " + quote(asUtf8(expr.text)) + (tieOf(expr).empty() ? "" : " as " + tieOf(expr));
    case ExprKind::Index: return fmt::format("{}[{}]", operand(*operands[0], Precedence::Atom), print(*operands[1]));
    case ExprKind::Call:
      return fmt::format("{}({})", operand(*operands[0], Precedence::Atom), expressions(operands.subspan(1)));
    case ExprKind::Primed: return operand(*operands[0], Precedence::Atom) + "'";
    case ExprKind::List: return "[" + expressions(operands) + "]";
    case ExprKind::Set: return "{" + expressions(operands) + "}";
    case ExprKind::Span: return print(Range{operands[0], operands[1]});
    case ExprKind::Field: return fmt::format("{} = {}", printName(expr.text), print(*operands[0]));
    case ExprKind::Filter:
      return fmt::format("{{{} in {}: {}}}", printName(expr.text), print(rangeOf(expr)), print(*operands.back()));
    case ExprKind::Map:
      return fmt::format("{{{}: {} in {}}}", operand(*operands.back(), Precedence::Iff), printName(expr.text),
                         print(rangeOf(expr)));
    case ExprKind::In: return fmt::format("{} in {}", operand(*operands[0], Precedence::BitOr), print(rangeOf(expr)));
    case ExprKind::If:
      return fmt::format("if {} then {} else {}", operand(*operands[0], Precedence::Iff),
                         operand(*operands[1], Precedence::Iff), print(*operands[2]));
    case ExprKind::All:
    case ExprKind::Some:
    case ExprKind::Count:
    case ExprKind::Sum:
    case ExprKind::Max:
    case ExprKind::Min:
      return fmt::format("{} {} in {}: {}", op->spelling, printName(expr.text), print(rangeOf(expr)),
                         print(*operands.back()));
    default: return op->isInfix() ? infix(*op, expr) : prefix(*op, expr);
  }
}

std::string print(const Type& type) {
  std::string text;
  switch (type.kind) {
    case Type::Kind::Clock: break;  // Its declaration says so.
    case Type::Kind::Bool: text = "bool"; break;
    case Type::Kind::Int: text = type.range ? print(*type.range) : "int"; break;
    case Type::Kind::Real: text = type.range ? "real in " + print(*type.range) : "real"; break;
    case Type::Kind::Symmetric: text = "symmetric " + operand(*type.size, Precedence::BitOr); break;
    case Type::Kind::Optional:
      text = print(*type.element);
      text = (isOpen(*type.element) && type.element->dimensions.empty() ? "(" + text + ")" : text) + "?";
      break;
    case Type::Kind::Set: text = "set of " + print(*type.element); break;
    case Type::Kind::List:
      text = fmt::format("list {} of {}", operand(*type.size, Precedence::BitOr), print(*type.element));
      break;
    case Type::Kind::Enum: {
      const std::string& name = type.enumeration.text;
      text = name == "bool" || name == "int" || name == "real" ? quote(name) : printName(name);
    }
  }
  if (isOpen(type) && !type.dimensions.empty()) text = "(" + text + ")";
  for (const ExprPtr& size : type.dimensions) text += "[" + print(*size) + "]";
  return text;
}

std::string print(const Block& block) { return joined(block, "; ", statement); }

}  // namespace fsmcheck::syntax
