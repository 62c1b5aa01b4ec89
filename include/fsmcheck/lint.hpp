// Design faults that need no query to find, in one spec or in every machine of a codebase.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fsmcheck/spec.hpp"

namespace fsmcheck {

struct LintRule {
  std::string_view name;
  std::string_view summary;
};

/// docs/lint.md explains them.
inline constexpr LintRule kLintRules[] = {
    {"unreachable-state", "No run enters the state"},
    {"dead-transition", "No run takes the transition"},
    {"unused-event", "The event never happens"},
    {"deadlock", "No step is possible in a state where the machine may not stop"},
    {"stuck-machine", "A machine can never move again, while others can"},
    {"cannot-finish", "A machine can move, but can no longer reach a state where it may stop"},
    {"overlapping-guards", "Two transitions with the same source and event are enabled at once"},
    {"silent-loop", "Silent transitions can follow each other for ever"},
    {"blocked-channel", "A message that can never be received holds up its channel"},
    {"unreceived-message", "No transition receives the message"},
    {"time-stops", "Time cannot go on: no step is possible as a bound runs out, or steps never let it pass"},
    {"dead-timeout", "A timeout never strikes, because its state is always left first"},
    {"fault", "A step faults"},
    {"no-on-error", "An invocation can fail with no onError to take that"},
    {"uncaught-throw", "A guard or an action throws, which stops the machine"},
    {"ignored-key", "The runtime ignores a key of the configuration"},
    {"no-initial", "A state has children but no initial one"},
    {"gv2fsm-start", "The initial state is not the first node, where gv2fsm's code starts"},
    {"jade-no-match", "A state has no transition for an exit value, so JADE throws"},
    {"unread", "A machine that a search found could not be read, so it is not checked"},
};

struct Finding {
  std::string rule;  ///< As in `deadlock`.
  Diagnostic diagnostic;
  std::optional<Trace> trace;  ///< One that shows it, or
  std::string proof;           ///< how it is known that there is none.
  bool sure = true;            ///< False if it is only possible: it rests on code that was not translated.
  bool fails = true;           ///< Whether it fails a gate. By default only what is sure does.
  std::string subject;         ///< What it is about, in words that stay the same when lines move.
};

struct Lint {
  std::vector<Finding> findings;        ///< In the order of their lines.
  std::vector<Finding> undecided;       ///< What was neither found nor ruled out within the limits.
  size_t silenced = 0;                  ///< How many of either a comment has left out.
  std::vector<Diagnostic> assumptions;  ///< What its proofs, and the lack of other findings, take on trust about code.
};

/// `options.timeoutSeconds` is for the whole search.
Lint lint(const Spec& spec, const SolveOptions& options = {}, const std::set<std::string>& skippedRules = {});

enum class RuleLevel : uint8_t {
  Off,
  Warn,   ///< Its findings are shown, and fail nothing.
  Error,  ///< The default.
};

/// The level that `off`, `warn` or `error` gives a rule. Throws InputError if there is no such rule or level.
RuleLevel ruleLevel(const std::string& rule, const std::string& level);

struct LintOptions {
  LoadOptions load;
  std::string config;                      ///< In place of the nearest fsmcheck.json above each file.
  std::map<std::string, RuleLevel> rules;  ///< These go before the configuration's.
  std::string baseline;                    ///< A file of findings to leave out, as `baselineText` writes it.
  bool failOnPossible = false;
  bool searchesFiles = false;  ///< Treats a named file as one found in a folder, which need not hold a machine.
};

struct LintedMachine {
  std::string file;
  std::string name;  ///< Empty if the file could not be parsed.
  Lint lint;
  std::vector<Diagnostic> warnings;  ///< From loading it, other than findings.
  std::vector<Diagnostic> errors;    ///< Why a named file, or a .fsm file, could not be loaded.
  double seconds = 0;
};

struct CodebaseLint {
  std::vector<LintedMachine> machines;     ///< In the order of the paths. A finding that several share is the first's.
  std::vector<std::string> filesSearched;  ///< Whether or not they hold a machine.
  std::vector<std::string> filesRead;      ///< For the machines, with all that they import.
  std::optional<Spec> loneSpec;            ///< If there is just one machine.
  size_t known = 0;                        ///< Findings left out because the baseline has them.
  size_t gone = 0;                         ///< Findings that the baseline has for these files, and that are no more.
  size_t unvisited = 0;  ///< Files and machines that had no turn before the time ran out or it was interrupted.
};

/// Lints every machine in the files and under the folders, on as many threads as `solving.jobs` allows.
/// `solving.timeoutSeconds` is for all of it. With none, a lone machine or a .fsm spec gets a minute, and any other a
/// few seconds. Throws InputError for a bad path, configuration or baseline.
CodebaseLint lintCodebase(const std::vector<std::string>& paths, const LintOptions& options = {},
                          const SolveOptions& solving = {});

/// What to keep at `path` so that these findings are known. Entries that it has for files not linted are kept.
std::string baselineText(const CodebaseLint& found, const std::string& path);

}  // namespace fsmcheck
