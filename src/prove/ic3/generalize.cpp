#include "prove/ic3/generalize.hpp"

#include <algorithm>

#include "base/tuning.hpp"

namespace fsmcheck {
namespace {

bool has(const Cube& cube, uint32_t literal) { return std::binary_search(cube.begin(), cube.end(), literal); }

class Generalizer {
 public:
  Generalizer(Frames& frames, size_t level, bool thorough) : frames_(frames), level_(level), thorough_(thorough) {}

  size_t learn(const Cube& blocked) {
    Cube cube = frames_.core(blocked);
    dropLiterals(cube);
    for (const uint32_t literal : Cube(cube)) {
      if (has(cube, literal) && frames_.vocabulary[literal].bound) loosen(cube, literal);
    }
    size_t level = level_;
    for (; level < frames_.top() && !frames_.isEntered(cube, level + 1); ++level) cube = frames_.core(cube);
    frames_.vocabulary.reward(cube);
    frames_.block(cube, level);
    return level;
  }

 private:
  void dropLiterals(Cube& cube) {
    const std::vector<uint32_t> order = frames_.vocabulary.byActivity(cube);
    std::vector<uint32_t> kept;
    for (auto literal = order.rbegin(); literal != order.rend(); ++literal) {
      Cube fewer = cube;
      if (std::erase(fewer, *literal) == 0) continue;
      if (shrinksToBlocked(fewer, kept)) {
        cube = std::move(fewer);
      } else {
        kept.push_back(*literal);
      }
    }
  }

  /// Looks for a blocked cube among the parts of `cube` that have all of `kept`.
  bool shrinksToBlocked(Cube& cube, const std::vector<uint32_t>& kept) {
    for (int obstacles = 0; !frames_.meetsStart(cube);) {
      if (!frames_.isEntered(cube, level_)) {
        cube = frames_.core(cube);
        return true;
      }
      if (!thorough_) return false;
      Cube held = frames_.heldBefore(cube);
      if (level_ > 1 && obstacles++ < tuning::kMostObstacles && blocks(frames_.predecessor(cube).cube)) continue;
      const auto isLost = [&](uint32_t literal) { return has(cube, literal) && !has(held, literal); };
      if (std::any_of(kept.begin(), kept.end(), isLost)) return false;
      cube = std::move(held);
      obstacles = 0;
    }
    return false;
  }

  bool blocks(const Cube& obstacle) {
    if (frames_.meetsStart(obstacle) || frames_.isEntered(obstacle, level_ - 1)) return false;
    Generalizer(frames_, level_ - 1, false).learn(obstacle);
    return true;
  }

  /// Moves a bound outwards by steps that double and then halve, for as long as the cube stays blocked.
  void loosen(Cube& cube, uint32_t literal) {
    constexpr int64_t kLongestStep = int64_t{1} << 40;
    bool growing = true;
    for (int64_t step = 1; step > 0 && step < kLongestStep; step = growing ? step * 2 : step / 2) {
      Vocabulary::Bound bound = *frames_.vocabulary[literal].bound;
      bound.limit = bound.limit + step * bound.sign;
      const std::optional<uint32_t> looser = frames_.vocabulary.literalOf(bound);
      Cube larger = cube;
      std::erase(larger, literal);
      if (looser && !has(larger, *looser))
        larger.insert(std::upper_bound(larger.begin(), larger.end(), *looser), *looser);
      if (!looser || frames_.meetsStart(larger) || frames_.isEntered(larger, level_)) {
        growing = false;
      } else {
        cube = std::move(larger);
        literal = *looser;
      }
    }
  }

  Frames& frames_;
  size_t level_;
  bool thorough_;
};

}  // namespace

size_t learn(Frames& frames, const Cube& cube, size_t level, bool thorough) {
  return Generalizer(frames, level, thorough).learn(cube);
}

}  // namespace fsmcheck
