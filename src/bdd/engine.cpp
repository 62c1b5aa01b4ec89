// Puts a goal to the worker as gates, and reads its witness back as a path.
#include "bdd/engine.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <fmt/core.h>

#include "base/tuning.hpp"
#include "bdd/order.hpp"
#include "bdd/problem.hpp"
#include "bdd/rules.hpp"

namespace fsmcheck {
namespace bdds {
namespace {

class Translation {
 public:
  Translation(const System& system, const Goal& goal, const Budget& budget)
      : system_(system), rules_(rulesOf(system, goal, layOut(system, goal, true))), netlist_(makeNetlist(budget)) {
    for (const Term leaf : orderOf(rules_)) addBits(leaf);
    if (problem.bits.size() > tuning::kMostBddBits) throw Undecided("there are too many bits for a decision diagram");
    problem.start = {netlist_->literalOf(rules_.start)};
    for (const Term leaf : rules_.state) problem.start.push_back(netlist_->isInRange(leaf));
    problem.target = netlist_->literalOf(rules_.target);
    if (!rules_.escape.isNull()) problem.escape = netlist_->literalOf(rules_.escape);
    for (const Rule& rule : rules_.all) addFiring(rule);
    problem.gates = netlist_->gates();
    problem.bound = std::min<uint64_t>(goal.bound.value_or(UINT32_MAX), UINT32_MAX);
  }

  Path readWitness(Link& link) const {
    Path path;
    const std::string start = link.text();
    for (const Variable& variable : system_.variables) path.start.push_back(valueOf(variable.term, start));
    for (uint32_t left = link.word(); left > 0; --left) {
      const Rule& rule = rules_.all.at(link.word());
      const std::string bits = link.text();
      const auto value = [&](Term term) { return evaluate(term, [&](Term leaf) { return valueOf(leaf, bits); }); };
      Firing& firing = path.firings.emplace_back(Firing{rule.action});
      for (const Part& part : system_.actions[rule.action].parts) {
        const int64_t move = value(rule.picks[firing.moves.size()]).small();
        firing.moves.push_back(move < std::ssize(part.moves) ? move : kNone);
      }
      for (const auto& [input, term] : rule.inputs) firing.inputs.emplace_back(input.index(), value(term));
      for (const Term leaf : rule.unknowns) {
        if (leaf.is(Role::Input)) firing.inputs.emplace_back(leaf.index(), value(leaf));
      }
    }
    return path;
  }

  Problem problem;

 private:
  Term nextOf(Term leaf) const {
    const uint32_t index = leaf.index() + (leaf.is(Role::Latch) ? system_.variables.size() : 0);
    return leaf.store().leaf(Role::After, index, leaf.sort(), leaf.range());
  }

  void addBits(Term leaf) {
    const bool isState = leaf.is(Role::State) || leaf.is(Role::Latch);
    const std::vector<Literal> current = netlist_->bitsOf(leaf);
    const std::vector<Literal> next = isState ? netlist_->bitsOf(nextOf(leaf)) : current;
    const auto first = static_cast<uint32_t>(problem.bits.size());
    std::vector<Literal>& places = places_[leaf];
    for (size_t i = current.size(); i-- > 0;) {
      if (current[i] < 0) continue;
      places.push_back(static_cast<Literal>(problem.bits.size()));
      problem.bits.push_back({isState ? Problem::Bit::Kind::Current : Problem::Bit::Kind::Unknown, current[i], first});
      if (isState) problem.bits.push_back({Problem::Bit::Kind::Next, next[i], first});
    }
  }

  void addFiring(const Rule& rule) {
    Problem::Firing& firing = problem.firings.emplace_back();
    for (const Term conjunct : rule.guard) firing.guard.push_back(netlist_->literalOf(conjunct));
    for (const Term leaf : rule.unknowns) firing.guard.push_back(netlist_->isInRange(leaf));
    firing.ends = netlist_->literalOf(rule.ends);
    firing.effect.push_back(netlist_->literalOf(!rule.faults));
    for (const auto& [leaf, value] : rule.writes) {
      firing.effect.push_back(netlist_->literalOf(equal(nextOf(leaf), value)));
      firing.effect.push_back(netlist_->isInRange(nextOf(leaf)));
      firing.written.insert(firing.written.end(), places_.at(leaf).begin(), places_.at(leaf).end());
    }
    std::sort(firing.written.begin(), firing.written.end());
  }

  Number valueOf(Term leaf, const std::string& bits) const {
    const auto found = places_.find(leaf);
    if (found == places_.end())
      return leaf.is(Role::State) ? someInitial(system_.variables[leaf.index()]) : defaultValue(leaf);
    const std::vector<Literal>& places = found->second;
    Number value = leaf.range().low < Number(0) && bits.at(places[0]) == '1' ? -1 : 0;
    for (const Literal place : places) value = value * 2 + (bits.at(place) == '1' ? 1 : 0);
    return value;
  }

  const System& system_;
  const Rules rules_;
  const std::unique_ptr<Netlist> netlist_;
  TermMap<std::vector<Literal>> places_;  // Of each leaf's Current or Unknown bits, the highest first.
};

std::string countText(double binaryLogarithm) {
  const double digits = binaryLogarithm * std::log10(2);
  if (digits < 9) return fmt::format("{:.0f}", std::exp2(binaryLogarithm));
  return fmt::format("about {:.1f}e{:.0f}", std::pow(10, digits - std::floor(digits)), std::floor(digits));
}

Outcome ask(const Translation& translation, Link& link, Headway& headway) {
  translation.problem.send(link);
  uint32_t reply = kCleared;
  while ((reply = link.word()) == kCleared) headway.clear(link.word());
  if (reply == kWitness) return {translation.readWitness(link), true};
  if (reply == kWithinBound) {
    return {.method = fmt::format("checked every trace of up to {} steps", translation.problem.bound)};
  }
  if (reply != kProved) throw std::logic_error("a step leaves the states that were found");
  return {.proved = true,
          .method = fmt::format("a decision diagram of {} states", countText(std::stod(link.text()))),
          .isClosureChecked = true};
}

class BddEngine final : public Engine {
 public:
  explicit BddEngine(const System& system) : system_(system) {}

  const char* name() const override { return "bdd"; }

  bool suits(const Goal& goal) const override {
    return !std::holds_alternative<TraceGoal>(goal.what) && system_.unsettled.isFalse() &&
           fitsBits(system_, layOut(system_, goal, true));
  }

  Outcome solve(const Goal& goal, const Budget& budget, Headway& headway) override {
    const Translation translation(system_, goal, budget);
    Worker worker(job());
    worker.obey(&budget);
    try {
      return ask(translation, worker.link(), headway);
    } catch (const Link::Broken&) {
      throw Undecided("BuDDy gave up");
    }
  }

 private:
  const System& system_;
};

}  // namespace
}  // namespace bdds

std::unique_ptr<Engine> makeBddEngine(const System& system) { return std::make_unique<bdds::BddEngine>(system); }

}  // namespace fsmcheck
