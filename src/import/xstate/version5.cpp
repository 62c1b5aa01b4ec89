// Where XState 5's result depends on its own bookkeeping rather than on the chart, the machine is refused.
#include <algorithm>

#include "import/xstate/translate.hpp"

namespace fsmcheck::xstate {
namespace {

/// The empty name is the queue of raised events.
struct Access {
  std::set<std::string> written;
  std::set<std::string> used;

  explicit Access(const Block& block) {
    js::forEachStatement(block, [&](const syntax::Statement& each) {
      if (each.kind != syntax::Statement::Kind::If) written.insert(each.target ? each.target->text : "");
    });
    used = written;
    js::forEachNode(block, [&](const syntax::Expr& expr) {
      if (expr.kind == syntax::ExprKind::Name) used.insert(expr.text);
    });
  }

  bool affects(const Access& other) const {
    return std::any_of(written.begin(), written.end(),
                       [&](const std::string& name) { return other.used.contains(name); });
  }
};

bool hasParallel(const StateNode& state) {
  return state.isParallel() || std::any_of(state.children.begin(), state.children.end(),
                                           [](const StateNode* child) { return hasParallel(*child); });
}

/// Whether a parallel state lies above `inner`, at or below `top`.
bool isInRegion(const StateNode* inner, const StateNode* top) {
  while (inner != top && !inner->isRegion()) inner = inner->parent;
  return inner != top;
}

/// XState tries the regions' eventless transitions in the order in which their states were last entered.
void checkOrder(const Move& a, const Move& b, Diagnostics& diagnostics) {
  const StateNode* common = commonAncestor(a.source, b.source);
  const bool isAbove = common == a.source;
  if (common == b.source || !(isAbove ? isInRegion(b.source, common) : common->isParallel())) return;
  const bool bothMove = !a.targets.empty() && !b.targets.empty();
  const StateNode* domain = domainOf(*a.source, a.targets, a.scope);
  const bool conflict = bothMove && (!domain || domain->contains(common));
  const Access first(a.action);
  const Access second(b.action);
  const bool areSame = a.targets == b.targets && a.action.empty() && b.action.empty();
  // Of a state and its descendant in conflict, the descendant wins in any order.
  if (conflict ? isAbove || areSame : !first.affects(second) && !second.affects(first)) return;
  diagnostics.error(a.place,
                    "eventless transitions whose order matters are not supported for XState 5 in parallel regions",
                    "XState's order between this one and that on line " + std::to_string(b.place.location().line) +
                        " depends on which region moved last; put both in one state's 'always'");
}

}  // namespace

void checkVersion5(const Setting& setting, const Draft& draft) {
  std::vector<const Move*> eventless;
  for (const Move& move : draft.moves) {
    if (!move.event && !move.added) eventless.push_back(&move);
    for (const StateNode* target : move.targets) {
      const StateNode* parent = target->parent;
      if (!target->isHistory() || !parent->towards(move.source) || !(hasParallel(*parent) || parent->liesInRegion()))
        continue;
      setting.diagnostics.error(
          move.place,
          "a transition to a history state from within its parent is not supported for XState 5 with parallel states",
          "XState can end in an impossible configuration there; put the transition on the parent");
    }
  }
  for (const Move* b : eventless) {
    if (!b->source->liesInRegion()) continue;
    for (const Move* a : eventless) checkOrder(*a, *b, setting.diagnostics);
  }
}

}  // namespace fsmcheck::xstate
