#include "tools/diff/behaviour.hpp"

#include <algorithm>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "check/event_text.hpp"
#include "model/atoms.hpp"
#include "model/chart.hpp"
#include "tools/diff/outline.hpp"
#include "tools/equiv/compare.hpp"
#include "tools/equiv/identical.hpp"
#include "tools/equiv/lockstep.hpp"

namespace fsmcheck::diffs {
namespace {

using equiv::Alphabet;
using Outcome = Comparison::Outcome;
using Status = MachineDiff::Status;

/// Whether other code runs the machine, and so sees its states and its events' fields by name.
bool showsNames(const model::Model& model) {
  return model.machines.size() == 1 && model.machines[0].chart &&
         model.machines[0].chart->rules != model::Chart::Rules::Tiers;
}

Term isInState(const model::Model& model, const std::string& name) {
  const std::vector<model::State>& states = model.machines[0].states;
  const auto isIt = [&](const model::State& state) { return state.name == name; };
  return model::isIn(model, 0, std::find_if(states.begin(), states.end(), isIt) - states.begin());
}

class VersionComparer {
 public:
  VersionComparer(const Spec& before, const Spec& after, const SolveOptions& options, MachineDiff& result)
      : before_(before.loaded()),
        after_(after.loaded()),
        options_(options),
        result_(result),
        edits_(editsBetween(before, after)),
        seesNames_(showsNames(before_.model) && showsNames(after_.model)) {
    result.edits = edits_.list;
    absl::flat_hash_map<std::string_view, int> versions;  // By event: 1 for the old, 2 for the new, 3 for both.
    for (const model::Event& event : before_.model.events) versions[event.name] |= 1;
    for (const model::Event& event : after_.model.events) versions[event.name] |= 2;
    for (const model::Event& event : after_.model.events) {
      const std::string old = oldEventName(event.name, edits_.oldNames);
      const auto found = versions.find(old);
      if (versions.at(event.name) != 2 || found == versions.end() || found->second != 1) continue;
      oldEvents_[event.name] = old;
      newEvents_[old] = event.name;
    }
  }

  void run() {
    std::optional<Alphabet> alphabet;
    try {
      alphabet.emplace(before_, after_, CompareOptions(), oldEvents_);
    } catch (const InputError& mismatch) {
      return conclude(Status::Changed, mismatch.diagnostics().front().message);
    }
    const bool hasOtherCode = listUntranslatedCode(*alphabet);
    compareBehaviour(*alphabet);
    if (result_.status != Status::Same && result_.status != Status::Unknown) return;
    if (const std::string fields = seesNames_ ? otherFields(*alphabet) : ""; !fields.empty()) {
      conclude(Status::PossiblyChanged, fields);
    } else if (hasOtherCode) {
      conclude(Status::PossiblyChanged, "code that could not be translated has changed");
    }
  }

 private:
  void conclude(Status status, std::string reason) {
    result_.status = status;
    result_.reason = std::move(reason);
  }

  bool listUntranslatedCode(const Alphabet& alphabet) {
    using Edit = MachineDiff::Edit;
    const size_t listed = result_.edits.size();
    for (size_t side = 0; side < 2; ++side) {
      for (const model::FreeChoice* choice : equiv::codeOnlyIn(alphabet, side)) {
        Edit edit{side == 0 ? Edit::Kind::Removed : Edit::Kind::Added, Edit::Subject::UntranslatedCode, choice->text,
                  choice->place.location()};
        const auto isSame = [&](const Edit& other) { return other.kind == edit.kind && other.text == edit.text; };
        if (std::none_of(result_.edits.begin() + static_cast<ptrdiff_t>(listed), result_.edits.end(), isSame)) {
          result_.edits.push_back(std::move(edit));
        }
      }
    }
    return result_.edits.size() > listed;
  }

  /// A comparison matches arguments by position where their names differ, but a payload's fields have only names.
  std::string otherFields(const Alphabet& alphabet) const {
    for (const Alphabet::Event& event : alphabet.events) {
      if (event.readings[0].action == kNone || event.readings[1].action == kNone) continue;
      const model::Event& old = before_.model.events[before_.system.actions[event.readings[0].action].event];
      const model::Event& now = after_.model.events[after_.system.actions[event.readings[1].action].event];
      const auto isNamesake = [](const model::Parameter& a, const model::Parameter& b) { return a.name == b.name; };
      if (old.parameters.size() == now.parameters.size() &&
          !std::is_permutation(old.parameters.begin(), old.parameters.end(), now.parameters.begin(), isNamesake)) {
        return fmt::format("it read {}, and now reads {}", signatureOf(old), signatureOf(now));
      }
    }
    return {};
  }

  void compareBehaviour(Alphabet& alphabet) {
    if (!takeIn(equiv::compare(alphabet, options_, equiv::Faults::WhereMet))) return addConverse();
    const bool isIdentical = equiv::areIdentical(alphabet);
    if (!isIdentical && !takeIn(newFault())) return;
    for (size_t i = 0; seesNames_ && i < edits_.keptStates.size(); ++i) {
      const std::string& state = edits_.keptStates[i];
      alphabet.accepting = {isInState(before_.model, state), isInState(after_.model, state)};
      Comparison comparison = equiv::compare(alphabet, options_, equiv::Faults::WhereMet);
      comparison.state = state;
      if (!takeIn(std::move(comparison))) return;
    }
  }

  /// Whether the versions are still the same.
  bool takeIn(Comparison comparison) {
    if (comparison.outcome == Outcome::Equivalent) {
      if (result_.reason.empty()) result_.reason = comparison.method;
      result_.assumptions = std::move(comparison.assumptions);
      return true;
    }
    if (comparison.outcome == Outcome::Unknown && !comparison.mayDiffer) {
      conclude(Status::Unknown, comparison.method);
      return false;
    }
    if (comparison.outcome == Outcome::Fault && faultsAsSoon(1 - comparison.shownBy, comparison)) {
      conclude(Status::Unknown, "both versions fault, so they are not compared further");
    } else {
      conclude(comparison.mayDiffer ? Status::PossiblyChanged : Status::Changed, {});
    }
    result_.words.push_back(std::move(comparison));
    return false;
  }

  /// A spec compared with itself is equivalent unless it can fault.
  Comparison withItself(size_t side) const {
    const LoadedSpec& spec = side == 0 ? before_ : after_;
    return equiv::compare(Alphabet(spec, spec, {}), options_, equiv::Faults::RuleOut);
  }

  bool faultsAsSoon(size_t side, const Comparison& fault) const {
    const Comparison own = withItself(side);
    return own.outcome == Outcome::Fault && own.word.size() <= fault.word.size();
  }

  /// A proof over the two together has ruled faults out, but one that leaves out part of either may not have.
  Comparison newFault() const {
    Comparison own = withItself(1);
    if (own.outcome != Outcome::Fault) return own;
    std::swap(own.sides[0], own.sides[1]);
    own.shownBy = 1;
    return own;
  }

  /// A reviewer wants to know both what is newly possible and what no longer is.
  void addConverse() {
    constexpr double kMostSeconds = 1;
    if (result_.words.empty() || result_.words[0].outcome == Outcome::Fault) return;
    SolveOptions brief = options_;
    brief.timeoutSeconds = std::min(kMostSeconds, options_.timeoutSeconds.value_or(kMostSeconds));
    const bool asksOfNew = result_.words[0].shownBy == 0;
    const CompareOptions how{.refines = true};
    Comparison converse = equiv::compare(
        asksOfNew ? Alphabet(after_, before_, how, newEvents_) : Alphabet(before_, after_, how, oldEvents_), brief,
        equiv::Faults::WhereMet);
    if (converse.outcome != Outcome::Different && !converse.mayDiffer) return;
    if (asksOfNew) std::swap(converse.sides[0], converse.sides[1]);
    converse.shownBy = asksOfNew ? 1 : 0;
    converse.options.refines = false;
    if (!converse.mayDiffer) result_.status = Status::Changed;
    result_.words.push_back(std::move(converse));
  }

  const LoadedSpec& before_;
  const LoadedSpec& after_;
  const SolveOptions& options_;
  MachineDiff& result_;
  const Edits edits_;
  const bool seesNames_;
  Alphabet::Renamed oldEvents_;
  Alphabet::Renamed newEvents_;
};

}  // namespace

void compareVersions(const Spec& before, const Spec& after, const SolveOptions& options, MachineDiff& result) {
  VersionComparer(before, after, options, result).run();
  if (result.status != MachineDiff::Status::Same) result.assumptions.clear();
  for (Comparison& word : result.words) {
    word.sides[0].name = "old";
    word.sides[1].name = "new";
  }
}

}  // namespace fsmcheck::diffs
