// Runs several engines on one goal at once, and takes the first answer that is believed.
//
// There may be more engines than jobs, so they take turns: every few milliseconds the jobs go to those that have had
// least for their weight, and the others wait in their budget. An engine's thread starts at its first turn.
// No engine sees what another has claimed. The race alone compares them, and a contradiction is an internal error.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/engine.hpp"
#include "portfolio/answer.hpp"

namespace fsmcheck {

struct Entrant {
  Engine* engine = nullptr;
  const char* name = "";  // Its technique, for statistics and errors.
  double weight = 1;
  double headStart = 0;  // Seconds that it may use before they count.
  bool usesThreads = false;
  bool certifies = false;  // Its proofs have certificates.
};

class Race {
 public:
  Race(const System& system, Goal goal, const SolveOptions& options, const std::vector<Entrant>& entrants);
  /// Waits for the losers to stop. Until then their engines are in use.
  ~Race();

  /// Returns as soon as there is an answer, every engine has given up or the budget stops. With EngineChoice::All it
  /// waits a while for the other answers too. Throws std::logic_error if a claim fails its check or contradicts
  /// another.
  Answer run(const Budget& budget, const std::string& question);
  /// Waits for the losers, and throws for a claim that has failed since `run` returned.
  void finish();

  /// The furthest that any engine has come.
  Headway headway;

 private:
  struct Lane {
    Lane(const Entrant& entrant, const SolveOptions& options) : entrant(entrant), budget(options) {}
    Entrant entrant;
    Budget budget;
    Headway headway;
    double used = 0;  // Seconds, times the jobs it had.
    int64_t grown = 0;
    int64_t mostGrown = 0;  // Bytes, during its turns.
    unsigned jobs = 0;
    bool finished = false;
    std::optional<Answer> answer;
    std::string excuse;
    std::thread thread;
  };

  bool isOver();
  void shareJobs(unsigned jobs, double turn);
  void account(double seconds);
  void joinAll();
  void drive(Lane& lane);
  void compareClaims() const;
  Answer bestAnswer() const;
  std::string excuses() const;

  const System& system_;
  const Goal goal_;
  const SolveOptions& options_;
  std::deque<Lane> lanes_;
  std::mutex mutex_;
  std::condition_variable changed_;
  const Lane* winner_ = nullptr;
  std::exception_ptr error_;
  uint64_t footprint_ = 0;
};

}  // namespace fsmcheck
