// A spec's machines as plain data to draw.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fsmcheck/spec.hpp"

namespace fsmcheck {

/// States of all machines share one numbering. Each machine is itself a state, which holds the others.
struct Diagram {
  static constexpr uint32_t kNone = UINT32_MAX;

  struct State {
    enum class Kind : uint8_t { Plain, Parallel, ShallowHistory, DeepHistory };
    std::string name;
    Kind kind = Kind::Plain;
    uint32_t parent = kNone;  ///< kNone for a machine.
    std::vector<uint32_t> children;
    std::vector<uint32_t> initial;  ///< What entering it enters by default, at any depth.
    bool terminal = false;          ///< It stops its machine, or makes its parent done.
    bool accepting = false;
    std::string entry;  ///< Its actions, as text.
    std::string exit;
    std::vector<std::string> timing;  ///< Its invariants, and `urgent` or `committed`. A machine has those of `*`.
    std::string caption;              ///< If not empty, what its author calls it within its parent.

    bool isHistory() const { return kind == Kind::ShallowHistory || kind == Kind::DeepHistory; }
  };

  struct Transition {
    uint32_t source = 0;            ///< The machine, for `*`.
    std::vector<uint32_t> targets;  ///< Empty if it stays.
    std::string event;              ///< As in `PAY(amount)`, `after 500` or `else`. Empty if it is silent.
    std::string guard;
    std::vector<std::string> outputs;
    std::string action;
    bool added = false;  ///< By the reader of a foreign file. Pictures leave it out.
  };

  std::vector<uint32_t> machines;  ///< In the order of a trace's columns.
  std::vector<State> states;
  std::vector<Transition> transitions;  ///< Numbered as in TakenTransition.
  std::vector<std::string> files;       ///< The spec, and the imports that its machines come from.

  bool isMachine(uint32_t state) const { return states[state].parent == kNone; }
  /// Whether `inner` is `outer` or lies within it.
  bool contains(uint32_t outer, uint32_t inner) const {
    while (inner != outer && inner != kNone) inner = states[inner].parent;
    return inner == outer;
  }
};

Diagram diagramOf(const Spec& spec);
/// The same, but a foreign machine's parts are in its author's words, and not as they were translated.
Diagram captionedDiagramOf(const Spec& spec);

/// The lines of its file on which a transition stands, as one line.
std::string sourceLineOf(const Spec& spec, uint32_t transition);
/// What the spec's query of that name asks, a line for each formula. Empty for an `equiv`.
std::string formulaOf(const Spec& spec, const std::string& query);

}  // namespace fsmcheck
