// Lays a picture out with Graphviz. Its library is loaded on first use, since linking it slows the start of every run.
#pragma once

#include <functional>
#include <string>

#include "report/picture/picture.hpp"
#include "report/picture/sequence.hpp"

namespace fsmcheck::report {

/// Layout takes more than quadratic time, and beyond this many states and arrows nobody could read its result.
constexpr size_t kMaxPictureParts = 1000;

inline size_t partsOf(const Picture& picture) {
  return picture.machines.back() + 1 - picture.firstState() + picture.arrows.size();
}

/// The bytes of a file in `format`, which is `svg` or `png`. Throws InputError if Graphviz is missing or fails. No
/// other thread may be reading a DOT file.
std::string laidOut(std::string dot, const std::string& engine, const std::string& format);
using LayOut = std::function<decltype(laidOut)>;

/// Throws InputError too if the picture is too large.
std::string rendered(const Picture& picture, const std::string& format, const LayOut& layOut = laidOut);
std::string rendered(const Sequence& sequence, const std::string& format, const LayOut& layOut = laidOut);

}  // namespace fsmcheck::report
