// A map from the terms of one store, as quick as an array.
#pragma once

#include <algorithm>
#include <vector>

#include "term/term.hpp"

namespace fsmcheck {

/// Every term starts out with `T{}`. A reference lasts until a later term is looked up.
template <class T>
class TermTable {
 public:
  T& operator[](Term term) {
    if (term.id() >= entries_.size()) entries_.resize(term.id() + 1 + term.id() / 2);
    return entries_[term.id()];
  }
  void reset() { std::fill(entries_.begin(), entries_.end(), T{}); }

 private:
  std::vector<T> entries_;
};

}  // namespace fsmcheck
