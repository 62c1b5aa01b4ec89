// Limiting a thread's work.
#include <thread>

#include "base/work_slice.hpp"
#include "support/catch.hpp"

namespace fsmcheck {
namespace {

using namespace std::chrono_literals;

TEST_CASE("waiting uses none of a slice of work, and working uses it up") {
  const Budget whole;
  const WorkSlice slice(whole, 0.05);
  std::this_thread::sleep_for(150ms);
  CHECK_FALSE(slice.budget().stopped());
  while (!slice.budget().stopped()) {
  }
  CHECK_FALSE(whole.stopped());
}

TEST_CASE("a slice of work stops with its parent") {
  Budget whole;
  const WorkSlice slice(whole, 1000);
  whole.cancel();
  CHECK(slice.budget().stopped());
}

TEST_CASE("an enforced budget cuts work short, past the work's own handlers") {
  const auto stubborn = [] {
    for (;;) {
      try {
        Budget::tick();
      } catch (const Undecided&) {
        continue;
      }
    }
  };
  CHECK_THROWS_WITH(Budget({.timeoutSeconds = 0.01}).enforce(stubborn), "out of time");
  CHECK_THROWS_WITH(Budget({.deadline = Budget::Clock::now()}).enforce(stubborn), "out of time");
  CHECK_THROWS_WITH(Budget({.memoryBytes = 1}).enforce(stubborn), "out of memory");
  CHECK_NOTHROW(Budget::tick(1'000'000));
}

}  // namespace
}  // namespace fsmcheck
