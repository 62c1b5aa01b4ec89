#include "syntax/table.hpp"

#include <algorithm>
#include <utility>

#include "syntax/file_parser.hpp"

namespace fsmcheck::syntax {
namespace {

bool raises(const Block& block) {
  return std::any_of(block.begin(), block.end(), [](const Statement& statement) {
    return statement.kind == Statement::Kind::Raise || raises(statement.body) || raises(statement.otherwise);
  });
}

}  // namespace

bool needsChart(const Transition& transition) {
  const auto isImplicit = [](const Trigger& trigger) {
    return trigger.kind != Trigger::Kind::Event && trigger.kind != Trigger::Kind::Else;
  };
  return transition.eventless || transition.targets.size() > 1 || transition.scope == Scope::Internal ||
         raises(transition.action) || std::any_of(transition.triggers.begin(), transition.triggers.end(), isImplicit);
}

void forEachRow(const Table& table, absl::FunctionRef<void(Transition&)> visit) {
  Diagnostics none;  // The rows have been parsed before.
  for (const Place stretch : table.stretches) FileParser(stretch, none).rows(visit);
}

void forEachTransition(const Body& body, absl::FunctionRef<void(const Transition&)> visit) {
  for (const Transition& each : body.transitions) visit(each);
  forEachRow(body.table, visit);
}

void readTables(File& file) {
  for (Machine& machine : file.machines) {
    std::vector<Transition>& transitions = machine.body.transitions;
    const Table table = std::exchange(machine.body.table, {});
    transitions.reserve(transitions.size() + table.rows);
    forEachRow(table, [&](Transition& row) { transitions.push_back(std::move(row)); });
  }
}

}  // namespace fsmcheck::syntax
