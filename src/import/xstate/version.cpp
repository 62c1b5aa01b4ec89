#include "import/xstate/version.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace fsmcheck::xstate {
namespace {

using Words = std::set<std::string_view>;

bool hasAny(const ValuePtr& object, const Words& keys) {
  return std::any_of(keys.begin(), keys.end(), [&](std::string_view key) { return option(object, key); });
}

struct Signs {
  bool onlyVersion4 = false;  // Version 5 would refuse it.
  bool version5 = false;
  bool version4 = false;  // It may be left over in a machine that has moved on.
  std::set<const script::Value*> seen;

  /// Version 5 passes `({context, event})` where version 4 passes `(context, event)`.
  void readFunction(Node function) {
    static const Words kArguments = {"context", "event", "self", "system", "spawn", "enqueue", "check"};
    const std::vector<Node> parameters = script::parametersOf(function);
    const auto patternAt = [&](size_t i) {
      return i >= parameters.size()           ? Node()
             : parameters[i].field("pattern") ? parameters[i].field("pattern")
                                              : parameters[i];
    };
    const auto readKey = [&](std::string_view key) { (kArguments.contains(key) ? version5 : version4) = true; };
    for (const Node part : patternAt(0).is("object_pattern") ? patternAt(0).children() : std::vector<Node>()) {
      readKey((part.field("key") ? part.field("key") : part).text());
    }
    const std::string_view first = patternAt(0).text();
    const bool isContext = first == "context" || first == "ctx";
    function.walk([&](Node node) {
      if (!isContext && !first.empty() && node.field("object").text() == first) readKey(node.field("property").text());
      return true;
    });
    version4 |= isContext || Words{"event", "evt", "ev", "e"}.contains(patternAt(1).text());
  }

  void readCode(const ValuePtr& value) {
    if (!value || !seen.insert(value.get()).second) return;
    if (value->is(Kind::Function)) return readFunction(value->node);
    if (value->is(Kind::Library)) {
      version5 |= Words{"enqueueActions", "emit", "spawnChild", "stopChild", "and", "or", "not", "stateIn"}.contains(
          value->text);
      version4 |= Words{"send", "choose", "pure", "respond", "escalate", "immerAssign"}.contains(value->text);
      version4 |= value->isCallOf("raise") && script::argument(value->items, 0)->is(Kind::String);
      if (value->text != "assign") return;
    }
    for (const ValuePtr& item : value->items) readCode(item);
    for (const script::Field& field : value->fields) readCode(field.value);
  }

  void readState(const StateNode& state) {
    version4 |= hasAny(state.config, {"onEntry", "onExit", "parallel", "activities", "schema", "tsTypes", "strict",
                                      "predictableActionArguments", "preserveActionOrder"});
    version5 |= hasAny(state.config, {"types", "output"}) || option(option(state.config, "initial"), "target");
    for (const char* key : {"entry", "exit"}) readCode(option(state.config, key));
    for (const ValuePtr& invoke : state.invokes) version5 |= hasAny(invoke, {"input", "onSnapshot", "systemId"});
    for (const Edge& edge : state.edges) {
      const bool isEvent = edge.cause == Edge::Cause::Event;
      onlyVersion4 |= option(edge.config, "cond") || (isEvent && edge.key.empty());
      version5 |= hasAny(edge.config, {"guard", "reenter"}) || (isEvent && edge.key.ends_with(".*"));
      version4 |= hasAny(edge.config, {"internal", "in", "event", "delay"});
      for (const char* key : {"actions", "guard"}) readCode(option(edge.config, key));
    }
  }
};

}  // namespace

Version versionOf(const Definition& definition, const Chart& chart, const std::string& dialect) {
  if (dialect == "v4" || dialect == "v5") return dialect == "v4" ? Version::V4 : Version::V5;
  if (!dialect.empty()) throw InputError(fmt::format("XState has no dialect '{}'", dialect), "give v4 or v5");
  if (definition.usesSetup) return Version::V5;
  Signs signs{.onlyVersion4 = definition.usesVersion4Factory};
  for (const StateNode& state : chart.states()) signs.readState(state);
  for (const ValuePtr& implementations : definition.implementations) {
    signs.version5 |= hasAny(implementations, {"actors"});
    signs.version4 |= hasAny(implementations, {"services", "activities"});
    for (const char* key : {"actions", "guards"}) signs.readCode(option(implementations, key));
  }
  return signs.onlyVersion4 || (signs.version4 && !signs.version5) ? Version::V4 : Version::V5;
}

}  // namespace fsmcheck::xstate
