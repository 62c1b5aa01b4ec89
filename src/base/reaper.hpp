// Destroys things on another thread. A solver that has lost a race can take longer to stop and free than the winner
// took to answer.
#pragma once

#include <future>
#include <memory>
#include <mutex>

namespace fsmcheck {

/// Its own destructor waits for the last of them.
class Reaper {
 public:
  template <class T>
  void discard(std::unique_ptr<T> object) {
    const std::lock_guard lock(mutex_);
    last_ = std::async(std::launch::async, [owned = std::move(object)]() mutable { owned.reset(); });
  }

 private:
  std::mutex mutex_;
  std::future<void> last_;
};

}  // namespace fsmcheck
