#include "system/enabledness.hpp"

#include <algorithm>

#include "base/budget.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck {
namespace {

Term someGuard(Terms& store, std::span<const Move> moves) {
  if (moves.size() == 1) return moves[0].guard;
  std::vector<Term> guards;
  for (const Move& move : moves) guards.push_back(move.guard);
  return store.any(guards);
}

/// Whether the part has a move that gives this signal of a rendezvous.
Term hasMoveWith(const System& system, const Part& part, uint32_t signal) {
  Part giving{part.machine, part.control};
  for (Move move : part.moves) {
    for (const Mark& mark : system.effects[move.effect].transitions) {
      if (mark.index == signal) giving.moves.emplace_back(move).guard = move.guard && mark.when;
    }
  }
  return hasMove(system, giving);
}

}  // namespace

Term hasMove(const System& system, const Part& part) {
  Terms& store = *system.terms;
  const std::span<const Move> anywhere = part.movesFrom(kNone);
  std::vector<Term> ways = {someGuard(store, anywhere)};
  if (anywhere.size() == part.moves.size()) return ways[0];

  // A few sources read best as a disjunction. A table takes one term however large it is.
  constexpr size_t kFewSources = 16;
  const Term control = system.variables[part.control].term;
  std::vector<Term> bySource(control.range().high.value_or(0).small() + 1, store.boolean(false));
  std::vector<uint32_t> sources;
  for (size_t at = 0; at < part.moves.size() - anywhere.size();) {
    const uint32_t source = sources.emplace_back(part.moves[at].source);
    const std::span<const Move> moves = part.movesFrom(source);
    bySource[source] = someGuard(store, moves);
    at += moves.size();
  }
  if (sources.size() > kFewSources ||
      std::count(bySource.begin(), bySource.end(), bySource[0]) == std::ssize(bySource)) {
    return ways[0] || select(control, bySource);
  }
  for (const uint32_t source : sources) ways.push_back(equal(control, source) && bySource[source]);
  return store.any(ways);
}

void addToEveryFiring(Action& action, Term guard, uint32_t effect, const System& system) {
  // The new part must not be the one move that an action of listeners needs.
  if (std::all_of(action.parts.begin(), action.parts.end(), [](const Part& part) { return part.listens; })) {
    std::vector<Term> moves;
    moves.reserve(action.parts.size());
    for (const Part& part : action.parts) moves.push_back(hasMove(system, part));
    guard = guard && system.terms->any(moves);
  }
  action.parts.push_back({.moves = {{.guard = guard, .effect = effect}}});
}

Term Enabledness::resolve(Term term) {
  if (system_.timing) return term;
  const auto replace = [&](Term inner) {
    if (!inner.mentionsEnabled()) return inner;
    if (inner.op() != Op::Enabled) return Term();
    if (const auto refusal = refused_.find(inner); refusal != refused_.end()) throw Undecided(refusal->second);
    try {
      return someStep(inner[0]);
    } catch (const Undecided& undecided) {
      refused_[inner] = undecided.what();
      throw;
    }
  };
  return rewrite(term, *system_.terms, replace, resolved_);
}

Term Enabledness::someStep(Term condition) {
  Terms& store = *system_.terms;
  std::vector<Term> signals = leaves(condition, Role::Event);
  for (const Role role : {Role::Moves, Role::Takes}) {
    for (const Term signal : leaves(condition, role)) signals.push_back(signal);
  }
  TermMap<Term> silence;
  for (const Term signal : signals) silence[signal] = store.boolean(false);
  const Term ofOtherActions = substitute(condition, silence);

  std::vector<Term> ways;
  for (const Action& action : system_.actions) {
    if (action.internal) continue;
    TermMap<Term> heard;
    for (const Term signal : signals) {
      if (signal.is(Role::Event) && signal.index() == action.event) heard[signal] = store.boolean(true);
      for (const Part& part : action.parts) {
        const bool isOfRendezvous = signal.is(Role::Takes);
        if (!isOfRendezvous && (!signal.is(Role::Moves) || signal.index() != part.machine)) continue;
        Term& moves = heard.try_emplace(signal, store.boolean(false)).first->second;
        moves = moves || (isOfRendezvous ? hasMoveWith(system_, part, signal.index()) : hasMove(system_, part));
      }
    }
    Term wanted = ofOtherActions;
    if (!heard.empty()) {
      heard.insert(silence.begin(), silence.end());
      wanted = substitute(condition, heard);
    }
    if (wanted.isFalse()) continue;

    std::vector<Term> required;
    std::vector<Term> listening;
    for (const Part& part : action.parts) (part.listens ? listening : required).push_back(hasMove(system_, part));
    const Term fires = required.empty() ? store.any(listening) : store.all(required);
    ways.push_back(exists(action.arguments, fires && wanted));
  }
  return store.any(ways);
}

}  // namespace fsmcheck
