#include "import/js/mutation.hpp"

#include <span>

namespace fsmcheck::js {

std::vector<Node> parametersWithin(const Values& values, size_t most) {
  std::vector<Node> parameters;
  absl::flat_hash_set<const void*> seen;
  const auto readCode = [&](Node node) {
    if (!isFunction(node)) return true;
    const std::vector<Node> all = parametersOf(node);
    for (const Node parameter : std::span(all).first(std::min(most, all.size()))) {
      for (const Node name : targetsOf(parameter)) {
        if (name.text() != "event" || name.is("identifier")) parameters.push_back(name);
      }
    }
    return false;
  };
  for (Values pending = values; !pending.empty();) {
    const ValuePtr value = std::move(pending.back());
    pending.pop_back();
    // Immer's functions get a draft.
    if (!value || value->is(Kind::String) || value->isCallOf("immerAssign") || !seen.insert(value.get()).second)
      continue;
    if ((value->is(Kind::Function) || value->is(Kind::Opaque)) && value->node && seen.insert(value->node.id()).second)
      value->node.walk(readCode);
    for (const Field& field : value->fields) pending.push_back(field.value);
    pending.insert(pending.end(), value->items.begin(), value->items.end());
    pending.push_back(value->rest);
    for (const auto& local : value->captured) pending.push_back(local.second);
  }
  return parameters;
}

Data::Mutations findMutations(const std::vector<Node>& parameters, Flows& flows, Data& data,
                              std::set<std::string>& touched) {
  std::map<std::string_view, Cell*> fields;
  for (Cell& field : data.root().children()) fields[field.key()] = &field;
  Data::Mutations mutations;
  flows.forEachWrite(
      parameters, [&](std::string_view key) { return fields.contains(key); },
      [&](const FlowGraph::Write& write, std::string_view field) {
        touched.emplace(field);
        if (!field.empty() && !fields.at(field)->mayHoldObject()) return;
        // Of an array, only the length is modelled.
        const bool isToItem = write.key.empty() && (field.empty() || fields.at(field)->kinds() != kObject);
        if (write.isToArray || isToItem) mutations.emplace("length", write.change);
        if (write.isToArray) return;
        if (!write.key.empty()) return void(mutations.emplace(write.key, write.change));
        forEachCell(field.empty() ? data.root() : *fields.at(field),
                    [&](Cell& cell) { mutations.emplace(cell.key(), write.change); });
      });
  return mutations;
}

}  // namespace fsmcheck::js
