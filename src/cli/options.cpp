#include "cli/options.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "base/budget.hpp"
#include "cli/output.hpp"
#include "cli/process.hpp"

namespace fsmcheck::cli {
namespace {

constexpr auto kAny = Option::Times::Any;

constexpr Option kDefine{"-D,--define", "NAME=VALUE", "Override a constant; NAME=2..5 tries each value", kAny};
constexpr Option kImport{"--import", "NAME=FILE", "Read FILE in place of the import called NAME", kAny};
constexpr Option kMachine{"--machine", "NAME", "Which machine of a foreign file that holds several"};
constexpr Option kInitial{"--initial", "S,T", "The initial states of a foreign file", kAny};
constexpr Option kAccepting{"--accepting", "S,T", "The accepting states of a foreign file", kAny};
constexpr Option kDialect{"--dialect", "gv2fsm|learned|transitions|tlc|drawn|v4|v5",
                          "How to read a DOT file, or the version of XState"};
constexpr Option kStopState{"-k,--sigint", "STATE", "Where SIGINT leads from each gv2fsm state that has a self-loop"};

constexpr Option kEngine{"--engine", "auto|explicit|smt|sat|bdd|all",
                         "The default, auto, races them; all waits for each, and they must agree"};
constexpr Option kTimeout{
    "--timeout", "SECONDS",
    "Give up after this long: on each query and on loading its spec, or on the whole of any other work"};
constexpr Option kMemory{"--memory", "SIZE", "Give up rather than use more than this, as in 512M or 4G"};
constexpr Option kJobs{"-j,--jobs", "N", "Threads; by default one for each core"};
constexpr Option kStats{"--stats", "", "Show each engine's time, states, memory and outcome on standard error"};

constexpr Option kExpect{"--expect", "0|1", "Whether a trace should exist, in place of the query's 'expect'"};
constexpr Option kRequireProof{"--require-proof", "", "Count a pass that holds only to a bound as undecided"};
constexpr Option kAllowVacuous{"--allow-vacuous", "", "Pass a check even if no run meets one of its premises"};
constexpr Option kTightest{"--tightest", "", "Find the tightest bound of each deadline"};
constexpr Option kShortest{"--shortest", "", "Insist on a shortest trace"};
constexpr Option kShow{"--show", "EXPR", "Add a column for this expression to the trace", kAny};
constexpr Option kCertificate{"--certificate", "F.smt2", "Write proofs by induction for any SMT solver to recheck"};

constexpr uint64_t kMaxVariants = 10'000;
constexpr uint64_t kMaxJobs = 1024;
constexpr double kLongestSeconds = 1e9;

const Budget::Clock::time_point callStart = Budget::Clock::now();
SolveOptions callLimits;

/// The option's `NAME=VALUE` pairs. A later one replaces an earlier one of the same name.
std::map<std::string, std::string> pairs(const Arguments& arguments, const Option& option) {
  std::map<std::string, std::string> found;
  for (const std::string& text : arguments.all(option)) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals >= text.size() - 1 || text.empty()) refuse(option, option.value, text);
    found[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return found;
}

/// Each of `variants` with each value of the range `low..high` for the constant.
std::vector<Variant> swept(const std::vector<Variant>& variants, const std::string& name, const std::string& range) {
  const size_t dots = range.find("..");
  int64_t low = 0, high = 0;
  if (!absl::SimpleAtoi(range.substr(0, dots), &low) || !absl::SimpleAtoi(range.substr(dots + 2), &high) ||
      low > high) {
    refuse(kDefine, "a range of whole numbers from low to high, as in N=2..5", range);
  }
  const uint64_t span = static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
  if (span >= kMaxVariants / variants.size()) {
    throw InputError(fmt::format("the sweep has more than the limit of {} cases", kMaxVariants));
  }
  std::vector<Variant> all;
  for (const Variant& variant : variants) {
    for (uint64_t i = 0; i <= span; ++i) {
      const int64_t value = low + static_cast<int64_t>(i);
      Variant& added = all.emplace_back(variant);
      added.options.constants[name] = std::to_string(value);
      added.sweep.emplace_back(name, value);
    }
  }
  return all;
}

double seconds(const std::string& text) {
  double value = 0;
  if (!absl::SimpleAtod(text, &value) || !std::isfinite(value) || value <= 0) {
    refuse(kTimeout, "a number of seconds above 0", text);
  }
  return value;
}

uint64_t bytes(const std::string& text) {
  constexpr std::string_view kPrefixes = "KMGT";
  constexpr double kLeast = 1 << 20, kMost = 1e18;
  char* end = nullptr;
  double value = std::strtod(text.c_str(), &end);
  std::string unit = absl::AsciiStrToUpper(absl::StripAsciiWhitespace(end));
  if (const size_t power = kPrefixes.find(unit[0]); power != std::string_view::npos) {
    value = std::ldexp(value, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit.ends_with("IB") ? 2 : 1);
  }
  if (!(unit.empty() || unit == "B") || !(value >= kLeast && value <= kMost)) {
    refuse(kMemory, "a size of 1M or more, as in 512M or 4G", text);
  }
  return static_cast<uint64_t>(value);
}

std::vector<Variant> variantsWith(const Arguments& arguments, std::map<std::string, std::string> constants) {
  const LoadOptions given{.constants = std::move(constants),
                          .imports = pairs(arguments, kImport),
                          .machine = arguments.text(kMachine),
                          .initial = arguments.list(kInitial),
                          .accepting = arguments.list(kAccepting),
                          .dialect = arguments.text(kDialect),
                          .stopState = arguments.text(kStopState)};
  std::vector<Variant> all = {{given}};
  for (const auto& [name, value] : given.constants) {
    const bool isRange = value.find("..") != std::string::npos && value.find(" in ") == std::string::npos;
    if (isRange) all = swept(all, name, value);
  }
  return all;
}

EngineChoice engineNamed(const std::string& name) {
  if (name == "explicit") return EngineChoice::Explicit;
  if (name == "bdd") return EngineChoice::Bdd;
  if (name == "all") return EngineChoice::All;
  if (name == "smt") return EngineChoice::Smt;
  return name == "sat" ? EngineChoice::Sat : EngineChoice::Auto;
}

}  // namespace

OptionGroup loadGroup() {
  return {"Reading the spec", {kDefine, kImport, kMachine, kInitial, kAccepting, kDialect, kStopState}};
}

OptionGroup limitGroup() { return {"Limits", {kTimeout, kMemory}}; }

OptionGroup solveGroup() { return {"Limits", {kTimeout, kMemory, kJobs, kEngine, kStats}}; }

OptionGroup questionGroup() {
  return {"The question",
          {kSteps, kExpect, kRequireProof, kAllowVacuous, kShortest, kTightest, kShow, kUnfold, kCertificate, kWhy}};
}

std::vector<Variant> variants(const Arguments& arguments) { return variantsWith(arguments, pairs(arguments, kDefine)); }

std::vector<Variant> variants(const Arguments& arguments, const std::vector<std::string>& constants) {
  std::map<std::string, std::string> defined = pairs(arguments, kDefine);
  std::erase_if(defined,
                [&](const auto& pair) { return std::count(constants.begin(), constants.end(), pair.first) == 0; });
  return variantsWith(arguments, std::move(defined));
}

LoadOptions loadOptions(const Arguments& arguments) {
  std::vector<Variant> all = variants(arguments);
  if (all.size() > 1) throw InputError("this command cannot sweep a constant", "give -D one value");
  return std::move(all.front().options);
}

SolveOptions solveOptions(const Arguments& arguments) {
  SolveOptions options;
  options.engine = engineNamed(arguments.text(kEngine));
  if (arguments.has(kTimeout)) options.timeoutSeconds = seconds(arguments.text(kTimeout));
  if (arguments.has(kMemory)) options.memoryBytes = bytes(arguments.text(kMemory));
  options.jobs = arguments.count(kJobs, 1, kMaxJobs).value_or(0);
  options.shortest = arguments.has(kShortest);
  options.certificates = arguments.has(kCertificate);
  options.interrupt = &interrupted();
  options.onProgress = showProgress;
  if (arguments.has(kStats)) options.onStats = showStats;
  if (options.timeoutSeconds)
    options.deadline = callStart + std::chrono::duration_cast<Budget::Clock::duration>(std::chrono::duration<double>(
                                       std::min(*options.timeoutSeconds, kLongestSeconds)));
  return options;
}

const SolveOptions& setLimits(const Arguments& arguments) { return callLimits = solveOptions(arguments); }

SolveOptions loadingLimits() {
  SolveOptions limits = callLimits;
  limits.deadline.reset();
  return limits;
}

SolveOptions surveyOptions(const Arguments& arguments) {
  constexpr double kDefaultSeconds = 60;
  SolveOptions options = solveOptions(arguments);
  options.timeoutSeconds = options.timeoutSeconds.value_or(kDefaultSeconds);
  return options;
}

Question adjusted(Question question, const Arguments& arguments) {
  if (arguments.has(kSteps)) question.steps = arguments.count(kSteps);
  if (arguments.has(kExpect)) question.expect = arguments.text(kExpect) == "1";
  question.allowVacuous = arguments.has(kAllowVacuous);
  question.requireProof = arguments.has(kRequireProof);
  question.tightest = arguments.has(kTightest);
  question.show = arguments.all(kShow);
  return question;
}

std::string certificatePath(const Arguments& arguments) { return arguments.text(kCertificate); }

}  // namespace fsmcheck::cli
