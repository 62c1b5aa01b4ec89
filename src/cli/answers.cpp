#include "cli/answers.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/diagnostics.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "cli/process.hpp"
#include "cli/vitest.hpp"
#include "cli/watchdog.hpp"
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
  adjusted({}, arguments);    // A bad value is refused before any work is done.
  options_.deadline.reset();  // Each query has the whole timeout.
}

void Answers::say(const std::string& line) const {
  if (!arguments_.has(kJson)) print(line);
}

void Answers::ask(const Spec& spec, const report::Sweep& sweep, std::vector<Question> questions,
                  const std::string& suffix) {
  if (arguments_.has(kVitest)) chooseForVitest(spec);
  constexpr size_t kWidestTitle = 32;
  size_t titleWidth = 0;
  for (Question& question : questions) {
    question = adjusted(std::move(question), arguments_);
    titleWidth = std::max(titleWidth, std::min(kWidestTitle, report::displayWidth(question.name + suffix)));
  }
  auto held = holdWatchdog();
  pending_.clear();
  for (const Question& each : questions) {
    const bool expect = each.expect.value_or(each.kind == QueryKind::Run || each.kind == QueryKind::Reach);
    pending_.push_back({spec.path(), sweep, {each.name, {spec.path()}, each.kind, each.steps, expect}});
  }
  held.unlock();
  auto question = questions.begin();
  const auto take = [&](const Result& result) {
    auto taking = holdWatchdog();
    if (!pending_.empty()) pending_.pop_front();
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
      taking.unlock();
      WhyNot why = whyNot(spec, *question, options_);
      taking.lock();
      answer.whyNot = std::move(why);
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
  report::Mutation mutation{spec.path(), sweep, fsmcheck::mutate(spec, questions, options_)};
  const auto held = holdWatchdog();
  mutations_.push_back(std::move(mutation));
  say(report::mutationText(mutations_.back(), outputStyle()));
}

void Answers::abandon(const std::string& reason) {
  const auto held = holdWatchdog();
  for (report::Answer& answer : std::exchange(pending_, {})) {
    answer.result.method = reason;
    say(report::verdictLine(answer.result, answer.result.name + report::sweepSuffix(answer.sweep), 0, outputStyle()));
    all_.push_back(std::move(answer));
  }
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
  const auto held = holdWatchdog();
  if (arguments_.has(kJson)) print(report::resultsJson(all_, mutations_));
  if (const std::string path = certificatePath(arguments_); !path.empty()) writeCertificate(path);
  if (driven_) writeVitestTests();
  Exit exit = Exit::Ok;
  for (const report::Answer& answer : all_) {
    const report::Status status = report::statusOf(answer.result);
    if (status != report::Status::Passed) {
      exit = worse(exit, status == report::Status::Failed ? Exit::Failed : Exit::Undecided);
    }
  }
  return exit;
}

void Answers::chooseForVitest(const Spec& spec) {
  if (driven_ && &driven_->loaded() != &spec.loaded())
    throw InputError("--vitest writes the tests of one spec", "name one file, and one value for each constant");
  checkVitestOption(arguments_, spec);
  const auto held = holdWatchdog();
  driven_ = spec;
}

void Answers::writeVitestTests() const {
  std::vector<TitledTrace> tests;
  for (const report::Answer& answer : all_) {
    const Result& result = answer.result;
    if (result.trace && !result.comparison && (traces_ == Traces::All || !result.ok))
      tests.push_back({fmt::format("{}: {}", result.name, report::verdictText(result)), *result.trace});
  }
  writeVitestFile(arguments_, *driven_, tests);
}

void Answers::writeCertificate(const std::string& path) const {
  std::string text;
  std::vector<std::string> lacking;
  for (const report::Answer& answer : all_) {
    if (!answer.result.proved) continue;
    const std::string title =
        report::printable(answer.file + ": " + answer.result.name + report::sweepSuffix(answer.sweep));
    if (answer.result.certificate.empty()) lacking.push_back(title);
    text += answer.result.certificate.empty() ? fmt::format("; {} is proved, but has no certificate here.\n\n", title)
                                              : fmt::format("; {}\n{}\n", title, answer.result.certificate);
  }
  // It is written even so, or the proofs of an earlier run would pass for these.
  replaceFile(path, text.empty() ? "; Nothing was proved.\n" : text);
  if (text.empty()) show(Diagnostic::Severity::Warning, fmt::format("{} has no certificate: nothing was proved", path));
  if (lacking.empty()) return;
  show(Diagnostic::Severity::Warning, fmt::format("{} lacks a certificate for {}", path, report::joined(lacking)),
       "only a proof by induction has one, and none with clocks or of an equiv; --timeout sets how long one is looked "
       "for");
}

std::vector<OptionGroup> oneQueryGroups(const Option& subject) {
  return {{"Arguments", {subject, kFileOfQuery, kVitest, kJson}}, questionGroup(), loadGroup(), solveGroup()};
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
  Exit exit = Exit::Ok;
  try {
    const LastWords lastWords([&](const std::string& reason) {
      answers.abandon(reason);
      return answers.finish();
    });
    for (const Variant& variant : all) {
      if (interrupted()) throw Undecided("interrupted");
      askAnyReading(answers, loadSpec(path, variant.options), variant, text, kind);
    }
  } catch (const Undecided& reason) {
    show(Diagnostic::Severity::Error, std::string("undecided: ") + reason.what());
    answers.abandon(reason.what());
    exit = Exit::Undecided;
  }
  return worse(exit, answers.finish());
}

}  // namespace fsmcheck::cli
