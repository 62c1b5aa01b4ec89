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

  void declareFields(Node type, Cell& cell, size_t depth) {
    const std::vector<Node> all = alternatives(type);
    for (const Node member : all.size() == 1 && isObject(all[0]) ? all[0].children() : std::vector<Node>()) {
      const bool isEventType = depth == 0 && cell.role() == Cell::Role::Payload && keyOf(member) == "type";
      if (member.is("property_signature") && !isEventType)
        declare(member.field("type"), member.hasToken("?"), cell, keyOf(member), depth);
    }
  }

  void declare(Node type, bool isOptional, Cell& owner, const std::string& key, size_t depth) {
    constexpr size_t kMaxDepth = 3;
    const std::vector<Node> all = alternatives(type);
    Contents contents;
    if (isOptional) contents.literals.insert("undefined");
    if (!std::all_of(all.begin(), all.end(), [&](Node each) { return include(each, contents); })) return;
    Cell& field = owner.child(key, type.parent().place());
    field.declare(contents);
    if (contents.literals.empty() && depth < kMaxDepth) declareFields(type, field, depth + 1);
  }

 private:
  static bool isObject(Node type) { return type.is("object_type") || type.is("interface_body"); }

  static bool isArray(Node type) {
    const std::string_view generic = type.is("generic_type") ? type.field("name").text() : "";
    return type.is("readonly_type") ? isArray(type.child(0))
                                    : type.is("array_type") || generic == "Array" || generic == "ReadonlyArray";
  }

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
    } else if (isArray(type)) {
      contents.unnamed |= js::kArray;
    } else if (isObject(type) && type.child(0)) {
      contents.unnamed |= js::kObject;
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
  const auto typeOf = [&](const char* key, size_t position) {
    Node type = castOf(option(definition.types, key));
    if (!type) type = reader.property(castOf(definition.types), key);
    return type ? type : definition.node.field("type_arguments").child(position);
  };
  const Node type = typeOf("events", 1);
  reader.declareFields(typeOf("context", 0), data.root(), 0);
  if (const Node input = typeOf("input", SIZE_MAX)) reader.declare(input, false, data.payload(kInput), "input", 0);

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
