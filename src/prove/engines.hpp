// The engines that reason with a solver. None suits a StrandedGoal.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "engine/engine.hpp"
#include "solver/encode/layout.hpp"  // For preferredSolver.
#include "solver/solver.hpp"

namespace fsmcheck {

/// Bounded model checking, one depth at a time, so its witnesses are the shortest. It proves only where every trace
/// ends. With SolverKind::Smt it suits every bounded goal.
std::unique_ptr<Engine> makeUnrolling(const System& system, SolverKind kind);

/// k-induction, strengthened by invariants that it infers and keeps from goal to goal, and liveness by what must come
/// to rest. With SolverKind::Sat it may give up at a modest k; with SolverKind::Smt it goes on to IC3 over arithmetic,
/// and so decides every goal of a finite system.
std::unique_ptr<Engine> makeInduction(const System& system, SolverKind kind);

/// IC3 on CaDiCaL. It decides every goal of a finite system, unless that asks for an exact length.
std::unique_ptr<Engine> makeIc3(const System& system);

using MakeEngine = std::function<std::unique_ptr<Engine>(const System&)>;
/// Such an engine, with each firing of a statechart taken for a step. It suits a ReachGoal with no bound, where a step
/// may need several firings to settle.
std::unique_ptr<Engine> onMicroSteps(const System& system, MakeEngine make);

/// Follows one path at a time with its arguments left open. It finds witnesses of a ReachGoal, and proves nothing.
std::unique_ptr<Engine> makeSymbolicExecution(const System& system);

/// The constraints of a bounded ReachGoal or TraceGoal, which have a model exactly if a witness exists.
std::string toSmtLib(const System& system, const Goal& goal);

}  // namespace fsmcheck
