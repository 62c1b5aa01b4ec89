#include "search/reach/distance.hpp"

#include <algorithm>
#include <bit>

namespace fsmcheck::search {
namespace {

/// Where a move of the system that `wanted` picks can be taken, with `wanted`'s own condition.
Term whereTaken(const System& system, absl::FunctionRef<Term(const Action&, const Part&, const Move&)> wanted) {
  Terms& store = *system.terms;
  std::vector<Term> ways;
  for (const Action& action : system.actions) {
    for (const Part& part : action.parts) {
      for (const Move& move : part.moves) {
        const Term condition = wanted(action, part, move);
        if (condition.isFalse()) continue;
        constexpr size_t kMostWays = 256;
        if (action.internal || ways.size() == kMostWays) return store.boolean(true);
        const Term there =
            move.source == kNone ? store.boolean(true) : equal(system.variables[part.control].term, move.source);
        ways.push_back(there && move.guard && condition);
      }
    }
  }
  return store.any(ways);
}

}  // namespace

Distance::Distance(Space& space, const ReachGoal& goal, bool faults) : space_(space), control_(space.system) {
  const auto afterStep = [&](Term condition) { return add({.kind = Kind::Step, .items = {nodeFor(condition, true)}}); };
  target_ = add({.kind = Kind::Any, .items = {nodeFor(goal.state, true), afterStep(goal.step)}});
  fault_ = afterStep(faults ? faultPrecondition() : space.system.terms->boolean(false));
  values_.resize(nodes_.size());
}

Term Distance::precondition(Term signal) const {
  const System& system = space_.system;
  const auto marks = [&](const std::vector<Mark>& list) {
    return std::any_of(list.begin(), list.end(), [&](const Mark& mark) { return mark.index == signal.index(); });
  };
  return whereTaken(system, [&](const Action& action, const Part& part, const Move& move) {
    const Effect& effect = system.effects[move.effect];
    switch (signal.role()) {
      case Role::Event: return system.terms->boolean(action.event == signal.index());
      case Role::Moves: return system.terms->boolean(part.machine == signal.index());
      case Role::Output: return system.terms->boolean(marks(effect.outputs));
      default: return system.terms->boolean(move.transition == signal.index() || marks(effect.transitions));
    }
  });
}

Term Distance::faultPrecondition() const {
  const System& system = space_.system;
  Terms& store = *system.terms;
  const auto isContested = [&](const Action& action) { return !contestedVariables(system, action).empty(); };
  if (!mayFault(system)) return store.boolean(false);
  if (!system.unsettled.isFalse() || std::any_of(system.actions.begin(), system.actions.end(), isContested))
    return store.boolean(true);
  return whereTaken(system, [&](const Action&, const Part&, const Move& move) {
    Term some = store.boolean(false);
    for (const Hazard& hazard : system.effects[move.effect].hazards) some = some || hazard.when;
    return some;
  });
}

uint32_t Distance::add(Node node) {
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

uint32_t Distance::nodeFor(Term term, bool want, int depth) {
  if (term.op() == Op::Not) return nodeFor(term[0], !want, depth);
  if (const auto found = known_.find({term, want}); found != known_.end()) return found->second;
  const uint32_t index = add(makeNode(term, want, depth));
  return known_[{term, want}] = index;
}

Distance::Node Distance::makeNode(Term term, bool want, int depth) {
  constexpr int kDeepest = 12;
  constexpr size_t kMostNodes = 2000;
  constexpr uint64_t kMostTableWork = 1 << 20;
  if (term.isConstant()) return {term.isTrue() == want ? Kind::Free : Kind::Any};
  const Term wanted = want ? term : !term;
  const bool isSignal = term.op() == Op::Leaf && term.mentionsStep() && !term.is(Role::Input) && !term.is(Role::After);
  if (isSignal && want) return {.kind = Kind::Any, .items = {nodeFor(precondition(term), true, depth + 1)}};

  if (!term.mentionsStep() && !term.mentions(Role::Latch) && tableWork_ < kMostTableWork) {
    if (const std::vector<Term> read = leaves(term, Role::State);
        read.size() == 1 && control_.isControl(read[0].index())) {
      const uint32_t variable = read[0].index();
      Node node{Kind::Control,
                kTrue,
                kTrue,
                space_.variables[variable],
                control_.groupOf(variable),
                control_.distances(variable, wanted)};
      for (uint32_t& distance : node.items)
        distance = std::min(distance, distance == kUnreachable ? kNever : kNever - 1);
      tableWork_ += node.items.size();
      return node;
    }
  }
  if ((term.op() == Op::And || term.op() == Op::Or) && depth < kDeepest && nodes_.size() < kMostNodes) {
    Node node{(term.op() == Op::And) == want ? Kind::All : Kind::Any};
    for (const Term operand : term.operands()) node.items.push_back(nodeFor(operand, want, depth + 1));
    const auto rank = [&](uint32_t item) { return nodes_[item].kind == Kind::Control ? nodes_[item].group : kNone; };
    std::sort(node.items.begin(), node.items.end(), [&](uint32_t a, uint32_t b) { return rank(a) < rank(b); });
    return node;
  }
  if (term.mentionsStep()) return {};

  Node node{Kind::Test, space_.compiler().condition(wanted)};
  const bool isComparison = term.op() == Op::LessEqual || term.op() == Op::Less || (term.op() == Op::Equal && want);
  if (isComparison && term[0].sort() != Sort::Bool) {
    const Term always = term.store().boolean(true);
    node.kind = Kind::Gap;
    node.field = space_.after(Field::whole(0));
    // A real counts in parts of a unit.
    const bool isWhole = term[0].sort() == Sort::Int && term[1].sort() == Sort::Int;
    const Term difference = (term[0] - term[1]) * term.store().integer(isWhole ? 1 : 8);
    const Write write{node.field, difference - term.store().integer(want ? 0 : 1), always};
    node.gap = space_.compiler().writes(!always, {&write, 1}, kTrue);
  }
  return node;
}

Distance::Estimate Distance::combineAll(const Node& node) const {
  uint64_t guess = 0;
  uint64_t apart = 0;  // The sum, over the groups, of the furthest that a machine of the group has to go.
  uint32_t inGroup = 0;
  uint32_t furthest = 0;
  uint32_t group = kNone;
  for (const uint32_t item : node.items) {
    const Estimate value = values_[item];
    if (value.least == kNever) return {kNever, kNever};
    guess += value.guess;
    furthest = std::max(furthest, value.least);
    if (nodes_[item].kind != Kind::Control) continue;
    if (std::exchange(group, nodes_[item].group) != group) apart += std::exchange(inGroup, 0);
    inGroup = std::max(inGroup, value.least);
  }
  const auto capped = [](uint64_t value) { return static_cast<uint32_t>(std::min<uint64_t>(value, kNever - 1)); };
  return {capped(guess), std::max(furthest, capped(apart + inGroup))};
}

Distance::Estimate Distance::measure(Word* frame) {
  for (size_t i = 0; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    Estimate value;
    switch (node.kind) {
      case Kind::Free: break;
      case Kind::Control: value.guess = value.least = node.items[node.field.bits(frame)]; break;
      case Kind::All: value = combineAll(node); break;
      case Kind::Test:
      case Kind::Gap:
        if (space_.programs.run(node.test, frame)) break;
        value = {1, 1};
        if (node.kind == Kind::Gap && space_.programs.run(node.gap, frame)) {
          // A large gap counts for less than its size, since one step may close it.
          constexpr uint64_t kLinear = 1024;
          const double size = std::abs(space_.programs.numbers.decode(node.field.read(frame)).approximate());
          const auto gap = static_cast<uint64_t>(std::clamp(size, 1.0, 1e18));
          value.guess = gap <= kLinear ? gap : kLinear + std::bit_width(gap);
        }
        break;
      case Kind::Any:
      case Kind::Step:
        value = {kNever, kNever};
        for (const uint32_t item : node.items)
          value = {std::min(value.guess, values_[item].guess), std::min(value.least, values_[item].least)};
        if (node.kind == Kind::Step && value.least < kNever - 1) value = {value.guess + 1, value.least + 1};
        break;
    }
    values_[i] = value;
  }
  const Estimate target = values_[target_];
  const Estimate fault = values_[fault_];
  uint32_t least = std::min(target.least, fault.least);
  // Settling can move a machine any distance within one step.
  if (space_.unsettled != kFalse && least != kNever) least = std::min(least, 1U);
  return {target.least == kNever ? fault.guess : target.guess, least};
}

}  // namespace fsmcheck::search
