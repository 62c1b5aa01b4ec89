// Which methods a call may run, and which calls may run a method.
#pragma once

#include <string_view>
#include <vector>

#include "import/jade/operations.hpp"
#include "import/jade/program.hpp"

namespace fsmcheck::jade {

std::vector<Node> argumentsOf(Node call);
std::vector<Node> parametersOf(Node method);
/// What the method's own `return` statements give.
std::vector<Node> resultsOf(Node method);

/// Those of `type` and its ancestors, but for the ones that are overridden.
std::vector<Node> methodsNamed(Program& program, Node type, std::string_view name);
std::vector<Node> constructorsOf(Program& program, Node type);
/// The candidates that the arguments of `call` may fit. A null call has no arguments.
std::vector<Node> fitting(Program& program, std::vector<Node> candidates, Node call);

/// Whether the class extends FSMBehaviour, or a class that is not found and may do so.
bool mayBeMachine(Program& program, Node type);
/// Whether it extends FSMBehaviour, or one of JADE's protocols that do.
bool isSurelyMachine(Program& program, Node type);
/// The class around a call with no receiver whose object takes it.
Node implicitReceiverOf(Program& program, Node call);
/// The static type of the call's receiver.
Program::Type receiverTypeOf(Program& program, Node call);

/// The calls in any file that may run a method or a constructor.
std::vector<Node> callersOf(Program& program, Node method);
std::vector<Node> callersAmong(Program& program, Node method, const std::vector<const Unit*>& units);
/// Whether a subclass in any file overrides it.
bool isOverridden(Program& program, Node method);
/// Whether it overrides one of FSMBehaviour's methods that change the machine.
bool overridesOperation(Program& program, Node method);
/// Which of those methods of FSMBehaviour the call is of, if it is made on one. Otherwise null. Throws an InputError if
/// it may as well be of an overload.
const Signature* signatureOf(Program& program, Node call);
/// Whether JADE or another library may call it.
bool isCallback(Program& program, Node method);
/// Whether its class has a supertype whose methods are not known, so that it may be a callback with no `@Override`.
bool mayBeCallback(Program& program, Node method);

}  // namespace fsmcheck::jade
