// fsmcheck equiv: the same behaviour, or the shortest word that tells two specs apart.
#include "report/equiv.hpp"

#include "cli/lookup.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/overwriting.hpp"
#include "fsmcheck/sim.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kFirst{"A", "", "A spec in any supported format", Option::Times::Once};
constexpr Option kSecond{"B", "", "The spec to compare it with"};
constexpr Option kRegex{"--regex", "R", "Compare A's accepted words with a regular expression over its events"};
constexpr Option kBy{"--by", "traces|failures|language",
                     "Every sequence with its outputs, the default; also what is refused; or accepted words only"};
constexpr Option kHide{"--hide", "A,B", "Events, channels and outputs that count as silent", Option::Times::Any};
constexpr Option kRefines{"--refines", "", "Ask only whether B allows all that A does"};
constexpr Option kLongest{"--steps", "N", "The longest word to try"};

std::array<Spec, 2> loadBoth(const Arguments& arguments, const CompareOptions& how) {
  if (arguments.has(kSecond) == arguments.has(kRegex)) {
    throw InputError("equiv needs one thing to compare with", "give a second file, or --regex");
  }
  if (arguments.has(kRegex)) {
    if (arguments.text(kBy) == "traces" || how.byFailures) {
      throw InputError("a regular expression has words, but no traces", "leave out --by " + arguments.text(kBy));
    }
    const Spec spec = loadSpec(arguments.text(kFirst), loadOptions(arguments));
    return {spec, specOfRegex(arguments.text(kRegex), spec, how.hidden)};
  }
  // Held here so that the process can leave without taking large specs apart.
  static std::optional<std::array<Spec, 2>> specs;
  specs = loadPair({findFile(arguments.text(kFirst)), findFile(arguments.text(kSecond))}, loadOptions(arguments));
  for (const Spec& spec : *specs) {
    protectFilesOf(spec);
    showFromLoading(spec, Diagnostic::Severity::Warning);
  }
  return *specs;
}

Exit equiv(const Arguments& arguments) {
  CompareOptions how{arguments.has(kRegex) || arguments.text(kBy) == "language", arguments.has(kRefines),
                     arguments.count(kLongest), arguments.text(kBy) == "failures"};
  for (const std::string& list : arguments.all(kHide)) {
    for (std::string& name : splitEvents(list)) how.hidden.push_back(std::move(name));
  }
  const SolveOptions options = solveOptions(arguments);
  const std::array<Spec, 2> specs = loadBoth(arguments, how);
  const Comparison comparison = compare(specs[0], specs[1], how, options);
  show(comparison.warnings);
  if (arguments.has(kJson)) {
    report::JsonWriter json;
    report::write(json, comparison);
    print(json.take());
  } else {
    print(report::printable(report::comparisonVerdict(comparison)) + '\n' +
          report::comparisonDetails(comparison, outputStyle()));
  }
  if (comparison.outcome == Comparison::Outcome::Unknown) return Exit::Undecided;
  return comparison.outcome == Comparison::Outcome::Equivalent ? Exit::Ok : Exit::Failed;
}

}  // namespace

Command equivCommand() {
  return {"equiv",
          "Prove that two specs behave alike, or show the shortest word that tells them apart",
          {{"Arguments", {kFirst, kSecond, kRegex, kBy, kRefines, kHide, kLongest, kJson}}, loadGroup(), solveGroup()},
          {"equiv recognizer.fsm --regex '(00)+|(11)+'", "equiv agent.dot agent.fsm --refines",
           "equiv link.fsm buffer.fsm --refines --by failures --hide data,acks"},
          equiv};
}

}  // namespace fsmcheck::cli
