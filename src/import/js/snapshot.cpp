#include "import/js/snapshot.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "import/js/data.hpp"

namespace fsmcheck::js {
namespace {

using syntax::Expr;
using syntax::Statement;
using Names = std::set<std::string>;

/// A mark is a Primed node, which no action may otherwise hold, with the snapshot as its text.
bool isReadAt(const Expr& expr, const std::string& snapshot) {
  return expr.kind == ExprKind::Primed && expr.text == snapshot;
}

/// Puts each statement after those that read what it writes, as far as cycles allow.
Block reordered(Block block, const std::string& snapshot) {
  struct Access {
    Block statement;
    Names reads;
    Names writes;
  };
  std::vector<Access> pending;
  std::multiset<std::string> reads;
  for (Statement& statement : block) {
    Access& access = pending.emplace_back(Access{{std::move(statement)}});
    forEachNode(access.statement, [&](const Expr& expr) {
      if (isReadAt(expr, snapshot)) access.reads.insert(expr.operands[0]->text);
    });
    forEachStatement(access.statement, [&](const Statement& inner) {
      if (inner.target) access.writes.insert(inner.target->text);
    });
    reads.insert(access.reads.begin(), access.reads.end());
  }
  block.clear();
  while (!pending.empty()) {
    auto next = std::find_if(pending.begin(), pending.end(), [&](const Access& access) {
      return std::all_of(access.writes.begin(), access.writes.end(),
                         [&](const std::string& name) { return reads.count(name) == access.reads.count(name); });
    });
    if (next == pending.end()) next = pending.begin();
    for (const std::string& name : next->reads) reads.erase(reads.find(name));
    append(block, std::move(next->statement));
    pending.erase(next);
  }
  return block;
}

struct Rewriter {
  std::string snapshot;
  Data& data;
  std::map<std::string, std::string> copies;

  ExprPtr rewrite(const ExprPtr& expr, const Names& written) {
    if (!expr || expr->operands.empty() || expr->kind == ExprKind::Unknown) return expr;
    if (isReadAt(*expr, snapshot)) {
      const std::string& name = expr->operands[0]->text;
      if (!written.contains(name)) return expr->operands[0];
      return readAt(0, copies[name] = data.copyOf(name, snapshot), expr->place);
    }
    Expr result = *expr;
    for (ExprPtr& operand : result.operands) operand = rewrite(operand, written);
    return std::make_shared<const Expr>(std::move(result));
  }

  void rewrite(Block& block, Names& written) {
    for (Statement& statement : block) {
      statement.value = rewrite(statement.value, written);
      if (statement.target) written.insert(statement.target->text);
      if (statement.kind != Statement::Kind::If) continue;
      Names otherwise = written;
      rewrite(statement.body, written);
      rewrite(statement.otherwise, otherwise);
      written.merge(otherwise);
    }
  }
};

}  // namespace

ExprPtr readAt(unsigned snapshot, const std::string& variable, Place place) {
  ExprPtr name = syntax::leaf(ExprKind::Name, variable, place);
  if (snapshot == 0) return name;
  return std::make_shared<const Expr>(Expr{ExprKind::Primed, std::to_string(snapshot), {name}, place});
}

Block resolveSnapshot(Block block, unsigned snapshot, Order order, Data& data) {
  Rewriter rewriter{std::to_string(snapshot), data};
  if (order == Order::Free) block = reordered(std::move(block), rewriter.snapshot);
  Names written;
  rewriter.rewrite(block, written);
  for (const auto& [original, copy] : rewriter.copies) {
    const Place place = block.front().place;
    block.insert(block.begin(), assignment(copy, readAt(0, original, place), place));
    block.push_back(assignment(copy, data.restingValue(original), place));  // So that it tells no two states apart.
  }
  return block;
}

}  // namespace fsmcheck::js
