// Runs several engines on one goal at once, and takes the first answer that is believed.
//
// There may be more engines than jobs, so they take turns: every few milliseconds the schedule gives the jobs
// to some, and the others wait in their budget. An engine's thread starts at its first turn.
// No engine sees what another has claimed. The race alone compares them, and a contradiction is an internal error.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/engine.hpp"
#include "portfolio/answer.hpp"
#include "portfolio/schedule.hpp"

namespace fsmcheck {

struct Entrant {
  Engine* engine = nullptr;
  const char* name = "";  // Its technique, for statistics and errors.
  Pace pace;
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
  /// The engine that answered first, if any, and the seconds that it took.
  std::pair<const Engine*, double> winner() const;

  /// The furthest that any engine has come.
  Headway headway;

 private:
  struct Lane : Runner {
    Lane(const Entrant& entrant, const SolveOptions& options)
        : Runner{entrant.pace}, entrant(entrant), budget(options) {}
    Entrant entrant;
    Budget budget;
    int64_t grown = 0;
    int64_t mostGrown = 0;  // Bytes, during its turns.
    std::optional<Answer> answer;
    std::string excuse;
    std::thread thread;
  };

  bool isOver();
  void startTurn();
  void noteProgress();
  void joinAll();
  void drive(Lane& lane);
  void compareClaims() const;
  Answer bestAnswer() const;
  std::string excuses() const;

  const System& system_;
  const Goal goal_;
  const SolveOptions& options_;
  std::deque<Lane> lanes_;
  std::vector<Runner*> runners_;  // The same.
  std::mutex mutex_;
  std::condition_variable changed_;
  const Lane* winner_ = nullptr;
  std::exception_ptr error_;
  uint64_t footprint_ = 0;
};

}  // namespace fsmcheck
