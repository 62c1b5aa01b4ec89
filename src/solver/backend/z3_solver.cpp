// Terms as Z3 expressions.
#include <condition_variable>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <z3++.h>

#include "base/brake.hpp"
#include "solver/backend/backends.hpp"
#include "solver/pulse.hpp"
#include "system/execution.hpp"
#include "term/post_order.hpp"

namespace fsmcheck {
namespace {

/// The loan of a context. Making one takes as long as a thousand easy checks, so idle ones wait for the next solver.
class Context {
 public:
  Context() {
    // Z3 sets up its global state in the first context, so they are made one at a time.
    const std::lock_guard lock(pool().mutex);
    if (pool().idle.empty()) pool().idle.push_back(std::make_unique<z3::context>());
    context_ = std::move(pool().idle.back());
    pool().idle.pop_back();
  }
  ~Context() {
    if (spoilt_) return;
    const std::lock_guard lock(pool().mutex);
    pool().idle.push_back(std::move(context_));
  }

  z3::context& get() { return *context_; }
  /// An interrupt may linger, and an error such as a lack of memory may have left it in any state.
  void spoil() { spoilt_ = true; }
  void interrupt() {
    spoil();
    context_->interrupt();
  }

 private:
  struct Pool {
    std::mutex mutex;
    std::vector<std::unique_ptr<z3::context>> idle;
  };
  /// Never destroyed, which would only delay the exit.
  static Pool& pool() {
    static Pool* const pool = new Pool;
    return *pool;
  }

  std::unique_ptr<z3::context> context_;
  std::atomic<bool> spoilt_ = false;
};

/// Z3 polls nothing of ours, so a thread minds the budget for it.
class Watcher {
 public:
  Watcher(const Budget& budget, Context& context) : budget_(budget), context_(context), thread_([this] { watch(); }) {}
  ~Watcher() {
    {
      const std::lock_guard lock(mutex_);
      done_ = true;
    }
    wake_.notify_one();
    thread_.join();
  }

  /// Why Z3 was interrupted, or null.
  const char* reason() const { return reason_; }

 private:
  void watch() {
    std::unique_lock lock(mutex_);
    for (unsigned polls = 1; !wake_.wait_for(lock, std::chrono::milliseconds(2), [&] { return done_; }); ++polls) {
      if (!reason_) reason_ = polls % 8 == 0 && !budget_.affords(0) ? "out of memory" : budget_.stopReason();
      // Again and again, because the start of a check forgets an earlier interrupt.
      if (reason_) context_.interrupt();
    }
  }

  const Budget& budget_;
  Context& context_;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool done_ = false;
  std::atomic<const char*> reason_ = nullptr;
  std::thread thread_;
};

/// The solvers that one thread has under one budget share these.
struct Session {
  explicit Session(const Budget& given) : budget(given) {}

  static std::shared_ptr<Session> join(const Budget& budget) {
    thread_local std::weak_ptr<Session> latest;
    std::shared_ptr<Session> session = latest.lock();
    if (!session || &session->budget != &budget) latest = session = std::make_shared<Session>(budget);
    return session;
  }

  const Budget& budget;
  Context context;
  Watcher watcher{budget, context};
};

class Z3Solver final : public Solver {
 public:
  explicit Z3Solver(const Budget& budget) : session_(Session::join(budget)), pulse_(budget) {
    guarded([&] { solver_.set("ctrl_c", false); });  // Else each check takes over the process's handler.
  }

  void add(Term condition) override {
    guarded([&] { solver_.add(translate(condition)); });
  }

  bool check(std::span<const Term> assumptions, std::span<const Term> someOf) override {
    session_->budget.check();
    z3::check_result result = z3::unknown;
    guarded([&] {
      model_.reset();
      core_.reset();
      if (temporary_) solver_.add(!*std::exchange(temporary_, {}));
      z3::expr_vector assumed(z3_);
      for (const Term assumption : assumptions) assumed.push_back(proxy(assumption));
      if (!someOf.empty()) {
        z3::expr_vector options(z3_);
        for (const Term option : someOf) options.push_back(translate(option));
        assumed.push_back(temporary_.emplace(demand(z3::mk_or(options))));
      }
      const Brake::Zone zone;
      result = solver_.check(assumed);
      if (result == z3::unknown) throw z3::exception(solver_.reason_unknown().c_str());
    });
    return result == z3::sat;
  }

  Number valueOfLeaf(Term leaf) override {
    const auto found = expressions_.find(leaf);
    if (found == expressions_.end()) return defaultValue(leaf);
    std::optional<Number> number;
    guarded([&] {
      if (!model_) model_ = solver_.get_model();
      const z3::expr value = model_->eval(found->second, true);
      if (value.is_bool()) number = value.is_true();
      if (std::string text; value.is_numeral(text)) number = Number::parse(text);
    });
    if (!number) throw Undecided("Z3's answer needs an irrational number");
    return *number;
  }

  bool needed(Term assumption) override {
    if (!core_) {
      core_.emplace();
      guarded([&] {
        for (const z3::expr& member : solver_.unsat_core()) core_->insert(member.id());
      });
    }
    return core_->contains(proxies_.at(assumption).id());
  }

 private:
  /// Nothing that Z3 says after an interrupt is believed.
  template <class Work>
  void guarded(Work work) {
    try {
      work();
    } catch (const z3::exception& error) {
      session_->context.spoil();
      if (!session_->watcher.reason()) throw Undecided(std::string("Z3 gave up: ") + error.msg());
    }
    if (const char* reason = session_->watcher.reason()) throw Undecided(reason);
  }

  z3::expr fresh(const z3::sort& sort) { return z3_.constant(z3_.int_symbol(names_++), sort); }

  /// A new Bool that implies the condition.
  z3::expr demand(const z3::expr& condition) {
    z3::expr name = fresh(z3_.bool_sort());
    solver_.add(z3::implies(name, condition));
    return name;
  }

  z3::expr proxy(Term assumption) {
    if (const auto found = proxies_.find(assumption); found != proxies_.end()) return found->second;
    const bool isLiteral = (assumption.op() == Op::Not ? assumption[0] : assumption).op() == Op::Leaf;
    const z3::expr condition = translate(assumption);
    return proxies_.emplace(assumption, isLiteral ? condition : demand(condition)).first->second;
  }

  z3::expr translate(Term root) {
    postOrder(
        root, [&](Term term) { return !expressions_.contains(term); },
        [&](Term term) {
          pulse_.beat();
          expressions_.emplace(term, build(term));
        });
    return expressions_.at(root);
  }

  z3::expr number(const Number& value, Sort sort) {
    if (sort == Sort::Int) return z3_.int_val(value.toString().c_str());
    return z3_.real_val((value.numerator().toString() + "/" + value.denominator().toString()).c_str());
  }

  z3::expr unknown(Term leaf) {
    if (leaf.sort() == Sort::Bool) return fresh(z3_.bool_sort());
    z3::expr value = fresh(leaf.sort() == Sort::Int ? z3_.int_sort() : z3_.real_sort());
    if (leaf.range().low) solver_.add(value >= number(*leaf.range().low, leaf.sort()));
    if (leaf.range().high) solver_.add(value <= number(*leaf.range().high, leaf.sort()));
    return value;
  }

  z3::expr build(Term term) {
    const Sort common = operandSort(term);
    z3::expr_vector in(z3_);
    for (const Term operand : term.operands()) {
      const z3::expr& value = expressions_.at(operand);
      if (operand.sort() != Sort::Int || common != Sort::Real) {
        in.push_back(value);
      } else {
        in.push_back(operand.isConstant() ? number(operand.value(), common) : z3::to_real(value));
      }
    }
    switch (term.op()) {
      case Op::Constant:
        return term.sort() == Sort::Bool ? z3_.bool_val(term.isTrue()) : number(term.value(), term.sort());
      case Op::Leaf: return unknown(term);
      case Op::Not: return !in[0];
      case Op::And: return z3::mk_and(in);
      case Op::Or: return z3::mk_or(in);
      case Op::Ite: return z3::ite(in[0], in[1], in[2]);
      case Op::Equal: return in[0] == in[1];
      case Op::LessEqual: return in[0] <= in[1];
      case Op::Less: return in[0] < in[1];
      case Op::Add: return z3::sum(in);
      case Op::Multiply: return in[0] * in[1];
      case Op::Divide: return z3::ite(in[1] == 0, in[1], in[0] / in[1]);
      case Op::FloorDivide:
        if (common == Sort::Real) return z3::to_expr(z3_, Z3_mk_real2int(z3_, in[0]));
        return bySign(term[1], in[1], in[0] / in[1], -in[0] / -in[1]);
      case Op::Modulo: return bySign(term[1], in[1], z3::mod(in[0], in[1]), -z3::mod(-in[0], -in[1]));
      default: throw std::logic_error("a solver was given an operation that it does not know");
    }
  }

  /// Z3's integer division is ours only for a positive divisor.
  static z3::expr bySign(Term divisor, const z3::expr& value, const z3::expr& positive, const z3::expr& negative) {
    if (divisor.range().low > 0) return positive;
    return z3::ite(value > 0, positive, z3::ite(value == 0, value, negative));
  }

  const std::shared_ptr<Session> session_;
  Pulse pulse_;
  z3::context& z3_ = session_->context.get();
  z3::solver solver_{z3_, z3::solver::simple()};
  int names_ = 0;
  absl::flat_hash_map<Term, z3::expr> expressions_;
  absl::flat_hash_map<Term, z3::expr> proxies_;
  std::optional<z3::expr> temporary_;
  std::optional<z3::model> model_;
  std::optional<absl::flat_hash_set<unsigned>> core_;
};

}  // namespace

std::unique_ptr<Solver> makeZ3Solver(const Budget& budget) {
  budget.check();
  return std::make_unique<Z3Solver>(budget);
}

}  // namespace fsmcheck
