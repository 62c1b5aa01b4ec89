// Lints many machines at once. Each is loaded and asked on one thread, which suits the small ones that code is full of.
#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <tuple>

#include <absl/functional/function_ref.h>
#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/diagnostics.hpp"
#include "base/internal_error.hpp"
#include "check/loaded_spec.hpp"
#include "fsmcheck/files.hpp"
#include "fsmcheck/formats.hpp"
#include "fsmcheck/lint.hpp"
#include "tools/lint/codebase/baseline.hpp"
#include "tools/lint/codebase/config.hpp"

namespace fsmcheck {
namespace {

constexpr double kSecondsForLone = 60;
constexpr double kSecondsForEach = 2;

/// Calls `work` with each number below `count`, on the calling thread and on up to `threads - 1` others.
void inParallel(size_t count, size_t threads, absl::FunctionRef<void(size_t)> work) {
  std::atomic<size_t> next = 0;
  const auto drain = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < std::min(count, threads); ++i) others.push_back(std::async(std::launch::async, drain));
  drain();
  for (std::future<void>& other : others) other.get();
}

struct SourceFile {
  std::string path;
  bool isNamed = false;  // Rather than found by a search.
  const LintConfig* config = nullptr;
};

/// One machine to lint, and what has come of it.
struct LintJob {
  const SourceFile* file = nullptr;
  MachineInFile listed;
  LintedMachine result;
  std::vector<std::string> filesRead;
  std::set<std::string> constants;  // Those of the given ones that it has.
  bool isDone = false;
};

class CodebaseLinter {
 public:
  CodebaseLinter(const LintOptions& options, const SolveOptions& solving)
      : options_(options), solving_(solving), budget_(solving), configs_(options) {}

  CodebaseLint run(const std::vector<std::string>& paths) && {
    std::optional<Baseline> baseline;
    if (!options_.baseline.empty()) baseline = Baseline::read(options_.baseline);
    findFiles(paths);
    listJobs();
    lintAll();
    gather();
    if (baseline) std::move(*baseline).applyTo(found_);
    return std::move(found_);
  }

 private:
  void findFiles(const std::vector<std::string>& paths) {
    std::set<std::filesystem::path> seen;
    const auto add = [&](std::string path, const std::filesystem::path& whole, bool isNamed) {
      const LintConfig& config = configs_.of(whole.parent_path());
      if ((isNamed || !config.ignored.ignores(whole)) && seen.insert(whole).second)
        files_.push_back({std::move(path), isNamed, &config});
    };
    for (const std::string& path : paths) {
      std::error_code isMissing;
      const std::filesystem::path whole = wholePath(path);
      if (!std::filesystem::is_directory(path, isMissing)) {
        add(path, whole, !options_.searchesFiles || !std::filesystem::exists(path, isMissing));
        continue;
      }
      const std::filesystem::path folder = std::filesystem::path(path).lexically_normal();
      for (const std::string& file : filesUnder(path))
        add(file, whole / std::filesystem::path(file).lexically_relative(folder), false);
    }
    isOneFile_ = paths.size() == 1 && files_.size() == 1 && files_.front().isNamed;
  }

  /// A job with no selector stands for the whole file, whose loading will say what is wrong with it.
  std::vector<MachineInFile> machinesIn(const SourceFile& file) const {
    const MachineInFile whole{.selector = options_.load.machine, .location = {file.path}};
    std::error_code isMissing;
    const bool isPlainFile = std::filesystem::is_regular_file(file.path, isMissing);
    if (!isPlainFile || (isOneFile_ && (!whole.selector.empty() || isNative(file.path)))) return {whole};
    std::vector<MachineInFile> machines;
    try {
      machines = budget_.enforce([&] { return listMachines(file.path); });
    } catch (const Undecided&) {
      throw;
    } catch (const std::exception&) {
      return {whole};
    }
    if (!file.isNamed || !std::ranges::all_of(machines, &MachineInFile::isBare))
      std::erase_if(machines, [](const auto& each) { return each.isBare; });
    if (!whole.selector.empty()) std::erase_if(machines, [&](const auto& each) { return each.name != whole.selector; });
    return machines.empty() && isOneFile_ ? std::vector{whole} : machines;
  }

  void listJobs() {
    std::vector<std::optional<std::vector<MachineInFile>>> listed(files_.size());
    inParallel(files_.size(), budget_.jobs(), [&](size_t i) {
      try {
        budget_.check();
        listed[i] = machinesIn(files_[i]);
      } catch (const Undecided&) {
        if (isOneFile_) throw;
      }
    });
    for (size_t i = 0; i < files_.size(); ++i) {
      found_.unvisited += listed[i] ? 0 : 1;
      if (!listed[i]) continue;
      found_.filesSearched.push_back(files_[i].path);
      for (MachineInFile& machine : *listed[i]) jobs_.push_back({&files_[i], std::move(machine)});
    }
  }

  double secondsLeft() const { return solving_.timeoutSeconds.value_or(kSecondsForLone) - budget_.secondsSpent(); }

  /// Each has a short turn, so that a hard one keeps none waiting. What is left of a timeout goes to those still open.
  void lintAll() {
    const size_t threads = budget_.jobs();
    inParallel(jobs_.size(), threads, [&](size_t i) {
      const bool isPatient = jobs_.size() == 1 || (!solving_.timeoutSeconds && isNative(jobs_[i].file->path));
      lintOne(jobs_[i], isPatient ? solving_.timeoutSeconds.value_or(kSecondsForLone) : kSecondsForEach);
    });
    if (jobs_.size() == 1 || !solving_.timeoutSeconds) return;
    std::vector<LintJob*> open;
    for (LintJob& job : jobs_) {
      if (!job.result.lint.undecided.empty() && !job.filesRead.empty()) open.push_back(&job);
    }
    inParallel(open.size(), threads, [&](size_t i) {
      const size_t turnsLeft = (open.size() - i + threads - 1) / threads;
      const double seconds = secondsLeft() / static_cast<double>(turnsLeft);
      if (seconds > kSecondsForEach) lintOne(*open[i], seconds);
    });
  }

  void lintOne(LintJob& job, double seconds) {
    const double start = budget_.secondsSpent();
    LintedMachine result{job.file->path, job.listed.name};
    try {
      budget_.check();
      const Spec spec = budget_.enforce([&] { return load(job); });
      // Machines that run together are linted as one, which goes by the name of its file.
      const auto& machines = spec.loaded().model.machines;
      result.name = !job.listed.name.empty() ? job.listed.name
                    : machines.size() == 1   ? machines.front().name
                                             : std::filesystem::path(job.file->path).stem().string();
      std::ranges::copy_if(spec.warnings(), std::back_inserter(result.warnings), [](const Diagnostic& each) {
        return each.severity == Diagnostic::Severity::Warning && each.rule.empty();
      });
      result.lint = lint(spec, limitsFor(seconds), job.file->config->skippedRules());
      job.filesRead = spec.files();
      for (const auto& [name, value] : options_.load.constants) {
        if (spec.loaded().declares(name)) job.constants.insert(name);
      }
      if (jobs_.size() == 1) found_.loneSpec = spec;
    } catch (const InputError& error) {
      if (job.file->isNamed || isNative(job.file->path)) {
        result.errors = error.diagnostics();
      } else {
        leaveUnread(job, error.diagnostics().front(), result.lint);
      }
    } catch (const Undecided& stop) {
      if (isOneFile_ && jobs_.size() == 1) throw;
      if (budget_.stopped()) return;
      leaveUnread(job, {.message = stop.what()}, result.lint);
    } catch (const std::bad_alloc&) {
      leaveUnread(job, {.message = Budget::kOutOfMemory}, result.lint);
    } catch (const std::exception& bug) {
      result.errors = internalError(bug, job.file->path).diagnostics();
    }
    result.seconds = job.result.seconds + budget_.secondsSpent() - start;
    if (!job.isDone || result.lint.undecided.size() <= job.result.lint.undecided.size()) job.result = std::move(result);
    job.isDone = true;
  }

  Spec load(const LintJob& job) const {
    LoadOptions options = options_.load;
    options.machine = job.listed.selector;
    return isOneFile_ ? Spec::load(job.file->path, options) : loadWithSharedConstants(job.file->path, options);
  }

  SolveOptions limitsFor(double seconds) const {
    SolveOptions limits = solving_;
    limits.timeoutSeconds = solving_.timeoutSeconds ? std::min(seconds, secondsLeft()) : seconds;
    if (jobs_.size() > 1) limits.jobs = std::max<size_t>(1, budget_.jobs() / jobs_.size());
    if (std::this_thread::get_id() != caller_) limits.onProgress = nullptr, limits.onStats = nullptr;
    return limits;
  }

  static void leaveUnread(const LintJob& job, Diagnostic why, Lint& lint) {
    if (job.file->config->levelOf("unread") == RuleLevel::Off) return;
    why.severity = Diagnostic::Severity::Note;
    why.message = fmt::format("{} is not checked: {}",
                              job.listed.name.empty() ? job.file->path : "the machine " + job.listed.name, why.message);
    if (why.location.file.empty()) why.location = job.listed.location;
    if (why.location.file.empty()) why.location.file = job.file->path;
    lint.undecided.push_back({.rule = "unread", .diagnostic = std::move(why), .subject = job.listed.name});
  }

  void gather() {
    std::set<std::filesystem::path> imported;
    std::set<std::string> constants;
    for (LintJob& job : jobs_) {
      for (const std::string& file : job.filesRead) {
        if (file != job.file->path && isNative(file)) imported.insert(wholePath(file));
        found_.filesRead.push_back(file);
      }
      constants.merge(job.constants);
    }
    for (LintJob& job : jobs_) {
      found_.unvisited += job.isDone ? 0 : 1;
      // A file of declarations is no spec by itself, and has been checked as a part of those that import it.
      const bool isPart =
          !job.result.errors.empty() && !job.file->isNamed && imported.contains(wholePath(job.file->path));
      if (!job.isDone || isPart) continue;
      for (std::vector<Finding>* list : {&job.result.lint.findings, &job.result.lint.undecided})
        weigh(*list, *job.file->config);
      std::erase_if(job.result.warnings, [&](const Diagnostic& each) { return !isFirst({}, each); });
      found_.machines.push_back(std::move(job.result));
    }
    const auto isUnread = [](const LintJob& job) { return job.filesRead.empty(); };
    for (const auto& [name, value] : options_.load.constants) {
      if (!isOneFile_ && !constants.contains(name) && std::ranges::none_of(jobs_, isUnread))
        throw InputError(fmt::format("no spec has a constant '{}'", name));
    }
  }

  /// Machines may share text, as when one function makes several.
  bool isFirst(const std::string& rule, const Diagnostic& said) {
    const Location& at = said.location;
    return said_.try_emplace({wholePath(at.file), at.line, at.column, rule, said.message}, found_.machines.size())
               .first->second == found_.machines.size();
  }

  void weigh(std::vector<Finding>& findings, const LintConfig& config) {
    std::erase_if(findings, [&](const Finding& each) { return !isFirst(each.rule, each.diagnostic); });
    for (Finding& each : findings)
      each.fails = config.levelOf(each.rule) == RuleLevel::Error && (each.sure || options_.failOnPossible);
  }

  const LintOptions& options_;
  const SolveOptions& solving_;
  const Budget budget_;
  const std::thread::id caller_ = std::this_thread::get_id();
  LintConfigs configs_;
  std::vector<SourceFile> files_;
  bool isOneFile_ = false;  // The call names just that, so it must hold a machine.
  std::vector<LintJob> jobs_;
  std::map<std::tuple<std::string, uint32_t, uint32_t, std::string, std::string>, size_t>
      said_;  // By which machine first.
  CodebaseLint found_;
};

}  // namespace

CodebaseLint lintCodebase(const std::vector<std::string>& paths, const LintOptions& options,
                          const SolveOptions& solving) {
  return CodebaseLinter(options, solving).run(paths);
}

}  // namespace fsmcheck
