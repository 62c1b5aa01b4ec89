#include "check/sides.hpp"

#include <algorithm>

#include <absl/container/flat_hash_set.h>

namespace fsmcheck {
namespace {

using NameSet = absl::flat_hash_set<std::string>;

bool isAmong(const syntax::Name& name, std::span<const syntax::Name> names) {
  return std::any_of(names.begin(), names.end(), [&](const syntax::Name& each) { return each.text == name.text; });
}

void addDeclaredNames(const syntax::Body& body, NameSet& names) {
  for (const syntax::Event& event : body.events) names.insert(event.name.text);
  for (const syntax::Variable& variable : body.variables) names.insert(variable.name.text);
  for (const syntax::Repetition& loop : body.repetitions) addDeclaredNames(loop.body, names);
}

bool mentionsAny(const syntax::Expr& expr, const NameSet& names) {
  if (expr.operands.empty()) return names.contains(expr.text);
  return std::any_of(expr.operands.begin(), expr.operands.end(),
                     [&](const syntax::ExprPtr& operand) { return operand && mentionsAny(*operand, names); });
}

void dropFairnessOf(syntax::Body& body, const NameSet& names) {
  std::erase_if(body.fairness, [&](const syntax::Fairness& each) { return mentionsAny(*each.item, names); });
  for (syntax::Repetition& loop : body.repetitions) dropFairnessOf(loop.body, names);
}

}  // namespace

std::vector<syntax::Name> referenceMachines(const syntax::File& file) {
  std::vector<syntax::Name> references;
  for (const syntax::Query& query : file.queries) {
    if (!query.comparison) continue;
    const auto& sides = query.comparison->sides;
    if (sides[0].kind != syntax::Compared::Kind::Machines || sides[1].kind != sides[0].kind) continue;
    const auto isOnlyIn = [&](size_t side, const syntax::Name& name) {
      return !isAmong(name, sides[1 - side].names) && !isAmong(name, references);
    };
    const auto& left = sides[0].names;
    if (std::none_of(left.begin(), left.end(), [&](const syntax::Name& name) { return isOnlyIn(0, name); })) continue;
    const auto isDeclared = [&](const syntax::Name& name) {
      return std::any_of(file.machines.begin(), file.machines.end(),
                         [&](const syntax::Machine& machine) { return machine.name.text == name.text; });
    };
    if (!std::all_of(left.begin(), left.end(), isDeclared)) continue;  // Asking the query reports that.
    for (const syntax::Name& name : sides[1].names) {
      if (isOnlyIn(1, name) && isDeclared(name)) references.push_back(name);
    }
  }
  return references;
}

syntax::File withoutMachines(syntax::File file, std::span<const syntax::Name> machines) {
  NameSet gone, kept;
  addDeclaredNames(file.body, kept);
  for (const syntax::Machine& machine : file.machines) {
    NameSet& names = isAmong(machine.name, machines) ? gone : kept;
    names.insert(machine.name.text);
    addDeclaredNames(machine.body, names);
  }
  absl::erase_if(gone, [&](const std::string& name) { return kept.contains(name); });
  std::erase_if(file.machines, [&](const syntax::Machine& machine) { return isAmong(machine.name, machines); });
  dropFairnessOf(file.body, gone);
  file.isExcerpt = true;
  return file;
}

}  // namespace fsmcheck
