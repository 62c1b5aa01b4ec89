// Spec::ask.
#include "query/asker.hpp"

namespace fsmcheck {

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
    results.push_back(asker->ask(queries[i], questions[i]));
    if (onResult) onResult(results.back());
  }
  if (asker->hasRaced()) loaded_->reaper->discard(std::move(asker));
  return results;
}

}  // namespace fsmcheck
