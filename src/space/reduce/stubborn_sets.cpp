#include "space/reduce/stubborn_sets.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/tuning.hpp"
#include "space/reduce/sharing.hpp"
#include "space/reduce/sticky_rules.hpp"
#include "space/sampling.hpp"
#include "system/enabledness.hpp"

namespace fsmcheck::search {
namespace {

constexpr Word kAllProcesses = ~Word{0};

/// Gives `visit` the machine, the control variable and the source of each move that a rule may take.
void forEachSource(const Space& space, uint32_t index, absl::FunctionRef<void(uint32_t, uint32_t, uint32_t)> visit) {
  const Rule& rule = space.rules[index];
  const std::vector<Part>& parts = space.system.actions[rule.action].parts;
  for (size_t i = 0; i < parts.size() && !rule.isShare; ++i) {
    std::span<const Move> moves = parts[i].moves;
    if (rule.compound == kNone) {
      const uint32_t move = space.moves[rule.firstMove + i];
      moves = move == kNone ? moves.first(0) : moves.subspan(move, 1);
    } else if (parts[i].listens) {
      visit(parts[i].machine, parts[i].control, kNone);  // It may fire without this part, wherever that is.
    }
    for (const Move& move : moves) visit(parts[i].machine, parts[i].control, move.source);
  }
}

/// Conditions that only the process can change, of which one holds wherever it may take part in the rule.
std::vector<Term> sourcesOf(const Space& space, uint32_t rule, Word process, const Sharing& sharing) {
  std::vector<Term> sources;
  forEachSource(space, rule, [&](uint32_t machine, uint32_t control, uint32_t source) {
    if (sharing.processes.of(machine) != process) return;
    const bool isPinned = source != kNone && sharing.changers(rule, control, process) == 0;
    sources.push_back(isPinned ? equal(space.system.variables[control].term, source)
                               : space.system.terms->boolean(true));
  });
  sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
  return sources;
}

}  // namespace

std::vector<Term> visibleParts(const System& system, std::span<const Term> wanted) {
  absl::flat_hash_set<Term> seen;
  try {
    seen.insert(Enabledness(system).ended());
  } catch (const Undecided&) {
    seen.clear();  // Then no goal can speak of it.
  }
  std::vector<Term> visible;
  for (std::vector<Term> pending(wanted.begin(), wanted.end()); !pending.empty();) {
    const Term part = pending.back();
    pending.pop_back();
    if (!seen.insert(part).second) continue;
    if (part.op() == Op::And || part.op() == Op::Or) {
      pending.insert(pending.end(), part.operands().begin(), part.operands().end());
    } else {
      visible.push_back(part);
    }
  }
  return visible;
}

std::unique_ptr<StubbornSets> StubbornSets::make(Space& space, std::span<const Term> visible, Reducing reducing,
                                                 const Budget& budget) {
  const auto isOfStep = [](Term term) { return term.mentionsStep(); };
  if (space.unsettled != kFalse || !space.latches.empty() || std::any_of(visible.begin(), visible.end(), isOfStep) ||
      space.rules.size() > tuning::kMostReducedRules || Processes(space.system).count() < 2) {
    return nullptr;
  }
  auto sets = std::make_unique<StubbornSets>(space, visible);
  return reducing == Reducing::Always || sets->weigh(space, budget) ? std::move(sets) : nullptr;
}

StubbornSets::StubbornSets(Space& space, std::span<const Term> visible) : programs_(space.programs) {
  const Sharing sharing(space);
  std::vector<int> costs;
  for (uint32_t rule = 0; rule < space.rules.size(); ++rule)
    costs.push_back(std::popcount(sharing.conflicts(rule, lowestBit(sharing.accesses[rule].processes))));
  const std::vector<bool> sticky = stickyRules(space, sharing.accesses, visible, costs);
  for (uint32_t rule = 0; rule < space.rules.size(); ++rule) {
    const Word processes = sharing.accesses[rule].processes;
    traits_.push_back({processes, sticky[rule] ? processes : 0});
  }

  std::vector<bool> isTied = sticky;
  for (uint32_t process = 0; process < sharing.processes.count(); ++process) {
    Dispatch::Builder ties(space.compiler());
    for (uint32_t rule = 0; rule < space.rules.size(); ++rule) {
      const Word own = traits_[rule].processes & Word{1} << process;
      if (own == 0) continue;
      if (tieByVariables(space, rule, own, sharing, ties)) isTied[rule] = true;
      if (tieByQueues(space, rule, own, sharing, ties)) isTied[rule] = true;
    }
    tiesOf_.push_back(ties.build());
  }
  markAlone(space, isTied);
}

bool StubbornSets::tieByVariables(Space& space, uint32_t rule, Word process, const Sharing& sharing,
                                  Dispatch::Builder& ties) {
  Terms& store = *space.system.terms;
  const auto index = static_cast<uint32_t>(ties_.size());
  const auto pinOf = [&](uint32_t variable, int64_t value) {
    const Field& field = space.variables[variable];
    return Pin{field, static_cast<Word>(value - field.offset)};
  };
  if (space.rules[rule].compound != kNone) {
    // It is not known when it is enabled, so it ties in everyone wherever the process may take part.
    for (const Term source : sourcesOf(space, rule, process, sharing)) ties.add(index, source);
    ties_.push_back({{}, kAllProcesses});
    return true;
  }

  const Case& one = space.cases[rule];
  Tie tie{{}, sharing.conflicts(rule, process)};
  if (tie.conflicts == 0) return false;
  std::vector<Pin> pins;
  std::vector<Term> own;
  for (const auto& [variable, value] : one.before) {
    if (space.variables[variable].mask == 0) continue;
    const Pin pin = pinOf(variable, value);
    if (const Word changers = sharing.changers(rule, variable, process); changers != 0) {
      tie.waits.push_back({space.compiler().condition(store.boolean(true), {&pin, 1}), changers});
    } else {
      pins.push_back(pin);
    }
  }
  for (const Term conjunct : split(Op::And, one.guard)) {
    Word changers = 0;
    for (const Term leaf : leaves(conjunct, Role::State)) changers |= sharing.changers(rule, leaf.index(), process);
    if (changers != 0) {
      tie.waits.push_back({space.compiler().condition(conjunct), changers});
    } else {
      own.push_back(conjunct);
    }
  }
  std::stable_sort(tie.waits.begin(), tie.waits.end(),
                   [](const Wait& a, const Wait& b) { return std::popcount(a.changers) < std::popcount(b.changers); });
  ties.add(index, store.all(own), pins);
  ties_.push_back(std::move(tie));
  return true;
}

/// A rule may be split by the queue's contents, so these hold wherever its move may be taken.
bool StubbornSets::tieByQueues(Space& space, uint32_t rule, Word process, const Sharing& sharing,
                               Dispatch::Builder& ties) {
  Terms& store = *space.system.terms;
  bool isTied = false;
  for (const auto& [queue, receives, others] : sharing.endsOf(rule, process)) {
    if (others == 0) continue;
    isTied = true;
    const Term size = space.system.variables[queue->size].term;
    const Entry commutes =
        space.compiler().condition(receives ? store.boolean(queue->mayReceiveFirst) && !equal(size, 0)
                                            : lessEqual(size, store.integer(queue->capacity - queue->mostSent)));
    for (const Term source : sourcesOf(space, rule, process, sharing)) {
      if (!queueTies_.emplace(process, source, commutes, others).second) continue;
      ties.add(ties_.size(), source);
      ties_.push_back({{{commutes, others}}});
    }
  }
  return isTied;
}

/// A rule is alone if it leaves a state of its machine, and all the tied and sticky rules of its process leave other
/// states of that machine. A rule that is not tied reads only what no other process changes, so that state stays.
void StubbornSets::markAlone(const Space& space, const std::vector<bool>& isTied) {
  const Processes processes(space.system);
  absl::flat_hash_map<Word, absl::flat_hash_map<uint32_t, absl::flat_hash_set<uint32_t>>> tiedSources;
  for (uint32_t rule = 0; rule < traits_.size(); ++rule) {
    if (!isTied[rule]) continue;
    forEachSource(space, rule, [&](uint32_t machine, uint32_t control, uint32_t source) {
      tiedSources[processes.of(machine)][control].insert(source);
    });
  }
  for (uint32_t rule = 0; rule < traits_.size(); ++rule) {
    if (isTied[rule] || !std::has_single_bit(traits_[rule].processes)) continue;
    const Word process = traits_[rule].processes;
    forEachSource(space, rule, [&](uint32_t /*machine*/, uint32_t control, uint32_t source) {
      const auto isElsewhere = [&](const auto& tied) {
        return tied.first == control && source != kNone && !tied.second.contains(source) &&
               !tied.second.contains(kNone);
      };
      if (std::all_of(tiedSources[process].begin(), tiedSources[process].end(), isElsewhere))
        traits_[rule].alone = process;
    });
  }
}

bool StubbornSets::weigh(const Space& space, const Budget& budget) {
  Expander expander(space);
  std::vector<Word> frame(space.frameWords());
  std::vector<Word> matches(space.visible.mostMatches() + 1);
  // The share of the steps that is kept, of those that the walks could take.
  const auto shareKept = [&](bool ofSeveral) {
    uint64_t offered = 1;
    uint64_t kept = 1;
    sampleStates(expander, nullptr, tuning::kStubbornSamples, budget, [&](const Word* state, const Word* /*before*/) {
      std::copy_n(state, space.words, frame.begin());
      Word* end = space.visible.collect(programs_, frame.data(), 0, matches.data());
      if (expander.filter) end = narrow(frame.data(), matches.data(), end);
      offered += end - matches.data();
      triesSeveral_ = ofSeveral;
      kept += narrow(frame.data(), matches.data(), end) - matches.data();
      triesSeveral_ = false;
    });
    return static_cast<double>(kept) / static_cast<double>(offered);
  };
  const double byOne = shareKept(false);
  expander.filter = this;
  const double bySeveral = shareKept(true);
  triesSeveral_ = bySeveral <= tuning::kWorthOfSeveralProcesses;
  return triesSeveral_ || byOne <= tuning::kWorthOfOneProcess;
}

Word* StubbornSets::narrow(Word* frame, Word* first, Word* end) const {
  Word alone = 0;
  for (const Word* match = first; match != end; ++match) alone |= traits_[static_cast<uint32_t>(*match)].alone;
  if (alone == 0 && !triesSeveral_) return end;
  const Word chosen = alone != 0 ? lowestBit(alone) : smallestClosure(frame, {first, end});
  Word* kept = first;
  for (const Word match : std::span(first, end)) {
    *kept = match;
    kept += (traits_[static_cast<uint32_t>(match)].processes & chosen) != 0 ? 1 : 0;
  }
  return kept;
}

Word StubbornSets::tiedTo(uint32_t process, Word* frame) const {
  Word others = 0;
  tiesOf_[process].forEach(programs_, frame, [&](uint32_t index) {
    const Tie& tie = ties_[index];
    const auto isUnmet = [&](const Wait& wait) { return !programs_.run(wait.condition, frame); };
    const auto unmet = std::find_if(tie.waits.begin(), tie.waits.end(), isUnmet);
    others |= unmet != tie.waits.end() ? unmet->changers : tie.conflicts;
  });
  return others;
}

Word StubbornSets::smallestClosure(Word* frame, std::span<const Word> matches) const {
  Word active = 0;
  Word stuck = 0;
  for (const Word match : matches) {
    active |= traits_[static_cast<uint32_t>(match)].processes;
    stuck |= traits_[static_cast<uint32_t>(match)].stuck;
  }
  std::array<Word, 64> tied;
  Word known = 0;
  Word best = kAllProcesses;
  auto fewest = std::ssize(matches);
  for (Word seeds = active & ~stuck; seeds != 0 && fewest > 1; seeds &= seeds - 1) {
    Word closure = lowestBit(seeds);
    const auto isOfUse = [&] { return (closure & stuck) == 0 && (active & ~closure) != 0; };
    for (Word done = 0; done != closure && isOfUse();) {
      const Word next = lowestBit(closure & ~done);
      const int process = std::countr_zero(next);
      if ((known & next) == 0) tied[process] = tiedTo(process, frame);
      known |= next;
      done |= next;
      closure |= tied[process];
    }
    if (!isOfUse()) {
      stuck |= lowestBit(seeds);  // No closure that holds it can do better.
      continue;
    }
    const auto isWithin = [&](Word match) { return (traits_[static_cast<uint32_t>(match)].processes & closure) != 0; };
    if (const auto steps = std::count_if(matches.begin(), matches.end(), isWithin); steps < fewest) {
      fewest = steps;
      best = closure;
    }
  }
  return best;
}

}  // namespace fsmcheck::search
