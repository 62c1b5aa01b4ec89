#include "tools/cover/tour/step_graph.hpp"

#include <algorithm>

#include "space/state_graph.hpp"

namespace fsmcheck::search {
namespace {

// In steps, besides a few for each move. What a search of this size leaves open is for the other engines.
constexpr uint64_t kMostSteps = 200'000;
constexpr uint64_t kMostStepsOnceAllAreTaken = 4'000;
constexpr uint64_t kMostValues = 256;
constexpr uint64_t kInputsPerStep = 4;  // An edge keeps its free choices, which in code are dozens.

Term takes(const System& system, uint32_t transition) { return system.terms->leaf(Role::Takes, transition); }

/// A transition that an effect takes only under a condition does need a signal.
View viewOf(const System& system, std::vector<Term> observed) {
  for (const Effect& effect : system.effects) {
    for (const Mark& mark : effect.transitions) {
      if (!mark.isEntry() && !mark.when.isTrue()) observed.push_back(takes(system, mark.index));
    }
  }
  return {.observed = std::move(observed), .mostValues = kMostValues};
}

}  // namespace

class StepGraph::Explorer {
 public:
  Explorer(StepGraph& graph, const System& system, std::vector<Term> observed)
      : states(system, viewOf(system, std::move(observed)),
               [this](Expander& step, uint32_t source, uint32_t target) {
                 if (target != kNone) addEdge(step, source, target);
                 return 0;
               }),
        graph_(graph),
        system_(system) {
    for (const Term term : states.space().view.observed) {
      if (term.is(Role::Takes)) signals_[term.index()] = states.space().compiler().condition(term);
    }
    for (const Action& action : system.actions) {
      for (const Part& part : action.parts) {
        moves_ += part.moves.size();
        for (const Move& move : part.moves) await(move.transition);
      }
    }
    for (const Effect& effect : system.effects) {
      for (const Mark& mark : effect.transitions) {
        if (!mark.isEntry()) await(mark.index);
      }
    }
  }

  void run(Extent extent, const Budget& budget) {
    Network& network = graph_.network_;
    effort_ = {&budget, kMostSteps + 8 * moves_};
    const auto isEnough = [&] {
      return extent == Extent::Starts || (extent == Extent::EveryTransition && untaken_ == 0 &&
                                          network.edges() > kMostStepsOnceAllAreTaken + moves_);
    };
    try {
      states.addStarts(effort_);
      network.heads.close();
      graph_.hasEveryStart_ = states.isExact();
      while (network.nodes() <= states.size() && !isEnough()) {
        states.expand(network.nodes() - 1, effort_);
        network.heads.close();
      }
      graph_.isWhole_ = network.nodes() > states.size() && states.isExact();
    } catch (const Undecided&) {
      graph_.isWhole_ = false;
    }
    while (network.nodes() <= states.size()) network.heads.close();
  }

  StateGraph states;  // Its node n is the network's n + 1.

 private:
  void await(uint32_t transition) {
    if (transition == kNone) return;
    if (transition >= isUntaken_.size()) isUntaken_.resize(transition + 1);
    untaken_ += !isUntaken_[transition];
    isUntaken_[transition] = true;
  }

  void mark(uint32_t transition) {
    if (transition == kNone) return;
    graph_.network_.marks.add(transition);
    untaken_ -= isUntaken_[transition];
    isUntaken_[transition] = false;
  }

  void addEdge(Expander& step, uint32_t source, uint32_t target) {
    Network& network = graph_.network_;
    step_.firings.clear();
    step.record(step_);
    for (const Firing& firing : step_.firings) effort_.spend(firing.inputs.size() / kInputsPerStep);
    for (const Firing& firing : step_.firings) markTransitions(step, firing);
    network.marks.close();
    network.heads.add(target + 1);
    if (source == kNone) graph_.starts_.push_back(std::exchange(step_.start, {}));
    for (Firing& firing : step_.firings) graph_.store(firing);
    graph_.firingBounds_.push_back(graph_.firings_.size());
  }

  void markTransitions(Expander& step, const Firing& firing) {
    for (size_t i = 0; i < firing.moves.size(); ++i) {
      if (firing.moves[i] == kNone) continue;
      const Move& move = system_.actions[firing.action].parts[i].moves[firing.moves[i]];
      mark(move.transition);
      for (const Mark& each : system_.effects[move.effect].transitions) {
        if (!each.isEntry() && (each.when.isTrue() || step.holds(signals_.at(each.index)))) mark(each.index);
      }
    }
  }

  StepGraph& graph_;
  const System& system_;
  absl::flat_hash_map<uint32_t, Entry> signals_;  // By transition.
  std::vector<bool> isUntaken_;
  uint64_t untaken_ = 0;
  uint64_t moves_ = 0;
  Effort effort_;
  Path step_;
};

StepGraph::StepGraph(const System& system, std::vector<Term> observed, Extent extent, const Budget& budget)
    : system_(system) {
  if (system.timing) {
    network_.heads.close();
    return;
  }
  explorer_ = std::make_unique<Explorer>(*this, system, std::move(observed));
  explorer_->run(extent, budget);
}

StepGraph::~StepGraph() = default;

Number StepGraph::valueOf(uint32_t node, uint32_t variable) const {
  return explorer_->states.valueOf(node - 1, variable);
}

void StepGraph::store(Firing& firing) {
  const bool hasInputs = !firing.inputs.empty();
  if (hasInputs) inputs_.push_back(std::move(firing.inputs));
  firings_.insert(firings_.end(), {firing.action, hasInputs ? static_cast<uint32_t>(inputs_.size() - 1) : 0});
  firings_.insert(firings_.end(), firing.moves.begin(), firing.moves.end());
}

Path StepGraph::pathOf(const Walk& walk) const {
  Path path{starts_[walk.front()]};
  path.firings.reserve(walk.size());
  for (const uint32_t edge : walk) {
    for (const uint32_t* at = firings_.data() + firingBounds_[edge]; at < firings_.data() + firingBounds_[edge + 1];) {
      const uint32_t* end = at + 2 + system_.actions[at[0]].parts.size();
      path.firings.push_back({at[0], {at + 2, end}, inputs_[at[1]]});
      at = end;
    }
  }
  return path;
}

std::optional<Path> StepGraph::pathToFault() const {
  if (!explorer_) return std::nullopt;
  const StateGraph& states = explorer_->states;
  if (states.firstFaulty() == kNone) return std::nullopt;
  return states.pathOf(states.routeTo(states.firstFaulty()), Budget(), true);
}

}  // namespace fsmcheck::search
