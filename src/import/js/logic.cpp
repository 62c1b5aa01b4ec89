#include "import/js/logic.hpp"

#include <array>
#include <cctype>
#include <charconv>

namespace fsmcheck::js {
namespace {

using syntax::compound;
using syntax::leaf;
using syntax::Statement;

ExprPtr connect(ExprKind kind, const ExprPtr& left, const ExprPtr& right) {
  const ExprKind neutral = kind == ExprKind::And ? ExprKind::True : ExprKind::False;
  if (left->kind == neutral || left == right) return right;
  if (right->kind == neutral) return left;
  std::vector<ExprPtr> operands;
  for (const ExprPtr& side : {left, right}) {
    if (isTrue(side) || isFalse(side)) return side;
    if (side->kind == kind) {
      operands.insert(operands.end(), side->operands.begin(), side->operands.end());
    } else {
      operands.push_back(side);
    }
  }
  return compound(kind, std::move(operands), left->place);
}

}  // namespace

ExprPtr truthValue(bool value) { return leaf(value ? ExprKind::True : ExprKind::False, {}, {}); }

std::string decimal(double value) {
  std::array<char, 400> digits{};  // A double has at most 324 places.
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value + 0.0, std::chars_format::fixed).ptr};
}

ExprPtr numeral(double value, Place place) {
  if (value < 0) return compound(ExprKind::Negate, {numeral(-value, place)}, place);
  return leaf(ExprKind::Number, decimal(value), place);
}

ExprPtr negation(const ExprPtr& operand) {
  switch (operand->kind) {
    case ExprKind::True:
    case ExprKind::False: return truthValue(isFalse(operand));
    case ExprKind::Not: return operand->operands[0];
    case ExprKind::Equal: return compound(ExprKind::NotEqual, operand->operands, operand->place);
    case ExprKind::NotEqual: return compound(ExprKind::Equal, operand->operands, operand->place);
    default: return compound(ExprKind::Not, {operand}, operand->place);
  }
}

ExprPtr both(const ExprPtr& left, const ExprPtr& right) { return connect(ExprKind::And, left, right); }

ExprPtr either(const ExprPtr& left, const ExprPtr& right) { return connect(ExprKind::Or, left, right); }

ExprPtr conditional(const ExprPtr& condition, const ExprPtr& then, const ExprPtr& otherwise) {
  if (isTrue(condition) || then == otherwise) return then;
  if (isFalse(condition)) return otherwise;
  if (isTrue(then) || then == condition) return either(condition, otherwise);
  if (isFalse(otherwise) || otherwise == condition) return both(condition, then);
  if (isFalse(then)) return both(negation(condition), otherwise);
  if (isTrue(otherwise)) return either(negation(condition), then);
  return compound(ExprKind::If, {condition, then, otherwise}, condition->place);
}

ExprPtr binary(ExprKind kind, const ExprPtr& left, const ExprPtr& right) {
  return compound(kind, {left, right}, left->place);
}

ExprPtr callOf(std::string function, std::vector<ExprPtr> arguments) {
  const Place place = arguments[0]->place;
  arguments.insert(arguments.begin(), leaf(ExprKind::Name, std::move(function), place));
  return compound(ExprKind::Call, std::move(arguments), place);
}

ExprPtr variable(const std::string& name, Place place) { return leaf(ExprKind::Name, name, place); }

ExprPtr inState(const std::string& state, Place place) { return leaf(ExprKind::StateName, state, place); }

ExprPtr unknown(std::string_view code, Place place) {
  constexpr size_t kMaxBytes = 60;
  std::string line;
  for (const char byte : code) {
    if (line.size() >= kMaxBytes && (byte & 0xC0) != 0x80) {
      line += "...";
      break;
    }
    if (std::isspace(static_cast<unsigned char>(byte)) == 0) {
      line += byte == '"' ? '\'' : byte;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  return leaf(ExprKind::Unknown, std::move(line), place);
}

ExprPtr replaceUnknowns(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& replace) {
  if (!hasUnknown(expr)) return expr;
  if (expr->kind == ExprKind::Unknown) return replace(expr);
  if (expr->kind == ExprKind::Not) return negation(replaceUnknowns(expr->operands[0], replace));
  syntax::Expr result = *expr;
  for (ExprPtr& operand : result.operands) operand = replaceUnknowns(operand, replace);
  return std::make_shared<const syntax::Expr>(std::move(result));
}

void replaceUnknowns(Block& block, const std::function<ExprPtr(const ExprPtr&)>& replace) {
  for (Statement& statement : block) {
    statement.value = replaceUnknowns(statement.value, replace);
    replaceUnknowns(statement.body, replace);
    replaceUnknowns(statement.otherwise, replace);
  }
}

Statement mark(std::string what, ExprPtr condition, Place place) {
  return {.kind = Statement::Kind::If, .value = std::move(condition), .name = {std::move(what), place}, .place = place};
}

bool isMark(const Statement& statement, std::string_view prefix) {
  return statement.kind == Statement::Kind::If && statement.name.text.starts_with(prefix);
}

void removeMarks(Block& block) {
  for (Statement& statement : block) {
    removeMarks(statement.body);
    removeMarks(statement.otherwise);
  }
  std::erase_if(block, [](const Statement& statement) {
    return statement.kind == Statement::Kind::If && statement.body.empty() && statement.otherwise.empty();
  });
}

Statement assignment(const std::string& variable, ExprPtr value, Place place) {
  return {.target = leaf(ExprKind::Name, variable, place), .value = std::move(value), .place = place};
}

Statement raising(const std::string& event, Place place) {
  return {.kind = Statement::Kind::Raise, .name = {event, place}, .place = place};
}

void append(Block& block, Block more) {
  block.insert(block.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

void appendIf(Block& block, const ExprPtr& condition, Block then, Block otherwise, Place place) {
  if (isTrue(condition) || isFalse(condition)) return append(block, std::move(isTrue(condition) ? then : otherwise));
  if (then.empty() && otherwise.empty()) return;
  if (then.empty()) return appendIf(block, negation(condition), std::move(otherwise), {}, place);
  block.push_back({.kind = Statement::Kind::If,
                   .value = condition,
                   .body = std::move(then),
                   .otherwise = std::move(otherwise),
                   .place = place});
}

void forEachNode(const ExprPtr& expr, const std::function<void(const syntax::Expr&)>& visit) {
  if (!expr) return;
  visit(*expr);
  for (const ExprPtr& operand : expr->operands) forEachNode(operand, visit);
}

void forEachNode(const Block& block, const std::function<void(const syntax::Expr&)>& visit) {
  forEachStatement(block, [&](const Statement& statement) { forEachNode(statement.value, visit); });
}

void forEachStatement(const Block& block, const std::function<void(const Statement&)>& visit) {
  for (const Statement& statement : block) {
    visit(statement);
    forEachStatement(statement.body, visit);
    forEachStatement(statement.otherwise, visit);
  }
}

bool hasUnknown(const ExprPtr& expr) {
  bool found = false;
  forEachNode(expr, [&](const syntax::Expr& node) { found |= node.kind == ExprKind::Unknown; });
  return found;
}

}  // namespace fsmcheck::js
