#include "base/worker.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <mutex>
#include <string>
#include <vector>

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.hpp"
#include "base/work_slice.hpp"

namespace fsmcheck {
namespace {

/// To the fork server: start a worker on the enclosed socket, or with no job end `process`. Its reply has the process
/// that it started, or a negated error number.
struct Order {
  Worker::Job job{};
  int64_t process = 0;
};

/// An order as it travels, with room for a socket.
struct Envelope {
  explicit Envelope(Order& order) : part{&order, sizeof order} {
    message.msg_iov = &part;
    message.msg_iovlen = 1;
    message.msg_control = room.data();
    message.msg_controllen = room.size();
  }

  iovec part;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> room{};
  msghdr message{};
};

bool sendOrder(int control, Order order, int socket = -1) {
  Envelope envelope(order);
  cmsghdr* const header = CMSG_FIRSTHDR(&envelope.message);
  header->cmsg_len = CMSG_LEN(sizeof socket);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &socket, sizeof socket);
  if (socket < 0) envelope.message.msg_controllen = 0;
  return TEMP_FAILURE_RETRY(sendmsg(control, &envelope.message, MSG_NOSIGNAL)) == sizeof order;
}

bool receiveOrder(int control, Order& order, int& socket) {
  Envelope envelope(order);
  if (TEMP_FAILURE_RETRY(recvmsg(control, &envelope.message, 0)) != sizeof order) return false;
  socket = -1;
  if (cmsghdr* header = CMSG_FIRSTHDR(&envelope.message)) std::memcpy(&socket, CMSG_DATA(header), sizeof socket);
  return true;
}

void killAndWait(int process) {
  kill(process, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(process, nullptr, 0));
}

// These are queued, so each release meets its hold. SIGSTOP would not do: when a shell leaves a job behind that has a
// stopped process, the system hangs up on the whole job.
int holdSignal() { return SIGRTMIN; }
int releaseSignal() { return SIGRTMIN + 1; }

void awaitRelease(int /*signal*/) {
  const int error = errno;
  sigset_t release;
  sigemptyset(&release);
  sigaddset(&release, releaseSignal());
  TEMP_FAILURE_RETRY(sigwaitinfo(&release, nullptr));
  errno = error;
}

[[noreturn]] void beWorker(Worker::Job job, int socket, int server) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != server) _exit(0);
  // Ctrl-Z stops it with the rest of the job. Ctrl-C is the parent's to act on.
  std::signal(SIGTSTP, SIG_DFL);
  std::signal(holdSignal(), awaitRelease);
  sigset_t heard;
  sigemptyset(&heard);
  sigaddset(&heard, SIGTSTP);
  sigaddset(&heard, holdSignal());
  sigprocmask(SIG_UNBLOCK, &heard, nullptr);
  try {
    Link link(socket);
    job.serve(link);
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

/// Leaves only `kept` open, as descriptor 3, so that a reader of the parent's pipes waits for the parent alone.
int closeAllBut(int kept) {
  constexpr int kOwn = 3;
  dup2(kept, kOwn);
  for (int file = 0; file < kOwn; ++file) close(file);
  if (syscall(SYS_close_range, kOwn + 1, ~0U, 0) != 0) {  // Linux has it since 5.9.
    for (long file = std::min(sysconf(_SC_OPEN_MAX), 1L << 16); file > kOwn; --file) close(static_cast<int>(file));
  }
  // Else a worker's socket would take one of their numbers, and get whatever Z3 prints.
  for (int file = 0; file < kOwn; ++file) socket(AF_UNIX, SOCK_DGRAM, 0);
  return kOwn;
}

[[noreturn]] void beForkServer(int inherited) noexcept {
  const int control = closeAllBut(inherited);
  const int server = getpid();
  std::signal(SIGCHLD, SIG_DFL);
  std::vector<int> workers;
  Order order;
  for (int socket = -1; receiveOrder(control, order, socket); sendOrder(control, order)) {
    if (!order.job.serve) {
      if (std::erase(workers, order.process) > 0) killAndWait(static_cast<int>(order.process));
      continue;
    }
    try {
      order.job.prepare();
    } catch (...) {
      break;
    }
    const int process = fork();
    if (process == 0) {
      close(control);
      beWorker(order.job, socket, server);
    }
    order.process = process > 0 ? process : -errno;
    if (process > 0) workers.push_back(process);
    close(socket);
  }
  for (const int process : workers) kill(process, SIGKILL);
  while (wait(nullptr) > 0) {
  }
  _exit(0);
}

[[noreturn]] void cannotStart(int error) {
  throw Undecided(std::string("a process cannot be started: ") + std::strerror(error));
}

std::array<int, 2> socketPair(int type) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()) != 0) cannotStart(errno);
  return ends;
}

class ForkServer {
 public:
  /// Never destroyed, since other threads may be using it as the process ends.
  static ForkServer& get() {
    static auto* const server = new ForkServer;
    return *server;
  }

  /// Gives the new process, or an error's number negated.
  int launch(Order order, int socket) {
    const std::lock_guard lock(mutex_);
    start();
    return carryOut(order, socket);
  }

  void prepare() {
    const std::lock_guard lock(mutex_);
    start();
  }

  void end(Order order) {
    const std::lock_guard lock(mutex_);
    carryOut(order, -1);
  }

  /// Gives the reply's `process`. The caller holds the lock.
  int carryOut(Order order, int socket) {
    if (parent_ != getpid()) return -ECHILD;
    if (sendOrder(control_, order, socket) && receiveOrder(control_, order, socket)) {
      isReady_ = true;
      return static_cast<int>(order.process);
    }
    // Something has killed it, so the next worker needs another.
    if (!hasEnded_ && parent_.exchange(0) != 0) {
      countMemoryOf(process_, false);
      killAndWait(process_);
      close(control_);
    }
    return -ECHILD;
  }

  void start() {
    if (parent_ == getpid()) return;
    const std::array<int, 2> ends = socketPair(SOCK_SEQPACKET);
    // No handler of this process must ever run there.
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    const int process = fork();
    if (process == 0) beForkServer(ends[1]);
    const int error = errno;
    pthread_sigmask(SIG_SETMASK, &usual, nullptr);
    close(ends[1]);
    if (process < 0) {
      close(ends[0]);
      cannotStart(error);
    }
    process_ = process;
    control_ = ends[0];
    isReady_ = false;
    parent_ = getpid();
    countMemoryOf(process, true);
    std::atexit(endWorkers);
  }

  /// It takes no lock, since another thread may be waiting for the server.
  void end() {
    if (parent_ != getpid() || hasEnded_.exchange(true)) return;
    shutdown(control_, SHUT_RDWR);
    if (!isReady_) kill(process_, SIGKILL);  // It has no worker to wait for, and may be long in preparing one.
    TEMP_FAILURE_RETRY(waitpid(process_, nullptr, 0));
  }

 private:
  std::mutex mutex_;
  int process_ = 0;
  int control_ = -1;
  std::atomic<int> parent_ = 0;  // The process that it serves, if it runs.
  std::atomic<bool> isReady_ = false;
  std::atomic<bool> hasEnded_ = false;
};

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(FSMCHECK_SANITIZED)
// A sanitizer's allocator, unlike the C library's, may stay locked after a fork from among other threads.
const bool startsBeforeAnyThread = (ForkServer::get().start(), true);
#endif

}  // namespace

Worker::Started Worker::start(Job job) {
  const std::array<int, 2> ends = socketPair(SOCK_STREAM);
  const Link theirs(ends[1]);
  try {
    const int process = ForkServer::get().launch({job}, ends[1]);
    if (process < 0) cannotStart(-process);
    return {process, ends[0]};
  } catch (...) {
    close(ends[0]);
    throw;
  }
}

Worker::Worker(Started started)
    : process_(started.process), parent_(getpid()), firstBytes_(anonymousBytes(process_)), link_(started.socket) {
  countMemoryOf(process_, true);
}

Worker::~Worker() {
  if (isOurs()) ForkServer::get().end({.process = process_});
  countMemoryOf(process_, false);
}

void Worker::obey(const Budget* budget) {
  link_.whileWaiting = {};
  if (!budget) return;
  link_.whileWaiting = [this, budget] {
    chargeTime();
    const bool isHeld = budget->isHeld();
    if (isHeld) kill(process_, holdSignal());
    const char* const reason = budget->stopReason();
    if (isHeld) kill(process_, releaseSignal());
    if (reason) throw Undecided(reason);
    budget->require(0);
  };
}

void Worker::chargeTime() {
  clockid_t clock{};
  timespec used{};
  if (clock_getcpuclockid(process_, &clock) != 0 || clock_gettime(clock, &used) != 0) return;
  const double seconds = static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) * 1e-9;
  WorkSlice::charge(seconds - std::exchange(chargedSeconds_, seconds));
}

uint64_t Worker::growth() const { return std::max(anonymousBytes(process_), firstBytes_) - firstBytes_; }

bool Worker::isOurs() const { return parent_ == getpid(); }

void prepareWorkers() {
  try {
    ForkServer::get().prepare();
  } catch (const Undecided&) {
    return;  // The first worker tries again, and says why it cannot start.
  }
}

void endWorkers() { ForkServer::get().end(); }

}  // namespace fsmcheck
