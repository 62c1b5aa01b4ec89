#include "import/xstate/xstate.hpp"

#include "import/core/choose.hpp"
#include "import/js/finish.hpp"
#include "import/xstate/code.hpp"
#include "import/xstate/event_types.hpp"
#include "import/xstate/translate.hpp"
#include "import/xstate/version.hpp"

namespace fsmcheck::xstate {
namespace {

syntax::Name nameOf(const Definition& definition, const Source& source) {
  const ValuePtr id = option(definition.config, "id");
  if (id && !id->text.empty()) return {id->text, id->node.place()};
  return {definition.variable.empty() ? nameFromPath(source.path()) : definition.variable, definition.node.place()};
}

/// A machine goes by its id, or by the variable that holds it.
const Definition& choose(const std::vector<Definition>& definitions, const Source& source, const std::string& wanted) {
  if (definitions.empty()) {
    fail(source.place(0), "there is no XState machine in this file",
         "expected a call of XState's createMachine, or a configuration with 'initial' and 'states'");
  }
  std::vector<syntax::Name> names;
  for (const Definition& definition : definitions) {
    names.push_back(nameOf(definition, source));
    if (!wanted.empty() && definition.variable == wanted) names.back().text = wanted;
  }
  return definitions[chooseMachine(names, wanted)];
}

}  // namespace

Imported read(const Source& source, const LoadOptions& options, Sources& sources, Diagnostics& diagnostics) {
  js::Program program(sources);
  js::Evaluator evaluator(program, host());
  const std::vector<Definition> definitions = findDefinitions(program.addFile(source), evaluator);
  const Definition& definition = choose(definitions, source, options.machine);
  if (definition.config->is(Kind::Undefined)) fail(definition.node.place(), "the machine has no configuration");
  const syntax::Name name = nameOf(definition, source);

  const Runtime runtime = runtimeOf(definition, options.dialect, program, diagnostics);
  const Version version = runtime.version;
  checkKeys(definition, version, diagnostics);
  const Chart chart(definition.config, runtime, diagnostics);
  Alphabet alphabet(chart, version);
  js::Data data(name, "context");
  for (const syntax::Name& declared : declareEvents(definition, evaluator, data)) alphabet.add(declared);
  for (const StateNode& state : chart.states()) data.take(state.name);
  for (const Event& event : alphabet.events()) data.take(event.name.text);

  Setting setting{definition, chart, version, evaluator, data, alphabet, diagnostics};
  Draft draft = translate(setting);
  (version == Version::V4 ? checkVersion4 : checkVersion5)(setting, draft);
  addEndings(setting, draft);
  orderTimeouts(setting, draft);
  if (version == Version::V4) rewriteForVersion4(setting, draft);
  diagnostics.throwIfErrors();
  allowOvertaking(setting, draft);
  Block onEachEvent = stopCircling(setting, draft);
  js::append(onEachEvent, data.mutate());
  rememberGuards(setting, draft);
  includeWriters(setting, draft);
  addCrashes(setting, draft);
  const std::string crashFlag = draft.crashed;
  syntax::Machine machine = assemble(setting, std::move(draft));
  machine.name = name;
  machine.unmodelled = std::move(setting.unmodelled);
  syntax::File file = js::finishChart(std::move(machine), onEachEvent, data, diagnostics);
  addAssumptions(setting, crashFlag, file.machines.front());
  file.remarks = std::move(setting.remarks);
  syntax::Origin origin{.readsDialect = true, .xstate = describeCode(setting, source, file.machines.front())};
  return {std::move(file), version == Version::V4 ? "XState v4" : "XState v5", std::move(origin)};
}

std::vector<Listed> list(const Source& source, Sources& sources) {
  if (!mayHoldMachine(source.text())) return {};
  js::Program program(sources);
  js::Evaluator evaluator(program, host());
  const js::Module& module = program.addFile(source);
  std::vector<Listed> all;
  for (const Definition& definition : findDefinitions(module, evaluator)) {
    const bool isWholeFile = definition.node.parent().parent() == module.root && source.path().ends_with(".json");
    all.push_back({nameOf(definition, source), definition.node.is("object") && !isWholeFile});
  }
  return all;
}

}  // namespace fsmcheck::xstate
