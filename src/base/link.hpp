// A conversation with another process, in words and texts.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <string>
#include <string_view>

namespace fsmcheck {

/// One end of a socket. What is put is kept until a flush, or until something is read.
class Link {
 public:
  /// The other process has ended.
  struct Broken : std::exception {};

  explicit Link(int socket) : socket_(socket) {}
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  void put(uint32_t word) { out_.append(reinterpret_cast<const char*>(&word), sizeof word); }
  void put(std::string_view text);
  void flush();
  size_t unsent() const { return out_.size(); }

  uint32_t word();
  std::string text();

  /// If it is set, it is called every millisecond or two of a wait, and may throw.
  std::function<void()> whileWaiting;

 private:
  std::string_view take(size_t size);
  void await(short event) const;

  int socket_;
  std::string out_;
  std::string in_;
  size_t taken_ = 0;  // Of `in_`.
};

}  // namespace fsmcheck
