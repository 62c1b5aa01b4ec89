#include "import/scxml/code.hpp"

#include <algorithm>
#include <filesystem>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "import/js/json_file.hpp"

namespace fsmcheck::scxml {
namespace {

bool holdsCode(std::string_view attribute) {
  return attribute.ends_with("expr") || attribute.ends_with("location") || attribute == "cond" ||
         attribute == "array" || attribute == "item" || attribute == "index";
}

/// The grammar takes a keyword for a name where no statement can start.
bool hasStrayKeyword(Node expression) {
  static const std::set<std::string_view> kKeywords = {"return", "break", "continue", "if",    "else", "for",
                                                       "while",  "var",   "const",    "throw", "case", "do"};
  bool found = false;
  expression.walk([&](Node inner) { return !(found |= inner.is("identifier") && kKeywords.contains(inner.text())); });
  return found;
}

/// These run no code of the chart's but the functions that are given to them.
bool isBuiltIn(Node callee) {
  static const std::set<std::string_view> kNames = {"In",     "Math",    "JSON",     "console",    "Number", "String",
                                                    "Object", "Boolean", "parseInt", "parseFloat", "isNaN",  "Date"};
  return kNames.contains((callee.is("member_expression") ? callee.field("object") : callee).text());
}

}  // namespace

void Changes::include(const Changes& more) {
  names.insert(more.names.begin(), more.names.end());
  fields |= more.fields;
  all |= more.all;
  throws |= more.throws;
}

Code::Code(const Document& document, Sources& sources, Diagnostics& diagnostics)
    : document_(document), program_(sources) {
  const std::string model = absl::AsciiStrToLower(document.root().attribute("datamodel").value());
  isForeign_ = !model.empty() && model != "null" && model != "ecmascript" && model != "javascript";
  if (isForeign_) {
    diagnostics.note(document.place(document.root(), "datamodel"),
                     "this data model is not translated, so its conditions are unknown apart from In()");
  }
  for (const Element element : document.elements()) {
    if (document.nameOf(element) == "script" && !isForeign_)
      hasUnreadScript_ |= !(scripts_[element] = readScript(element, sources, diagnostics));
    for (const pugi::xml_attribute attribute : element.attributes()) readAttribute(element, attribute, diagnostics);
  }
  if (isForeign_) return;
  std::vector<Node> all;
  for (const Element element : document.elements()) {
    const std::string_view name = document.nameOf(element);
    std::vector<Node> own = expressions(element);
    if (script(element)) own.push_back(script(element));
    for (const Node code : own) survey(code, name == "log" || name == "send" || name == "param");
    all.insert(all.end(), own.begin(), own.end());
  }
  for (const Node code : all) allChanges_.include(changesBy(code));
  allChanges_.all |= hasUnreadScript_;
}

void Code::readAttribute(Element element, pugi::xml_attribute attribute, Diagnostics& diagnostics) {
  if (!holdsCode(attribute.name()) || absl::StripAsciiWhitespace(attribute.value()).empty()) return;
  const Place place = document_.place(element, attribute.name());
  if (const Node node = parse(attribute.value(), place)) {
    expressions_[element][attribute.name()] = node;
  } else if (!isForeign_ && document_.root().attribute("datamodel")) {
    diagnostics.warning(place, "this is no ECMAScript expression, so it is taken for unknown code");
  }
}

Node Code::readScript(Element element, Sources& sources, Diagnostics& diagnostics) {
  std::string text = Document::textOf(element);
  const Place place = document_.place(element, "src");
  if (std::string_view name = element.attribute("src").value(); !name.empty()) {
    if (name.starts_with("file:")) name.remove_prefix(name.find(':') + 1);
    const Source* file = js::tryToRead(std::filesystem::path(place.source->path()).parent_path() / name, sources);
    if (!file) {
      diagnostics.note(place,
                       "this script is not found, so it and any function that is not declared may change any data");
      return {};
    }
    text = file->text();
  }
  const Node body = program_.addExpression(fmt::format("function () {{\n{}\n}}", text), place).field("body");
  if (!body) diagnostics.warning(place, "this script does not parse, so it may change any data");
  return body;
}

void Code::survey(Node code, bool isOutput) {
  code.walk([&](Node node) {
    const Node parent = node.parent();
    if (node.is("function_declaration") && parent == code) {
      functions_.emplace(node.field("name").text(), node);
    } else if (js::isFunction(node)) {
      values_.push_back(node);
    }
    if (node.is("variable_declarator")) {
      for (const Node name : js::targetsOf(node.field("name"))) {
        if (isGlobal(name)) variables_.push_back(name);
      }
    }
    if (!node.kind().ends_with("identifier") || node.is("property_identifier")) return true;
    readsEventName_ |= !isOutput && node.text() == "_event" && parent.field("property").text() != "data";
    if (parent.field("function") != node && parent.field("name") != node) values_.push_back(node);
    return true;
  });
}

bool Code::isGlobal(Node identifier) const {
  const js::Binding* binding = program_.binding(identifier);
  if (!binding) return true;
  const auto isScope = [&](const auto& entry) { return entry.second && entry.second.parent() == binding->function; };
  return std::any_of(scripts_.begin(), scripts_.end(), isScope);
}

Node Code::expression(Element element, const char* attribute) const {
  const auto own = expressions_.find(element);
  return own != expressions_.end() && own->second.contains(attribute) ? own->second.at(attribute) : Node();
}

std::vector<Node> Code::expressions(Element element) const {
  std::vector<Node> all;
  if (!expressions_.contains(element)) return all;
  for (const auto& entry : expressions_.at(element)) all.push_back(entry.second);
  return all;
}

Node Code::parse(const std::string& text, Place place) {
  const auto [entry, isNew] = parsed_.try_emplace({place.offset, text});
  if (!isNew) return entry->second;
  const Node node = program_.addExpression(text, place);
  return entry->second = hasStrayKeyword(node) ? Node() : node;
}

Node Code::standIn(std::string_view text, Place place) {
  const std::string plain = absl::StrReplaceAll(std::string(text), {{"`", "'"}, {"\\", "/"}, {"${", "$ {"}});
  const Node literal = parse(fmt::format("`{}`", plain), place);
  return literal.child(0) ? literal.child(0) : literal;
}

Node Code::script(Element element) const { return scripts_.contains(element) ? scripts_.at(element) : Node(); }

Node Code::pureFunction(const std::string& name) {
  if (functions_.count(name) != 1 || allChanges_.all || allChanges_.names.contains(name)) return {};
  const Node function = functions_.find(name)->second;
  return changesBy(function.field("body")).any() ? Node() : parse(std::string(function.text()), function.place());
}

void Code::addTargets(Node node, Changes& changes) const {
  const Node changed = node.is("variable_declarator") && node.field("value") ? node.field("name")
                       : node.is("for_in_statement")                         ? node.field("left")
                                                                             : js::changedBy(node);
  if (!changed) return;
  if (node.is("call_expression")) return void(changes.fields = true);
  for (const Node target : js::targetsOf(changed)) {
    const Node base = js::baseOf(target);
    if (base == target) {
      if (isGlobal(target)) changes.names.emplace(target.text());
      continue;
    }
    changes.fields = true;
    // These may be the global object, whose fields are the data.
    if (base.text() != "this" && base.text() != "window" && base.text() != "globalThis") continue;
    changes.all |= target.is("subscript_expression");
    if (target.field("object") == base) changes.names.emplace(target.field("property").text());
  }
}

Changes Code::changesBy(Node code) const {
  Changes changes;
  std::vector<Node> waiting;
  std::set<const void*> seen;
  bool runsValues = false;
  const auto reach = [&](Node more) {
    if (seen.insert(more.id()).second) waiting.push_back(more);
  };
  if (!js::isFunction(code)) reach(code);
  while (!waiting.empty()) {
    const Node top = waiting.back();
    waiting.pop_back();
    top.walk([&](Node node) {
      if (node != top && node.is("function_declaration") && isGlobal(node.field("name"))) return false;
      addTargets(node, changes);
      changes.throws |= node.is("throw_statement");
      const auto [first, last] = functions_.equal_range(node.kind().ends_with("identifier") ? node.text() : "");
      std::for_each(first, last, [&](const auto& entry) { reach(entry.second); });
      const Node callee = js::unwrap(node.field(node.is("new_expression") ? "constructor" : "function"));
      if (!callee || isBuiltIn(callee) || functions_.contains(callee.text())) return true;
      changes.all |= hasUnreadScript_ || callee.text() == "eval" || callee.text() == "Function";
      if (!std::exchange(runsValues, true)) std::for_each(values_.begin(), values_.end(), reach);
      return true;
    });
  }
  return changes;
}

}  // namespace fsmcheck::scxml
