// Chooses and races engines, and believes only what has been certified.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "base/budget.hpp"
#include "portfolio/answer.hpp"
#include "system/goal.hpp"
#include "system/system.hpp"

namespace fsmcheck {

/// Answers goals over one system, which must outlive it, and shares work between them.
class Portfolio {
 public:
  Portfolio(const System& system, SolveOptions options);
  ~Portfolio();

  /// Names goals that will be asked, so that one search can watch for them all. Their bounds do not matter.
  void expect(std::span<const Goal> goals);
  /// `question` is for progress reports. Running out of budget gives Unknown. A claim that fails its check throws
  /// std::logic_error.
  Answer solve(const Goal& goal, const Budget& budget, const std::string& question = {});
  /// The same with only a few milliseconds of search and no solver, and the same answer on every run.
  Answer glance(const Goal& goal, const Budget& budget);
  /// For a goal that has been proved with no certificate: one from the engines that give them, or nothing.
  std::string certificateOf(const Goal& goal, const Budget& budget, const std::string& question);
  /// Whether engines may still be stopping on other threads. The destructor waits for them.
  bool hasRaced() const;

 private:
  class Engines;
  std::unique_ptr<Engines> engines_;
};

}  // namespace fsmcheck
