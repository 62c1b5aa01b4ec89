// What the readers have found: mistakes that the text shows, and remarks that count where a trace leads to them.
#include <algorithm>

#include <fmt/core.h>

#include "model/build.hpp"
#include "system/monitor.hpp"
#include "tools/lint/linter.hpp"

namespace fsmcheck {
namespace {

/// Nothing where its names mean something else, as in a spec that imports two machines which both have them.
std::optional<Formula> conditionOf(const model::Model& model, const syntax::ExprPtr& expr, Place place) {
  try {
    return expr ? std::optional(model::buildQuery(model, {QueryKind::Reach, {{}, place}, {expr}}).formula)
                : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void addRemark(Linter& linter, const syntax::Remark& remark) {
  const Probe::Wording wording{remark.place, remark.message, remark.hint};
  const std::optional<Formula> when = conditionOf(linter.model, remark.when, remark.place);
  if (!when) return linter.report(remark.rule, wording, {}, {}, remark.sure && !remark.when);
  const auto goal = [&linter, when] {
    return counterexampleGoal(linter.spec.system, linter.enabledness, never(*when), std::nullopt);
  };
  const auto word = [&model = linter.model, wording](const Execution& witness) {
    Probe::Wording own = wording;
    const uint32_t event = witness.steps.empty() ? kNone : witness.steps.back().event;
    if (event != kNone) own.subject = fmt::format("{}: {}", model.events[event].name, own.message);
    return own;
  };
  linter.add(
      {remark.rule, remark.place, {}, "whether a run gets here, where " + remark.message, goal, word, remark.sure});
}

}  // namespace

void findRemarks(Linter& linter) {
  for (const Diagnostic& warning : linter.spec.warnings) {
    if (!warning.rule.empty()) linter.report({.rule = warning.rule, .diagnostic = warning});
  }
  for (const syntax::Remark& remark : linter.spec.tree.remarks) {
    addRemark(linter, remark);
    const std::optional<Formula> after = conditionOf(linter.model, remark.aftermath, remark.place);
    if (after && after->kind == Formula::Kind::StateAtom) linter.explained = linter.explained || after->atom;
    if (after && after->kind == Formula::Kind::StepAtom) linter.explainingStep = linter.explainingStep || after->atom;
  }
}

}  // namespace fsmcheck
