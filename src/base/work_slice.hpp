// A limit on the work of one attempt, which neither the machine's load nor waiting for a turn uses up.
#pragma once

#include <future>
#include <thread>

#include "base/budget.hpp"

namespace fsmcheck {

class WorkSlice {
 public:
  /// A part of `parent` that stops once the calling thread has run for `seconds` more.
  WorkSlice(const Budget& parent, double seconds);
  ~WorkSlice();

  const Budget& budget() const { return budget_; }
  /// Counts time that another process has run for the calling thread.
  static void charge(double seconds);

 private:
  Budget budget_;
  std::promise<void> done_;
  std::thread timer_;
};

}  // namespace fsmcheck
