// A timed system as one timed automaton, built as far as it is looked at. A location is a state without its clocks.
//
// A location's zones have only the clocks that matter there. Elsewhere a clock is named by its place among the system's
// clocks, from 1, and the spare one that a search may use comes last.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include <absl/container/node_hash_set.h>

#include "space/state_graph.hpp"
#include "zones/maxima.hpp"
#include "zones/residual.hpp"

namespace fsmcheck::zones {

/// What a search needs of an automaton.
struct Watch {
  std::vector<std::vector<Term>> ofStates;  // Groups of terms, each of which is read as one Residual.
  std::vector<Term> ofSteps;
  /// Null if they are left in the residuals.
  const std::vector<Latch>* latches = nullptr;
  std::optional<Stopwatch> stopwatch;
  std::optional<Maxima> spare;  // With no stopwatch: keep the spare clock everywhere, with these maxima.
  bool keepsEveryVariable = false;
  /// Whether zones may only stand for values that do exactly the same. Otherwise they stand for those that do less too,
  /// which is enough unless `Automaton::needsBisimulation`.
  bool bisimilar = false;
};

/// What a step demands of the clocks, and what it does to them.
struct ClockEffect {
  struct Reset {
    uint32_t clock;
    int64_t value;

    bool operator==(const Reset&) const = default;
    template <class Hash>
    friend Hash AbslHashValue(Hash state, const Reset& reset) {
      return Hash::combine(std::move(state), reset.clock, reset.value);
    }
  };
  std::vector<Limit> guard;
  std::vector<Reset> resets;
  bool isPossible = true;

  bool operator==(const ClockEffect&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash state, const ClockEffect& transfer) {
    return Hash::combine(std::move(state), transfer.guard, transfer.resets, transfer.isPossible);
  }
};

struct Edge {
  uint32_t source = 0;
  uint32_t target = 0;  // kNone if the step faults.
  const ClockEffect* transfer = nullptr;
  const Residual* step = nullptr;  // Of `Watch::ofSteps`.
  bool restarts = false;           // Whether it sets the spare clock to 0.
  uint32_t label = 0;
};

/// All that a location has to do with clocks. Its vectors are by the clocks of its zones.
struct Shape {
  std::vector<uint32_t> clocks;
  std::vector<Maxima> maxima;
  std::vector<Limit> invariant;
  bool isUrgent = false;

  bool operator==(const Shape&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash state, const Shape& shape) {
    // A location is given its shape once for each zone or so, and a general hash would take a tenth of a search.
    constexpr uint64_t kMultiplier = 0x9E3779B97F4A7C15;
    uint64_t sum = shape.isUrgent ? 1 : 0;
    for (size_t i = 0; i < shape.clocks.size(); ++i)
      sum = sum * kMultiplier + shape.clocks[i] + (shape.maxima[i].lower << 20) + (shape.maxima[i].upper << 40);
    for (const Limit& limit : shape.invariant) sum = sum * kMultiplier + limit.clock + (limit.upper << 20);
    return Hash::combine(std::move(state), sum);
  }
};

class Automaton {
 public:
  /// The references must outlive it.
  Automaton(const Skeleton& skeleton, const ClockMaxima& maxima, Watch watch, search::Effort& effort);

  uint32_t starts() const { return graph_->starts(); }
  uint32_t spareClock() const { return clockCount_; }
  const Shape& shape(uint32_t location) {
    if (location >= shapeOf_.size()) shapeOf_.resize(graph_->size());
    return shapeOf_[location] ? *shapeOf_[location] : *makeShape(location);
  }
  /// Every clock value that the location's invariant allows.
  Federation allowed(uint32_t location);
  /// Adds the location's edges to `edges`, always in the same order.
  void listEdges(uint32_t location, std::vector<Edge>& edges);
  /// No step, but only a pause between two instants of a wait.
  Edge pause(uint32_t location);
  const Residual* residual(uint32_t location, size_t group);
  Residuals& residuals() { return residuals_; }
  /// Where a clock that the goal reads stands in the location's zones.
  uint32_t placeOf(uint32_t location, Term clock);

  /// The value that the edge gives a clock, if any.
  std::optional<int64_t> assigned(const Edge& edge, uint32_t clock) const {
    for (const ClockEffect::Reset& reset : edge.transfer->resets) {
      if (reset.clock == clock) return reset.value;
    }
    return edge.restarts && clock == spareClock() ? std::optional<int64_t>(0) : std::nullopt;
  }
  /// Gives the values with which the edge leaves its source, if there are any.
  [[nodiscard]] bool enable(const Edge& edge, Zone& zone);
  /// Gives the values with which an edge that does not fault may arrive, whatever the invariant there.
  [[nodiscard]] bool arrive(const Edge& edge, const Zone& zone, Zone& arrival);
  /// Keeps the values that the invariant allows, and adds those that a wait leads to.
  [[nodiscard]] bool wait(uint32_t location, Zone& zone);
  /// The values from which the edge leads into `zone` at once. For an edge that faults, `zone` is not read.
  std::optional<Zone> before(const Edge& edge, Zone zone);
  /// Adds the values from which a wait leads into the zone, which must lie within the invariant.
  void unwait(uint32_t location, Zone& zone);

  /// Divides the zone by the residual's atoms, and gives each part with what is left of the residual there.
  using Parts = absl::FunctionRef<void(Zone, const Residual&)>;
  void divide(uint32_t location, Zone zone, const Residual& residual, Parts take);
  /// The values of the zone at which the residual's one term holds.
  Federation where(uint32_t location, const Zone& zone, const Residual& residual);
  /// Those at which `rest` is what is left of it.
  Federation whereLeft(uint32_t location, Zone zone, const Residual& residual, const Residual& rest);
  /// The allowed values at which an Enabled atom of a residual is false.
  const Federation& disabled(uint32_t location, Term enabled);

  /// The firings of a run along these edges. Each is given by its place among those of its source.
  Path pathOf(uint32_t start, std::span<const uint32_t> edges, const Budget& budget);
  bool isInternal(const Firing& firing) const { return skeleton_.system.actions[firing.action].internal; }
  search::StateGraph& graph() { return *graph_; }
  /// The clock that a variable is, or 0.
  uint32_t clockOfVariable(uint32_t variable) const { return clockOfVariable_[variable]; }
  /// Whether every value of every input has been tried.
  bool isExact() const { return graph_->isExact(); }

  /// Whether an Enabled has been met that holds at some of a location's clock values and not at others.
  bool needsBisimulation = false;

 private:
  struct Label {
    const ClockEffect* transfer = nullptr;
    const Residual* step = nullptr;
    absl::InlinedVector<const Residual*, 2> enables;  // The operand of each Enabled.
    bool restarts = false;

    bool operator==(const Label&) const = default;
    template <class Hash>
    friend Hash AbslHashValue(Hash state, const Label& label) {
      return Hash::combine(std::move(state), label.transfer, label.step, label.enables, label.restarts);
    }
  };
  /// An invariant, compiled.
  struct Demand {
    search::Entry when;
    const ClockLimit* limit;
  };

  void compile();
  /// `isWanted` is the value that is looked for. `isFollowed` says that the other matters too.
  void addGoalMaxima(Term term, bool isWanted, bool isFollowed);
  uint32_t clockOf(Term leaf) const { return leaf.is(Role::State) ? clockOfVariable_[leaf.index()] : spareClock(); }
  const Shape* makeShape(uint32_t location);
  /// Makes `placeOf_` say where each clock stands in the shape's zones, with 0 for one that is not there.
  void focus(const Shape& shape);
  /// The value of a term in the expander's frame.
  Number valueInFrame(Term term);
  uint32_t label(search::Expander& step, uint32_t source, uint32_t target);
  const ClockEffect* transferOf(const Path& step, uint32_t source, bool& isConstant);
  Label labelByEvaluation(const ClockEffect* transfer, const Firing* firing);
  Edge edgeOf(uint32_t source, uint32_t target, uint32_t label) const;

  const Skeleton& skeleton_;
  const ClockMaxima& maxima_;
  const Watch watch_;
  search::Effort& effort_;
  uint32_t clockCount_ = 0;
  std::vector<uint32_t> clockOfVariable_;
  std::optional<search::StateGraph> graph_;
  search::Word* frame_ = nullptr;

  Residuals residuals_;
  std::vector<Reader> stateReaders_;
  std::optional<Reader> stepReader_;
  std::vector<Term> enabledAtoms_;
  std::vector<Reader> enabledReaders_;

  std::vector<Maxima> everywhere_;      // By clock.
  std::vector<search::Entry> matters_;  // By clock.
  std::vector<Demand> demands_;
  search::Entry urgent_ = search::kFalse;
  search::Entry restart_ = search::kFalse;

  std::vector<const Shape*> shapeOf_;  // By location, once it has been asked for.
  absl::node_hash_set<Shape> shapes_;
  absl::node_hash_set<ClockEffect> transfers_;
  std::vector<const ClockEffect*> transferOfRule_;  // Where the rule alone decides it.
  std::vector<Label> labels_;
  absl::flat_hash_map<Label, uint32_t> labelNumbers_;
  absl::flat_hash_map<uint32_t, std::vector<uint32_t>> faults_;  // The labels of a location's steps that fault.
  absl::node_hash_map<std::pair<uint32_t, Term>, Federation> disabled_;

  // Kept from call to call, so that a step allocates nothing.
  const Shape* focused_ = nullptr;
  std::vector<uint32_t> placeOf_;
  std::vector<Limit> limits_;
  std::vector<Origin> origins_;
  std::vector<Maxima> gathered_;
  Shape draft_;
  Zone enabled_;
};

}  // namespace fsmcheck::zones
