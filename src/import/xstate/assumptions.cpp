// What a proof about an XState machine takes on trust. docs/javascript.md lists the same.
#include "import/js/assumptions.hpp"

#include "import/xstate/translate.hpp"

namespace fsmcheck::xstate {

std::vector<Assumption> assumptionsOf(const Setting& setting, const syntax::Machine& machine) {
  using Scope = Assumption::Scope;
  const Trust& trust = setting.trust;
  std::vector<Assumption> all = js::assumptionsOf(machine, setting.data);
  const auto add = [&](std::initializer_list<Place> causes, std::string text, Scope scope) {
    for (const Place cause : causes) {
      if (cause.source) return void(all.push_back({std::move(text), cause, scope}));
    }
  };
  add({trust.lastingGuard, trust.unseenCall}, "code that was not read does not change the context in place",
      Scope::Data);
  if (trust.lastingGuard.source || trust.unseenCall.source) {
    for (const syntax::Variable& variable : machine.body.variables) {
      if (!variable.added || variable.name.text.starts_with("known "))
        all.back().variables.push_back(variable.name.text);
    }
  }
  add({trust.unseenCall, trust.unseenRead},
      "packages, spawned actors and code that is not translated throw only by a 'throw' in the files read",
      Scope::Progress);
  add({trust.circle}, "eventless transitions with unknown guards do not go round for ever", Scope::Progress);
  if (setting.variants.isExported) {
    add({trust.replaceable}, "no file that imports the machine provides other guards or actions", Scope::All);
    const ValuePtr& context = setting.definition.context;
    if (setting.version == Version::V4 && context) {
      add({context->node.place()}, "no file that imports the machine gives it another context", Scope::Data);
      for (const syntax::Variable& variable : machine.body.variables) {
        if (!variable.added) all.back().variables.push_back(variable.name.text);
      }
    }
  }
  return all;
}

}  // namespace fsmcheck::xstate
