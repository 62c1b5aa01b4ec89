#include "search/reach/control_graph.hpp"

#include <numeric>

#include "term/walk.hpp"

namespace fsmcheck::search {

ControlGraph::ControlGraph(const System& system) : leaders_(system.variables.size()) {
  std::iota(leaders_.begin(), leaders_.end(), 0);
  for (const Action& action : system.actions) {
    uint32_t earlier = kNone;
    for (const Part& part : action.parts) {
      if (part.control == kNone) continue;
      auto& sources = sources_[part.control];
      sources.resize(system.variables[part.control].term.range().high.value_or(0).small() + 1);
      bool changes = false;
      for (const Move& move : part.moves) {
        if (move.target == kNone || move.target == move.source) continue;
        sources[move.target].push_back(move.source);
        changes = true;
      }
      if (!changes) continue;
      if (earlier != kNone) leaders_[groupOf(part.control)] = groupOf(earlier);
      earlier = part.control;
    }
  }
  for (const Effect& effect : system.effects) {
    for (const Assignment& assignment : effect.assignments) sources_.erase(assignment.variable);
  }
}

std::vector<uint32_t> ControlGraph::distances(uint32_t variable, Term condition) const {
  const auto& sources = sources_.at(variable);
  std::vector<uint32_t> seeds;
  for (uint32_t value = 0; value < sources.size(); ++value) {
    if (evaluate(condition, [&](Term) { return Number(value); }).isTrue()) seeds.push_back(value);
  }
  return distancesFrom(seeds, sources.size(), [&](uint32_t target, const auto& visit) {
    for (const uint32_t source : sources[target]) {
      if (source != kNone) visit(source);
      for (uint32_t value = 0; source == kNone && value < sources.size(); ++value) visit(value);
    }
  });
}

uint32_t ControlGraph::groupOf(uint32_t variable) const {
  while (leaders_[variable] != variable) variable = leaders_[variable];
  return variable;
}

}  // namespace fsmcheck::search
