// Builds a model in passes, since declarations may come in any order.
//
// build.cpp has the passes, declarations.cpp what they declare, transitions.cpp the machines' transitions,
// channel_builder.cpp channels and their receivers, chart_builder.cpp what statecharts add to each, and
// time_builder.cpp what time does.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include "base/diagnostics.hpp"
#include "model/authored.hpp"
#include "model/chart_layout.hpp"
#include "model/elaborator.hpp"
#include "model/limits.hpp"

namespace fsmcheck::model {

class Builder {
 public:
  Builder(const syntax::File& file, Diagnostics& diagnostics);

  Model build(Place whole);

 private:
  /// The top level, or one machine, with the text that declares it.
  struct Owner {
    const syntax::Body* body = nullptr;
    Context context;
    const syntax::Machine* written = nullptr;
  };
  struct GrowingChart {
    std::shared_ptr<Chart> chart;
    std::vector<const syntax::State*> declarations;  // By state.
  };
  /// The outputs, the action's text, and the machine in which that is read.
  using BehaviourKey = std::tuple<syntax::Few<uint32_t>, std::string, uint32_t>;
  /// One for declarations skips each `for` that has none.
  enum class Pass : uint8_t { Declarations, Transitions };
  using Visit = absl::FunctionRef<void(const syntax::Body&, const Context&)>;

  // build.cpp
  /// Records the error that `work` throws, if any, and says whether there was none. `place` lies in the tree:
  /// what has failed in one member of a family, or one turn of a `for`, is not tried in the others.
  bool attempt(const Place& place, absl::FunctionRef<void()> work);
  /// As `attempt`. After an error, uses of the name give no further ones.
  void declaring(const syntax::Name& name, absl::FunctionRef<void()> work);
  /// An attempt for each of the body's transitions.
  void attemptEach(const syntax::Body& body, absl::FunctionRef<void(const syntax::Transition&)> work);
  /// Visits an owner's body, and each turn of each `for` in it.
  void visit(const syntax::Body& body, const Context& context, Pass pass, Visit visitor);
  void visitAll(Pass pass, Visit visitor);
  void visitTurn(const syntax::Repetition& loop, const Context& context, Pass pass, Visit visitor);
  /// The names that it declares or marks, apart from each `def`.
  static uint64_t declarationsIn(const syntax::Body& body);
  void addQueries();
  void qualifyNames();

  // declarations.cpp
  void declareConstants();
  void declareEnumeration(const syntax::Enumeration& enumeration);
  void declareType(const syntax::Name& name, Symbols::NamedType type);
  /// Gives a symbol the members that `indices` lists, if any.
  Elaborator::Span addMembers(Symbol& symbol, const std::optional<syntax::Range>& indices, const Context& context);
  void addParameters(Event& event, const Type& arguments);
  uint32_t addVariable(Variable variable);
  void declareDefinitions(const syntax::Body& body, uint32_t machine);
  void declareValue(const syntax::Name& name, Symbol::Kind kind, uint32_t machine, Symbols::Definition definition);
  void declareFamily(const syntax::Machine& machine);
  void declareStates(const Owner& owner);
  void markStates(const Owner& owner);
  void declareEvent(const syntax::Event& event, const Context& context);
  void declareOutput(const syntax::Name& name, const Context& context);
  void declareVariable(const syntax::Variable& variable, const Context& context);
  void initialise(const syntax::Expr& expr, const Variable& variable, const TypePtr& type, uint32_t first,
                  const Context& context);
  void requireValue(const TypePtr& type, uint32_t first, Place place);
  uint32_t stateOf(const syntax::Name& name, uint32_t machine) const;

  // transitions.cpp
  void addListens(const syntax::Trigger& trigger, const Context& context);
  void addTransition(const syntax::Transition& written, const Context& context);
  const Symbol& eventOf(const syntax::Name& name, uint32_t machine) const;
  /// The events that a trigger names, given its event's symbol.
  Elaborator::Span membersOf(const Symbol& event, const syntax::Trigger& trigger, const Context& context);
  const syntax::Expr* guardOf(const syntax::Transition& written, const Context& context) const;
  void addGuard(const syntax::Expr& guard, const Context& context, Behaviour& behaviour);
  /// `event` is one of the model's, or kNone, and `trigger` is null or names it.
  uint32_t addBehaviour(const syntax::Transition& written, const syntax::Expr* guard, uint32_t event,
                        const syntax::Trigger* trigger, const Context& context);
  void addPattern(const Event& event, const syntax::Pattern& pattern, const Context& context, Behaviour& behaviour);

  // channel_builder.cpp
  void declareChannel(const syntax::Channel& written);
  /// The channel that a trigger receives from, or null.
  const Symbol* channelOf(const syntax::Trigger& trigger, uint32_t machine) const;
  /// The events by which the machine receives what the trigger names. Each is declared when it is first asked for.
  std::vector<uint32_t> receipts(const Symbol& channel, const syntax::Trigger& trigger, const Context& context);
  void declareReceipts();
  /// Makes the guard wait for room in blocking channels, and sets a rendezvous apart as the `offer`.
  void prepareSends(Behaviour& behaviour);
  /// Makes the guard of each transition that has an offer wait for a receiver. Call it once all transitions are there.
  void awaitReceivers();

  // chart_builder.cpp
  void declareChartStates(const Owner& owner);
  void markChartStates(const Owner& owner, bool namesAccepting);
  void addDefault(uint32_t state, uint32_t machine);
  std::vector<uint32_t> targetsOf(std::span<const syntax::Name> names, uint32_t machine) const;
  void declareChartEvents(const Owner& owner);
  bool isImplicit(const syntax::Trigger& trigger, uint32_t machine) const;
  uint32_t implicitEvent(const syntax::Trigger& trigger, uint32_t source, uint32_t machine);
  uint32_t declareImplicit(const syntax::Name& name, bool internal, uint32_t machine);
  void addRoutes(const syntax::Transition& written, size_t firstRow, uint32_t machine);
  void finishChart(const Owner& owner);

  // time_builder.cpp
  void addTime(const syntax::Body& body, const Context& context);
  void addInvariant(const syntax::Invariant& written, const Context& context);
  /// `state` may be the root.
  void addTimeout(const syntax::Trigger& trigger, uint32_t state, const Context& context);
  /// Reports each use of a clock that zones could not follow.
  void checkClockUses();

  const syntax::File& file_;
  Diagnostics& diagnostics_;
  std::shared_ptr<Symbols> symbols_ = std::make_shared<Symbols>();
  Model model_;
  Elaborator elaborator_;
  std::vector<Owner> owners_;                                     // The top level, then the machines.
  std::vector<std::pair<Symbol, syntax::Name>> unparameterised_;  // Each `def` that can be checked without a use.
  // The rows of a table mostly repeat a few guards and actions. These hold those that mean the same wherever they
  // stand.
  absl::flat_hash_map<BehaviourKey, uint32_t> knownActions_;
  absl::flat_hash_map<std::pair<std::string, uint32_t>, Term> knownGuards_;  // By text and machine.
  absl::flat_hash_map<uint32_t, GrowingChart> charts_;                       // By machine.
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, size_t> timeoutOf_;     // By machine and event.
  AddedNames addedVariables_;
  uint32_t nextEntry_ = kFirstEntry;
  uint32_t nextSignal_ = kFirstMessageSignal;
  uint32_t nextRendezvousSignal_ = kFirstRendezvousSignal + kMaxMachines;  // The machines' own come first.
  absl::flat_hash_set<const Place*> failed_;
  bool stopped_ = false;  // A limit has been passed.
};

}  // namespace fsmcheck::model
