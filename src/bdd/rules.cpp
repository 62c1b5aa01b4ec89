#include "bdd/rules.hpp"

#include <algorithm>

#include "base/tuning.hpp"
#include "solver/selects.hpp"
#include "system/preimage.hpp"

namespace fsmcheck::bdds {
namespace {

class RuleMaker {
 public:
  RuleMaker(const System& system, const Goal& goal, const Layout& layout)
      : system_(system), goal_(goal), layout_(layout), store_(*system.terms) {}

  Rules run() && {
    addState();
    if (const auto* reach = std::get_if<ReachGoal>(&goal_.what)) {
      rules_.target = plain(withConstants(reach->state));
      lastStep_ = reach->step;
    } else {
      rules_.target = plain(withConstants(std::get<StrandedGoal>(goal_.what).premise));
      rules_.escape = plain(withConstants(std::get<StrandedGoal>(goal_.what).target));
    }
    for (uint32_t action = 0; action < system_.actions.size(); ++action) addAction(action);
    return std::move(rules_);
  }

 private:
  void addState() {
    std::vector<Term> start;
    for (const Variable& variable : system_.variables) {
      if (const Form form = layout_[variable.term.index()]; form == Form::Absent || form == Form::Fixed) continue;
      rules_.state.push_back(variable.term);
      std::vector<Term> values;
      for (const Number& value : variable.initial) values.push_back(equal(variable.term, value));
      if (!values.empty()) start.push_back(store_.any(values));
    }
    for (const Latch& latch : goal_.latches) {
      const Term leaf = rules_.state.emplace_back(store_.leaf(Role::Latch, &latch - goal_.latches.data()));
      start.push_back(latch.initial ? leaf : !leaf);
    }
    if (!system_.start.isNull()) start.push_back(withConstants(system_.start));
    rules_.start = plain(store_.all(start));
  }

  void addAction(uint32_t index) {
    const Action& action = system_.actions[index];
    double combinations = 1;
    for (const Part& part : action.parts) combinations *= static_cast<double>(part.moves.size() + part.listens);
    if (action.parts.size() == 1 || combinations <= tuning::kMostBddCombinations) {
      return forEachFiring(system_, index, [&](const Firing& firing) { addCases(index, picksOf(system_, firing)); });
    }
    // A broadcast. Each machine's pick is a variable of the diagram, so the combinations cost their sum.
    std::vector<Term> picks;
    for (const Part& part : action.parts) {
      const int64_t last = std::ssize(part.moves) - (part.listens ? 0 : 1);
      const uint32_t name = part.control != kNone ? part.control : system_.variables.size() + picks.size();
      picks.push_back(store_.leaf(Role::Scratch, name, Sort::Int, {0, last}));
    }
    addCases(index, picks);
  }

  void addCases(uint32_t action, const std::vector<Term>& picks) {
    const search::Case whole = caseOf(action, picks);
    if (whole.guard.isFalse()) return;
    search::CaseSplitter splitter;
    std::vector<search::Case> cases;
    int64_t room = tuning::kMostBddInputCases;
    if (!splitter.splitInputs(whole, room, [&](const search::Case& one) { cases.push_back(one); })) cases = {whole};
    for (const search::Case& each : cases) {
      splitter.splitVariables(each, [&](const search::Case& one) { addRule(action, picks, one); });
    }
  }

  search::Case caseOf(uint32_t action, const std::vector<Term>& picks) {
    const Transformer firing = transformerOf(system_, system_.actions[action], picks);
    search::Case whole{.guard = withConstants(firing.enabled), .failure = withConstants(firing.faults)};
    const Term always = store_.boolean(true);
    const auto update = [&](Term leaf, Term value) {
      value = withConstants(value);
      // The splitter knows a store to an array by its conditions.
      if (value.op() == Op::Ite && value[2] == leaf) return whole.updates.push_back({leaf, value[1], value[0]});
      if (value != leaf) whole.updates.push_back({leaf, value, always});
    };
    for (const auto& [leaf, value] : firing.values) {
      if (layout_[leaf.index()] != Form::Absent) update(leaf, value);
    }
    std::sort(whole.updates.begin(), whole.updates.end(),
              [](const auto& a, const auto& b) { return a.leaf.index() < b.leaf.index(); });

    const auto during = [&](Term term) { return duringFiring(system_, system_.actions[action], picks, firing, term); };
    for (const Latch& latch : goal_.latches) {
      update(store_.leaf(Role::Latch, &latch - goal_.latches.data()), during(latch.next));
    }
    update(isLast_, during(lastStep_));
    return whole;
  }

  void addRule(uint32_t action, const std::vector<Term>& picks, const search::Case& one) {
    if (rules_.all.size() == tuning::kMostBddRules) throw Undecided("there are too many rules for a decision diagram");
    Rule rule{
        action, picks, one.inputs, {}, split(Op::And, plain(one.guard)), plain(one.failure), store_.boolean(false)};
    for (const auto& [variable, value] : one.before)
      rule.guard.push_back(equal(system_.variables[variable].term, value));
    std::vector<Term> read = rule.guard;
    for (const auto& [leaf, value, when] : one.updates) {
      if (leaf == isLast_) {
        rule.ends = plain(when && value);
      } else {
        read.push_back(rule.writes.emplace_back(leaf, plain(ite(when, value, leaf))).second);
      }
    }
    rule.ends = goal_.faults ? rule.ends || rule.faults : rule.ends && !rule.faults;
    read.insert(read.end(), {rule.ends, rule.faults});
    read.insert(read.end(), picks.begin(), picks.end());
    rule.unknowns = leaves(read, Role::Input);
    for (const Term pick : leaves(read, Role::Scratch)) rule.unknowns.push_back(pick);
    rules_.all.push_back(std::move(rule));
  }

  /// With the variables that are no part of the state at the value that they start with.
  Term withConstants(Term term) {
    const auto replace = [&](Term inner) {
      if (!inner.is(Role::State)) return inner.mentions(Role::State) ? Term() : inner;
      const bool isKept = layout_[inner.index()] != Form::Absent && layout_[inner.index()] != Form::Fixed;
      return isKept ? inner : store_.constant(inner.sort(), someInitial(system_.variables[inner.index()]));
    };
    return rewrite(term, store_, replace, constants_);
  }

  Term plain(Term term) { return withoutSelects(term, plain_); }

  const System& system_;
  const Goal& goal_;
  const Layout& layout_;
  Terms& store_;
  const Term isLast_ = store_.leaf(Role::Promise, 0);  // Carries `lastStep_` through the splitter as an update.
  Term lastStep_ = store_.boolean(false);
  TermMap<Term> constants_;
  TermMap<Term> plain_;
  Rules rules_;
};

}  // namespace

Rules rulesOf(const System& system, const Goal& goal, const Layout& layout) {
  return RuleMaker(system, goal, layout).run();
}

}  // namespace fsmcheck::bdds
