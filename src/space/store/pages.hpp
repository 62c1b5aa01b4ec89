// Large zeroed blocks of memory, straight from the system.
#pragma once

#include <cstddef>
#include <memory>

#include "base/budget.hpp"
#include "space/layout.hpp"

namespace fsmcheck::search {

/// Uses huge pages where it can: a search touches its table at random, and would otherwise mostly miss the TLB.
class Pages {
 public:
  static constexpr size_t kHugeWords = (size_t{2} << 20) / sizeof(Word);

  Pages() = default;
  /// Throws Undecided if the budget or the system cannot afford them.
  Pages(size_t words, const Budget& budget);

  Word* data() const { return data_; }
  size_t size() const { return size_; }
  /// Gives the memory behind one huge page back. It then reads as zeros.
  void release(size_t firstWord) const;

 private:
  struct Unmap {
    size_t bytes;
    void operator()(void* address) const;
  };
  std::unique_ptr<void, Unmap> mapping_{nullptr, Unmap{0}};
  Word* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace fsmcheck::search
