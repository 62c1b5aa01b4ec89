// The shares of a race, over turns that take no real time.
#include "portfolio/schedule.hpp"

#include <array>

#include "support/catch.hpp"

namespace fsmcheck {
namespace {

struct Trial {
  /// Gives each runner's part of the jobs in so many more seconds. None may stay idle.
  std::array<double, 4> run(unsigned jobs, double seconds) {
    constexpr double kTurn = 0.02;
    const std::array all = {&search, &first, &second, &third};
    std::array<double, 4> shares{};
    for (const double end = age + seconds; age < end; age += kTurn) {
      shareJobs(all, jobs, age, kTurn);
      REQUIRE(search.jobs + first.jobs + second.jobs + third.jobs == jobs);
      chargeTurn(all, age, kTurn);
      for (size_t i = 0; i < all.size(); ++i) shares[i] += all[i]->jobs * kTurn / jobs / seconds;
    }
    return shares;
  }

  void setFrontier(uint64_t waiting) {
    search.headway.states = 1'000'000;
    search.headway.waiting = waiting;
  }

  Runner search{{.weight = 8, .mostShare = 0.8, .usesThreads = true}};
  Runner first{{.weight = 3}};
  Runner second{{.weight = 2}};
  Runner third{{.weight = 2, .patience = 0.1}};
  double age = 0;
};

}  // namespace

TEST_CASE("a search with a narrow frontier has over two thirds of any number of cores") {
  Trial trial;
  trial.setFrontier(200'000);
  const auto shares = trial.run(GENERATE(1, 2, 4, 16), 2);
  CHECK(shares[0] > 0.7);
  CHECK(shares[3] > 0);
}

TEST_CASE("a search that explodes leaves the best provers two thirds of a core each, and can come back") {
  Trial trial;
  trial.setFrontier(900'000);
  trial.run(2, 1);
  const auto shares = trial.run(2, 5);
  CHECK(shares[0] < 0.15);
  CHECK(shares[1] > 1.0 / 3);
  CHECK(shares[2] > 0.3);
  CHECK(shares[3] < shares[2] / 3);
  trial.setFrontier(100'000);
  CHECK(trial.run(2, 2)[0] > 0.7);
}

TEST_CASE("a search with work for one thread has one core all the time") {
  Trial trial;
  trial.setFrontier(10);
  trial.run(2, 1);
  CHECK(trial.run(2, 2)[0] == Approx(0.5).margin(0.02));
}

}  // namespace fsmcheck
