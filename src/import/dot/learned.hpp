// The labels of learned models, as LearnLib and AALpy write them.
#pragma once

#include <cstdint>
#include <string_view>

#include "import/dot/roles.hpp"

namespace fsmcheck::dot {

/// Where a stochastic model has its probabilities. In the first two, a node's label is its output.
enum class Probabilities : uint8_t {
  Chain,    // A Markov chain: `0.9`.
  Process,  // A Markov decision process: `input:0.9`.
  Mealy,    // A stochastic Mealy machine: `input/output:0.9`.
  None,
};

Probabilities findProbabilities(const Graph& graph, const Roles& roles, Doubts& doubts);

/// Whether each label has LearnLib's ` / `, so that a slash with no spaces is part of a name.
bool hasSpacedSlashes(const Graph& graph, const Roles& roles);

struct LearnedLabel {
  std::string_view input;
  std::string_view output;
};

LearnedLabel readLearnedLabel(std::string_view line, Probabilities probabilities, bool isSpaced, Place place,
                              Doubts& doubts);

/// Whether an input is `a,b` or `ε`, as in a textbook's automaton. A learner's own inputs often hold commas.
bool isListOfSymbols(std::string_view input);

}  // namespace fsmcheck::dot
