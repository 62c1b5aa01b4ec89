// Lays a picture out with Graphviz. Its library is loaded on first use, since linking it slows the start of every run.
#pragma once

#include <string>

#include "report/picture/picture.hpp"
#include "report/picture/sequence.hpp"

namespace fsmcheck::report {

/// Layout takes more than quadratic time, and beyond this many states and arrows nobody could read its result.
constexpr size_t kMaxPictureParts = 1000;

inline size_t partsOf(const Picture& picture) {
  return picture.machines.back() + 1 - picture.firstState() + picture.arrows.size();
}

/// The bytes of a file in `format`, which is `svg` or `png`. Throws InputError if the picture is too large, or Graphviz
/// is missing or fails. No other thread may be reading a DOT file.
std::string rendered(const Picture& picture, const std::string& format);
std::string rendered(const Sequence& sequence, const std::string& format);

}  // namespace fsmcheck::report
