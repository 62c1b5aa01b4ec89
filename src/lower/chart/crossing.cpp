// Working out which states are exited and entered.
#include "lower/chart/crossing.hpp"

#include <algorithm>

namespace fsmcheck::chart {
namespace {

/// `around` says that an ancestor is a domain.
void collectExits(const Focus& focus, std::span<const Exit> exits, uint32_t state, Term around,
                  std::vector<Mark>& exited) {
  if (const Term when = around.isFalse() ? around : around && focus.isActive(state); !when.isFalse()) {
    exited.push_back({state, when});
  }
  bool holdsDomain = false;
  for (const Exit& exit : exits) {
    if (exit.domain == state) around = around || exit.when;
    holdsDomain = holdsDomain || focus.chart().contains(state, exit.domain);
  }
  if (around.isFalse() && !holdsDomain) return;
  for (const uint32_t child : focus.children(state)) collectExits(focus, exits, child, around, exited);
}

}  // namespace

std::vector<Mark> exitedStates(const Focus& focus, std::span<const Exit> exits) {
  std::vector<Mark> exited;
  collectExits(focus, exits, focus.chart().root(), focus.terms().boolean(false), exited);
  std::reverse(exited.begin(), exited.end());
  return exited;
}

Entries::Entry& Entries::entry(uint32_t state, Term when) {
  const Term never = when.store().boolean(false);
  return entries_.try_emplace(chart_.nodes[state].order, Entry{state, never, never}).first->second;
}

void Entries::enter(uint32_t state, std::span<const uint32_t> targets, Term when, Quiet quiet) {
  if (when.isFalse()) return;
  Entry& own = entry(state, when);
  own.entered = own.entered || when;
  descend(state, targets, when, quiet);
}

/// Enters what lies within `state`: those of `targets` that do, and the defaults beside and beneath them.
void Entries::descend(uint32_t state, std::span<const uint32_t> targets, Term when, Quiet quiet) {
  const Chart::Node& node = chart_.nodes[state];
  if (node.children.empty() || when.isFalse()) return;
  std::vector<uint32_t> inside;
  for (const uint32_t target : targets) {
    if (target != state && chart_.contains(state, target)) inside.push_back(target);
  }
  if (inside.empty()) {
    if (!quiet.state || chart_.rules != Chart::Rules::Xstate) {
      Entry& own = entry(state, when);
      own.byDefault = own.byDefault || when;
    }
    inside = node.initial;
    quiet.targets = false;
  }
  for (const uint32_t target : inside) {
    if (chart_.nodes[target].isHistory() && chart_.nodes[target].parent == state) return restore(target, when);
  }
  if (node.kind == Chart::Kind::Compound) {
    uint32_t child = inside.front();
    while (chart_.nodes[child].parent != state) child = chart_.nodes[child].parent;
    return enter(child, inside, when, {quiet.targets, quiet.targets});
  }
  for (const uint32_t child : node.children) {
    const bool isBeside = !inside.empty() && std::none_of(inside.begin(), inside.end(), [&](uint32_t target) {
      return chart_.contains(child, target);
    });
    enter(child, inside, when, {isBeside || quiet.targets, quiet.targets});
  }
}

void Entries::restore(uint32_t history, Term when) {
  const Chart::Node& node = chart_.nodes[history];
  const Chart::Node& parent = chart_.nodes[node.parent];
  const Term value = read_(memories_.at(history).value);
  const Term blank = equal(value, Number(0));

  Entry& own = entry(history, when);
  own.byDefault = own.byDefault || (when && blank);
  descend(node.parent, node.initial, when && blank, {false, true});
  if (node.kind == Chart::Kind::DeepHistory) return restoreDeep(history, node.parent, when && !blank);
  for (const uint32_t child : parent.children) {
    const Term remembered = parent.kind == Chart::Kind::Parallel ? !blank : remembers(chart_, history, value, child);
    enter(child, {}, when && remembered, {true, false});
  }
}

void Entries::restoreDeep(uint32_t history, uint32_t state, Term when) {
  const Memory& memory = memories_.at(history);
  for (const uint32_t child : chart_.nodes[state].children) {
    const Chart::Node& node = chart_.nodes[child];
    Term restored = when;
    if (node.region == chart_.nodes[history].region) {
      restored = when && remembers(chart_, history, read_(memory.value), child);
    } else if (const auto saved = memory.regions.find(node.region); saved != memory.regions.end()) {
      restored = when && node.isActiveAt(read_(saved->second));
    }
    if (restored.isFalse()) continue;
    Entry& own = entry(child, restored);
    own.entered = own.entered || restored;
    restoreDeep(history, child, restored);
  }
}

}  // namespace fsmcheck::chart
