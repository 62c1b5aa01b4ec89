// Hands the editor's messages and the checker's results to the server's thread, which alone keeps state.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <variant>

#include "lsp/checker.hpp"

namespace fsmcheck::lsp {

class Inbox {
 public:
  /// The first stands for the end of the input.
  using Item = std::variant<std::monostate, Json, Checked>;

  void put(Item item) {
    const std::lock_guard lock(mutex_);
    items_.push_back(std::move(item));
    arrived_.notify_one();
  }

  Item take() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return !items_.empty(); });
    Item item = std::move(items_.front());
    items_.pop_front();
    return item;
  }

  bool isEmpty() {
    const std::lock_guard lock(mutex_);
    return items_.empty();
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Item> items_;
};

}  // namespace fsmcheck::lsp
