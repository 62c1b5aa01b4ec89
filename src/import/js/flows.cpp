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

const std::vector<std::pair<const Binding*, Way>>& Flows::importersOf(const Module& module, Holder holder) {
  if (listed_.insert(&module).second) {
    for (const auto& [name, exported] : module.exports) {
      if (!exported.node) continue;
      const Binding* own = program_.binding(exported.node);
      const Node function = plainFunction(program_, exported.node);
      exports_[function ? Holder{function.id(), Holder::kResult} : Holder{own ? own : exported.node.id()}]
          .names.push_back(name);
    }
  }
  static const Exports kNone;
  const auto found = exports_.find(holder);
  if (found == exports_.end()) return kNone.importers;
  for (const std::string_view name : std::exchange(found->second.names, {})) {
    for (const auto& [import, keys] : program_.takersOf(module, name)) {
      Way& way = found->second.importers.emplace_back(import, Way()).second;
      for (const std::string_view key : keys) way.push_back({Hop::Kind::Wrap, key});
    }
  }
  return found->second.importers;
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
    if (!isField) {
      for (const auto& [import, way] : importersOf(*from.module, from.holder)) follow(way, import->module, {import});
    }
    const FlowGraph::Uses* uses = graphOf(*from.module).usesOf(from.holder);
    if (!uses) continue;
    for (const FlowGraph::Write& write : uses->writes) {
      if (const auto object = from.after(write.way, isField); object && object->wrappers.empty()) visit(write, *object);
    }
    for (const auto& [way, to] : uses->edges) follow(way, from.module, to);
    for (const auto& [way, import, method, slot] : uses->exports) {
      Program::Export target = program_.follow(*import, import->imported);
      if (target.isWhole) target = program_.exportOf(*target.module, method);
      if (target.module) follow(way, target.module, {graphOf(*target.module).calleeOf(target.node, method), slot});
    }
  }
}

}  // namespace fsmcheck::js
