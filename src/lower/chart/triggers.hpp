// A statechart's transitions, sorted by what triggers them.
#pragma once

#include <map>

#include "lower/chart/selection.hpp"

namespace fsmcheck::chart {

struct Triggers {
  Triggers(const model::Model& model, const Chart& chart);

  std::map<uint32_t, Contenders> byEvent;
  Contenders eventless = {Contenders::Occasion::Eventless};
  Contenders silent = {Contenders::Occasion::Silent};
};

}  // namespace fsmcheck::chart
