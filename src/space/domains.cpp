#include "space/domains.hpp"

#include <algorithm>
#include <array>

#include "base/tuning.hpp"
#include "system/footprint.hpp"
#include "term/eliminate.hpp"
#include "term/influence.hpp"

namespace fsmcheck::search {
namespace {

Term defaultOf(Term leaf) { return leaf.store().constant(leaf.sort(), defaultValue(leaf)); }

bool reads(std::span<const Term> terms, Term input) {
  const std::vector<Term> found = leaves(terms, Role::Input);
  return std::find(found.begin(), found.end(), input) != found.end();
}

/// `term` with a default in place of each leaf that `isKnown` does not allow.
Term withDefaults(Term term, absl::FunctionRef<bool(Term)> isKnown) {
  TermMap<Term> done;
  return rewrite(
      term, term.store(),
      [&](Term inner) { return inner.op() == Op::Leaf && !isKnown(inner) ? defaultOf(inner) : Term(); }, done);
}

}  // namespace

Compound Domains::ofAction(const Action& action) {
  Compound compound;
  if (action.arguments.empty()) return compound;
  std::vector<Term> guards;
  std::vector<uint32_t> effects;
  for (const Part& part : action.parts) {
    for (const Move& move : part.moves) {
      if (!move.guard.isTrue()) guards.push_back(move.guard);
      if (effects.empty() || effects.back() != move.effect) effects.push_back(move.effect);
    }
  }
  const std::vector<Domain> whole = ofInputs(action.arguments, std::move(guards), effects, true);
  for (const Domain& domain : whole) {
    const bool isShown = space_.shows(domain.leaf);
    compound.domains.push_back(isShown ? domain
                                       : sampled(domain.leaf, domain.field, std::array{defaultOf(domain.leaf)}, true));
  }
  compound.domains.insert(compound.domains.end(), whole.begin(), whole.end());
  for (const Part& part : action.parts) {
    auto& uses = compound.uses.emplace_back();
    const bool fromAny = !part.movesFrom(kNone).empty();
    for (size_t at = 0; at < part.moves.size();) {
      const uint32_t source = fromAny ? kNone : part.moves[at].source;
      const std::span<const Move> moves = fromAny ? std::span(part.moves) : part.movesFrom(source);
      uses[source] = usesOf(action, part, moves, compound);
      at += moves.size();
    }
  }
  return compound;
}

std::vector<Compound::Use> Domains::usesOf(const Action& action, const Part& part, std::span<const Move> moves,
                                           Compound& compound) {
  std::vector<Term> terms;
  for (const Move& move : moves) {
    const std::vector<Term> own = termsOf(space_.system.effects[move.effect]);
    terms.insert(terms.end(), own.begin(), own.end());
    terms.push_back(move.guard);
  }
  const std::vector<Term> read = leaves(terms, Role::Input);
  const auto count = static_cast<uint32_t>(action.arguments.size());
  std::vector<Compound::Use> uses;
  for (uint32_t i = 0; i < count; ++i) {
    const Term argument = action.arguments[i];
    if (std::find(read.begin(), read.end(), argument) == read.end()) continue;
    std::vector<Term> allowed;
    const auto fixes = [&](const Move& move) {
      const Term value = valueFixedBy(move.guard, argument);
      if (std::find(allowed.begin(), allowed.end(), value) == allowed.end()) allowed.push_back(value);
      return !value.isNull() && !value.mentions(Role::Input);
    };
    const bool isFixed = !part.listens && std::all_of(moves.begin(), moves.end(), fixes);
    uses.push_back({i, isFixed ? static_cast<uint32_t>(compound.domains.size()) : count + i});
    if (isFixed) compound.domains.push_back(sampled(argument, space_.fieldOf(argument), allowed, true));
  }
  return uses;
}

std::vector<Domain> Domains::ofChoices(uint32_t index) {
  const Effect& effect = space_.system.effects[index];
  std::vector<Domain> domains = ofInputs(effect.choices, {}, {&index, 1}, false);
  std::vector<Term> results;
  for (const Hazard& hazard : effect.hazards) results.push_back(hazard.when);
  for (const Mark& mark : shownMarksOf(effect)) results.push_back(mark.when);
  for (const auto& [variable, value, when] : effect.assignments) {
    if (space_.kept[variable]) results.push_back(ite(when, value, space_.system.variables[variable].term));
    if (space_.claims.contains(variable)) results.push_back(when);
  }
  if (domains.size() * subterms(results).size() > tuning::kInfluenceWork) return domains;
  for (auto domain = domains.begin(); domain != domains.end(); ++domain) {
    if (domain->count + domain->samples.size() < 2 && domain->exact) continue;
    const auto isChosen = [&](Term leaf) {
      return leaf.is(Role::State) || std::ranges::find(domain, domains.end(), leaf, &Domain::leaf) == domains.end();
    };
    const auto isOwn = [&](Term leaf) { return leaf == domain->leaf; };
    if (!space_.isObserved(domain->leaf))
      domain->matters = space_.compiler().condition(mayInfluence(*space_.system.terms, results, isOwn, isChosen));
  }
  return domains;
}

std::vector<Mark> Domains::shownMarksOf(const Effect& effect) const {
  std::vector<Mark> marks;
  for (const Mark& mark : effect.outputs) {
    if (space_.signals.contains({Role::Output, mark.index})) marks.push_back(mark);
  }
  for (const Mark& mark : effect.transitions) {
    if (space_.signals.contains({Role::Takes, mark.index})) marks.push_back(mark);
  }
  return marks;
}

std::vector<Domain> Domains::ofInputs(std::span<const Term> inputs, std::vector<Term> guards,
                                      std::span<const uint32_t> effects, bool areArguments) {
  if (inputs.empty()) return {};
  std::vector<Term> conditions = std::move(guards);
  conditions.insert(conditions.end(), space_.view.observed.begin(), space_.view.observed.end());
  for (const Latch& latch : space_.view.latches) conditions.push_back(latch.next);
  std::vector<const Assignment*> stores;
  for (const uint32_t index : effects) {
    const Effect& effect = space_.system.effects[index];
    for (const Hazard& hazard : effect.hazards) conditions.push_back(hazard.when);
    for (const Mark& mark : shownMarksOf(effect)) conditions.push_back(mark.when);
    for (const Assignment& assignment : effect.assignments) {
      if (!space_.kept[assignment.variable]) continue;
      conditions.push_back(assignment.when);
      if (assignment.value.sort() == Sort::Bool) {
        conditions.push_back(assignment.value);
      } else {
        stores.push_back(&assignment);
      }
    }
  }

  std::vector<Domain> domains;
  for (const Term& input : inputs) {
    const Field field = space_.fieldOf(input);
    std::vector<const Assignment*> own = stores;
    std::erase_if(own, [&](const Assignment* store) { return !reads({&store->value, 1}, input); });
    const bool isListed = space_.view.everyArgument && areArguments;
    if (own.empty() && !isListed && !reads(conditions, input)) {
      domains.push_back(sampled(input, field, std::array{defaultOf(input)}, true));
      continue;
    }
    const auto isKnown = [&](Term leaf) {
      if (leaf.is(Role::State)) return bool{space_.kept[leaf.index()]};
      return std::find(inputs.data(), &input, leaf) != &input;
    };
    const auto standsAlone = [&](Term point) { return !point.mentionsStep() && !point.mentions(Role::Latch); };
    const auto count = countValues(input, space_.view.mostValues);
    TestPoints points = testPoints(input, conditions);
    const bool exact = own.empty() && !isListed && points.complete &&
                       std::all_of(points.values.begin(), points.values.end(), standsAlone);
    if (count && (!exact || *count <= points.values.size())) {
      domains.push_back({input, field, *count});
      continue;
    }
    if (!exact) {
      std::vector<Term> met = conditions;
      for (const Assignment* store : own) {
        const TermMap<Term> stored = {{space_.system.variables[store->variable].term, store->value}};
        for (const Term comparison : comparisonsOf(store->variable)) met.push_back(substitute(comparison, stored));
      }
      points = testPoints(input, met);
      for (Term& point : points.values) point = withDefaults(point, isKnown);
    }
    domains.push_back(sampled(input, field, points.values, exact));
  }
  return domains;
}

std::vector<Domain> Domains::ofStart() {
  const std::vector<Term> tests = startTests(space_.system);
  std::vector<Domain> domains;
  for (uint32_t i = 0; i < space_.kept.size(); ++i) {
    if (!space_.kept[i]) continue;
    const Variable& variable = space_.system.variables[i];
    const Field field = space_.after(space_.variables[i]);
    std::vector<Term> values;
    for (const Number& value : variable.initial)
      values.push_back(variable.term.store().constant(variable.term.sort(), value));
    if (!values.empty()) {
      domains.push_back(sampled(variable.term, field, values, true));
    } else if (const auto count = countValues(variable.term, space_.view.mostValues * 16)) {
      domains.push_back({variable.term, field, *count});
    } else {
      values = testPoints(variable.term, comparisonsOf(i)).values;
      for (Term& value : values) value = withDefaults(value, [](Term) { return false; });
      domains.push_back(sampled(variable.term, field, values, false));
    }
    if (!tests[i].isNull()) domains.back().admits = space_.compiler().condition(afterStep(tests[i]));
  }
  return domains;
}

Domain Domains::sampled(Term leaf, Field field, std::span<const Term> points, bool exact) {
  Domain domain{leaf, field, 0, {}, exact};
  std::vector<Term> seen;
  for (const Term point : points) {
    constexpr size_t kMostSamples = 32;
    if (!exact && (seen.size() == kMostSamples || std::find(seen.begin(), seen.end(), point) != seen.end())) continue;
    seen.push_back(point);
    const Write write{field, point, leaf.store().boolean(true)};
    const Term outside = leaf.sort() == Sort::Bool ? !write.when : !within(point, leaf.range());
    domain.samples.push_back(space_.compiler().writes(outside, {&write, 1}, kTrue));
  }
  return domain;
}

const std::vector<Term>& Domains::comparisonsOf(uint32_t variable) {
  if (!comparisons_.empty()) return comparisons_[variable];
  const System& system = space_.system;
  std::vector<Term> roots = space_.view.observed;
  if (!system.start.isNull()) roots.push_back(system.start);
  for (const Action& action : system.actions) {
    for (const Part& part : action.parts) {
      for (const Move& move : part.moves) {
        if (!move.guard.isConstant()) roots.push_back(move.guard);
      }
    }
  }
  for (const Effect& effect : system.effects) {
    for (const Hazard& hazard : effect.hazards) roots.push_back(hazard.when);
    for (const Assignment& assignment : effect.assignments)
      roots.insert(roots.end(), {assignment.when, assignment.value});
  }
  comparisons_.resize(system.variables.size());
  for (const Term term : subterms(roots)) {
    if (term.op() != Op::Equal && term.op() != Op::LessEqual && term.op() != Op::Less) continue;
    if (term.mentionsStep()) continue;
    for (const Term leaf : leaves(term, Role::State)) {
      constexpr size_t kMostComparisons = 16;
      if (comparisons_[leaf.index()].size() < kMostComparisons) comparisons_[leaf.index()].push_back(term);
    }
  }
  return comparisons_[variable];
}

}  // namespace fsmcheck::search
