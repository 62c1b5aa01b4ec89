// Holds a thread still inside a call that polls nothing. Z3 can only be interrupted, which loses its work.
//
// The thread naps in a handler of SIGURG, a signal that is ignored by default. A program that has its own use for that
// signal keeps it, and nothing is held.
#pragma once

#include <atomic>

#include <pthread.h>

namespace fsmcheck {

class Brake {
 public:
  /// While one lives, the brake of its thread can bite, if there is one.
  class Zone {
   public:
    Zone();
    Zone(const Zone&) = delete;
    Zone& operator=(const Zone&) = delete;
    ~Zone();
  };

  /// Makes it the calling thread's, which must not be joined before the last `hold`.
  void fit();
  /// From another thread. It lasts some 50 ms, since the held thread may own a lock that the caller needs next.
  void hold();
  void release() { held_ = false; }

  /// Whether the calling thread has been asked to hold still.
  static bool isOn();

 private:
  pthread_t thread_{};
  std::atomic<bool> held_ = false;
  std::atomic<bool> inZone_ = false;
};

}  // namespace fsmcheck
