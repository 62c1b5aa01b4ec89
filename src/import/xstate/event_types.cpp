#include "import/xstate/event_types.hpp"

#include <algorithm>

namespace fsmcheck::xstate {
namespace {

using js::Cell;
using js::Contents;

/// The `T` of `{} as T`.
Node castOf(const ValuePtr& value) {
  Node type;
  for (Node cast = value ? value->node.parent() : Node(); cast.is("as_expression"); cast = cast.parent())
    type = cast.child(1);
  return type;
}

class TypeReader {
 public:
  explicit TypeReader(js::Evaluator& evaluator) : evaluator_(evaluator) {}

  /// The members of a union, with names resolved as far as they can be.
  std::vector<Node> alternatives(Node type) {
    std::vector<Node> found;
    std::vector<Node> pending = {type};
    std::set<const void*> seen;
    while (!pending.empty()) {
      const Node next = pending.back();
      pending.pop_back();
      if (!seen.insert(next.id()).second) continue;
      if (next.is("union_type") || next.is("parenthesized_type") || next.is("type_annotation")) {
        const std::vector<Node> parts = next.children();
        pending.insert(pending.end(), parts.rbegin(), parts.rend());
      } else if (const Node body = next.is("type_identifier") ? bodyOf(next) : Node()) {
        pending.push_back(body);
      } else {
        found.push_back(next);
      }
    }
    return found;
  }

  /// The type of a property of an object type; null if it has none.
  Node property(Node type, std::string_view key) {
    const std::vector<Node> all = alternatives(type);
    for (const Node member : all.size() == 1 && isObject(all[0]) ? all[0].children() : std::vector<Node>()) {
      if (keyOf(member) == key) return member.field("type");
    }
    return {};
  }

  /// Null unless it is a literal type.
  ValuePtr literal(Node type) { return type.is("literal_type") ? evaluator_.evaluate(type.child(0)) : nullptr; }

  void declareFields(Node object, Cell& cell, size_t depth) {
    constexpr size_t kMaxDepth = 3;
    for (const Node member : object.children()) {
      if (!member.is("property_signature") || (depth == 0 && keyOf(member) == "type")) continue;
      const std::vector<Node> all = alternatives(member.field("type"));
      Contents contents;
      if (member.hasToken("?")) contents.literals.insert("undefined");
      if (!std::all_of(all.begin(), all.end(), [&](Node type) { return include(type, contents); })) continue;
      Cell& field = cell.child(keyOf(member), member.place());
      field.declare() = contents;
      if (all.size() == 1 && contents.other && contents.literals.empty() && depth < kMaxDepth)
        declareFields(all[0], field, depth + 1);
    }
  }

 private:
  static bool isObject(Node type) { return type.is("object_type") || type.is("interface_body"); }

  static std::string keyOf(Node member) { return js::decodeString(member.field("name")); }

  Node bodyOf(Node name) {
    js::Program& program = evaluator_.program();
    const js::Module& module = program.moduleOf(name);
    Node declaration;
    if (const auto own = module.types.find(name.text()); own != module.types.end()) {
      declaration = own->second;
    } else if (const auto other = module.topLevel.find(name.text());
               other != module.topLevel.end() && !other->second->imported.empty()) {
      declaration = program.follow(*other->second, other->second->imported).node;
    }
    return declaration.is("interface_declaration") ? declaration.field("body") : declaration.field("value");
  }

  bool include(Node type, Contents& contents) {
    const ValuePtr value = literal(type);
    if (type.text() == "number" || (value && value->constant)) {
      contents.number = true;
      contents.grain = std::max(contents.grain, value ? value->grain : js::Grain::Exact);
    } else if (type.text() == "boolean") {
      contents.boolean = true;
    } else if (type.text() == "string") {
      contents.anyText = true;
    } else if (const auto member = value ? js::memberFor(*value) : std::nullopt) {
      contents.literals.insert(*member);
    } else if (isObject(type)) {
      contents.other = true;
    } else {
      return false;
    }
    return true;
  }

  js::Evaluator& evaluator_;
};

}  // namespace

std::vector<syntax::Name> declareEvents(const Definition& definition, js::Evaluator& evaluator, js::Data& data) {
  TypeReader reader(evaluator);
  Node type = castOf(option(definition.types, "events"));
  if (!type) type = reader.property(castOf(definition.types), "events");
  if (!type) type = definition.node.field("type_arguments").child(1);

  std::vector<syntax::Name> names;
  std::multimap<std::string, Node> shapes;
  for (const Node shape : reader.alternatives(type)) {
    for (const Node name : reader.alternatives(reader.property(shape, "type"))) {
      const ValuePtr value = reader.literal(name);
      if (!value || !value->is(Kind::String) || value->text.empty()) continue;
      names.push_back({value->text, name.place()});
      shapes.emplace(value->text, shape);
    }
  }
  for (const auto& [name, shape] : shapes) {
    if (shapes.count(name) == 1) reader.declareFields(shape, data.payload(name), 0);
  }
  return names;
}

}  // namespace fsmcheck::xstate
