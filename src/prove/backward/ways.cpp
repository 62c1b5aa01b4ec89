#include "prove/backward/ways.hpp"

#include <algorithm>

#include "base/tuning.hpp"
#include "system/preimage.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck::backward {
namespace {

constexpr const char* kTooMany = "there are too many ways to step to follow each backwards";

}  // namespace

bool contains(const Box& box, const Point& point) {
  return std::all_of(box.begin(), box.end(),
                     [&](const Side& side) { return (side.values >> point[side.variable] & 1) != 0; });
}

Ways::Ways(const System& system, const std::vector<bool>& relevant, Boxes& boxes, const Budget& budget)
    : system_(system), relevant_(relevant), boxes_(boxes), budget_(budget), writers_(system.variables.size()) {
  for (uint32_t action = 0; action < system.actions.size(); ++action) {
    forEachFiring(system, action, [&](const Firing& firing) { add(firing); });
  }
}

void Ways::add(const Firing& firing) {
  const Transformer transformer = transformerOf(system_, firing);
  std::vector<Term> terms = {transformer.enabled, transformer.faults};
  std::vector<std::pair<uint32_t, Term>> writes;
  for (const auto& [leaf, value] : transformer.values) {
    if (!relevant_[leaf.index()]) continue;
    writes.emplace_back(leaf.index(), value);
    terms.push_back(value);
  }
  std::sort(writes.begin(), writes.end(), [](const auto& a, const auto& b) { return a.first < b.first; });

  const std::vector<Term> inputs = leaves(terms, Role::Input);
  for (const TermMap<Term>& bindings : settingsOf(inputs, tuning::kMostBackwardWays)) {
    if (bindings.size() < inputs.size() || ++tried_ > tuning::kMostBackwardWays) throw Undecided(kTooMany);
    budget_.check();

    const Term enabled = substitute(transformer.enabled, bindings);
    const Term faults = substitute(transformer.faults, bindings);
    for (const Box& box : boxes_.of(enabled && faults)) faulty_.push_back(box);
    Way way{boxes_.of(enabled && !faults), writes};
    if (way.enabled.empty()) continue;
    for (auto& [variable, value] : way.writes) {
      value = substitute(value, bindings);
      writers_[variable].push_back(ways_.size());
    }
    ways_.push_back(std::move(way));
  }
}

std::vector<uint32_t> Ways::into(const Box& box) const {
  std::vector<uint32_t> found;
  for (const Side& side : box)
    found.insert(found.end(), writers_[side.variable].begin(), writers_[side.variable].end());
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<Box> Ways::before(uint32_t way, const Box& box) {
  const auto& writes = ways_[way].writes;
  Box untouched;
  absl::InlinedVector<const std::vector<Box>*, 4> needs;
  for (const Side& side : box) {
    const auto write =
        std::find_if(writes.begin(), writes.end(), [&](const auto& w) { return w.first == side.variable; });
    if (write == writes.end()) {
      untouched.push_back(side);
      continue;
    }
    auto& sources = sources_[{write->second, side.variable, side.values}];
    if (!sources) sources = &boxes_.of(boxes_.allows(side, write->second));
    if (sources->empty()) return {};
    needs.push_back(sources);
  }
  std::vector<Box> boxes = intersect(ways_[way].enabled, {untouched});
  for (const std::vector<Box>* sources : needs) boxes = intersect(boxes, *sources);
  return boxes;
}

bool Ways::isEnabled(uint32_t way, const Point& point) const {
  return std::any_of(ways_[way].enabled.begin(), ways_[way].enabled.end(),
                     [&](const Box& box) { return contains(box, point); });
}

Point Ways::after(uint32_t way, const Point& point) const {
  Point next = point;
  const auto valueOf = [&](Term leaf) { return boxes_.valueOf(leaf.index(), point[leaf.index()]); };
  for (const auto& [variable, value] : ways_[way].writes)
    next[variable] = boxes_.indexOf(variable, evaluate(value, valueOf));
  return next;
}

}  // namespace fsmcheck::backward
