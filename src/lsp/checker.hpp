// Answers a spec's queries, or lints a foreign file, beside the server's own thread.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "fsmcheck/spec.hpp"
#include "lsp/analysis.hpp"
#include "lsp/protocol.hpp"
#include "report/answer.hpp"

namespace fsmcheck::lsp {

/// What is known so far of one version of a file.
struct Checked {
  std::string path;
  uint64_t generation = 0;
  std::optional<Spec> spec;
  std::vector<report::Answer> answers;
  Json diagnostics = Json::array();
};

class Checker {
 public:
  /// `onProgress` is called on the checker's thread.
  explicit Checker(std::function<void(Checked)> onProgress);
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;
  ~Checker();

  /// Starts once the typing has paused.
  void request(const std::string& path, uint64_t generation, const Buffers& buffers);
  /// Stops the work on that file without waiting for it.
  void cancel(const std::string& path);

 private:
  struct Job {
    Checked checked;
    LoadOptions options;
    std::chrono::steady_clock::time_point due;
  };

  void work();
  void answerQueries(Job& job, SolveOptions options);
  void lintMachines(Job& job, const SolveOptions& options);

  std::function<void(Checked)> onProgress_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> waiting_;
  std::string current_;  // The path that is being worked on.
  std::atomic<bool> interrupt_ = false;
  bool isClosing_ = false;
  std::thread thread_;
};

}  // namespace fsmcheck::lsp
