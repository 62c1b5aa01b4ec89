#include "search/reach/queue_summaries.hpp"

#include <algorithm>
#include <iterator>

namespace fsmcheck::search {
namespace {

template <class Sorted>
Sorted unionOf(const Sorted& a, const Sorted& b) {
  Sorted both;
  both.reserve(a.size() + b.size());
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

}  // namespace

uint32_t QueueSummaries::afterSending(uint32_t summary, uint32_t message) {
  return remembered(kSend, summary, message, [&] {
    Pairs added;
    for (const uint32_t earlier : messages(summary)) added.emplace_back(earlier, message);
    added.emplace_back(kFront, message);
    return unionOf(pairs_[summary], added);
  });
}

uint32_t QueueSummaries::afterReceiving(uint32_t summary, uint32_t message, bool stays) {
  return remembered(stays ? kRepeat : kReceive, summary, message, [&] {
    const std::vector<uint32_t> rest = behind(summary, message);
    const auto isInRest = [&](uint32_t each) { return std::binary_search(rest.begin(), rest.end(), each); };
    const auto isLeft = [&](uint32_t each) { return isInRest(each) || (stays && each == message); };
    Pairs left;
    for (const auto& [earlier, later] : pairs_[summary]) {
      if (earlier == kFront ? isLeft(later) : isLeft(earlier) && isInRest(later)) left.emplace_back(earlier, later);
    }
    return left;
  });
}

uint32_t QueueSummaries::joined(uint32_t a, uint32_t b) {
  if (a == b || a == kEmpty || b == kEmpty) return std::max(a, b);
  return remembered(kJoin, a, b, [&] { return unionOf(pairs_[a], pairs_[b]); });
}

std::vector<uint32_t> QueueSummaries::behind(uint32_t summary, uint32_t message) const {
  const Pairs& pairs = pairs_[summary];
  std::vector<uint32_t> later;
  auto pair = std::lower_bound(pairs.begin(), pairs.end(), std::pair(message, 0U));
  for (; pair != pairs.end() && pair->first == message; ++pair) later.push_back(pair->second);
  return later;
}

uint32_t QueueSummaries::numberOf(Pairs pairs) {
  const auto [entry, isNew] = numbers_.try_emplace(std::move(pairs), pairs_.size());
  if (isNew) pairs_.push_back(entry->first);
  return entry->second;
}

uint32_t QueueSummaries::remembered(Operation operation, uint32_t summary, uint32_t operand,
                                    absl::FunctionRef<Pairs()> work) {
  const auto [entry, isNew] = results_.try_emplace({operation, summary, operand});
  if (isNew) {
    entry->second = numberOf(work());
    effort_.spend(1 + pairs_[entry->second].size() / kWordsPerStep);
  }
  return entry->second;
}

}  // namespace fsmcheck::search
