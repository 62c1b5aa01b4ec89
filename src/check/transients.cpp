#include "check/transients.hpp"

#include <algorithm>

#include "lower/chart/domain.hpp"
#include "lower/chart/start_step.hpp"
#include "model/atoms.hpp"
#include "model/build.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

/// The transitions that may be taken after a step's first micro-step.
std::vector<uint32_t> settlingTransitions(const System& system) {
  std::vector<uint32_t> found;
  for (const Action& action : system.actions) {
    for (const Part& part : action.internal ? std::span(action.parts) : std::span<const Part>()) {
      for (const Move& move : part.moves) {
        if (move.transition != kNone) found.push_back(move.transition);
        for (const Mark& mark : system.effects[move.effect].transitions) {
          if (!mark.isEntry()) found.push_back(mark.index);
        }
      }
    }
  }
  return found;
}

/// By the chart's shape alone.
bool mayExit(const model::Model& model, uint32_t transition, const Transient& named) {
  const auto& chart = model.machines[named.machine].chart;
  if (model.transitions[transition].machine != named.machine) return false;
  const uint32_t source = chart::sourceOf(model, *chart, transition);
  const uint32_t domain = chart::domainOf(model, *chart, transition);
  return domain != kNone && domain != named.state && chart->contains(domain, named.state) &&
         (chart->contains(source, named.state) || chart->contains(named.state, source) ||
          chart->areOrthogonal(source, named.state));
}

Term passesThrough(const model::Model& model, const Transient& named) {
  return model::enters(model, named.machine, named.state) && !afterStep(model::isIn(model, named.machine, named.state));
}

}  // namespace

std::vector<Transient> transientsOf(const LoadedSpec& spec, const model::Query& query, Portfolio& portfolio,
                                    const SolveOptions& options, const Budget& budget) {
  const model::Model& model = spec.model;
  const std::vector<uint32_t> settling = settlingTransitions(spec.system);
  if (settling.empty() || !query.written) return {};
  std::vector<Transient> named;
  model::buildQuery(model, *query.written, [&](uint32_t machine, uint32_t state, Place place) {
    const Transient candidate{machine, state, place};
    const auto isSame = [&](const Transient& other) { return other.machine == machine && other.state == state; };
    const auto exits = [&](uint32_t transition) { return mayExit(model, transition, candidate); };
    if (std::none_of(named.begin(), named.end(), isSame) && std::any_of(settling.begin(), settling.end(), exits))
      named.push_back(candidate);
    return std::nullopt;
  });
  if (named.empty()) return {};

  const System start = chart::startAsStep(spec.system);
  Portfolio ofStart(start, options);
  std::vector<Transient> found;
  for (Transient& each : named) {
    const auto happens = [&](Portfolio& asked, std::optional<uint64_t> bound) {
      const Goal goal{.what = ReachGoal{model.terms->boolean(false), passesThrough(model, each)}, .bound = bound};
      const Answer answer = asked.solve(goal, budget, query.name);
      if (answer.verdict == Verdict::Unknown) throw Undecided(answer.method);
      return answer.witness.has_value();
    };
    each.atStart = happens(ofStart, 1);
    if (each.atStart || happens(portfolio, query.steps)) found.push_back(each);
  }
  return found;
}

std::optional<model::Query> countingPasses(const LoadedSpec& spec, const model::Query& query,
                                           const Transient& transient) {
  using Kind = Formula::Kind;
  const model::Model& model = spec.model;
  const auto previously = [](Kind kind, Term atom) {
    return Formula{.kind = Kind::Previously, .operands = {{kind, atom}}};
  };
  Formula counted{.kind = Kind::Or,
                  .operands = {{.atom = model::isIn(model, transient.machine, transient.state)},
                               previously(Kind::StepAtom, passesThrough(model, transient))}};
  if (transient.atStart)
    counted.operands.push_back(
        {.kind = Kind::Not, .operands = {previously(Kind::StateAtom, model.terms->boolean(true))}});
  const auto reading = [&](uint32_t machine, uint32_t state, Place) {
    return machine == transient.machine && state == transient.state ? std::optional(counted) : std::nullopt;
  };
  try {
    model::Query changed = query;
    changed.formula = model::buildQuery(model, *query.written, reading).formula;
    return changed;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace fsmcheck
