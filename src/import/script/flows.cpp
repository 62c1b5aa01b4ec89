#include "import/script/flows.hpp"

#include <algorithm>

namespace fsmcheck::script {

const FlowGraph* Flows::graphOf(const Module& module) {
  return module.mayChangeObjects ? &graphs_.try_emplace(&module, program_, module).first->second : nullptr;
}

Node Flows::changeOf(const Binding& binding) {
  if (!binding.module->mayChangeObjects) return {};
  const auto [entry, isNew] = changes_.try_emplace(&binding);
  if (!isNew) return entry->second;
  Node& change = entry->second;
  Seen seen;
  search(
      {{binding.module, {&binding}}}, [](std::string_view) { return false; },
      [&](const FlowGraph::Write& write, std::string_view) { change = change ? change : write.change; }, seen);
  if (!change) unchanged_.insert(seen.begin(), seen.end());
  return change;
}

void Flows::forEachWrite(const std::vector<Node>& names, const std::function<bool(std::string_view)>& isField,
                         const Visit& visit) {
  std::vector<Position> starts;
  for (const Node name : names) {
    const bool isKey = name.is("shorthand_property_identifier_pattern") && isField(name.text());
    if (const Binding* binding = program_.binding(name))
      starts.push_back({binding->module, {binding}, false, isKey ? name.text() : ""});
  }
  Seen seen;
  search(std::move(starts), isField, visit, seen);
}

void Flows::search(std::vector<Position> pending, const std::function<bool(std::string_view)>& isField,
                   const Visit& visit, Seen& seen) {
  while (!pending.empty()) {
    const Position at = pending.back();
    pending.pop_back();
    const FlowGraph* graph = graphOf(*at.module);
    if (!graph || unchanged_.contains(at.key()) || !seen.insert(at.key()).second) continue;
    const auto uses = graph->uses.find(at.holder);
    if (uses == graph->uses.end()) continue;

    const auto fieldAfter = [&](const Relation& relation) {
      const auto found = std::find_if(relation.keys.begin(), relation.keys.end(), isField);
      return !at.field.empty() || found == relation.keys.end() ? at.field : *found;
    };
    const auto isContainer = [&](const Relation& relation) {
      return relation.kind == Relation::Kind::Same ? at.isContainer : relation.kind == Relation::Kind::Contains;
    };
    const auto follow = [&](const Module* module, const std::vector<FlowGraph::Edge>& edges) {
      for (const auto& [relation, to] : edges)
        pending.push_back({module, to, isContainer(relation), fieldAfter(relation)});
    };
    for (const FlowGraph::Write& write : uses->second.writes) {
      if (!isContainer(write.relation)) visit(write, fieldAfter(write.relation));
    }
    follow(at.module, uses->second.edges);
    for (const auto& [relation, import, method, position] : uses->second.exports) {
      const bool isWhole = import->imported == "*";
      const Program::Export target = program_.follow(*import, isWhole ? method : import->imported);
      const FlowGraph* other = target.module ? graphOf(*target.module) : nullptr;
      if (!other) continue;
      std::vector<Node> functions = other->functionsOf(target.node);
      if (const auto named = other->methods.find(method); named != other->methods.end())
        functions.insert(functions.end(), named->second.begin(), named->second.end());
      follow(target.module, other->pass(functions, position, relation));
      if (functions.empty()) follow(target.module, {{relation, {target.module, Holder::Role::AnyParameter}}});
    }
  }
}

}  // namespace fsmcheck::script
