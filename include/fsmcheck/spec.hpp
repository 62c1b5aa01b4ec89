// Load a spec, ask it questions, read the results.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fsmcheck/diagnostic.hpp"
#include "fsmcheck/options.hpp"
#include "fsmcheck/trace.hpp"

namespace fsmcheck {

enum class QueryKind : uint8_t { Run, Reach, Check, Equiv };

enum class Verdict : uint8_t {
  Found,   ///< A trace of the kind that the query looks for.
  None,    ///< No such trace within the bound.
  Fault,   ///< A trace into a fault.
  Unknown  ///< Undecided within the limits.
};

/// One of the spec's queries, or a formula to ask as one.
struct Question {
  std::string name;
  QueryKind kind = QueryKind::Run;
  std::optional<std::string> formula;  ///< Empty for the spec's query called `name`, whose own kind then counts.
  std::optional<uint64_t> steps;       ///< In place of the query's `for`.
  std::optional<bool> expect;          ///< In place of the query's `expect`.
  bool allowVacuous = false;
  bool requireProof = false;      ///< Makes the bounded pass of a `reach` or `check` unknown.
  std::vector<std::string> show;  ///< Expressions over one state. Each adds a column to the trace.
  bool tightest = false;          ///< Whether to find the tightest bound of a deadline that passes, too.
};

/// How a proof was checked, from the weakest check to the strongest.
enum class ProofCheck : uint8_t {
  None,         ///< It rests on that engine, as with an exhaustive search.
  Closure,      ///< No step leaves the set of states that was found, as a second pass has confirmed.
  Agreement,    ///< Another engine has proved the same.
  Certificate,  ///< Fresh solvers have confirmed its invariant.
};

struct Comparison;

struct Result {
  std::string name;
  Location location;  ///< The query's; for a formula, the spec's file with no line.
  QueryKind kind = QueryKind::Run;
  std::optional<uint64_t> steps;  ///< The bound, if any.
  bool expect = true;
  Verdict verdict = Verdict::Unknown;
  bool ok = false;                       ///< Whether the verdict is the expected one and is not vacuous.
  bool proved = false;                   ///< Whether the `None` of a `reach` or `check` holds at every length.
  bool vacuous = false;                  ///< Whether a `check` passed only for the reason that `vacuity` gives.
  bool shortest = false;                 ///< Whether it is known that no witness is shorter.
  std::string engine;                    ///< `explicit`, `zones`, `bdd`, `smt` or `sat`.
  std::string method;                    ///< How a `None` was shown, or why the verdict is `Unknown`.
  std::optional<uint64_t> clearedSteps;  ///< For `Unknown`: no witness has this many steps or fewer.
  std::optional<Trace> trace;
  std::string certificate;  ///< SMT-LIB text that rechecks an inductive proof, if asked for and there is one.
  double seconds = 0;
  std::shared_ptr<const Comparison> comparison;  ///< For an `equiv`; see equiv.hpp.
  ProofCheck proofCheck = ProofCheck::None;      ///< If it is proved.
  std::optional<Diagnostic> vacuity;             ///< A premise that no run meets, or a state that no step ends in.
  std::vector<Diagnostic> notes;                 ///< What a `None` does not cover, though it may seem to.
  /// The least time that an `eventually within` could be given, or the most for an `always within`, where it is known.
  std::optional<int64_t> tightest;
  std::vector<Diagnostic> assumptions;  ///< What a `None` takes on trust about foreign code.
};

struct LoadedSpec;

/// A spec in any supported format. Copies share what was loaded. Bad input throws InputError.
class Spec {
 public:
  /// The format follows from the file's extension. Throws Undecided if it passes the time or memory of `limits`.
  static Spec load(const std::string& path, const LoadOptions& options = {}, const SolveOptions& limits = {});
  /// `path` names the text in messages, gives its format, and is where its imports are looked for.
  static Spec parse(std::string text, const std::string& path = "spec.fsm", const LoadOptions& options = {},
                    const SolveOptions& limits = {});

  const std::string& path() const;
  /// The files that were read for it: its own, and all that it imports.
  const std::vector<std::string>& files() const;
  /// Warnings and notes from loading.
  const std::vector<Diagnostic>& warnings() const;
  /// The queries that the spec declares, in order. The built-in `trace` is not among them.
  std::vector<Question> questions() const;
  /// Whether `name` is a declared or built-in query.
  bool hasQuery(const std::string& name) const;

  Result ask(const Question& question, const SolveOptions& options = {}) const;
  /// Answers the questions in order, sharing work between them. `onResult` sees each as soon as it is known.
  std::vector<Result> ask(const std::vector<Question>& questions, const SolveOptions& options = {},
                          const std::function<void(const Result&)>& onResult = {}) const;

  /// For the library's own functions.
  const LoadedSpec& loaded() const { return *loaded_; }
  explicit Spec(std::shared_ptr<const LoadedSpec> loaded) : loaded_(std::move(loaded)) {}

 private:
  std::shared_ptr<const LoadedSpec> loaded_;
};

}  // namespace fsmcheck
