#include "import/jade/overrides.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "import/jade/methods.hpp"

namespace fsmcheck::jade {
namespace {

/// Whether the method always calls the one that it overrides, once and with its own arguments, and gives that result.
bool handsOn(Program& program, Node method) {
  const std::string_view name = method.field("name").text();
  const Unit& unit = program.unitOf(method);
  const auto isSuperCall = [&](Node call) { return surrounds(method, call) && receiverOf(call).is("super"); };
  if (std::count_if(unit.calls[name].begin(), unit.calls[name].end(), isSuperCall) != 1) return false;
  const Node call = *std::find_if(unit.calls[name].begin(), unit.calls[name].end(), isSuperCall);
  const auto isPassed = [&](Node argument, Node parameter) {
    const Variable* variable = program.variableOf(argument);
    return variable && variable->node == parameter && program.changesOf(*variable).empty();
  };
  const std::vector<Node> arguments = argumentsOf(call), parameters = parametersOf(method);
  if (!std::equal(arguments.begin(), arguments.end(), parameters.begin(), parameters.end(), isPassed)) return false;
  const std::vector<Node> results = resultsOf(method);
  const Node statement = call.parent().is("variable_declarator") ? call.parent().parent() : call.parent();
  const auto isResult = [&](Node result) {
    const Variable* variable = program.variableOf(result);
    return result == call || (variable && program.valueAt(*variable, result) == call);
  };
  return statement.parent() == method.field("body") && std::all_of(results.begin(), results.end(), isResult);
}

void readMethod(Program& program, Node method, Behaviour& behaviour) {
  const Node name = method.field("name");
  const size_t count = parametersOf(method).size();
  const auto is = [&](std::string_view wanted, size_t parameters) {
    return name.text() == wanted && count == parameters;
  };
  const bool decidesEnd = is("checkTermination", 2);
  const bool ends = decidesEnd || is("handleInconsistentFSM", 2);
  const bool schedules = is("scheduleFirst", 0) || is("scheduleNext", 2) || is("getCurrent", 0) || is("getState", 1);
  if ((!ends && !schedules && !overridesOperation(program, method)) || handsOn(program, method)) return;
  if (!ends) {
    fail(name.place(), fmt::format("this {} replaces FSMBehaviour's own, which is not supported", name.text()),
         fmt::format("an override must always call super.{} with its own arguments", name.text()));
  }
  behaviour.endsAnywhere = name.place();
  behaviour.mayPassLastStates = behaviour.mayPassLastStates || decidesEnd;
}

/// FSMBehaviour leaves these two fields open to its subclasses.
void refuseWritesToFields(Program& program, Node type) {
  const auto refuse = [&](Node use) {
    if (!surrounds(type, use) || program.variableOf(use)) return;
    fail(use.place(),
         fmt::format("FSMBehaviour's field {} is changed directly, which is not supported", simpleName(use)));
  };
  for (const Change& change : program.unitOf(type).changes["currentName"]) refuse(change.target());
  if (type.text().find("lastStates") == std::string_view::npos) return;
  type.walk([&](Node node) {
    if (simpleName(node.field("object")) == "lastStates" && readsList(node)) return false;
    if (node.is("identifier") && node.text() == "lastStates") refuse(node);
    return true;
  });
}

}  // namespace

void readOverrides(Program& program, Node object, Behaviour& behaviour) {
  if (const Node base = program.foreignBaseOf(object); simpleName(base) != kMachineClass) {
    // It may register anything, so even a class that looks complete cannot be trusted without it.
    fail(base.place(),
         fmt::format("states and transitions may be inherited from {}, whose source is not found", base.text()),
         fmt::format("put {}.java where its package says", simpleName(base)));
  }
  for (const Node type : program.ancestry(object)) {
    if (!bodyOf(type)) continue;
    refuseWritesToFields(program, type);
    for (const Node member : bodyOf(type).children()) {
      if (member.is("method_declaration")) readMethod(program, member, behaviour);
    }
  }
}

}  // namespace fsmcheck::jade
