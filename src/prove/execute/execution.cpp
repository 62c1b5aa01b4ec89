// Symbolic execution (King, 1976). It picks moves as a search does, but leaves their arguments open, so a solver sees
// only one path at a time. That finds a deep witness whose early arguments must suit conditions that come much later.
#include <array>
#include <deque>
#include <map>
#include <queue>

#include <absl/hash/hash.h>

#include "base/tuning.hpp"
#include "prove/engines.hpp"
#include "prove/execute/rarity.hpp"
#include "solver/selects.hpp"
#include "system/preimage.hpp"
#include "system/stepper.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck {
namespace execution {
namespace {

/// A choice of moves and what it does, in the system's terms.
struct Edge {
  Firing firing;
  Term enabled;
  Term faults;
  Term isLast;                                  // Whether it is the goal's step.
  std::vector<std::pair<size_t, Term>> writes;  // By slot: the variables, then the latches.
};

/// The states at the end of a path. Its terms are over the path's unknowns.
struct Node {
  const Node* parent = nullptr;
  const Edge* edge = nullptr;
  std::vector<std::pair<uint32_t, Term>> inputs;
  Term condition;            // For the last firing to happen, and not to fault.
  Term ends;                 // For it to end a witness.
  std::vector<Term> values;  // By slot.
  uint64_t steps = 0;
  uint32_t unmet = 0;  // Conjuncts of the target that are plainly false.
  bool isTaken = false;
};

class Executor {
 public:
  Executor(const System& system, const Goal& goal, const Budget& budget)
      : system_(system),
        goal_(goal),
        reach_(std::get<ReachGoal>(goal.what)),
        budget_(budget),
        relevant_(relevantVariables(system, termsOf(goal))) {}

  Path run(Headway& headway) {
    addStart();
    for (size_t turn = 0; Node* node = takeNext(turn % 2 == 0 ? Rarity::kSingles : Rarity::kPairs); ++turn) {
      budget_.check();
      moveSolverTo(node->parent);
      if (std::optional<Path> path = witnessIf(node->ends, *node)) return std::move(*path);
      if (!node->condition.isTrue() && !solver_->allows(node->condition)) continue;
      moveSolverTo(node);
      ++headway.states;
      rarity_.count(featuresOf(*node));
      if (std::optional<Path> path = witnessIf(at(*node, reach_.state && !system_.unsettled), *node))
        return std::move(*path);
      for (uint32_t action = 0; action < system_.actions.size(); ++action) expand(*node, action);
    }
    throw Undecided("no path that was followed is a witness");
  }

 private:
  Term unknownLike(Term leaf) { return store_.leaf(Role::Scratch, unknowns_++, leaf.sort(), leaf.range()); }

  /// A term of the system, in the node's state. Inputs get unknowns, which are noted in `inputs`.
  Term at(const Node& node, Term term, TermMap<Term>& done, std::vector<std::pair<uint32_t, Term>>& inputs) {
    const auto replace = [&](Term leaf) {
      if (leaf.op() != Op::Leaf) return Term();
      if (leaf.is(Role::Input)) return inputs.emplace_back(leaf.index(), unknownLike(leaf)).second;
      return node.values[leaf.index() + (leaf.is(Role::Latch) ? system_.variables.size() : 0)];
    };
    return withoutSelects(rewrite(term, store_, replace, done), plain_);
  }

  Term at(const Node& node, Term stateTerm) {
    TermMap<Term> done;
    std::vector<std::pair<uint32_t, Term>> none;
    return at(node, stateTerm, done, none);
  }

  void addStart() {
    Node start{.condition = store_.boolean(true), .ends = store_.boolean(false)};
    for (const Variable& variable : system_.variables) {
      const bool isKnown = variable.initial.size() == 1 || !relevant_[variable.term.index()];
      const Term value =
          isKnown ? store_.constant(variable.term.sort(), someInitial(variable)) : unknownLike(variable.term);
      std::vector<Term> options;
      for (const Number& each : variable.initial) options.push_back(equal(value, each));
      if (!options.empty()) start.condition = start.condition && store_.any(options);
      start.values.push_back(value);
    }
    for (const Latch& latch : goal_.latches) start.values.push_back(store_.boolean(latch.initial));
    if (!system_.start.isNull()) start.condition = start.condition && at(start, system_.start);
    add(std::move(start));
  }

  void expand(const Node& from, uint32_t action) {
    if (from.steps == goal_.bound && !system_.actions[action].internal) return;
    Firing firing{action};
    int64_t room = tuning::kMostExecutedCombinations;
    pickMoves(from, firing, room);
  }

  void pickMoves(const Node& from, Firing& firing, int64_t& room) {
    const std::vector<Part>& parts = system_.actions[firing.action].parts;
    if (firing.moves.size() == parts.size()) {
      --room;
      return follow(from, edgeOf(firing));
    }
    const Part& part = parts[firing.moves.size()];
    const auto pick = [&](uint32_t move) {
      firing.moves.push_back(move);
      if (room > 0) pickMoves(from, firing, room);
      firing.moves.pop_back();
    };
    const auto pickEach = [&](std::span<const Move> moves) {
      for (const Move& move : moves) pick(&move - part.moves.data());
    };
    const bool isKnown = part.control != kNone && from.values[part.control].isConstant();
    if (isKnown) pickEach(part.movesFrom(from.values[part.control].value().small()));
    pickEach(isKnown ? part.movesFrom(kNone) : part.moves);
    if (part.listens) pick(kNone);
  }

  const Edge& edgeOf(const Firing& firing) {
    const auto [found, isNew] = edges_.try_emplace({firing.action, firing.moves});
    if (!isNew) return found->second;
    const Action& action = system_.actions[firing.action];
    const std::vector<Term> picks = picksOf(system_, firing);
    const Transformer transformer = transformerOf(system_, action, picks);
    const auto during = [&](Term term) { return duringFiring(system_, action, picks, transformer, term); };
    Edge& edge = found->second = {firing, transformer.enabled, transformer.faults, during(reach_.step)};
    for (const auto& [leaf, value] : transformer.values) {
      if (relevant_[leaf.index()]) edge.writes.emplace_back(leaf.index(), value);
    }
    std::sort(edge.writes.begin(), edge.writes.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    for (size_t i = 0; i < goal_.latches.size(); ++i) {
      edge.writes.emplace_back(system_.variables.size() + i, during(goal_.latches[i].next));
    }
    return edge;
  }

  void follow(const Node& from, const Edge& edge) {
    Node node{&from, &edge};
    TermMap<Term> done;
    const auto here = [&](Term term) { return at(from, term, done, node.inputs); };
    const Term enabled = here(edge.enabled);
    if (enabled.isFalse()) return;
    const Term faults = here(edge.faults);
    node.condition = enabled && !faults;
    node.ends = (node.condition && here(edge.isLast)) || (enabled && faults && store_.boolean(goal_.faults));
    node.steps = from.steps + (system_.actions[edge.firing.action].internal ? 0 : 1);
    node.values = from.values;
    for (const auto& [slot, value] : edge.writes) node.values[slot] = here(value);
    // A path that comes back to its own states has only narrowed them.
    for (const Node* earlier = &from; earlier; earlier = earlier->parent) {
      if (earlier->values == node.values) node.condition = store_.boolean(false);
    }
    if (!node.condition.isFalse() || !node.ends.isFalse()) add(std::move(node));
  }

  void add(Node made) {
    Node& node = nodes_.emplace_back(std::move(made));
    TermMap<Term> done;
    for (const Term conjunct : split(Op::And, reach_.state))
      node.unmet += at(node, conjunct, done, node.inputs).isFalse();
    for (Queue& queue : queues_) queue.emplace(0, node.unmet, node.steps, nodes_.size() - 1);
  }

  /// Wide values count only as having changed. Each step towards the target makes every feature new again.
  Features featuresOf(const Node& node) const {
    Features features;
    for (size_t slot = 0; slot < node.values.size(); ++slot) {
      const Term value = node.values[slot];
      const bool isPlain = value.isConstant() && (slot >= system_.variables.size() ||
                                                  countValues(system_.variables[slot].term, tuning::kMostNarrowValues));
      const bool hasChanged = !node.parent || node.parent->values[slot] != value;
      if (!isPlain && !hasChanged) continue;
      const auto feature = std::tuple(node.unmet, slot, isPlain ? value.value().small() : INT64_MIN);
      (hasChanged ? features.changed : features.kept).push_back(hashOf(feature));
    }
    if (node.edge) features.changed.push_back(hashOf(std::tuple(node.unmet, node.edge)));
    return features;
  }

  template <class T>
  static uint64_t hashOf(const T& value) {
    return absl::Hash<T>()(value);
  }

  /// A node is ranked anew when it comes up, since others may have had its features meanwhile.
  Node* takeNext(Rarity::Measure measure) {
    for (Queue& queue = queues_[measure]; !queue.empty();) {
      Budget::tick();
      Rank rank = queue.top();
      queue.pop();
      Node& node = nodes_[std::get<3>(rank)];
      if (node.isTaken) continue;
      const uint32_t rarity = rarity_.of(featuresOf(node), measure);
      if (rarity <= std::exchange(std::get<0>(rank), rarity)) {
        node.isTaken = true;
        return &node;
      }
      queue.push(rank);
    }
    return nullptr;
  }

  /// Gives the solver the conditions of the path to the node.
  void moveSolverTo(const Node* node) {
    if (solver_ && node == solverAt_) return;
    if (!solver_ || !node || node->parent != solverAt_) {
      solver_ = makeLightSolver(SolverKind::Smt, budget_);
      solverAt_ = nullptr;
    }
    for (const Node* each = node; each != solverAt_; each = each->parent) solver_->add(each->condition);
    solverAt_ = node;
  }

  std::optional<Path> witnessIf(Term condition, const Node& last) {
    if (!solver_->allows(condition)) return {};
    Path path;
    const Node* node = &last;
    for (; node->parent; node = node->parent) {
      Firing& firing = path.firings.emplace_back(node->edge->firing);
      for (const auto& [input, unknown] : node->inputs) firing.inputs.emplace_back(input, solver_->value(unknown));
    }
    std::reverse(path.firings.begin(), path.firings.end());
    for (size_t i = 0; i < system_.variables.size(); ++i) path.start.push_back(solver_->value(node->values[i]));
    // A firing alone does not show that a step which settles has been in the same state before, and so faults.
    if (system_.unsettled.isFalse()) return path;
    const std::optional<Execution> execution = execute(system_, path);
    return execution && (goal_.faults || !execution->faults()) ? std::optional(path) : std::nullopt;
  }

  using Rank = std::tuple<uint32_t, uint32_t, uint64_t, size_t>;  // Its rarity, `unmet`, `steps` and index.
  using Queue = std::priority_queue<Rank, std::vector<Rank>, std::greater<>>;

  const System& system_;
  const Goal& goal_;
  const ReachGoal& reach_;
  const Budget& budget_;
  const std::vector<bool> relevant_;
  Terms store_;
  uint32_t unknowns_ = 0;
  TermMap<Term> plain_;
  std::map<std::pair<uint32_t, std::vector<uint32_t>>, Edge> edges_;
  std::deque<Node> nodes_;
  std::array<Queue, 2> queues_;  // By measure.
  Rarity rarity_;
  std::unique_ptr<Solver> solver_;
  const Node* solverAt_ = nullptr;
};

class SymbolicExecution final : public Engine {
 public:
  explicit SymbolicExecution(const System& system) : system_(system) {}

  const char* name() const override { return "smt"; }

  bool suits(const Goal& goal) const override {
    const auto* reach = std::get_if<ReachGoal>(&goal.what);
    return reach && (system_.unsettled.isFalse() || (reach->step.isFalse() && goal.latches.empty()));
  }

  Outcome solve(const Goal& goal, const Budget& budget, Headway& headway) override {
    return {Executor(system_, goal, budget).run(headway)};
  }

 private:
  const System& system_;
};

}  // namespace
}  // namespace execution

std::unique_ptr<Engine> makeSymbolicExecution(const System& system) {
  return std::make_unique<execution::SymbolicExecution>(system);
}

}  // namespace fsmcheck
