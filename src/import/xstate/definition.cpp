#include "import/xstate/definition.hpp"

#include <set>

#include "import/core/text.hpp"
#include "import/xstate/config.hpp"

namespace fsmcheck::xstate {
namespace {

using js::argument;
using js::Evaluator;
using js::unwrap;

bool isFactory(std::string_view name) { return name == "createMachine" || name == "Machine"; }

std::string variableHolding(Node node) {
  while (node && !node.is("variable_declarator") && !node.is("function_declaration") && !node.is("pair"))
    node = node.parent();
  const Node name = node.field(node.is("pair") ? "key" : "name");
  return name.kind().ends_with("identifier") ? std::string(name.text()) : std::string();
}

Definition define(const ValuePtr& machine, Evaluator& evaluator) {
  Definition definition{machine->node, variableHolding(machine->node), argument(machine->items, 0)};
  if (definition.config->is(Kind::Choice) && asObject(definition.config))
    definition.config = asObject(definition.config);
  definition.usesVersion4Factory = machine->text == "Machine";
  definition.context = machine->items.size() > 2 ? machine->items[2] : option(definition.config, "context");
  definition.implementations = {argument(machine->items, 1)};
  definition.types =
      option(definition.config, "types") ? option(definition.config, "types") : option(definition.config, "schema");

  for (ValuePtr owner = machine->rest; owner; owner = owner->rest) {
    if (owner->isCallOf("setup") || owner->isCallOf("extend")) {
      definition.usesSetup = true;
      definition.implementations.push_back(argument(owner->items, 0));
      if (!definition.types) definition.types = option(argument(owner->items, 0), "types");
    } else if (owner->isCallOf("createModel")) {
      definition.usesVersion4Factory = true;
      if (!definition.context || definition.context->is(Kind::Library)) definition.context = argument(owner->items, 0);
    }
  }
  // `createMachine(...).provide(...)` is the machine that the file means.
  for (Node inner = machine->node; inner.parent().is("member_expression"); inner = inner.parent().parent()) {
    const std::string_view method = inner.parent().field("property").text();
    const Node arguments = inner.parent().parent().field("arguments");
    if (method == "withContext") definition.context = evaluator.evaluate(arguments.child(0));
    if (method != "provide" && method != "withConfig") continue;
    definition.implementations.insert(definition.implementations.begin(), evaluator.evaluate(arguments.child(0)));
    if (arguments.child(1)) definition.context = evaluator.evaluate(arguments.child(1));
  }
  return definition;
}

/// In a file that calls no factory: JSON, or a module that exports a configuration for another to use.
void findBareConfigs(const js::Module& module, Evaluator& evaluator, std::vector<Definition>& found) {
  module.root.walk([&](Node node) {
    if (!node.is("object")) return !js::isFunction(node) && !node.is("arguments") && !node.is("array");
    const ValuePtr config = evaluator.evaluate(node);
    const bool isChart =
        config->field("states") && (config->field("initial") || config->field("type") || config->field("parallel"));
    if (isChart || (config->field("on") && (config->field("id") || config->field("context")))) {
      found.push_back({node, variableHolding(node), config, option(config, "context")});
    }
    return false;
  });
}

}  // namespace

Evaluator::Host host() {
  return {
      [](Node identifier) -> ValuePtr {
        // As XState's script tag and its visualiser provide them.
        static const std::set<std::string_view> kGlobals = {
            "XState", "createMachine", "Machine", "setup",          "assign", "raise", "send", "sendParent",
            "sendTo", "actions",       "log",     "enqueueActions", "and",    "or",    "not",  "stateIn"};
        return kGlobals.contains(identifier.text()) ? js::library(std::string(identifier.text()), identifier) : nullptr;
      },
      [](const std::string& specifier, Node node) -> ValuePtr {
        if (specifier == "@xstate/immer") {
          return js::share({.kind = Kind::Object,
                            .fields = {{"assign", js::library("immerAssign", node)}},
                            .rest = js::opaque(node)});
        }
        const bool isRemote = specifier.find(':') != std::string::npos;
        const size_t at = isRemote ? specifier.find("xstate") : 0;
        if (at == std::string::npos || specifier.compare(at, 6, "xstate") != 0 || (at > 0 && specifier[at - 1] == '@'))
          return nullptr;
        const std::string_view after = std::string_view(specifier).substr(at + 6);
        return after.empty() || after.find_first_of("/@") == 0 ? js::library("XState", node) : nullptr;
      },
  };
}

bool mayHoldMachine(std::string_view text) {
  const auto has = [&](std::string_view word, std::string_view followers) {
    for (size_t at = 0; (at = text.find(word, at)) != kNowhere; ++at) {
      const size_t next = text.find_first_not_of(" \t\"'", at + word.size());
      const bool isFollowed = next != kNowhere && followers.find(text[next]) != kNowhere;
      if (isFollowed && (at == 0 || !isWordByte(text[at - 1]))) return true;
    }
    return false;
  };
  return text.find("createMachine") != kNowhere || has("Machine", "(<") || text.find("Machine as ") != kNowhere ||
         (has("states", ":,}\n") && (has("initial", ":,") || has("parallel", ":,}\n")));
}

std::vector<Definition> findDefinitions(const js::Module& module, Evaluator& evaluator) {
  std::vector<Definition> found;
  module.root.walk([&](Node node) {
    if (!node.is("call_expression")) return true;
    const Node callee = unwrap(node.field("function"));
    const js::Binding* binding = evaluator.program().binding(callee);
    if (isFactory(callee.text()) || isFactory(callee.field("property").text()) ||
        (binding && isFactory(binding->imported))) {
      const ValuePtr machine = evaluator.evaluate(node);
      if (machine->is(Kind::Library) && machine->node == node) found.push_back(define(machine, evaluator));
    }
    return true;
  });
  if (found.empty()) findBareConfigs(module, evaluator, found);
  return found;
}

ValuePtr option(const ValuePtr& object, std::string_view key) {
  const ValuePtr value = object ? object->field(key) : nullptr;
  return value && !value->isNullish() ? value : nullptr;
}

bool isOn(const ValuePtr& object, std::string_view key) {
  return option(object, key) && js::textOf(*option(object, key)) == "true";
}

Values listOf(const ValuePtr& value) {
  if (!value || value->isNullish()) return {};
  return value->is(Kind::Array) ? value->items : Values{value};
}

}  // namespace fsmcheck::xstate
