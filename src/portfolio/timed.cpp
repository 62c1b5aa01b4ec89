#include "portfolio/timed.hpp"

#include "portfolio/portfolio.hpp"
#include "system/dense_time.hpp"

namespace fsmcheck {
namespace {

Answer solveWithin(const System& system, const Goal& goal, const Budget& budget, SolveOptions options,
                   EngineChoice engine) {
  options.engine = engine;
  options.onProgress = {};
  options.onStats = {};
  options.certificates = false;
  Answer answer = Portfolio(system, std::move(options)).solve(goal, budget);
  if (answer.verdict == Verdict::Unknown) throw Undecided(answer.method);
  return answer;
}

class DenseSolver : public Engine {
 public:
  DenseSolver(const System& system, SolveOptions options) : system_(system), options_(std::move(options)) {}

  const char* name() const override { return "smt"; }
  bool suits(const Goal& goal) const override { return DenseTime::canState(goal); }

  Outcome solve(const Goal& goal, const Budget& budget, Headway& /*headway*/) override {
    if (!dense_) dense_.emplace(system_);
    Answer answer = solveWithin(dense_->system(), dense_->translate(goal), budget, options_, EngineChoice::Smt);
    if (answer.witness) return {dense_->original(*answer.witness), answer.shortest};
    return {.proved = answer.proved, .method = std::move(answer.method)};
  }

 private:
  const System& system_;
  const SolveOptions options_;
  std::optional<DenseTime> dense_;
};

}  // namespace

std::unique_ptr<ZoneEngine> makeZoneSearch(const System& system, const SolveOptions& options) {
  return makeZoneEngine(system, [options](const System& graph, const Goal& goal, const Budget& budget) {
    Answer answer = solveWithin(graph, goal, budget, options, EngineChoice::Explicit);
    if (answer.witness) return Outcome{std::move(answer.path), answer.shortest};
    return Outcome{.proved = answer.proved};
  });
}

std::unique_ptr<Engine> makeDenseSolver(const System& system, const SolveOptions& options) {
  return std::make_unique<DenseSolver>(system, options);
}

}  // namespace fsmcheck
