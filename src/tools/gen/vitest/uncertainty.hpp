// Which parts of a machine depend on code that was not translated, so that the real machine may not follow a trace.
#pragma once

#include <vector>

#include "model/model.hpp"
#include "system/execution.hpp"

namespace fsmcheck::gen {

class Uncertainty {
 public:
  /// A free choice in an initial value does not count, since a test can set that.
  Uncertainty(const model::Model& model, const model::Machine& machine);

  bool ofSlot(uint32_t slot) const { return slots_[slot]; }
  bool ofGuard(const model::Transition& transition) const;
  /// Whether such code decides which events the step raises.
  bool ofRaising(const Step& step, const State& before) const;

 private:
  bool reads(Term term, bool withBookkeeping = true) const;
  /// Says whether the block raises an event, or not, depending on such code.
  bool spread(const std::vector<model::Statement>& block, bool isConditional);

  const model::Model& model_;
  const model::Machine& machine_;
  std::vector<bool> inputs_;
  std::vector<bool> slots_;
  std::vector<bool> isBookkeeping_;  // By slot.
  std::vector<bool> behaviours_;     // Those that raise uncertainly,
  std::vector<bool> entries_;        // and likewise by state.
  std::vector<bool> exits_;
  bool hasSpread_ = false;
};

}  // namespace fsmcheck::gen
