// Graphviz cannot be interrupted and may take minutes, so a report's pictures are laid out in a child process.
#pragma once

#include <optional>

#include "base/worker.hpp"
#include "report/picture/graphviz.hpp"

namespace fsmcheck::cli {

class LayoutWorker {
 public:
  /// Once the budget stops, each call throws an InputError that says why. This and the budget must outlive it.
  report::LayOut within(const Budget& budget);

 private:
  std::optional<Worker> worker_;  // Kept between pictures, since loading Graphviz and its fonts is slow.
};

}  // namespace fsmcheck::cli
