#include "fsmcheck/mutate.hpp"

#include <algorithm>

#include "tools/ask/ask.hpp"
#include "tools/mutate/changes.hpp"

namespace fsmcheck {
namespace {

/// The question that notices it moves to the front, since it is likely to notice the next one too.
void judge(Mutant& mutant, const Spec& spec, std::vector<Question>& questions, const SolveOptions& options) {
  std::vector<model::Query> queries;
  queries.reserve(questions.size());
  for (const Question& question : questions) queries.push_back(queryOf(spec.loaded(), question));
  Asker asker(spec.loaded(), options);
  asker.expect(queries);
  mutant.status = Mutant::Status::Unnoticed;
  for (size_t i = 0; i < questions.size(); ++i) {
    const Result result = answerQuery(asker, spec.loaded(), queries[i], questions[i], options);
    if (result.verdict == Verdict::Unknown) mutant.status = Mutant::Status::Unknown;
    if (result.ok || result.verdict == Verdict::Unknown) continue;
    mutant.status = Mutant::Status::Noticed;
    mutant.noticedBy = result.name;
    std::rotate(questions.begin(), questions.begin() + i, questions.begin() + i + 1);
    return;
  }
}

}  // namespace

std::vector<Mutant> mutate(const Spec& spec, const std::vector<Question>& questions, const SolveOptions& options) {
  constexpr double kLeastSeconds = 2;
  constexpr double kSlowdown = 5;
  SolveOptions limited = options;
  limited.shortest = limited.certificates = false;
  std::vector<Question> passing;
  double seconds = kLeastSeconds;
  const std::vector<Result> results = spec.ask(questions, limited);
  for (size_t i = 0; i < questions.size(); ++i) {
    if (!results[i].ok) continue;
    passing.push_back(questions[i]);
    seconds = std::max(seconds, kSlowdown * results[i].seconds);
  }
  limited.timeoutSeconds = options.timeoutSeconds.value_or(seconds);

  std::vector<Mutant> mutants;
  forEachChange(spec.loaded(), [&](Mutant mutant, const syntax::File& tree) {
    try {
      if (!options.interrupt || !*options.interrupt)
        judge(mutant, specFromTree(tree, spec.path(), spec.loaded().sources, spec.loaded().options), passing, limited);
    } catch (const InputError&) {
      return;
    }
    mutants.push_back(std::move(mutant));
  });
  return mutants;
}

}  // namespace fsmcheck
