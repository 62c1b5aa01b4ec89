#include "portfolio/stranded.hpp"

#include "base/tuning.hpp"
#include "portfolio/portfolio.hpp"
#include "system/preimage.hpp"
#include "system/stepper.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

class StrandedReduction : public Engine {
 public:
  StrandedReduction(const System& system, SolveOptions options) : system_(system), options_(std::move(options)) {
    options_.onProgress = {};
    options_.onStats = {};
    options_.shortest = false;
    options_.certificates = false;
    if (options_.engine == EngineChoice::All) options_.engine = EngineChoice::Auto;
  }

  const char* name() const override { return options_.engine == EngineChoice::Sat ? "sat" : "smt"; }
  bool suits(const Goal& goal) const override { return std::holds_alternative<StrandedGoal>(goal.what); }

  Outcome solve(const Goal& goal, const Budget& budget, Headway& /*headway*/) override {
    const Term premise = std::get<StrandedGoal>(goal.what).premise;
    const Term never = system_.terms->boolean(false);
    const auto decide = [&](Portfolio& portfolio, const Goal& question) {
      Answer answer = portfolio.solve(question, budget);
      if (answer.verdict == Verdict::Unknown) throw Undecided(answer.method);
      return answer;
    };
    Portfolio fromStart(system_, options_);
    System elsewhere = system_;
    Term leadsThere = std::get<StrandedGoal>(goal.what).target;
    for (int round = 0; round < tuning::kMostWaysBack; ++round) {
      Answer doubtful =
          decide(fromStart, {ReachGoal{premise && !leadsThere, never}, goal.latches, goal.bound, goal.faults});
      if (doubtful.verdict == Verdict::None)
        return {.proved = doubtful.proved, .method = "found a way there from every state"};
      if (doubtful.verdict == Verdict::Fault) return {std::move(doubtful.path)};

      const State& state = doubtful.witness->state(doubtful.witness->steps.size());
      startOnlyAt(elsewhere, state);
      Portfolio fromThere(elsewhere, options_);
      const Answer way = decide(fromThere, {ReachGoal{leadsThere, never}});
      if (way.verdict == Verdict::None) return {std::move(doubtful.path), doubtful.shortest};
      leadsThere = leadsThere || takingSameMoves(*way.witness, leadsThere);
    }
    throw Undecided("there are too many different ways back to list");
  }

 private:
  /// The states from which the moves of some suffix of `way` lead into `known`.
  Term takingSameMoves(const Execution& way, Term known) const {
    Term condition = cubeOf(known, way.state(way.steps.size()));
    std::vector<Term> suffixes;
    for (auto step = way.steps.rbegin(); step != way.steps.rend(); ++step) {
      suffixes.push_back(condition = preimage(system_, *step, condition));
    }
    return system_.terms->any(suffixes);
  }

  /// One disjunct of `known` that holds in `state`, which keeps the terms small.
  static Term cubeOf(Term known, const State& state) {
    const std::vector<Term> ways = split(Op::Or, known);
    return *std::find_if(ways.begin(), ways.end(), [&](Term way) { return evaluate(way, state).isTrue(); });
  }

  const System& system_;
  SolveOptions options_;
};

}  // namespace

std::unique_ptr<Engine> makeStrandedReduction(const System& system, SolveOptions options) {
  return std::make_unique<StrandedReduction>(system, std::move(options));
}

}  // namespace fsmcheck
