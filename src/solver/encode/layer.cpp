#include "solver/encode/layer.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/tuning.hpp"
#include "term/eliminate.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

/// For each move, its place among those that may be open at the same time.
std::vector<size_t> ranks(const Part& part) {
  std::vector<size_t> result;
  size_t most = 0;
  for (size_t i = 0; i < part.moves.size(); ++i) {
    const bool follows = i > 0 && part.moves[i - 1].source == part.moves[i].source;
    result.push_back(follows ? result.back() + 1 : part.moves[i].source == kNone ? most : 0);
    most = std::max(most, result.back() + 1);
  }
  return result;
}

}  // namespace

Layer::Layer(const LayerContext& context, SymbolicState before, bool internal, Term active, std::string prefix)
    : context_(context),
      store_(context.choices.store()),
      prefix_(std::move(prefix)),
      before_(std::move(before)),
      lift_(
          store_, [this](Term leaf) { return leaf.is(Role::State) ? before_[leaf.index()] : input(leaf); },
          context.pulse),
      faults_(store_.boolean(false)) {
  std::vector<uint32_t> actions;
  for (uint32_t i = 0; i < context.system.actions.size(); ++i) {
    if (context.system.actions[i].internal == internal) actions.push_back(i);
  }
  const size_t idle = active.isTrue() ? 0 : 1;
  const std::vector<Term> fires = context.choices.oneOf(actions.size() + idle, [&](size_t i) {
    return i < idle ? prefix_ + "idle" : fmt::format("{}action{}", prefix_, actions[i - idle]);
  });
  if (idle) context.choices.require(equal(fires[0], !active));
  for (size_t i = 0; i < actions.size(); ++i) options_.push_back(offer(actions[i], fires[i + idle]));
  carryOut();
}

const Symbolic& Layer::input(Term leaf) {
  const auto [entry, isNew] = inputs_.try_emplace(leaf);
  if (isNew) {
    const std::string name = fmt::format("{}input{}", prefix_, leaf.index());
    const bool listed = leaf.sort() == Sort::Int && countValues(leaf, tuning::kMostListedValues);
    entry->second =
        listed ? context_.choices.among(name, valuesOf(leaf)) : Symbolic(context_.choices.plain(name, leaf));
  }
  return entry->second;
}

Layer::Option Layer::offer(uint32_t action, Term fires) {
  const std::vector<Part>& parts = context_.system.actions[action].parts;
  Option option = {action, fires};
  std::vector<Term> movers;
  for (size_t i = 0; i < parts.size(); ++i) option.taken.push_back(takeMove(parts[i], i, fires, movers));
  if (std::all_of(parts.begin(), parts.end(), [](const Part& part) { return part.listens; })) {
    context_.choices.require(implies(fires, store_.any(movers)));
  }
  if (parts.size() > 1) noteConflicts(option);
  return option;
}

std::vector<Term> Layer::takeMove(const Part& part, size_t position, Term fires, std::vector<Term>& movers) {
  const std::vector<size_t> rank = ranks(part);
  const size_t count = rank.empty() ? 1 : *std::max_element(rank.begin(), rank.end()) + 1;
  // Only one action fires, so all can pick their moves with the same leaves.
  std::vector<Term>& picks = picks_[{position, count}];
  if (picks.empty()) {
    picks = context_.choices.oneOf(
        count, [&](size_t i) { return fmt::format("{}part{}.move{}of{}", prefix_, position, i + 1, count); });
  }
  std::vector<Term> taken;
  std::vector<Term> open;
  for (size_t i = 0; i < part.moves.size(); ++i) {
    context_.pulse.beat();
    const Move& move = part.moves[i];
    const Term atSource = move.source == kNone ? store_.boolean(true) : before_[part.control].is(move.source);
    const Term guard = atSource.isFalse() ? atSource : lift_(move.guard);
    taken.push_back(store_.all(std::array{fires, picks[rank[i]], atSource, guard}));
    if (part.listens) open.push_back(atSource && guard);
  }
  movers.push_back(store_.any(taken));
  context_.choices.require(implies(part.listens ? fires && store_.any(open) : fires, movers.back()));
  return taken;
}

void Layer::noteConflicts(const Option& option) {
  const Action& action = context_.system.actions[option.action];
  std::vector<Term> conflicts = {faults_};
  for (const uint32_t variable : contestedVariables(context_.system, action)) {
    std::vector<Term> writers;
    for (size_t p = 0; p < action.parts.size(); ++p) {
      std::vector<Term> ways;
      for (size_t m = 0; m < option.taken[p].size(); ++m) {
        for (const Assignment& assignment : context_.system.effects[action.parts[p].moves[m].effect].assignments) {
          if (assignment.variable == variable) ways.push_back(option.taken[p][m] && lift_(assignment.when));
        }
      }
      if (!ways.empty()) writers.push_back(store_.any(ways));
    }
    conflicts.push_back(!atMostOne(store_, writers));
  }
  faults_ = store_.any(conflicts);
}

void Layer::carryOut() {
  const System& system = context_.system;
  std::vector<Writes> writes(system.variables.size());
  std::vector<std::vector<Term>> users(system.effects.size());
  for (const Option& option : options_) {
    for (size_t p = 0; p < option.taken.size(); ++p) {
      const Part& part = system.actions[option.action].parts[p];
      for (size_t m = 0; m < part.moves.size(); ++m) {
        const Move& move = part.moves[m];
        const Term taken = option.taken[p][m];
        users[move.effect].push_back(taken);
        if (move.target == kNone || move.target == move.source) continue;
        writes[part.control].arrivals.push_back({move.target, taken});
        if (move.source == kNone) writes[part.control].overwrites.push_back(taken);
        if (move.source != kNone) writes[part.control].departures.push_back({move.source, taken});
      }
    }
  }

  std::vector<Term> faults = {faults_};
  for (size_t e = 0; e < system.effects.size(); ++e) {
    const Term runs = effectRuns_.emplace_back(store_.any(users[e]));
    if (runs.isFalse()) continue;
    for (const Hazard& hazard : system.effects[e].hazards) faults.push_back(runs && lift_(hazard.when));
    for (const Assignment& assignment : system.effects[e].assignments) {
      if (context_.layout[assignment.variable] == Form::Absent) continue;
      writes[assignment.variable].assignments.emplace_back(runs && lift_(assignment.when), assignment.value);
    }
  }
  faults_ = store_.any(faults);

  after_ = before_;
  for (uint32_t i = 0; i < writes.size(); ++i) {
    if (writes[i].assignments.empty() && writes[i].arrivals.empty()) continue;
    after_[i] = context_.layout[i] == Form::Listed ? nextListed(i, writes[i]) : nextPlain(i, writes[i]);
  }
}

Symbolic Layer::nextListed(uint32_t variable, Writes& writes) {
  const Term leaf = context_.system.variables[variable].term;
  std::vector<Symbolic::Case> cases = std::move(writes.arrivals);
  for (const auto& [when, term] : writes.assignments) {
    writes.overwrites.push_back(when);
    const Symbolic& value = lift_.value(term);
    for (const auto& [number, holds] : value.cases()) {
      if (leaf.range().contains(number)) cases.push_back({number, when && holds});
    }
    if (!value.cases().empty()) continue;
    for (const Number& number : valuesOf(leaf)) cases.push_back({number, when && value.is(number)});
  }
  writes.departures.push_back({0, store_.boolean(false)});
  const Symbolic left(std::move(writes.departures));
  const Term kept = !store_.any(writes.overwrites);
  for (const auto& [number, holds] : before_[variable].cases()) {
    context_.pulse.beat();
    cases.push_back({number, store_.all(std::array{holds, kept, !left.is(number)})});
  }
  return Symbolic(std::move(cases));
}

Symbolic Layer::nextPlain(uint32_t variable, const Writes& writes) {
  std::vector<Term> values;
  TermMap<std::vector<Term>> ways;
  for (const auto& [when, term] : writes.assignments) {
    const Term value = lift_(term);
    if (!ways.contains(value)) values.push_back(value);
    ways[value].push_back(when);
  }
  Term next = before_[variable].term();
  for (const Term value : values) next = ite(store_.any(ways[value]), value, next);
  return Symbolic(next);
}

Term Layer::signal(Term leaf) {
  const System& system = context_.system;
  std::vector<Term> ways;
  for (const Option& option : options_) {
    const Action& action = system.actions[option.action];
    if (leaf.is(Role::Event) && action.event == leaf.index()) return option.fires;
    for (size_t p = 0; p < action.parts.size(); ++p) {
      const bool moves = leaf.is(Role::Moves) && !action.internal && action.parts[p].machine == leaf.index();
      for (size_t m = 0; m < option.taken[p].size() && (moves || leaf.is(Role::Takes)); ++m) {
        if (moves || action.parts[p].moves[m].transition == leaf.index()) ways.push_back(option.taken[p][m]);
      }
    }
  }
  for (size_t e = 0; e < system.effects.size() && (leaf.is(Role::Output) || leaf.is(Role::Takes)); ++e) {
    for (const Mark& mark : leaf.is(Role::Output) ? system.effects[e].outputs : system.effects[e].transitions) {
      if (mark.index == leaf.index() && !effectRuns_[e].isFalse()) ways.push_back(effectRuns_[e] && lift_(mark.when));
    }
  }
  return store_.any(ways);
}

std::optional<Firing> Layer::decode(absl::FunctionRef<Number(Term)> valueOf) const {
  const auto holds = [&](Term condition) { return valueOf(condition).isTrue(); };
  const auto option = std::find_if(options_.begin(), options_.end(), [&](const Option& o) { return holds(o.fires); });
  if (option == options_.end()) return {};
  const Action& action = context_.system.actions[option->action];
  Firing firing = {option->action};
  const auto record = [&](const std::vector<Term>& leaves) {
    for (const Term leaf : leaves) {
      const auto found = inputs_.find(leaf);
      if (found != inputs_.end()) firing.inputs.emplace_back(leaf.index(), valueOf(found->second.term()));
    }
  };
  record(action.arguments);
  for (size_t p = 0; p < action.parts.size(); ++p) {
    const std::vector<Term>& taken = option->taken[p];
    const auto move = static_cast<uint32_t>(std::find_if(taken.begin(), taken.end(), holds) - taken.begin());
    firing.moves.push_back(move < taken.size() ? move : kNone);
    if (move < taken.size()) record(context_.system.effects[action.parts[p].moves[move].effect].choices);
  }
  return firing;
}

}  // namespace fsmcheck
