// Builds the syntax tree's expressions and statements, folding constants so that the result reads well.
#pragma once

#include <functional>
#include <string>

#include "syntax/tree.hpp"
#include "syntax/unknown.hpp"

namespace fsmcheck::js {

using syntax::Block;
using syntax::ExprKind;
using syntax::ExprPtr;
using syntax::identified;
using syntax::identityOf;  // Choices in guards that have the same one have the same value.

ExprPtr truthValue(bool value);
inline bool isTrue(const ExprPtr& expr) { return expr->kind == ExprKind::True; }
inline bool isFalse(const ExprPtr& expr) { return expr->kind == ExprKind::False; }
/// The shortest decimal that JavaScript reads as this finite number.
std::string decimal(double value);
ExprPtr numeral(double value, Place place = {});

ExprPtr negation(const ExprPtr& operand);
ExprPtr both(const ExprPtr& left, const ExprPtr& right);
ExprPtr either(const ExprPtr& left, const ExprPtr& right);
ExprPtr conditional(const ExprPtr& condition, const ExprPtr& then, const ExprPtr& otherwise);
ExprPtr binary(ExprKind kind, const ExprPtr& left, const ExprPtr& right);
/// `min`, `max` or `abs`.
ExprPtr callOf(std::string function, std::vector<ExprPtr> arguments);
ExprPtr variable(const std::string& name, Place place);
ExprPtr inState(const std::string& state, Place place);
/// A free choice that stands for some code, which is shortened to a line.
ExprPtr unknown(std::string_view code, Place place);
/// Replaces each free choice. The expression may be null.
ExprPtr replaceUnknowns(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& replace);
void replaceUnknowns(Block& block, const std::function<ExprPtr(const ExprPtr&)>& replace);

syntax::Statement assignment(const std::string& variable, ExprPtr value, Place place);
syntax::Statement raising(const std::string& event, Place place);
/// A mark tells a later pass that something happens here if the condition holds. It is an `if` with nothing in it.
syntax::Statement mark(std::string what, ExprPtr condition, Place place);
/// Whether it is a mark whose text starts so.
bool isMark(const syntax::Statement& statement, std::string_view prefix);
void removeMarks(Block& block);
/// With a field's key after it, the mark for an assignment to that field of the data. With none, to any field.
inline const std::string kAssigned = "assigns ";
void appendIf(Block& block, const ExprPtr& condition, Block then, Block otherwise, Place place);
void append(Block& block, Block more);

/// Calls `visit` on each node of an expression, which may be null, or of a block's values and conditions.
void forEachNode(const ExprPtr& expr, const std::function<void(const syntax::Expr&)>& visit);
void forEachNode(const Block& block, const std::function<void(const syntax::Expr&)>& visit);
void forEachStatement(const Block& block, const std::function<void(const syntax::Statement&)>& visit);
bool hasUnknown(const ExprPtr& expr);

}  // namespace fsmcheck::js
