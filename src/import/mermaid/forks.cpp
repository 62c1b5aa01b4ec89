#include "import/mermaid/forks.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include <fmt/core.h>

namespace fsmcheck::mermaid {
namespace {

using Id = Chart::Id;
using namespace syntax;

bool isParallel(Chart& chart, Id state) {
  return state != Chart::kTop && chart.state(state).kind == State::Kind::Parallel;
}

bool inDifferentRegions(Chart& chart, Id a, Id b) {
  Id common = a;
  while (!chart.contains(common, b)) common = chart.parent(common);
  return common != a && common != b && isParallel(chart, common);
}

/// The siblings of `fork` that cannot be entered except by way of its arrow to `head`.
std::set<Id> branchOf(Id fork, Id head, const std::vector<Id>& entries, const Chart& chart,
                      const std::vector<Link>& links) {
  const auto sibling = [&](Id state) { return chart.childHolding(chart.parent(fork), state); };
  std::multimap<Id, Id> successors;
  for (const Link& link : links) successors.emplace(sibling(link.from), sibling(link.to));
  const auto spread = [&](std::vector<Id> open) {
    std::set<Id> seen;
    while (!open.empty()) {
      const Id state = open.back();
      open.pop_back();
      if (state == fork || state == Chart::kTop || !seen.insert(state).second) continue;
      const auto range = successors.equal_range(state);
      for (auto next = range.first; next != range.second; ++next) open.push_back(next->second);
    }
    return seen;
  };

  std::set<Id> branch = spread({sibling(head)});
  std::vector<Id> intruders;
  intruders.reserve(entries.size());
  for (const Id entry : entries) {
    if (chart.parent(entry) == chart.parent(fork)) intruders.push_back(entry);
  }
  for (const Link& link : links) {
    if (!branch.contains(sibling(link.from)) && (link.from != fork || link.to != head))
      intruders.push_back(sibling(link.to));
  }
  for (const Id state : spread(intruders)) branch.erase(state);
  return branch;
}

/// Where the regions are drawn already, the fork stays a state, with one step into all of them.
bool entersDrawnRegions(Id fork, const std::vector<Link>& branches, Chart& chart, std::vector<Link>& links) {
  Link step = branches[0];
  for (size_t a = 1; a < branches.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      if (!inDifferentRegions(chart, branches[a].to, branches[b].to)) return false;
    }
    step.alsoTo.push_back(branches[a].to);
  }
  std::erase_if(links, [&](const Link& link) { return link.from == fork; });
  links.push_back(std::move(step));
  return true;
}

}  // namespace

void expandFork(Id fork, std::vector<Id>& entries, Chart& chart, std::vector<Link>& links, Diagnostics& diagnostics) {
  std::vector<Link> branches;
  std::copy_if(links.begin(), links.end(), std::back_inserter(branches),
               [&](const Link& link) { return link.from == fork; });
  if (branches.size() < 2) return;
  for (const Link& branch : branches) {
    if (!branch.label.guards.empty() || !branch.label.actions.empty()) {
      fail(branch.place, "a fork starts all its branches at once, so none can have a guard or an action",
           "use <<choice>> to take one of them, or move the action to the arrow into the fork");
    }
    if (branch.label.event.empty()) continue;
    diagnostics.warning(branch.place, "a fork starts all its branches at once, so this label is only for show",
                        "use <<choice>> to take one of them");
  }
  if (entersDrawnRegions(fork, branches, chart, links)) return;

  std::vector<std::set<Id>> members;
  members.reserve(branches.size());
  for (const Link& branch : branches) members.push_back(branchOf(fork, branch.to, entries, chart, links));
  std::erase_if(links, [&](const Link& link) { return link.from == fork; });
  chart.state(fork).kind = State::Kind::Parallel;
  for (size_t index = 0; index < branches.size(); ++index) {
    const Link& branch = branches[index];
    const Id region = chart.addImpliedState(fmt::format("{}_{}", chart.name(fork).text, index + 1), branch.place, fork);
    for (const Id state : members[index]) {
      if (chart.state(state).kind != State::Kind::Final) chart.setParent(state, region);
    }
    if (!chart.contains(region, branch.to)) {
      fail(branch.place,
           fmt::format("'{}' starts a branch of the fork '{}', but can also be entered from outside that branch",
                       chart.name(branch.to).text, chart.name(fork).text),
           "give each branch states of its own up to the join, or draw the branches as regions with `--`");
    }
    chart.addInitial(region, branch.to);
    entries.push_back(chart.childHolding(region, branch.to));
  }
}

bool expandJoin(Id join, Chart& chart, std::vector<Link>& links) {
  std::map<Id, std::map<Id, std::vector<Link*>>> arrivals;  // By outermost parallel state, then by innermost region.
  for (Link& link : links) {
    if (link.to != join) continue;
    Id region = Chart::kTop;
    Id parallel = Chart::kTop;
    for (Id state = link.from; !chart.contains(chart.parent(state), join); state = chart.parent(state)) {
      if (!isParallel(chart, chart.parent(state))) continue;
      if (region == Chart::kTop) region = state;
      parallel = chart.parent(state);
    }
    if (parallel != Chart::kTop) arrivals[parallel][region].push_back(&link);
  }

  std::erase_if(arrivals, [](const auto& entry) { return entry.second.size() < 2; });
  const Name name = chart.name(join);
  for (const auto& [parallel, regions] : arrivals) {
    std::vector<ExprPtr> allWait;
    for (const auto& [region, arriving] : regions) {
      for (const auto& other : regions) {
        if (other.first == region || !chart.contains(other.first, region)) continue;
        fail(arriving[0]->place, fmt::format("the join '{}' waits for a region and for a region within it", name.text),
             "join the inner regions first");
      }
      const Id waiting =
          chart.addImpliedState(chart.name(region).text + "_at_" + name.text, arriving[0]->place, region);
      for (Link* link : arriving) link->to = waiting;
      allWait.push_back(leaf(ExprKind::StateName, chart.name(waiting).text, name.place));
    }
    Transition& transition = chart.connect(parallel, join, name.place);
    transition.eventless = true;
    transition.guard = compound(ExprKind::And, std::move(allWait), name.place);
  }
  return !arrivals.empty();
}

}  // namespace fsmcheck::mermaid
