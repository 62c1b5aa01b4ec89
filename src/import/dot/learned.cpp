#include "import/dot/learned.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include <fmt/core.h>

#include "import/core/label_reader.hpp"
#include "import/core/text.hpp"

namespace fsmcheck::dot {
namespace {

/// The one event of a Markov chain.
constexpr std::string_view kChainEvent = "step";

std::optional<double> probabilityIn(std::string_view text) {
  constexpr double kSurest = 1.001;  // A sum of frequencies may come out a little over 1.
  text = trim(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool isOne = error == std::errc() && end == text.data() + text.size() && value >= 0 && value <= kSurest;
  return isOne ? std::optional(value) : std::nullopt;
}

}  // namespace

Probabilities findProbabilities(const Graph& graph, const Roles& roles, Doubts& doubts) {
  constexpr double kRounding = 0.1;
  size_t labels = 0, numbered = 0, bare = 0, withOutput = 0, fractions = 0, zeros = 0;
  const Edge *example = nullptr, *slashed = nullptr;
  std::vector<double> sums(graph.nodes.size());
  for (const Edge& edge : graph.edges) {
    if (roles.nodes[edge.from] != Role::State || edge.invisible) continue;
    const std::string_view text = edge.label.shown;
    ++labels;
    const bool hasSlash = text.size() > 1 && text.find('/') != kNowhere;
    if (hasSlash && !slashed) slashed = &edge;
    withOutput += hasSlash || edge.label.html ? 1 : 0;
    if (text.empty() || !isDigit(text.back())) continue;
    const size_t start = text.rfind(':') + 1;
    const std::optional<double> probability = probabilityIn(text.substr(start));
    if (!probability) continue;
    const bool isFraction = text.find_first_of(".e", start) != kNowhere;
    if (!example || (isFraction && fractions == 0)) example = &edge;
    ++numbered;
    bare += start == 0 ? 1 : 0;
    fractions += isFraction ? 1 : 0;
    zeros += *probability == 0 ? 1 : 0;
    sums[edge.from] += *probability;
  }
  const auto isWhole = [&](double sum) { return sum == 0 || std::abs(sum - 1) < kRounding; };
  const bool isChain = bare == labels && fractions > 0 && std::all_of(sums.begin(), sums.end(), isWhole);
  // `ch:0` and `ch:1` are two inputs.
  const bool isDecided = numbered == labels && bare == 0 && (fractions > 0 || zeros == 0);
  if (example && (isChain || isDecided)) {
    (doubts.*(fractions > 0 ? &Doubts::note : &Doubts::warn))(
        example->place, fmt::format("the number in '{}' is read as a probability, and left out", example->label.shown),
        "each transition counts as possible, however unlikely it is");
    return isChain ? Probabilities::Chain : withOutput == labels ? Probabilities::Mealy : Probabilities::Process;
  }
  if (example && fractions > 0) {
    doubts.warn(example->place, fmt::format("the number in '{}' is read as part of a name", example->label.shown),
                "in a stochastic model, every label has a probability");
  }
  if (slashed && withOutput < labels) {
    doubts.warn(slashed->place, fmt::format("'{}' is read as an input and an output", slashed->label.shown),
                "other labels of this model have no output");
  }
  return Probabilities::None;
}

bool hasSpacedSlashes(const Graph& graph, const Roles& roles) {
  return std::all_of(graph.edges.begin(), graph.edges.end(), [&](const Edge& edge) {
    return roles.nodes[edge.from] != Role::State || edge.label.shown.find(" / ") != kNowhere;
  });
}

LearnedLabel readLearnedLabel(std::string_view line, Probabilities probabilities, bool isSpaced, Place place,
                              Doubts& doubts) {
  if (probabilities == Probabilities::Chain) return {kChainEvent};
  if (probabilities != Probabilities::None) line = line.substr(0, line.rfind(':'));
  const std::string_view sign = isSpaced && line.find(" / ") != kNowhere ? " / " : "/";
  const size_t slash = line == "/" || probabilities == Probabilities::Process ? kNowhere : line.find(sign);
  if (slash == kNowhere) return {trim(line)};
  const std::string_view output = trim(line.substr(slash + sign.size()));
  if (output.find('/') != kNowhere) {
    doubts.note(place, fmt::format("'{}' is read as the input '{}' and its output", line, trim(line.substr(0, slash))),
                "an input may hold a slash if every label has ` / ` before its output");
  }
  if (output.starts_with("pop(") || output.starts_with("('")) {
    doubts.warn(place, fmt::format("'{}' is read as an output, so this transition does not depend on a stack", output),
                "a pushdown automaton is read with more runs than it has");
  }
  return {trim(line.substr(0, slash)), output};
}

bool isListOfSymbols(std::string_view input) {
  if (input.find(',') == kNowhere) return isEpsilon(input);
  const std::vector<std::string_view> parts = splitTrimmed(input, ',');
  return parts.size() > 1 &&
         std::all_of(parts.begin(), parts.end(), [](auto part) { return countCharacters(part) == 1; });
}

}  // namespace fsmcheck::dot
