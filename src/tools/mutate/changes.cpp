#include "tools/mutate/changes.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "syntax/printer.hpp"
#include "syntax/table.hpp"

namespace fsmcheck {
namespace {

using syntax::Expr, syntax::ExprKind, syntax::ExprPtr;

ExprPtr withKind(const Expr& expr, ExprKind kind) { return compound(kind, expr.operands, expr.place); }

/// The same comparison with its boundary on the other side.
std::optional<ExprKind> shifted(ExprKind kind) {
  switch (kind) {
    case ExprKind::Less: return ExprKind::LessEqual;
    case ExprKind::LessEqual: return ExprKind::Less;
    case ExprKind::Greater: return ExprKind::GreaterEqual;
    case ExprKind::GreaterEqual: return ExprKind::Greater;
    default: return std::nullopt;
  }
}

/// The condition with one boundary shifted, or one operand of an `and` or `or` left out.
std::vector<ExprPtr> slipsIn(const Expr& expr) {
  std::vector<ExprPtr> slips;
  if (const auto kind = shifted(expr.kind)) slips.push_back(withKind(expr, *kind));
  for (size_t i = 0; i < expr.operands.size(); ++i) {
    Expr changed = expr;
    for (ExprPtr& slip : slipsIn(*expr.operands[i])) {
      changed.operands[i] = std::move(slip);
      slips.push_back(std::make_shared<const Expr>(changed));
    }
    if (expr.kind != ExprKind::And && expr.kind != ExprKind::Or) continue;
    changed.operands.erase(changed.operands.begin() + i);
    slips.push_back(changed.operands.size() == 1 ? changed.operands[0] : withKind(changed, expr.kind));
  }
  return slips;
}

/// Another value of the same type, or null.
ExprPtr otherValue(const Expr& value) {
  switch (value.kind) {
    case ExprKind::True: return withKind(value, ExprKind::False);
    case ExprKind::False: return withKind(value, ExprKind::True);
    case ExprKind::Add: return withKind(value, ExprKind::Subtract);
    case ExprKind::Subtract: return withKind(value, ExprKind::Add);
    case ExprKind::Not: return value.operands[0];
    case ExprKind::Number: return leaf(ExprKind::Number, value.text == "0" ? "1" : "0", value.place);
    default: return nullptr;
  }
}

class Changes {
 public:
  Changes(const LoadedSpec& spec, absl::FunctionRef<void(Mutant, const syntax::File&)> take)
      : tree_(spec.tree), take_(take) {
    readTables(tree_);
    for (const model::Behaviour& each : spec.model.behaviours) {
      if (!each.guardText.empty() && !each.isElse) guards_.emplace(each.guardPlace.source, each.guardPlace.offset);
    }
  }

  void run() {
    for (syntax::Machine& machine : tree_.machines) {
      states_.clear();
      visit(machine.body);
    }
  }

 private:
  /// Offers the tree with `value` in place of `site`.
  template <class T>
  void offer(T& site, T value, Place place, const char* part, std::string before, std::string after) {
    std::swap(site, value);
    take_({place.location(), part, std::move(before), std::move(after)}, tree_);
    std::swap(site, value);
  }

  void visit(syntax::Body& body) {
    for (syntax::State& state : body.states) visit(state);
    for (syntax::Transition& transition : body.transitions) {
      changeGuard(transition.guard);
      if (!transition.triggers.empty()) changeGuard(transition.triggers.back().index);
      changeTarget(transition);
      changeAssignments(transition.action);
    }
    for (syntax::Action& action : body.actions) changeAssignments(action.body);
    for (syntax::Repetition& repetition : body.repetitions) visit(repetition.body);
  }

  void visit(syntax::State& state) {
    if (state.kind != syntax::State::Kind::ShallowHistory && state.kind != syntax::State::Kind::DeepHistory)
      states_.push_back(state.name.text);
    for (syntax::Block* block : {&state.initialAction, &state.entry, &state.exit}) changeAssignments(*block);
    for (syntax::State& child : state.children) visit(child);
  }

  /// Only the model knows whether the brackets after an event are a guard or an index.
  void changeGuard(ExprPtr& guard) {
    if (!guard || guard->kind == ExprKind::Unknown || !guards_.contains({guard->place.source, guard->place.offset}))
      return;
    std::vector<ExprPtr> others = {
        leaf(ExprKind::True, {}, guard->place),
        guard->kind == ExprKind::Not ? guard->operands[0] : compound(ExprKind::Not, {guard}, guard->place)};
    for (ExprPtr& slip : slipsIn(*guard)) others.push_back(std::move(slip));
    for (const ExprPtr& other : others) {
      if (other->kind != ExprKind::True || guard->kind != ExprKind::True)
        offer(guard, other, guard->place, "guard", print(*guard), print(*other));
    }
  }

  /// It stays where it is, or goes to the next state in the order of declaration.
  void changeTarget(syntax::Transition& transition) {
    if (transition.targets.size() > 1) return;
    const std::string source = transition.sources.size() == 1 ? transition.sources[0].text : "";
    const std::string target = transition.targets.empty() ? source : transition.targets[0].text;
    std::vector<std::string> others;
    if (!source.empty() && source != target) others.push_back(source);
    const size_t at = std::find(states_.begin(), states_.end(), target) - states_.begin();
    for (size_t i = 1; i <= states_.size(); ++i) {
      const std::string& next = states_[(at + i) % states_.size()];
      if (next == source || next == target) continue;
      others.push_back(next);
      break;
    }
    const Place place = transition.targets.empty() ? transition.place : transition.targets[0].place;
    for (const std::string& other : others)
      offer(transition.targets, syntax::Few<syntax::Name>{{other, place}}, place, "target",
            target.empty() ? "(stay)" : target, other);
  }

  void changeAssignments(syntax::Block& block) {
    for (syntax::Statement& statement : block) {
      if (statement.kind != syntax::Statement::Kind::Assign && statement.kind != syntax::Statement::Kind::Choose &&
          statement.kind != syntax::Statement::Kind::Send) {
        changeAssignments(statement.body);
        changeAssignments(statement.otherwise);
        continue;
      }
      const Place place = statement.place;
      const std::string before = print(syntax::Block{statement});
      const syntax::Statement nothing{
          .kind = syntax::Statement::Kind::If, .value = leaf(ExprKind::True, {}, place), .place = place};
      offer(statement, nothing, place, statement.kind == syntax::Statement::Kind::Send ? "statement" : "assignment",
            before, {});
      syntax::Statement other = statement;
      other.value = statement.kind == syntax::Statement::Kind::Assign ? otherValue(*statement.value) : nullptr;
      if (other.value) offer(statement, other, place, "assignment", before, print(syntax::Block{other}));
    }
  }

  syntax::File tree_;
  absl::FunctionRef<void(Mutant, const syntax::File&)> take_;
  std::set<std::pair<const Source*, uint32_t>> guards_;
  std::vector<std::string> states_;  // Of the machine in hand.
};

}  // namespace

void forEachChange(const LoadedSpec& spec, absl::FunctionRef<void(Mutant, const syntax::File&)> take) {
  Changes(spec, take).run();
}

}  // namespace fsmcheck
