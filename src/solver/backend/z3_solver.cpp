// Sends terms to Z3's worker. Only a check and the first value after it wait for a reply.
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "base/assert.hpp"
#include "base/tuning.hpp"
#include "solver/backend/backends.hpp"
#include "solver/backend/z3_worker.hpp"
#include "solver/pulse.hpp"
#include "system/execution.hpp"
#include "term/post_order.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

/// The loan of a worker, which the solvers that one thread has under one budget share.
class Session {
 public:
  explicit Session(const Budget& given) : budget(given), worker_(borrow()) { worker_->obey(&budget); }

  ~Session() {
    if (!worker_ || worker_->link().unsent() > tuning::kMostUnsentBytes) return;
    if (worker_->growth() > tuning::kMostIdleWorkerBytes) return;
    worker_->obey(nullptr);
    const std::lock_guard lock(pool().mutex);
    pool().idle.push_back(std::move(worker_));
  }

  static std::shared_ptr<Session> join(const Budget& budget) {
    thread_local std::weak_ptr<Session> latest;
    std::shared_ptr<Session> session = latest.lock();
    if (!session || &session->budget != &budget || !session->worker_) {
      latest = session = std::make_shared<Session>(budget);
    }
    return session;
  }

  /// `talk` must put whole requests and read whole replies. If it is cut short the worker is killed.
  template <class Talk>
  void converse(Talk talk) {
    if (!worker_) throw Undecided(budget.stopped() ? budget.stopReason() : "Z3 has been stopped");
    try {
      talk(worker_->link());
    } catch (const Link::Broken&) {
      worker_.reset();
      throw Undecided("Z3 gave up");
    } catch (...) {
      worker_.reset();
      throw;
    }
  }

  void chargeTime() { worker_->chargeTime(); }

  void drop(uint32_t solver) {
    if (!worker_) return;
    worker_->link().put(z3_worker::kDrop);
    worker_->link().put(solver);
  }

  const Budget& budget;
  uint32_t solvers = 0;

 private:
  struct Pool {
    std::mutex mutex;
    std::vector<std::unique_ptr<Worker>> idle;
  };

  /// Never destroyed, which would only delay the exit.
  static Pool& pool() {
    static Pool* const pool = new Pool;
    return *pool;
  }

  static std::unique_ptr<Worker> borrow() {
    std::unique_lock lock(pool().mutex);
    while (!pool().idle.empty()) {
      std::unique_ptr<Worker> worker = std::move(pool().idle.back());
      pool().idle.pop_back();
      if (worker->isOurs()) return worker;
    }
    lock.unlock();
    return std::make_unique<Worker>(z3_worker::job());
  }

  std::unique_ptr<Worker> worker_;
};

class Z3Solver final : public Solver {
 public:
  explicit Z3Solver(const Budget& budget) : session_(Session::join(budget)), pulse_(budget) {}
  ~Z3Solver() override { session_->drop(id_); }

  void add(Term condition) override {
    const uint32_t expression = translate(condition);
    request(z3_worker::kAssert, [&](Link& link) { link.put(expression); });
  }

  bool check(std::span<const Term> assumptions, std::span<const Term> someOf) override {
    session_->budget.check();
    for (const Term term : assumptions) translate(term);
    for (const Term term : someOf) translate(term);
    model_.clear();
    core_.clear();
    std::string excuse;
    request(z3_worker::kCheck, [&](Link& link) {
      putList(link, assumptions);
      putList(link, someOf);
      reply_ = link.word();
      if (reply_ == z3_worker::kUnknown) excuse = link.text();
      if (reply_ != z3_worker::kUnsatisfiable) return;
      for (uint32_t left = link.word(); left > 0; --left) core_.insert(link.word());
    });
    session_->chargeTime();
    if (reply_ == z3_worker::kUnknown) throw Undecided("Z3 gave up: " + excuse);
    return reply_ == z3_worker::kSatisfiable;
  }

  Number valueOfLeaf(Term leaf) override { return rational(modelValue(leaf)); }

  /// A term of irrational unknowns may be rational itself, as every condition is.
  Number value(Term term) override {
    try {
      return Solver::value(term);
    } catch (const Irrational&) {
      TermMap<Term> known;
      for (const Term part : subterms({&term, 1})) {
        if (part.op() != Op::Leaf) continue;
        if (const auto number = modelValue(part)) known[part] = term.store().constant(part.sort(), *number);
      }
      const uint32_t expression = translate(substitute(term, known));
      std::string text;
      request(z3_worker::kEvaluate, [&](Link& link) {
        link.put(expression);
        text = link.text();
      });
      return rational(Number::parse(text));
    }
  }

  bool needed(Term assumption) override {
    FSMCHECK_ASSERT(reply_ == z3_worker::kUnsatisfiable);
    return core_.contains(expressions_.at(assumption));
  }

 private:
  static Number rational(const std::optional<Number>& number) {
    if (!number) throw Irrational();
    return *number;
  }

  static std::string fraction(const std::optional<Number>& value) {
    if (!value) return "";
    if (value->isInteger()) return value->toString();
    return value->numerator().toString() + "/" + value->denominator().toString();
  }

  template <class Talk>
  void request(z3_worker::Request kind, Talk rest) {
    session_->converse([&](Link& link) {
      link.put(kind);
      link.put(id_);
      rest(link);
    });
  }

  void putList(Link& link, std::span<const Term> terms) const {
    link.put(static_cast<uint32_t>(terms.size()));
    for (const Term term : terms) link.put(expressions_.at(term));
  }

  std::optional<Number> modelValue(Term leaf) {
    FSMCHECK_ASSERT(reply_ == z3_worker::kSatisfiable);
    const auto found = leaves_.find(leaf);
    if (found == leaves_.end()) return defaultValue(leaf);
    if (model_.empty()) {
      request(z3_worker::kModel, [&](Link& link) {
        while (model_.size() < leaves_.size()) model_.push_back(link.text());
      });
    }
    return found->second < model_.size() ? Number::parse(model_[found->second]) : defaultValue(leaf);
  }

  uint32_t translate(Term root) {
    postOrder(
        root, [&](Term term) { return !expressions_.contains(term); },
        [&](Term term) {
          pulse_.beat();
          describe(term);
          expressions_.emplace(term, expressions_.size());
        });
    return expressions_.at(root);
  }

  void describe(Term term) {
    FSMCHECK_ASSERT(term.op() != Op::Select && term.op() != Op::Enabled);
    if (term.operands().empty()) {
      return request(term.isConstant() ? z3_worker::kConstant : z3_worker::kLeaf, [&](Link& link) {
        link.put(static_cast<uint32_t>(term.sort()));
        link.put(fraction(term.range().low));
        if (term.isConstant()) return;
        link.put(fraction(term.range().high));
        leaves_.emplace(term, leaves_.size());
      });
    }
    request(z3_worker::kOperation, [&](Link& link) {
      link.put(static_cast<uint32_t>(term.op()));
      link.put(static_cast<uint32_t>(operandSort(term)));
      link.put(uint32_t{term.operands().back().range().low > 0});
      putList(link, term.operands());
    });
  }

  const std::shared_ptr<Session> session_;
  const uint32_t id_ = session_->solvers++;
  Pulse pulse_;
  TermMap<uint32_t> expressions_;
  TermMap<size_t> leaves_;  // The place of each in `model_`.
  uint32_t reply_ = z3_worker::kUnknown;
  std::vector<std::string> model_;
  absl::flat_hash_set<uint32_t> core_;
};

}  // namespace

std::unique_ptr<Solver> makeZ3Solver(const Budget& budget) {
  budget.check();
  return std::make_unique<Z3Solver>(budget);
}

}  // namespace fsmcheck
