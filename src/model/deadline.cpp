#include "model/deadline.hpp"

#include <algorithm>

#include "base/diagnostics.hpp"

namespace fsmcheck::model {
namespace {

const Formula* firstDeadline(const Formula& formula) {
  if (formula.within) return &formula;
  for (const Formula& operand : formula.operands) {
    if (const Formula* found = firstDeadline(operand)) return found;
  }
  return nullptr;
}

bool speaksOfFuture(const Formula& formula) {
  return isFuture(formula.kind) || std::any_of(formula.operands.begin(), formula.operands.end(), speaksOfFuture);
}

/// `a implies (b implies c)` as `a and b implies c`.
Formula withOnePremise(Formula formula) {
  using Kind = Formula::Kind;
  if (formula.kind != Kind::Implies || formula.operands[1].kind != Kind::Implies) return formula;
  Formula inner = std::move(formula.operands[1]);
  inner.operands[0] = {.kind = Kind::And, .operands = {std::move(formula.operands[0]), std::move(inner.operands[0])}};
  return inner;
}

}  // namespace

bool mentionsDeadline(const Formula& formula) { return firstDeadline(formula) != nullptr; }

std::optional<Deadline> deadlineOf(const Formula& claim) {
  using Kind = Formula::Kind;
  Deadline deadline;
  const Formula* timed = &claim;
  if (!claim.within && claim.kind == Kind::Always && claim.operands[0].kind == Kind::Implies) {
    deadline.premise = &claim.operands[0].operands[0];
    timed = &claim.operands[0].operands[1];
    deadline.isNext = timed->kind == Kind::Next;
    if (deadline.isNext) timed = &timed->operands[0];
  }
  if (!timed->within) return std::nullopt;
  deadline.condition = &timed->operands[0];
  deadline.isLasting = timed->kind == Kind::Always;
  deadline.time = *timed->within;
  return deadline;
}

std::vector<Formula> splitDeadlines(const Formula& claim) {
  using Kind = Formula::Kind;
  const bool spreads = claim.kind == Kind::And || claim.kind == Kind::Implies || claim.kind == Kind::Next ||
                       (claim.kind == Kind::Always && !claim.within);
  if (!spreads || !mentionsDeadline(claim)) return {claim};
  std::vector<Formula> parts;
  for (size_t i = claim.kind == Kind::Implies ? 1 : 0; i < claim.operands.size(); ++i) {
    for (Formula& part : splitDeadlines(claim.operands[i])) {
      if (claim.kind == Kind::And) {
        parts.push_back(std::move(part));
        continue;
      }
      Formula outer{.kind = claim.kind, .place = claim.place, .premise = claim.premise};
      if (claim.kind == Kind::Implies) outer.operands.push_back(claim.operands[0]);
      if (claim.kind == Kind::Always && part.within) {
        const Formula* atom = &part;
        while (!atom->operands.empty()) atom = &atom->operands[0];
        if (!atom->atom.isNull()) {
          const Formula always{.atom = atom->atom.store().boolean(true), .place = part.place};
          part = {.kind = Kind::Implies, .operands = {always, part}, .place = part.place};
        }
      }
      outer.operands.push_back(std::move(part));
      parts.push_back(mentionsDeadline(outer) ? withOnePremise(std::move(outer)) : std::move(outer));
    }
  }
  return parts;
}

Formula withTime(Formula claim, std::optional<int64_t> time) {
  Formula* timed = &claim;
  while (!timed->within) timed = &timed->operands.back();
  timed->within = time;
  return claim;
}

void checkDeadlines(const Query& query) {
  if (!mentionsDeadline(query.formula)) return;
  for (const Formula& claim : splitDeadlines(query.formula)) {
    const Formula* first = firstDeadline(claim);
    if (!first) continue;
    const std::optional<Deadline> deadline = deadlineOf(claim);
    if (query.kind != QueryKind::Check || !deadline) {
      fail(first->place, "'within' cannot stand here",
           "it must be a whole 'check', or the conclusion of one: 'always (q implies eventually within 5 p)'");
    }
    for (const Formula* part : {deadline->premise, deadline->condition}) {
      if (part && speaksOfFuture(*part))
        fail(part->place, "this looks forward, which it cannot do in a deadline", "use a state, an event or 'once'");
    }
  }
}

}  // namespace fsmcheck::model
