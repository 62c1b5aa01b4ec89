// A pure guard has one value on unchanged data, even if it is not translated. So a variable keeps the value that a
// step has shown it to have, until a field that it reads is assigned. Where no step has, it is still a free choice.
#include <algorithm>

#include "import/xstate/passage.hpp"

namespace fsmcheck::xstate {
namespace {

using syntax::ExprKind;
using syntax::Statement;

/// Each variable can triple the states.
constexpr size_t kMostRemembered = 4;

using Findings = std::map<std::string, bool>;  // By identity.

/// What the guard's having this value says of the free choices in it.
void infer(const ExprPtr& guard, bool value, Findings& findings) {
  if (guard->kind == ExprKind::Unknown) findings[js::identityOf(*guard)] = value;
  if (guard->kind == ExprKind::Not) infer(guard->operands[0], !value, findings);
  if (guard->kind != (value ? ExprKind::And : ExprKind::Or)) return;
  for (const ExprPtr& operand : guard->operands) infer(operand, value, findings);
}

class Memory {
 public:
  Memory(Setting& setting, Draft& draft) : setting_(setting), draft_(draft) {}

  void add() {
    choose();
    if (known_.empty()) return;
    std::vector<Findings> findings;
    std::map<std::pair<const StateNode*, const Event*>, Findings> passedOver;
    for (const Move& move : draft_.moves) {
      Findings& earlier = passedOver[{move.source, move.event}];
      infer(move.guard, true, findings.emplace_back(earlier));
      infer(move.guard, false, earlier);
    }
    for (size_t i = 0; i < findings.size(); ++i) {
      std::erase_if(findings[i], [&](const auto& found) {
        return !known_.contains(found.first) || isOutdated(draft_.moves[i], known_.at(found.first));
      });
    }
    draft_.forEachBlock([&](Block& block) { forget(block); });
    for (size_t i = 0; i < findings.size(); ++i) remember(draft_.moves[i], findings[i]);
  }

 private:
  struct Known {
    const js::Fingerprint* print = nullptr;
    std::string asked;  // The flag that says that `answer` holds.
    std::string answer;

    bool reads(const std::string& field) const {
      return field.empty() || print->fields.contains(field) || print->fields.contains("");
    }
  };

  /// Those that are asked most often.
  void choose() {
    std::map<std::string, size_t> counts;
    std::vector<const syntax::Expr*> choices;
    for (const Move& move : draft_.moves) {
      js::forEachNode(move.guard, [&](const syntax::Expr& expr) {
        const js::Fingerprint* code =
            expr.kind == ExprKind::Unknown ? setting_.evaluator.pureCode(js::identityOf(expr)) : nullptr;
        if (code && code->lasts && counts[js::identityOf(expr)]++ == 0) choices.push_back(&expr);
      });
    }
    std::stable_sort(choices.begin(), choices.end(), [&](const syntax::Expr* a, const syntax::Expr* b) {
      return counts[js::identityOf(*a)] > counts[js::identityOf(*b)];
    });
    for (const syntax::Expr* choice : choices) {
      Known known{setting_.evaluator.pureCode(js::identityOf(*choice))};
      const auto isChanged = [&](const std::string& field) { return known.reads(field); };
      if (known_.size() == kMostRemembered ||
          std::any_of(setting_.changedInPlace.begin(), setting_.changedInPlace.end(), isChanged) ||
          setting_.evaluator.fingerprints().seesChanges(writersOf(setting_, known.print->fields))) {
        continue;
      }
      known.asked = draft_.addFlag(setting_.data, "asked " + choice->text, choice->place);
      known.answer = draft_.addFlag(setting_.data, "known " + choice->text, choice->place);
      known_[js::identityOf(*choice)] = known;
      setting_.trust.lastingGuard = choice->place;
    }
  }

  static bool assigns(const Block& block, const Known& known) {
    bool found = false;
    js::forEachStatement(block, [&](const Statement& each) {
      found |= js::isMark(each, js::kAssigned) && known.reads(each.name.text.substr(js::kAssigned.size()));
    });
    return found;
  }

  /// Whether the data may change between the choice of the move and its action.
  bool isOutdated(const Move& move, const Known& known) const {
    const Passage passage(setting_.chart.root(), move);
    const auto onExit = [&](const auto& entry) {
      return assigns(entry.second.exit, known) && (passage.mayExit(entry.first) || move.source->liesInRegion());
    };
    const auto alongside = [&](const Move& other) {
      return other.event == move.event && areOrthogonal(other.source, move.source) && assigns(other.action, known);
    };
    return std::any_of(draft_.actions.begin(), draft_.actions.end(), onExit) ||
           (move.source->liesInRegion() && std::any_of(draft_.moves.begin(), draft_.moves.end(), alongside));
  }

  void forget(Block& block) const {
    Block result;
    for (Statement& statement : block) {
      forget(statement.body);
      forget(statement.otherwise);
      for (const auto& [identity, known] : known_) {
        if (!js::isMark(statement, js::kAssigned) || !assigns({statement}, known)) continue;
        for (const std::string& flag : {known.asked, known.answer})
          result.push_back(js::assignment(flag, js::truthValue(false), statement.place));
      }
      result.push_back(std::move(statement));
    }
    block = std::move(result);
  }

  void remember(Move& move, const Findings& findings) const {
    move.guard = js::replaceUnknowns(move.guard, [&](const ExprPtr& choice) {
      const auto known = known_.find(js::identityOf(*choice));
      if (known == known_.end()) return choice;
      return js::conditional(js::variable(known->second.asked, choice->place),
                             js::variable(known->second.answer, choice->place), choice);
    });
    Block block;
    for (const auto& [identity, value] : findings) {
      block.push_back(js::assignment(known_.at(identity).asked, js::truthValue(true), move.place));
      block.push_back(js::assignment(known_.at(identity).answer, js::truthValue(value), move.place));
    }
    move.action.insert(move.action.begin(), block.begin(), block.end());
  }

  Setting& setting_;
  Draft& draft_;
  std::map<std::string, Known> known_;
};

}  // namespace

void rememberGuards(Setting& setting, Draft& draft) { Memory(setting, draft).add(); }

}  // namespace fsmcheck::xstate
