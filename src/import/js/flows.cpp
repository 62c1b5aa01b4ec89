#include "import/js/flows.hpp"

#include <utility>

namespace fsmcheck::js {

std::optional<Flows::Position> Flows::Position::after(const Way& way, const Fields* fields) const {
  Position next = *this;
  for (const auto& [kind, key] : way) {
    if (kind == Hop::Kind::Unseen && !fields) return std::nullopt;
    if (kind == Hop::Kind::Unwrap && next.wrappers.size() <= 1) {
      if (!next.isDeep) return std::nullopt;
      next.wrappers = {""};
    } else if ((kind == Hop::Kind::Into || kind == Hop::Kind::Unwrap) && !next.wrappers.empty()) {
      if (!key.empty() && !next.wrappers.back().empty() && key != next.wrappers.back()) return std::nullopt;
      next.wrappers.pop_back();
    } else if (kind == Hop::Kind::Into) {
      if (next.field.empty() && (fields ? fields->contains(key) : next.at == At::Itself)) next.field = key;
      if (next.at == At::Itself) next.at = At::Inside;
    } else {
      // To forget the wrappers is to take each of them for the object.
      if (kind != Hop::Kind::Wrap || next.wrappers.size() == kMostWrappers) {
        next.isDeep |= !next.wrappers.empty();
        next.wrappers.clear();
        if (next.at == At::Itself) next.at = At::Anywhere;
      }
      if (kind == Hop::Kind::Wrap) next.wrappers.push_back(key);
    }
  }
  return next;
}

void Flows::Position::follow(const FlowGraph::Edge& edge, const Module* within, const Fields* fields,
                             std::vector<Position>& pending) const {
  std::optional<Position> next = after(edge.way, fields);
  if (!next) return;
  next->module = within;
  next->holder = edge.to;
  next->isStored = edge.stores;
  next->isDeep &= edge.stores;
  pending.push_back(std::move(*next));
}

const FlowGraph& Flows::graphOf(const Module& module) {
  return graphs_.try_emplace(&module, program_, module).first->second;
}

Holder Flows::holderOf(Node exported) const {
  const Binding* own = program_.binding(exported);
  return {own ? own : exported.id()};
}

const std::vector<std::pair<const Binding*, Way>>& Flows::importersOf(const Module& module, Holder holder) {
  if (listed_.insert(&module).second) {
    for (const auto& [name, exported] : module.exports) {
      if (!exported.node) continue;
      const Node function = plainFunction(program_, exported.node);
      exports_[function ? Holder{function.id(), Holder::kResult} : holderOf(exported.node)].names.push_back(name);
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
  if (!isNew) return entry->second;
  std::vector<Position> starts = {{binding.module, {&binding}}};
  // An export that has no name of its own is changed under those of all its importers.
  if (!binding.imported.empty()) {
    const Program::Export target = program_.follow(binding, binding.imported);
    if (target.node) starts.push_back({target.module, {target.node.id()}});
  }
  return entry->second = findChanges(std::move(starts));
}

const Flows::Changes& Flows::changesOfThis(Node literal) {
  const auto [entry, isNew] = changes_.try_emplace(literal.id());
  if (isNew && literal.text().find("this") != std::string_view::npos)
    entry->second = findChanges({{&program_.moduleOf(literal), {literal.id()}}});
  return entry->second;
}

Flows::Changes Flows::findChanges(std::vector<Position> starts) {
  Changes changes;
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
  Seen seen;
  search(std::move(starts), nullptr, note, seen);
  if (changes.empty()) unchanged_.insert(seen.begin(), seen.end());
  return changes;
}

const Flows::Writes& Flows::writesThrough(const std::vector<Node>& sources, const Fields& fields) {
  for (const Followed& earlier : followed_) {
    if (earlier.sources == sources && earlier.fields == fields) return earlier.writes;
  }
  std::vector<Position> starts;
  for (const Node source : sources) {
    if (const Binding* binding = program_.binding(source)) {
      const bool isKey = source.is("shorthand_property_identifier_pattern") && fields.contains(source.text());
      starts.push_back({.module = binding->module, .holder = {binding}, .field = isKey ? source.text() : ""});
      continue;
    }
    const Module& module = program_.moduleOf(source);
    starts.push_back({&module, isFunction(source) ? Holder{source.id(), 0} : graphOf(module).contexts()});
  }
  Writes writes;
  absl::flat_hash_set<std::tuple<const void*, FlowGraph::Write::Kind, std::string_view, std::string_view>> listed;
  const auto note = [&](const FlowGraph::Write& write, const Position& object) {
    if (listed.emplace(write.change.id(), write.kind, write.key, object.field).second)
      writes.emplace_back(write, object.field);
  };
  Seen seen;
  search(std::move(starts), &fields, note, seen);
  return followed_.emplace_back(Followed{sources, fields, std::move(writes)}).writes;
}

void Flows::followStore(const Position& from, const FlowGraph::Uses& uses, const Fields* fields, const Visit& visit,
                        std::vector<Position>& pending) {
  for (const FlowGraph::Edge& source : uses.sources)
    from.follow({backAlong(source.way), source.to, true}, from.module, fields, pending);
  if (uses.binding && uses.binding->isOfProject) {
    const Program::Export target = program_.follow(*uses.binding, uses.binding->imported);
    if (target.node) from.follow({{}, holderOf(target.node), true}, target.module, fields, pending);
  }
  // Its callers in other files are not known.
  if (uses.parameter && !importersOf(*from.module, {from.holder.id, Holder::kResult}).empty())
    visit({{}, uses.parameter, "", FlowGraph::Write::Kind::Escape}, *from.after({{Hop::Kind::Anywhere}}, fields));
}

void Flows::search(std::vector<Position> pending, const Fields* fields, const Visit& visit, Seen& seen) {
  while (!pending.empty()) {
    Position from = std::move(pending.back());
    pending.pop_back();
    // Code that nests objects in many ways would make the search exponential.
    if (constexpr size_t kMostTold = 100'000; seen.size() > kMostTold) {
      from.at = Position::At::Anywhere;
      from.wrappers.clear();
      from.field = {};
      from.isDeep = from.isStored;
      from.isKept = true;
    }
    if ((!fields && unchanged_.contains(from)) || !seen.insert(from).second) continue;
    const FlowGraph::Uses* uses = graphOf(*from.module).usesOf(from.holder);
    if (from.isStored) {
      if (uses) followStore(from, *uses, fields, visit, pending);
      if (from.holder.slot == Holder::kName || from.holder.slot == Holder::kInstance)
        from.follow({{}, from.holder}, from.module, fields, pending);
      continue;
    }
    // What an imported function is given of the data comes back as the call's own result, and goes to no other caller.
    from.isKept |= fields && uses && uses->binding && !uses->binding->function;
    if (!fields || from.isKept) {
      for (const auto& [import, way] : importersOf(*from.module, from.holder))
        from.follow({way, {import}}, import->module, fields, pending);
    }
    if (!uses) continue;
    for (const FlowGraph::Write& write : uses->writes) {
      if (const auto object = from.after(write.way, fields); object && object->wrappers.empty()) visit(write, *object);
    }
    for (const FlowGraph::Edge& edge : uses->edges) from.follow(edge, from.module, fields, pending);
    for (auto [way, import, slot] : uses->exports) {
      if (!from.after(way, fields)) continue;
      Program::Export target = program_.follow(*import.binding, import.binding->imported);
      if (const Program::Export member = target.isWhole ? program_.exportOf(*target.module, import.method) : target;
          target.isWhole && member.node) {
        target = member;
        import.method = {};
      }
      if (!target.module) continue;
      // An import that is only passed on is called only if it is a function.
      if (import.isValue && import.method.empty() && !plainFunction(program_, target.node)) continue;
      if (const void* callee = graphOf(*target.module).callees().ofExport(target.node, import))
        from.follow({way, {callee, slot}}, target.module, fields, pending);
    }
  }
}

}  // namespace fsmcheck::js
