// A graph whose edges carry marks, and the walks over it that make up a test suite.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace fsmcheck::search {

/// Lists of numbers, stored end to end.
class Lists {
 public:
  /// Adds to the list that is not yet closed.
  void add(uint32_t item) { items_.push_back(item); }
  void close() { bounds_.push_back(items_.size()); }

  size_t size() const { return bounds_.size() - 1; }
  std::span<const uint32_t> operator[](size_t list) const {
    return {items_.data() + bounds_[list], items_.data() + bounds_[list + 1]};
  }
  /// The items of every list, and where among them one list begins.
  const std::vector<uint32_t>& items() const { return items_; }
  uint32_t begin(size_t list) const { return bounds_[list]; }
  uint32_t end(size_t list) const { return bounds_[list + 1]; }

 private:
  std::vector<uint32_t> items_;
  std::vector<uint32_t> bounds_ = {0};
};

/// Node 0 stands before the start, so its edges are the ways to start, and a restart costs one edge as a step does.
/// Nodes are numbered as a breadth-first search from there meets them.
struct Network {
  static constexpr uint32_t kOrigin = 0;

  Lists heads;  // For each node, where its edges lead. An edge is an index among all the items.
  Lists marks;  // For each edge.

  uint32_t nodes() const { return heads.size(); }
  uint32_t edges() const { return heads.items().size(); }
  uint32_t head(uint32_t edge) const { return heads.items()[edge]; }
};

/// Edges that follow on from each other, from the origin.
using Walk = std::vector<uint32_t>;

/// A shortest walk to each node.
struct ShortestWalks {
  explicit ShortestWalks(const Network& network);

  Walk to(uint32_t node) const;

  std::vector<uint32_t> tail;   // By edge.
  std::vector<uint32_t> last;   // By node, the edge that it is entered by.
  std::vector<uint32_t> depth;  // By node.
};

}  // namespace fsmcheck::search
