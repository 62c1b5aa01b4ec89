// fsmcheck check: every query of every spec.
#include <algorithm>
#include <filesystem>

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/diagnostics.hpp"
#include "base/internal_error.hpp"
#include "cli/answers.hpp"
#include "cli/ci.hpp"
#include "cli/layout_worker.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "cli/process.hpp"
#include "cli/vitest.hpp"
#include "cli/watchdog.hpp"
#include "fsmcheck/info.hpp"
#include "report/html/page.hpp"
#include "report/verdict_text.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kPaths{"PATH", "", "A spec, or a folder to search for .fsm files; by default this folder",
                        Option::Times::Any};
constexpr Option kShard{"--shard", "I/N", "Answer only part I of N, counted from 1; the split is the same everywhere"};
constexpr Option kHtml{"--html", "F.html",
                       "Write a page with the verdicts, the diagrams and each trace to step through"};
constexpr Option kMutate{"--mutate", "", "List the changes to a guard, target or assignment that no query notices"};

/// One of several parts of the queries. A query's part follows from its name and its file's, without the folder, so
/// it stays put when others come and go and however the path is spelled.
class Shard {
 public:
  explicit Shard(const Arguments& arguments) {
    if (!arguments.has(kShard)) return;
    const std::string text = arguments.text(kShard);
    const size_t slash = text.find('/');
    if (slash == std::string::npos || !absl::SimpleAtoi(text.substr(0, slash), &index_) ||
        !absl::SimpleAtoi(text.substr(slash + 1), &count_) || index_ < 1 || index_ > count_) {
      refuse(kShard, "I/N with I from 1 to N, as in 2/4", text);
    }
  }

  bool holds(const std::string& path, const report::Sweep& sweep, const std::string& query) const {
    const std::string key = std::filesystem::path(path).filename().string() + '/' + report::sweepSuffix(sweep) + query;
    uint64_t hash = 0xcbf29ce484222325;  // FNV-1a, since the standard and Abseil hashes may change.
    for (const unsigned char byte : key) hash = (hash ^ byte) * 0x100000001b3;
    return (hash ^ (hash >> 32)) % count_ == index_ - 1;
  }

 private:
  uint64_t index_ = 1;
  uint64_t count_ = 1;
};

class Check {
 public:
  explicit Check(const Arguments& arguments)
      : arguments_(arguments),
        shard_(arguments),
        answers_(arguments, Answers::Traces::OfFailures),
        variants_(variants(arguments)) {}

  Exit run() {
    const auto paths = arguments_.has(kPaths) ? arguments_.all(kPaths) : std::vector<std::string>{"."};
    const std::vector<std::string> files = findSpecsUnder(paths);
    checkAll(files);
    if (declared_ == 0 && unchecked_.empty()) {
      throw InputError(
          fmt::format("there is no {} in {}", files.empty() ? ".fsm file" : "query", report::joined(paths)),
          "a spec declares queries with 'run', 'reach' and 'check'");
    }
    return conclude();
  }

 private:
  void checkAll(const std::vector<std::string>& files) {
    size_t next = 0;
    const auto leaveTheRest = [&](const std::string& reason) {
      for (; next < files.size(); ++next) leave(files[next], InputError(reason), report::Case::Outcome::Undecided);
    };
    const LastWords lastWords([&](const std::string& reason) {
      answers_.abandon(reason);
      leaveTheRest(reason);
      return conclude();
    });
    const std::vector<std::vector<Variant>> variantsByFile = variantsOfEach(files);
    while (next < files.size()) {
      for (const Variant& variant : variantsByFile[next]) {
        if (interrupted()) {
          const auto held = holdWatchdog();
          return leaveTheRest("interrupted");
        }
        checkSpec(files[next], variant);
      }
      const auto held = holdWatchdog();
      ++next;
    }
  }

  void leave(const std::string& file, const InputError& why, report::Case::Outcome outcome) {
    const auto held = holdWatchdog();
    unchecked_.emplace_back(report::caseOf(file, why)).outcome = outcome;
    if (outcome == report::Case::Outcome::Undecided) unchecked_.back().rule = "undecided";
    page_.add(file, why);
  }

  size_t countUnchecked(report::Case::Outcome outcome) const {
    return std::count_if(unchecked_.begin(), unchecked_.end(),
                         [&](const auto& each) { return each.outcome == outcome; });
  }

  Exit conclude() {
    const auto held = holdWatchdog();
    const bool isAllBad = answers_.all().empty() && countUnchecked(report::Case::Outcome::Unread) > 0;
    const Exit exit = isAllBad ? Exit::BadInput : finish();
    if (wantsCiReports(arguments_)) {
      std::vector<report::Case> cases = answers_.cases();
      cases.insert(cases.end(), unchecked_.begin(), unchecked_.end());
      writeCiReports(arguments_, cases);
    }
    if (arguments_.has(kHtml)) replaceFile(arguments_.text(kHtml), page_.text(answers_.all()));
    return exit;
  }

  /// Among several specs, -D applies to those that have the constant, and some must.
  std::vector<std::vector<Variant>> variantsOfEach(const std::vector<std::string>& files) const {
    const LoadOptions& given = variants_.front().options;
    std::vector<std::vector<Variant>> all(files.size(), variants_);
    if (files.size() < 2 || given.constants.empty()) return all;
    std::vector<std::string> known;
    bool isEachRead = true;
    for (size_t i = 0; i < files.size(); ++i) {
      try {
        const auto constants = Budget(loadingLimits()).enforce([&] { return constantsOf(files[i], given); });
        all[i] = variants(arguments_, constants);
        known.insert(known.end(), constants.begin(), constants.end());
      } catch (const std::runtime_error&) {
        all[i].resize(1);  // Loading it will say what is wrong.
        isEachRead = false;
      }
    }
    for (const auto& [name, value] : given.constants) {
      if (isEachRead && std::find(known.begin(), known.end(), name) == known.end()) {
        throw InputError(fmt::format("no spec has a constant '{}'", name), suggest(name, known));
      }
    }
    return all;
  }

  /// A bad spec does not hide the answers of the others.
  void checkSpec(const std::string& file, const Variant& variant) {
    try {
      const Spec spec = loadSpec(file, variant.options);
      std::vector<Question> questions = spec.questions();
      declared_ += questions.size();
      std::erase_if(questions, [&](const Question& q) { return !shard_.holds(file, variant.sweep, q.name); });
      if (questions.empty()) return;
      answers_.say(report::printable(spec.path()) + report::sweepSuffix(variant.sweep) + '\n');
      answers_.ask(spec, variant.sweep, questions);
      if (arguments_.has(kHtml)) {
        const auto held = holdWatchdog();
        const Budget budget(answers_.options());
        page_.add(spec, std::span(answers_.all()).last(questions.size()), layouts_.within(budget));
      }
      if (arguments_.has(kMutate)) answers_.mutate(spec, variant.sweep, std::move(questions));
      show(warnOfUnusedEvents(spec, answers_.options()));
      answers_.say("\n");
    } catch (const InputError& error) {
      show(error.diagnostics());
      leave(file, error, report::Case::Outcome::Unread);
    } catch (const Undecided& reason) {
      show(Diagnostic::Severity::Error, std::string("undecided: ") + reason.what());
      answers_.abandon(reason.what());
      leave(file, InputError(reason.what()), report::Case::Outcome::Undecided);
    } catch (const std::logic_error& bug) {
      const InputError error = internalError(bug, file);
      show(error.diagnostics());
      answers_.abandon("internal error");
      leave(file, error, report::Case::Outcome::Unread);
    }
  }

  Exit finish() const {
    answers_.say(report::summaryLine(answers_.all(), outputStyle()));
    Exit exit = answers_.finish();
    if (const size_t left = countUnchecked(report::Case::Outcome::Undecided); left > 0) {
      show(Diagnostic::Severity::Error,
           fmt::format("{} with {} left", interrupted() ? "interrupted" : "stopped", report::counted(left, "spec")));
      exit = worse(exit, Exit::Undecided);
    }
    if (const size_t unread = countUnchecked(report::Case::Outcome::Unread); unread > 0) {
      show(Diagnostic::Severity::Error, fmt::format("{} could not be checked", report::counted(unread, "spec")));
      exit = Exit::BadInput;
    }
    return exit;
  }

  const Arguments& arguments_;
  Shard shard_;
  Answers answers_;
  report::Page page_;
  LayoutWorker layouts_;
  std::vector<Variant> variants_;
  std::vector<report::Case> unchecked_;  // Specs with errors, and those that a limit or Ctrl-C has cut short.
  size_t declared_ = 0;                  // Queries, those of other shards too.
};

}  // namespace

Command checkCommand() {
  return {"check",
          "Answer every query of every spec under the paths",
          {{"Arguments", {kPaths, kShard, kMutate, kHtml, kVitest, kJson}},
           ciGroup(),
           questionGroup(),
           loadGroup(),
           solveGroup()},
          {"check specs/", "check philosophers.fsm -D N=2..5", "check specs/ --shard 2/4 --timeout 60",
           "check specs/ --junit report.xml --sarif report.sarif", "check triage.fsm --mutate"},
          [](const Arguments& arguments) { return Check(arguments).run(); }};
}

}  // namespace fsmcheck::cli
