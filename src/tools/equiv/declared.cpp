// Each side of a query is a spec of its own, cut from the one that declares it, so the two are never composed.
#include "tools/equiv/declared.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/budget.hpp"
#include "base/diagnostics.hpp"
#include "fsmcheck/equiv.hpp"
#include "syntax/printer.hpp"
#include "tools/equiv/hiding.hpp"
#include "tools/equiv/regex.hpp"

namespace fsmcheck::equiv {
namespace {

using Kind = syntax::Compared::Kind;

void dropFairness(syntax::Body& body) {
  body.fairness.clear();
  for (syntax::Repetition& loop : body.repetitions) dropFairness(loop.body);
}

Spec excerpt(const LoadedSpec& spec, const std::vector<syntax::Name>& names) {
  const syntax::File& whole = spec.tree;
  syntax::File file = whole;
  file.machines.clear();
  file.queries.clear();
  file.isExcerpt = true;
  dropFairness(file.body);
  std::vector<std::string> declared, chosen;
  for (const syntax::Machine& machine : whole.machines) declared.push_back(machine.name.text);
  for (const syntax::Name& name : names) {
    const size_t index = std::find(declared.begin(), declared.end(), name.text) - declared.begin();
    if (index == declared.size()) {
      fail(name.place, fmt::format("there is no machine '{}'", name.text), suggest(name.text, declared));
    }
    dropFairness(file.machines.emplace_back(whole.machines[index]).body);
    chosen.push_back(name.text);
  }
  const std::string title = fmt::format("{}", fmt::join(chosen, ", "));
  try {
    return specFromTree(std::move(file), title, spec.sources);
  } catch (const InputError& error) {
    std::vector<Diagnostic> errors = error.diagnostics();
    errors.push_back(diagnose(Diagnostic::Severity::Note, names.front().place,
                              fmt::format("{} is compared without the other machines", title),
                              "list the machines that it needs beside it"));
    throw InputError(std::move(errors));
  }
}

Spec specOf(const LoadedSpec& spec, const syntax::Compared& side) {
  return side.kind == Kind::Machines ? excerpt(spec, side.names) : spec.comparedFile(side.names.front());
}

}  // namespace

void answerDeclared(const LoadedSpec& spec, const model::Query& query, const Question& question,
                    const SolveOptions& options, Result& result) {
  const Budget clock;
  const syntax::Comparison& asked = *query.comparison;
  std::array<std::optional<Spec>, 2> specs;
  std::vector<const LoadedSpec*> loaded;
  for (size_t side = 0; side < 2; ++side) {
    if (asked.sides[side].kind != Kind::Regex)
      loaded.push_back(&specs[side].emplace(specOf(spec, asked.sides[side])).loaded());
  }
  const bool wantsProof = question.requireProof && !result.expect;
  CompareOptions how{asked.byLanguage || loaded.size() == 1, asked.refines, wantsProof ? std::nullopt : query.steps,
                     asked.byFailures};
  for (const syntax::ExprPtr& name : asked.hidden) {
    how.hidden.push_back(name->kind == syntax::ExprKind::Name ? name->text : syntax::print(*name));
    Hidden().add(how.hidden.back(), loaded, name->place);
  }
  for (size_t side = 0; side < 2; ++side) {
    const syntax::Name& regex = asked.sides[side].names[0];
    if (!specs[side]) specs[side] = specOfRegex(regex.text, *loaded[0], how.hidden, regex.place);
  }
  auto comparison = std::make_shared<const Comparison>(compare(specs[0].value(), specs[1].value(), how, options));

  result.engine = comparison->engine;
  result.method = comparison->method;
  result.shortest = comparison->shortest;
  switch (comparison->outcome) {
    case Comparison::Outcome::Equivalent:
      result.verdict = Verdict::None;
      result.proved = true;
      break;
    case Comparison::Outcome::Different:
    case Comparison::Outcome::Fault:
      result.verdict = comparison->outcome == Comparison::Outcome::Fault ? Verdict::Fault : Verdict::Found;
      result.trace = comparison->sides[comparison->shownBy].trace;
      break;
    case Comparison::Outcome::Unknown:
      result.clearedSteps = comparison->clearedSteps;
      if (how.steps && comparison->clearedSteps >= how.steps) result.verdict = Verdict::None;
  }
  result.ok = result.verdict == (result.expect ? Verdict::Found : Verdict::None);
  result.comparison = std::move(comparison);
  result.seconds = clock.secondsSpent();
}

}  // namespace fsmcheck::equiv
