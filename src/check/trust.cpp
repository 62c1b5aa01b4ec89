#include "check/trust.hpp"

#include <algorithm>

#include <absl/container/flat_hash_set.h>

#include "base/diagnostics.hpp"
#include "check/goals.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

using syntax::Assumption;

void collectAtoms(const Formula& formula, std::vector<Term>& atoms) {
  if (!formula.atom.isNull()) atoms.push_back(formula.atom);
  for (const Formula& operand : formula.operands) collectAtoms(operand, atoms);
}

/// Whether it only says that some states or steps never come. A machine that stops early cannot refute that.
bool isInvariant(const Formula& claim) {
  const std::function<bool(const Formula&)> looksAhead = [&](const Formula& part) {
    return model::isFuture(part.kind) || (!part.atom.isNull() && part.atom.mentionsEnabled()) ||
           std::any_of(part.operands.begin(), part.operands.end(), looksAhead);
  };
  if (claim.kind == Formula::Kind::And) return std::all_of(claim.operands.begin(), claim.operands.end(), isInvariant);
  return !looksAhead(claim.kind == Formula::Kind::Always ? claim.operands[0] : claim);
}

/// What the answer to a query can depend on.
class Dependence {
 public:
  Dependence(const LoadedSpec& spec, const model::Query& query) : model_(spec.model) {
    const Formula claim = claimOf(query);
    std::vector<Term> terms;
    collectAtoms(claim, terms);
    isInvariant_ = query.kind != QueryKind::Run && isInvariant(claim);
    for (const Term leaf : leaves(terms, Role::State)) observed_.insert(leaf.index());
    relevant_ = relevantVariables(spec.system, terms);
    for (const Action& action : spec.system.actions) {
      for (const Part& part : action.parts) {
        for (const Move& move : part.moves) terms.push_back(move.guard);
      }
    }
    for (const Effect& effect : spec.system.effects) {
      for (const auto& [variable, value, when] : effect.assignments) {
        if (relevant_[variable]) terms.insert(terms.end(), {value, when});
      }
    }
    for (const Term input : leaves(terms, Role::Input)) inputs_.insert(input);
  }

  bool leansOn(const Assumption& assumption, const std::string& machine) const {
    const auto isListed = [&](const std::vector<std::string>& names, const std::string& name) {
      return std::any_of(names.begin(), names.end(),
                         [&](const std::string& each) { return name == each || name == machine + "." + each; });
    };
    const bool isOfProgress = assumption.scope == Assumption::Scope::Progress;
    const auto isRead = [&](const model::Variable& variable) {
      return (isOfProgress ? observed_.contains(variable.firstSlot) : relevant_[variable.firstSlot]) &&
             isListed(assumption.variables, variable.name);
    };
    const auto matters = [&](const model::Parameter& parameter) { return inputs_.contains(parameter.term); };
    const auto isHeeded = [&](const model::Event& event) {
      return isListed(assumption.events, event.name) &&
             std::any_of(event.parameters.begin(), event.parameters.end(), matters);
    };
    return assumption.scope == Assumption::Scope::All || (isOfProgress && !isInvariant_) ||
           std::any_of(model_.variables.begin(), model_.variables.end(), isRead) ||
           std::any_of(model_.events.begin(), model_.events.end(), isHeeded);
  }

 private:
  const model::Model& model_;
  bool isInvariant_ = false;
  absl::flat_hash_set<uint32_t> observed_;
  std::vector<bool> relevant_;
  absl::flat_hash_set<Term> inputs_;
};

std::vector<Diagnostic> assumptionsWhere(const LoadedSpec& spec,
                                         const std::function<bool(const Assumption&, const std::string&)>& counts) {
  std::vector<Diagnostic> notes;
  for (const syntax::Machine& machine : spec.tree.machines) {
    for (const Assumption& assumption : machine.assumptions) {
      if (counts(assumption, machine.name.text))
        notes.push_back(diagnose(Diagnostic::Severity::Note, assumption.place, assumption.text));
    }
  }
  return notes;
}

}  // namespace

std::vector<Diagnostic> everyAssumption(const LoadedSpec& spec) {
  return assumptionsWhere(spec, [](const Assumption&, const std::string&) { return true; });
}

std::vector<Diagnostic> assumptionsBehind(const LoadedSpec& spec, const model::Query& query) {
  std::optional<Dependence> dependence;
  return assumptionsWhere(spec, [&](const Assumption& assumption, const std::string& machine) {
    if (!dependence) dependence.emplace(spec, query);
    return dependence->leansOn(assumption, machine);
  });
}

}  // namespace fsmcheck
