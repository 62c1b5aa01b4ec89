// Numbers values in the order that they are first seen.
#pragma once

#include <cstdint>
#include <vector>

#include <absl/container/node_hash_map.h>

namespace fsmcheck {

template <class T>
class Numbering {
 public:
  uint32_t add(const T& value) {
    const auto [entry, isNew] = numbers_.try_emplace(value, size());
    if (isNew) values_.push_back(&entry->first);
    return entry->second;
  }
  /// Valid for as long as the numbering is.
  const T& operator[](uint32_t number) const { return *values_[number]; }
  uint32_t size() const { return values_.size(); }

 private:
  absl::node_hash_map<T, uint32_t> numbers_;
  std::vector<const T*> values_;
};

}  // namespace fsmcheck
