#include "portfolio/race.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "base/memory.hpp"
#include "base/tuning.hpp"

namespace fsmcheck {

Race::Race(const System& system, Goal goal, const SolveOptions& options, const std::vector<Entrant>& entrants)
    : system_(system), goal_(std::move(goal)), options_(options) {
  // A loser may outlast the caller's budget, so each lane has one of its own, which `run` cancels.
  for (const Entrant& entrant : entrants)
    runners_.push_back(&lanes_.emplace_back(entrant, SolveOptions{.memoryBytes = options.memoryBytes, .jobs = 1}));
}

Race::~Race() { joinAll(); }

Answer Race::run(const Budget& budget, const std::string& question) {
  constexpr double kReportEvery = 0.2;
  const auto cleared = [&] {
    return headway.clearedSteps < 0 ? std::nullopt : std::optional<uint64_t>(headway.clearedSteps);
  };
  std::unique_lock lock(mutex_);
  if (options_.onStats) footprint_ = roughFootprint();
  const double started = budget.secondsSpent();
  double reported = started;
  while (!isOver()) {
    const double before = budget.secondsSpent();
    const double turn = std::clamp((before - started) / 8, tuning::kFirstTurnSeconds, tuning::kLongestTurnSeconds);
    // A race within a lane of another has no jobs while that lane is out of turn.
    shareJobs(runners_, budget.isHeld() ? 0 : budget.jobs(), before - started, turn);
    startTurn();
    changed_.wait_for(lock, std::chrono::duration<double>(turn));
    const double now = budget.secondsSpent();
    chargeTurn(runners_, before - started, now - before);
    noteProgress();
    if (isOver() || (!budget.isHeld() && budget.stopped())) break;
    if (options_.onProgress && now >= reported + kReportEvery) {
      reported = now;
      options_.onProgress({question, now, headway.states, cleared()});
    }
  }
  for (Lane& lane : lanes_) {
    lane.budget.cancel();
    if (!options_.onStats || !lane.thread.joinable()) continue;
    const char* const unfinished = winner_ ? "stopped" : "stopped with no answer";
    options_.onStats({question, lane.entrant.name, lane.used, lane.headway.states,
                      static_cast<uint64_t>(lane.mostGrown),
                      lane.answer     ? summaryOf(*lane.answer)
                      : lane.finished ? lane.excuse
                                      : unfinished});
  }
  if (error_) std::rethrow_exception(error_);
  compareClaims();
  if (winner_) return bestAnswer();
  const char* stop = budget.stopReason();
  return {.engine = lanes_.empty() ? "" : lanes_.front().entrant.engine->name(),
          .method = stop ? stop : excuses(),
          .clearedSteps = cleared()};
}

void Race::finish() {
  joinAll();
  if (error_) std::rethrow_exception(error_);
  compareClaims();
}

std::pair<const Engine*, double> Race::winner() const {
  return {winner_ ? winner_->entrant.engine : nullptr, winner_ ? winner_->used : 0};
}

bool Race::isOver() {
  if (error_ || (winner_ && options_.engine != EngineChoice::All)) return true;
  // Some never end, as unrolling does not where there is no bound and no witness.
  for (Lane& lane : lanes_) {
    if (!winner_ || lane.finished || lane.used < tuning::kHearingSeconds + 2 * winner_->used) continue;
    lane.budget.cancel();
    lane.finished = true;
    lane.excuse = "stopped";
  }
  return std::all_of(lanes_.begin(), lanes_.end(), [](const Lane& lane) { return lane.finished; });
}

void Race::startTurn() {
  for (Lane& lane : lanes_) {
    if (lane.finished) continue;
    lane.budget.allow(lane.jobs);
    if (lane.jobs > 0 && !lane.thread.joinable()) lane.thread = std::thread([this, &lane] { drive(lane); });
  }
}

void Race::noteProgress() {
  const uint64_t before = std::exchange(footprint_, options_.onStats ? roughFootprint() : 0);
  for (Lane& lane : lanes_) {
    headway.clear(lane.headway.clearedSteps);
    headway.states = std::max<uint64_t>(headway.states, lane.headway.states);
    if (lane.jobs == 0) continue;
    lane.grown += static_cast<int64_t>(footprint_ - before);
    lane.mostGrown = std::max(lane.mostGrown, lane.grown);
  }
}

void Race::joinAll() {
  for (Lane& lane : lanes_) lane.budget.cancel();
  for (Lane& lane : lanes_) {
    if (lane.thread.joinable()) lane.thread.join();
  }
}

void Race::drive(Lane& lane) {
  std::optional<Answer> answer;
  std::string excuse;
  std::exception_ptr error;
  try {
    answer = lane.budget.enforce([&] {
      Engine& engine = *lane.entrant.engine;
      return believe(system_, goal_, engine, engine.solve(goal_, lane.budget, lane.headway), lane.budget,
                     options_.certificates);
    });
  } catch (const Undecided& undecided) {
    excuse = undecided.what();
  } catch (const std::logic_error& failure) {
    error = std::make_exception_ptr(std::logic_error(fmt::format("{}: {}", lane.entrant.name, failure.what())));
  } catch (...) {
    error = std::current_exception();
  }
  const std::lock_guard lock(mutex_);
  if (!std::exchange(lane.finished, true)) lane.excuse = std::move(excuse);
  lane.answer = std::move(answer);
  if (lane.answer && !winner_) winner_ = &lane;
  if (!error_) error_ = error;
  changed_.notify_all();
}

void Race::compareClaims() const {
  const auto* trace = std::get_if<TraceGoal>(&goal_.what);
  for (const Lane& finder : lanes_) {
    if (!finder.answer || !finder.answer->witness) continue;
    const int64_t length = std::ssize(finder.answer->witness->steps);
    for (const Lane& other : lanes_) {
      const bool deniesAny = other.answer && !other.answer->witness;
      const bool deniesSoShort =
          other.headway.clearedSteps >= length || (other.answer && other.answer->witness && other.answer->shortest &&
                                                   std::ssize(other.answer->witness->steps) > length);
      if (!deniesAny && (!deniesSoShort || (trace && trace->exactLength))) continue;
      throw std::logic_error(fmt::format("{} has a witness of {} steps, and {} claims that there is none{}",
                                         finder.entrant.name, length, other.entrant.name,
                                         deniesAny ? "" : " so short"));
    }
  }
}

Answer Race::bestAnswer() const {
  const auto merit = [](const Answer& answer) { return std::tuple(answer.shortest, answer.proved, answer.proofCheck); };
  const Answer* best = &winner_->answer.value();
  size_t proofs = 0;
  for (const Lane& lane : lanes_) {
    if (!lane.answer) continue;
    proofs += lane.answer->proved;
    if (merit(*lane.answer) > merit(*best)) best = &*lane.answer;
  }
  Answer answer = *best;
  if (proofs > 1) answer.proofCheck = std::max(answer.proofCheck, ProofCheck::Agreement);
  return answer;
}

std::string Race::excuses() const {
  std::string all;
  for (const Lane& lane : lanes_) {
    if (all.find(lane.excuse) == std::string::npos) all += (all.empty() ? "" : "; ") + lane.excuse;
  }
  return all.empty() ? "the chosen engine cannot answer this question" : all;
}

}  // namespace fsmcheck
