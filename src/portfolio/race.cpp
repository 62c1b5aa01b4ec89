#include "portfolio/race.hpp"

#include <algorithm>

namespace fsmcheck {
namespace {

// Turns start short, so that an engine with a quick answer is not kept waiting, and grow with the race.
constexpr double kFirstTurn = 0.002;
constexpr double kLongestTurn = 0.02;
constexpr double kReportEvery = 0.2;

}  // namespace

Race::Race(const System& system, Goal goal, const SolveOptions& options, const std::vector<Entrant>& entrants)
    : system_(system), goal_(std::move(goal)), options_(options) {
  // A loser may outlast the caller's budget, so each lane has one of its own, which `run` cancels.
  for (const Entrant& entrant : entrants)
    lanes_.emplace_back(entrant, SolveOptions{.memoryBytes = options.memoryBytes});
}

Race::~Race() {
  cancelAll();
  for (Lane& lane : lanes_) {
    if (lane.thread.joinable()) lane.thread.join();
  }
}

Answer Race::run(const Budget& budget, const std::string& question) {
  const auto cleared = [&] {
    return headway.clearedSteps < 0 ? std::nullopt : std::optional<uint64_t>(headway.clearedSteps);
  };
  const auto isRunning = [](const Lane& lane) { return !lane.finished; };
  std::unique_lock lock(mutex_);
  const double started = budget.secondsSpent();
  double reported = started;
  while (!answer_ && !error_ && std::any_of(lanes_.begin(), lanes_.end(), isRunning)) {
    const double before = budget.secondsSpent();
    const double turn = std::clamp((before - started) / 8, kFirstTurn, kLongestTurn);
    // A race within a lane of another has no jobs while that lane is out of turn.
    shareJobs(Brake::isOn() ? 0 : budget.jobs(), turn);
    changed_.wait_for(lock, std::chrono::duration<double>(turn));
    const double now = budget.secondsSpent();
    for (Lane& lane : lanes_) lane.used += (now - before) * lane.jobs;
    if (answer_ || (!Brake::isOn() && budget.stopped())) break;
    if (options_.onProgress && now >= reported + kReportEvery) {
      reported = now;
      options_.onProgress({question, now, headway.states, cleared()});
    }
  }
  cancelAll();
  if (error_) std::rethrow_exception(error_);
  if (answer_) return std::move(*answer_);
  const char* stop = budget.stopReason();
  return {.engine = lanes_.empty() ? "" : lanes_.front().entrant.engine->name(),
          .method = stop ? stop : excuses(),
          .clearedSteps = cleared()};
}

void Race::shareJobs(unsigned jobs, double turn) {
  for (Lane& lane : lanes_) lane.jobs = 0;
  const auto debt = [&](const Lane& lane) {
    const double used = lane.used + lane.jobs * turn;
    const double counted = lane.jobs > 0 ? used : std::max(0.0, used - lane.entrant.headStart);
    return std::pair((counted + (lane.entrant.headStart > 0 ? 0 : turn)) / lane.entrant.weight, used);
  };
  for (; jobs > 0; --jobs) {
    Lane* next = nullptr;
    for (Lane& lane : lanes_) {
      if (lane.finished || (lane.jobs > 0 && !lane.entrant.usesThreads)) continue;
      if (!next || debt(lane) < debt(*next)) next = &lane;
    }
    if (!next) break;
    ++next->jobs;
  }
  for (Lane& lane : lanes_) {
    brakes_&& lane.jobs == 0 ? lane.brake.hold() : lane.brake.release();
    lane.budget.allow(lane.jobs);
    if (lane.jobs > 0 && !lane.thread.joinable()) lane.thread = std::thread([this, &lane] { drive(lane); });
  }
}

void Race::cancelAll() {
  for (Lane& lane : lanes_) {
    lane.budget.cancel();
    lane.brake.release();
  }
}

void Race::drive(Lane& lane) {
  lane.brake.fit();
  std::optional<Answer> answer;
  std::string excuse;
  std::exception_ptr error;
  try {
    Engine& engine = *lane.entrant.engine;
    answer =
        believe(system_, goal_, engine, engine.solve(goal_, lane.budget, headway), lane.budget, options_.certificates);
  } catch (const Undecided& undecided) {
    excuse = undecided.what();
  } catch (const std::bad_alloc&) {
    excuse = "out of memory";
  } catch (...) {
    error = std::current_exception();
  }
  const std::lock_guard lock(mutex_);
  lane.finished = true;
  lane.excuse = std::move(excuse);
  if (!answer_) answer_ = std::move(answer);
  if (!error_) error_ = error;
  changed_.notify_all();
}

std::string Race::excuses() const {
  std::string all;
  for (const Lane& lane : lanes_) {
    if (all.find(lane.excuse) == std::string::npos) all += (all.empty() ? "" : "; ") + lane.excuse;
  }
  return all.empty() ? "the chosen engine cannot answer this question" : all;
}

}  // namespace fsmcheck
