// How long a statechart's run to completion can be, and how many raised events can wait at once.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "lower/chart/micro_step.hpp"
#include "lower/chart/triggers.hpp"

namespace fsmcheck::chart {

/// Each figure is safe, and kNone where none is found.
class Bounds {
 public:
  Bounds(const model::Model& model, const model::Machine& machine, const Triggers& triggers, const Memories& memories,
         uint32_t inputCount);

  /// The events that may be raised and that some transition takes. No others need be queued.
  const std::vector<uint32_t>& queuedEvents() const { return queuedEvents_; }
  /// Whether an eventless transition may change nothing.
  bool mayIdle() const { return mayIdle_; }
  uint32_t queueLength() const;

  /// Whether an eventless guard reads what the other chart may assign while it settles.
  bool waitsFor(const Bounds& other) const;
  /// The micro-steps that follow a step's first, or a start's, which `withStart` counts too. `disturbed` says that it
  /// waits for some other chart.
  uint32_t microSteps(bool disturbed, bool withStart) const;

 private:
  /// What taking one transition may do.
  struct Footprint {
    uint32_t source = 0;
    uint32_t kept = 0;  // The innermost of the source and its ancestors that it does not exit.
    std::vector<uint32_t> raises;
    std::set<uint32_t> completions;  // Parallel states' done events: a micro-step raises each once at most.
    std::vector<uint32_t> enables;  // The eventless transitions of the states that it enters, or stays in if it is one.
    std::set<uint32_t> writes;
    std::set<uint32_t> sets;    // The Booleans that it surely makes true,
    std::set<uint32_t> clears;  // and those that it may make false.
    bool isAutonomous = false;  // Eventless, and independent of whatever else happens while the chart settles.
  };
  class Measure;

  Footprint footprintOf(const model::Model& model, const Outcome& outcome, uint32_t source) const;
  void findSettling();
  void dropDisabled(const model::Model& model);
  void classifyEventless(const model::Model& model);

  const Chart& chart_;
  const Triggers& triggers_;
  std::map<uint32_t, Footprint> footprints_;  // By transition.
  std::vector<Footprint> starts_;
  std::vector<uint32_t> queuedEvents_;
  std::set<uint32_t> settling_;    // The transitions that may be taken after a step's first micro-step.
  std::vector<uint32_t> waiting_;  // The eventless transitions whose sources may be active in a settled state.
  std::set<uint32_t> idlers_;      // Eventless transitions that never change anything, and so end an XState run.
  std::set<uint32_t> watched_;     // The slots that eventless guards read.
  bool mayIdle_ = false;
};

}  // namespace fsmcheck::chart
