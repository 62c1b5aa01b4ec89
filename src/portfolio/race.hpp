// Runs several engines on one goal at once, and takes the first answer that is believed.
//
// There may be more engines than jobs, so they take turns: every few milliseconds the jobs go to those that have had
// least for their weight, and the others wait in their budget. An engine's thread starts at its first turn.
// One that is inside Z3 is braked, unless there is a job for each core and so no limit that it could pass.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/brake.hpp"
#include "engine/engine.hpp"
#include "portfolio/answer.hpp"

namespace fsmcheck {

struct Entrant {
  Engine* engine = nullptr;
  double weight = 1;
  double headStart = 0;  // Seconds that it may use before they count.
  bool usesThreads = false;
};

class Race {
 public:
  Race(const System& system, Goal goal, const SolveOptions& options, const std::vector<Entrant>& entrants);
  /// Waits for the losers to stop. Until then their engines are in use.
  ~Race();

  /// Returns as soon as there is an answer, every engine has given up or the budget stops.
  Answer run(const Budget& budget, const std::string& question);

  Headway headway;

 private:
  struct Lane {
    Lane(const Entrant& entrant, const SolveOptions& options) : entrant(entrant), budget(options) {}
    Entrant entrant;
    Budget budget;
    Brake brake;
    double used = 0;  // Seconds, times the jobs it had.
    unsigned jobs = 0;
    bool finished = false;
    std::string excuse;
    std::thread thread;
  };

  void shareJobs(unsigned jobs, double turn);
  void cancelAll();
  void drive(Lane& lane);
  std::string excuses() const;

  const System& system_;
  const Goal goal_;
  const SolveOptions& options_;
  const bool brakes_ = Budget(options_).jobs() < Budget().jobs();
  std::deque<Lane> lanes_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Answer> answer_;
  std::exception_ptr error_;
};

}  // namespace fsmcheck
