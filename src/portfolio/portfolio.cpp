// A short search goes first, so that an everyday spec starts no thread and no solver and gets the same shortest witness
// on every run. Only what that leaves open is raced.
#include "portfolio/portfolio.hpp"

#include "portfolio/race.hpp"
#include "portfolio/stranded.hpp"
#include "portfolio/trim.hpp"
#include "prove/backward/backward.hpp"
#include "prove/engines.hpp"
#include "search/engines.hpp"

namespace fsmcheck {
namespace {

// How many steps each part of the short search may look at. Each comes to a millisecond or a few.
constexpr uint64_t kBreadthSteps = 30'000;
constexpr uint64_t kGuidedSteps = 3'000;
constexpr uint64_t kShorteningSteps = 200'000;
constexpr uint64_t kGraphSteps = 150'000;

bool isPlainlyImpossible(const Goal& goal) {
  const auto* reach = std::get_if<ReachGoal>(&goal.what);
  return reach && reach->state.isFalse() && reach->step.isFalse() && !goal.faults;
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
    race_.reset();
    breadth_->expect(goals);
  }

  Answer answer(Goal goal, const Budget& budget, const std::string* question) {
    goal.faults &= mayFault_;
    Headway headway;
    Answer best = first(goal, budget, headway, question);
    const auto* trace = std::get_if<TraceGoal>(&goal.what);
    if (!best.witness || (trace && trace->exactLength)) return best;
    if (!best.shortest) trim(system_, goal, best);
    while (!best.shortest) {
      goal.bound = best.witness->steps.size() - 1;
      Answer shorter{Verdict::None};
      if (!best.witness->steps.empty() && headway.clearedSteps < static_cast<int64_t>(*goal.bound)) {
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

  bool hasRaced() const { return hasRaced_; }

 private:
  bool searches() const { return options_.engine == EngineChoice::Auto || options_.engine == EngineChoice::Explicit; }

  /// With no question there is no race.
  Answer first(const Goal& goal, const Budget& budget, Headway& headway, const std::string* question) {
    race_.reset();
    if (isPlainlyImpossible(goal)) {
      const char* engine = searches() ? "explicit" : options_.engine == EngineChoice::Sat ? "sat" : "smt";
      return {.verdict = Verdict::None, .proved = true, .engine = engine, .method = "the types and ranges rule it out"};
    }
    // A certificate comes only of induction, so that goes first where one is wanted.
    const bool wantsInduction =
        options_.certificates && options_.engine == EngineChoice::Auto && !goal.bound && question;
    Answer answer = (searches() && !wantsInduction) || !question ? glance(goal, budget, headway) : Answer();
    if (answer.verdict != Verdict::Unknown || !question) return answer;
    hasRaced_ = true;
    Race& race = race_.emplace(system_, goal, options_, entrants(goal, searches() && !wantsInduction));
    race.headway.clear(headway.clearedSteps);
    answer = race.run(budget, *question);
    headway.clear(race.headway.clearedSteps);
    return answer;
  }

  Answer glance(const Goal& goal, const Budget& budget, Headway& headway) {
    const auto attempt = [&](SearchEngine& engine, uint64_t steps) -> Answer {
      try {
        return believe(system_, goal, engine, engine.search(goal, budget, headway, steps), budget, false);
      } catch (const Undecided& undecided) {
        return {.engine = engine.name(), .method = undecided.what()};
      }
    };
    // Going once over a table costs less than reading it did.
    const uint64_t table = 2 * moves_;
    if (!breadth_->suits(goal)) return graph_->suits(goal) ? attempt(*graph_, kGraphSteps + 4 * table) : Answer();
    Answer answer = attempt(*breadth_, kBreadthSteps + table);
    if (answer.verdict != Verdict::Unknown) return answer;
    answer = attempt(*guided_, kGuidedSteps);
    if (!answer.witness || answer.shortest) return answer;
    Answer shortest = attempt(*breadth_, kShorteningSteps);
    return shortest.witness ? shortest : answer;
  }

  std::vector<Entrant> entrants(const Goal& goal, bool withSearch) {
    if (options_.engine != EngineChoice::Explicit && !unrolling_) {
      const SolverKind solver = options_.engine == EngineChoice::Auto  ? preferredSolver(system_)
                                : options_.engine == EngineChoice::Sat ? SolverKind::Sat
                                                                       : SolverKind::Smt;
      unrolling_ = makeUnrolling(system_, solver);
      induction_ = makeInduction(system_, solver);
      if (options_.engine != EngineChoice::Smt) {
        ic3_ = makeIc3(system_);
        backward_ = makeBackwardProver(system_);
      }
      stranded_ = makeStrandedReduction(system_, options_);
    }
    // Search seldom exhausts wide numbers, so there the provers get the most.
    const bool isWide = preferredSolver(system_) == SolverKind::Smt;
    const double searching = isWide ? 2 : 8;
    std::vector<Entrant> all = {{induction_.get(), isWide ? 8.0 : 2.0, 0.03},
                                {backward_.get(), 2, 0.01},
                                {unrolling_.get(), 1},
                                {ic3_.get(), 1.5},
                                {stranded_.get(), 1}};
    if (withSearch) {
      all.insert(all.begin(), {{breadth_.get(), searching, 0.01, true},
                               {graph_.get(), searching, 0.01},
                               {guided_.get(), isWide ? 1.5 : 0.5, 0.01}});
    }
    std::erase_if(all, [&](const Entrant& entrant) { return !entrant.engine || !entrant.engine->suits(goal); });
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
  std::unique_ptr<Engine> unrolling_;
  std::unique_ptr<Engine> induction_;
  std::unique_ptr<Engine> ic3_;
  std::unique_ptr<Engine> backward_;
  std::unique_ptr<Engine> stranded_;
  std::optional<Race> race_;  // The last, whose losers may still be stopping.
};

Portfolio::Portfolio(const System& system, SolveOptions options)
    : engines_(std::make_unique<Engines>(system, std::move(options))) {}

Portfolio::~Portfolio() = default;

void Portfolio::expect(std::span<const Goal> goals) { engines_->expect(goals); }

Answer Portfolio::solve(const Goal& goal, const Budget& budget, const std::string& question) {
  return engines_->answer(goal, budget, &question);
}

bool Portfolio::hasRaced() const { return engines_->hasRaced(); }

Answer Portfolio::glance(const Goal& goal, const Budget& budget) { return engines_->answer(goal, budget, nullptr); }

}  // namespace fsmcheck
