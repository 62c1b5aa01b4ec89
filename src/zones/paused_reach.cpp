#include "zones/paused_reach.hpp"

#include <algorithm>
#include <deque>

namespace fsmcheck::zones {
namespace {

/// It goes strictly by the number of steps, which a pause does not add to.
class PausedSearch {
 public:
  PausedSearch(Positions& positions, const Goal& goal, const Quarry& quarry, search::Effort& effort)
      : positions_(positions), automaton_(positions.automaton()), goal_(goal), quarry_(quarry), effort_(effort) {}

  Outcome run(Headway& headway) {
    std::vector<bool> latches;
    latches.reserve(goal_.latches.size());
    for (const Latch& latch : goal_.latches) latches.push_back(latch.initial);
    for (uint32_t start = 0; start < automaton_.starts(); ++start) {
      positions_.begin(start, Zone::zero(automaton_.shape(start).clocks.size()), [&](Zone first, const Phase& phase) {
        visit({start, latches, phase}, std::move(first), {});
      });
    }
    bool isCut = false;
    while (!waiting_.empty()) {
      const Node& node = *waiting_.front();
      waiting_.pop_front();
      if (node.isCovered) continue;
      headway.clear(static_cast<int64_t>(node.depth) - 1);
      if (node.isWanted || !wantedIn(*node.context, node.zone).empty())
        return {.witness = pathTo(node), .shortest = automaton_.isExact()};
      const uint32_t location = node.context->location;
      follow(node, automaton_.pause(location), kNone);
      std::vector<Edge> edges;
      automaton_.listEdges(location, edges);
      isCut |= node.depth == quarry_.bound;
      for (uint32_t place = 0; place < edges.size() && node.depth != quarry_.bound; ++place)
        follow(node, edges[place], place);
      headway.states.store(keptCount_, std::memory_order_relaxed);
    }
    return withNoWitness(automaton_, !isCut, keptCount_);
  }

 private:
  /// All of a position but its clock values.
  struct Context {
    uint32_t location = 0;
    std::vector<bool> latches;
    Phase phase;

    bool operator==(const Context&) const = default;
    template <class Hash>
    friend Hash AbslHashValue(Hash hash, const Context& context) {
      return Hash::combine(std::move(hash), context.location, context.latches, context.phase);
    }
  };
  struct Node {
    const Node* parent = nullptr;
    Edge edge;                       // From the parent, with the latches filled in.
    uint32_t place = kNone;          // kNone for a pause.
    const Residual* step = nullptr;  // What is left of the edge's residual.
    uint64_t depth = 0;
    bool isWanted = false;             // The edge is.
    const Context* context = nullptr;  // Null if the edge faults.
    Zone zone;
    bool isCovered = false;
  };

  const Residual& read(const Residual* residual, const Context& context) {
    return *automaton_.residuals().withLatches(*residual, context.latches);
  }

  Federation wantedIn(const Context& context, const Zone& zone) {
    return quarry_.where(context.location, zone, read(automaton_.residual(context.location, 0), context));
  }

  void follow(const Node& from, Edge edge, uint32_t place) {
    const Context& context = *from.context;
    Zone leaving = from.zone;
    if (!automaton_.enable(edge, leaving)) return;
    edge.step = &read(edge.step, context);
    Node next{&from, edge, place, nullptr, from.depth + (place == kNone ? 0 : 1), true};
    if (edge.target == kNone) return quarry_.faults ? void(queue(std::move(next))) : void();

    automaton_.divide(context.location, std::move(leaving), *edge.step, [&](const Zone& last, const Residual& step) {
      next.step = &step;
      next.isWanted = !step.isFalse();
      next.edge.restarts = goal_.stopwatch && step.terms.back().isTrue();
      std::vector<bool> latches(goal_.latches.size());
      for (size_t i = 0; i < latches.size(); ++i) latches[i] = step.terms[1 + i].isTrue();
      const auto take = [&](Zone first, const Phase& phase) {
        visit({edge.target, latches, phase}, std::move(first), next);
      };
      if (place == kNone) return positions_.pause(next.edge, last, context.phase, take);
      if (Zone arrival; automaton_.arrive(next.edge, last, arrival)) positions_.begin(edge.target, arrival, take);
    });
  }

  void visit(Context reached, Zone first, Node node) {
    auto& [context, kept] = *kept_.try_emplace(std::move(reached)).first;
    const uint32_t location = context.location;
    const std::span<const Maxima> maxima = automaton_.shape(location).maxima;
    node.context = &context;
    if (goal_.stopwatch && automaton_.where(location, first, read(automaton_.residual(location, 1), context)).empty())
      first.release(first.size() - 1);
    if (!automaton_.wait(location, first)) return;
    for (Zone& zone : positions_.within(location, std::move(first), context.phase)) {
      spendOnVisit(effort_, zone, 2 * kept.size());
      node.zone = std::move(zone);
      const auto covers = [&](const Node& a, const Node& b) {
        return a.depth <= b.depth && a.zone.simulates(b.zone, maxima);
      };
      if (!node.isWanted && std::ranges::any_of(kept, [&](const Node* other) { return covers(*other, node); }))
        continue;
      keptCount_ -= std::erase_if(kept, [&](Node* other) {
        other->isCovered = !other->isWanted && covers(node, *other);
        return node.zone.simulates(other->zone, maxima);
      });
      kept.push_back(queue(node));
      ++keptCount_;
    }
  }

  Node* queue(Node node) {
    Node* const added = &nodes_.emplace_back(std::move(node));
    added->place == kNone ? waiting_.push_front(added) : waiting_.push_back(added);
    return added;
  }

  Path pathTo(const Node& last) {
    std::vector<const Node*> way;
    for (const Node* node = &last; node; node = node->parent) way.push_back(node);
    std::reverse(way.begin(), way.end());
    std::vector<Leg> legs;
    for (size_t at = 0; at < way.size() && way[at]->context; ++at) {
      const Context& context = *way[at]->context;
      Leg leg{context.location};
      if (const Node* const next = at + 1 < way.size() ? way[at + 1] : nullptr) {
        leg = {context.location, next->edge, next->place};
        leg.atEnd = [this, next](const Zone& zone) {
          return next->step ? automaton_.whereLeft(next->edge.source, zone, *next->edge.step, *next->step)
                            : Federation{zone};
        };
      } else if (!last.isWanted) {
        leg.atEnd = [&](const Zone& zone) { return wantedIn(context, zone); };
      }
      positions_.addLegs(legs, std::move(leg), context.phase);
    }
    return schedule(automaton_, legs, std::nullopt, *effort_.budget);
  }

  Positions& positions_;
  Automaton& automaton_;
  const Goal& goal_;
  const Quarry& quarry_;
  search::Effort& effort_;
  std::deque<Node> nodes_;
  std::deque<const Node*> waiting_;
  absl::node_hash_map<Context, std::vector<Node*>> kept_;
  uint64_t keptCount_ = 0;
};

}  // namespace

Outcome reachWithPauses(Positions& positions, const Goal& goal, const Quarry& quarry, search::Effort& effort,
                        Headway& headway) {
  return PausedSearch(positions, goal, quarry, effort).run(headway);
}

}  // namespace fsmcheck::zones
