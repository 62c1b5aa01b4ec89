#include "zones/symmetry.hpp"

#include <algorithm>

namespace fsmcheck::zones {

ZoneSymmetries::ZoneSymmetries(Automaton& automaton)
    : automaton_(automaton), symmetries_(automaton.graph().space()), traded_(symmetries_.swapCount()) {
  for (uint32_t swap = 0; swap < traded_.size(); ++swap) {
    const std::span<const uint32_t> image = symmetries_.imageOf(swap);
    for (uint32_t variable = 0; variable < image.size(); ++variable) {
      if (const uint32_t clock = automaton.clockOfVariable(variable); clock != 0 && variable < image[variable])
        traded_[swap].emplace_back(clock, automaton.clockOfVariable(image[variable]));
    }
  }
}

std::vector<search::Word> ZoneSymmetries::stateOf(uint32_t location) {
  const search::StateGraph& graph = automaton_.graph();
  return {graph.state(location), graph.state(location) + graph.space().words};
}

const ZoneSymmetries::Form& ZoneSymmetries::formOf(uint32_t location) {
  if (location >= forms_.size()) forms_.resize(automaton_.graph().size());
  Form& form = forms_[location];
  if (form.location != kNone) return form;
  std::vector<search::Word> state = stateOf(location);
  symmetries_.normalise(state.data(), &form.made);
  form.location = automaton_.graph().nodeOf(state.data());
  std::vector<search::Word> swapped;
  for (uint32_t swap = 0; swap < traded_.size(); ++swap) {
    swapped = state;
    symmetries_.undo(swapped.data(), {&swap, 1});
    if (swapped == state && !traded_[swap].empty()) form.idle.push_back(swap);
  }
  return form;
}

// A rank does not depend on the order of the clocks, so sorting by it comes to an end.
void ZoneSymmetries::rankByAge(const Zone& zone) {
  ages_.assign(zone.size(), {});
  for (uint32_t i = 1; i < zone.size(); ++i) {
    ages_[i].second = zone(0, i);
    for (uint32_t j = 1; j < zone.size(); ++j) {
      if (zone(i, j) > atMost(0)) continue;
      ++ages_[i].first;
      --ages_[j].first;
    }
  }
}

void ZoneSymmetries::normalise(uint32_t& location, Zone& zone, std::vector<uint32_t>* made) {
  const std::vector<uint32_t>& clocks = automaton_.shape(location).clocks;
  sources_.assign(automaton_.spareClock() + 1, 0);
  for (uint32_t place = 1; place < clocks.size(); ++place) sources_[clocks[place]] = place;
  bool moves = false;
  const auto make = [&](uint32_t swap) {
    for (const auto& [first, second] : traded_[swap]) std::swap(sources_[first], sources_[second]);
    if (made) made->push_back(swap);
    moves = true;
  };
  const auto lowers = [&](uint32_t swap) {
    for (const auto& [first, second] : traded_[swap]) {
      if (ages_[sources_[first]] != ages_[sources_[second]]) return ages_[sources_[second]] < ages_[sources_[first]];
    }
    return false;
  };

  const Form& form = formOf(location);
  std::ranges::for_each(form.made, make);
  if (!form.idle.empty()) rankByAge(zone);
  for (auto swap = form.idle.begin(); (swap = std::ranges::find_if(form.idle, lowers)) != form.idle.end();) make(*swap);
  if (!moves) return;

  // A clock that was left out before does not matter here either.
  location = form.location;
  origins_.clear();
  for (const uint32_t clock : automaton_.shape(location).clocks)
    origins_.push_back({clock == 0 || sources_[clock] != 0 ? sources_[clock] : Origin::kFree});
  permuted_.assign(zone, origins_);
  std::swap(zone, permuted_);
}

uint32_t ZoneSymmetries::undo(uint32_t location, std::span<const uint32_t> made) {
  std::vector<search::Word> state = stateOf(location);
  symmetries_.undo(state.data(), made);
  return automaton_.graph().nodeOf(state.data());
}

}  // namespace fsmcheck::zones
