// A child process, for code that obeys no limit. It can be held still and killed whatever it is doing.
//
// Workers are forked from one fork server, which is forked from this process when the first is needed. So what they
// have in common is set up once, and a worker costs the same however large this process has grown. The server kills
// them all when its socket closes, so none outlives this process, however that ends.
#pragma once

#include <cstdint>
#include <utility>

#include "base/budget.hpp"
#include "base/link.hpp"

namespace fsmcheck {

class Worker {
 public:
  struct Job {
    void (*prepare)();     // Called in the fork server before each fork.
    void (*serve)(Link&);  // The worker's whole life. It must take no lock that another thread here may hold.
  };

  /// Throws Undecided if the system refuses a process.
  explicit Worker(Job job) : Worker(start(job)) {}
  /// Kills it, and waits until its memory is free.
  ~Worker();

  Link& link() { return link_; }
  /// From now on a wait on the link throws Undecided once `budget` stops or the memory runs out, and the worker runs
  /// only while the budget has a job. Null for no budget.
  void obey(const Budget* budget);
  /// Charges the time that it has run since the last call to this thread's WorkSlice. A long wait does so too.
  void chargeTime();
  /// The bytes that it has gained since it started.
  uint64_t growth() const;
  /// False in a process that the library's user has forked from the one that started it.
  bool isOurs() const;

 private:
  struct Started {
    int process;
    int socket;
  };
  static Started start(Job job);
  explicit Worker(Started started);

  int process_;
  int parent_;
  uint64_t firstBytes_;
  double chargedSeconds_ = 0;
  Link link_;
};

/// Forks the fork server now, if it can. One that is forked later keeps a copy of all that this process had then.
void prepareWorkers();
/// Ends every worker and waits for them, for a process that is about to leave with `_Exit`.
void endWorkers();

}  // namespace fsmcheck
