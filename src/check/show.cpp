#include "check/show.hpp"

#include <algorithm>

#include "base/budget.hpp"
#include "base/diagnostics.hpp"
#include "model/build.hpp"
#include "model/data/text.hpp"
#include "syntax/parser.hpp"
#include "system/enabledness.hpp"
#include "system/stepper.hpp"
#include "system/timing.hpp"

namespace fsmcheck {

StateExpression::StateExpression(const LoadedSpec& spec, std::string text)
    : system_(&spec.system), text_(std::move(text)) {
  Diagnostics diagnostics;
  const syntax::ExprPtr expr = syntax::parseExpression(*spec.addText("expression", text_).source, diagnostics);
  try {
    value_ = model::buildStateValue(spec.model, *expr);
    Enabledness enabledness(spec.system);
    model::forEachTerm(value_, [&](Term& term) { term = enabledness.resolve(term); });
    for (Hazard& hazard : value_.hazards) hazard.when = enabledness.resolve(hazard.when);
  } catch (const Undecided& tooHard) {
    fail(expr->place, tooHard.what());
  }
}

Value StateExpression::valueIn(const State& state) const {
  const auto valuation = [&](Term term) { return evaluate(withEnabledAt(*system_, term, state), state); };
  const auto happens = [&](const Hazard& hazard) { return valuation(hazard.when).isTrue(); };
  if (std::ranges::any_of(value_.hazards, happens)) return {Value::Kind::Name, "(fault)"};
  return model::shownValue(value_, valuation);
}

ShownExpression StateExpression::along(const Execution& execution) const {
  ShownExpression shown{text_};
  const size_t states = execution.steps.size() + (execution.faults() ? 0 : 1);
  for (size_t i = 0; i < states; ++i) shown.values.push_back(valueIn(execution.state(i)));
  if (execution.lastWait > 0)
    shown.values.push_back(valueIn(advanced(*system_, execution.state(states - 1), execution.lastWait)));
  return shown;
}

std::vector<StateExpression> stateExpressions(const LoadedSpec& spec, const std::vector<std::string>& texts) {
  std::vector<StateExpression> all;
  all.reserve(texts.size());
  for (const std::string& text : texts) all.emplace_back(spec, text);
  return all;
}

}  // namespace fsmcheck
