#include "cli/answers.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "cli/process.hpp"
#include "fsmcheck/formats.hpp"
#include "fsmcheck/paths.hpp"
#include "report/equiv.hpp"
#include "report/json.hpp"
#include "report/trace_text.hpp"
#include "report/verdict_text.hpp"
#include "report/why_not.hpp"

namespace fsmcheck::cli {
namespace {

constexpr uint64_t kMaxInstances = 1'000'000;

/// The ways to understand `text`, the likeliest first. `reach` is after a condition, the others after a query.
std::vector<Question> readings(const Spec& spec, const std::string& text, QueryKind kind) {
  const Question usual = questionFor(spec, text, kind);
  if (kind == QueryKind::Reach && !usual.formula) return {{text, kind, text}, usual};
  return {usual};
}

/// Asks the first reading that makes sense. If none does, the text may be a misspelled name of a query.
void askAnyReading(Answers& answers, const Spec& spec, const Variant& variant, const std::string& text,
                   QueryKind kind) {
  const std::string suffix = report::sweepSuffix(variant.sweep);
  std::vector<Diagnostic> errors;
  for (const Question& question : readings(spec, text, kind)) {
    try {
      return answers.ask(spec, variant.sweep, {question}, suffix);
    } catch (const InputError& error) {
      if (errors.empty()) errors = error.diagnostics();
    }
  }
  std::vector<std::string> names = queryNames(spec);
  names.emplace_back("trace");
  if (const std::string nearest = suggest(text, names); !nearest.empty() && !spec.hasQuery(text)) {
    throw InputError(fmt::format("{} has no query '{}'", spec.path(), text), nearest);
  }
  throw InputError(std::move(errors));
}

}  // namespace

Answers::Answers(const Arguments& arguments, Traces traces)
    : arguments_(arguments), traces_(traces), options_(solveOptions(arguments)) {
  adjusted({}, arguments);  // A bad value is refused before any work is done.
}

void Answers::say(const std::string& line) const {
  if (!arguments_.has(kJson)) print(line);
}

void Answers::ask(const Spec& spec, const report::Sweep& sweep, std::vector<Question> questions,
                  const std::string& suffix) {
  constexpr size_t kWidestTitle = 32;
  size_t titleWidth = 0;
  for (Question& question : questions) {
    question = adjusted(std::move(question), arguments_);
    titleWidth = std::max(titleWidth, std::min(kWidestTitle, report::displayWidth(question.name + suffix)));
  }
  auto question = questions.begin();
  const auto take = [&](const Result& result) {
    if (result.comparison) show(result.comparison->warnings);
    report::Answer& answer = all_.emplace_back(report::Answer{spec.path(), sweep, result});
    if (!arguments_.has(kJson)) {
      std::string text = report::verdictLine(result, result.name + suffix, titleWidth, outputStyle());
      if (result.trace && (traces_ == Traces::All || !result.ok)) {
        text += result.comparison ? report::comparisonDetails(*result.comparison, outputStyle())
                                  : report::traceText(*result.trace, spec.path(), outputStyle());
      }
      print(text);
    }
    // That can take longer than the answer did, which a program that reads only the verdict should not wait for.
    if (result.verdict == Verdict::None && result.expect && !result.comparison &&
        (!arguments_.has(kJson) || arguments_.has(kWhy))) {
      answer.whyNot = whyNot(spec, *question, options_);
      say(report::whyNotText(*answer.whyNot, spec.path(), outputStyle()));
    }
  };
  if (!arguments_.has(kInstances) && !arguments_.has(kSeed)) {
    spec.ask(questions, options_, [&](const Result& result) {
      take(result);
      ++question;
    });
    return;
  }
  const InstanceOptions wanted{arguments_.count(kInstances, 1, kMaxInstances).value_or(1), arguments_.count(kSeed)};
  const std::vector<Result> results = findInstances(spec, *question, wanted, options_);
  std::for_each(results.begin(), results.end(), take);
  if (results.size() < wanted.count && results.back().verdict == Verdict::Found) say("There is no other instance.\n");
}

void Answers::mutate(const Spec& spec, const report::Sweep& sweep, std::vector<Question> questions) {
  for (Question& question : questions) question = adjusted(std::move(question), arguments_);
  mutations_.push_back({spec.path(), sweep, fsmcheck::mutate(spec, questions, options_)});
  say(report::mutationText(mutations_.back(), outputStyle()));
}

std::vector<report::Case> Answers::cases() const {
  std::vector<report::Case> cases;
  for (const report::Answer& answer : all_) cases.push_back(report::caseOf(answer));
  for (const report::Mutation& mutation : mutations_) {
    for (const Mutant& mutant : mutation.mutants) {
      if (mutant.status == Mutant::Status::Unnoticed) cases.push_back(report::caseOf(mutation.file, mutant));
    }
  }
  return cases;
}

Exit Answers::finish() const {
  if (arguments_.has(kJson)) print(report::resultsJson(all_, mutations_));
  if (const std::string path = certificatePath(arguments_); !path.empty()) writeCertificate(path);
  Exit exit = Exit::Ok;
  for (const report::Answer& answer : all_) {
    const report::Status status = report::statusOf(answer.result);
    if (status != report::Status::Passed) {
      exit = worse(exit, status == report::Status::Failed ? Exit::Failed : Exit::Undecided);
    }
  }
  return exit;
}

void Answers::writeCertificate(const std::string& path) const {
  std::vector<std::string> scripts;
  for (const report::Answer& answer : all_) {
    if (answer.result.certificate.empty()) continue;
    const std::string title = report::printable(answer.file + ": " + answer.result.name);
    scripts.push_back(fmt::format("; {}\n{}", title, answer.result.certificate));
  }
  if (!scripts.empty()) return replaceFile(path, report::joined(scripts, "\n(reset)\n"));
  show(Diagnostic::Severity::Warning, fmt::format("{} is not written: nothing was proved by induction", path),
       "--engine smt proves by induction where it can");
}

std::vector<OptionGroup> oneQueryGroups(const Option& subject) {
  return {{"Arguments", {subject, kFileOfQuery, kJson}}, questionGroup(), loadGroup(), solveGroup()};
}

Exit answerOne(const Arguments& arguments, const std::string& text, QueryKind kind, Answers answers) {
  const auto isFile = [](const std::string& word) {
    std::error_code isMissing;
    return std::filesystem::exists(findFile(word), isMissing);
  };
  if (hasSpecExtension(text) && isFile(text) && !isFile(arguments.text(kFileOfQuery))) {
    throw InputError(fmt::format("{} is a file, and the question comes before it", text),
                     fmt::format("'fsmcheck check {}' answers all its queries", text));
  }
  const std::vector<Variant> all = variants(arguments);
  const std::string path =
      arguments.has(kFileOfQuery) ? arguments.text(kFileOfQuery) : findSpecWith(text, all.front().options);
  for (const Variant& variant : all) {
    askAnyReading(answers, loadSpec(path, variant.options), variant, text, kind);
    if (interrupted() && &variant != &all.back()) return worse(answers.finish(), Exit::Undecided);
  }
  return answers.finish();
}

}  // namespace fsmcheck::cli
