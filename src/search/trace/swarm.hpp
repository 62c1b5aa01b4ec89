// Depth-first searches of one product on several threads, which share what they are done with (Renault, Duret-Lutz,
// Kordon and Poitrenaud).
//
// A place that cannot recur is expanded by the first thread to meet it. One that may is searched by any that meet it,
// each in its own order, until one of them completes its component.
#pragma once

#include <optional>
#include <vector>

#include "engine/engine.hpp"
#include "search/trace/places.hpp"

namespace fsmcheck::search {

struct SwarmResult {
  std::vector<Place> region;  // If it is not empty, its places hold a witness, as far as the marks can tell.
  bool isExhausted = false;   // With every value of every input.
  uint64_t states = 0;
};

/// It gives up on a path of more than `deepest` steps.
SwarmResult searchInSwarm(Places& places, bool shuffles, uint64_t deepest, const Budget& budget, Headway& headway);

}  // namespace fsmcheck::search
