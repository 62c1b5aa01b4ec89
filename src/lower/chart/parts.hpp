// One statechart's shares in the system's actions.
#pragma once

#include <utility>
#include <vector>

#include "lower/chart/bounds.hpp"
#include "lower/chart/queue.hpp"

namespace fsmcheck::chart {

/// A move whose target is not yet told apart from its other assignments.
struct Draft {
  uint32_t source = kNone;
  Term guard;
  Effect effect;
  uint32_t transition = kNone;
};

class ChartParts {
 public:
  /// Adds the chart's hidden variables to the system.
  ChartParts(const model::Model& model, uint32_t machine, System& system);
  ChartParts(const ChartParts&) = delete;
  ChartParts& operator=(const ChartParts&) = delete;

  const Triggers& triggers() const { return triggers_; }
  const Bounds& bounds() const { return bounds_; }

  /// One for each way to start.
  std::vector<Effect> starts() const;
  /// Makes starting the chart's first internal firing.
  void startBySettling(std::vector<Effect> starts);

  /// Parts that listen, and of which some moves just if the chart takes the event.
  std::vector<Part> forEvent(uint32_t event);
  Part forSilentSteps();
  /// The part that carries out the next micro-step, and the condition that one is due.
  std::pair<Part, Term> forSettling();

 private:
  enum class Turn : uint8_t { First, Eventless, Queued };
  struct Drafts {
    uint32_t region = 0;
    std::vector<Draft> all;
  };

  Drafts draftFirstMicroStep(const Contenders& contenders, Term allowed);
  std::vector<Drafts> draftRegionsApart(const Contenders& contenders, Term allowed);
  /// Adds the moves from a leaf of a region, and returns whether any is enabled where `allowed` holds.
  Term draft(const Focus& focus, const Contenders& contenders, Turn turn, Term allowed, std::vector<Draft>& drafts);
  Effect complete(const Focus& focus, Outcome outcome, Turn turn) const;
  Part toPart(Drafts drafts);

  const model::Model& model_;
  uint32_t index_;
  const model::Machine& machine_;
  const Chart& chart_;
  System& system_;
  Triggers triggers_;
  Memories memories_;
  Bounds bounds_;
  Queue queue_;
  Term running_;
  Term starting_;  // False unless the start is a firing.
  Term resting_;   // XState has found that its eventless transitions change nothing. False if they always do.
  std::vector<Effect> starts_;
};

}  // namespace fsmcheck::chart
