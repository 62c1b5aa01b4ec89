// Finds the nodes of a graph from which silent steps can go on for ever.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace fsmcheck::equiv {

class Divergence {
 public:
  /// The targets of a node's silent steps.
  using Targets = std::function<std::vector<uint32_t>(uint32_t node)>;
  explicit Divergence(Targets targets) : targets_(std::move(targets)) {}

  bool startsAt(uint32_t node);
  /// The nodes of such a run, of which the last is an earlier one again.
  std::vector<uint32_t> lassoFrom(uint32_t node);

 private:
  enum class Known : uint8_t { Nothing, Ends, Diverges };
  Known& known(uint32_t node);

  Targets targets_;
  std::vector<Known> known_;
};

}  // namespace fsmcheck::equiv
