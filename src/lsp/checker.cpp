#include "lsp/checker.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/budget.hpp"
#include "fsmcheck/formats.hpp"
#include "fsmcheck/lint.hpp"
#include "import/link/formats.hpp"
#include "report/trace_text.hpp"
#include "report/verdict_text.hpp"

namespace fsmcheck::lsp {
namespace {

constexpr std::chrono::milliseconds kTypingPause{150};
// The editor shares the machine, and nobody asked for these checks by name.
constexpr double kSecondsForEach = 20;
constexpr uint64_t kMemoryBytes = uint64_t{2} << 30;

/// Each step, at the transition that it takes.
Json stepsOf(const Trace& trace) {
  constexpr size_t kMostSteps = 100;
  Json steps = Json::array();
  for (size_t step = 0; step < std::min(trace.steps.size(), kMostSteps); ++step) {
    if (trace.steps[step].by.empty()) continue;
    const Location& location = trace.steps[step].by.front().location;
    steps.push_back(
        {{"location", {{"uri", uriOf(location.file)}, {"range", rangeOf(Diagnostic{.location = location})}}},
         {"message", fmt::format("step {}: {}", step + 1, report::eventText(trace.steps[step]))}});
  }
  return steps;
}

Json failureOf(const Result& result, const std::string& text) {
  const Source source(result.location.file, text);
  const bool isOpen = result.verdict == Verdict::Unknown;
  Json failure = toLsp({.severity = isOpen ? Diagnostic::Severity::Note : Diagnostic::Severity::Warning,
                        .location = result.location,
                        .message = fmt::format("{}: {}", result.name, report::verdictText(result)),
                        .sourceLine = std::string(source.line(result.location.line).text()),
                        .width = static_cast<uint32_t>(countCharacters(result.name))});
  if (result.trace && result.trace->failure)
    failure["message"].get_ref<std::string&>() += '\n' + report::failureText(*result.trace->failure);
  if (result.trace) failure["relatedInformation"] = stepsOf(*result.trace);
  return failure;
}

}  // namespace

Checker::Checker(std::function<void(Checked)> onProgress)
    : onProgress_(std::move(onProgress)), thread_([this] { work(); }) {}

Checker::~Checker() {
  {
    const std::lock_guard lock(mutex_);
    isClosing_ = interrupt_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Checker::request(const std::string& path, uint64_t generation, const Buffers& buffers) {
  cancel(path);
  const std::lock_guard lock(mutex_);
  waiting_.push_front({{path, generation}, {.unsaved = buffers}, std::chrono::steady_clock::now() + kTypingPause});
  changed_.notify_one();
}

void Checker::cancel(const std::string& path) {
  const std::lock_guard lock(mutex_);
  std::erase_if(waiting_, [&](const Job& job) { return job.checked.path == path; });
  if (current_ == path) interrupt_ = true;
}

void Checker::work() {
  for (std::unique_lock lock(mutex_); !isClosing_;) {
    if (waiting_.empty()) {
      changed_.wait(lock);
      continue;
    }
    if (const auto due = waiting_.front().due; std::chrono::steady_clock::now() < due) {
      changed_.wait_until(lock, due);
      continue;
    }
    Job job = std::move(waiting_.front());
    waiting_.pop_front();
    current_ = job.checked.path;
    interrupt_ = false;
    lock.unlock();
    const SolveOptions options{
        .timeoutSeconds = kSecondsForEach, .memoryBytes = kMemoryBytes, .interrupt = &interrupt_};
    try {
      isNative(job.checked.path) ? answerQueries(job, options) : lintMachines(job, options);
    } catch (const InputError& error) {
      for (const Diagnostic& each : error.diagnostics())
        job.checked.diagnostics.push_back(toLspIn(job.checked.path, each));
    } catch (const std::exception& error) {
      job.checked.diagnostics.push_back(toLsp({.severity = Diagnostic::Severity::Note, .message = error.what()}));
    }
    if (!interrupt_) onProgress_(std::move(job.checked));
    lock.lock();
    current_.clear();
  }
}

void Checker::answerQueries(Job& job, SolveOptions options) {
  Checked& checked = job.checked;
  const Spec& spec =
      checked.spec.emplace(Budget(options).enforce([&] { return Spec::load(checked.path, job.options); }));
  options.jobs = std::max(1U, Budget(options).jobs() - 1);
  spec.ask(spec.questions(), options, [&](const Result& result) {
    if (interrupt_) return;
    checked.answers.push_back({checked.path, {}, result});
    if (!result.ok) checked.diagnostics.push_back(failureOf(result, job.options.unsaved.at(checked.path)));
    constexpr double kWorthShowingSeconds = 0.05;
    if (result.seconds > kWorthShowingSeconds || checked.answers.size() == 1) onProgress_(checked);
  });
}

void Checker::lintMachines(Job& job, const SolveOptions& options) {
  const std::string& path = job.checked.path;
  for (const MachineInFile& machine : listMachines(path, job.options)) {
    if (machine.isBare) continue;
    job.options.machine = machine.selector;
    const Spec spec = Budget(options).enforce([&] { return Spec::load(path, job.options); });
    for (const Finding& finding : lint(spec, options).findings) {
      Json& shown = job.checked.diagnostics.emplace_back(toLspIn(path, finding.diagnostic));
      shown["code"] = finding.rule;
      if (finding.trace) shown["relatedInformation"] = stepsOf(*finding.trace);
    }
  }
}

}  // namespace fsmcheck::lsp
