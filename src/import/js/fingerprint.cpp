#include "import/js/fingerprint.hpp"

#include <algorithm>
#include <set>

#include "import/js/calls.hpp"
#include "import/js/cell.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::js {
namespace {

bool isPureGlobal(std::string_view name) {
  static const std::set<std::string_view> kNames = {"Math",     "Number",     "Object",  "Array",    "String",
                                                    "Boolean",  "JSON",       "isNaN",   "isFinite", "NaN",
                                                    "Infinity", "parseFloat", "parseInt"};
  return kNames.contains(name);
}

bool isTypeSyntax(Node node) {
  return node.kind().ends_with("type_annotation") || node.kind().ends_with("predicate_annotation") ||
         node.is("type_arguments") || node.is("type_parameters");
}

bool liesWithin(Node inner, Node outer) {
  const char* start = outer.text().data();
  return inner && !std::less()(inner.text().data(), start) &&
         std::less()(inner.text().data(), start + outer.text().size());
}

}  // namespace

void Fingerprint::add(std::string_view text) {
  constexpr uint64_t kFnvPrime = 0x100000001B3;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * kFnvPrime;
  hash = ((hash ^ (hash >> 29)) + 1) * kFnvPrime;
}

void Fingerprint::add(const Fingerprint& part) {
  add(std::to_string(part.hash));
  isPure &= part.isPure;
  lasts &= part.lasts;
  fields.insert(part.fields.begin(), part.fields.end());
  sharedObjects.insert(part.sharedObjects.begin(), part.sharedObjects.end());
}

class Fingerprints::Reader {
 public:
  explicit Reader(Fingerprints& owner, bool stopsIfImpure = false)
      : owner_(owner), program_(owner.program_), stopsIfImpure_(stopsIfImpure) {}

  void code(Node node, const Environment& locals) {
    constexpr size_t kMaxClosures = 8;
    if (depth_ == kMaxClosures) return impure();
    const Scope outer = std::exchange(scope_, {node, &locals});
    ++depth_;
    syntax(node);
    --depth_;
    scope_ = outer;
  }

  void value(const Value& value) {
    if (hasStopped()) return;
    if (const auto [entry, isNew] = numbers_.try_emplace(&value, numbers_.size()); !isNew && value.weight > 1)
      return result.own.add(std::to_string(entry->second));
    result.own.add(std::to_string(static_cast<int>(value.kind)) + value.text);
    if (value.print) return result.own.add(*value.print);
    if (value.is(Kind::Function)) return code(value.node, value.captured);
    if (value.is(Kind::Cell)) return cell(*value.cell);
    if (value.is(Kind::Opaque) || value.is(Kind::Library) || value.is(Kind::Native)) impure();
    if (value.is(Kind::Opaque)) return code(value.node, {});
    if (value.expr) {
      result.own.add(syntax::print(*value.expr));
      result.own.lasts &= textOf(value).has_value();
      if (hasUnknown(value.expr)) impure();
    }
    constexpr size_t kMaxParts = 10'000;
    if (++parts_ > kMaxParts) return impure();
    for (const Field& field : value.fields) {
      result.own.add(field.key);
      this->value(*field.value);
    }
    for (const ValuePtr& item : value.items) this->value(*item);
    if (value.rest && !value.is(Kind::Library)) this->value(*value.rest);
  }

  Definition result;

 private:
  struct Scope {
    Node code;
    const Environment* locals = nullptr;
  };

  void impure() { result.own.isPure = false; }
  bool hasStopped() const { return stopsIfImpure_ && !result.own.isPure; }

  void cell(const Cell& cell) {
    result.own.add(cell.origin());
    result.own.add(cell.path());
    if (cell.role() == Cell::Role::State) result.own.fields.insert(cell.rootField());
    result.own.lasts &= cell.role() == Cell::Role::State;
  }

  /// What a path such as `context.rows` holds, where the locals tell. It asks nothing of the cells.
  const Value* lookUp(Node path) const {
    if (!path.is("member_expression")) {
      const Binding* binding = program_.binding(path);
      const auto found = scope_.locals->find(binding);
      const bool isKnown = found != scope_.locals->end() && !binding->unstable && !binding->reassigned;
      return isKnown ? found->second.get() : nullptr;
    }
    const Value* owner = lookUp(unwrap(path.field("object")));
    return owner && owner->is(Kind::Object) ? owner->field(path.field("property").text()).get() : nullptr;
  }

  void name(Node identifier) {
    const Binding* binding = program_.binding(identifier);
    if (!binding) {
      if (!isPureGlobal(identifier.text())) impure();
      return result.own.add(identifier.text());
    }
    const bool isOwn = liesWithin(binding->declaration ? binding->declaration : binding->function, scope_.code);
    if (!isOwn && (binding->reassigned || binding->unstable)) impure();
    const auto [entry, isNew] = numbers_.try_emplace(binding, numbers_.size());
    result.own.add(std::to_string(entry->second));
    if (isOwn || !isNew) return;
    Node definition = binding->declaration;
    if (!binding->imported.empty()) {
      definition = program_.follow(*binding, binding->imported).node;
      if (!definition) result.own.add(decodeString(binding->declaration.field("source")) + binding->imported);
    } else if (definition.is("variable_declarator") && definition.field("name").is("identifier")) {
      definition = definition.field("value");
    }
    if (binding->module) addChanges(binding->module->root, identifier.text());
    if (definition && !binding->imported.empty()) {
      Node root = definition;
      while (root.parent()) root = root.parent();
      addChanges(root, binding->imported);
    }
    if (!definition) return impure();
    if (unwrap(definition).is("object") || unwrap(definition).is("array")) result.own.sharedObjects.insert(binding);
    if (!binding->function) return result.named.push_back(definition);
    code(definition, *scope_.locals);
  }

  void addChanges(Node root, std::string_view name) {
    for (const Node change : owner_.changesIn(root, name)) result.own.add(change.text());
  }

  /// Returns whether that was all of it.
  bool member(Node node) {
    const Node object = unwrap(node.field("object"));
    const std::string key(node.field("property").text());
    const Value* owner = lookUp(object);
    if (owner && owner->is(Kind::Cell) && owner->cell->role() == Cell::Role::State && owner->cell->path().empty()) {
      result.own.add("data." + key);
      result.own.fields.insert(key);
      return true;
    }
    // An object in the data may be a live one, such as a socket. The items of a list are taken to be plain.
    const Value* holder = object.is("member_expression") ? lookUp(unwrap(object.field("object"))) : owner;
    if (holder && holder->is(Kind::Cell) && key != "length" && !isPureMethod(key)) result.own.lasts = false;
    return false;
  }

  bool isPureCall(Node callee) const {
    if (callee.is("member_expression")) {
      const bool isGlobal = callee.field("object").is("identifier") && !program_.binding(callee.field("object"));
      return isGlobal ? callee.field("property").text() != "random" : isPureMethod(callee.field("property").text());
    }
    const Binding* binding = program_.binding(callee);
    if (!binding) return callee.is("identifier");
    const Node target = binding->imported.empty() ? callee : program_.follow(*binding, binding->imported).node;
    return static_cast<bool>(plainFunction(program_, target));
  }

  void syntax(Node node) {
    node = unwrap(node);
    const std::string_view kind = node.kind();
    if (!node || hasStopped() || isTypeSyntax(node)) return;
    if (kind.starts_with("shorthand_property_identifier")) result.own.add(node.text());
    if (const Value* known = lookUp(node)) return value(*known);
    if (kind == "identifier" || kind.starts_with("shorthand_property_identifier")) return name(node);
    if (kind == "member_expression" && member(node)) return;
    result.own.add(kind);
    if (kind == "string") return result.own.add(decodeString(node));

    const Node changed = changedBy(node);
    if (kind == "this" || kind == "new_expression" || kind == "await_expression" || kind == "method_definition" ||
        (kind == "regex_flags" && node.text().find_first_of("gy") != std::string_view::npos) ||
        (changed && !changed.is("identifier")) ||
        (kind == "call_expression" && (changed || !isPureCall(unwrap(node.field("function")))))) {
      impure();
    }
    const std::vector<Node> children = node.children();
    if (children.empty() && !kind.ends_with("s") && kind != "object" && kind != "array")
      return result.own.add(node.text());
    const char* from = node.text().data();
    for (const Node child : children) {
      tokens({from, child.text().data()}, kind == "array");
      syntax(child);
      from = child.text().data() + child.text().size();
    }
    tokens({from, node.text().data() + node.text().size()}, false);
    result.own.add(")");
  }

  /// The keywords and operators between a node's children.
  void tokens(std::string_view between, bool keepsCommas) {
    std::string text = withoutComments(between);
    std::erase_if(text, [&](char byte) { return byte <= ' ' || byte == ';' || (byte == ',' && !keepsCommas); });
    if (!text.empty()) result.own.add(text);
  }

  Fingerprints& owner_;
  Program& program_;
  bool stopsIfImpure_;
  Scope scope_;
  std::map<const void*, size_t> numbers_;  // Of bindings and values, in the order in which they are met.
  size_t depth_ = 0;
  size_t parts_ = 0;
};

const std::vector<Node>& Fingerprints::changesIn(Node root, std::string_view name) {
  static const std::set<std::string_view> kOfCollections = {"add", "set", "delete", "clear"};
  const auto [entry, isNew] = changes_.try_emplace(root.id());
  for (std::vector<Node> pending(isNew ? 1 : 0, root); !pending.empty();) {
    const Node node = pending.back();
    pending.pop_back();
    const Node callee = node.is("call_expression") ? unwrap(node.field("function")) : Node();
    const Node changed = kOfCollections.contains(callee.field("property").text()) ? callee : changedBy(node);
    if (changed) entry->second[baseOf(changed).text()].push_back(node);
    for (const Node child : node.children()) pending.push_back(child);
  }
  return entry->second[name];
}

const Fingerprints::Definition& Fingerprints::definitionOf(Node code) {
  const auto [entry, isNew] = definitions_.try_emplace(code.id());
  if (isNew) {
    Reader reader(*this);
    reader.code(code, {});
    entry->second = std::move(reader.result);
  }
  return entry->second;
}

const Fingerprint& Fingerprints::closureOf(Node code) {
  const auto [entry, isNew] = closures_.try_emplace(code.id());
  std::map<const void*, size_t> numbers = {{code.id(), 0}};
  std::vector<Node> reached(isNew ? 1 : 0, code);
  for (size_t i = 0; i < reached.size(); ++i) {
    const Definition& definition = definitionOf(reached[i]);
    entry->second.add(definition.own);
    for (const Node named : definition.named) {
      const auto [number, isFirst] = numbers.try_emplace(named.id(), numbers.size());
      entry->second.add(std::to_string(number->second));
      if (isFirst) reached.push_back(named);
    }
  }
  return entry->second;
}

std::optional<Fingerprint> Fingerprints::ofPure(Node code, const Environment& locals) {
  Reader reader(*this, true);
  reader.code(code, locals);
  Fingerprint& print = reader.result.own;
  for (const Node named : reader.result.named) {
    if (print.isPure) print.add(closureOf(named));
  }
  return print.isPure ? std::optional(std::move(print)) : std::nullopt;
}

Fingerprint Fingerprints::of(const Value& value) {
  Reader reader(*this);
  reader.value(value);
  Fingerprint& print = reader.result.own;
  for (const Node named : reader.result.named) print.add(closureOf(named));
  print.lasts &= print.isPure;
  return std::move(print);
}

bool Fingerprints::seesChanges(const Fingerprint& print) {
  return std::any_of(print.sharedObjects.begin(), print.sharedObjects.end(),
                     [&](const Binding* binding) { return !flows_.changesOf(*binding).empty(); });
}

std::string identityOf(const Fingerprint& print) { return std::to_string(print.hash >> 16); }

std::string withoutComments(std::string_view text) {
  std::string kept;
  for (size_t at = 0; at < text.size(); ++at) {
    if (const std::string_view rest = text.substr(at); rest.starts_with("//")) {
      at = std::min(text.find('\n', at), text.size());
    } else if (rest.starts_with("/*")) {
      at = std::min(text.find("*/", at + 2), text.size()) + 1;
    } else {
      kept += text[at];
    }
  }
  return kept;
}

}  // namespace fsmcheck::js
