#include "import/js/mutation.hpp"

#include <algorithm>

namespace fsmcheck::js {

void addParameters(const Values& values, bool isEventSecond, Handles& handles) {
  absl::flat_hash_set<const void*> seen;
  const auto readCode = [&](Node node) {
    if (!isFunction(node)) return true;
    if (node.text().find("arguments") != std::string_view::npos) handles.data.push_back(node);
    const std::vector<Node> all = parametersOf(node);
    for (size_t i = 0; i < std::min<size_t>(2, all.size()); ++i) {
      for (const Node name : targetsOf(all[i])) {
        const Node key = name.is("identifier") ? name.parent().field("key") : name;
        (key.text() == "event" || (isEventSecond && i == 1) ? handles.events : handles.data).push_back(name);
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
}

Data::Mutations findMutations(const Handles& handles, Flows& flows, Data& data, std::set<std::string>& touched) {
  using WriteKind = FlowGraph::Write::Kind;
  std::map<std::string_view, Cell*> fields;
  Flows::Fields keys;
  for (Cell& field : data.root().children()) fields[*keys.insert(field.key()).first] = &field;
  Data::Mutations mutations;
  const auto note = [&](const FlowGraph::Write& write, std::string_view field) {
    touched.emplace(field);
    Cell& top = field.empty() ? data.root() : *fields.at(field);
    if (!top.mayHoldObject()) return;
    // Of an array, only the length is modelled.
    const bool isToItem = write.key.empty() && (field.empty() || top.kinds() != kObject);
    if (write.kind == WriteKind::Items || isToItem) mutations.emplace("length", write.change);
    if (write.kind == WriteKind::Items) return;
    if (!write.key.empty()) return void(mutations.emplace(write.key, write.change));
    forEachCell(top, [&](Cell& cell) {
      if (&cell != &top || write.kind != WriteKind::Escape) mutations.emplace(cell.key(), write.change);
    });
  };
  for (const auto& [write, field] : flows.writesThrough(handles.data, keys)) note(write, field);
  for (const auto& [write, field] : flows.writesThrough(handles.events, keys)) {
    if (!field.empty()) {
      note(write, field);
      continue;
    }
    // The event calls it by another name, so it is one of the objects in the data, if any.
    for (const auto& [key, cell] : fields) {
      if (!cell->children().empty() && write.kind != WriteKind::Escape) note(write, key);
    }
  }
  return mutations;
}

void addChangesToStart(const ValuePtr& start, Data& data, Data::Mutations& mutations, std::set<std::string>& touched) {
  if (start->is(Kind::Choice)) {
    for (const ValuePtr& branch : start->items) addChangesToStart(branch, data, mutations, touched);
  }
  if (!start->isShared) return;
  for (const Cell& field : data.root().children()) {
    const ValuePtr value = start->is(Kind::Opaque) ? start : start->field(field.key());
    if (!value || !value->is(Kind::Opaque) || !value->isShared) continue;
    mutations.emplace(field.key(), value->node);
    touched.insert(field.key());
  }
}

}  // namespace fsmcheck::js
