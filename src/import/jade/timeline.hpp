// Which of the calls on a machine have surely run by the time that it starts.
#pragma once

#include <cstdint>
#include <vector>

#include "import/jade/operations.hpp"

namespace fsmcheck::jade {

/// The calls in the order in which they are met, each in a branch of the code. If a branch has run, so has the whole of
/// its parent.
class Timeline {
 public:
  using Branch = uint32_t;
  /// Tells the objects apart that calls are made on. Null if it may be one of several.
  using Object = const void*;

  /// Code that starts with no branch around it.
  Branch begin();
  Branch fork(Branch parent, bool repeats = false);
  void add(Call call, Branch branch, Object object);
  size_t size() const { return calls_.size(); }

  struct Alternative {
    Branch branch;
    size_t firstCall;
    size_t endCall = 0;
  };
  /// Exactly one of these forks of a branch runs. They hold the latest calls. What they all start with goes to that
  /// branch.
  void merge(const std::vector<Alternative>& alternatives);
  /// Says that the branch runs for each machine, in the sequence that builds it.
  void surelyRuns(Branch branch, Object object);
  /// A machine that runs has a first state, so the way to that has run too. It is no help if the first state may be
  /// that of one of `manyOf`, objects that are made several times over.
  std::vector<Call> finish(const std::vector<Object>& manyOf) &&;

 private:
  struct Fork {
    Branch parent;  // Itself, if it has none.
    Branch root;
    uint32_t depth = 0;
    bool repeats = false;
    Object runsFor = nullptr;
    bool builds = false;  // For a root.
  };
  struct Entry {
    Call call;
    Branch branch;
    Object object;
  };

  size_t sharedCalls(const Alternative& a, const Alternative& b) const;
  void trustWayToFirstState(const std::vector<Object>& manyOf);

  std::vector<Fork> forks_;
  std::vector<Entry> calls_;
};

}  // namespace fsmcheck::jade
