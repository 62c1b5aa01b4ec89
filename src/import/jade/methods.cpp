#include "import/jade/methods.hpp"

#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "import/jade/constants.hpp"

namespace fsmcheck::jade {
namespace {

/// It ends in `[]` for `String names[]` and `String... names` too.
std::string typeNameOf(Node parameter) {
  if (parameter.is("spread_parameter"))
    return fmt::format("{}[]", simpleName(parameter.child(parameter.child(0).is("modifiers") ? 1 : 0)));
  return fmt::format("{}{}", simpleName(parameter.field("type")), parameter.field("dimensions").text());
}

/// Without the array of states to reset.
std::vector<std::string_view> parameterTypesOf(const Signature& signature) {
  std::vector<std::string_view> types(signature.states, "String");
  if (signature.addsState()) types.insert(types.begin(), "Behaviour");
  if (signature.takesEvent()) types.emplace_back("int");
  return types;
}

bool sameParameters(Node a, Node b) {
  const std::vector<Node> left = parametersOf(a), right = parametersOf(b);
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](Node x, Node y) { return typeNameOf(x) == typeNameOf(y); });
}

enum class Fit : uint8_t { No, Maybe, Exactly };

Fit fitOf(Program& program, Node argument, Node parameter) {
  const Program::Type given = program.typeOf(argument);
  const std::string wanted = typeNameOf(parameter);
  if (given.name.empty() || wanted.empty()) return Fit::Maybe;
  if (given.name == wanted) return Fit::Exactly;
  const auto isPlain = [](std::string_view type) { return type == "String" || type == "int"; };
  const bool wantsOwnClass = static_cast<bool>(program.classNamed(parameter.field("type")));
  const bool clashes = isPlain(given.name) ? isPlain(wanted) || wantsOwnClass || wanted.ends_with(']')
                                           : isPlain(wanted) && (given.declaration || given.name.ends_with(']'));
  return clashes ? Fit::No : Fit::Maybe;
}

Fit fitOf(Program& program, const std::vector<Node>& arguments, const std::vector<Node>& parameters) {
  const bool spreads = !parameters.empty() && parameters.back().is("spread_parameter");
  if (spreads ? arguments.size() + 1 < parameters.size() : arguments.size() != parameters.size()) return Fit::No;
  Fit fit = spreads ? Fit::Maybe : Fit::Exactly;
  for (size_t index = 0; index + (spreads ? 1 : 0) < parameters.size(); ++index) {
    fit = std::min(fit, fitOf(program, arguments[index], parameters[index]));
  }
  return fit;
}

bool mayCall(Program& program, Node call, Node method) {
  if (!call.is("method_reference") && fitting(program, {method}, call).empty()) return false;
  const Node owner = program.classAround(method);
  if (call.is("object_creation_expression")) return program.classNamed(call.field("type")) == owner;
  if (call.is("explicit_constructor_invocation")) return program.typeOf(call.field("constructor")).declaration == owner;
  if (method.is("constructor_declaration"))
    return call.is("method_reference") && program.classNamed(receiverOf(call)) == owner;
  const Program::Type type = receiverTypeOf(program, call);
  if (!type.declaration) return type.name.empty();
  return program.descendsFrom(type.declaration, owner) ||
         (!receiverOf(call).is("super") && program.descendsFrom(owner, type.declaration));
}

std::string_view typeNameOf(Program& program, Node argument) {
  const std::string_view name = program.typeOf(argument).name;
  if (!name.empty()) return name;
  const bool isNumber = argument.is("unary_expression") || argument.field("name").text() == "ordinal" ||
                        evaluate(program, {argument}).isNumber();
  return isNumber ? "int" : "";
}

/// Whether a call that may fit `overload` runs that, and not FSMBehaviour's method of the same name.
bool runsOverload(Program& program, Node call, const Signature& signature, Node overload) {
  const std::vector<Node> arguments = argumentsOf(call), parameters = parametersOf(overload);
  std::vector<std::string_view> types = parameterTypesOf(signature);
  types.emplace_back("String[]");
  bool differs = false, losesOnOne = false;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Node parameter = parameters[std::min(index, parameters.size() - 1)];
    const std::string wanted = typeNameOf(parameter);
    if (wanted == types[index]) continue;
    differs = true;
    const std::string_view given = typeNameOf(program, arguments[index]);
    if (given.empty()) continue;
    if (given == wanted) return true;
    if (given == types[index] || (types[index] == "int" && isAmong(given, {"Integer", "short", "byte", "char"}))) {
      losesOnOne = true;
      continue;
    }
    if (types[index] != "Behaviour") return true;
    const Node type = program.typeOf(arguments[index]).declaration, own = program.classNamed(parameter.field("type"));
    if (own ? program.descendsFrom(type, own) : simpleName(program.foreignBaseOf(type)) == wanted) return true;
    losesOnOne = losesOnOne || own;
  }
  if (differs && !losesOnOne) {
    fail(nameOf(call).place(),
         fmt::format("it is not clear whether this calls FSMBehaviour's {} or an overload", signature.name),
         "cast the arguments to their types, or rename the overload");
  }
  return false;
}

}  // namespace

std::vector<Node> argumentsOf(Node call) { return call.field("arguments").children(); }

std::vector<Node> parametersOf(Node method) { return method.field("parameters").children(); }

std::vector<Node> resultsOf(Node method) {
  std::vector<Node> results;
  method.field("body").walk([&](Node node) {
    if (node.is("return_statement")) results.push_back(node.child(0));
    return !node.is("class_body") && !node.is("lambda_expression");
  });
  return results;
}

std::vector<Node> methodsNamed(Program& program, Node type, std::string_view name) {
  std::vector<Node> found;
  for (const Node each : program.ancestry(type)) {
    for (const Node method : program.unitOf(each).methods[name]) {
      program.spend(method);
      const auto overrides = [&](Node lower) { return sameParameters(lower, method); };
      if (program.classAround(method) == each && std::none_of(found.begin(), found.end(), overrides))
        found.push_back(method);
    }
  }
  return found;
}

std::vector<Node> constructorsOf(Program& program, Node type) {
  if (!isClass(type)) return {};
  std::vector<Node> found;
  for (const Node each : program.unitOf(type).methods[type.field("name").text()]) {
    if (each.is("constructor_declaration") && program.classAround(each) == type) found.push_back(each);
  }
  return found;
}

std::vector<Node> fitting(Program& program, std::vector<Node> candidates, Node call) {
  if (candidates.empty()) return candidates;
  const std::vector<Node> arguments = argumentsOf(call);
  std::vector<Node> fit;
  for (const Node each : candidates) {
    program.spend(each);
    const Fit how = fitOf(program, arguments, parametersOf(each));
    if (how == Fit::Exactly) return {each};
    if (how == Fit::Maybe) fit.push_back(each);
  }
  return fit;
}

bool mayBeMachine(Program& program, Node type) {
  return !isAmong(simpleName(program.foreignBaseOf(type)),
                  {"", "Agent", "Behaviour", "OneShotBehaviour", "SimpleBehaviour", "CyclicBehaviour",
                   "TickerBehaviour", "WakerBehaviour", "SerialBehaviour", "SequentialBehaviour", "ParallelBehaviour",
                   "MsgReceiver", "Runnable", "Thread"});
}

bool isSurelyMachine(Program& program, Node type) {
  return isAmong(simpleName(program.foreignBaseOf(type)),
                 {kMachineClass, "AchieveREInitiator", "AchieveREResponder", "IteratedAchieveREInitiator",
                  "SSIteratedAchieveREResponder", "ContractNetInitiator", "ContractNetResponder",
                  "SSContractNetResponder", "SSIteratedContractNetResponder", "ProposeInitiator", "ProposeResponder",
                  "SubscriptionInitiator", "SubscriptionResponder"});
}

Node implicitReceiverOf(Program& program, Node call) {
  const std::string_view name = nameOf(call).text();
  for (Node type = program.classAround(call); type; type = program.classAround(type)) {
    if ((signatureNamed(name) && mayBeMachine(program, type)) || !methodsNamed(program, type, name).empty())
      return type;
  }
  return program.classAround(call);
}

Program::Type receiverTypeOf(Program& program, Node call) {
  if (const Node receiver = receiverOf(call)) return program.typeOf(receiver);
  const Node type = implicitReceiverOf(program, call);
  // Unless the class has it, it may be a static import.
  const std::string_view name = nameOf(call).text();
  return signatureNamed(name) || !methodsNamed(program, type, name).empty() ? Program::Type{"this", type}
                                                                            : Program::Type{};
}

std::vector<Node> callersOf(Program& program, Node method) {
  return callersAmong(program, method, program.filesSeeing(method, method.field("name").text()));
}

std::vector<Node> callersAmong(Program& program, Node method, const std::vector<const Unit*>& units) {
  const std::string_view name = method.field("name").text();
  std::vector<std::string_view> spellings{name};
  if (method.is("constructor_declaration")) spellings = {name, "this", "super"};
  std::vector<Node> callers;
  for (const Unit* unit : units) {
    for (const std::string_view spelling : spellings) {
      for (const Node call : unit->calls[spelling]) {
        if (mayCall(program, call, method)) callers.push_back(call);
      }
    }
  }
  return callers;
}

bool isOverridden(Program& program, Node method) {
  if (hasModifier(method, "static")) return false;
  const std::string_view name = method.field("name").text();
  for (const Unit* unit : program.filesSeeing(method, name)) {
    for (const Node other : unit->methods[name]) {
      program.spend(method);
      if (!(other == method) && sameParameters(method, other) &&
          program.descendsFrom(program.classAround(other), program.classAround(method))) {
        return true;
      }
    }
  }
  return false;
}

bool overridesOperation(Program& program, Node method) {
  const Signature* signature = signatureNamed(method.field("name").text());
  const std::vector<Node> parameters = parametersOf(method);
  if (!signature || !signature->takes(parameters.size())) return false;
  const std::vector<std::string_view> types = parameterTypesOf(*signature);
  const auto has = [](std::string_view type, Node parameter) { return typeNameOf(parameter) == type; };
  return std::equal(types.begin(), types.end(), parameters.begin(), has) &&
         (parameters.size() == types.size() || parameters.back().text().find('[') != std::string_view::npos) &&
         simpleName(program.foreignBaseOf(program.classAround(method))) == kMachineClass;
}

const Signature* signatureOf(Program& program, Node call) {
  const Signature* signature = signatureNamed(nameOf(call).text());
  if (!signature || call.is("method_reference")) return signature;
  if (!signature->takes(argumentsOf(call).size())) return nullptr;
  const Node type = receiverTypeOf(program, call).declaration;
  for (const Node own : fitting(program, methodsNamed(program, type, signature->name), call)) {
    if (overridesOperation(program, own)) continue;
    if (simpleName(program.foreignBaseOf(type)) != kMachineClass || runsOverload(program, call, *signature, own))
      return nullptr;
  }
  // An override that hands its call on is no call of its own.
  const Node code = receiverOf(call).is("super") ? program.codeAround(call) : Node();
  return code.field("name").text() == signature->name && overridesOperation(program, code) ? nullptr : signature;
}

bool isCallback(Program& program, Node method) {
  if (!method.is("method_declaration")) return false;
  const std::string_view name = method.field("name").text();
  if (isAmong(name, {"action",
                     "done",
                     "onStart",
                     "onEnd",
                     "reset",
                     "restart",
                     "onTick",
                     "onWake",
                     "setup",
                     "takeDown",
                     "beforeMove",
                     "afterMove",
                     "handleStateEntered",
                     "handleInconsistentFSM",
                     "scheduleFirst",
                     "scheduleNext",
                     "checkTermination",
                     "resetStates",
                     "setAgent",
                     "setDataStore",
                     "run"})) {
    return true;
  }
  const Node modifiers = method.child(0);
  if (!modifiers.is("modifiers") || modifiers.text().find("@Override") == std::string_view::npos) return false;
  const std::vector<Node>& ancestry = program.ancestry(program.classAround(method));
  return std::all_of(ancestry.begin() + 1, ancestry.end(),
                     [&](Node ancestor) { return methodsNamed(program, ancestor, name).empty(); });
}

bool mayBeCallback(Program& program, Node method) {
  if (hasModifier(method, "static")) return false;
  const Node owner = program.classAround(method);
  if (mayBeMachine(program, owner) && simpleName(program.foreignBaseOf(owner)) != kMachineClass) return true;
  for (const Node type : program.ancestry(owner)) {
    for (const Node name : interfacesOf(type)) {
      if (!program.classNamed(name) && simpleName(name) != "Serializable") return true;
    }
  }
  return false;
}

}  // namespace fsmcheck::jade
