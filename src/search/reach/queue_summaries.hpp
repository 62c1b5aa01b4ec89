// What a queue of any length may hold, told by which messages may be in it and which may stand behind which.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include "space/effort.hpp"

namespace fsmcheck::search {

/// Summaries by number. Equal ones have equal numbers. A message is any number but kFront.
class QueueSummaries {
 public:
  static constexpr uint32_t kEmpty = 0;

  explicit QueueSummaries(Effort& effort) : effort_(effort) { numberOf({}); }

  /// Those that may be in it, in order.
  std::vector<uint32_t> messages(uint32_t summary) const { return behind(summary, kFront); }
  uint32_t afterSending(uint32_t summary, uint32_t message);
  /// With `stays`, the message is still there.
  uint32_t afterReceiving(uint32_t summary, uint32_t message, bool stays);
  /// One that allows all that either does.
  uint32_t joined(uint32_t a, uint32_t b);

 private:
  /// It stands before every message.
  static constexpr uint32_t kFront = UINT32_MAX;
  /// In order. The second of each may stand somewhere behind the first.
  using Pairs = std::vector<std::pair<uint32_t, uint32_t>>;
  enum Operation : uint8_t { kSend, kReceive, kRepeat, kJoin };

  std::vector<uint32_t> behind(uint32_t summary, uint32_t message) const;
  uint32_t numberOf(Pairs pairs);
  uint32_t remembered(Operation operation, uint32_t summary, uint32_t operand, absl::FunctionRef<Pairs()> work);

  Effort& effort_;
  std::vector<Pairs> pairs_;
  absl::flat_hash_map<Pairs, uint32_t> numbers_;
  absl::flat_hash_map<std::array<uint32_t, 3>, uint32_t> results_;
};

}  // namespace fsmcheck::search
