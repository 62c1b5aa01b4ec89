#include "import/xstate/version.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "import/xstate/config.hpp"

namespace fsmcheck::xstate {
namespace {

using Words = std::set<std::string_view>;

/// The latest minor release whose behaviour the reader follows.
constexpr Release kLatestKnown = {5, 33, 0};

bool hasAny(const ValuePtr& object, const Words& keys) {
  return std::any_of(keys.begin(), keys.end(), [&](std::string_view key) { return option(object, key); });
}

/// Version 6 takes what an action returns for its update.
bool returnsContext(const ValuePtr& action) {
  if (!action || !action->is(Kind::Function)) return false;
  bool found = false;
  const Node body = action->node.field("body");
  body.walk([&](Node node) {
    const Node result = js::unwrap(node == body ? node : node.is("return_statement") ? node.child(0) : Node());
    for (const Node entry : result.is("object") ? result.children() : std::vector<Node>())
      found |= entry.field("key").text() == "context";
    return !js::isFunction(node);
  });
  return found;
}

struct Signs {
  Node version6;              // The first form that only it has.
  bool onlyVersion5 = false;  // Version 4 would refuse it.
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
      onlyVersion5 |=
          Words{"enqueueActions", "emit", "spawnChild", "stopChild", "and", "or", "not", "stateIn"}.contains(
              value->text);
      onlyVersion4 |= Words{"send", "choose", "pure", "respond", "escalate", "immerAssign"}.contains(value->text);
      version4 |= value->isCallOf("raise") && js::argument(value->items, 0)->is(Kind::String);
      if (value->text != "assign") return;
    }
    for (const ValuePtr& item : value->items) readCode(item);
    for (const js::Field& field : value->fields) readCode(field.value);
  }

  void noteVersion6(const ValuePtr& object, const Words& keys) {
    for (const js::Field& field : object->fields) {
      if (!version6 && keys.contains(field.key)) version6 = field.node;
    }
  }

  void readState(const ValuePtr& state) {
    version4 |= hasAny(state, {"onEntry", "onExit", "parallel", "activities", "schema", "tsTypes", "strict",
                               "predictableActionArguments", "preserveActionOrder"});
    version5 |= hasAny(state, {"types", "output", "route"}) || option(option(state, "initial"), "target");
    noteVersion6(state, {"onTimeout", "choice", "actorSources", "internalEvents"});
    for (const char* key : {"entry", "exit"}) {
      readCode(option(state, key));
      if (!version6 && returnsContext(option(state, key))) version6 = option(state, key)->node;
    }
  }

  void read(const Part& part) {
    const ValuePtr& value = part.value;
    if (part.role == Part::Role::Invoke) {
      version5 |= hasAny(value, {"input", "onSnapshot", "systemId"});
      version4 |= option(value, "src") && option(value, "src")->is(Kind::Function);
      noteVersion6(value, {"onTimeout", "registryKey"});
    } else if (part.role == Part::Role::Transition) {
      onlyVersion4 |= option(value, "cond") || (part.isInOn && part.event.empty());
      version5 |= hasAny(value, {"guard", "reenter"}) || (part.isInOn && part.event.ends_with(".*"));
      version4 |= hasAny(value, {"internal", "in", "event", "delay"});
      for (const char* key : {"actions", "guard"}) readCode(option(value, key));
      noteVersion6(value, {"to", "context"});
      if (!version6 && value->is(Kind::Function)) version6 = value->node;
    } else {
      readState(value);
    }
  }
};

Signs signsOf(const Definition& definition) {
  Signs signs{.onlyVersion5 = definition.usesSetup, .onlyVersion4 = definition.usesVersion4Factory};
  forEachPart(definition.config, [&](const Part& part) { signs.read(part); });
  signs.isInline = false;
  for (const ValuePtr& implementations : definition.implementations) {
    signs.version5 |= hasAny(implementations, {"actors"});
    signs.version4 |= hasAny(implementations, {"services", "activities"});
    for (const char* key : {"actions", "guards"}) signs.readCode(option(implementations, key));
  }
  return signs;
}

/// Whether its file takes XState from the project, and not from an address, a script tag or a caller.
bool importsXstate(const Definition& definition, const js::Program& program) {
  const std::string_view text = program.moduleOf(definition.node).root.text();
  const auto has = [&](std::string_view name) { return text.find(name) != std::string_view::npos; };
  return has("'xstate'") || has("\"xstate\"") || has("'xstate/") || has("\"xstate/");
}

Version inferVersion(const Definition& definition, const std::optional<Releases>& releases,
                     const js::Program& program) {
  const unsigned major = releases && releases->lowest[0] == releases->highest[0] ? releases->lowest[0] : 0;
  const bool isBound = major != 0 && importsXstate(definition, program);
  const std::string hint = "versions 4 and 5 are; if the machine runs on one of those, give --dialect v4 or v5";
  const Signs signs = signsOf(definition);
  if (releases && !signs.onlyVersion4 && (releases->lowest[0] > 5 || (isBound && major < 4)))
    fail(releases->place, fmt::format("XState {} is not supported", releases->lowest[0]), hint);
  if (signs.version6 && !isBound && !signs.onlyVersion4)
    fail(signs.version6.place(), "this is a form of XState 6, which is not supported", hint);
  if (definition.usesSetup) return Version::V5;
  if (signs.onlyVersion4 || signs.onlyVersion5) return signs.onlyVersion4 ? Version::V4 : Version::V5;
  if (!isBound && signs.version4 != signs.version5) return signs.version4 ? Version::V4 : Version::V5;
  return major == 4 ? Version::V4 : Version::V5;
}

}  // namespace

Runtime runtimeOf(const Definition& definition, const std::string& dialect, js::Program& program,
                  Diagnostics& diagnostics) {
  if (!dialect.empty() && dialect != "v4" && dialect != "v5")
    throw InputError(fmt::format("XState has no dialect '{}'", dialect), "give v4 or v5");
  std::optional<Releases> releases = releasesFor(definition.node.place().source->path(), program);
  const Version version = dialect.empty()   ? inferVersion(definition, releases, program)
                          : dialect == "v4" ? Version::V4
                                            : Version::V5;
  if (version == Version::V4 || !releases || releases->highest[0] < 5 || releases->lowest[0] > 5) return {version};
  if (releases->lowest[0] == 5 && releases->lowest[1] > kLatestKnown[1]) {
    diagnostics.warning(releases->place, fmt::format("XState {} is not known, so the machine is read as for 5.{}",
                                                     fmt::join(releases->lowest, "."), kLatestKnown[1]));
  }
  return {version, releases};
}

}  // namespace fsmcheck::xstate
