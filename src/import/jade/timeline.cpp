#include "import/jade/timeline.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace fsmcheck::jade {

Timeline::Branch Timeline::begin() {
  const Branch branch = forks_.size();
  forks_.push_back({branch, branch});
  return branch;
}

Timeline::Branch Timeline::fork(Branch parent, bool repeats) {
  forks_.push_back({parent, forks_[parent].root, forks_[parent].depth + 1, repeats});
  return forks_.size() - 1;
}

void Timeline::add(Call call, Branch branch, Object object) { calls_.push_back({std::move(call), branch, object}); }

size_t Timeline::sharedCalls(const Alternative& a, const Alternative& b) const {
  const auto standing = [&](const Entry& entry, const Alternative& within) {
    return std::pair(entry.branch == within.branch, forks_[entry.branch].root == forks_[within.branch].root);
  };
  size_t count = 0;
  for (; a.firstCall + count < a.endCall && b.firstCall + count < b.endCall; ++count) {
    const Entry &x = calls_[a.firstCall + count], &y = calls_[b.firstCall + count];
    if (x.call.signature != y.call.signature || x.call.arguments != y.call.arguments ||
        x.call.resets != y.call.resets || x.object != y.object || standing(x, a) != standing(y, b)) {
      break;
    }
  }
  return count;
}

void Timeline::merge(const std::vector<Alternative>& alternatives) {
  const Alternative& first = alternatives[0];
  const auto at = [&](size_t index) { return calls_.begin() + static_cast<ptrdiff_t>(index); };
  size_t shared = SIZE_MAX;
  for (const Alternative& each : alternatives) shared = std::min(shared, sharedCalls(first, each));

  for (size_t index = alternatives.size() - 1; index > 0; --index) {
    const Alternative &each = alternatives[index], &previous = alternatives[index - 1];
    const size_t length = each.endCall - each.firstCall;
    const auto isDirect = [&](const Entry& entry) { return entry.branch == each.branch; };
    const bool repeats = length == previous.endCall - previous.firstCall && length == sharedCalls(each, previous) &&
                         std::all_of(at(each.firstCall), at(each.endCall), isDirect);
    calls_.erase(at(each.firstCall), at(each.firstCall + (repeats ? length : shared)));
  }
  const Branch parent = forks_[first.branch].parent;
  for (size_t index = first.firstCall; index < first.firstCall + shared; ++index) {
    // A fork of its own keeps a call that may not run from vouching for the rest of the first alternative.
    Branch& branch = calls_[index].branch;
    if (forks_[branch].root == forks_[parent].root) branch = branch == first.branch ? parent : fork(parent);
  }
}

void Timeline::surelyRuns(Branch branch, Object object) {
  forks_[forks_[branch].root].builds = true;
  // What follows a loop is done only to the machine that its last turn made.
  while (!std::exchange(forks_[branch].runsFor, object) && !forks_[branch].repeats) branch = forks_[branch].parent;
}

void Timeline::trustWayToFirstState(const std::vector<Object>& manyOf) {
  std::optional<Branch> common;
  Object object = nullptr;
  for (const Entry& entry : calls_) {
    if (entry.call.signature->operation != Operation::AddFirstState) continue;
    Branch branch = entry.branch;
    if (!common) std::tie(common, object) = std::pair(branch, entry.object);
    if (entry.object != object || forks_[branch].root != forks_[*common].root) return;
    while (branch != *common) {
      Branch& deeper = forks_[branch].depth > forks_[*common].depth ? branch : *common;
      deeper = forks_[deeper].parent;
    }
  }
  if (!common || !object) return;
  if (!forks_[forks_[*common].root].builds && std::find(manyOf.begin(), manyOf.end(), object) != manyOf.end()) return;
  std::vector<Branch> way;
  for (Branch branch = *common; !forks_[branch].runsFor; branch = forks_[branch].parent) {
    if (forks_[branch].repeats) return;
    way.push_back(branch);
    if (forks_[branch].parent == branch) break;
  }
  for (const Branch branch : way) forks_[branch].runsFor = object;
}

std::vector<Call> Timeline::finish(const std::vector<Object>& manyOf) && {
  trustWayToFirstState(manyOf);
  std::vector<Call> calls;
  calls.reserve(calls_.size());
  for (const int stage : {0, 1, 2}) {
    for (Entry& entry : calls_) {
      const Fork& fork = forks_[entry.branch];
      const Fork& root = forks_[fork.root];
      if ((root.builds ? 0 : root.runsFor ? 1 : 2) != stage) continue;
      entry.call.sequence = root.builds ? 0 : fork.root + 1;
      entry.call.certain = entry.object && entry.object == fork.runsFor;
      calls.push_back(std::move(entry.call));
    }
  }
  return calls;
}

}  // namespace fsmcheck::jade
