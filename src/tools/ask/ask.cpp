#include "tools/ask/ask.hpp"

#include "check/trust.hpp"
#include "tools/equiv/declared.hpp"

namespace fsmcheck {

Result answerQuery(Asker& asker, const LoadedSpec& spec, const model::Query& query, const Question& question,
                   const SolveOptions& options) {
  if (!query.comparison) {
    Result result = asker.ask(query, question);
    if (result.verdict == Verdict::None) result.assumptions = assumptionsBehind(spec, query);
    return result;
  }
  Result result = unanswered(spec, query, question);
  equiv::answerDeclared(spec, query, question, options, result);
  return result;
}

Result Spec::ask(const Question& question, const SolveOptions& options) const {
  return std::move(ask(std::vector{question}, options)[0]);
}

std::vector<Result> Spec::ask(const std::vector<Question>& questions, const SolveOptions& options,
                              const std::function<void(const Result&)>& onResult) const {
  std::vector<model::Query> queries;
  queries.reserve(questions.size());
  for (const Question& question : questions) queries.push_back(queryOf(*loaded_, question));
  auto asker = std::make_unique<Asker>(*loaded_, options);
  if (queries.size() > 1) asker->expect(queries);
  std::vector<Result> results;
  for (size_t i = 0; i < queries.size(); ++i) {
    results.push_back(answerQuery(*asker, *loaded_, queries[i], questions[i], options));
    if (onResult) onResult(results.back());
  }
  if (asker->hasRaced()) loaded_->reaper->discard(std::move(asker));
  return results;
}

}  // namespace fsmcheck
