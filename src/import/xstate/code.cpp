#include "import/xstate/code.hpp"

#include <algorithm>

#include "import/xstate/captions.hpp"

namespace fsmcheck::xstate {
namespace {

using Code = syntax::XstateCode;

Code::Member describeMember(const std::string& member) {
  using MemberKind = Code::Member::Kind;
  if (member == js::kOtherMember) return {MemberKind::Other};
  if (member == js::kFalsyMember) return {MemberKind::Falsy};
  const ValuePtr value = js::valueOfMember(member, {});
  if (value->is(Kind::String)) return {MemberKind::Text, value->text};
  return {value->is(Kind::Opaque) ? MemberKind::Variable : MemberKind::Constant, member};
}

Code::Field describeCell(js::Cell& cell) {
  Code::Field field{cell.key()};
  if (cell.isModelled()) {
    const js::Shape shape = cell.shape();
    if (shape.number || shape.flag) field.variable = cell.variable();
    if (!shape.members.empty()) field.enumVariable = cell.enumVariable();
    for (const std::string& member : shape.members) field.members.push_back(describeMember(member));
    field.isOnlyTested = shape.isOnlyTested;
  }
  for (js::Cell& child : cell.children()) {
    if (!child.isLength()) field.fields.push_back(describeCell(child));
  }
  return field;
}

/// The name under which the module exports its top-level `variable`, or nothing.
std::string exportOf(Node module, std::string_view variable) {
  std::string name;
  for (const Node statement : module.children()) {
    if (!statement.is("export_statement") || statement.field("source")) continue;
    if (js::unwrap(statement.field("value")).text() == variable) name = "default";
    for (const Node specifier :
         statement.child(0).is("export_clause") ? statement.child(0).children() : std::vector<Node>()) {
      if (specifier.field("name").text() == variable)
        name = specifier.field(specifier.field("alias") ? "alias" : "name").text();
    }
  }
  return name;
}

void findAccess(const Definition& definition, Code& code) {
  size_t functions = 0;
  bool isPart = false;  // Of a larger value, such as an actor.
  Node top = definition.node;
  std::string_view variable;
  for (; top.parent().parent(); top = top.parent()) {
    const Node around = top.parent();
    functions += js::isFunction(around) ? 1 : 0;
    isPart |= around.is("arguments") || around.is("pair") || around.is("array");
    if (around.is("variable_declarator") || around.is("function_declaration")) variable = around.field("name").text();
  }
  const bool isCommonJs = top.child(0).field("left").text() == "module.exports";
  if (code.path.ends_with(".json") || isCommonJs || (top.is("export_statement") && top.hasToken("default"))) {
    code.exportName = "default";
  } else if (!variable.empty()) {
    code.exportName = top.is("export_statement") ? std::string(variable) : exportOf(top.parent(), variable);
  }
  if (top.place().source->path() != code.path || (isPart && functions == 0)) code.exportName.clear();
  if (definition.node.is("object")) {
    code.access = Code::Access::Config;
  } else if (!code.exportName.empty()) {
    code.access = functions > 0 ? Code::Access::Factory : Code::Access::Machine;
  }
}

void addTransitions(const StateNode& state, const Alphabet& alphabet, Code& code) {
  std::map<std::string, uint32_t> counts;
  for (const Edge* edge : alphabet.candidates(state)) {
    const bool isEventless = alphabet.isEventless(*edge);
    const Event* own = isEventless || edge->cause == Edge::Cause::Event ? nullptr : alphabet.find(*edge);
    const std::string type = own ? own->type : edge->key;
    Code::Transition& transition = code.transitions.emplace_back(
        Code::Transition{state.name, type, counts[type]++, edge->place, captionOf(edge->config, {"guard", "cond"}),
                         captionOf(edge->config, {"actions"})});
    if (isEventless) continue;
    for (const Event* event : alphabet.eventsOf(*edge)) transition.events.push_back(event->name.text);
  }
}

}  // namespace

std::shared_ptr<const Code> describeCode(Setting& setting, const Source& source, const syntax::Machine& machine) {
  Code code{setting.version == Version::V4, source.path()};
  findAccess(setting.definition, code);
  if (const ValuePtr id = option(setting.definition.config, "id")) code.id = id->text;
  code.root = setting.chart.root().name;
  for (const StateNode& state : setting.chart.states()) {
    Code::State& own = code.states[state.name];
    own = {{}, state.place, captionOf(state.config, {"entry", "onEntry"}), captionOf(state.config, {"exit", "onExit"})};
    if (state.parent) own.keys = code.states[state.parent->name].keys;
    if (state.parent && !state.standsForNone) own.keys.push_back(state.key);
    addTransitions(state, setting.alphabet, code);
  }
  for (const Event& event : setting.alphabet.events()) {
    // A pattern stands for the events that nothing else names.
    code.events[event.name.text] = {
        event.isPattern ? event.type.substr(0, event.type.size() - 1) + "(other)" : event.type,
        describeCell(setting.data.payload(event.name.text))};
  }
  code.events.try_emplace("*", Code::Event{"(other)"});  // Ignored events can matter without a pattern.
  code.context = describeCell(setting.data.root());
  for (const syntax::Variable& variable : machine.body.variables) {
    const std::string& name = variable.name.text;
    const auto isField = [&](const Code::Field& field) { return field.variable == name || field.enumVariable == name; };
    const auto& fields = code.context.fields;
    if (name.ends_with("crashed") && name.find_first_not_of('_') == name.rfind("crashed") &&
        std::none_of(fields.begin(), fields.end(), isField))
      code.crashFlag = name;
  }
  return std::make_shared<const Code>(std::move(code));
}

}  // namespace fsmcheck::xstate
