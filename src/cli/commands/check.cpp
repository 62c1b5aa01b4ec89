// fsmcheck check: every query of every spec.
#include <filesystem>

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "cli/answers.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "cli/process.hpp"
#include "report/verdict_text.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kPaths{"PATH", "", "A spec, or a folder to search for .fsm files; by default this folder",
                        Option::Times::Any};
constexpr Option kShard{"--shard", "I/N", "Answer only part I of N, counted from 1; the split is the same everywhere"};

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
    const std::string key = std::filesystem::path(path).filename().string() + '/' + report::sweepText(sweep) + query;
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
      : arguments_(arguments), shard_(arguments), answers_(arguments, Answers::Traces::OfFailures) {}

  Exit run() {
    const std::vector<Variant> all = variants(arguments_);
    const auto paths = arguments_.has(kPaths) ? arguments_.all(kPaths) : std::vector<std::string>{"."};
    const std::vector<std::string> files = findSpecsUnder(paths);
    for (const std::string& file : files) {
      for (const Variant& variant : all) checkSpec(file, variant);
    }
    if (declared_ == 0 && unread_ == 0 && skipped_ == 0) {
      throw InputError(
          fmt::format("there is no {} in {}", files.empty() ? ".fsm file" : "query", report::joined(paths)),
          "a spec declares queries with 'run', 'reach' and 'check'");
    }
    if (answers_.all().empty() && unread_ > 0) return Exit::BadInput;

    answers_.say(report::summaryLine(answers_.all(), outputStyle()));
    Exit exit = answers_.finish();
    if (skipped_ > 0) {
      show(Diagnostic::Severity::Error, fmt::format("interrupted with {} left", report::counted(skipped_, "spec")));
      exit = worse(exit, Exit::Undecided);
    }
    if (unread_ > 0) {
      show(Diagnostic::Severity::Error, fmt::format("{} could not be checked", report::counted(unread_, "spec")));
      exit = Exit::BadInput;
    }
    return exit;
  }

 private:
  /// A bad spec does not hide the answers of the others.
  void checkSpec(const std::string& file, const Variant& variant) {
    if (interrupted()) {
      ++skipped_;
      return;
    }
    try {
      const Spec spec = loadSpec(file, variant.options);
      std::vector<Question> questions = spec.questions();
      declared_ += questions.size();
      std::erase_if(questions, [&](const Question& q) { return !shard_.holds(file, variant.sweep, q.name); });
      if (questions.empty()) return;
      const std::string sweep = variant.sweep.empty() ? "" : fmt::format(" [{}]", report::sweepText(variant.sweep));
      answers_.say(report::printable(spec.path()) + sweep + '\n');
      answers_.ask(spec, variant.sweep, std::move(questions));
      answers_.say("\n");
    } catch (const InputError& error) {
      show(error.diagnostics());
      ++unread_;
    }
  }

  const Arguments& arguments_;
  Shard shard_;
  Answers answers_;
  size_t declared_ = 0;  // Queries, those of other shards too.
  size_t unread_ = 0;    // Specs with errors.
  size_t skipped_ = 0;   // Specs that Ctrl-C came before.
};

}  // namespace

Command checkCommand() {
  return {"check",
          "Answer every query of every spec under the paths",
          {{"Arguments", {kPaths, kShard, kJson}}, questionGroup(), loadGroup(), solveGroup()},
          {"check specs/", "check philosophers.fsm -D N=2..5", "check specs/ --shard 2/4 --timeout 60"},
          [](const Arguments& arguments) { return Check(arguments).run(); }};
}

}  // namespace fsmcheck::cli
