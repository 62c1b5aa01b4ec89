// What a proof about an XState machine takes on trust. docs/javascript.md lists the same.
#include <algorithm>

#include "import/xstate/translate.hpp"

namespace fsmcheck::xstate {

void addAssumptions(const Setting& setting, const std::string& crashFlag, syntax::Machine& machine) {
  using Scope = syntax::Assumption::Scope;
  const Trust& trust = setting.trust;
  const auto add = [&](std::initializer_list<Place> causes, std::string text, Scope scope,
                       std::vector<std::string> variables = {}) {
    const auto* cause = std::find_if(causes.begin(), causes.end(), [](Place each) { return each.source; });
    if (cause != causes.end()) machine.assumptions.push_back({std::move(text), *cause, scope, std::move(variables)});
  };
  std::vector<std::string> context;
  for (const syntax::Variable& variable : machine.body.variables) {
    if (!variable.added) context.push_back(variable.name.text);
  }

  const std::set<js::Cell*>& lent = setting.data.lent();
  add({trust.lastingGuard, lent.empty() ? Place() : setting.definition.node.place(), trust.unseenCall},
      "code that was not read does not change the context in place",
      trust.lastingGuard.source ? Scope::All : Scope::Data, context);
  add({trust.unseenCall, trust.unseenRead},
      "packages and code that is not translated throw only by a 'throw' in the files read", Scope::Progress,
      {crashFlag});
  add({trust.spawning}, "no spawned actor fails", Scope::Progress, {crashFlag});
  add({trust.sending}, "an actor that the machine sends to is running", Scope::Progress, {crashFlag});
  add({setting.data.presumedPresent()}, "a value of unknown type is not missing where code reads a property of it",
      Scope::Progress, {crashFlag});
  add({trust.circle}, "eventless transitions with unknown guards do not go round for ever", Scope::Progress);
  if (const Node restoring = setting.variants.restoring)
    add({restoring.place()}, "a saved state that is restored is one that the machine can reach", Scope::All);
  if (!setting.variants.isExported) return;
  add({trust.replaceable}, "no file that imports the machine provides other guards or actions", Scope::All);
  if (const ValuePtr& own = setting.definition.context; own && setting.version == Version::V4)
    add({own->node.place()}, "no file that imports the machine gives it another context", Scope::Data, context);
}

}  // namespace fsmcheck::xstate
