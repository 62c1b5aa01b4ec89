// getTransitionDomain of the W3C's algorithm, and XState's variant of it.
#include "lower/chart/domain.hpp"

#include <algorithm>

namespace fsmcheck::chart {
namespace {

/// Whether the transition may have `state`, its source or an ancestor, as its domain if its targets lie within it.
bool mayBeDomain(const Chart& chart, uint32_t state, uint32_t source, const Chart::Route& route) {
  if (state == chart.root()) return true;
  if (state == source) return route.internal;
  return chart.nodes[state].kind == Chart::Kind::Compound || chart.rules == Chart::Rules::Xstate;
}

/// Whether every state that `target` stands for lies within `domain`, or is it if that is the source.
Term leadsInto(const Chart& chart, const Memories& memories, uint32_t target, uint32_t domain, uint32_t source,
               Terms& terms) {
  const Chart::Node& node = chart.nodes[target];
  if (!node.isHistory() || chart.contains(domain, node.parent)) {
    return terms.boolean(chart.contains(domain, target) && (target != domain || domain == source));
  }
  const Chart::Node& parent = chart.nodes[node.parent];
  const bool sameRegion = parent.region == chart.nodes[domain].region;
  if (!sameRegion || !chart.contains(node.parent, domain)) return terms.boolean(false);
  const Term value = memories.at(target).value;
  Term byDefault = equal(value, Number(0));
  for (const uint32_t next : node.initial.empty() ? parent.initial : node.initial) {
    byDefault = byDefault && leadsInto(chart, memories, next, domain, source, terms);
  }
  if (node.kind == Chart::Kind::ShallowHistory && domain != source) return byDefault;
  return byDefault || remembers(chart, target, value, domain);
}

}  // namespace

uint32_t sourceOf(const model::Model& model, const Chart& chart, uint32_t transition) {
  const uint32_t source = model.transitions[transition].source;
  return source == model::Transition::kEverySource ? chart.root() : source;
}

uint32_t domainOf(const model::Model& model, const Chart& chart, uint32_t transition) {
  const Chart::Route& route = chart.route(transition);
  if (route.targets.empty()) return kNone;
  const uint32_t source = sourceOf(model, chart, transition);
  uint32_t domain = source;
  const auto liesWithin = [&](uint32_t target) {
    return chart.contains(domain, target) && (target != domain || domain == source);
  };
  while (!mayBeDomain(chart, domain, source, route) ||
         !std::all_of(route.targets.begin(), route.targets.end(), liesWithin)) {
    domain = chart.nodes[domain].parent;
  }
  return domain;
}

std::vector<Exit> exitsOf(const model::Model& model, const Chart& chart, const Memories& memories,
                          uint32_t transition) {
  const uint32_t widest = domainOf(model, chart, transition);
  if (widest == kNone) return {};
  const Chart::Route& route = chart.route(transition);
  const uint32_t source = sourceOf(model, chart, transition);
  std::vector<Exit> exits;
  Term rest = model.terms->boolean(true);
  for (uint32_t state = source; state != widest; state = chart.nodes[state].parent) {
    Term fits = model.terms->boolean(chart.rules != Chart::Rules::Tiers && mayBeDomain(chart, state, source, route));
    for (const uint32_t target : route.targets) {
      fits = fits && leadsInto(chart, memories, target, state, source, *model.terms);
    }
    if (!fits.isFalse()) exits.push_back({state, rest && fits});
    rest = rest && !fits;
  }
  exits.push_back({widest, rest});
  return exits;
}

}  // namespace fsmcheck::chart
