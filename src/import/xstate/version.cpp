#include "import/xstate/version.hpp"

#include <algorithm>
#include <filesystem>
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
  bool isInline = true;   // Whether the code that is being read stands in the chart itself.
  std::set<const js::Value*> seen;

  /// Version 5 passes `({context, event})` where version 4 passes `(context, event)`.
  void readFunction(Node function) {
    static const Words kArguments = {"context", "event", "self", "system", "spawn", "enqueue", "check"};
    const std::vector<Node> parameters = js::parametersOf(function);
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
    Words keys;
    function.walk([&](Node node) {
      if (!first.empty() && node.field("object").text() == first) keys.insert(node.field("property").text());
      return true;
    });
    // A context may have a field called `event`, but then it has others too.
    const bool readsArguments =
        !keys.empty() && std::includes(kArguments.begin(), kArguments.end(), keys.begin(), keys.end());
    if ((first == "context" || first == "ctx") && !readsArguments) {
      version4 = true;
    } else {
      std::for_each(keys.begin(), keys.end(), readKey);
    }
    // Version 5 has a second argument only for what is given by name.
    version4 |=
        isInline ? static_cast<bool>(patternAt(1)) : Words{"event", "evt", "ev", "e"}.contains(patternAt(1).text());
  }

  void readCode(const ValuePtr& value) {
    if (!value || !seen.insert(value.get()).second) return;
    if (value->is(Kind::Function)) return readFunction(value->node);
    if (value->is(Kind::Library)) {
      version5 |= Words{"enqueueActions", "emit", "spawnChild", "stopChild", "and", "or", "not", "stateIn"}.contains(
          value->text);
      version4 |= Words{"send", "choose", "pure", "respond", "escalate", "immerAssign"}.contains(value->text);
      version4 |= value->isCallOf("raise") && js::argument(value->items, 0)->is(Kind::String);
      if (value->text != "assign") return;
    }
    for (const ValuePtr& item : value->items) readCode(item);
    for (const js::Field& field : value->fields) readCode(field.value);
  }

  void readState(const StateNode& state) {
    version4 |= hasAny(state.config, {"onEntry", "onExit", "parallel", "activities", "schema", "tsTypes", "strict",
                                      "predictableActionArguments", "preserveActionOrder"});
    version5 |= hasAny(state.config, {"types", "output"}) || option(option(state.config, "initial"), "target");
    for (const char* key : {"entry", "exit"}) readCode(option(state.config, key));
    for (const ValuePtr& invoke : state.invokes) {
      version5 |= hasAny(invoke, {"input", "onSnapshot", "systemId"});
      version4 |= option(invoke, "src") && option(invoke, "src")->is(Kind::Function);
    }
    for (const Edge& edge : state.edges) {
      const bool isEvent = edge.cause == Edge::Cause::Event;
      onlyVersion4 |= option(edge.config, "cond") || (isEvent && edge.key.empty());
      version5 |= hasAny(edge.config, {"guard", "reenter"}) || (isEvent && edge.key.ends_with(".*"));
      version4 |= hasAny(edge.config, {"internal", "in", "event", "delay"});
      for (const char* key : {"actions", "guard"}) readCode(option(edge.config, key));
    }
  }
};

/// By the nearest package.json that names XState.
bool dependsOnVersion4(const std::string& path, Sources& sources) {
  std::error_code isMissing;
  for (auto folder = std::filesystem::absolute(path, isMissing); folder.has_relative_path();) {
    folder = folder.parent_path();
    if (!std::filesystem::is_regular_file(folder / "package.json", isMissing)) continue;
    const std::string_view text = sources.read(folder / "package.json").text();
    for (size_t at = 0; (at = text.find("\"xstate\"", at)) != std::string_view::npos;) {
      // A keyword has no colon after it.
      at = text.find_first_not_of(" \t\n", at + std::string_view("\"xstate\"").size());
      if (at == std::string_view::npos || text[at] != ':') continue;
      at = text.find_first_not_of(": \t\n\"^~>=v", at);
      return at != std::string_view::npos && text[at] == '4';
    }
  }
  return false;
}

}  // namespace

Version versionOf(const Definition& definition, const Chart& chart, const std::string& dialect, Sources& sources) {
  if (dialect == "v4" || dialect == "v5") return dialect == "v4" ? Version::V4 : Version::V5;
  if (!dialect.empty()) throw InputError(fmt::format("XState has no dialect '{}'", dialect), "give v4 or v5");
  if (definition.usesSetup) return Version::V5;
  Signs signs{.onlyVersion4 = definition.usesVersion4Factory};
  for (const StateNode& state : chart.states()) signs.readState(state);
  signs.isInline = false;
  for (const ValuePtr& implementations : definition.implementations) {
    signs.version5 |= hasAny(implementations, {"actors"});
    signs.version4 |= hasAny(implementations, {"services", "activities"});
    for (const char* key : {"actions", "guards"}) signs.readCode(option(implementations, key));
  }
  if (signs.onlyVersion4) return Version::V4;
  if (signs.version4 != signs.version5) return signs.version4 ? Version::V4 : Version::V5;
  return dependsOnVersion4(definition.node.place().source->path(), sources) ? Version::V4 : Version::V5;
}

}  // namespace fsmcheck::xstate
