#include "base/link.hpp"

#include <array>
#include <cerrno>
#include <cstring>

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace fsmcheck {

Link::~Link() { close(socket_); }

void Link::put(std::string_view text) {
  put(static_cast<uint32_t>(text.size()));
  out_ += text;
}

void Link::flush() {
  for (std::string_view rest = out_; !rest.empty();) {
    if (const ssize_t sent = send(socket_, rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL); sent >= 0) {
      rest.remove_prefix(sent);
    } else if (errno == EAGAIN) {
      await(POLLOUT);
    } else if (errno != EINTR) {
      throw Broken();
    }
  }
  out_.clear();
}

uint32_t Link::word() {
  uint32_t word = 0;
  std::memcpy(&word, take(sizeof word).data(), sizeof word);
  return word;
}

std::string Link::text() { return std::string(take(word())); }

std::string_view Link::take(size_t size) {
  while (in_.size() - taken_ < size) {
    flush();
    in_.erase(0, taken_);
    taken_ = 0;
    await(POLLIN);
    std::array<char, 1 << 16> chunk;
    const ssize_t received = recv(socket_, chunk.data(), chunk.size(), 0);
    if (received > 0) in_.append(chunk.data(), received);
    if (received == 0 || (received < 0 && errno != EINTR)) throw Broken();
  }
  taken_ += size;
  return std::string_view(in_).substr(taken_ - size, size);
}

void Link::await(short event) const {
  constexpr int kMilliseconds = 2;
  for (pollfd wanted{socket_, event, 0}; poll(&wanted, 1, whileWaiting ? kMilliseconds : -1) <= 0;) {
    if (whileWaiting) whileWaiting();
  }
}

}  // namespace fsmcheck
