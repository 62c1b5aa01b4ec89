// A short search goes first, so that an everyday spec starts no thread and no solver and gets the same shortest witness
// on every run. Only what that leaves open is raced.
#include "portfolio/portfolio.hpp"

#include <map>
#include <stdexcept>

#include "base/memory.hpp"
#include "base/tuning.hpp"
#include "bdd/engine.hpp"
#include "portfolio/race.hpp"
#include "portfolio/stranded.hpp"
#include "portfolio/timed.hpp"
#include "portfolio/trim.hpp"
#include "prove/backward/backward.hpp"
#include "prove/engines.hpp"
#include "search/engines.hpp"
#include "search/reach/lossy_fifos.hpp"

namespace fsmcheck {
namespace {

bool isPlainlyImpossible(const Goal& goal) {
  const auto* reach = std::get_if<ReachGoal>(&goal.what);
  return reach && reach->state.isFalse() && reach->step.isFalse() && !goal.faults;
}

struct Paces {
  Pace search, guided, induction, backward, unrolling, ic3, bdd, execution;
  Pace summaries = {.weight = 8, .headStart = 1, .patience = 4};
};

Paces pacesFor(const System& system, const Goal& goal) {
  const Layout layout = layOut(system, goal, true);
  if (preferredSolver(system, layout) == SolverKind::Sat) {
    return {.search = {.weight = 8, .headStart = 0.01, .mostShare = 0.8, .usesThreads = true},
            .guided = {.weight = 0.5, .headStart = 0.01},
            .induction = {.weight = 2, .headStart = 0.03, .patience = 0.5},
            .backward = {.weight = 2, .headStart = 0.01, .patience = 1},
            .unrolling = {.weight = 1, .patience = 0.5},
            .ic3 = {.weight = 2},
            .bdd = {.weight = 3}};
  }
  // Search seldom exhausts wide numbers, and never wide arguments, so there the provers get the most.
  const double share = !hasNarrowInputs(system) ? 0 : hasFiniteStates(system, layout) ? 0.8 : 0.5;
  return {.search = {.weight = 2, .headStart = 0.01, .mostShare = share, .usesThreads = true},
          .guided = {.weight = 1.5, .headStart = 0.01},
          .induction = {.weight = 8, .headStart = 0.03, .patience = 1},
          .backward = {.weight = 2, .headStart = 0.01},
          .unrolling = {.weight = 1},
          .ic3 = {.weight = 1.5},
          .bdd = {.weight = 0.25},
          .execution = {.weight = 4, .patience = 2}};
}

}  // namespace

class Portfolio::Engines {
 public:
  Engines(const System& system, SolveOptions options)
      : system_(system), options_(std::move(options)), mayFault_(mayFault(system)) {
    for (const Action& action : system.actions) {
      for (const Part& part : action.parts) moves_ += part.moves.size();
    }
  }

  void expect(std::span<const Goal> goals) {
    endRace();
    if (!system_.timing) breadth_->expect(goals);
  }

  Answer answer(Goal goal, const Budget& budget, const std::string* question) {
    goal.faults &= mayFault_;
    Headway headway;
    Answer best = first(goal, budget, headway, question);
    const auto* trace = std::get_if<TraceGoal>(&goal.what);
    if (!best.witness || (trace && trace->exactLength)) return best;
    try {
      if (!best.shortest) budget.enforce([&] { trim(system_, goal, best); });
    } catch (const Undecided&) {
      return best;
    }
    while (!best.shortest) {
      goal.bound = best.witness->length() - 1;
      Answer shorter{Verdict::None};
      if (best.witness->length() > 0 && headway.clearedSteps < static_cast<int64_t>(*goal.bound)) {
        if (!options_.shortest || !question) break;
        shorter = first(goal, budget, headway, question);
      }
      if (shorter.verdict == Verdict::Unknown) break;
      if (shorter.witness)
        best = std::move(shorter);
      else
        best.shortest = true;
    }
    return best;
  }

  std::string certificateOf(Goal goal, const Budget& budget, const std::string& question) {
    goal.faults &= mayFault_;
    goal.bound.reset();
    if (zones_) return {};
    endRace();
    std::vector<Entrant> provers;
    try {
      provers = budget.enforce([&] { return entrants(goal, false); });
    } catch (const Undecided&) {
      return {};
    }
    std::erase_if(provers, [&](const Entrant& entrant) { return !entrant.certifies; });
    hasRaced_ = true;
    Answer answer = race_.emplace(system_, goal, options_, provers).run(budget, question);
    if (answer.witness) throw std::logic_error("what was proved has " + summaryOf(answer));
    return std::move(answer.certificate);
  }

  bool hasRaced() const { return hasRaced_; }
  std::unique_ptr<Engines> afresh() const { return std::make_unique<Engines>(system_, options_); }

 private:
  bool isFree() const { return options_.engine == EngineChoice::Auto || options_.engine == EngineChoice::All; }
  bool searches() const { return isFree() || options_.engine == EngineChoice::Explicit; }

  void endRace() {
    if (!race_) return;
    race_->finish();
    if (const auto [engine, seconds] = race_->winner(); engine)
      favours_[engine] = std::min(2 * seconds, tuning::kMostFavourSeconds);
    race_.reset();
  }

  /// With no question there is no race.
  Answer first(const Goal& goal, const Budget& budget, Headway& headway, const std::string* question) {
    endRace();
    if (isPlainlyImpossible(goal)) {
      const char* engine = searches()                             ? "explicit"
                           : options_.engine == EngineChoice::Bdd ? "bdd"
                           : options_.engine == EngineChoice::Sat ? "sat"
                                                                  : "smt";
      return {.verdict = Verdict::None, .proved = true, .engine = engine, .method = "the types and ranges rule it out"};
    }
    const bool glances = !question || (searches() && options_.engine != EngineChoice::All);
    Answer answer = glances ? glance(goal, budget, headway, question) : Answer();
    if (answer.verdict != Verdict::Unknown || !question) return answer;
    try {
      budget.check();
      race_.emplace(system_, goal, options_, budget.enforce([&] { return entrants(goal, searches()); }));
    } catch (const Undecided& undecided) {
      return {.engine = answer.engine, .method = undecided.what()};
    }
    hasRaced_ = true;
    race_->headway.clear(headway.clearedSteps);
    answer = race_->run(budget, *question);
    headway.clear(race_->headway.clearedSteps);
    if (options_.engine == EngineChoice::All) endRace();
    return answer;
  }

  Answer glance(const Goal& goal, const Budget& budget, Headway& headway, const std::string* question) {
    const auto attempt = [&](auto& engine, const char* name, uint64_t steps) {
      const bool isReported = question && options_.onStats;
      const double started = budget.secondsSpent();
      const uint64_t bytes = isReported ? residentBytes() : 0;
      Answer answer{.engine = engine.name()};
      headway.states = 0;
      try {
        answer = budget.enforce(
            [&] { return believe(system_, goal, engine, engine.search(goal, budget, headway, steps), budget, false); });
      } catch (const Undecided& undecided) {
        answer.method = undecided.what();
      }
      if (isReported) {
        options_.onStats({*question, name, budget.secondsSpent() - started, headway.states,
                          std::max(bytes, residentBytes()) - bytes, summaryOf(answer)});
      }
      return answer;
    };
    // Going once over a table costs less than reading it did.
    const uint64_t table = 2 * moves_;
    if (zones_) {
      Answer answer = attempt(*zones_, "short zone search", tuning::kShortZoneSteps + table);
      if (answer.verdict != Verdict::Unknown || !deepZones_->suits(goal)) return answer;
      return attempt(*deepZones_, "short deep zone search", tuning::kShortDeepZoneSteps);
    }
    if (!breadth_->suits(goal))
      return graph_->suits(goal) ? attempt(*graph_, "short graph search", tuning::kShortGraphSteps + 4 * table)
                                 : Answer();
    if (lossy_->suits(goal)) {
      Answer answer = attempt(*breadth_, "short breadth search", tuning::kStepsBeforeSummaries);
      if (answer.verdict == Verdict::Unknown)
        answer = attempt(*lossy_, "short summary search", tuning::kShortSummarySteps);
      if (answer.verdict != Verdict::Unknown) return answer;
    }
    Answer answer = attempt(*breadth_, "short breadth search", tuning::kShortBreadthSteps + table);
    if (answer.verdict != Verdict::Unknown) return answer;
    answer = attempt(*guided_, "short guided search", tuning::kShortGuidedSteps);
    if (!answer.witness || answer.shortest) return answer;
    Answer shortest = attempt(*breadth_, "short breadth search", tuning::kShorteningSteps);
    return shortest.witness ? shortest : answer;
  }

  std::vector<Entrant> timedEntrants(const Goal& goal, bool withSearch) {
    std::vector<Entrant> all;
    if (withSearch) all.push_back({.engine = zones_.get(), .name = "zone search", .pace = {.weight = 8}});
    if (withSearch && deepZones_->suits(goal)) all.push_back({.engine = deepZones_.get(), .name = "deep zone search"});
    if (!unrolling_) unrolling_ = makeDenseSolver(system_, options_);
    if ((isFree() || options_.engine == EngineChoice::Smt) && unrolling_->suits(goal))
      all.push_back({.engine = unrolling_.get(), .name = "solvers on real clocks"});
    if (all.empty()) throw Undecided("with clocks, this engine cannot answer such a query; leave out --engine");
    return all;
  }

  std::vector<Entrant> entrants(const Goal& goal, bool withSearch) {
    if (zones_) return timedEntrants(goal, withSearch);
    if (!bdd_ && (isFree() || options_.engine == EngineChoice::Bdd)) bdd_ = makeBddEngine(system_);
    if (options_.engine != EngineChoice::Explicit && options_.engine != EngineChoice::Bdd && !unrolling_) {
      const SolverKind solver = isFree()                               ? preferredSolver(system_)
                                : options_.engine == EngineChoice::Sat ? SolverKind::Sat
                                                                       : SolverKind::Smt;
      unrolling_ = makeUnrolling(system_, solver);
      induction_ = makeInduction(system_, solver);
      microInduction_ = onMicroSteps(system_, [solver](const System& each) { return makeInduction(each, solver); });
      if (solver == SolverKind::Smt) execution_ = makeSymbolicExecution(system_);
      if (options_.engine != EngineChoice::Smt) {
        ic3_ = makeIc3(system_);
        microIc3_ = onMicroSteps(system_, makeIc3);
        backward_ = makeBackwardProver(system_);
      }
      stranded_ = makeStrandedReduction(system_, options_);
    }
    const Paces paces = pacesFor(system_, goal);
    std::vector<Entrant> all = {{induction_.get(), "induction", paces.induction, true},
                                {backward_.get(), "backward", paces.backward, true},
                                {bdd_.get(), "decision diagrams", paces.bdd},
                                {execution_.get(), "symbolic execution", paces.execution},
                                {unrolling_.get(), "unrolling", paces.unrolling},
                                {ic3_.get(), "IC3", paces.ic3, true},
                                {microInduction_.get(), "micro-step induction", paces.induction},
                                {microIc3_.get(), "micro-step IC3", paces.ic3},
                                {stranded_.get(), "reduction to reach"}};
    if (withSearch) {
      all.insert(all.begin(), {{breadth_.get(), "breadth search", paces.search},
                               {graph_.get(), "graph search", paces.search},
                               {guided_.get(), "guided search", paces.guided},
                               {lossy_.get(), "summary search", paces.summaries}});
    }
    std::erase_if(all, [&](const Entrant& entrant) { return !entrant.engine || !entrant.engine->suits(goal); });
    if (std::ranges::any_of(all, [&](const Entrant& entrant) { return favours_[entrant.engine] > 0; })) {
      for (Entrant& entrant : all) entrant.pace.headStart = favours_[entrant.engine];
    }
    return all;
  }

  const System& system_;
  const SolveOptions options_;
  const bool mayFault_;
  uint64_t moves_ = 0;
  bool hasRaced_ = false;
  std::unique_ptr<SearchEngine> breadth_ = makeBreadthSearch(system_);
  std::unique_ptr<SearchEngine> guided_ = makeGuidedSearch(system_);
  std::unique_ptr<SearchEngine> graph_ = makeGraphSearch(system_);
  std::unique_ptr<SearchEngine> lossy_ = makeLossyFifoSearch(system_);
  std::unique_ptr<ZoneEngine> zones_ = system_.timing ? makeZoneSearch(system_, options_) : nullptr;
  std::unique_ptr<ZoneEngine> deepZones_ = system_.timing ? makeDeepZoneEngine(system_) : nullptr;
  std::unique_ptr<Engine> unrolling_;
  std::unique_ptr<Engine> induction_;
  std::unique_ptr<Engine> ic3_;
  std::unique_ptr<Engine> microInduction_;
  std::unique_ptr<Engine> microIc3_;
  std::unique_ptr<Engine> backward_;
  std::unique_ptr<Engine> bdd_;
  std::unique_ptr<Engine> execution_;
  std::unique_ptr<Engine> stranded_;
  /// Head starts for those that have won before, since the questions about one spec are often alike.
  std::map<const Engine*, double> favours_;
  std::optional<Race> race_;  // The last, whose losers may still be stopping.
};

Portfolio::Portfolio(const System& system, SolveOptions options)
    : engines_(std::make_unique<Engines>(system, std::move(options))) {}

Portfolio::~Portfolio() = default;

void Portfolio::expect(std::span<const Goal> goals) { engines_->expect(goals); }

Answer Portfolio::solve(const Goal& goal, const Budget& budget, const std::string& question) {
  Answer answer = engines_->answer(goal, budget, &question);
  // What the engines have kept would leave no room for the next goal.
  if (answer.method.find(Budget::kOutOfMemory) != std::string::npos) engines_ = engines_->afresh();
  return answer;
}

std::string Portfolio::certificateOf(const Goal& goal, const Budget& budget, const std::string& question) {
  return engines_->certificateOf(goal, budget, question);
}

bool Portfolio::hasRaced() const { return engines_->hasRaced(); }

Answer Portfolio::glance(const Goal& goal, const Budget& budget) { return engines_->answer(goal, budget, nullptr); }

}  // namespace fsmcheck
