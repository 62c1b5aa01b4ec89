#include "import/js/flows.hpp"

#include <utility>

namespace fsmcheck::js {

std::optional<Flows::Position> Flows::Position::after(const Way& way, const IsField& isField) const {
  constexpr size_t kMostWrappers = 3;
  Position next = *this;
  for (const auto& [kind, key] : way) {
    if (kind == Hop::Kind::Into && !next.wrappers.empty()) {
      if (!key.empty() && !next.wrappers.back().empty() && key != next.wrappers.back()) return std::nullopt;
      next.wrappers.pop_back();
    } else if (kind == Hop::Kind::Into) {
      if (next.field.empty() && (isField ? isField(key) : next.at == At::Itself)) next.field = key;
      if (next.at == At::Itself) next.at = At::Inside;
    } else {
      // To forget the wrappers is to take each of them for the object.
      if (kind == Hop::Kind::Anywhere || next.wrappers.size() == kMostWrappers) {
        next.wrappers.clear();
        if (next.at == At::Itself) next.at = At::Anywhere;
      }
      if (kind == Hop::Kind::Wrap) next.wrappers.push_back(key);
    }
  }
  return next;
}

const FlowGraph& Flows::graphOf(const Module& module) {
  return graphs_.try_emplace(&module, program_, module).first->second;
}

const std::vector<std::pair<const Binding*, Way>>& Flows::importersOf(Holder holder) {
  if (std::exchange(isLinked_, true)) return importers_[holder];
  const auto link = [&](Node exported, const Binding* import, const Way& way) {
    const Binding* own = program_.binding(exported);
    const Node function = plainFunction(program_, exported);
    if (exported)
      importers_[function ? Holder{function.id(), Holder::kResult} : Holder{own ? own : exported.id()}].emplace_back(
          import, way);
  };
  for (const Module* module : program_.openAll()) {
    for (const auto& [name, binding] : module->topLevel) {
      if (!binding->imported.empty()) link(program_.follow(*binding, binding->imported).node, binding, {});
      const Module* whole = binding->imported == "*" ? program_.open(*module, binding->declaration) : nullptr;
      if (!whole) continue;
      for (const auto& entry : whole->topLevel)
        link(program_.follow(*binding, entry.first).node, binding, {{Hop::Kind::Wrap, entry.first}});
    }
  }
  return importers_[holder];
}

const Flows::Changes& Flows::changesOf(const Binding& binding) {
  const auto [entry, isNew] = changes_.try_emplace(&binding);
  Changes& changes = entry->second;
  if (!isNew) return changes;
  const auto note = [&](const FlowGraph::Write& write, const Position& object) {
    const bool isOwn = object.at == Position::At::Itself;
    const std::string_view key = isOwn ? write.key : object.field;
    if (object.at == Position::At::Anywhere) {
      // It may be the object itself or any part of it.
      (write.key.empty() ? changes.anywhere : changes.to[write.key]) = changes.withinAny = write.change;
    } else if (key.empty()) {
      (isOwn ? changes.anywhere : changes.withinAny) = write.change;
    } else {
      (isOwn ? changes.to : changes.within)[key] = write.change;
    }
  };
  std::vector<Position> starts = {{binding.module, {&binding}}};
  // An export that has no name of its own is changed under those of all its importers.
  if (!binding.imported.empty()) {
    const Program::Export target = program_.follow(binding, binding.imported);
    if (target.node) starts.push_back({target.module, {target.node.id()}});
  }
  Seen seen;
  search(std::move(starts), nullptr, note, seen);
  if (changes.empty()) unchanged_.insert(seen.begin(), seen.end());
  return changes;
}

void Flows::forEachWrite(const std::vector<Node>& parameters, const IsField& isField,
                         const std::function<void(const FlowGraph::Write&, std::string_view)>& visit) {
  std::vector<Position> starts;
  for (const Node name : parameters) {
    const Binding* binding = program_.binding(name);
    if (!binding || !binding->module->mayChangeObjects) continue;
    const bool isKey = name.is("shorthand_property_identifier_pattern") && isField(name.text());
    starts.push_back({.module = binding->module, .holder = {binding}, .field = isKey ? name.text() : ""});
  }
  Seen seen;
  search(
      std::move(starts), isField,
      [&](const FlowGraph::Write& write, const Position& object) { visit(write, object.field); }, seen);
}

void Flows::search(std::vector<Position> pending, const IsField& isField, const Visit& visit, Seen& seen) {
  while (!pending.empty()) {
    Position from = std::move(pending.back());
    pending.pop_back();
    // Code that nests objects in many ways would make the search exponential.
    if (constexpr size_t kMostTold = 100'000; seen.size() > kMostTold)
      from = {from.module, from.holder, Position::At::Anywhere};
    if (unchanged_.contains(from.key()) || !seen.insert(from.key()).second) continue;
    const auto follow = [&](const Way& way, const Module* module, Holder to) {
      std::optional<Position> next = from.after(way, isField);
      if (!next) return;
      next->module = module;
      next->holder = to;
      pending.push_back(std::move(*next));
    };
    // The data is no export: what an imported function is given comes back as the call's own result.
    if (from.module->isImported && !isField) {
      for (const auto& [import, way] : importersOf(from.holder)) follow(way, import->module, {import});
    }
    const FlowGraph::Uses* uses = graphOf(*from.module).usesOf(from.holder);
    if (!uses) continue;
    for (const FlowGraph::Write& write : uses->writes) {
      if (const auto object = from.after(write.way, isField); object && object->wrappers.empty()) visit(write, *object);
    }
    for (const auto& [way, to] : uses->edges) follow(way, from.module, to);
    for (const auto& [way, import, method, slot] : uses->exports) {
      const Program::Export target = program_.follow(*import, import->imported == "*" ? method : import->imported);
      if (target.module) follow(way, target.module, {graphOf(*target.module).calleeOf(target.node, method), slot});
    }
  }
}

}  // namespace fsmcheck::js
