// Every reduction, forced on where it would not be worthwhile, against search with none.
#include "../portfolio/judge.hpp"
#include "check/goals.hpp"
#include "lower/lower.hpp"
#include "random_specs.hpp"
#include "search/engines.hpp"
#include "search/reach/lossy_fifos.hpp"
#include "search/reach/sweep.hpp"
#include "space/reduce/stubborn_sets.hpp"
#include "support/text_model.hpp"

namespace fsmcheck {
namespace {

using namespace search;

struct Subject {
  explicit Subject(const std::string& text) : model(modelOf(text)), system(lower(model)) {
    Enabledness enabledness(system);
    for (const model::Query& query : model.queries) goals.push_back(witnessGoal(system, enabledness, query));
  }

  model::Model model;
  System system;
  std::vector<Goal> goals;
};

std::unique_ptr<SearchEngine> engineFor(const System& system, const Goal& goal) {
  const bool isReach = std::holds_alternative<ReachGoal>(goal.what);
  return isReach ? makeBreadthSearch(system, Reducing::Always) : makeGraphSearch(system, Reducing::Always);
}

/// A search with a limit on its steps reduces nothing.
Outcome unreduced(const System& system, const Goal& goal, uint64_t& states) {
  Headway headway;
  Outcome outcome = engineFor(system, goal)->search(goal, Budget(), headway, uint64_t{1} << 40);
  states = headway.states;
  return outcome;
}

struct Tally {
  int witnesses = 0;
  int loops = 0;
  int proofs = 0;
  int smaller = 0;  // Proofs of fewer states.
};

void compare(const System& system, const Goal& goal, Tally& tally) {
  uint64_t states = 0;
  const Outcome expected = unreduced(system, goal, states);
  const auto [length, outcome] = judged(*engineFor(system, goal), system, goal);
  REQUIRE(outcome.witness.has_value() == expected.witness.has_value());
  if (length) {
    const size_t least = certify(system, goal, *expected.witness).value().steps.size();
    if (outcome.shortest && expected.shortest) REQUIRE(length == least);
    ++(outcome.witness->loop ? tally.loops : tally.witnesses);
  } else if (outcome.proved) {
    Goal unbounded = goal;
    unbounded.bound.reset();
    if (goal.bound) REQUIRE(unreduced(system, unbounded, states).proved);
    ++tally.proofs;
    tally.smaller += outcome.method != expected.method ? 1 : 0;
  }
}

Tally compareOn(unsigned count, std::string (RandomSpecs::*draw)()) {
  Tally tally;
  for (unsigned seed = 0; seed < count; ++seed) {
    RandomSpecs random(seed);
    const std::string text = (random.*draw)();
    CAPTURE(seed, text);
    const Subject subject(text);
    for (unsigned query = 0; query < subject.goals.size(); ++query) {
      Goal goal = subject.goals[query];
      goal.faults = (seed + query) % 4 != 0;
      if ((seed + query) % 5 == 0 && std::holds_alternative<ReachGoal>(goal.what)) goal.bound = 2 + seed % 7;
      CAPTURE(query, goal.faults, goal.bound.value_or(0));
      compare(subject.system, goal, tally);
    }
  }
  if (std::getenv("FSMCHECK_SEEDS"))
    WARN(fmt::format("{} finite witnesses, {} lassos, {} proofs, {} of them of another size", tally.witnesses,
                     tally.loops, tally.proofs, tally.smaller));
  return tally;
}

/// After how many steps a sweep meets the goal or, failing that, a fault.
std::optional<uint64_t> meetsGoal(const Watches& watches, Sweep::Pruning pruning) {
  const Budget budget;
  Effort effort{&budget};
  Sweep sweep(watches, effort, pruning);
  while (!sweep.isExhausted()) sweep.advance(effort, {});
  const auto& hit = sweep.hit(0) ? sweep.hit(0) : sweep.hit(sweep.faults());
  return hit ? std::optional(hit->length) : std::nullopt;
}

/// Whether some random invariant tells a filter from none.
bool isCaught(absl::FunctionRef<std::unique_ptr<RuleFilter>(Space&)> plant) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const Subject subject(RandomSpecs(seed).concurrent());
    Watches watches(subject.system, {&std::get<ReachGoal>(subject.goals[0].what), 1}, {.isLong = true});
    const std::unique_ptr<RuleFilter> filter = plant(watches.space);
    if (meetsGoal(watches, {}) && !meetsGoal(watches, {nullptr, filter.get()})) return true;
  }
  return false;
}

uint64_t statesOfProof(const std::string& text) {
  const Subject subject(text);
  Headway headway;
  const Outcome outcome = engineFor(subject.system, subject.goals[0])->solve(subject.goals[0], Budget(), headway);
  REQUIRE(outcome.proved);
  return std::stoull(outcome.method.substr(outcome.method.find_first_of("0123456789")));
}

}  // namespace

TEST_CASE("reductions keep the answers of random concurrent specs") {
  const Tally tally = compareOn(seeds(80), &RandomSpecs::concurrent);
  CHECK(std::min({tally.witnesses, tally.loops, tally.proofs, tally.smaller}) > 10);
}

TEST_CASE("reductions keep the answers of random symmetric specs") {
  const Tally tally = compareOn(seeds(30), &RandomSpecs::symmetric);
  CHECK(std::min({tally.witnesses, tally.proofs, tally.smaller}) > 5);
}

TEST_CASE("summaries of lossy fifos rule out nothing that is within reach") {
  Tally tally;
  for (unsigned seed = 0; seed < seeds(100); ++seed) {
    const std::string text = RandomSpecs(seed).lossy();
    const Subject subject(text);
    const std::unique_ptr<SearchEngine> engine = makeLossyFifoSearch(subject.system);
    for (unsigned query = 0; query < subject.goals.size(); ++query) {
      Goal goal = subject.goals[query];
      goal.faults = seed % 4 != 0;
      if (!engine->suits(goal)) continue;
      CAPTURE(seed, text, query);
      uint64_t states = 0;
      Headway headway;
      if (unreduced(subject.system, goal, states).witness) {
        REQUIRE_THROWS_AS(engine->solve(goal, Budget(), headway), Undecided);
        ++tally.witnesses;
        continue;
      }
      try {
        tally.proofs += engine->solve(goal, Budget(), headway).proved ? 1 : 0;
      } catch (const Undecided&) {
        continue;  // It may give up.
      }
    }
  }
  CHECK(std::min(tally.witnesses, tally.proofs) > 50);
}

TEST_CASE("the random specs catch stubborn sets that are not told what is visible") {
  CHECK(isCaught([](Space& space) { return std::make_unique<StubbornSets>(space, std::span<const Term>()); }));
}

TEST_CASE("the random specs have symmetries to use, and catch a goal that is wrongly taken for symmetric") {
  int reduced = 0;
  int caught = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Subject subject(RandomSpecs(seed).symmetric());
    const auto control = [&](size_t machine) {
      return subject.system.variables[subject.model.machines[machine].control].term;
    };
    const Goal lopsided = reach(equal(control(0), 0) && !equal(control(1), 0));
    const Watches watches(subject.system, {&std::get<ReachGoal>(lopsided.what), 1}, {});
    const Symmetries symmetries(watches.space);
    reduced += symmetries.isEmpty() ? 0 : 1;
    caught += meetsGoal(watches, {}) != meetsGoal(watches, {&symmetries, nullptr}) ? 1 : 0;
  }
  CHECK(reduced == 20);
  CHECK(caught > 0);
}

TEST_CASE("machines that share nothing are searched in one order") {
  const std::string machines = R"(
    machine P[i in 0..7] { states a, b, c, d; initial a; terminal d
      a -> b; b -> c; c -> d }
    fair P
  )";
  CHECK(statesOfProof(machines + "check Q { always not deadlock }") < 300);
  CHECK(statesOfProof(machines + "check Q { eventually always P[0].d }") == 8 * 3 + 1);
}

TEST_CASE("members of a symmetric family are only counted") {
  CHECK(statesOfProof(R"(
    type Id = symmetric 9
    machine P[i in Id] { states a, b; initial a
      a [(count j in Id: P[j].b) < 6] -> b; b -> a }
    check Q { always (count i in Id: P[i].b) <= 6 })") == 7);
}

TEST_CASE("a guessed range is widened where a rare step leaves it") {
  const Subject subject(R"(
    machine M { states s; initial s
      var n: 0..100000 = 0
      s [n < 2000] -> s { n := n + 1 }
      s -> s { n := 0 } }
    check Low { always n < 2000 }
    check High { always n <= 2000 })");
  CHECK(judged(*engineFor(subject.system, subject.goals[0]), subject.system, subject.goals[0]).length == 2000);
  CHECK(judged(*engineFor(subject.system, subject.goals[1]), subject.system, subject.goals[1]).outcome.proved);
}

TEST_CASE("a loop need not close on a counter that nothing reads, unless there is a bound") {
  const Subject subject(R"(
    machine Job { states trying, done; initial trying; terminal done
      var attempts: int = 0
      trying -> trying { attempts := attempts + 1 }
      trying -> done }
    check Finishes { eventually done }
    check Few { eventually (done or attempts > 3) })");
  Goal goal = subject.goals[0];
  const auto [length, outcome] = judged(*engineFor(subject.system, goal), subject.system, goal);
  CHECK(length == 1);
  CHECK_FALSE(certify(subject.system, subject.goals[1], outcome.witness.value()));
  goal.bound = 5;
  CHECK_FALSE(certify(subject.system, goal, outcome.witness.value()));
}

}  // namespace fsmcheck
